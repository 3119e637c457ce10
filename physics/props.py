"""Loose objects, and reading their poses in bulk."""

from collections import deque
from collections.abc import Sequence
from itertools import compress
from math import degrees

import numpy as np
from numpy.typing import NDArray
from panda3d.bullet import (
    BulletBoxShape,
    BulletConeShape,
    BulletRigidBodyNode,
    BulletShape,
    BulletSphereShape,
    BulletWorld,
)
from panda3d.core import NodePath, Point3, PTA_LMatrix4f, Vec3

from .exchange import raw_bytes
from .settings import Prop
from .world import LOOSE

CONE_RADIUS = 0.36  # times its height
KNOCKED = 0.6  # m from its place


class Props:
    def __init__(self, world: BulletWorld, props: Sequence[Prop]) -> None:
        shapes = {key: _shape(*key) for key in {(prop.shape, prop.size) for prop in props}}
        self._paths = [_add(world, prop, shapes[prop.shape, prop.size]) for prop in props]
        self._bodies = [path.node() for path in self._paths]
        self._matrices = PTA_LMatrix4f.empty_array(len(props))
        self._read([True] * len(props))
        self._previous = self._matrices.get_data()
        self.moves = 0
        self._homes: list[Point3 | None] = [path.get_pos() for path in self._paths]  # None once knocked

    def write(self, slots: NDArray[np.float32], after_gap: bool) -> None:
        """Fill `slots` with the matrices from the last call, then those of now.

        Only the awake are read, unless `after_gap`: over several ticks, one may move and fall asleep again.
        """
        awake = [True] * len(self._bodies) if after_gap else list(map(BulletRigidBodyNode.is_active, self._bodies))
        current = self._previous
        if any(awake):
            self._read(awake)
            current = self._matrices.get_data()
            self.moves += 1
        target = raw_bytes(slots)
        target[: len(current)], target[len(current) :] = self._previous, current
        self._previous = current

    def _read(self, chosen: list[bool]) -> None:
        # This holds the GIL, so the loop is left to C: `deque` only drains the iterator.
        matrices = map(NodePath.get_mat, compress(self._paths, chosen))
        deque(map(self._matrices.set_element, compress(range(len(chosen)), chosen), matrices), maxlen=0)

    def newly_knocked(self, among: slice) -> list[Point3]:
        """Where each prop stood that has left its place since it was last asked about. None is told of twice."""
        knocked = []
        for index in compress(range(len(self._bodies))[among], map(BulletRigidBodyNode.is_active, self._bodies[among])):
            home = self._homes[index]
            if home is not None and (self._paths[index].get_pos() - home).length() > KNOCKED:
                knocked.append(home)
                self._homes[index] = None
        return knocked

    def keep_awake(self) -> None:
        for body in self._bodies:
            body.set_deactivation_enabled(False)

    def positions(self) -> list[Vec3]:
        return [Vec3(path.get_pos()) for path in self._paths]

    def release(self) -> None:
        self._paths.clear()
        self._bodies.clear()


def _shape(kind: str, size: float) -> BulletShape:
    if kind == "ball":
        return BulletSphereShape(0.5 * size)
    if kind == "cone":
        cone = BulletConeShape(CONE_RADIUS * size, size)
        cone.set_margin(0.005)  # a cone's margin is outside it, and would leave it hovering
        return cone
    return BulletBoxShape(Vec3(0.5 * size))


def _add(world: BulletWorld, prop: Prop, shape: BulletShape) -> "NodePath[BulletRigidBodyNode]":
    body = BulletRigidBodyNode(prop.shape)
    body.add_shape(shape)
    body.set_mass(prop.mass)
    body.set_into_collide_mask(LOOSE)
    body.set_friction(0.7)
    if prop.shape != "crate":
        body.set_angular_damping(0.45)  # Bullet has no rolling resistance here
    if prop.shape == "ball":
        body.set_restitution(0.9)
    path = NodePath(body)
    path.set_pos_hpr(Vec3(*prop.position), Vec3(degrees(prop.heading), 0.0, 0.0))
    world.attach(body)
    body.set_active(False, True)
    return path
