"""The sides of many polygons, as arrays."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely

from models.geometry.curves import cross
from models.geometry.mesh import Array

MIN_MITRE_SINE = 0.35  # Sides that meet at a slighter angle than this are moved as if they were one.


def dot(first: Array, second: Array) -> Array:
    return np.asarray(first[..., 0] * second[..., 0] + first[..., 1] * second[..., 1])


def leftward(directions: Array) -> Array:
    return np.stack([-directions[..., 1], directions[..., 0]], axis=-1)


def meeting_point(first: Array, first_distance: Array, second: Array, second_distance: Array) -> Array:
    """Where two lines cross. Each is given by its unit normal, and its distance from the origin along that."""
    sine = cross(first, second)
    sine = np.where(np.abs(sine) < 1e-12, 1e-12, sine)
    return np.asarray(leftward(first * second_distance[:, None] - second * first_distance[:, None]) / sine[:, None])


@dataclass(frozen=True)
class Edges:
    """They come ring by ring, and each has its polygon on its left."""

    starts: Array  # (e, 2)
    rings: Array  # (e,) rising
    owners: Array  # (e,) the index of its polygon

    def __len__(self) -> int:
        return len(self.starts)

    def only(self, chosen: Array) -> "Edges":
        return Edges(self.starts[chosen], self.rings[chosen], self.owners[chosen])

    @cached_property
    def following(self) -> Array:
        following = np.arange(len(self)) + 1
        following[np.diff(self.rings, append=-1) != 0] = np.flatnonzero(np.diff(self.rings, prepend=-1))
        return following

    @cached_property
    def preceding(self) -> Array:
        return np.argsort(self.following)

    @cached_property
    def ends(self) -> Array:
        return np.asarray(self.starts[self.following])

    @cached_property
    def lengths(self) -> Array:
        return np.asarray(np.maximum(np.hypot(*(self.ends - self.starts).T), 1e-9))

    @cached_property
    def directions(self) -> Array:
        return np.asarray((self.ends - self.starts) / self.lengths[:, None])

    @cached_property
    def inward(self) -> Array:
        return leftward(self.directions)

    @cached_property
    def turns(self) -> Array:
        """The sine of the angle by which each turns left from the one before it."""
        return cross(self.directions[self.preceding], self.directions)

    def moved_out(self, distances: Array) -> "Edges":
        before = self.preceding
        mitred = meeting_point(self.inward[before], distances[before], self.inward, distances)
        mean = 0.5 * (self.inward[before] * distances[before, None] + self.inward * distances[:, None])
        shift = np.where(np.abs(self.turns[:, None]) < MIN_MITRE_SINE, mean, mitred)
        return Edges(self.starts - shift, self.rings, self.owners)

    def polygons(self) -> Array:
        """One for each owner that has any edges, in their order. They may be invalid."""
        if not len(self):
            return np.empty(0, object)
        is_first = np.diff(self.rings, prepend=-1) != 0
        rings = np.asarray(shapely.linearrings(self.starts, indices=np.cumsum(is_first) - 1))
        return np.asarray(shapely.polygons(rings, indices=np.unique(self.owners[is_first], return_inverse=True)[1]))


def edges_of(polygons: Array) -> Edges:
    rings, owners = shapely.get_rings(shapely.orient_polygons(polygons), return_index=True)
    corners, ring = shapely.get_coordinates(rings, return_index=True)
    is_open = np.diff(ring, append=-1) == 0  # A ring's last corner is its first again.
    return Edges(corners[is_open], ring[is_open], owners[ring[is_open]])


def triangulated(edges: Edges) -> tuple[Array, Array]:
    """(t, 3, 2) anticlockwise triangles that fill the polygons, and the owner of each. Invalid ones get none."""
    is_convex = ~np.isin(edges.owners, edges.owners[edges.turns < -1e-3])
    first = np.searchsorted(edges.rings, edges.rings)
    fan = np.flatnonzero(is_convex & (np.arange(len(edges)) != first) & (edges.following != first))
    fans = np.stack([edges.starts[first[fan]], edges.starts[fan], edges.ends[fan]], axis=1)

    rest = edges.only(~is_convex)
    polygons = rest.polygons()
    is_valid = shapely.is_valid(polygons)
    corners, index = shapely.get_coordinates(
        shapely.constrained_delaunay_triangles(polygons[is_valid]), return_index=True
    )
    triangles = corners.reshape(-1, 4, 2)[:, :3]
    triangles = np.where(areas(triangles)[:, None, None] < 0.0, triangles[:, ::-1], triangles)
    owners = np.unique(rest.owners)[is_valid][index[::4]]
    return np.concatenate([fans, triangles]), np.concatenate([edges.owners[fan], owners])


def areas(triangles: Array) -> Array:
    """As seen from above, and negative for those that face down."""
    return 0.5 * cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
