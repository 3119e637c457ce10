"""Pieces that fly off, tumble and come to rest, in a Bullet world of their own.

That world shares the scene's ground and walls, and holds nothing else. So no piece can touch a car or a prop, and they
move exactly as they would without it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf
from struct import Struct

import numpy as np
from numpy.typing import NDArray
from panda3d.bullet import BulletBoxShape, BulletRigidBodyNode, BulletWorld
from panda3d.core import LVecBase3, NodePath, Point3, Quat, Vec3

from . import bullet_step
from .saving import Saved, plain_vector
from .settings import DT
from .world import FIXED, LOOSE, build_world, copy_fixed, empty_world

MAX_PIECES = 24  # The oldest then makes way for a new one.
STEP_TICKS = 4  # ticks of the simulation in each step of the debris
MAX_MOVING_STEPS = 600  # A piece that moves for longer is only trembling, or has gone over the edge of the world.
FALLING_SPEED = 2.0  # m/s, which tells the two apart
MASS = 5.0  # kg; it matters only between one piece and another
FRICTION = 1.2  # Bullet multiplies it by the ground's.
RESTITUTION = 0.35
AIR_DAMPING = 0.45  # share of its speed that a piece loses in a second
SPIN_DAMPING = 0.5  # share of its spin that a piece loses in a second
MARGIN = 0.03  # m

POSE_COLUMNS = 8  # a piece's key, its position and its quaternion
_POSE = Struct(f"<{POSE_COLUMNS}f")
NO_PIECE = _POSE.pack(-1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0)
NO_DEBRIS = NO_PIECE * MAX_PIECES

Size = tuple[float, float, float]


@dataclass(slots=True)
class _Piece:
    key: int
    size: Size
    path: "NodePath[BulletRigidBodyNode]"
    moving_steps: int = 0  # since it was last thrown


class Debris:
    """Call `step` every STEP_TICKS. Every method needs BULLET_LOCK. Always `close` it."""

    def __init__(self, fixed: Sequence[BulletRigidBodyNode], step: bullet_step.Step = bullet_step.step) -> None:
        """`fixed` is `Simulation.fixed_bodies`."""
        self._fixed = [copy_fixed(body) for body in fixed]
        for body in self._fixed:
            body.set_restitution(1.0)  # Bullet multiplies it by a piece's.
        self._built_world: BulletWorld | None = None
        self._step = step
        self._closed = False
        self._pieces: dict[int, _Piece] = {}  # by row of `poses`, the oldest first
        self.poses = NO_DEBRIS
        """MAX_PIECES rows, for `pose_rows` to read. A piece keeps its row, and an empty row has the key -1."""
        self.is_moving = False
        """While it is False, `step` need not be called."""

    def add(self, key: int, size: Size, position: LVecBase3, rotation: Quat, velocity: LVecBase3, spin: Vec3) -> None:
        """A box of that `size`, in m. `key` is any number from 0, by which the caller will know it."""
        if len(self._pieces) == MAX_PIECES:
            self._remove_row(next(iter(self._pieces)))
        row = min(set(range(MAX_PIECES)) - self._pieces.keys())
        self._attach(row, key, size, position, rotation)
        self._write_pose(row)
        self.throw(key, velocity, spin)

    def throw(self, key: int, velocity: LVecBase3, spin: Vec3, max_speed: float = inf) -> None:
        """Set that piece moving, if it is still there and is slower than `max_speed`."""
        for piece in self._pieces.values():
            if piece.key == key and piece.path.node().get_linear_velocity().length() < max_speed:
                piece.moving_steps = 0
                _set_motion(piece.path.node(), velocity, spin)
                self.is_moving = True

    def remove(self, keys: range) -> None:
        for row in [row for row, piece in self._pieces.items() if piece.key in keys]:
            self._remove_row(row)

    def step(self) -> None:
        self._step(self._world, STEP_TICKS * DT)
        self.is_moving = False
        for row, piece in list(self._pieces.items()):
            body = piece.path.node()
            if not body.is_active():
                continue
            self.is_moving = True
            piece.moving_steps += 1
            self._keep_out_of_the_ground(piece, Point3(*_POSE.unpack_from(self.poses, row * _POSE.size)[1:4]))
            self._write_pose(row)
            if piece.moving_steps > MAX_MOVING_STEPS:
                if body.get_linear_velocity().length() > FALLING_SPEED:
                    self._remove_row(row)
                else:
                    body.set_active(False, True)

    def _keep_out_of_the_ground(self, piece: _Piece, start: Point3) -> None:
        """A piece may fly many times its own thickness in a step. Bullet's own remedy lets one in ten through."""
        end = piece.path.get_pos()
        hit = self._world.ray_test_closest(start, end, FIXED)
        if hit.has_hit():
            normal, body = hit.get_hit_normal(), piece.path.node()
            piece.path.set_pos(end + normal * ((hit.get_hit_pos() - end).dot(normal) + 0.5 * min(piece.size)))
            velocity = body.get_linear_velocity()
            body.set_linear_velocity(velocity - normal * ((1.0 + RESTITUTION) * min(velocity.dot(normal), 0.0)))

    def save(self) -> Saved:
        return self.poses, tuple([(row, *_save_piece(piece)) for row, piece in self._pieces.items()])

    def restore(self, saved: Saved) -> None:
        """As `Simulation.restore` does, it builds the world afresh."""
        self.poses, pieces = saved
        self._drop_world()
        self._pieces = {}
        self.is_moving = False
        for row, size, moving_steps, motion in pieces:
            key, x, y, z, *quaternion = _POSE.unpack_from(self.poses, row * _POSE.size)
            rotation = Quat(*quaternion)
            rotation.normalize()  # or Panda3D would find a scale in it
            piece = self._attach(row, int(key), size, Point3(x, y, z), rotation)
            piece.moving_steps = moving_steps
            if motion:
                _set_motion(piece.path.node(), Vec3(*motion[0]), Vec3(*motion[1]))
                self.is_moving = True
            else:
                piece.path.node().set_active(False, True)

    def close(self) -> None:
        """Safe to repeat."""
        if self._closed:
            return
        self._closed = True
        self._drop_world()
        self._pieces.clear()
        del self._fixed

    @property
    def _world(self) -> BulletWorld:
        """Even an empty one takes 4 MB, and most races lose no part."""
        if self._built_world is None:
            self._built_world = build_world(self._fixed)
        return self._built_world

    def _drop_world(self) -> None:
        if self._built_world is not None:
            empty_world(self._built_world)
            self._built_world = None

    def _attach(self, row: int, key: int, size: Size, position: LVecBase3, rotation: Quat) -> _Piece:
        path = NodePath(_make_box(size))
        path.set_pos_quat(position, rotation)
        self._world.attach(path.node())
        self._pieces[row] = piece = _Piece(key, size, path)
        return piece

    def _remove_row(self, row: int) -> None:
        self._world.remove(self._pieces.pop(row).path.node())
        self._write_row(row, NO_PIECE)

    def _write_pose(self, row: int) -> None:
        piece = self._pieces[row]
        position, rotation = piece.path.get_pos(), piece.path.get_quat()
        packed = _POSE.pack(piece.key, *plain_vector(position), rotation[0], rotation[1], rotation[2], rotation[3])
        self._write_row(row, packed)

    def _write_row(self, row: int, packed: bytes) -> None:
        self.poses = self.poses[: row * _POSE.size] + packed + self.poses[(row + 1) * _POSE.size :]


