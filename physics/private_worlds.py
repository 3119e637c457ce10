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

    def open(self, slot: int) -> BulletWorld:
        self.by_slot[slot] = build_world([copy_fixed(body) for body in self._fixed])
        return self.by_slot[slot]

    def close(self, slot: int) -> None:
        """It does nothing if that slot has no world of its own."""
        if slot in self.by_slot:
            empty_world(self.by_slot.pop(slot))

    def close_all(self) -> None:
        for slot in list(self.by_slot):
            self.close(slot)
