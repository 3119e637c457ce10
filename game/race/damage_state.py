"""Carries the cars' damage and their lost parts through the exchange. Neither side works unless they change."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from models.cars.damage import ALL_POINTS, UNDAMAGED, Damage
from models.geometry.mesh import Array
from physics.debris import MAX_PIECES, NO_DEBRIS, POSE_COLUMNS, STEP_TICKS, blend_debris
from physics.exchange import raw_bytes

_CAR = np.dtype([("dents", np.void, ALL_POINTS), ("scratches", np.void, ALL_POINTS), ("broken", np.int32)])


def damage_fields(slots: int) -> list[tuple[str, Any, tuple[int, ...]]]:
    """For `np.dtype`."""
    return [
        ("damage_changes", np.int64, ()),  # It rises whenever any of the others changes.
        ("damage", _CAR, (slots,)),
        ("debris", "<f4", (2, MAX_PIECES, POSE_COLUMNS)),  # at the wreckage's last step, and at its next
    ]


class DamageWriter:
    def __init__(self, slots: int) -> None:
        self._written = ((UNDAMAGED,) * slots, NO_DEBRIS, NO_DEBRIS)
        self._rows = np.zeros(slots, _CAR)
        self._changes = 0

    def write(self, state: NDArray[Any], cars: tuple[Damage, ...], poses: bytes, next_poses: bytes) -> None:
        old_cars, old_poses, old_next_poses = self._written
        if cars is not old_cars or poses is not old_poses or next_poses is not old_next_poses:
            if cars is not old_cars:
                for slot, damage in enumerate(cars):
                    if damage is not old_cars[slot]:
                        self._rows[slot] = damage
            self._written = cars, poses, next_poses
            self._changes += 1
        if int(state["damage_changes"]) != self._changes:
            state["damage_changes"] = self._changes
            state["damage"] = self._rows
            raw_bytes(state["debris"])[:] = poses + next_poses


class DamageReader:
    """`cars` and `debris` stay the very same objects for as long as nothing changes."""

    def __init__(self, slots: int) -> None:
        self.cars: tuple[Damage, ...] = (UNDAMAGED,) * slots
        self.debris: Array | None = None
        self._changes = 0
        self._rows = b""
        self._is_moving = False

    def read(self, state: NDArray[Any], share: float) -> None:
        """`share` is as for `snapshot.blend_cars`."""
        if (changes := int(state["damage_changes"])) != self._changes:
            self._changes = changes
            if (rows := state["damage"].tobytes()) != self._rows:
                self._rows = rows
                self.cars = tuple(map(Damage._make, state["damage"].tolist()))
            before, after = state["debris"]
            self.debris = before.copy()
            self._is_moving = before.tobytes() != after.tobytes()
        if self._is_moving:
            if not state["rewinding"]:
                share = (int(state["tick"]) % STEP_TICKS + share - 1.0) / STEP_TICKS
            before, after = state["debris"]
            self.debris = blend_debris(before, after, share)
