"""A driver with a person's limits: on/off keys, ten decisions a second and 200 ms of reaction delay."""

from collections import deque
from math import atan2, cos, remainder, sin, tau
from typing import NamedTuple

from game.race.progress import Progress
from game.race.racer import RoadRacer
from input import steering
from input.controls import Controls
from models.tracks.track import Route
from physics.settings import GRAVITY, TICK_RATE

from .plan import Lane, plan_for
from .skill import AUTOPILOT
from .tactics import Tactics
from .traffic import find_way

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
PRESS_UNDER, BRAKE_OVER = 0.5, 1.0  # m/s from the speed that it wants


class Glance(NamedTuple):
    """All that it knows of the car."""

    x: float
    y: float
    z: float
    course: float  # rad anticlockwise from +X
    speed: float
    yaw_rate: float
    lane: Lane
    offset: float  # m left of it, to keep clear of other cars
    allowed: float  # m/s, behind them


class KeyDriver:
    def __init__(self, racer: RoadRacer, route: Route, pace: float = CAUTIOUS) -> None:
        car, progress = racer.car, racer.progress
        self._racer, self._car, self._pace, self._plan = racer, car, pace, plan_for(route, car.settings)
        self._progress = Progress(progress.course, progress.distance, progress.lateral)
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
        x, y, z = car.position
        return Glance(
            x, y, z, atan2(going.y, going.x), car.speed, car.yaw_rate, lane, way.lateral - here.lateral, way.speed
        )

    def _decide(self, seen: Glance) -> Controls:
        # Like anyone, it allows for its own delay by expecting the car to carry on as it was.
        late, settings = DELAY * BEAT, self._car.steering
        self._progress.follow(seen.x, seen.y, seen.z)
        course = seen.course + seen.yaw_rate * late
        midway = 0.5 * (seen.course + course)
        x, y = seen.x + seen.speed * late * cos(midway), seen.y + seen.speed * late * sin(midway)
        distance = self._progress.distance + seen.speed * late
        reach = max(NEAREST_AIM, LOOK_AHEAD * seen.speed)
        aim = self._progress.course.sample_at(distance + reach)
        lateral = seen.lane[self._plan.index(distance + reach)].lateral
        usual = LINE_SHARE * self._plan.racing[self._plan.index(distance + reach)].lateral
        aside = (0.0 if seen.lane is self._plan.racing else lateral - usual) + seen.offset
        self._aside += max(-LANE_CHANGE * BEAT, min(LANE_CHANGE * BEAT, aside - self._aside))
        lateral = usual + self._aside
        aim_x, aim_y = aim.x - lateral * aim.ahead_y, aim.y + lateral * aim.ahead_x
        curvature = 2.0 * sin(remainder(atan2(aim_y - y, aim_x - x) - course, tau)) / reach
        wanted = curvature * (settings.wheelbase + UNDERSTEER * settings.margin * seen.speed**2 / settings.cornering)

        # It taps to get the angle it wants on average.
        lock = settings.lock(seen.speed)
        outcomes = {key: steering.advance(self._angle, key, BEAT, lock) for key in (0.0, 1.0, -1.0)}
        steer = min(outcomes, key=lambda key: abs(outcomes[key] - wanted - self._owed))
        self._angle = outcomes[steer]
        self._owed = max(-MOST_OWED * lock, min(MOST_OWED * lock, MEMORY * self._owed + wanted - self._angle))

        pace = self._pace if seen.lane is self._plan.racing else min(self._pace, OFF_LINE_PACE)
        limit = min(seen.allowed, seen.lane[self._plan.index(distance + BEAT * seen.speed)].speed * pace**0.5)
        return Controls(float(seen.speed < limit - PRESS_UNDER), float(seen.speed > limit + BRAKE_OVER), steer)
