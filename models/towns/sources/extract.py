"""An OpenStreetMap file's content, as it stands there: in degrees, and not yet cut to a square."""

from array import array
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import osmium

from models.geometry.mesh import Array

from ..map import Tags
from .tags import is_area, is_spot

UNITS_PER_DEGREE = 1e7  # OpenStreetMap keeps a place as two whole numbers
REPORT_EVERY = 20_000  # objects


class Line(NamedTuple):
    """A way."""

    tags: Tags
    nodes: Array  # (n,) int
    places: Array  # (n, 2) degrees of latitude and longitude; NaN for a node that the file lacks


class Multipolygon(NamedTuple):
    tags: Tags
    outer: list[int]  # the numbers of ways, which the file may lack
    inner: list[int]


class Extract(NamedTuple):
    lines: dict[int, Line]  # by the way's number
    multipolygons: list[Multipolygon]
    spot_tags: list[Tags]
    spot_places: Array  # (n, 2) degrees


def read_extract(file: osmium.io.File | osmium.io.FileBuffer, report: Callable[[], None]) -> Extract:
    """Nodes, ways and relations may come in any order, and have negative numbers, as an editor saves them."""
    nodes = array("q")  # the number, latitude and longitude of each
    spots: dict[int, Tags] = {}
    ways: dict[int, tuple[Tags, list[int]]] = {}
    multipolygons = {}
    for count, thing in enumerate(osmium.FileProcessor(file)):
        if count % REPORT_EVERY == 0:
            report()
        tags = dict(thing.tags) if len(thing.tags) else {}
        if isinstance(thing, osmium.osm.Node):
            place = thing.location
            nodes.extend((thing.id, place.y, place.x))
            if is_spot(tags):
                spots[thing.id] = tags
        elif isinstance(thing, osmium.osm.Way):
            ways[thing.id] = tags, [node.ref for node in thing.nodes]
        elif isinstance(thing, osmium.osm.Relation) and tags.get("type") == "multipolygon" and is_area(tags, True):
            members = [(member.ref, member.role == "inner") for member in thing.members if member.type == "w"]
            outer, inner = ([way for way, hole in members if hole == wanted] for wanted in (False, True))
            multipolygons[thing.id] = Multipolygon(tags, outer, inner)
    table = np.array(nodes, np.int64).reshape(-1, 3)
    numbers = np.array([node for _, way in ways.values() for node in way], np.int64)
    places = _places(table, numbers)
    lines = {}
    start = 0
    for number, (tags, way) in ways.items():
        end = start + len(way)
        if len(way) >= 2:
            lines[number] = Line(tags, numbers[start:end], places[start:end])
        start = end
    spot_places = _places(table, np.array(list(spots), np.int64))
    return Extract(lines, list(multipolygons.values()), list(spots.values()), spot_places)


def _places(table: Array, numbers: Array) -> Array:
    if not len(table):
        return np.full((len(numbers), 2), np.nan)
    table = table[np.argsort(table[:, 0], kind="stable")]
    rows = table[np.minimum(np.searchsorted(table[:, 0], numbers), len(table) - 1)]
    places = rows[:, 1:] / UNITS_PER_DEGREE
    places[(rows[:, 0] != numbers) | (np.abs(places) > (90.0, 180.0)).any(axis=1)] = np.nan
    return np.asarray(places)
