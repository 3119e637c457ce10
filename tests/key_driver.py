"""A driver with a person's limits: on/off keys, ten decisions a second and 200 ms of reaction delay."""

from collections import deque
from math import atan2, cos, remainder, sin, tau
from typing import NamedTuple

from game.race.ai.driver import target_speeds
from game.race.progress import Course, Progress
from input import steering
from input.controls import Controls
from models.tracks.circuit import Circuit
from physics.settings import TICK_RATE
from physics.vehicle import Vehicle

BEAT = 0.1  # s between decisions
DELAY = 2  # beats from seeing to pressing
PACE = 0.76  # share of the grip it aims for
LOOK_AHEAD = 0.8  # s


class Glance(NamedTuple):
    """All that it knows of the car."""

    x: float
    y: float
    z: float
    course: float  # rad anticlockwise from +X
    speed: float
    yaw_rate: float


class KeyDriver:
    def __init__(self, circuit: Circuit, car: Vehicle, slot: int = 0) -> None:
        self._car, self._spacing = car, circuit.road.spacing
        self._progress = Progress(Course(circuit.route), *circuit.road.grid_slot(slot))
        self._line = circuit.road.points(0.7 * circuit.route.line.lateral).tolist()  # people leave a margin
        self._speeds = target_speeds(circuit.route, car.settings, PACE)
        self._glances = deque([self._glance()] * DELAY)
        self._keys = Controls()
        self._angle = self._owed = 0.0
        self._ticks = 0

    def controls(self) -> Controls:
        """Call once for each tick."""
        if self._ticks % round(BEAT * TICK_RATE) == 0:
            self._glances.append(self._glance())
            self._keys = self._decide(self._glances.popleft())
        self._ticks += 1
        return self._keys

    def _glance(self) -> Glance:
        car = self._car
        going = car.velocity.normalized() + car.forward if car.speed > 3.0 else car.forward
        x, y, z = car.position
        return Glance(x, y, z, atan2(going.y, going.x), car.speed, car.yaw_rate)

    def _decide(self, seen: Glance) -> Controls:
        # Like anyone, it allows for its own delay by expecting the car to carry on as it was.
        late, settings = DELAY * BEAT, self._car.steering
        self._progress.follow(seen.x, seen.y, seen.z)
        course = seen.course + seen.yaw_rate * late
        midway = 0.5 * (seen.course + course)
        x, y = seen.x + seen.speed * late * cos(midway), seen.y + seen.speed * late * sin(midway)
        distance = self._progress.distance + seen.speed * late
        reach = max(9.0, LOOK_AHEAD * seen.speed)
        aim_x, aim_y, _ = self._line[round((distance + reach) / self._spacing) % len(self._line)]
        curvature = 2.0 * sin(remainder(atan2(aim_y - y, aim_x - x) - course, tau)) / reach
        wanted = curvature * (settings.wheelbase + 0.5 * settings.margin * seen.speed**2 / settings.cornering)

        # It taps to get the angle it wants on average.
        lock = settings.lock(seen.speed)
        outcomes = {key: steering.advance(self._angle, key, BEAT, lock) for key in (0.0, 1.0, -1.0)}
        steer = min(outcomes, key=lambda key: abs(outcomes[key] - wanted - self._owed))
        self._angle = outcomes[steer]
        self._owed = max(-0.5 * lock, min(0.5 * lock, 0.8 * self._owed + wanted - self._angle))

        limit = self._speeds[round((distance + BEAT * seen.speed) / self._spacing) % len(self._line)]
        return Controls(float(seen.speed < limit - 0.5), float(seen.speed > limit + 1.0), steer)
