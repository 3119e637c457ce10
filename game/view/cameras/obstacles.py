"""Line-of-sight tests against the track's own triangles, so the cameras need nothing from Bullet."""

from collections.abc import Sequence
from functools import reduce

import numpy as np
from panda3d.core import Vec3

from models.geometry.mesh import Array

# The triangles within reach of each cell of a map grid are gathered once, and cached.
CELL_SIZE = 12.0  # m
MAX_RAY_LENGTH = 14.0  # m
MAX_CACHED_CELLS = 16


class _SortedMesh:
    """It keeps the triangles' bounds in order from west to east, and no copy of the triangles."""

    def __init__(self, triangles: Array) -> None:
        self._triangles = triangles
        x, y = triangles[..., :2].T
        self._order = np.argsort(reduce(np.minimum, x)).astype(np.int32)
        self._low_x, self._high_x, self._low_y, self._high_y = (
            reduce(extreme, corners).take(self._order) for corners in (x, y) for extreme in (np.minimum, np.maximum)
        )
        self._widest = float((self._high_x - self._low_x).max(initial=0.0))

    def overlapping(self, west: float, south: float, east: float, north: float) -> Array:
        span = slice(*np.searchsorted(self._low_x, np.array([west - self._widest, east], np.float32)))
        chosen = (self._high_x[span] > west) & (self._low_y[span] < north) & (self._high_y[span] > south)
        return np.asarray(self._triangles[self._order[span][chosen]])


class Obstacles:
    def __init__(self, meshes: Sequence[Array], floor: bool = False) -> None:
        self._meshes = [_SortedMesh(triangles) for triangles in meshes]
        self._floor = floor  # whether there is also an endless plane at Z = 0
        self._cells: dict[tuple[float, float], Array] = {}

    def clear_share(self, start: Vec3, end: Vec3) -> float:
        """How much of the way from `start` to `end` is free: 1 if all of it."""
        planes = self._planes_near(start[0] // CELL_SIZE, start[1] // CELL_SIZE)
        at_start, at_end = np.array([(*start, 1.0), (*end, 1.0)]) @ planes.reshape(4, -1)
        count = planes.shape[2]
        nearest = start[2] / (start[2] - end[2]) if self._floor and end[2] < 0.0 < start[2] else 1.0
        crossed = np.flatnonzero(at_start[:count] * at_end[:count] < 0.0)
        if len(crossed):
            (before, u, v), (after, u_end, v_end) = (values.reshape(3, -1)[:, crossed] for values in (at_start, at_end))
            share = before / (before - after)
            u, v = u + (u_end - u) * share, v + (v_end - v) * share
            nearest = share[(np.minimum(u, v) >= -1e-4) & (u + v <= 1.0001)].min(initial=nearest)
        return float(nearest)

    def _planes_near(self, column: float, row: float) -> Array:
        """An array (4, 3, triangles) that maps a point to its height over each triangle, and its barycentric u, v."""
        if (column, row) not in self._cells:
            if len(self._cells) >= MAX_CACHED_CELLS:
                del self._cells[next(iter(self._cells))]
            west, south = column * CELL_SIZE - MAX_RAY_LENGTH, row * CELL_SIZE - MAX_RAY_LENGTH
            east, north = west + CELL_SIZE + 2 * MAX_RAY_LENGTH, south + CELL_SIZE + 2 * MAX_RAY_LENGTH
            parts = (mesh.overlapping(west, south, east, north) for mesh in self._meshes)
            near = np.concatenate([np.zeros((0, 3, 3)), *parts])
            origin = near[:, 0]
            first, second = near[:, 1] - origin, near[:, 2] - origin
            normal = np.cross(first, second)
            axes = (
                np.stack([normal, np.cross(second, normal), np.cross(normal, first)]) / (normal**2).sum(axis=1)[:, None]
            )
            planes = np.concatenate([axes, -(axes * origin).sum(axis=2, keepdims=True)], axis=2)
            self._cells[column, row] = np.ascontiguousarray(planes.transpose(2, 0, 1))
        return self._cells[column, row]
