"""A driver with a person's limits: on/off keys, ten decisions a second and 200 ms of reaction delay."""

from cmath import phase, rect
from collections import deque
from functools import partial
from math import atan2, sin
from typing import NamedTuple

from panda3d.core import Vec3

from game.course.progress import Progress
from input import steering
from input.controls import NEUTRAL, Controls
from physics.saving import Saveable, Saved
from physics.settings import GRAVITY, TICK_RATE

from .driver import Driver, MakeDriver
from .plan import plan_for
from .skill import AUTOPILOT
from .tactics import Tactics
from .traffic import find_way
from .view import RacerView

DECISION_SECONDS = 0.1  # between decisions
DECISION_TICKS = round(DECISION_SECONDS * TICK_RATE)
DELAY_DECISIONS = 2  # from seeing to pressing
CAUTIOUS_PACE = 0.68  # share of the grip that it aims for
KEY_PACES = (CAUTIOUS_PACE, 0.78, 0.85, 0.92)  # the best of these on a road is the key driver at its best
OFF_LINE_PACE = 0.76  # the most that it dares beside another car
LANE_CHANGE = 5.0  # m/s at which it moves its aim across the road
LINE_SHARE = 0.7  # of the way to the racing line; people leave a margin
LOOK_AHEAD, NEAREST_AIM = 0.8, 9.0  # s; m
WALKING = 3.0  # m/s below which it goes where it points
UNDERSTEER = 0.5  # of the lock's margin, steered extra at the limit
MEMORY, MOST_OWED = 0.8, 0.5  # share of the steering that it fell short by that is made up next beat; locks at most
IN_HAND = 1.5  # m/s over what a stunt needs
PRESS_UNDER, BRAKE_OVER = 0.5, 1.0  # m/s from the speed that it wants


class Observation(NamedTuple):
    """All that it knows of the car."""

    distance: float
    lateral: float
    course: float  # rad left of the road's direction
    speed: float
    yaw_rate: float
    side: float  # the key of the lane that it is in
    offset: float  # m left of that lane, to keep clear of other cars
    allowed: float  # m/s, behind them


class KeyDriver(Saveable, Driver):
    VALUES = ("_plain_observations", "_plain_keys", "_angle", "_owed", "_aside")
    PARTS = ("_tactics",)

    def __init__(self, racer: RacerView, pace: float = CAUTIOUS_PACE) -> None:
        course = racer.progress.course
        self._racer = racer
        self._car = racer.car
        self._pace = pace
        self._plan = plan_for(course.route, racer.car.settings)
        self._progress = Progress(course, racer.distance, racer.progress.lateral)
        self._places, self._directions = (column.tolist() for column in course.road.unrolled)
        self._tactics = Tactics(racer, self._plan, AUTOPILOT.aggression, chance=lambda: 1.0)
        self._observations: deque[Observation] = deque()  # those that it has not yet reacted to
        self._keys = NEUTRAL
        self._angle = 0.0  # rad that it expects its keys to have steered to
        self._owed = 0.0  # rad by which its taps have fallen short of the steering that it wanted
        self._aside = 0.0  # m left of its usual line that it is aiming

    @property
    def _plain_observations(self) -> Saved:
        return tuple(map(tuple, self._observations))

    @_plain_observations.setter
    def _plain_observations(self, observations: Saved) -> None:
        self._observations = deque(map(Observation._make, observations))

    @property
    def _plain_keys(self) -> Saved:
        return tuple(self._keys)

    @_plain_keys.setter
    def _plain_keys(self, values: Saved) -> None:
        self._keys = Controls._make(values)

    def controls(self, tick: int) -> Controls:
        if tick >= 0 and tick % DECISION_TICKS == 0:
            if not self._observations:
                self._observations.extend([self._observe()] * DELAY_DECISIONS)
            self._observations.append(self._observe())
            self._keys = self._decide(self._observations.popleft())
        return self._keys

    def _observe(self) -> Observation:
        car, racer, plan = self._car, self._racer, self._plan
        side = self._tactics.side
        lane = plan.lane(side)
        here = lane[plan.index(racer.distance)]
        way = find_way(racer, plan, lane, here.lateral, self._pace * GRAVITY * car.tyres[0].friction)
        self._tactics.update(way, self._pace, DECISION_SECONDS)
        going = car.velocity.normalized() + car.forward if car.speed > WALKING else car.forward
        # The racer was last located up to three ticks ago.
        now = self._progress
        now.jump_to(racer.distance, racer.progress.lateral)
        now.follow(*car.position)
        course = atan2(going.dot(Vec3(*now.sample.left)), going.dot(Vec3(*now.sample.ahead)))
        offset = way.lateral - here.lateral
        return Observation(now.distance, now.lateral, course, car.speed, car.yaw_rate, side, offset, way.speed)

    def _decide(self, seen: Observation) -> Controls:
        # Like anyone, it allows for its own delay by expecting the car to carry on as it was.
        late, settings = DELAY_DECISIONS * DECISION_SECONDS, self._car.steering
        lane = self._plan.lane(seen.side)
        # It steers by the road laid flat, counting from the sample that the car is at.
        spacing = self._plan.spacing
        nearest, first = round(seen.distance / spacing), self._plan.index(seen.distance)
        facing = self._directions[first]
        place = self._places[first] + facing * complex(seen.distance - nearest * spacing, seen.lateral)
        place += facing * rect(seen.speed * late, seen.course + 0.5 * seen.yaw_rate * late)
        course = facing * rect(1.0, seen.course + seen.yaw_rate * late)
        distance = seen.distance + seen.speed * late
        reach = max(NEAREST_AIM, LOOK_AHEAD * seen.speed)
        aim = first + round((distance + reach) / spacing) - nearest
        lateral = lane[self._plan.index(distance + reach)].lateral
        usual = LINE_SHARE * self._plan.racing[self._plan.index(distance + reach)].lateral
        aside = (0.0 if lane is self._plan.racing else lateral - usual) + seen.offset
        self._aside += max(-LANE_CHANGE * DECISION_SECONDS, min(LANE_CHANGE * DECISION_SECONDS, aside - self._aside))
        lateral = usual + self._aside
        target = self._places[aim] + 1j * self._directions[aim] * lateral
        curvature = 2.0 * sin(phase((target - place) / course)) / reach
        wanted = curvature * (settings.wheelbase + UNDERSTEER * settings.margin * seen.speed**2 / settings.cornering)

        # It taps to get the angle it wants on average.
        lock = settings.lock(seen.speed)
        outcomes = {key: steering.advance(self._angle, key, DECISION_SECONDS, lock) for key in (0.0, 1.0, -1.0)}
        steer = min(outcomes, key=lambda key: abs(outcomes[key] - wanted - self._owed))
        self._angle = outcomes[steer]
        self._owed = max(-MOST_OWED * lock, min(MOST_OWED * lock, MEMORY * self._owed + wanted - self._angle))

        pace = self._pace if lane is self._plan.racing else min(self._pace, OFF_LINE_PACE)
        soon = lane[self._plan.index(distance + DECISION_SECONDS * seen.speed)]
        limit = min(seen.allowed, max(soon.speed * pace**0.5, soon.min_speed and soon.min_speed + IN_HAND))
        return Controls(float(seen.speed < limit - PRESS_UNDER), float(seen.speed > limit + BRAKE_OVER), steer)


def on_keys(pace: float = CAUTIOUS_PACE) -> MakeDriver:
    return partial(KeyDriver, pace=pace)
