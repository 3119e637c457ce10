"""What the server itself knows of the cars and the props round a checked car, to set against what its player says."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from math import dist, hypot
from operator import itemgetter
from typing import NamedTuple

import numpy as np
from panda3d.core import LVecBase3, Point3, Vec3

from game.course.progress import Course
from game.online.protocol.datagrams import STATE_RATE, CarReport, tick_and_position
from game.race.conditions import SLIPSTREAM_END, SLIPSTREAM_SAVING, SLIPSTREAM_WIDTH
from game.race.short_cuts import CROWDING_GAP, SHOVE_RANGE
from models.tracks.track import Track
from physics.settings import DT, TICK_RATE, VehicleSettings

from .evidence import WINDOW_SECONDS

KEPT_STATES = 45 * STATE_RATE  # of each car, at least; evidence is refused before it is that late
MAX_AGE = TICK_RATE  # ticks between a state and the moment that it can speak for
RECENT_TICKS = (36, 72, 108)  # before a moment. A player may be hit by a stand-in that is still as fast as it was then.
SIGHT = 150.0  # m; a car whose state is further off can have no effect
STAND_IN_ERROR = 1.5  # m by which a player may see a car away from where it is, with fresh states
LATE_STAND_IN_ERROR = 4.0  # m, after a loss of states or in a crash
MAX_ACCELERATION = 20.0  # m/s² of a car that has not been heard from
PROP_SIZE = 1.5  # m from the middle of the largest roadside prop to its end
# Props end up in different places on each machine, so the server knows only where they began.
PROP_RANGE = 200.0  # m that one may have been knocked or carried


def reach_of(car: VehicleSettings) -> float:
    """m from its centre to its corners."""
    return 0.5 * hypot(*car.size)


class SeenCar(NamedTuple):
    position: Point3
    velocities: list[Vec3]  # then, and in the moments before
    reach: float  # m
    distance: float  # m round the lap
    lateral: float  # m
    doubt: float  # m by which it may have been elsewhere, as its state is not of that very moment


class Surroundings:
    """One for a round. With no contact, add no car."""

    def __init__(self, track: Track) -> None:
        self._props = np.reshape([prop.position for prop in track.props], (-1, 3))
        self._states: dict[int, list[tuple[int, tuple[float, float, float], bytes]]] = {}
        self._reaches: dict[int, float] = {}

    def add_car(self, member: int, car: VehicleSettings) -> None:
        self._states[member] = []
        self._reaches[member] = reach_of(car)

    def add_state(self, member: int, state: bytes, now: int) -> None:
        """Each one that is passed on to the players."""
        if (states := self._states.get(member)) is None:
            return
        tick, position = tick_and_position(state, now)
        if not states or tick > states[-1][0]:
            states.append((tick, position, state))
            if len(states) > 2 * KEPT_STATES:
                del states[:KEPT_STATES]

    def may_have_a_prop(self, position: LVecBase3) -> bool:
        return bool((np.linalg.norm(self._props - tuple(position), axis=1) < PROP_RANGE).any())

    def cars_near(self, position: LVecBase3, tick: int, course: Course, besides: int) -> Iterator[SeenCar]:
        """At that tick of the shared clock."""
        here = position[0], position[1], position[2]
        for member, states in self._states.items():
            if member == besides or not states:
                continue
            then, place, state = states[_nearest(states, tick)]
            if abs(tick - then) > MAX_AGE or dist(place, here) > SIGHT:
                continue
            report, age = CarReport.unpack(state, then), (tick - then) * DT
            velocity = report.motion.velocity
            there = report.motion.position + velocity * age
            velocities = [velocity]
            if (there - position).length() < SHOVE_RANGE:
                earlier = [states[_nearest(states, tick - ticks)] for ticks in RECENT_TICKS]
                velocities += [CarReport.unpack(each[2], each[0]).motion.velocity for each in earlier]
            distance = report.round_the_road * course.length
            distance += velocity.dot(Vec3(*course.sample_at(distance).ahead)) * age
            road = course.sample_at(distance)
            lateral = (there - Point3(road.x, road.y, road.z)).dot(Vec3(*road.left))
            yield SeenCar(there, velocities, self._reaches[member], distance, lateral, MAX_ACCELERATION * age**2)


def _nearest(states: list[tuple[int, tuple[float, float, float], bytes]], tick: int) -> int:
    after = min(bisect_left(states, tick, key=itemgetter(0)), len(states) - 1)
    return after - 1 if after and tick - states[after - 1][0] < states[after][0] - tick else after


class Traffic:
    """What other cars can have done to a checked car in one window."""

    def __init__(self, others: Iterable[SeenCar], own: SeenCar, course: Course) -> None:
        """All the cars are as they were in the middle of the window."""
        self.touching: list[Vec3] = []
        """The velocities of the cars that can have touched it."""
        self.pushing: list[Vec3] = []
        """Those of the ones among them that were not ahead of it."""
        self.slipstream = 0.0
        """The most of its drag that it can have been saved."""
        self.followed = False
        """Whether a car was near enough behind to have shoved it."""
        velocity = own.velocities[0]
        for other in others:
            closing = max((each - velocity).length() for each in other.velocities)
            doubt = other.doubt + closing * WINDOW_SECONDS
            apart, lead = other.position - own.position, course.lead(own.distance, other.distance)
            if apart.length() < own.reach + other.reach + CROWDING_GAP + LATE_STAND_IN_ERROR + doubt:
                self.touching += other.velocities
                if apart.dot(velocity.normalized()) < own.reach + doubt:
                    self.pushing += other.velocities
            if abs(other.lateral - own.lateral) < SLIPSTREAM_WIDTH + STAND_IN_ERROR + doubt and lead > -doubt:
                least_lead = max(0.0, lead - LATE_STAND_IN_ERROR - doubt)
                self.slipstream = max(self.slipstream, SLIPSTREAM_SAVING * (1.0 - least_lead / SLIPSTREAM_END))
            if -SHOVE_RANGE - LATE_STAND_IN_ERROR - doubt < lead < own.reach + doubt:
                self.followed = True
