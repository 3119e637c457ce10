"""Triangulates polygons, and gathers the ground's triangles into one mesh."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import shapely
from numpy.typing import ArrayLike

from models.geometry.curves import cross
from models.geometry.mesh import Array, at_height
from models.towns.ground import Cover, Ground, Storey

MAX_EDGE_LENGTH = 6.0  # m along a street, so that its facets are too shallow to feel
STEPS_PER_METRE = 1000  # Positions are rounded to this, as a town's file holds them.
POLYGONS_AT_ONCE = 2000
THREADS = 2  # GEOS works without the GIL.


def triangulate(polygons: Array) -> tuple[Array, Array, Array]:
    """The (x, y) of the vertices, the anticlockwise triangles as indices into those, and each triangle's polygon."""
    batches = np.array_split(polygons, len(polygons) // POLYGONS_AT_ONCE + 1)
    with ThreadPoolExecutor(THREADS) as pool:
        rings, counts = map(np.concatenate, zip(*pool.map(_triangle_rings, batches), strict=True))
    steps = np.rint(rings.reshape(-1, 4, 2)[:, :3] * STEPS_PER_METRE).astype(np.int64)
    areas = cross(steps[:, 1] - steps[:, 0], steps[:, 2] - steps[:, 0])
    steps = np.where(areas[:, None, None] < 0, steps[:, ::-1], steps)[areas != 0].reshape(-1, 2)
    _, first_use, indices = np.unique(steps @ (1 << 32, 1), return_index=True, return_inverse=True)
    owners = np.repeat(np.arange(len(polygons)), counts)[areas != 0]
    return steps[first_use] / STEPS_PER_METRE, indices.reshape(-1, 3), owners


def _triangle_rings(polygons: Array) -> tuple[Array, Array]:
    triangles = shapely.constrained_delaunay_triangles(polygons)
    return shapely.get_coordinates(triangles), shapely.get_num_geometries(triangles)


def triangles_across(triangles: Array) -> Array:
    """(n, 3): the triangle beyond the edge from each corner to the next, or -1."""
    starts, ends = triangles.ravel(), triangles[:, (1, 2, 0)].ravel()
    keys, wanted = (starts << 32) + ends, (ends << 32) + starts
    order = np.argsort(keys)
    found = order[np.searchsorted(keys[order], wanted).clip(max=len(keys) - 1)]
    return np.where(keys[found] == wanted, found // 3, -1).reshape(-1, 3)


def edges_of(triangles: Array, chosen: Array) -> tuple[Array, Array]:
    """The first and the last vertex of each edge that (n, 3) flags choose. Its triangle is on its left."""
    return triangles[chosen], triangles[:, (1, 2, 0)][chosen]


def leftward_at_vertices(xy: Array, starts: Array, ends: Array) -> Array:
    """For each vertex, the unit vector to the left of those edges that meet at it, or zero if none do."""
    along = xy[ends] - xy[starts]
    leftward = along[:, ::-1] * (-1, 1) / np.hypot(along[:, :1], along[:, 1:])
    totals = np.zeros_like(xy)
    for vertices in (starts, ends):
        np.add.at(totals, vertices, leftward)
    return np.asarray(totals / (np.hypot(totals[:, :1], totals[:, 1:]) + 1e-9))


class GroundBuilder:
    def __init__(self) -> None:
        self._parts: list[tuple[Array, Array, Array]] = []

    def add(self, corners: Array, cover: ArrayLike, storey: Storey) -> None:
        """(n, 3, 3), anticlockwise as seen from the visible side."""
        steps = np.rint(corners * STEPS_PER_METRE).astype(np.int32)
        self._parts.append((steps, np.broadcast_to(cover, len(steps)), np.full(len(steps), storey, np.uint8)))

    def add_quads(self, corners: tuple[Array, Array, Array, Array], cover: ArrayLike, storey: Storey) -> None:
        """Four arrays of (n, 3), anticlockwise as seen from the visible side."""
        quads = np.stack(corners, axis=1)
        covers = np.broadcast_to(cover, len(quads)).repeat(2)
        self.add(quads[:, ((0, 1, 2), (0, 2, 3))].reshape(-1, 3, 3), covers, storey)

    def add_walls(self, lines: Array, bottoms: Array, tops: Array, cover: Cover, storey: Storey) -> None:
        """Each is seen from its left. `lines` is (2, n, 2), the starts and then the ends, and heights are (2, n)."""
        starts, ends = lines
        feet = at_height(ends, bottoms[1]), at_height(starts, bottoms[0])
        self.add_quads((*feet, at_height(starts, tops[0]), at_height(ends, tops[1])), cover, storey)

    def finished(self) -> Ground:
        """Triangles with no area are dropped, since they give Bullet no normal."""
        steps, covers, storeys = map(np.concatenate, zip(*self._parts, strict=True))
        sides = (steps[:, 1:] - steps[:, :1]).astype(np.int64)
        has_area = np.cross(sides[:, 0], sides[:, 1]).any(axis=1)
        corners = steps[has_area].reshape(-1, 3)
        # X and Y each take 23 bits of the key. Only heights 131.072 m apart can be mistaken for each other.
        keys = corners[:, :2].astype(np.int64) @ (1 << 40, 1 << 17) + (corners[:, 2] & (1 << 17) - 1)
        _, first_use, indices = np.unique(keys, return_index=True, return_inverse=True)
        # Vertices in the order of their first use pack into much less.
        order = np.argsort(first_use)
        rank = np.empty(len(order), np.int32)
        rank[order] = np.arange(len(order))
        vertices = (corners[first_use[order]] / STEPS_PER_METRE).astype(np.float32)
        return Ground(vertices, rank[indices].reshape(-1, 3), covers[has_area].astype(np.uint8), storeys[has_area])
