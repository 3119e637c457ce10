"""The evidence in a replay, by which any computer can check its first car. See game/checks.

The windows and their changes are kept apart, since each compresses better alone. A person's steering, pedals and
assists are not among those changes: the replay has them already, and the check is to tie them to the rest.
"""

from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterator

import numpy as np

from game.checks.evidence import (
    ANALOGUE_CHANNELS,
    ASSISTS,
    BARE_WINDOW_BYTES,
    SLIPSTREAM,
    WINDOW_TICKS,
    Change,
    Declared,
    EvidenceWindow,
    split_windows,
    unpack_window,
)
from game.checks.faults import CheckFailedError
from game.checks.witness import SLOT, Witness
from game.race.race import Race
from models.geometry.mesh import Array
from physics.settings import TICK_RATE

from .packing import pack, unpack

CHANGE_COLUMNS = len(Change._fields)  # The tick is of the whole run.
MAX_CHANGES_PER_TICK = SLIPSTREAM + 1
RECORDED_CHANNELS = (*ANALOGUE_CHANNELS, ASSISTS)  # A replay has a person's among their controls.
HELD_CHANNELS = (*RECORDED_CHANNELS, SLIPSTREAM)
LEAD_IN_TICKS = 20 * TICK_RATE  # of evidence before a saved lap, in which its check finds a moment to begin at


class EvidenceLog:
    """The tick only appends to it, so another thread may read it."""

    def __init__(self) -> None:
        self.ends = array("i", [0])
        """The tick at which each window begins, and that at which the last one ends."""
        self.windows = array("B")
        """Each as it is packed with no changes."""
        self.changes = array("i")

    def until(self, tick: int) -> "EvidenceLog":
        """A copy that has nothing from after that tick, and can carry on from there."""
        log = EvidenceLog()
        log.ends = self.ends[: bisect_right(self.ends, tick)]
        log.windows = self.windows[: BARE_WINDOW_BYTES * (len(log.ends) - 1)]
        log.changes = self.changes[: CHANGE_COLUMNS * bisect_left(self.changes[::CHANGE_COLUMNS], tick)]
        return log

    def packed(self, first_tick: int, last_tick: int) -> tuple[bytes, bytes]:
        """The windows and the changes that are needed to check the poses between those ticks."""
        first = max(0, bisect_right(self.ends, first_tick - LEAD_IN_TICKS) - 1)
        last = bisect_right(self.ends, last_tick) - 1
        windows = np.frombuffer(self.windows[first * BARE_WINDOW_BYTES : last * BARE_WINDOW_BYTES], np.uint8)
        changes = np.array(self.changes[:], np.int32).reshape(-1, CHANGE_COLUMNS)
        changes = _between(changes, self.ends[first], self.ends[last]) if len(windows) else changes[:0]
        return np.diff(windows.reshape(-1, BARE_WINDOW_BYTES), axis=0, prepend=np.uint8(0)).T.tobytes(), pack(changes)


class LoggingWitness(Witness):
    def __init__(self, race: Race, log: EvidenceLog) -> None:
        super().__init__(race)
        self._log = log
        self._left_out = RECORDED_CHANNELS if race.config.entrants[SLOT].is_local_person else ()

    def _add(self, channel: int, value: int) -> None:
        if channel not in self._left_out:
            self._log.changes.extend((self._simulation.ticks - 1, channel, value))

    def _keep(self, window: EvidenceWindow) -> None:
        if Declared.RESCUED not in window.declared:
            # Only a rescue needs its place exactly, and the last digits would take a fifth of the room.
            window = window._replace(place=(round(window.place[0]), round(window.place[1])))
        self._log.windows.frombytes(window.pack())
        self._log.ends.append(window.end)


class StoredEvidence:
    """Each method raises CheckFailedError."""

    def __init__(self, windows: bytes, changes: bytes, controls: Array) -> None:
        """`controls` are the person's, as from `ReplayEntrant.control_changes`."""
        planes = np.frombuffer(windows, np.uint8).reshape(BARE_WINDOW_BYTES, -1)
        self._windows = planes.T.cumsum(axis=0, dtype=np.uint8)
        self._changes = unpack(changes, CHANGE_COLUMNS)
        self._controls = controls

    def __len__(self) -> int:
        return len(self._windows)

    def __getitem__(self, index: int) -> EvidenceWindow:
        """Without its changes."""
        return unpack_window(next(split_windows(self._windows[index].tobytes())).data)

    def first_after(self, tick: int) -> int:
        """The index of the first window that ends after that tick."""
        return bisect_right(range(len(self)), tick, key=lambda index: self[index].end)

    def windows(self, first: int, stop: int) -> Iterator[EvidenceWindow]:
        """Those with these indexes, each whole. The first one's changes give all that was held as it began."""
        start = self[first].end - self[first].ticks
        changes = self._all_changes(start, self[stop - 1].end)
        ticks = np.ascontiguousarray(changes[:, 0])
        for index in range(first, stop):
            window = self[index]
            if window.end - window.ticks != start:
                raise CheckFailedError("some evidence is missing")
            rows = changes[slice(*np.searchsorted(ticks, (start, window.end)))]
            if (
                len(rows) > (WINDOW_TICKS + 1) * MAX_CHANGES_PER_TICK
                or not np.isin(rows[:, 1], range(SLIPSTREAM + 1)).all()
            ):
                raise CheckFailedError("a window has a change that is out of range")
            yield window._replace(changes=[Change(tick - start, *rest) for tick, *rest in rows.tolist()])
            start = window.end

    def _all_changes(self, start: int, end: int) -> Array:
        ticks = self._controls[:, 0]
        if (np.diff(ticks) <= 0).any():
            raise CheckFailedError("its controls are out of order")
        rows = self._controls[max(0, int(np.searchsorted(ticks, start)) - 1) : np.searchsorted(ticks, end)]
        values = rows[:, 1:][:, RECORDED_CHANNELS]
        row, column = np.nonzero(np.diff(values, axis=0, prepend=0))
        recorded = np.column_stack([rows[row, 0], np.array(RECORDED_CHANNELS)[column], values[row, column]])
        logged = _between(self._changes, start, end)
        if len(self._controls) and np.isin(logged[:, 1], RECORDED_CHANNELS).any():
            raise CheckFailedError("its evidence has other controls than its driver's")
        changes = np.concatenate([logged, _between(recorded, start, end)])
        return changes[np.argsort(changes[:, 0], kind="stable")]


def _between(changes: Array, start: int, end: int) -> Array:
    """Those from `start` up to `end`, after one for each channel that was already held at some value."""
    ticks, channels = changes[:, 0], changes[:, 1]
    held = np.concatenate([changes[(ticks < start) & (channels == channel)][-1:] for channel in HELD_CHANNELS])
    held[:, 0] = start
    return np.concatenate([held, changes[(ticks >= start) & (ticks < end)]])
