"""Lines and shapes whose points are complex numbers."""

import numpy as np
import shapely
from numpy.typing import ArrayLike
from shapely import Polygon
from shapely.geometry.base import BaseGeometry

from models.geometry.curves import cubic, evenly
from models.geometry.mesh import Array
from models.tracks.generating import GeneratorRandom

STEP = 8.0  # m between a line's points
DECIMALS = 2  # of a metre, in the finished map
CORNER_CUTS = 4


def xy(places: ArrayLike) -> Array:
    """As the map has them: with a last axis of X and Y, and rounded."""
    return np.stack([np.real(places), np.imag(places)], axis=-1).round(DECIMALS)


def polygon(corners: ArrayLike) -> Polygon:
    return Polygon(xy(corners))


def polygons(corners: Array) -> Array:
    """One for each row."""
    return np.asarray(shapely.polygons(xy(corners)))


def rectangle(middle: complex, ahead: complex, length: float, width: float) -> Polygon:
    corners = np.array([-1, 1, 1, -1]) * length + np.array([-1j, -1j, 1j, 1j]) * width
    return polygon(middle + 0.5 * ahead * corners)


def polygons_in(shape: BaseGeometry, min_area: float) -> list[Polygon]:
    """From west to east, since the order in which shapely gives them may change with its version."""
    parts = [part for part in shapely.get_parts(shape) if isinstance(part, Polygon) and part.area >= min_area]
    return sorted(parts, key=lambda part: round(part.centroid.x, DECIMALS))


def middle_of(shape: Polygon) -> complex:
    centroid = shape.centroid
    return complex(centroid.x, centroid.y)


def lengths_along(line: Array) -> Array:
    return np.concatenate([[0.0], np.cumsum(np.abs(np.diff(line)))])


def headings(line: Array) -> Array:
    """The unit vector along the line at each of its points."""
    ahead = np.gradient(line)
    return np.asarray(ahead / np.abs(ahead))


def gaps(places: Array, others: Array) -> Array:
    """From each place to the nearest of the others."""
    return np.asarray(np.abs(places[:, None] - others).min(axis=1))


def curve(waypoints: ArrayLike) -> Array:
    """A smooth line from the first waypoint to the last, which cuts the corners between (Chaikin's method)."""
    line = np.asarray(waypoints, complex)
    for _ in range(CORNER_CUTS):
        cut = np.column_stack([0.75 * line[:-1] + 0.25 * line[1:], 0.25 * line[:-1] + 0.75 * line[1:]])
        line = np.concatenate([line[:1], cut.ravel(), line[-1:]])
    count = round(lengths_along(line)[-1] / STEP) + 1
    east, north = evenly(np.column_stack([line.real, line.imag]), count, closed=False).T
    return np.concatenate([line[:1], (east + 1j * north)[1:-1], line[-1:]])


class Wave:
    """A smooth random function, which repeats after `period`."""

    def __init__(self, rng: GeneratorRandom, low: float, high: float, period: float, knots: int) -> None:
        self._values = np.array([rng.between(low, high) for _ in range(knots)])
        self._knot_spacing = period / knots

    def __call__(self, at: ArrayLike) -> Array:
        places = np.asarray(at) / self._knot_spacing
        return cubic(self._values, places.ravel()).reshape(places.shape)
