"""A program's own rigid bodies and joints, in the same world as the cars.

A restore builds the world afresh, so the scene holds functions that make these objects, and not the objects.
"""

from collections.abc import Sequence
from math import degrees

from panda3d.bullet import BulletConstraint, BulletRigidBodyNode, BulletWorld
from panda3d.core import NodePath, Point3, Quat, TransformState, Vec3

from .saving import Saved, plain_vector
from .settings import Body, Joint
from .world import FIXED, SURFACED


class Bodies:
    """Every method needs BULLET_LOCK."""

    def __init__(self, bodies: Sequence[Body], joints: Sequence[Joint], slots: int) -> None:
        names = [body.name for body in bodies]
        if len(set(names)) < len(names):
            raise ValueError("two bodies of the scene have the same name")
        for end in (end for joint in joints for end in joint.ends):
            if end not in names and end not in range(slots):
                raise ValueError(f"a joint ends at {end!r}, which is neither a body's name nor a car's slot")
        self._body_setups = bodies
        self._joint_setups = joints
        self.paths: dict[str, NodePath[BulletRigidBodyNode]] = {}
        self._joints: dict[int, BulletConstraint] = {}  # by index in the scene; a joint exists while all its ends do
        self._starts: dict[str, tuple[Point3, Quat]] = {}
        self._ends: dict[str | int, BulletRigidBodyNode] = {}

    def attach(self, world: BulletWorld) -> None:
        """Make every body afresh in that world, where the scene puts it. Then `add_car` for each car."""
        self._world = world
        self._forget_objects()
        for body in self._body_setups:
            node = body.make()
            node.name = body.name
            if not node.is_static() or node.is_kinematic():
                node.set_into_collide_mask(node.get_into_collide_mask() & ~FIXED)  # or cars would take it for a wall
            node.set_into_collide_mask(node.get_into_collide_mask() & ~SURFACED)  # A new node has every bit.
            self.paths[body.name] = path = NodePath(node)
            placing = TransformState.make_pos_hpr(Vec3(*body.position), Vec3(degrees(body.heading), 0.0, 0.0))
            start = placing.compose(path.get_transform())
            self._starts[body.name] = Point3(start.get_pos()), Quat(start.get_norm_quat())
            asleep = not node.is_active()
            _teleport(path, *self._starts[body.name])
            world.attach(node)
            if asleep:
                node.set_active(False, True)
            self._ends[body.name] = node
        self._make_joints()

    def add_car(self, slot: int, chassis: BulletRigidBodyNode) -> None:
        """With the car at its start. What it will tow goes back to its own start, so that the joint is not strained."""
        for name in self._towed_by(slot):
            _teleport(self.paths[name], *self._starts[name])
        self._ends[slot] = chassis
        self._make_joints()

    def follow_car(self, slot: int, before: TransformState, after: TransformState) -> None:
        """What the car tows is teleported with it. Otherwise the joint would fling them both."""
        for name in self._towed_by(slot):
            path = self.paths[name]
            moved = after.compose(before.invert_compose(path.get_transform()))
            _teleport(path, Point3(moved.get_pos()), Quat(moved.get_norm_quat()))

    def _towed_by(self, slot: int) -> list[str]:
        """The loose bodies that unbroken joints lead to from that slot, directly or through each other."""
        whole = [
            joint.ends
            for index, joint in enumerate(self._joint_setups)
            if index not in self._joints or self._joints[index].is_enabled()
        ]
        loose = {name for name, path in self.paths.items() if path.node().get_mass()}
        towed: list[str] = []
        unexplored: list[str | int] = [slot]
        while unexplored:
            end = unexplored.pop()
            for other in (other for ends in whole if end in ends for other in ends):
                if isinstance(other, str) and other in loose and other not in towed:
                    towed.append(other)
                    unexplored.append(other)
        return towed

    def remove_car(self, slot: int) -> None:
        """Before its chassis leaves the world, since a joint holds a raw pointer to each end."""
        for index in [index for index in self._joints if slot in self._joint_setups[index].ends]:
            self._world.remove(self._joints.pop(index))
        del self._ends[slot]

    def _make_joints(self) -> None:
        for index, joint in enumerate(self._joint_setups):
            if index not in self._joints and all(end in self._ends for end in joint.ends):
                self._joints[index] = joint.make(*[self._ends[end] for end in joint.ends])
                self._world.attach_constraint(self._joints[index], linked_collision=not joint.ends_collide)

    def poses(self) -> list[float]:
        """The fields of BodyState, for one body after another."""
        return [value for path in self.paths.values() for value in (*path.get_pos(), *path.get_quat())]

    def save(self) -> Saved:
        bodies = tuple([_save_body(path) for path in self.paths.values()])
        broken_joints = tuple([index for index, joint in sorted(self._joints.items()) if not joint.is_enabled()])
        return bodies, broken_joints

    def restore(self, saved: Saved) -> None:
        """After `attach` and `add_car`, which make each joint with its ends at their starts, as it first was made."""
        bodies, broken_joints = saved
        for path, (position, rotation, velocity, spin, awake) in zip(self.paths.values(), bodies, strict=True):
            _teleport(path, Point3(*position), Quat(*rotation))
            path.node().set_linear_velocity(Vec3(*velocity))
            path.node().set_angular_velocity(Vec3(*spin))
            if not awake:
                path.node().set_active(False, True)
        for index in broken_joints:
            self._joints[index].set_enabled(False)

    def release(self) -> None:
        self._forget_objects()
        del self._world

    def _forget_objects(self) -> None:
        for held in (self._joints, self._ends, self.paths):
            held.clear()


def _teleport(path: "NodePath[BulletRigidBodyNode]", position: Point3, rotation: Quat) -> None:
    """It arrives at rest."""
    node = path.node()
    kinematic = node.is_kinematic()
    # Bullet would take a kinematic body to have travelled there in one step, and fling whatever it touched.
    node.set_kinematic(False)
    path.set_pos_quat(position, rotation)
    node.set_kinematic(kinematic)
    node.set_linear_velocity(Vec3.zero())
    node.set_angular_velocity(Vec3.zero())


def _save_body(path: "NodePath[BulletRigidBodyNode]") -> Saved:
    node = path.node()
    motion = plain_vector(node.get_linear_velocity()), plain_vector(node.get_angular_velocity())
    return plain_vector(path.get_pos()), tuple(path.get_quat()), *motion, node.is_active()
