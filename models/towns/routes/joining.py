"""Joins clicks on the map by streets, passing no junction twice.

A click may be meant for any street near it, in either direction, and which is best shows only at later clicks. So
several of the cheapest chains are kept from each click to the next.
"""

from collections import Counter
from collections.abc import Iterator, Sequence, Set
from math import dist, inf
from typing import NamedTuple

import numpy as np

from models.geometry.mesh import Array
from models.towns.graph import Leg, StreetPoint

from .network import RaceNetwork

Click = tuple[float, float]
Turn = tuple[Leg, Leg]

SNAP_TOLERANCE = 25.0  # m further than the nearest street that another may be, and still be the one meant
MAX_SNAPS = 4  # streets for each click
MISS_COST = 1.0  # m of detour that is worth making, for each square of the m by which a street is further off
LATER_CLICK_COST = 2.0  # times the usual, for a street that a later click will need
OUT_OF_ORDER_COST = 60.0  # m, for a click on a street that the chain has taken already
LEFT_OUT_COST = 1e5  # m, for a click that the chain does not pass
LEEWAY = 450.0  # m that a way to a click may cost beyond the cheapest
CHAINS_KEPT = 4
# Clicks that cannot be joined as they are may be taken loosely, as the rough shape of a route.
LOOSE_SHARE = 0.4  # of the way to the nearest other click, within which any street may be meant
MAX_LOOSE_TOLERANCE = 200.0  # m
LOOSE_RINGS = 6  # at even distances from a click, beyond each of which the nearest street may be meant
LOOSE_MISS_COST = 4.0  # m of detour that is worth making, for each m by which a street is further off
LOOSE_CHAINS_IN_ALL = 72  # They are shared among the clicks, which bounds the search.


class Snap(NamedTuple):
    point: StreetPoint
    cost: float


Snaps = Sequence[Sequence[Snap]]
"""For each click, the nearest first."""


class Chain(NamedTuple):
    legs: list[Leg]
    start: StreetPoint  # on the first leg
    end: StreetPoint  # on the last leg
    passed: frozenset[int]  # junctions that it may not come to again
    cost: float
    left_out: tuple[int, ...] = ()  # the index of each click that it does not pass
    closed: bool = False

    def begun_at(self, points: Sequence[StreetPoint]) -> "Chain":
        """The same circuit, from the first of those points whose street it takes."""
        streets = [leg.street for leg in self.legs]
        point = next((point for point in points if point.street in streets), None)
        if not (self.closed and point):
            return self
        index = streets.index(point.street)
        return self._replace(legs=self.legs[index:] + self.legs[:index], start=point, end=point)


def snap_clicks(network: RaceNetwork, clicks: Sequence[Click], closed: bool, loosely: bool = False) -> list[list[Snap]]:
    """For each click, the streets that it may mean, nearest first. They are all streets that one route could share.

    With no such streets, it is empty.
    """
    graph = network.graph
    groups = network.loop_numbers if closed else graph.part_numbers
    nearest = [graph.nearest(*click, among=groups >= 0) for click in clicks]
    votes = Counter(int(groups[point.street]) for point in nearest if point)
    if not votes:
        return []
    chosen = max(votes, key=lambda group: (votes[group], np.count_nonzero(groups == group)))
    snaps = [list(_snaps(network, click, groups == chosen)) for click in clicks]
    if not all(snaps):
        return []
    if loosely:
        for index, (click, near) in enumerate(zip(clicks, snaps, strict=True)):
            apart = min(dist(click, other) for number, other in enumerate(clicks) if number != index)
            tolerance = min(LOOSE_SHARE * apart, MAX_LOOSE_TOLERANCE)
            snaps[index] = _loose_snaps(network, click, near[0].point, tolerance, groups == chosen)
    return snaps


def _snaps(network: RaceNetwork, click: Click, among: Array) -> Iterator[Snap]:
    point = network.graph.nearest(*click, among=among)
    least = dist(click, point.position[:2]) if point else 0.0
    for _ in range(MAX_SNAPS):
        if point:
            yield Snap(point, MISS_COST * (dist(click, point.position[:2]) - least) ** 2)
            among[point.street] = False
            point = network.graph.nearest(*click, reach=least + SNAP_TOLERANCE, among=among)


def _loose_snaps(
    network: RaceNetwork, click: Click, nearest: StreetPoint, tolerance: float, among: Array
) -> list[Snap]:
    """The few nearest streets may all lie up one dead end, so these are at all distances, and at that end's mouth."""
    graph, least = network.graph, dist(click, nearest.position[:2])
    clicked = graph.nearest(*click) or nearest
    points = {nearest.street: nearest}
    for street in network.ways_out(clicked.street):
        if among[street] and (point := graph.nearest(*click, among=np.arange(len(among)) == street)):
            points[street] = point
    ring = 0.0  # m further than the nearest street
    while point := graph.nearest(*click, reach=least + tolerance, among=among):
        among[point.street] = False
        if (miss := dist(click, point.position[:2]) - least) >= ring:
            points[point.street] = point
            ring = miss + tolerance / LOOSE_RINGS
    return [Snap(point, LOOSE_MISS_COST * (dist(click, point.position[:2]) - least)) for point in points.values()]


