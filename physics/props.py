"""Loose objects, and reading their poses in bulk."""

from array import array
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Sequence
from itertools import compress, product
from math import degrees
from typing import Any, NamedTuple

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
from panda3d.core import LMatrix3f, LVecBase3, NodePath, Point3, PTA_LMatrix4f, PTA_LVecBase3f, Quat, Vec3

from .exchange import raw_bytes
from .settings import Prop
from .world import LOOSE

CONE_RADIUS = 0.36  # times its height
BOX_PROPORTIONS = {  # times its size
    "crate": (1.0, 1.0, 1.0), "bale": (1.0, 0.55, 0.5), "board": (1.0, 0.16, 0.9), "fence": (1.0, 0.07, 0.4),
}  # fmt: skip
KNOCKED = 0.6  # m from its place
SQUARE = 7.0  # m; a prop is in the world while a car is in its square or the next
FALLEN = 200.0  # m below its place: it has gone over the edge of everything

Square = tuple[float, float]


def resting_matrices(props: Sequence[Prop]) -> NDArray[np.float32]:
    matrices, headings = np.zeros((len(props), 4, 4), np.float32), np.array([prop.heading for prop in props])
    matrices[:, 0, 0] = matrices[:, 1, 1] = np.cos(headings)
    matrices[:, 0, 1], matrices[:, 1, 0] = np.sin(headings), -np.sin(headings)
    matrices[:, 2, 2] = matrices[:, 3, 3] = 1.0
    matrices[:, 3, :3] = np.reshape([prop.position for prop in props], (-1, 3))
    return matrices


class SavedProps(NamedTuple):
    made: "array[int]"  # those that have ever been in the world
    matrices: bytes  # theirs
    in_world: "array[int]"
    awake: "array[int]"
    velocities: bytes  # theirs
    spins: bytes
    knocked: "array[int]"
    refiled: tuple[tuple[int, LVecBase3], ...]


