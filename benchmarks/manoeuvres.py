"""Scripted drives on flat asphalt, in simulated time. The tests and the handling figures share them."""

from collections.abc import Callable
from contextlib import closing
from functools import cache
from math import cos, degrees, pi, radians, sin

import numpy as np

from input.controls import Assists, Controls
from models.catalogue import find_track
from models.tracks.circuit import Circuit
from physics.chassis import side_reach
from physics.settings import DT, GRAVITY, TICK_RATE, CarSetup, Place, Scene, VehicleSettings
from physics.simulation import Simulation
from physics.tyres import ASPHALT, Surface
from physics.vehicle import Vehicle

from .drifter import Drifter

KMH = 1.0 / 3.6
DEFAULT_ASSISTS = Assists()
COLUMNS = "time,x,y,z,speed,heading,slip,yaw_rate,up_z,steer,left,right,gear,lateral_g,rpm,lift"

Script = Callable[[float, Vehicle], Controls]


def launch(simulation: Simulation, speed: float) -> None:
    """Settle the cars on their springs, then set them rolling in a fitting gear."""
    for _ in range(TICK_RATE // 4):
        simulation.tick([Controls()] * len(simulation.cars))
    for slot in range(len(simulation.cars)):
        simulation.set_speed(slot, speed)


def drive(
    scene: Scene,
    script: Script,
    seconds: float,
    speed: float = 0.0,
    surface: Surface | tuple[Surface, ...] = ASPHALT,
    assists: Assists = DEFAULT_ASSISTS,
) -> np.recarray:
    """One row of COLUMNS for each tick of the first car, which starts at `speed`. Each tyre may have a surface."""
    surfaces = (surface,) * 4 if isinstance(surface, Surface) else surface
    rows = []
    with closing(Simulation(scene)) as simulation:
        for tyre, ground in zip(simulation.car(0).tyres, surfaces, strict=True):
            tyre.set_surface(ground)
        if speed:
            launch(simulation, speed)
        car = simulation.car_now(0)
        for tick in range(round(seconds * TICK_RATE)):
            before = car.velocity
            simulation.tick([script(tick * DT, car)._replace(assists_off=assists.off_bits)])
            car = simulation.car_now(0)
            lateral = before.cross(car.velocity).z / (before.length() + 1e-6) / DT / GRAVITY
            rows.append((
                (tick + 1) * DT, *car.position, car.speed, car.heading, car.slip, car.yaw_rate, car.up.z,
                car.steer, *car.wheel_angles, car.drivetrain.gear, lateral, car.drivetrain.rpm,
                simulation.car_states()[0].lift_fl,
            ))  # fmt: skip
    return np.array(rows, [(name, float) for name in COLUMNS.split(",")]).view(np.recarray)


def flat(car: VehicleSettings) -> Scene:
    return Scene([CarSetup(car)])


def hold(**controls: float) -> Script:
    held = Controls(**controls)
    return lambda _time, _car: held


def cruise(car: Vehicle, speed: float) -> float:
    """The throttle that keeps `speed`."""
    return 0.3 + speed - car.speed


def acceleration(car: VehicleSettings) -> tuple[float, float]:
    """Seconds to 100 km/h, and the top speed in m/s."""
    run = drive(flat(car), hold(throttle=1), 70.0)
    return float(run.time[np.argmax(run.speed >= 100 * KMH)]), float(run.speed.max())


def braking(car: VehicleSettings, assists: Assists = DEFAULT_ASSISTS) -> np.recarray:
    """From 100 km/h until the car stops."""
    run = drive(flat(car), hold(brake=1), 6.0, 100 * KMH, assists=assists)
    return run[: np.argmax(run.speed < 0.05) + 1].view(np.recarray)


def cornering(car: VehicleSettings, speed: float, steer: float = 1.0, surface: Surface = ASPHALT) -> float:
    """Steady lateral acceleration in g."""
    run = drive(flat(car), lambda _, now: Controls(cruise(now, speed), steer=steer), 6.0, speed, surface)
    return float(run.lateral_g[-2 * TICK_RATE :].mean())


def slalom(car: VehicleSettings, speed: float, key_seconds: float, throttle: float, brake: float = 0.0) -> np.recarray:
    """Left and right keys, each held for `key_seconds`, for 6 s; then 2.5 s with every key released."""

    def keys(time: float, _: Vehicle) -> Controls:
        return Controls(throttle, brake, 1.0 if time // key_seconds % 2 == 0 else -1.0) if time < 6.0 else Controls()

    return drive(flat(car), keys, 8.5, speed)


def handbrake_turn(car: VehicleSettings, assists: Assists = DEFAULT_ASSISTS) -> np.recarray:
    """Handbrake and left for 0.5 s at 70 km/h, then 4 s with every key released."""
    return drive(flat(car), lambda time, _: Controls(0, 0, time < 0.5, time < 0.5), 4.5, 70 * KMH, assists=assists)


def drift(car: VehicleSettings, assists: Assists = DEFAULT_ASSISTS) -> np.recarray:
    """A tug of the handbrake at 70 km/h, then throttle and left held."""
    return drive(flat(car), lambda time, _: Controls(time > 0.4, 0, 1, time < 0.4), 8.0, 70 * KMH, assists=assists)


def held_drift(car: VehicleSettings, angle: Callable[[float], float], assists: Assists, keys: bool) -> np.recarray:
    """From 72 km/h, by a driver who wants `angle` degrees at each time. It starts by power, where the assists allow."""
    driver = Drifter(lambda time: radians(angle(time)), keys)

    def script(time: float, now: Vehicle) -> Controls:
        controls = driver(time, now)
        return controls if time > 0.3 else Controls(throttle=1, steer=1, handbrake=assists.traction_control)

    return drive(flat(car), script, 12.0, 72 * KMH, assists=assists)


def bend(car: VehicleSettings, speed: float, surface: Surface, steer: float = 1.0, seconds: float = 4.0) -> np.recarray:
    """Steering left at a steady speed, then 2 s with the wheel let go."""

    def script(time: float, now: Vehicle) -> Controls:
        return Controls(cruise(now, speed), steer=steer if time < seconds else 0.0)

    return drive(flat(car), script, seconds + 2.0, speed, surface)


def into_wall(
    car: VehicleSettings,
    angle: float,
    speed: float,
    script: Script,
    seconds: float,
    x: float = -200.0,
    assists: Assists = DEFAULT_ASSISTS,
) -> np.recarray:
    """At `angle` degrees to the right-hand barrier of the oval's straight, which runs along +X. Y is from its face."""
    wall, towards = -float(_oval().road.barrier[1, 0]), radians(angle)
    run_up = side_reach(car, cos(towards), sin(towards)) + 0.1 + 0.1 * speed * sin(towards)
    scene = Scene(
        [CarSetup(car, Place((x, wall + run_up, 0.0), -pi / 2 - towards))], _oval().meshes, ground_plane=False
    )
    run = drive(scene, script, seconds, speed, assists=assists)
    run.y -= wall
    return run


def kept_after_wall(car: VehicleSettings, angle: float, speed: float, throttle: float = 0.0) -> float:
    """Its speed 1.5 s on, as a share of the same car's with no wall."""
    free = drive(flat(car), hold(throttle=throttle), 1.5, speed)
    return float(into_wall(car, angle, speed, hold(throttle=throttle), 1.5).speed[-1] / free.speed[-1])


@cache
def _oval() -> Circuit:
    return Circuit(find_track("speedway"))


def peak_slip_degrees(run: np.recarray) -> float:
    return degrees(float(np.abs(run.slip).max()))
