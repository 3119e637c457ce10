"""Coloured triangles as arrays, and the few shapes that everything is built from."""

from collections import deque
from collections.abc import Iterable, Sequence
from functools import cache
from math import cos, pi, sin
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .material import Material

Array = NDArray[Any]
Point = Sequence[float] | Array

# A colour is an array of red, green, blue, opacity and Material.
OPACITY = 3  # index
MATERIAL = 4  # index
CHANNELS = 5


def at_height(xy: Array, z: ArrayLike) -> Array:
    return np.concatenate([xy, np.broadcast_to(z, xy.shape[:-1])[..., None]], axis=-1)


def rgb(code: str, material: Material = Material.MATTE, opacity: float = 1.0) -> Array:
    """A colour from '#rrggbb'."""
    return np.array([*(channel / 255.0 for channel in bytes.fromhex(code[1:])), opacity, material], np.float32)


def made_of(colours: Array, material: ArrayLike) -> Array:
    changed = np.array(colours, np.float32)
    changed[..., MATERIAL] = material
    return changed


def shade(colour: Array, brightness: ArrayLike) -> Array:
    factor = np.asarray(brightness, np.float32)[..., None]
    return np.asarray(colour * np.where(np.arange(CHANNELS) < OPACITY, factor, 1.0), np.float32)


def blend(first: Array, second: Array, share: ArrayLike) -> Array:
    """Interpolates between two colours. The result has the material of whichever has the larger share."""
    material = np.where(np.less(share, 0.5), first[..., MATERIAL], second[..., MATERIAL])
    return made_of(mix(first, second, share), material)


def mix(first: ArrayLike, second: ArrayLike, share: ArrayLike) -> Array:
    """Interpolates between two vectors. `share` has their shape without the last axis."""
    return np.asarray(np.add(first, np.subtract(second, first) * np.asarray(share)[..., None]))


class Mesh(NamedTuple):
    triangles: Array  # (n, 3, 3), anticlockwise seen from outside
    colours: Array  # (n, 3, CHANNELS)

    def normals(self) -> Array:
        crossed = _doubled_areas(self.triangles)
        return np.asarray(crossed / (np.sqrt(np.einsum("ij,ij->i", crossed, crossed))[:, None] + 1e-12))

    def smooth_normals(self, crease: float) -> Array:
        """(n, 3, 3): at each corner, the mean of the faces that meet there within `crease` rad of its own."""
        faces = self.normals().repeat(3, axis=0)
        areas = _doubled_areas(self.triangles).repeat(3, axis=0)
        # Sorting by a key made of the position, rounded to 0.5 mm, brings corners in the same place together.
        keys = np.round(self.triangles.reshape(-1, 3) * 2000.0).astype(np.int64) @ (1 << 40, 1 << 20, 1)
        order = np.argsort(keys)
        keys, faces, areas = keys[order], faces[order], areas[order]
        # The weight is the fourth root of the area, so that thin triangles count too.
        weighted = faces * np.linalg.norm(areas, axis=1, keepdims=True) ** 0.25
        total = weighted.copy()
        apart = 1
        while len(first := np.flatnonzero(keys[apart:] == keys[:-apart])):
            first = first[np.einsum("ij,ij->i", faces[first], faces[first + apart]) > cos(crease)]
            total[first] += weighted[first + apart]
            total[first + apart] += weighted[first]
            apart += 1
        smooth = np.empty_like(total)
        smooth[order] = total / (np.linalg.norm(total, axis=1, keepdims=True) + 1e-12)
        return np.asarray(smooth.reshape(-1, 3, 3))

    def centres(self) -> Array:
        return np.asarray((self.triangles[:, 0] + self.triangles[:, 1] + self.triangles[:, 2]) / 3.0)

    def moved(self, x: float = 0.0, y: float = 0.0, z: float = 0.0) -> "Mesh":
        return Mesh(self.triangles + np.array([x, y, z], np.float32), self.colours)

    def scaled(self, x: float, y: float, z: float) -> "Mesh":
        mesh = Mesh(self.triangles * np.array([x, y, z], np.float32), self.colours)
        return mesh.flipped() if x * y * z < 0 else mesh

    def turned(self, angle: float, axis: str = "z") -> "Mesh":
        first, second = {"x": (1, 2), "y": (2, 0), "z": (0, 1)}[axis]
        matrix = np.eye(3, dtype=np.float32)
        matrix[first, first] = matrix[second, second] = cos(angle)
        matrix[first, second], matrix[second, first] = sin(angle), -sin(angle)
        return Mesh(self.triangles @ matrix, self.colours)

    def flipped(self) -> "Mesh":
        return Mesh(self.triangles[:, ::-1], self.colours[:, ::-1])

    def mirrored(self) -> "Mesh":
        """Itself and its reflection across X = 0."""
        return merge([self, self.scaled(-1, 1, 1)])

    def two_sided(self) -> "Mesh":
        return merge([self, self.flipped()])

    def in_reverse_order(self) -> "Mesh":
        """Reverses the drawing order. A mesh built from the inside out then never has its hidden parts shaded."""
        return Mesh(self.triangles[::-1], self.colours[::-1])

    def only(self, chosen: Array) -> "Mesh":
        return Mesh(self.triangles[chosen], self.colours[chosen])

    def copies(self, positions: Array, headings: ArrayLike = 0.0, scales: ArrayLike = 1.0) -> "Mesh":
        """One copy at each of `positions`, in that order."""
        count = len(positions)
        angle, scale = np.broadcast_to(headings, count), np.broadcast_to(scales, count)
        matrices = np.zeros((count, 3, 3), np.float32)
        matrices[:, 0, 0] = matrices[:, 1, 1] = np.cos(angle) * scale
        matrices[:, 0, 1] = np.sin(angle) * scale
        matrices[:, 1, 0] = -np.sin(angle) * scale
        matrices[:, 2, 2] = scale
        corners = self.triangles.reshape(-1, 3) @ matrices + np.asarray(positions, np.float32)[:, None]
        return Mesh(corners.reshape(-1, 3, 3), np.tile(self.colours, (count, 1, 1)))