class Joiner:
    def __init__(
        self,
        network: RaceNetwork,
        snaps: Snaps,
        closed: bool,
        banned: Set[Turn],
        loosely: bool = False,
    ) -> None:
        self._network = network
        self._graph = network.graph
        self._snaps = snaps
        self._closed = closed
        self._banned = banned
        self._chains_kept = max(CHAINS_KEPT, LOOSE_CHAINS_IN_ALL // len(snaps)) if loosely else CHAINS_KEPT

    def best_chain(self) -> Chain:
        """It leaves out what it must, and is not `closed` if there is no way back to the start."""
        chains = [
            Chain([leg], point, point, frozenset([self._graph.origin(leg)] if self._closed else []), cost)
            for point, cost in self._snaps[0]
            for leg in (Leg(point.street, True), Leg(point.street, False))
        ]
        for index in range(1, len(self._snaps)):
            grown = [longer for chain in chains for longer in self._through_click(chain, index)]
            # This one is kept in case the click leads only into a dead end.
            without = min(chains, key=lambda chain: chain.cost)
            without = without._replace(cost=without.cost + LEFT_OUT_COST, left_out=(*without.left_out, index))
            chains = [*self._most_promising(grown), without]
        circuits = [circuit for chain in chains for circuit in self._back_to_start(chain)] if self._closed else []
        return min(circuits or chains, key=lambda chain: chain.cost)

    def _most_promising(self, chains: list[Chain]) -> list[Chain]:
        """The cheapest that ends on each leg, and as many that began otherwise, since a circuit must get back there."""
        by_last_leg: dict[Leg, Chain] = {}
        by_first_leg: dict[Leg, Chain] = {}
        for chain in sorted(chains, key=lambda chain: chain.cost):
            by_last_leg.setdefault(chain.legs[-1], chain)
            by_first_leg.setdefault(chain.legs[0], chain)
        kept = list(by_last_leg.values())[: self._chains_kept]
        begun = {chain.legs[0] for chain in kept}
        others = [chain for leg, chain in by_first_leg.items() if self._closed and leg not in begun]
        return kept + others[: self._chains_kept]

    def _through_click(self, chain: Chain, index: int) -> Iterator[Chain]:
        snaps = {snap.point.street: snap for snap in self._snaps[index]}
        later = {each[0].point.street for each in self._snaps[index + 1 :]} - snaps.keys()
        for longer in self._extended(chain, [snap.point for snap in snaps.values()], later):
            yield longer._replace(cost=longer.cost + snaps[longer.end.street].cost)
        is_finish = not self._closed and index == len(self._snaps) - 1
        if not is_finish and (taken := [snaps[leg.street].cost for leg in chain.legs if leg.street in snaps]):
            yield chain._replace(cost=chain.cost + OUT_OF_ORDER_COST + min(taken))

    def _back_to_start(self, chain: Chain) -> Iterator[Chain]:
        first = chain.legs[0]
        entry = self._graph.point_at(first.street, 0.0 if first.forward else inf)
        for circuit in self._extended(chain, [entry], set(), rejoining=first):
            if len(circuit.legs) > 1 and circuit.legs[-1] == first:
                cost = circuit.cost + self._network.leg_cost(first) * self._graph.progress(first, chain.start)
                yield circuit._replace(legs=circuit.legs[:-1], end=chain.start, cost=cost, closed=True)

    def _extended(
        self, chain: Chain, goals: Sequence[StreetPoint], later: Set[int], rejoining: Leg | None = None
    ) -> Iterator[Chain]:
        network, graph = self._network, self._graph

        def leg_cost(leg: Leg) -> float:
            return network.leg_cost(leg) * (LATER_CLICK_COST if leg.street in later else 1.0)

        def turn_cost(before: Leg, after: Leg) -> float:
            if (before, after) in self._banned or (graph.destination(before) in chain.passed and after != rejoining):
                return inf
            return network.turn_cost(before, after)

        last = chain.legs[-1]
        # A circuit must leave its first leg before it comes back to it.
        start = graph.point_at(last.street, inf if last.forward else 0.0) if rejoining else chain.end
        already = graph.progress(last, start) - graph.progress(last, chain.end)
        for cost, way in graph.ways(start, goals, last.forward, leg_cost, turn_cost, LEEWAY):
            junctions = [graph.destination(leg) for leg in way.legs[:-1]]
            if len(set(junctions)) == len(junctions):
                yield chain._replace(
                    legs=chain.legs + way.legs[1:],
                    end=next(goal for goal in goals if goal.street == way.legs[-1].street),
                    passed=chain.passed.union(junctions),
                    cost=chain.cost + already + cost,
                )
