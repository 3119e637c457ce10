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
from .prop_field import CELL_SIZE
from .saving import plain_vector
from .settings import Prop
from .world import LOOSE

CONE_RADIUS = 0.36  # times its height
BOX_PROPORTIONS = {  # times its size
    "crate": (1.0, 1.0, 1.0), "bale": (1.0, 0.55, 0.5), "board": (1.0, 0.16, 0.9), "fence": (1.0, 0.07, 0.4),
    "pole": (0.04, 0.04, 1.0), "post": (0.08, 0.08, 1.0), "bin": (0.55, 0.55, 1.0), "bench": (1.0, 0.33, 0.48),
    "car": (0.42, 1.0, 0.33), "stall": (1.0, 0.65, 0.85),
}  # fmt: skip
KNOCKED_DISTANCE = 0.6  # m from its first place, at which a prop counts as knocked over
MAX_FALL = 200.0  # m below its first place; a prop that falls further has gone over the edge of the world

Cell = tuple[float, float]
Position = tuple[float, float, float]


def resting_matrices(props: Sequence[Prop]) -> NDArray[np.float32]:
    matrices, headings = np.zeros((len(props), 4, 4), np.float32), np.array([prop.heading for prop in props])
    matrices[:, 0, 0] = matrices[:, 1, 1] = np.cos(headings)
    matrices[:, 0, 1], matrices[:, 1, 0] = np.sin(headings), -np.sin(headings)
    matrices[:, 2, 2] = matrices[:, 3, 3] = 1.0
    matrices[:, 3, :3] = np.reshape([prop.position for prop in props], (-1, 3))
    return matrices


class SavedProps(NamedTuple):
    """The bytes are packed arrays, since a scene may have thousands of props."""

    made: bytes  # indices of those that have ever been in the world
    matrices: bytes  # of those in `made`
    in_world: bytes  # indices
    awake: bytes  # indices
    velocities: bytes  # of those in `awake`
    spins: bytes  # of those in `awake`
    knocked: bytes  # indices
    moved_cells: tuple[tuple[int, Position], ...]


