"""Addresses to drive to, and the way to each."""

from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from heapq import heappop, heappush
from math import dist
from random import Random
from typing import NamedTuple

import numpy as np

from models.geometry.mesh import Array, Point

from .graph import Leg, StreetGraph, StreetPoint, graph_of
from .lanes import leg_towards, point_on_leg
from .site import Site
from .street import Level, StreetKind

WRONG_WAY_COST = 3.0  # m that each metre up a one-way street counts as, so that it is taken only for want of another
HOUSE_SPACING = 30.0  # m between the addresses on a street
NEAREST_SHARE = 0.75  # of the distance that is asked for, from which an address will do
FURTHEST_SHARE = 1.15
MIN_DIRECTNESS = 0.45  # the straight distance over the way's, so that no address is just behind a fence
MIN_SEPARATION = 80.0  # m from an earlier address
HOMELY_KINDS = (StreetKind.MAIN, StreetKind.SECONDARY, StreetKind.RESIDENTIAL)


class Address(NamedTuple):
    street: int
    along: float  # m from the street's first point
    position: Point  # in the middle of the street
    name: str  # the street's; "" if it has none


@lru_cache(maxsize=16)
def address_at(site: Site, street: int, along: float) -> Address:
    return Address(street, along, graph_of(site).point_at(street, along).position, site.streets[street].name)


def pick_address(
    site: Site,
    start: StreetPoint,
    distance: float,
    earlier: Sequence[Point],
    chance: Random,
    facing: tuple[float, float] | None = None,
) -> Address:
    """One that is about `distance` m away by street or, in a small town, as far as can be. It is always reachable.

    With `facing`, which is a direction east and north, it lies that way along the street.
    """
    graph = graph_of(site)
    legs = [leg_towards(start, *facing)] if facing else [Leg(start.street, False), Leg(start.street, True)]
    houses = list(_houses_within(graph, start, legs, FURTHEST_SHARE * distance)) or [(0.0, legs[0], 0.0)]
    far_enough = NEAREST_SHARE * min(distance, max(metres for metres, _, _ in houses))

    def merit(house: tuple[float, Leg, float]) -> tuple[float, ...]:
        metres, leg, progress = house
        street, position = graph.streets[leg.street], point_on_leg(graph, leg, progress).position
        return (
            dist(position, start.position) > MIN_DIRECTNESS * metres,
            street.level == Level.GROUND and not street.roundabout,
            street.kind in HOMELY_KINDS,
            all(dist(position, other) > MIN_SEPARATION for other in earlier),
            bool(street.name),
            chance.random(),
        )

    _, leg, progress = max((house for house in houses if house[0] >= far_enough), key=merit)
    return address_at(site, leg.street, point_on_leg(graph, leg, progress).along)


def way_to(site: Site, position: Point, address: Address) -> Array:
    """(n, 3) along the middle of the streets, from the nearest one that leads there. Any thread may call it."""
    graph = graph_of(site)
    goal = graph.point_at(address.street, address.along)
    x, y, z = position
    start = graph.nearest(x, y, z, among=graph.part_numbers == graph.part_numbers[address.street]) or goal
    journey = graph.shortest_way(start, goal, leg_cost=partial(_cost, graph))
    assert journey  # Both ends are in one part of the network, and no street is closed.
    pieces = [np.array([start.position])]
    for index, leg in enumerate(journey.legs):
        points, length = graph.points(leg), graph.lengths[leg.street]
        progress = np.linspace(0.0, length, len(points))
        begin = graph.progress(leg, start) if index == 0 else 0.0
        end = graph.progress(leg, goal) if index == len(journey.legs) - 1 else np.inf
        pieces.append(points[(progress > begin) & (progress < end)])
    return np.concatenate([*pieces, [goal.position]])


def _cost(graph: StreetGraph, leg: Leg) -> float:
    return min(graph.lawful(leg), WRONG_WAY_COST)


def _houses_within(
    graph: StreetGraph, start: StreetPoint, first_legs: Sequence[Leg], reach: float
) -> Iterator[tuple[float, Leg, float]]:
    """For each: what the way there costs, and its leg and progress. The search goes no further, whatever the town."""
    queue = [(0.0, leg, graph.progress(leg, start)) for leg in first_legs]
    reached: set[int] = set()  # junctions
    searched: set[int] = set()  # streets
    while queue:
        cost, leg, begun = heappop(queue)
        rate, length = _cost(graph, leg), graph.lengths[leg.street]
        if leg.street not in searched or not cost:
            searched.add(leg.street)
            count = max(1, round(length / HOUSE_SPACING))
            for progress in ((house + 0.5) * length / count for house in range(count)):
                if 0.0 < (metres := cost + rate * (progress - begun)) <= reach and progress > begun:
                    yield metres, leg, progress
        cost += rate * (length - begun)
        if cost < reach and (junction := graph.destination(leg)) not in reached:
            reached.add(junction)
            for onward in graph.onward(leg):
                heappush(queue, (cost, onward, 0.0))
