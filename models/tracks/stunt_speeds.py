"""How fast a car must go to stay on a loop or a wall ride, or to clear a gap."""

from collections.abc import Sequence
from math import sqrt

import numpy as np

from models.geometry import curves
from models.geometry.mesh import Array
from physics.drivetrain import best_force
from physics.settings import GRAVITY, VehicleSettings

from .road import AHEAD, UP, Road, Stunt

BOOST_ACCELERATION = 26.0  # m/s^2 that a boost pad gives
MAX_BOOST_SPEED = 48.0  # m/s above which a boost pad gives nothing
MIN_LOAD = 0.45  # times the car's weight, which must still be on the tyres at the worst place
MAX_LOAD = 11.0  # times the car's weight, at which the springs are on their stops
SIDE_GRIP_SHARE = 0.75  # share of the tyres' grip, which may be spent on holding the car up a wall
MIN_CURL = 0.008  # 1/m; a gentler curl sets no limit on speed
TAKEOFF_SPEED_FACTOR = 1.16  # the minimum take-off speed, as a multiple of the one that just reaches a gap's far side
MAX_LANDING_SPEED = 8.0  # m/s into the road
RECOVERY_SAMPLES = 8  # samples from touching down to braking
RAMP_SAMPLES = 3  # samples before a gap's lip, over which the take-off speed is required
# A run-up counts on only this much acceleration, so that an ordinary driver can manage it.
RUN_UP_ENGINE_SHARE = 0.6  # share of the engine's best force
MAX_RUN_UP_ACCELERATION = 3.5  # m/s^2
# Inside a stunt the tyres are barely loaded, so they drive the car less.
STUNT_DRIVE_SHARE = 0.3  # share of a run-up's acceleration


def stunt_speed_limits(road: Road, grip: float) -> tuple[Array, Array]:
    """The minimum and the maximum speed that each sample itself demands, in m/s, whatever lies ahead of it."""
    # This is the load that speed must add to what gravity gives, in multiples of the car's weight.
    missing_load = np.abs(road.side_slope) / (SIDE_GRIP_SHARE * grip) - road.axes[:, UP, 2] + MIN_LOAD
    curled = road.curl > MIN_CURL
    radius = 1.0 / np.maximum(road.curl, MIN_CURL)
    min_speeds = np.where(curled, np.sqrt(GRAVITY * np.maximum(missing_load, 0.0) * radius), 0.0)
    max_speeds = np.where(curled, np.sqrt(GRAVITY * (MAX_LOAD - 1.0) * radius), np.inf)
    for lip, landing in curves.runs(road.jump_gap):
        ramp = slice(lip - RAMP_SAMPLES, lip + 1)
        min_speeds[ramp] = TAKEOFF_SPEED_FACTOR * takeoff_speed(road, lip, landing)
    return min_speeds, max_speeds


def takeoff_speed(road: Road, lip: int, landing: int) -> float:
    """The speed at which a car that leaves the sample `lip` just reaches the sample `landing`, in m/s."""
    x, y, rise = road.centre[landing] - road.centre[lip]
    across = sqrt(x * x + y * y)
    sine = road.axes[lip - 1, AHEAD, 2]
    cosine = sqrt(1.0 - sine * sine)
    return across / cosine * sqrt(0.5 * GRAVITY / max(across * sine / cosine - rise, 0.1))


def max_takeoff_speed(road: Road, lip: int, far_side: int, speeds: Sequence[float]) -> float:
    """The highest speed off the lip that lands softly, on the landing ramp, in time to slow to the `speeds` beyond."""
    fastest = (TAKEOFF_SPEED_FACTOR + 0.04) * takeoff_speed(road, lip, far_side)
    sine = road.axes[lip - 1, AHEAD, 2]
    for landing in range(far_side, len(road) - RECOVERY_SAMPLES):
        speed = takeoff_speed(road, lip, landing)
        metres = (landing - lip) * road.spacing
        falling = GRAVITY * metres / speed - speed * (sine - road.axes[landing, AHEAD, 2])
        if (
            road.stunt[landing] != Stunt.GAP
            or falling > MAX_LANDING_SPEED
            or speed > speeds[landing + RECOVERY_SAMPLES]
        ):
            break
        fastest = max(fastest, speed)
    return fastest


def minimum_speeds(road: Road, car: VehicleSettings) -> Array:
    """The lowest speed at each sample from which every stunt ahead can be made. It is 0 where a car can start."""
    speeds: list[float] = stunt_speed_limits(road, car.grip)[0].tolist()
    if not any(speeds):
        return np.array(speeds)
    table_speeds = np.arange(200.0)
    drive = np.minimum(RUN_UP_ENGINE_SHARE * best_force(car, table_speeds) / car.mass, MAX_RUN_UP_ACCELERATION)
    pull = (drive - car.drag * table_speeds**2 / car.mass).tolist()
    drive_share = np.where(
        road.jump_gap, 0.0, np.where(road.curling & (road.stunt != Stunt.NONE), STUNT_DRIVE_SHARE, 1.0)
    )
    pads_and_gravity = BOOST_ACCELERATION * road.boost - GRAVITY * road.slope(road.centre[:, 2])
    rows = list(zip(drive_share.tolist(), pads_and_gravity.tolist(), strict=True))
    laps = 2 if road.closed else 1  # on a circuit, a run-up may cross the start line
    for index in [*range(len(road) - 1, -1, -1)] * laps:
        if speed := speeds[(index + 1) % len(road)]:
            share, gain = rows[index]
            gain += share * pull[min(int(speed), len(pull) - 1)]
            speeds[index] = max(speeds[index], sqrt(max(0.0, speed * speed - 2.0 * gain * road.spacing)))
    return np.array(speeds)
