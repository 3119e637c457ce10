"""A town's streets as a network: what meets where, which street is nearest, and the best way between two places."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, lru_cache
from heapq import heappop, heappush
from itertools import count
from math import dist, floor, inf, sqrt
from typing import NamedTuple

import numpy as np

from models.geometry.mesh import Array

from .site import Site
from .street import POINT_SPACING, Street

CELL_SIZE = 24.0  # m; `nearest` looks this far first, and then twice as far each time
ROW_KEYS = 1 << 16  # more than the cells in any row
MAX_REACH = 12_000.0  # m, which spans any town
HEIGHT_WEIGHT = 3.0  # a metre above or below a street counts as this many beside it
MIN_STEP = 1e-9  # m; it keeps a repeated point from dividing by zero


class Leg(NamedTuple):
    """A street, taken one way."""

    street: int  # its index
    forward: bool  # from its `start` to its `end`

    def reversed(self) -> "Leg":
        return Leg(self.street, not self.forward)


class StreetPoint(NamedTuple):
    """A place on the middle of a street."""

    street: int
    along: float  # m from the street's first point, as seen from above
    position: tuple[float, float, float]
    ahead: tuple[float, float]  # the unit vector towards the street's `end`


class Journey(NamedTuple):
    """Its first and last legs are those that its two ends lie on, so only part of each is driven."""

    legs: list[Leg]
    length: float  # m from end to end


LegCost = Callable[[Leg], float]
"""What each metre of a leg costs: 1 or more, or infinity if it is closed."""
TurnCost = Callable[[Leg, Leg], float]
"""What it costs to go from one leg into the next: 0 or more, or infinity if that is not allowed."""


class StreetGraph:
    """It never changes. Get it from `graph_of`."""

    def __init__(self, streets: Sequence[Street]) -> None:
        self.streets = streets
        counts = np.array([len(street.points) for street in streets], int)
        self._firsts = np.cumsum(counts) - counts
        self._points = np.concatenate([np.zeros((0, 3)), *(street.points for street in streets)])
        self._owners = np.repeat(np.arange(len(streets)), counts)
        self._steps = np.diff(self._points, axis=0, append=self._points[-1:])
        is_last = np.zeros(len(self._points), bool)
        is_last[self._firsts + counts - 1] = True
        self._steps[is_last] = 0.0
        self._step_lengths = np.sqrt((self._steps[:, :2] ** 2).sum(axis=1))
        before = np.cumsum(self._step_lengths) - self._step_lengths
        self._along = before - before[self._firsts][self._owners]
        self.lengths: list[float] = self._along[is_last].tolist()
        """m, for each street."""
        self.leaving: dict[int, list[Leg]] = defaultdict(list)
        """The legs that begin at each junction, whether or not traffic may take them."""
        for index, street in enumerate(streets):
            self.leaving[street.start].append(Leg(index, True))
            self.leaving[street.end].append(Leg(index, False))
        self.leaving = dict(self.leaving)
        segments = np.flatnonzero(~is_last)
        keys = np.floor(self._points[segments, :2] / CELL_SIZE).astype(np.int64) @ (1, ROW_KEYS)
        order = np.argsort(keys, kind="stable")
        self._keys, self._segments = keys[order], segments[order]

    def origin(self, leg: Leg) -> int:
        """The junction that it leaves."""
        street = self.streets[leg.street]
        return street.start if leg.forward else street.end

    def destination(self, leg: Leg) -> int:
        street = self.streets[leg.street]
        return street.end if leg.forward else street.start

    def onward(self, leg: Leg) -> list[Leg]:
        """The legs that can follow it without turning back. There are none at a dead end."""
        return [each for each in self.leaving[self.destination(leg)] if each != (leg.street, not leg.forward)]

    def points(self, leg: Leg) -> Array:
        """(n, 3), in the order that they are driven."""
        return self.streets[leg.street].points[:: 1 if leg.forward else -1]

    def progress(self, leg: Leg, point: StreetPoint) -> float:
        """m from the beginning of the leg to a point on its street."""
        return point.along if leg.forward else self.lengths[leg.street] - point.along

    def lawful(self, leg: Leg) -> float:
        """A `LegCost` that keeps out of one-way streets the wrong way."""
        return inf if self.streets[leg.street].one_way and not leg.forward else 1.0

    @cached_property
    def parts(self) -> list[list[int]]:
        """The streets of each connected part of the network, with the longest part first."""
        parts, seen = [], set()
        for first in range(len(self.streets)):
            if first not in seen:
                seen.add(first)
                parts.append(part := [first])
                for index in part:
                    street = self.streets[index]
                    met = {leg.street for leg in (*self.leaving[street.start], *self.leaving[street.end])} - seen
                    seen |= met
                    part += sorted(met)
        return sorted(parts, key=lambda part: -sum(self.lengths[index] for index in part))

    @cached_property
    def part_numbers(self) -> Array:
        """For each street, its index in `parts`."""
        numbers = np.zeros(len(self.streets), int)
        for number, part in enumerate(self.parts):
            numbers[part] = number
        return numbers

    def point_at(self, street: int, along: float) -> StreetPoint:
        """`along` is kept within the street."""
        first = int(self._firsts[street])
        last_segment = first + len(self.streets[street].points) - 2
        segment = bisect_right(self._along, along, first + 1, last_segment + 1) - 1
        share = (along - self._along[segment]) / max(self._step_lengths[segment], MIN_STEP)
        return self._point_on(segment, min(1.0, max(0.0, float(share))))

    def nearest(
        self, x: float, y: float, z: float | None = None, reach: float = MAX_REACH, among: Array | None = None
    ) -> StreetPoint | None:
        """None if no street is within `reach` m. The cost depends on how far it has to look, not on the town's size.

        With `z`, a street on another level counts as further away. `among` has a flag for each street that will do.
        """
        radius = min(CELL_SIZE, reach)
        while True:
            segments = self._segments_near(x, y, radius + 2.0 * POINT_SPACING)
            if among is not None:
                segments = segments[among[self._owners[segments]]]
            if len(segments):
                steps, offsets = self._steps[segments], (x, y, z or 0.0) - self._points[segments]
                towards = offsets[:, 0] * steps[:, 0] + offsets[:, 1] * steps[:, 1]
                shares = (towards / np.maximum(self._step_lengths[segments] ** 2, MIN_STEP)).clip(0.0, 1.0)
                misses = (offsets - steps * shares[:, None]) * (1.0, 1.0, 0.0 if z is None else HEIGHT_WEIGHT)
                squared = (misses * misses).sum(axis=1)
                best = int(squared.argmin())
                if squared[best] <= radius * radius:
                    return self._point_on(int(segments[best]), float(shares[best]))
            if radius >= min(reach, MAX_REACH):
                return None
            radius = min(2.0 * radius, reach)

    def _segments_near(self, x: float, y: float, radius: float) -> Array:
        west, east, south, north = (floor(at / CELL_SIZE) for at in (x - radius, x + radius, y - radius, y + radius))
        rows = range(south * ROW_KEYS, (north + 1) * ROW_KEYS, ROW_KEYS)
        bounds = np.searchsorted(self._keys, [(row + west, row + east + 1) for row in rows]).tolist()
        return np.concatenate([self._segments[first:end] for first, end in bounds])

    def _point_on(self, segment: int, share: float) -> StreetPoint:
        (x, y, z), (dx, dy, dz) = self._points[segment].tolist(), self._steps[segment].tolist()
        length = max(sqrt(dx * dx + dy * dy), MIN_STEP)
        position = x + share * dx, y + share * dy, z + share * dz
        along = float(self._along[segment]) + share * length
        return StreetPoint(int(self._owners[segment]), along, position, (dx / length, dy / length))

    def shortest_way(
        self,
        start: StreetPoint,
        goal: StreetPoint,
        forward: bool | None = None,
        leg_cost: LegCost = lambda leg: 1.0,
        turn_cost: TurnCost = lambda before, after: 0.0,
    ) -> Journey | None:
        """The cheapest way that never turns back along a street, or None. `forward` says which way to set off."""
        return next((way for _, way in self.ways(start, [goal], forward, leg_cost, turn_cost)), None)

    def ways(
        self,
        start: StreetPoint,
        goals: Sequence[StreetPoint],
        forward: bool | None,
        leg_cost: LegCost,
        turn_cost: TurnCost,
        leeway: float = inf,
    ) -> Iterator[tuple[float, Journey]]:
        """The cheapest way to each goal from each direction, with its cost. The goals must be on different streets.

        The cheapest comes first, and none is looked for that costs `leeway` more.
        """
        # This is an A* search over legs, since a turn's cost depends on the leg that it is made from.
        goal_on = {goal.street: goal for goal in goals}
        goal_x, goal_y, _ = goals[0].position
        spread = max(dist(goal.position, goals[0].position) for goal in goals)
        queue: list[tuple[float, int, float, float, bool, _Trail]] = []
        order = count()

        def enter(leg: Leg, begun: float, cost: float, metres: float, before: _Trail | None) -> None:
            rate, trail = leg_cost(leg), _Trail(leg, before)
            if rate == inf or cost == inf:
                return
            if (goal := goal_on.get(leg.street)) and (left := self.progress(leg, goal) - begun) >= 0.0:
                heappush(queue, (cost + rate * left, next(order), 0.0, metres + left, True, trail))
            left = self.lengths[leg.street] - begun
            x, y, _ = self.streets[leg.street].points[-1 if leg.forward else 0].tolist()
            estimate = cost + rate * left + sqrt((x - goal_x) ** 2 + (y - goal_y) ** 2) - spread
            heappush(queue, (estimate, next(order), cost + rate * left, metres + left, False, trail))

        for way in (True, False) if forward is None else (forward,):
            first = Leg(start.street, way)
            enter(first, self.progress(first, start), 0.0, 0.0, None)
        done: set[tuple[Leg, bool]] = set()
        max_cost = inf
        while queue and queue[0][0] < max_cost:
            estimate, _, cost, metres, arrived, trail = heappop(queue)
            if (trail.leg, arrived) in done:
                continue
            done.add((trail.leg, arrived))
            if arrived:
                max_cost = min(max_cost, estimate + leeway)
                yield estimate, Journey(trail.legs(), metres)
            else:
                for leg in self.onward(trail.leg):
                    enter(leg, 0.0, cost + turn_cost(trail.leg, leg), metres, trail)


class _Trail(NamedTuple):
    leg: Leg
    before: "_Trail | None"

    def legs(self) -> list[Leg]:
        legs: list[Leg] = []
        trail: _Trail | None = self
        while trail:
            legs.append(trail.leg)
            trail = trail.before
        return legs[::-1]


@lru_cache(maxsize=2)
def graph_of(site: Site) -> StreetGraph:
    return StreetGraph(site.streets)
