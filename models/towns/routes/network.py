"""The street network as a race sees it: which streets are good to race on, and which turns can be made."""

from functools import cache, cached_property, lru_cache
from math import atan2, inf, pi, radians, remainder, tau

import numpy as np

from models.geometry.mesh import Array
from models.towns.graph import Leg, StreetGraph, graph_of
from models.towns.site import Site
from models.towns.street import Street, StreetKind

# A route takes a poor street only if it saves enough, so each of its metres counts as more than one.
KIND_COSTS = {StreetKind.RESIDENTIAL: 1.1, StreetKind.SERVICE: 1.6, StreetKind.TRACK: 1.8}
GOOD_WIDTH = 6.0  # m, on which two cars can race side by side
NARROWNESS_COST = 0.2  # more for each m that a street is narrower than that
WRONG_WAY_COST = 1.1  # The streets are closed for the race, but their signs and paint face the other way.
RIGHT_ANGLE_COST = 15.0  # m
MAX_TURN = radians(150.0)  # A sharper one is not worth trying.
DIRECTION_LENGTH = 6.0  # m at the end of a street, over which its direction is taken


class RaceNetwork:
    def __init__(self, graph: StreetGraph) -> None:
        self.graph = graph
        self.costs = [street_cost(street) for street in graph.streets]
        """What a metre of each street counts as."""
        self._bearings = {leg: self._bearing(leg) for legs in graph.leaving.values() for leg in legs}
        # A search asks about the same few thousand turns a million times.
        self.turn_cost = cache(self._turn_cost)

    def leg_cost(self, leg: Leg) -> float:
        wrong_way = self.graph.streets[leg.street].one_way and not leg.forward
        return self.costs[leg.street] * (WRONG_WAY_COST if wrong_way else 1.0)

    def turn(self, before: Leg, after: Leg) -> float:
        """rad to either side."""
        return abs(remainder(self._bearings[after] - self._bearings[before.reversed()] + pi, tau))

    def _turn_cost(self, before: Leg, after: Leg) -> float:
        angle = self.turn(before, after)
        return RIGHT_ANGLE_COST * (2.0 * angle / pi) ** 3 if angle < MAX_TURN else inf

    @cached_property
    def loop_numbers(self) -> Array:
        """Streets that one circuit might share have the same number. One that no circuit can take has -1."""
        graph = self.graph
        numbers = np.full(len(graph.streets), -1)
        # This is Tarjan's search for biconnected components, with its own stack, since a town is too deep for Python's.
        depths: dict[int, int] = {}
        lowest: dict[int, int] = {}
        open_streets: list[int] = []
        for root in graph.leaving:
            if root in depths:
                continue
            depths[root] = lowest[root] = 0
            stack = [(root, -1, iter(graph.leaving[root]), 0)]
            while stack:
                junction, came_by, legs, first_open = stack[-1]
                if (leg := next(legs, None)) is None:
                    stack.pop()
                    if stack:
                        parent = stack[-1][0]
                        lowest[parent] = min(lowest[parent], lowest[junction])
                        if lowest[junction] >= depths[parent]:
                            if len(open_streets) > first_open + 1:
                                numbers[open_streets[first_open:]] = came_by
                            del open_streets[first_open:]
                elif (reached := graph.destination(leg)) == junction:
                    numbers[leg.street] = leg.street
                elif reached not in depths:
                    depths[reached] = lowest[reached] = len(stack)
                    stack.append((reached, leg.street, iter(graph.leaving[reached]), len(open_streets)))
                    open_streets.append(leg.street)
                elif leg.street != came_by and depths[reached] < depths[junction]:
                    lowest[junction] = min(lowest[junction], depths[reached])
                    open_streets.append(leg.street)
        return numbers

    def ways_out(self, street: int) -> list[int]:
        """The streets of a loop that a dead end, or a tree of them, leads out to. A street of a loop is its own."""
        graph, reached, found = self.graph, [street], []
        seen = {street}
        for index in reached:
            if self.loop_numbers[index] >= 0:
                found.append(index)
            elif not found:
                met = {leg.street for forward in (True, False) for leg in graph.onward(Leg(index, forward))} - seen
                seen |= met
                reached += sorted(met)
        return found

    def _bearing(self, leg: Leg) -> float:
        """The direction in which it leaves its junction."""
        graph = self.graph
        along = DIRECTION_LENGTH if leg.forward else graph.lengths[leg.street] - DIRECTION_LENGTH
        x, y, _ = graph.point_at(leg.street, along).position
        start_x, start_y, _ = graph.points(leg)[0].tolist()
        return atan2(y - start_y, x - start_x)


def street_cost(street: Street) -> float:
    return KIND_COSTS.get(street.kind, 1.0) + NARROWNESS_COST * max(0.0, GOOD_WIDTH - street.width)


@lru_cache(maxsize=1)
def network_of(site: Site) -> RaceNetwork:
    return RaceNetwork(graph_of(site))
