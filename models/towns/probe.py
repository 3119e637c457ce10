"""Finds the ground at many places at once, without Bullet."""

from typing import NamedTuple

import numpy as np

from models.geometry.mesh import Array
from models.geometry.neighbours import spans

from .ground import WALLS, Cover, Ground, Storey

CELL_SIZE = 8.0  # m
EDGE_TOLERANCE = 1e-6  # share of a triangle by which a point may miss it
MAX_HEIGHT_DIFFERENCE = 2.0  # m from a point to a surface that counts as being at its level
PLACES_AT_ONCE = 20_000  # bounds the memory that a search takes
NOTHING = -1


class Found(NamedTuple):
    """A row for each place."""

    heights: Array  # NaN where there is no ground
    covers: Array  # Cover, or NOTHING


class GroundProbe:
    """It finds only what a car can stand on, and the surface of water."""

    def __init__(self, ground: Ground) -> None:
        self._ground = ground
        floors = np.flatnonzero(~np.isin(ground.covers, (*WALLS, Cover.BED)))
        cells = np.floor(ground.vertices[:, :2] / CELL_SIZE).astype(np.int32)
        first, second, third = (cells[ground.triangles[floors, corner]] for corner in range(3))
        low = np.minimum(np.minimum(first, second), third)
        extent = np.maximum(np.maximum(first, second), third) - low + 1
        owner, within = spans(np.zeros(len(floors), int), extent[:, 0] * extent[:, 1])
        column, row = np.divmod(within, extent[owner, 1])
        keys = _key(low[owner, 0] + column, low[owner, 1] + row)
        order = np.argsort(keys, kind="stable")
        self._keys = keys[order]
        self._triangles = floors[owner[order]].astype(np.int32)

    def at(self, places: Array) -> Found:
        """For (n, 2) places, the land there. For (n, 3) places, the highest surface at about that level."""
        parts = [
            self._at(part) for part in np.array_split(np.asarray(places, float), len(places) // PLACES_AT_ONCE + 1)
        ]
        return Found(*map(np.concatenate, zip(*parts, strict=True)))

    def _at(self, places: Array) -> Found:
        ground = self._ground
        keys = _key(*np.floor(places[:, :2] / CELL_SIZE).astype(np.int32).T)
        place, entry = spans(np.searchsorted(self._keys, keys), np.searchsorted(self._keys, keys, "right"))
        triangle = self._triangles[entry]
        corners = ground.corners(triangle).astype(float)
        x, y = corners[..., 0] - places[place, :1], corners[..., 1] - places[place, 1:2]
        weights = x[:, (1, 2, 0)] * y[:, (2, 0, 1)] - x[:, (2, 0, 1)] * y[:, (1, 2, 0)]
        area = weights.sum(axis=1)
        inside = np.flatnonzero((area > 0.0) & (weights.min(axis=1) >= -EDGE_TOLERANCE * area))
        place, triangle = place[inside], triangle[inside]
        z = (weights[inside] * corners[inside, :, 2]).sum(axis=1) / area[inside]
        if places.shape[1] == 2:
            wanted = ground.storeys[triangle] == Storey.LAND
        else:
            wanted = np.abs(z - places[place, 2]) < MAX_HEIGHT_DIFFERENCE
        lowest_first = np.flatnonzero(wanted)[np.argsort(z[wanted], kind="stable")]
        found = Found(np.full(len(places), np.nan), np.full(len(places), NOTHING))
        # Of several values for one place, numpy keeps the last.
        found.heights[place[lowest_first]] = z[lowest_first]
        found.covers[place[lowest_first]] = ground.covers[triangle[lowest_first]]
        return found


def _key(column: Array, row: Array) -> Array:
    return np.asarray(column.astype(np.int32) * 4096 + row, np.int32)
