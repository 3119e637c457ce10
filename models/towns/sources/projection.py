"""Turns degrees into metres east and north of a town's centre, and back."""

import math
from typing import NamedTuple

import numpy as np

from models.geometry.mesh import Array

EQUATOR_RADIUS = 6_378_137.0  # m, in WGS 84
ECCENTRICITY_SQUARED = 0.00669438
MAX_LATITUDE = 85.0  # degrees; web maps and their height tiles end here


class Bounds(NamedTuple):
    """In degrees. West is the greater longitude if they lie across the 180th meridian."""

    south: float
    west: float
    north: float
    east: float

    def contain(self, places: Array) -> Array:
        return self.meet(places[..., [1, 0, 1, 0]])

    def meet(self, boxes: Array) -> Array:
        """`boxes` ends in an axis of west, south, east and north, as shapely's bounds do."""
        west, south, east, north = np.moveaxis(boxes, -1, 0)
        either = np.logical_and if self.west <= self.east else np.logical_or
        return np.asarray(either(east >= self.west, west <= self.east) & (north >= self.south) & (south <= self.north))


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
