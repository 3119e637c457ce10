"""Picks what lies in and round one square out of a map's file."""

from typing import NamedTuple

import numpy as np
import osmium
import shapely
from osmium.filter import TagFilter

from models.formats.files import FileError
from models.geometry.mesh import Array

from ..map import HORIZON_MARGIN, MARGIN, Tags
from .map_file import MapFile, MapWay, Multipolygon
from .projection import Projection
from .reporting import Report, part_of
from .tags import COASTLINE, STREET_KINDS, is_area

MAX_NODES = 2_000_000  # in and round the square


class Extract(NamedTuple):
    """As it stands in the file: in degrees, and not yet cut to a square."""

    ways: dict[int, MapWay]  # by their numbers
    near: list[int]  # those that come within MARGIN of the square; the others are coasts, or parts of multipolygons
    multipolygons: list[Multipolygon]
    spot_tags: list[Tags]
    spot_places: Array  # (n, 2)


def street_ends(file: MapFile, report: Report) -> Array:
    """(n, 2) the places where the streets of the whole file end, from south to north."""
    ends = [np.zeros((0, 2))]
    for _, lines in file.lines(report, TagFilter(*(("highway", kind) for kind in STREET_KINDS))):
        ends += [shapely.get_coordinates(shapely.get_point(lines, end))[:, ::-1] for end in (0, -1)]
    return np.unique(np.concatenate(ends), axis=0)


def extract_square(file: MapFile, projection: Projection, size: float, report: Report) -> Extract:
    """The ways near the square, and the coasts, multipolygons and spots out to its horizon. Raises FileError."""
    surroundings, horizon = (projection.bounds(0.5 * size + margin) for margin in (MARGIN, HORIZON_MARGIN))
    near: set[int] = set()
    in_sight: set[int] = set()
    for numbers, lines in file.lines(part_of(report, 0.0, 0.6)):
        sides = shapely.bounds(lines).T
        near.update(numbers[surroundings.meet(*sides)].tolist())
        in_sight.update(numbers[horizon.meet(*sides)].tolist())
    multipolygons = [each for each in file.multipolygons(in_sight) if is_area(each.tags, multipolygon=True)]
    wanted = near.union(*(each.outer + each.inner for each in multipolygons))
    key, value = COASTLINE

    def is_wanted(way: osmium.osm.Way) -> bool:
        return way.id in wanted or (way.id in in_sight and way.tags.get(key) == value)

    ways, spots, node_count = {}, [], 0
    for number, way in file.ways(is_wanted, part_of(report, 0.6, 1.0)):
        ways[number] = way
        node_count = _within_limit(node_count + len(way.nodes))
    for spot in file.spots(horizon):
        spots.append(spot)
        node_count = _within_limit(node_count + 1)
    spot_places = np.array([place for _, place in spots]).reshape(-1, 2)
    near_in_order = [number for number in ways if number in near]
    return Extract(ways, near_in_order, multipolygons, [tags for tags, _ in spots], spot_places)


def _within_limit(node_count: int) -> int:
    if node_count > MAX_NODES:
        raise FileError(f"has more than the limit of {MAX_NODES:,} points in and round the town; choose a smaller size")
    return node_count