def pose_rows(poses: bytes) -> NDArray[np.float32]:
    """(MAX_PIECES, POSE_COLUMNS), from `Debris.poses`."""
    return np.frombuffer(poses, "<f4").reshape(-1, POSE_COLUMNS)


def blend_debris(before: NDArray[np.float32], after: NDArray[np.float32], share: float) -> NDArray[np.float32]:
    """Of two `pose_rows`. It has the pieces of `before`, and their quaternions come out off unit length."""
    change = after - before
    opposed = (before[:, 4:] * after[:, 4:]).sum(axis=1) < 0.0  # q and -q are one rotation, and Bullet gives either.
    change[opposed, 4:] -= 2.0 * after[opposed, 4:]
    change[before[:, 0] != after[:, 0]] = 0.0
    return np.asarray(before + change * np.float32(share))


def _make_box(size: Size) -> BulletRigidBodyNode:
    shape = BulletBoxShape(Vec3(*size) * 0.5)
    shape.set_margin(MARGIN)
    body = BulletRigidBodyNode("debris")
    body.add_shape(shape)
    body.set_mass(MASS)
    body.set_friction(FRICTION)
    body.set_restitution(RESTITUTION)
    body.set_linear_damping(AIR_DAMPING)
    body.set_angular_damping(SPIN_DAMPING)
    body.set_into_collide_mask(LOOSE)
    return body


def _set_motion(body: BulletRigidBodyNode, velocity: LVecBase3, spin: Vec3) -> None:
    body.set_active(True, True)
    body.set_deactivation_time(0.0)  # A body that has lain still would fall asleep at once.
    body.set_linear_velocity(Vec3(velocity))
    body.set_angular_velocity(spin)


def _save_piece(piece: _Piece) -> Saved:
    body = piece.path.node()
    motion = plain_vector(body.get_linear_velocity()), plain_vector(body.get_angular_velocity())
    return piece.size, piece.moving_steps, motion if body.is_active() else None
