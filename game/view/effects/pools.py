"""Skid marks and particles, in pools of fixed size that overwrite their oldest."""

from typing import NamedTuple

import numpy as np
from panda3d.core import LVecBase3, NodePath

from game.view.rendering.geometry import COLOURED, make_node, rewrite
from game.view.rendering.layers import Layer, add_layer
from models.geometry.mesh import Array

PARTICLE = np.dtype(
    [(name, "f4", 3 if name == "vertex" else 4) for name in ("vertex", "color", "motion", "shape", "corner")]
)
CORNERS = np.array([(-1, -1), (1, -1), (1, 1), (-1, -1), (1, 1), (-1, 1)])
NO_OWNER = -1

Tint = tuple[float, float, float, float]
Triple = tuple[float, float, float]


class ParticleKind(NamedTuple):
    first_size: float  # m
    last_size: float  # m
    lifetime: float  # s
    gravity: float = 0.0  # m/s^2
    streak: float = 0.0  # s of its motion that it is stretched over
    hardness: float = 0.0  # 0 for a soft puff, 1 for a solid chip


class _Pool:
    def __init__(self, layer: NodePath, size: int, layout: np.dtype) -> None:
        self._node = make_node(np.zeros((size, 6), layout), changing=True)
        self._size = size
        self._next = 0
        self.layer = layer
        layer.attach_new_node(self._node).set_two_sided(True)
        self._blank = np.zeros((1, 6), layout)
        self._owners = np.full(size, NO_OWNER)  # the slot of the car that made each quad
        self._new_owners: list[int] = []

    def erase(self, slot: int) -> None:
        """Blanks every quad that the car in that slot has made."""
        owned = np.flatnonzero(self._owners == slot)
        self._owners[owned] = NO_OWNER
        for quad in owned.tolist():
            rewrite(self._node, 6 * quad, self._blank)

    def _write(self, quads: Array) -> None:
        quads = quads[: self._size]
        if self._next + len(quads) > self._size:
            self._next = 0
        rewrite(self._node, 6 * self._next, quads)
        self._owners[self._next : self._next + len(quads)] = self._new_owners[: len(quads)]
        self._new_owners.clear()
        self._next += len(quads)


class Marks(_Pool):
    def __init__(self, parent: NodePath, size: int) -> None:
        super().__init__(add_layer(parent, Layer.STAINS, "film"), size, COLOURED)
        self._new: list[tuple[float, ...]] = []

    def add(self, slot: int, a: LVecBase3, b: LVecBase3, c: LVecBase3, d: LVecBase3, tint: Tint) -> None:
        self._new_owners.append(slot)
        self._new.append((*a, *b, *c, *d, *tint))

    def flush(self) -> None:
        if self._new:
            table = np.array(self._new, np.float32)
            self._new = []
            quads = np.empty((len(table), 6), COLOURED)
            quads["vertex"] = table[:, :12].reshape(-1, 4, 3)[:, (0, 1, 2, 0, 2, 3)]
            quads["color"] = 255.0 * table[:, None, 12:]
            self._write(quads)


class Particles(_Pool):
    def __init__(self, parent: NodePath, size: int) -> None:
        super().__init__(add_layer(parent, Layer.PARTICLES, "particle"), size, PARTICLE)
        self.now = 0.0
        """The shaders' clock."""
        self._new: list[tuple[float, ...]] = []

    def add(self, slot: int, kind: ParticleKind, position: LVecBase3, tint: Tint, velocity: Triple) -> None:
        self._new_owners.append(slot)
        # The row is laid out as PARTICLE. The two zeros are the corner, which `flush` fills in.
        self._new.append((*position, *tint, *velocity, self.now, *kind[:4], 0.0, 0.0, *kind[4:]))

    def flush(self) -> None:
        if self._new:
            table = np.array(self._new, np.float32)[:, None].repeat(6, axis=1)
            self._new = []
            quads = table.view(PARTICLE)[..., 0]
            quads["corner"][..., :2] = CORNERS
            self._write(quads)