EMPTY = Mesh(np.zeros((0, 3, 3), np.float32), np.zeros((0, 3, CHANNELS), np.float32))


def merge(meshes: Iterable[Mesh]) -> Mesh:
    triangles, colours = zip(*list(meshes) or [EMPTY], strict=True)
    return Mesh(np.concatenate(triangles), np.concatenate(colours))


def sheet(grid: ArrayLike, colours: ArrayLike, keep: ArrayLike = True) -> Mesh:
    """Quads between a (rows, columns, 3) grid of points, with a colour each. `keep` chooses which are built.

    The quads face up when the row index rises with Y and the column index with X.
    """
    points = np.asarray(grid, np.float32)
    chosen = np.broadcast_to(keep, (points.shape[0] - 1, points.shape[1] - 1))
    flat = _broadcast_colours(colours, chosen.shape)[chosen]
    return _without_degenerates(_split_quads(points, chosen), np.repeat(flat, 6, axis=0).reshape(-1, 3, flat.shape[1]))


def graded_sheet(grid: ArrayLike, colours: ArrayLike, keep: ArrayLike = True) -> Mesh:
    """Like `sheet`, with a colour for each point."""
    points = np.asarray(grid, np.float32)
    chosen = np.broadcast_to(keep, (points.shape[0] - 1, points.shape[1] - 1))
    at_points = _broadcast_colours(colours, points.shape[:2])
    return _without_degenerates(_split_quads(points, chosen), _split_quads(at_points, chosen))


def polygon(corners: ArrayLike, colour: Array) -> Mesh:
    """The corners must be convex, and anticlockwise as seen from the visible side."""
    points = np.asarray(corners, np.float32)
    triangles = points[_triangulate(len(points))]
    return _without_degenerates(triangles, _broadcast_colours(colour, (len(triangles), 3)))


@cache
def _triangulate(count: int) -> Array:
    """Triangulates by cutting off every other corner, which avoids a fan's long slivers: they are slow to draw."""
    ring = deque(range(count))
    triangles = []
    while len(ring) > 2:
        triangles.append((ring[0], ring[1], ring[2]))
        del ring[1]
        ring.rotate(-1)
    return np.array(triangles)


def lathe(profile: Sequence[tuple[float, float]], sides: int, colours: ArrayLike, twist: float = 0.0) -> Mesh:
    """Spins (radius, z) points, bottom first, about Z. `colours` is a single colour, or one for each band."""
    radius, z = np.transpose(profile)
    angle = (np.arange(sides + 1) + 0.5 + twist * np.arange(len(z))[:, None]) * (2.0 * pi / sides)
    x, y = radius[:, None] * np.cos(angle), radius[:, None] * np.sin(angle)
    return sheet(
        np.stack([x, y, np.broadcast_to(z[:, None], x.shape)], axis=-1), np.reshape(colours, (-1, 1, CHANNELS))
    )


def box(size: Point, base: Point, colour: Array, taper: float = 1.0) -> Mesh:
    """`base` is the middle of its bottom face. The top is `taper` times as wide as the bottom."""
    corner = 0.5**0.5
    unit = lathe([(0, 0), (corner, 0), (corner * taper, 1), (0, 1)], 4, colour)
    square = np.array([(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)]) * 0.5
    bottom = polygon(square, colour).flipped()
    top = polygon(square * taper, colour).moved(z=1)
    walls = unit.only(np.ptp(unit.triangles[:, :, 2], axis=1) > 0)
    return merge([walls, bottom, top]).scaled(*size).moved(*base)


def beam(start: Point, end: Point, thickness: float, colour: Array) -> Mesh:
    along = np.subtract(end, start)
    length = float(np.linalg.norm(along))
    upright = box((thickness, thickness, length), (0, 0, 0), colour)
    leaning = upright.turned(np.arccos(along[2] / length), "y").turned(np.arctan2(along[1], along[0]))
    return leaning.moved(*start)


def _broadcast_colours(colours: ArrayLike, shape: tuple[int, ...]) -> Array:
    given = np.asarray(colours, np.float32)
    return np.broadcast_to(given, (*shape, given.shape[-1]))


def _split_quads(values: Array, chosen: Array) -> Array:
    rows, columns = np.nonzero(chosen)
    corners = values[rows[:, None] + (0, 0, 1, 0, 1, 1), columns[:, None] + (0, 1, 1, 0, 1, 0)]
    return np.asarray(corners.reshape(-1, 3, values.shape[-1]))


def _doubled_areas(triangles: Array) -> Array:
    a, b = (triangles[:, 1] - triangles[:, 0]).T, (triangles[:, 2] - triangles[:, 0]).T
    return np.stack([a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]], axis=1)


def _without_degenerates(triangles: Array, colours: Array) -> Mesh:
    """Drop triangles with no area: they cost time to draw, and give Bullet no normal."""
    return Mesh(triangles, colours).only(np.abs(_doubled_areas(triangles)).sum(axis=1) > 1e-6)
