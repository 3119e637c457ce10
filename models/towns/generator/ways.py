"""Turns the finished roads into a map's ways, with their roundabouts, bridges and tunnels."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from models.geometry.mesh import Array
from models.towns.map import Tags, Way
from models.towns.street import Level

from .lines import xy
from .network import AVENUE, RAILWAY, ROUNDABOUT_RADIUS, Network, Road

ROUNDABOUT_POINTS = 48
APPROACH = 9.0  # m from a roundabout within which its roads are straight
LEVEL_TAGS: dict[int, Tags] = {
    Level.GROUND: {},
    Level.BRIDGE: {"bridge": "yes", "layer": "1"},
    Level.TUNNEL: {"tunnel": "yes", "layer": "-1"},
    Level.ARCHWAY: {"tunnel": "building_passage"},
}

Stretch = tuple[Tags, Array]


def map_ways(network: Network) -> list[Way]:
    stretches = [stretch for road in (*network.roads, network.railway) for stretch in _by_level(road)]
    for middle in network.roundabouts:
        circle = middle + ROUNDABOUT_RADIUS * np.exp(2j * np.pi * np.arange(ROUNDABOUT_POINTS) / ROUNDABOUT_POINTS)
        stretches = [(tags, part) for tags, points in stretches for part in _cut_at_roundabout(points, middle, circle)]
        road = Road("", AVENUE, np.append(circle, circle[0]), one_way=True)
        stretches.append(({**_tags(road), "junction": "roundabout", "width": "9", "sidewalk": "no"}, road.points))
    nodes: dict[complex, int] = {}
    return [
        Way(tags, xy(points), np.array([nodes.setdefault(point, len(nodes)) for point in points.tolist()]))
        for tags, points in stretches
    ]


def _tags(road: Road) -> Tags:
    if road.type is RAILWAY:
        return {"railway": "rail"}
    tags = {
        "highway": road.type.highway,
        "width": f"{road.type.width:g}",
        "lanes": "1" if road.one_way else "2",
        "maxspeed": str(road.type.speed_limit),
        "surface": road.type.surface,
        "sidewalk": "both" if road.type.has_pavements else "no",
        "name": road.name,
        "oneway": "yes" if road.one_way else "",
    }
    return {key: value for key, value in tags.items() if value}


def _by_level(road: Road) -> Iterator[Stretch]:
    levels = np.minimum(road.levels[:-1], road.levels[1:])
    for first, last in pairwise([0, *(np.flatnonzero(np.diff(levels)) + 1), len(levels)]):
        yield {**_tags(road), **LEVEL_TAGS[levels[first]]}, road.points[first : last + 1]


def _cut_at_roundabout(points: Array, middle: complex, circle: Array) -> Iterator[Array]:
    """The parts of a line outside the roundabout, each of which ends on a point of its circle."""
    if middle not in points:
        yield points
        return
    at = int(np.flatnonzero(points == middle)[0])
    for arm, direction in ((points[at::-1], -1), (points[at:], 1)):
        outside = arm[np.abs(arm - middle) > ROUNDABOUT_RADIUS + APPROACH]
        if len(outside):
            yield np.append(circle[np.argmin(np.abs(circle - outside[0]))], outside)[::direction]
