"""Where cars start in a town that has no route, and where a lost one is put back."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice
from math import cos, dist, hypot, sin
from typing import NamedTuple

import numpy as np

from models.geometry.mesh import Array
from physics.settings import Place

from .graph import Leg, StreetGraph, graph_of
from .ground import Cover
from .lanes import leg_towards, places_behind
from .site import Site
from .street import Level, StreetKind

MAX_STARTS = 16
START_CLEARANCE = 6.0  # m from one car's middle to another's
SEARCH_STEP = 3.5  # m between the places that are tried
MIN_PART_LENGTH = 400.0  # m; a network with less street than this may be shut in, as a courtyard's is
DEAD_END_REACH = 25.0  # m from a dead end, within which a car is put down facing out of it

# What makes a street a good one to start on. Each figure is the share of its appeal that a street keeps.
KIND_APPEAL = {StreetKind.MAIN: 0.8, StreetKind.SECONDARY: 1.0, StreetKind.RESIDENTIAL: 0.9}
OTHER_KIND_APPEAL = 0.1
OFF_THE_GROUND_APPEAL = 0.05
NAMELESS_APPEAL = 0.6
ONE_WAY_APPEAL = 0.7
UNPAVED_APPEAL = 0.3
AMPLE_LENGTH = 140.0  # m
AMPLE_WIDTH = 7.0  # m
HALVING_DISTANCE = 350.0  # m from the town's centre, at which a street has half the appeal
HALVING_SLOPE = 0.06
CLEAR_AHEAD = 0.6  # share of the street that lies ahead of the first car, up to MAX_CLEAR_AHEAD
MAX_CLEAR_AHEAD = 120.0  # m


class Whereabouts(NamedTuple):
    """Roughly where a car is to be."""

    x: float
    y: float
    z: float | None = None  # None for any level
    heading: float | None = None  # rad left of +Y; None for the way that the traffic goes


@lru_cache(maxsize=2)
def starting_places(site: Site) -> list[Place]:
    """In line in their lane, on a pleasant street near the centre. Only a tiny town has fewer than MAX_STARTS."""
    graph = graph_of(site)
    street = max(graph.parts[0], key=lambda index: _appeal(graph, index))
    points, length = graph.streets[street].points, graph.lengths[street]
    leads_inwards = hypot(*points[-1, :2]) <= hypot(*points[0, :2])
    leg = Leg(street, graph.streets[street].one_way or leads_inwards)
    progress = length - min(CLEAR_AHEAD * length, MAX_CLEAR_AHEAD)
    return _spaced(places_behind(graph, leg, progress, SEARCH_STEP, site.drives_on_left))


def places_for(site: Site, wishes: Sequence[Whereabouts]) -> list[Place]:
    """For each, the nearest place in a lane that is clear of those before it."""
    taken: list[Place] = []
    for x, y, z, heading in wishes:
        if heading is None:
            nearest = graph_of(site).nearest(x, y, z, among=open_streets(site))
            east, north = nearest.ahead if nearest else (0.0, 1.0)  # the way of a one-way street
        else:
            east, north = -sin(heading), cos(heading)
        places = list(islice(places_near(site, x, y, z, east, north), 2 * MAX_STARTS))
        taken.append(next((place for place in places if _is_clear(place, taken)), places[0]))
    return taken


def places_near(site: Site, x: float, y: float, z: float | None, east: float, north: float) -> Iterator[Place]:
    """In a lane of the nearest street at about that height, facing about that way, and then ever further back."""
    graph = graph_of(site)
    point = graph.nearest(x, y, z, among=open_streets(site))
    point = point or graph.point_at(graph.parts[0][0], 0.0)
    leg = leg_towards(point, east, north)
    to_go = graph.lengths[leg.street] - graph.progress(leg, point)
    if to_go < DEAD_END_REACH and not graph.onward(leg):
        leg = leg.reversed()
    # The whole car must be on the street, which may end at a wall or the water.
    progress = max(graph.progress(leg, point), min(SEARCH_STEP, graph.lengths[leg.street]))
    return places_behind(graph, leg, progress, SEARCH_STEP, site.drives_on_left)


@lru_cache(maxsize=2)
def open_streets(site: Site) -> Array:
    """For each street, whether it belongs to a network that is large enough to put a car on."""
    graph = graph_of(site)
    lengths = np.bincount(graph.part_numbers, graph.lengths)
    return np.asarray((lengths >= min(MIN_PART_LENGTH, lengths[0]))[graph.part_numbers])


def _spaced(places: Iterator[Place]) -> list[Place]:
    kept: list[Place] = []
    for place in places:
        if _is_clear(place, kept):
            kept.append(place)
            if len(kept) == MAX_STARTS:
                break
    return kept


def _is_clear(place: Place, taken: Sequence[Place]) -> bool:
    return all(dist(place.position, other.position) > START_CLEARANCE for other in taken)


def _appeal(graph: StreetGraph, index: int) -> float:
    street = graph.streets[index]
    first, last = street.points[0].tolist(), street.points[-1].tolist()
    span = dist(first[:2], last[:2])  # A winding street counts as a shorter one.
    appeal = KIND_APPEAL.get(street.kind, OTHER_KIND_APPEAL)
    appeal *= min(1.0, span / AMPLE_LENGTH) * min(1.0, street.width / AMPLE_WIDTH)
    appeal /= 1.0 + (hypot(*street.points[len(street.points) // 2, :2]) / HALVING_DISTANCE) ** 2
    appeal /= 1.0 + abs(last[2] - first[2]) / (HALVING_SLOPE * max(span, 1.0))
    for is_flawed, share in (
        (street.level != Level.GROUND, OFF_THE_GROUND_APPEAL),
        (not street.name, NAMELESS_APPEAL),
        (street.one_way, ONE_WAY_APPEAL),
        (street.surface == Cover.GRAVEL, UNPAVED_APPEAL),
    ):
        if is_flawed:
            appeal *= share
    return float(appeal)
