"""Notices parts breaking, from one snapshot to the next, for the shards and the sound."""

from collections.abc import Sequence

from models.cars.damage import Damage, Part

from .session import Snapshot

MAX_STEP = 0.6  # s between two snapshots; more is a seek, and what broke in between was not seen to


class BreakageWatcher:
    def __init__(self) -> None:
        self._damage: Sequence[Damage] = ()
        self._time = 0.0

    def breakages(self, snapshot: Snapshot) -> list[tuple[int, list[Part]]]:
        """Each slot whose car has just broken any parts, with those parts."""
        before, self._damage = self._damage, snapshot.damage
        elapsed, self._time = snapshot.time - self._time, snapshot.time
        if snapshot.damage is before or not 0.0 <= elapsed < MAX_STEP:
            return []
        pairs = enumerate(zip(before, snapshot.damage, strict=False))
        return [
            (slot, parts) for slot, (old, new) in pairs if snapshot.entrants[slot] and (parts := new.broken_since(old))
        ]
