"""A driver with a person's limits: on/off keys, ten decisions a second and 200 ms of reaction delay."""

from cmath import phase, rect
from collections import deque
from math import atan2, sin
from typing import NamedTuple

from panda3d.core import Vec3

from game.course.progress import Progress
from input import steering
from input.controls import Controls
from models.tracks.track import Route
from physics.settings import GRAVITY, TICK_RATE

from .plan import Lane, plan_for
from .skill import AUTOPILOT
from .tactics import Tactics
from .traffic import find_way
from .view import RacerView

BEAT = 0.1  # s between decisions
DELAY = 2  # beats from seeing to pressing
CAUTIOUS = 0.68  # share of the grip that it aims for
OFF_LINE_PACE = 0.76  # the most that it dares beside another car
LANE_CHANGE = 5.0  # m/s at which it moves its aim across the road
LINE_SHARE = 0.7  # of the way to the racing line; people leave a margin
LOOK_AHEAD, NEAREST_AIM = 0.8, 9.0  # s; m
WALKING = 3.0  # m/s below which it goes where it points
UNDERSTEER = 0.5  # of the lock's margin, steered extra at the limit
MEMORY, MOST_OWED = 0.8, 0.5  # share of the steering that it fell short by that is made up next beat; locks at most
IN_HAND = 1.5  # m/s over what a stunt needs
PRESS_UNDER, BRAKE_OVER = 0.5, 1.0  # m/s from the speed that it wants


class Glance(NamedTuple):
    """All that it knows of the car."""

    distance: float
    lateral: float
    course: float  # rad left of the road's direction
    speed: float
    yaw_rate: float
    lane: Lane
    offset: float  # m left of it, to keep clear of other cars
    allowed: float  # m/s, behind them


class KeyDriver:
    def __init__(self, racer: RacerView, route: Route, pace: float = CAUTIOUS) -> None:
        car, progress = racer.car, racer.progress
        self._racer, self._car, self._pace, self._plan = racer, car, pace, plan_for(route, car.settings)
        self._progress = Progress(progress.course, progress.distance, progress.lateral)
        self._places, self._directions = (column.tolist() for column in route.road.unrolled)
        self._tactics = Tactics(racer, self._plan, AUTOPILOT.aggression, lambda: 1.0)
        self._glances = deque([self._glance()] * DELAY)
        self._keys = Controls()
        self._angle = self._owed = self._aside = 0.0
        self._ticks = 0

    def controls(self) -> Controls:
        """Call once for each tick."""
        if self._ticks % round(BEAT * TICK_RATE) == 0:
            self._glances.append(self._glance())
            self._keys = self._decide(self._glances.popleft())
        self._ticks += 1
        return self._keys

    def _glance(self) -> Glance:
        car, racer, plan = self._car, self._racer, self._plan
        lane = plan.lanes[self._tactics.side] if self._tactics.side else plan.racing
        here = lane[plan.index(racer.distance)]
        way = find_way(racer, plan, lane, here.lateral, self._pace * GRAVITY * car.tyres[0].friction)
        self._tactics.update(way, self._pace, BEAT)
        going = car.velocity.normalized() + car.forward if car.speed > WALKING else car.forward
        # The racer was last located up to three ticks ago.
        now = self._progress
        now.jump_to(racer.distance, racer.progress.lateral)
        now.follow(*car.position)
        course = atan2(going.dot(Vec3(*now.sample.left)), going.dot(Vec3(*now.sample.ahead)))
        offset = way.lateral - here.lateral
        return Glance(now.distance, now.lateral, course, car.speed, car.yaw_rate, lane, offset, way.speed)

    def _decide(self, seen: Glance) -> Controls:
        # Like anyone, it allows for its own delay by expecting the car to carry on as it was.
        late, settings = DELAY * BEAT, self._car.steering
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
        lateral = seen.lane[self._plan.index(distance + reach)].lateral
        usual = LINE_SHARE * self._plan.racing[self._plan.index(distance + reach)].lateral
        aside = (0.0 if seen.lane is self._plan.racing else lateral - usual) + seen.offset
        self._aside += max(-LANE_CHANGE * BEAT, min(LANE_CHANGE * BEAT, aside - self._aside))
        lateral = usual + self._aside
        target = self._places[aim] + 1j * self._directions[aim] * lateral
        curvature = 2.0 * sin(phase((target - place) / course)) / reach
        wanted = curvature * (settings.wheelbase + UNDERSTEER * settings.margin * seen.speed**2 / settings.cornering)

        # It taps to get the angle it wants on average.
        lock = settings.lock(seen.speed)
        outcomes = {key: steering.advance(self._angle, key, BEAT, lock) for key in (0.0, 1.0, -1.0)}
        steer = min(outcomes, key=lambda key: abs(outcomes[key] - wanted - self._owed))
        self._angle = outcomes[steer]
        self._owed = max(-MOST_OWED * lock, min(MOST_OWED * lock, MEMORY * self._owed + wanted - self._angle))

        pace = self._pace if seen.lane is self._plan.racing else min(self._pace, OFF_LINE_PACE)
        soon = seen.lane[self._plan.index(distance + BEAT * seen.speed)]
        limit = min(seen.allowed, max(soon.speed * pace**0.5, soon.least and soon.least + IN_HAND))
        return Controls(float(seen.speed < limit - PRESS_UNDER), float(seen.speed > limit + BRAKE_OVER), steer)
