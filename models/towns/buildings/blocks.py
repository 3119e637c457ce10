"""The table that planning fills in, with a row for each building or part of one."""

from collections.abc import Sequence
from enum import IntEnum

import numpy as np
import shapely

from models.geometry.mesh import Array

UNKNOWN = -1
MIN_AREA = 5.0  # m² of what is left of an outline after a cut
MIN_THICKNESS = 1.0  # m of the same


class RoofShape(IntEnum):
    FLAT = 0
    GABLED = 1
    HIPPED = 2
    MANSARD = 3
    SPIRE = 4
    DOME = 5


BLOCK = np.dtype(
    [
        ("outline", object),  # a shapely polygon
        ("name", object),
        ("whole", int),  # the parts of one building share this number
        ("is_part", bool),
        ("source", int),  # the row that it was cut from
        # What the tags say. A missing figure is NaN, and a missing choice is UNKNOWN.
        ("use", int),
        ("height", float),  # m to the top of the roof
        ("floors", float),
        ("min_height", float),  # m of open air beneath it
        ("roof_height", float),  # m; the most that the roof rises above the eaves
        ("roof_shape", int),
        ("ridge_across", bool),
        ("cladding", int),
        ("is_glass", bool),
        ("wall_colour", float, 3),
        ("roof_colour", float, 3),
        # What is worked out.
        ("is_guessed", bool),  # no tag gives its height
        ("density", float),  # the share of the land round it that is built on
        ("has_shop", bool),
        ("storey", float),  # m
        ("pitch", float),  # the roof's rise for each metre
        ("windows", int),  # Pattern
        ("accent", float, 3),
        ("level", float),  # m: the ground that its height is measured from
        ("bottom", float),  # m
        ("eaves", float),  # m
    ]
)


def chance(blocks: Array, topic: str) -> Array:
    """A number from 0 to 1 for each, which is the same for all the parts of a building and at every import."""
    draws = np.random.default_rng(list(topic.encode())).random(blocks["whole"].max(initial=0) + 1)
    return np.asarray(draws[blocks["whole"]])


def thickness(outlines: Array) -> Array:
    """The width of a long strip, and half the width of a square."""
    return np.asarray(2.0 * shapely.area(outlines) / np.maximum(shapely.length(outlines), 1e-9))


def middles(outlines: Array) -> Array:
    return np.asarray(shapely.get_coordinates(shapely.centroid(outlines)))


def polygons_in(shapes: Array) -> tuple[Array, Array]:
    """Each polygon in any sort of geometry, and the index of the shape that it came from."""
    parts, index = shapely.get_parts(shapes, return_index=True)
    is_polygon = (shapely.get_type_id(parts) == shapely.GeometryType.POLYGON) & ~shapely.is_empty(parts)
    return parts[is_polygon], index[is_polygon]


def with_outlines(blocks: Array, remains: Array) -> Array:
    """A block for each piece of what remains of each outline, if it is large enough to stand."""
    parts, index = polygons_in(remains)
    stands = (shapely.area(parts) >= MIN_AREA) & (thickness(parts) >= MIN_THICKNESS)
    pieces = blocks[index[stands]]
    pieces["outline"] = parts[stands]
    return np.asarray(pieces)


def reduced(operation: np.ufunc, values: Array, groups: Array, count: int, start: float) -> Array:
    """The least or the greatest of the values in each of `count` groups, or `start` where that goes further."""
    result = np.full(count, start)
    operation.at(result, groups, values)
    return result


def first_that_applies(rules: Sequence[tuple[Array, Array | float]], otherwise: Array | float) -> Array:
    """Each rule is where it applies, and what it gives there."""
    return np.select([applies for applies, _ in rules], [value for _, value in rules], otherwise)
