"""The cars round a checked car, as the server knows them from the states that it has passed on."""

from bisect import bisect_left
from collections.abc import Iterator
from math import dist
from operator import itemgetter

from panda3d.core import LVecBase3, Vec3

from game.checks.surroundings import SeenCar, Surroundings, reach_of
from game.course.progress import Course
from game.online.protocol.datagrams import STATE_RATE, CarReport, tick_and_position
from game.race.short_cuts import SHOVE_RANGE
from models.tracks.track import Track
from physics.settings import DT, TICK_RATE, VehicleSettings

KEPT_STATES = 45 * STATE_RATE  # of each car, at least; evidence is refused before it is that late
MAX_AGE = TICK_RATE  # ticks between a state and the moment that it can speak for
RECENT_TICKS = (36, 72, 108)  # before a moment. A player may be hit by a stand-in that is still as fast as it was then.
SIGHT = 150.0  # m; a car whose state is further off can have no effect
MAX_ACCELERATION = 20.0  # m/s² of a car that has not been heard from


class RoundSurroundings:
    """One for a round. With no contact, add no car."""

    def __init__(self, track: Track) -> None:
        self.track = track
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
            yield SeenCar.on(course, there, velocities, self._reaches[member], distance, MAX_ACCELERATION * age**2)


class RunSurroundings(Surroundings):
    """Those of one member's run, which begins at that tick of the shared clock."""

    def __init__(self, round_: RoundSurroundings, member: int, first_tick: int) -> None:
        super().__init__(round_.track)
        self._round = round_
        self._member = member
        self._first_tick = first_tick

    def cars_near(self, position: LVecBase3, tick: int, course: Course) -> Iterator[SeenCar]:
        return self._round.cars_near(position, self._first_tick + tick, course, self._member)


def _nearest(states: list[tuple[int, tuple[float, float, float], bytes]], tick: int) -> int:
    after = min(bisect_left(states, tick, key=itemgetter(0)), len(states) - 1)
    return after - 1 if after and tick - states[after - 1][0] < states[after][0] - tick else after
