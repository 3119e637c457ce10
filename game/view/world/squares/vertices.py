"""Quick ways to the vertices of a square, which is built between two frames."""

from collections.abc import Sequence

import numpy as np

from game.view.rendering.geometry import SURFACE, surface_vertices
from models.geometry.mesh import Array, Mesh
from models.scenery.squares import Copies, Model

GLOW_CELL = 6.0  # m
GLOW_RADIUS = 16.0  # m round a lamp
GLOW = 0.2  # share of a lamp's full light, right beside it; its pool on the ground adds to that
MAX_GLOW = 0.24


def joined(parts: Sequence[Array]) -> Array:
    # numpy moves plain bytes several times faster than records.
    return np.concatenate([np.zeros(0, np.uint8), *(part.view(np.uint8).ravel() for part in parts)]).view(SURFACE)


class Stamps:
    """Makes copies of models from their finished vertices, which is far quicker than from their meshes."""

    def __init__(self) -> None:
        self._made: dict[Model, tuple[Array, Array, Array]] = {}

    def vertices(self, copies: Copies) -> Array:
        if copies.model not in self._made:
            self._made[copies.model] = _stamp(copies.model)
        variants, corners, normals = self._made[copies.model]
        vertices = variants.take(copies.variants, axis=0, mode="wrap").view(SURFACE)
        matrices = np.zeros((len(vertices), 4, 3), np.float32)
        cosines, sines = np.cos(copies.headings), np.sin(copies.headings)
        matrices[:, 0, 0] = matrices[:, 1, 1] = cosines
        matrices[:, 0, 1], matrices[:, 1, 0] = sines, -sines
        matrices[:, 2, 2] = 1.0
        vertices["facing"][..., :3] = normals @ matrices[:, :3]
        matrices[:, :2, 2] = np.einsum("nij,nj->ni", matrices[:, :2, :2], copies.slopes)
        matrices *= copies.scales[:, None, None]
        matrices[:, 3] = copies.feet
        vertices["vertex"] = corners @ matrices
        return np.asarray(vertices.ravel())


def _stamp(model: Model) -> tuple[Array, Array, Array]:
    """The bytes of each variant's vertices; and their shared (x, y, z, 1) and normals."""
    feet = np.zeros((len(model.variants[0].triangles), 3))
    by_mesh = {id(mesh): mesh for mesh in model.variants}
    made = {key: surface_vertices(mesh, feet=feet).ravel() for key, mesh in by_mesh.items()}
    variants = [made[id(mesh)] for mesh in model.variants]
    corners = np.pad(variants[0]["vertex"], ((0, 0), (0, 1)), constant_values=1.0)
    normals = variants[0]["facing"][:, :3].astype(np.float32) * np.float32(0.99)  # so that none overflows a byte
    return np.stack([each.view(np.uint8) for each in variants]), corners, normals


class Glow:
    """The soft light of all the street lamps, on a grid."""

    def __init__(self, lamps: Array, half_width: float) -> None:
        self._half_width = half_width
        self._grid: Array | None = None
        if not len(lamps):
            return
        count = round(2.0 * half_width / GLOW_CELL)
        self._last = count - 1
        light = np.bincount(self._cells(lamps), minlength=count**2).reshape(count, count).astype(np.float32)
        reach = round(2.0 * GLOW_RADIUS / GLOW_CELL)
        weights = np.exp(-((np.arange(-reach, reach + 1) * GLOW_CELL / GLOW_RADIUS) ** 2)).tolist()
        for _ in range(2):
            padded = np.pad(light, ((reach, reach), (0, 0)))
            light = np.sum([weight * padded[shift : shift + count] for shift, weight in enumerate(weights)], axis=0).T
        self._grid = (255.0 * np.minimum(GLOW * light, MAX_GLOW)).astype(np.uint8).ravel()

    def lit(self, vertices: Array) -> Array:
        """The same vertices, with the light baked in."""
        if self._grid is not None:
            vertices["made_of"][..., 1] = self._grid[self._cells(vertices["vertex"])]
        return vertices

    def of_mesh(self, mesh: Mesh) -> Array:
        return self.lit(surface_vertices(mesh))

    def _cells(self, places: Array) -> Array:
        column, row = (
            ((places[..., axis] + self._half_width) / GLOW_CELL).astype(np.int32).clip(0, self._last) for axis in (0, 1)
        )
        return np.asarray(row * (self._last + 1) + column)
