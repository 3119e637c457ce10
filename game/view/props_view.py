"""Draws hundreds of props as a few meshes, moved in bulk by numpy rather than a node at a time."""

from collections.abc import Sequence
from math import atan2, degrees, hypot, sin

import numpy as np
from panda3d.core import NodePath

from models.arenas.figures import driver_parts, prop_mesh
from models.geometry.mesh import Array
from physics.settings import Prop
from physics.snapshot import WalkerState

from .geometry import lit_vertices, make_node, rewrite
from .ground_shadows import soft_shadow

FLOAT_VERTEX = np.dtype([("vertex", "f4", 3), ("normal", "f4", 3), ("color", "f4", 4), ("corner", "f4", 2)])


class PropsView:
    def __init__(self, bodies: NodePath, crates: NodePath, props: Sequence[Prop]) -> None:
        self._batches = [
            _Batch(crates if shape == "crate" else bodies, props, shape)
            for shape in sorted({prop.shape for prop in props})
        ]

    def update(self, matrices: Array) -> None:
        for batch in self._batches:
            batch.update(matrices)


class _Batch:
    """Every vertex is linear in its prop's matrix and tone, so one matrix product makes them all."""

    def __init__(self, bodies: NodePath, props: Sequence[Prop], shape: str) -> None:
        self._members = np.array([index for index, prop in enumerate(props) if prop.shape == shape])
        count, one = len(self._members), lit_vertices(prop_mesh(shape)).ravel()
        self._sizes = np.array([props[index].size for index in self._members], np.float32)[:, None]
        self._terms = np.ones((count, 14), np.float32)  # three axes, the position, the tone, and 1
        weights = np.zeros((14, len(one)), FLOAT_VERTEX)
        if shape == "crate":
            self._terms[:, 12] = np.random.default_rng(0).uniform(0.85, 1.12, count)
            weights["corner"][13] = 2.0 * one["vertex"][np.abs(one["normal"]) < 0.5].reshape(-1, 2)
        for axis, coordinate in np.ndindex(3, 3):
            for column in ("vertex", "normal"):
                weights[column][3 * axis + coordinate, :, coordinate] = one[column][:, axis]
        weights["vertex"][9:12] = np.eye(3)[:, None]
        weights["color"][12, :, :3], weights["color"][13, :, 3] = one["color"][:, :3] / 255, one["color"][:, 3] / 255
        self._weights, self._vertices = weights.view(np.float32), np.zeros((count, len(one)), FLOAT_VERTEX)
        self._node = make_node(self._vertices, changing=True)
        bodies.attach_new_node(self._node)

    def update(self, matrices: Array) -> None:
        self._terms[:, :12] = matrices[self._members, :, :3].reshape(-1, 12)
        self._terms[:, :9] *= self._sizes
        np.matmul(self._terms, self._weights, out=self._vertices.view(np.float32))
        rewrite(self._node, 0, self._vertices)


class WalkerView:
    def __init__(self, bodies: NodePath, shadows: NodePath, suit: str) -> None:
        body, leg, arm = (make_node(lit_vertices(mesh)) for mesh in driver_parts(suit))
        self._root = bodies.attach_new_node(body)
        self._limbs = []
        for limb, x, z, phase in (
            (leg, 0.11, 0.88, 1),
            (leg, -0.11, 0.88, -1),
            (arm, 0.3, 1.4, -1),
            (arm, -0.3, 1.4, 1),
        ):
            self._limbs.append((self._root.attach_new_node(limb.make_copy()), phase))
            self._limbs[-1][0].set_pos(x, 0.0, z)
        self._shadow = soft_shadow(0.25, 0.25)
        self._shadow.reparent_to(shadows)
        self._stride = 0.0

    def update(self, walker: WalkerState, dt: float, ground: float) -> None:
        for path in (self._root, self._shadow):
            (path.show if walker.on_foot else path.hide)()
        speed = hypot(walker.vx, walker.vy)
        self._stride += 1.5 * speed * dt
        self._root.set_pos(walker.x, walker.y, walker.z)
        self._shadow.set_pos(walker.x, walker.y, ground + 0.02)
        if speed > 0.5:
            self._root.set_h(degrees(atan2(-walker.vx, walker.vy)))
        for limb, phase in self._limbs:
            limb.set_p(5.5 * speed * phase * sin(self._stride))
