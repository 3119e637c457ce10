"""Turns degrees into metres east and north of a town's centre, and back."""

import math
import operator
from typing import NamedTuple

import numpy as np

from models.geometry.mesh import Array

EQUATOR_RADIUS = 6_378_137.0  # m, in WGS 84
ECCENTRICITY_SQUARED = 0.00669438
MAX_LATITUDE = 85.0  # degrees; web maps and their height tiles end here

Degrees = Array | float


class Bounds(NamedTuple):
    """In degrees. West is the greater longitude if they lie across the 180th meridian."""

    south: float
    west: float
    north: float
    east: float

    def contain(self, places: Array) -> Array:
        latitude, longitude = places[..., 0], places[..., 1]
        return np.asarray(self.meet(longitude, latitude, longitude, latitude))

    def meet(self, west: Degrees, south: Degrees, east: Degrees, north: Degrees) -> Array | bool:
        """Whether they overlap a box, or each of many. The order is that of shapely's bounds."""
        either = operator.and_ if self.west <= self.east else operator.or_
        between: Array | bool = either(east >= self.west, west <= self.east)
        return between & (north >= self.south) & (south <= self.north)


class Projection(NamedTuple):
    """Sinusoidal, about this centre. Over a town, lengths are true to about a thousandth."""

    latitude: float  # degrees north
    longitude: float  # degrees east

    def to_metres(self, places: Array) -> Array:
        """`places` ends in an axis of latitude and longitude, and the result in one of east and north."""
        east = wrapped(places[..., 1] - self.longitude) * self._metres_per_degree_east(places[..., 0])
        return np.stack([east, (places[..., 0] - self.latitude) * self._metres_per_degree_north()], axis=-1)

    def to_degrees(self, points: Array) -> Array:
        latitude = self.latitude + points[..., 1] / self._metres_per_degree_north()
        longitude = self.longitude + points[..., 0] / self._metres_per_degree_east(latitude)
        return np.stack([latitude, wrapped(longitude)], axis=-1)

    def bounds(self, reach: float) -> Bounds:
        """Of a square that reaches so many metres each way from the centre."""
        corners = self.to_degrees(reach * np.array([[-1.0, -1.0], [-1.0, 1.0], [1.0, -1.0], [1.0, 1.0]]))
        turn = float(np.abs(wrapped(corners[:, 1] - self.longitude)).max())
        west, east = wrapped(self.longitude + np.array([-turn, turn])).tolist()
        return Bounds(float(corners[0, 0]), west, float(corners[1, 0]), east)

    def _curvature(self) -> float:
        return 1.0 - ECCENTRICITY_SQUARED * math.sin(math.radians(self.latitude)) ** 2

    def _metres_per_degree_north(self) -> float:
        return math.radians(EQUATOR_RADIUS * (1.0 - ECCENTRICITY_SQUARED) / self._curvature() ** 1.5)

    def _metres_per_degree_east(self, latitude: Array) -> Array:
        return np.asarray(math.radians(EQUATOR_RADIUS / math.sqrt(self._curvature())) * np.cos(np.radians(latitude)))


def wrapped(longitude: Array) -> Array:
    """Brought into the range from -180 to 180 degrees."""
    return np.asarray((longitude + 180.0) % 360.0 - 180.0)