class Props:
    """Even a sleeping body costs Bullet time on every step, so `spread_out` ones join the world only as a car nears."""

    def __init__(self, world: BulletWorld, props: Sequence[Prop], spread_out: bool = False) -> None:
        self._world, self._props = world, props
        self._shapes = {key: _shape(*key) for key in {(prop.shape, prop.size) for prop in props}}
        self._made: dict[int, NodePath[BulletRigidBodyNode]] = {}
        self._in_world: dict[int, NodePath[BulletRigidBodyNode]] = {}
        self._bodies: list[BulletRigidBodyNode] = []  # the same, in the same order
        self._near: defaultdict[Square, list[int]] = defaultdict(list)
        self._matrices = PTA_LMatrix4f()
        self._resting = resting_matrices(props)
        self._previous = self._resting.tobytes()
        self._refiled: tuple[tuple[int, LVecBase3], ...] = ()  # those that came to rest somewhere new, and where
        self._matrices.set_data(self._previous)
        self.moves, self._settled = 1, True
        self._knocked: set[int] = set()
        for index, prop in enumerate(props):
            if spread_out:
                self._file(index, prop.position)
            else:
                self._attach(index)

    def bring_near(self, position: LVecBase3) -> None:
        """Call it for each car, at least every 35 ms."""
        for index in self._near.get(_square(position), ()):
            if index not in self._in_world:
                self._attach(index)

    def put_away(self, cars: Sequence[LVecBase3]) -> None:
        """Take out of the world whatever is at rest with no car near."""
        wanted = {index for position in cars for index in self._near.get(_square(position), ())}
        for index, path in list(self._in_world.items()):
            position, active = path.get_pos(), path.node().is_active()
            if not active and index not in self._near[_square(position)]:
                self._file(index, position)
                self._refiled += ((index, position),)
            elif (not active and index not in wanted) or position.z < self._props[index].position[2] - FALLEN:
                self._matrices.set_element(index, path.get_mat())
                self._world.remove(self._in_world.pop(index).node())
        self._bodies = [path.node() for path in self._in_world.values()]

    def write(self, slots: NDArray[np.float32], moves_held: int, after_gap: bool) -> None:
        """Fill `slots` with the matrices from the last call, then those of now, unless they hold as many `moves`.

        Only the awake are read, unless `after_gap`: over many ticks, one may move and fall asleep again.
        """
        awake = [True] * len(self._bodies) if after_gap else list(map(BulletRigidBodyNode.is_active, self._bodies))
        current, moving = self._previous, after_gap or any(awake)
        if moving:
            # This holds the GIL, so the loop is left to C: `deque` only drains the iterator.
            matrices = map(NodePath.get_mat, compress(self._in_world.values(), awake))
            deque(map(self._matrices.set_element, compress(self._in_world, awake), matrices), maxlen=0)
            current = self._matrices.get_data()
        self.moves += moving or not self._settled
        if moves_held != self.moves:
            target = raw_bytes(slots)
            target[: len(current)], target[len(current) :] = self._previous, current
        self._previous, self._settled = current, not moving

    def awake(self) -> list[tuple[float, ...]]:
        """For each: its index, its position, and its rotation's quaternion."""
        paths = compress(self._in_world.items(), map(BulletRigidBodyNode.is_active, self._bodies))
        return [(index, *path.get_pos(), *path.get_quat()) for index, path in paths]

    def newly_knocked(self, among: slice) -> list[Point3]:
        """Where each prop stood that has left its place since it was last asked about. None is told of twice."""
        knocked = []
        if any(awake := list(map(BulletRigidBodyNode.is_active, self._bodies[among]))):
            for index in compress(list(self._in_world)[among], awake):
                home = Point3(*self._props[index].position)
                if index not in self._knocked and (self._made[index].get_pos() - home).length() > KNOCKED:
                    knocked.append(home)
                    self._knocked.add(index)
        return knocked

    def save(self) -> SavedProps:
        awake = list(map(BulletRigidBodyNode.is_active, self._bodies))
        moving = list(compress(self._bodies, awake))
        return SavedProps(
            made=array("i", list(self._made)),
            matrices=_packed(PTA_LMatrix4f, map(NodePath.get_mat, self._made.values())),
            in_world=array("i", list(self._in_world)),
            awake=array("i", list(compress(self._in_world, awake))),
            velocities=_packed(PTA_LVecBase3f, map(BulletRigidBodyNode.get_linear_velocity, moving)),
            spins=_packed(PTA_LVecBase3f, map(BulletRigidBodyNode.get_angular_velocity, moving)),
            knocked=array("i", list(self._knocked)),
            refiled=self._refiled,
        )

    def matrices_in(self, saved: SavedProps) -> NDArray[np.float32]:
        """Of every prop."""
        matrices = self._resting.copy()
        matrices[np.frombuffer(saved.made, np.intc)] = np.frombuffer(saved.matrices, np.float32).reshape(-1, 4, 4)
        return matrices

    def restore(self, world: BulletWorld, saved: SavedProps) -> None:
        """As new bodies, in a world that has none of them."""
        for _, position in reversed(self._refiled):
            for square in _around(position):
                self._near[square].pop()
        for index, position in saved.refiled:
            self._file(index, position)
        self._world, self._refiled, self._knocked = world, saved.refiled, set(saved.knocked)
        self._made, self._in_world, self._bodies = {}, {}, []
        matrices, rotation = self.matrices_in(saved), Quat()
        for index, rows in zip(saved.made, matrices[list(saved.made), :, :3].reshape(-1, 12).tolist(), strict=True):
            prop = self._props[index]
            self._made[index] = _make(prop, self._shapes[prop.shape, prop.size])
            rotation.set_from_matrix(LMatrix3f(*rows[:9]))
            rotation.normalize()  # or Panda3D would find a scale in it, and stretch the shape that they all share
            self._made[index].set_pos_quat(Point3(*rows[9:]), rotation)
        for index in saved.in_world:
            self._attach(index)
        motions = (
            np.frombuffer(packed, np.float32).reshape(-1, 3).tolist() for packed in (saved.velocities, saved.spins)
        )
        for index, velocity, spin in zip(saved.awake, *motions, strict=True):
            body = self._made[index].node()
            body.set_active(True, True)
            body.set_linear_velocity(Vec3(*velocity))
            body.set_angular_velocity(Vec3(*spin))
        self._previous, self._settled = matrices.tobytes(), False
        self._matrices.set_data(self._previous)

    def keep_awake(self) -> None:
        for body in self._bodies:
            body.set_deactivation_enabled(False)

    def positions(self) -> list[Vec3]:
        """Of those in the world."""
        return [Vec3(path.get_pos()) for path in self._in_world.values()]

    def release(self) -> None:
        for held in (self._made, self._in_world, self._bodies, self._shapes):
            held.clear()
        del self._world

    def _file(self, index: int, position: Sequence[float] | LVecBase3) -> None:
        for square in _around(position):
            self._near[square].append(index)

    def _attach(self, index: int) -> None:
        if index not in self._made:
            prop = self._props[index]
            self._made[index] = _make(prop, self._shapes[prop.shape, prop.size])
        self._in_world[index] = self._made[index]
        self._bodies.append(body := self._made[index].node())
        self._world.attach(body)
        body.set_active(False, True)


def _packed(kind: Callable[[], Any], items: Iterable[object]) -> bytes:
    packed = kind()
    deque(map(packed.push_back, items), maxlen=0)
    return bytes(packed.get_data())


def _square(position: Sequence[float] | LVecBase3) -> Square:
    return position[0] // SQUARE, position[1] // SQUARE


def _around(position: Sequence[float] | LVecBase3) -> Iterable[Square]:
    column, row = _square(position)
    return product((column - 1, column, column + 1), (row - 1, row, row + 1))


def _shape(kind: str, size: float) -> BulletShape:
    if kind == "ball":
        return BulletSphereShape(0.5 * size)
    if kind == "cone":
        cone = BulletConeShape(CONE_RADIUS * size, size)
        cone.set_margin(0.005)  # a cone's margin is outside it, and would leave it hovering
        return cone
    return BulletBoxShape(Vec3(*BOX_PROPORTIONS[kind]) * (0.5 * size))


def _make(prop: Prop, shape: BulletShape) -> "NodePath[BulletRigidBodyNode]":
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
    return path