class Props:
    """Even a sleeping body costs Bullet time on every step, so `spread_out` ones join the world only as a car nears."""

    def __init__(self, world: BulletWorld, props: Sequence[Prop], spread_out: bool = False) -> None:
        self._world = world
        self._props = props
        self._shapes = {key: prop_shape(*key) for key in {(prop.shape, prop.size) for prop in props}}
        self.spread_out = spread_out
        self._made: dict[int, NodePath[BulletRigidBodyNode]] = {}
        self._in_world: dict[int, NodePath[BulletRigidBodyNode]] = {}
        self._bodies: list[BulletRigidBodyNode] = []  # the same, in the same order
        self._near: defaultdict[Cell, list[int]] = defaultdict(list)  # the props that a car in each cell needs
        self._matrices = PTA_LMatrix4f()
        self._resting = resting_matrices(props)
        self._previous = self._resting.tobytes()
        # Props that came to rest in a new cell, each with its position there.
        self._moved_cells: tuple[tuple[int, Position], ...] = ()
        self._matrices.set_data(self._previous)
        self.moves = 1
        """It rises whenever `write` has something new."""
        self._settled = True
        self._knocked: set[int] = set()
        for index, prop in enumerate(props):
            if spread_out:
                self._list_in_cells(index, prop.position)
            else:
                self._attach(index)

    def attach_near(self, position: LVecBase3) -> None:
        """Call it for each car, at least every 35 ms."""
        for index in self._near.get(cell_of(position), ()):
            if index not in self._in_world:
                self._attach(index)

    def detach_distant(self, cars: Sequence[LVecBase3]) -> None:
        """Take out of the world whatever is at rest with no car near."""
        wanted = {index for position in cars for index in self._near.get(cell_of(position), ())}
        for index, path in list(self._in_world.items()):
            position, active = path.get_pos(), path.node().is_active()
            if not active and index not in self._near[cell_of(position)]:
                self._list_in_cells(index, position)
                self._moved_cells += ((index, plain_vector(position)),)
            elif (not active and index not in wanted) or position.z < self._props[index].position[2] - MAX_FALL:
                self._matrices.set_element(index, path.get_mat())
                self._world.remove(self._in_world.pop(index).node())
        self._bodies = [path.node() for path in self._in_world.values()]

    def write(self, matrices: NDArray[np.float32], buffer_moves: int, after_gap: bool) -> None:
        """Fill `matrices` with those of the last call, then those of now.

        `buffer_moves` is the value of `moves` when that buffer was last filled, and if it has not risen, nothing is.
        Only props that are awake are read, except `after_gap`: over many ticks, one may move and fall asleep again.
        """
        awake = [True] * len(self._bodies) if after_gap else list(map(BulletRigidBodyNode.is_active, self._bodies))
        current = self._previous
        moving = after_gap or any(awake)
        if moving:
            # This holds the GIL, so the loop is left to C: `deque` only drains the iterator.
            poses = map(NodePath.get_mat, compress(self._in_world.values(), awake))
            deque(map(self._matrices.set_element, compress(self._in_world, awake), poses), maxlen=0)
            current = self._matrices.get_data()
        if moving or not self._settled:
            self.moves += 1
        if buffer_moves != self.moves:
            target = raw_bytes(matrices)
            target[: len(current)], target[len(current) :] = self._previous, current
        self._previous = current
        self._settled = not moving

    def awake(self) -> list[tuple[float, ...]]:
        """For each: its index, its position, and its rotation's quaternion."""
        paths = compress(self._in_world.items(), map(BulletRigidBodyNode.is_active, self._bodies))
        return [(index, *path.get_pos(), *path.get_quat()) for index, path in paths]

    def newly_knocked(self, among: slice) -> list[Point3]:
        """The first place of each prop that has been knocked from it. Each prop is reported only once."""
        knocked = []
        if any(awake := list(map(BulletRigidBodyNode.is_active, self._bodies[among]))):
            for index in compress(list(self._in_world)[among], awake):
                home = Point3(*self._props[index].position)
                if index not in self._knocked and (self._made[index].get_pos() - home).length() > KNOCKED_DISTANCE:
                    knocked.append(home)
                    self._knocked.add(index)
        return knocked

    def save(self) -> SavedProps:
        awake = list(map(BulletRigidBodyNode.is_active, self._bodies))
        moving = list(compress(self._bodies, awake))
        return SavedProps(
            made=_packed_indices(self._made),
            matrices=_packed(PTA_LMatrix4f, map(NodePath.get_mat, self._made.values())),
            in_world=_packed_indices(self._in_world),
            awake=_packed_indices(compress(self._in_world, awake)),
            velocities=_packed(PTA_LVecBase3f, map(BulletRigidBodyNode.get_linear_velocity, moving)),
            spins=_packed(PTA_LVecBase3f, map(BulletRigidBodyNode.get_angular_velocity, moving)),
            knocked=_packed_indices(self._knocked),
            moved_cells=self._moved_cells,
        )

    def matrices_between(self, earlier: SavedProps, later: SavedProps) -> list[NDArray[np.float32]]:
        """What `write` would give, with those two as the last call and now."""
        return [self._matrices_in(earlier), self._matrices_in(later)]

    def _matrices_in(self, saved: SavedProps) -> NDArray[np.float32]:
        """Of every prop."""
        matrices = self._resting.copy()
        matrices[np.frombuffer(saved.made, np.intc)] = np.frombuffer(saved.matrices, np.float32).reshape(-1, 4, 4)
        return matrices

    def restore(self, world: BulletWorld, saved: SavedProps) -> None:
        """As new bodies, in a world that has none of them."""
        for _, position in reversed(self._moved_cells):
            for cell in _cells_around(position):
                self._near[cell].pop()
        for index, position in saved.moved_cells:
            self._list_in_cells(index, position)
        self._moved_cells = saved.moved_cells
        self._restore_bodies(world, saved)
        self._previous = self._matrices_in(saved).tobytes()
        self._settled = False
        self._matrices.set_data(self._previous)

    def _restore_bodies(self, world: BulletWorld, saved: SavedProps) -> None:
        self._world = world
        self._knocked = set(unpacked_indices(saved.knocked))
        self._made, self._in_world, self._bodies = {}, {}, []
        matrices = np.frombuffer(saved.matrices, np.float32).reshape(-1, 4, 4)
        made = unpacked_indices(saved.made)
        rotation = Quat()
        for index, rows in zip(made, matrices[:, :, :3].reshape(-1, 12).tolist(), strict=True):
            prop = self._props[index]
            self._made[index] = _make(prop, self._shapes[prop.shape, prop.size])
            rotation.set_from_matrix(LMatrix3f(*rows[:9]))
            rotation.normalize()  # or Panda3D would find a scale in it, and stretch the shape that they all share
            self._made[index].set_pos_quat(Point3(*rows[9:]), rotation)
        for index in unpacked_indices(saved.in_world):
            self._attach(index)
        motions = (
            np.frombuffer(packed, np.float32).reshape(-1, 3).tolist() for packed in (saved.velocities, saved.spins)
        )
        for index, velocity, spin in zip(unpacked_indices(saved.awake), *motions, strict=True):
            body = self._made[index].node()
            body.set_active(True, True)
            body.set_linear_velocity(Vec3(*velocity))
            body.set_angular_velocity(Vec3(*spin))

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

    def _list_in_cells(self, index: int, position: Sequence[float] | LVecBase3) -> None:
        for cell in _cells_around(position):
            self._near[cell].append(index)

    def _attach(self, index: int) -> None:
        if index not in self._made:
            prop = self._props[index]
            self._made[index] = _make(prop, self._shapes[prop.shape, prop.size])
        self._in_world[index] = self._made[index]
        self._bodies.append(body := self._made[index].node())
        self._world.attach(body)
        body.set_active(False, True)


def _packed_indices(indices: Iterable[int]) -> bytes:
    return array("i", list(indices)).tobytes()


def unpacked_indices(packed: bytes) -> list[int]:
    return array("i", packed).tolist()


def _packed(kind: Callable[[], Any], items: Iterable[object]) -> bytes:
    packed = kind()
    deque(map(packed.push_back, items), maxlen=0)
    return bytes(packed.get_data())


def cell_of(position: Sequence[float] | LVecBase3) -> Cell:
    return position[0] // CELL_SIZE, position[1] // CELL_SIZE


def _cells_around(position: Sequence[float] | LVecBase3) -> Iterable[Cell]:
    column, row = cell_of(position)
    return product((column - 1, column, column + 1), (row - 1, row, row + 1))


def prop_shape(kind: str, size: float) -> BulletShape:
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
