"""Damage in a replay: each change to a car's, and where the lost parts were while any of them moved."""

from bisect import bisect_right
from collections.abc import Sequence
from operator import itemgetter
from typing import Annotated, NamedTuple

import msgspec
import numpy as np

from game.race.damage import RaceDamage
from models.cars.damage import ALL_POINTS, UNDAMAGED, Damage, Part
from models.formats.files import between
from models.geometry.mesh import Array
from physics.debris import MAX_PIECES, NO_DEBRIS, POSE_COLUMNS, blend_debris, pose_rows

from .packing import pack, unpack

MAX_CHANGES = 200_000  # after these, a recording keeps no more damage
MAX_FRAMES = 40_000  # after these, a recording shows no more lost parts
FRAME_EVERY = 16  # ticks, while a lost part moves
STEPS = np.array([1.0, *[1.0, 0.005, 0.005, 0.005, 0.002, 0.002, 0.002, 0.002] * MAX_PIECES])  # the tick, then poses
FRAME_COLUMNS = len(STEPS)

Points = Annotated[bytes, msgspec.Meta(min_length=ALL_POINTS, max_length=ALL_POINTS)]
_tick = itemgetter(0)


class DamageChange(NamedTuple):
    tick: Annotated[int, between(0, 2**31)]  # from which it shows
    slot: Annotated[int, between(0, 255)]
    dents: Points
    scratches: Points
    broken: Annotated[int, between(0, 2 ** len(Part) - 1)]


class DamageLog:
    """The tick only appends to its lists, so another thread may read them."""

    def __init__(self, cars: tuple[Damage, ...]) -> None:
        self.changes: list[DamageChange] = []
        self.frames: list[tuple[int, bytes]] = []
        """A tick, and the wreckage's poses then."""
        self._cars = cars
        self._poses = NO_DEBRIS

    def add(self, tick: int, damage: RaceDamage) -> None:
        """After each step of the wreckage."""
        if damage.cars is not self._cars and len(self.changes) < MAX_CHANGES:
            pairs = enumerate(zip(self._cars, damage.cars, strict=True))
            self.changes += [DamageChange(tick, slot, *now) for slot, (before, now) in pairs if now != before]
            self._cars = damage.cars
        poses = damage.wreckage.poses
        if poses is self._poses or len(self.frames) == MAX_FRAMES:
            return
        # A part must appear at the very moment that its car loses it.
        if tick % FRAME_EVERY == 0 or _keys(poses) != _keys(self._poses):
            self._poses = poses
            self.frames.append((tick, poses if len(self.frames) < MAX_FRAMES - 1 else NO_DEBRIS))

    def until(self, tick: int) -> "DamageLog":
        """A copy that has nothing from after that tick, and can carry on from there."""
        changes = self.changes[: bisect_right(self.changes, tick, key=_tick)]
        latest = {change.slot: change for change in changes}
        slots = range(len(self._cars))
        log = DamageLog(tuple([Damage(*latest[slot][2:]) if slot in latest else UNDAMAGED for slot in slots]))
        log.changes = changes
        log.frames = self.frames[: bisect_right(self.frames, tick, key=_tick)]
        log._poses = log.frames[-1][1] if log.frames else NO_DEBRIS
        return log

    def packed_frames(self, first_tick: int) -> bytes:
        """Those that are needed from that tick on."""
        frames = self.frames[max(0, bisect_right(self.frames, first_tick, key=_tick) - 1) :]
        ticks = np.array([tick for tick, _ in frames])
        poses = pose_rows(b"".join([poses for _, poses in frames])).reshape(len(ticks), FRAME_COLUMNS - 1)
        return pack(np.round(np.column_stack([ticks, poses]) / STEPS).astype(np.int32))


def _keys(poses: bytes) -> list[float]:
    return list(pose_rows(poses)[:, 0].tolist())


class DamagePlayback:
    """Each method gives the very object that it last gave, for as long as nothing changes."""

    def __init__(self, changes: Sequence[DamageChange], frames: bytes, slots: int) -> None:
        changes = sorted(changes)
        self._ticks = [change.tick for change in changes]
        self._histories: list[list[tuple[int, Damage]]] = [[(-1, UNDAMAGED)] for _ in range(slots)]
        for tick, slot, dents, scratches, broken in changes:
            self._histories[slot].append((tick, Damage(dents, scratches, broken)))
        self._changes_shown = 0
        self._cars: tuple[Damage, ...] = (UNDAMAGED,) * slots
        table = unpack(frames, FRAME_COLUMNS) if frames else np.zeros((0, FRAME_COLUMNS), np.int32)
        self._frame_ticks: list[int] = table[:, 0].tolist()
        self._frames = np.multiply(table[:, 1:], STEPS[1:], dtype=np.float32).reshape(-1, MAX_PIECES, POSE_COLUMNS)
        self._still: tuple[int, Array] | None = None  # the index of a frame, and that frame

    def cars(self, tick: float) -> tuple[Damage, ...]:
        """By slot."""
        if (count := bisect_right(self._ticks, tick)) != self._changes_shown:
            self._changes_shown = count
            self._cars = tuple([_latest(history, tick) for history in self._histories])
        return self._cars

    def debris(self, tick: float) -> Array | None:
        """As `debris.pose_rows`, or None before any part has come off."""
        ticks = self._frame_ticks
        if (index := bisect_right(ticks, tick) - 1) < 0:
            return None
        if index + 1 < len(ticks):
            # After a rest, the parts set off no more than one frame before the next that was kept.
            start = max(ticks[index], ticks[index + 1] - FRAME_EVERY)
            if start < tick < ticks[index + 1]:
                share = (tick - start) / (ticks[index + 1] - start)
                return blend_debris(self._frames[index], self._frames[index + 1], share)
        if not self._still or self._still[0] != index:
            self._still = index, self._frames[index]
        return self._still[1]


def _latest(history: list[tuple[int, Damage]], tick: float) -> Damage:
    return history[max(0, bisect_right(history, tick, key=_tick) - 1)][1]
