"""Draws hundreds of props as a few meshes, moved in bulk by numpy rather than a node at a time."""

from collections.abc import Sequence
from math import atan2, degrees, hypot, sin

import numpy as np
from panda3d.core import NodePath

from models.figures import driver_parts, prop_mesh
from models.mesh import Array
from physics.settings import Prop
from physics.snapshot import WalkerState

from .car_view import soft_shadow
from .geometry import lit_vertices, make_node, rewrite


class PropsView:
    def __init__(self, bodies: NodePath, props: Sequence[Prop]) -> None:
        self._batches = [_Batch(bodies, props, shape) for shape in sorted({prop.shape for prop in props})]

    def update(self, matrices: Array) -> None:
        for batch in self._batches:
            batch.update(matrices)


class _Batch:
    def __init__(self, bodies: NodePath, props: Sequence[Prop], shape: str) -> None:
        self._members = np.array([index for index, prop in enumerate(props) if prop.shape == shape])
        sizes = np.array([props[index].size for index in self._members], np.float32)
        self._scales = np.stack([sizes, sizes, sizes, np.ones_like(sizes)], axis=1)[..., None]
        mesh = prop_mesh(shape)
        tones = np.random.default_rng(0).uniform(0.8, 1.12, len(sizes)) if shape == "crate" else np.ones(len(sizes))
        self._vertices = np.stack([lit_vertices(mesh).ravel()] * len(sizes))
        self._vertices["color"][..., :3] = np.minimum(self._vertices["color"][..., :3] * tones[:, None, None], 255)
        one = self._vertices[0]
        self._points, self._normals = np.pad(one["vertex"], [(0, 0), (0, 1)], constant_values=1), one["normal"].copy()
        self._node = make_node(self._vertices, changing=True)
        bodies.attach_new_node(self._node)

    def update(self, matrices: Array) -> None:
        placed = matrices[self._members, :, :3] * self._scales
        np.matmul(self._points, placed, out=self._vertices["vertex"])
        np.matmul(self._normals, placed[:, :3], out=self._vertices["normal"])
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
