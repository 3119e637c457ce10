"""Draws hundreds of props as a few meshes, moved in bulk by numpy rather than a node at a time."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from math import atan2, degrees, hypot, sin

import numpy as np
from panda3d.core import BoundingSphere, NodePath, Point3

from game.view.rendering.geometry import add_lod_switch, make_node, rewrite, surface_vertices
from game.view.rendering.ground_shadows import soft_shadow
from models.arenas.figures import driver_parts, prop_mesh
from models.geometry.mesh import Array
from physics.props import resting_matrices
from physics.settings import Prop
from physics.snapshot import WalkerState

CELL_SIZE = 120.0  # m
CULLING_MARGIN = 60.0  # m that a prop may be knocked out of its batch's bounds, and still be drawn
# The columns of a prop's row of terms, which are multiplied by its shape's weights to give its vertices.
AXIS_TERMS = slice(0, 9)
POSITION_TERMS = slice(9, 12)
TONE_TERM = 12  # how light or dark this prop is
CONSTANT_TERM = 13  # always 1
TERMS = 14
FLOAT_VERTEX = np.dtype(
    [("vertex", "f4", 3), ("facing", "f4", 4), ("color", "f4", 4), ("made_of", "f4", 2), ("corner", "f4", 2)]
)


class PropsView:
    """Give props that are spread along a road a draw distance, `reach`, in m. Each map cell is then its own batch."""

    def __init__(self, bodies: NodePath, crates: NodePath, props: Sequence[Prop], reach: float | None = None) -> None:
        groups: defaultdict[tuple[str, float, float], list[int]] = defaultdict(list)
        for index, prop in enumerate(props):
            x, y, _ = prop.position if reach else (0.0, 0.0, 0.0)
            groups[prop.shape, x // CELL_SIZE, y // CELL_SIZE].append(index)
        self._drawn = resting_matrices(props)
        self._batch_of = np.zeros(len(props), int)
        self._batches: list[_Batch] = []
        for (shape, _, _), members in groups.items():
            self._batch_of[members] = len(self._batches)
            parent = crates if shape == "crate" else bodies
            self._batches.append(_Batch(parent, props, members, self._drawn, reach))

    def update(self, matrices: Array) -> None:
        moved = (matrices != self._drawn).reshape(-1, 16).any(axis=1)
        for batch in set(self._batch_of[moved].tolist()):
            self._batches[batch].update(matrices)
        self._drawn = matrices


class _Batch:
    """Every vertex is linear in its prop's matrix and tone, so one matrix product makes them all."""

    def __init__(
        self, parent: NodePath, props: Sequence[Prop], members: list[int], matrices: Array, reach: float | None
    ) -> None:
        self._members = np.array(members)
        shape = props[members[0]].shape
        self._sizes = np.array([props[index].size for index in members], np.float32)[:, None]
        self._terms = np.ones((len(members), TERMS), np.float32)
        if shape == "crate":
            self._terms[:, TONE_TERM] = np.random.default_rng(0).uniform(0.85, 1.12, len(members))
        self._weights = _weights(shape)
        self._vertices = np.zeros((len(members), self._weights[0].nbytes // FLOAT_VERTEX.itemsize), FLOAT_VERTEX)
        self._node = make_node(self._vertices, changing=True)
        if reach:
            places = matrices[members, 3, :3]
            centre = places.mean(axis=0)
            radius = float(np.linalg.norm(places - centre, axis=1).max())
            parent = add_lod_switch(parent, centre, 0.0, reach + radius)
            self._node.modify_geom(0).set_bounds(BoundingSphere(Point3(*centre), radius + CULLING_MARGIN))
        parent.attach_new_node(self._node)
        self.update(matrices)

    def update(self, matrices: Array) -> None:
        self._terms[:, : POSITION_TERMS.stop] = matrices[self._members, :, :3].reshape(-1, 12)
        self._terms[:, AXIS_TERMS] *= self._sizes
        np.matmul(self._terms, self._weights, out=self._vertices.view(np.float32))
        rewrite(self._node, 0, self._vertices)


@cache
def _weights(shape: str) -> Array:
    """For each term, what it contributes to every vertex of the shape."""
    source = surface_vertices(prop_mesh(shape)).ravel()
    weights = np.zeros((TERMS, len(source)), FLOAT_VERTEX)
    if shape == "crate":
        along_face = np.abs(source["facing"][:, :3]) < 64  # the two axes that each vertex's normal is not on
        weights["corner"][CONSTANT_TERM] = 2.0 * source["vertex"][along_face].reshape(-1, 2)
    for axis, coordinate in np.ndindex(3, 3):
        for column in ("vertex", "facing"):
            weights[column][3 * axis + coordinate, :, coordinate] = source[column][:, axis]
    weights["vertex"][POSITION_TERMS] = np.eye(3)[:, None]
    weights["color"][TONE_TERM, :, :3] = source["color"][:, :3] / 255
    weights["color"][CONSTANT_TERM, :, 3] = source["color"][:, 3] / 255
    weights["made_of"][CONSTANT_TERM] = source["made_of"][:, :2]
    weights["facing"][CONSTANT_TERM, :, 3] = source["facing"][:, 3]
    return weights.view(np.float32)


class WalkerView:
    def __init__(self, bodies: NodePath, shadows: NodePath, suit: str) -> None:
        body, leg, arm = (make_node(surface_vertices(mesh)) for mesh in driver_parts(suit))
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

    def remove(self) -> None:
        self._root.remove_node()
        self._shadow.remove_node()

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
