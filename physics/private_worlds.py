"""A Bullet world each for the cars that must touch nothing but the ground and the walls.

A collision mask would not do. A wheel's ray hits any body in its world, so one car would drive up onto the other.
"""

from collections.abc import Sequence

from panda3d.bullet import BulletRigidBodyNode, BulletWorld

from .world import build_world, copy_fixed, empty_world


class PrivateWorlds:
    """Every method needs BULLET_LOCK."""

    def __init__(self, fixed: Sequence[BulletRigidBodyNode]) -> None:
        self._fixed = fixed
        self.by_slot: dict[int, BulletWorld] = {}
        self._spare: list[BulletWorld] = []  # Each takes a millisecond to build, and cars change over all the time.

    def open(self, slot: int) -> BulletWorld:
        world = self._spare.pop() if self._spare else build_world([copy_fixed(body) for body in self._fixed])
        self.by_slot[slot] = world
        return world

    def close(self, slot: int) -> None:
        """Once its car has left it. It does nothing if that slot has no world of its own."""
        if slot in self.by_slot:
            self._spare.append(self.by_slot.pop(slot))

    def close_all(self) -> None:
        """With any cars that are in them."""
        for world in (*self.by_slot.values(), *self._spare):
            empty_world(world)
        self.by_slot.clear()
        self._spare.clear()
