"""A computer driver for each of the playground's challenges. They steer at points, with a pad's controls."""

from cmath import phase, rect
from collections.abc import Callable, Iterator
from functools import partial
from math import pi

from game.race.race import Race
from input.controls import Controls
from models.arenas.challenges import BALL_DISTANCE, CRATE_STACKS, LANE_ANGLES, OBSTACLE_GATES, RAMP_LIP_Y
from physics.vehicle import Vehicle

Script = Callable[[Race], Iterator[Controls]]
"""It yields once for each tick."""


def _place(car: Vehicle) -> complex:
    return complex(car.position.x, car.position.y)


def _bearing(car: Vehicle, target: complex) -> float:
    return phase((target - _place(car)) / complex(car.forward.x, car.forward.y))


def _towards(car: Vehicle, target: complex, speed: float) -> Controls:
    bearing = _bearing(car, target)
    speed = min(speed, 11.0) if abs(bearing) > 0.45 else speed
    steer = max(-1.0, min(1.0, 4.0 * bearing - 0.25 * car.yaw_rate))
    return Controls(float(car.speed < speed), float(car.speed > speed + 2.0), steer)


def _drive_to(car: Vehicle, target: complex, speed: float, within: float) -> Iterator[Controls]:
    """Or until it has just gone by."""
    while (gap := abs(target - _place(car))) > within and (gap > 12.0 or abs(_bearing(car, target)) < 1.2):
        yield _towards(car, target, speed)


def _along(car: Vehicle, direction: complex, until: float, speed: float) -> Iterator[Controls]:
    """Down a line through the origin, until that many m past it."""
    while (come := (_place(car) / direction).real) < until:
        yield _towards(car, direction * (come + 2.0 + 0.42 * car.speed), speed)


def demolition(race: Race) -> Iterator[Controls]:
    for x, y in CRATE_STACKS:
        yield from _drive_to(race.racers[0].car, complex(x, y), 17.0, 4.0)


def bowling(race: Race) -> Iterator[Controls]:
    car = race.racers[0].car
    for angle in LANE_ANGLES[[0, 3, 1, 4, 2, 5]].tolist():  # across the middle each time
        lane = rect(1.0, angle)
        yield from _drive_to(car, 0j, 22.0, 12.0)
        yield from _along(car, lane, BALL_DISTANCE - 2.4, 12.0)
        while car.speed > 7.0:
            yield Controls(brake=1.0)


def long_jump(race: Race) -> Iterator[Controls]:
    car = race.racers[0].car
    while True:
        for point, speed in ((30 - 90j, 30.0), (26 - 122j, 14.0), (10 - 134j, 13.0)):
            yield from _drive_to(car, point, speed, 6.0)
        yield from _along(car, 1j, RAMP_LIP_Y + 5.0, 99.0)
        while not car.grounded:
            yield Controls()
        while car.speed > 12.0:
            yield Controls(brake=1.0)


def drift_course(race: Race, speed: float) -> Iterator[Controls]:
    racer, challenge = race.racers[0], race.config.track.challenge
    assert racer.score and challenge
    car = racer.car
    while True:
        x, y, _ = challenge.gates[racer.score.gates % len(challenge.gates)]
        course = _bearing(car, complex(x, y)) - car.slip
        wanted = 0.5 * max(-1.0, min(1.0, 4.0 * course))
        flick = car.speed > speed - 5.0 and abs(course) > 0.2 and abs(car.slip) < 0.22
        steer = max(-1.0, min(1.0, 2.5 * (wanted + 0.6 * car.slip)))
        yield Controls(float(car.speed < speed), 0.0, steer, float(flick and car.speed < speed + 2.0))


def obstacle_run(race: Race) -> Iterator[Controls]:
    hops = 0
    for x, y, z in OBSTACLE_GATES:
        while True:
            feet = race.simulation.walker_state()
            way, standing = complex(x - feet.x, y - feet.y), abs(feet.vz) < 0.3
            if abs(way) < 1.0 and abs(feet.z - z) < 0.15:
                break
            hops += standing and z > 0.0 and 6.0 < abs(way) < 7.4 and race.simulation.ticks % 4 == 0
            run = rect(min(1.0, 2.0 * abs(way)), phase(way))
            yield Controls(walk_x=run.real, walk_y=run.imag, hops=hops)


SCRIPTS: dict[str, list[Script]] = {
    "demolition": [demolition],
    "bowling": [bowling],
    "long-jump": [long_jump],
    "drift-course": [partial(drift_course, speed=speed) for speed in (16.0, 17.0)],  # the better depends on the grip
    "obstacle-run": [obstacle_run],
}


def holding(controls: Controls) -> Script:
    def script(race: Race) -> Iterator[Controls]:
        while True:
            yield controls

    return script


def doughnuts(race: Race) -> Iterator[Controls]:
    while True:
        yield Controls(1.0, 0.0, 1.0, float(race.time % pi < 0.4))


CHEATS = (holding(Controls(1.0, walk_y=1.0)), holding(Controls(1.0, steer=1.0, walk_x=-1.0)), doughnuts)
