"""The evidence of a drive, as it is sent to a server or kept in a replay: windows a fifth of a second long.

Platforms round differently, so a whole lap cannot be driven again from its controls, but one window can.
"""

from collections.abc import Iterator
from enum import IntFlag
from math import isfinite
from struct import Struct, error
from typing import NamedTuple

from panda3d.core import Point3, Quat, Vec3

from input.controls import FIRST_COUNTER, STEPS, Controls
from physics.motion import Motion
from physics.settings import DT

from .faults import CheckFailedError

WINDOW_TICKS = 48
WINDOW_SECONDS = WINDOW_TICKS * DT
# A window ends when the count of ticks leaves this remainder, since the car in slot 0 has then just been located.
# It ends sooner with a rescue or a split.
WINDOW_PHASE = 1

# What a `Change` can be of: a field of Controls by its index, or the slipstream.
ANALOGUE_CHANNELS = range(Controls._fields.index("walk_x"))  # in 1/STEPS
NUDGE = Controls._fields.index("walk_x")  # Any change of controls has the forces worked out afresh, even an idle one.
ASSISTS = Controls._fields.index("assists_off")
COUNTER_CHANNELS = range(FIRST_COUNTER, len(Controls._fields))
SLIPSTREAM = len(Controls._fields)  # in 1/SLIPSTREAM_STEPS of the drag that is saved
SLIPSTREAM_STEPS = 2 * STEPS

# No car goes past these, and Bullet is safe within them.
MAX_COORDINATE = 100_000.0  # m
MAX_SPEED = 1000.0  # m/s
MAX_SPIN = 1000.0  # rad/s

_START = Struct("<IBBH")  # of the header: the end, the ticks, what is declared, and the number of changes
_HEADER = Struct(f"{_START.format}13fb4fdBdf")  # and then the motion, the workings and the place
BARE_WINDOW_BYTES = _HEADER.size  # of one that has no changes
_CHANGE_BYTES = 3
_TICK_BITS = 6
_CHANNEL_BITS = 4
_VALUE_OFFSET = STEPS


class Declared(IntFlag):
    """What the player's machine says happened in a window, besides the driving."""

    CAR_NEAR = 1  # enough to touch
    PROP_NEAR = 2
    CROWDED = 4  # so that the judge had an excuse for it
    RESCUED = 8  # in the last tick
    REWOUND = 16  # The race was taken back to one of its ticks.


class Change(NamedTuple):
    """A control holds from before that tick, and the slipstream from after it. For a counter, it is one press."""

    tick: int  # of the window, from 0
    channel: int
    value: int


class Workings(NamedTuple):
    """Those of a car's inner values that would not come back by themselves, once two copies of it differ."""

    gear: int
    since_shift: float  # s
    steer: float  # rad
    slide: float  # rad
    drift_time_left: float  # s
    odometer: float  # m, which places the bumps
    last_ray: int  # of the wall guard


class EvidenceWindow(NamedTuple):
    end: int  # ticks of the run so far
    ticks: int
    declared: Declared
    changes: list[Change]  # in order
    motion: Motion  # at its end, exactly
    workings: Workings  # at its end
    place: tuple[float, float]  # at its end: m along the road over all its laps, and m to the left

    def pack(self) -> bytes:
        motion = [number for vector in self.motion for number in vector]
        header = _HEADER.pack(
            self.end, self.ticks, self.declared, len(self.changes), *motion, *self.workings, *self.place
        )
        changes = [
            (((value + _VALUE_OFFSET) << _CHANNEL_BITS | channel) << _TICK_BITS | tick).to_bytes(_CHANGE_BYTES)
            for tick, channel, value in self.changes
        ]
        return b"".join([header, *changes])


class PackedWindow(NamedTuple):
    end: int
    ticks: int
    data: bytes


def is_usual_end(tick: int) -> bool:
    return tick % WINDOW_TICKS == WINDOW_PHASE


def split_windows(data: bytes) -> Iterator[PackedWindow]:
    """Without reading what is in them, which can wait. Raises CheckFailedError."""
    at = 0
    while at < len(data):
        try:
            end, ticks, _, changes = _START.unpack_from(data, at)
        except error:
            raise CheckFailedError("a window is cut short") from None
        size = _HEADER.size + changes * _CHANGE_BYTES
        if at + size > len(data) or not 0 < ticks <= WINDOW_TICKS or changes > ticks * (SLIPSTREAM + 1):
            raise CheckFailedError("a window has the wrong length")
        yield PackedWindow(end, ticks, data[at : at + size])
        at += size


def unpack_window(data: bytes) -> EvidenceWindow:
    """One from `split_windows`. Every number in it is finite and within its range. Raises CheckFailedError."""
    end, ticks, declared, _, *numbers = _HEADER.unpack_from(data)
    if not all(map(isfinite, numbers)):
        raise CheckFailedError("a window has a number that is not finite")
    starts = range(_HEADER.size, len(data), _CHANGE_BYTES)
    changes = [_unpack_change(data[at : at + _CHANGE_BYTES]) for at in starts]
    if any(change.tick >= ticks or change.channel > SLIPSTREAM for change in changes):
        raise CheckFailedError("a window has a change that is out of range")
    motion, workings = _motion(numbers[:13]), Workings._make(numbers[13:-2])
    return EvidenceWindow(
        end, ticks, Declared(declared & sum(Declared)), changes, motion, workings, (numbers[-2], numbers[-1])
    )


def _unpack_change(data: bytes) -> Change:
    rest, tick = divmod(int.from_bytes(data), 1 << _TICK_BITS)
    value, channel = divmod(rest, 1 << _CHANNEL_BITS)
    return Change(tick, channel, value - _VALUE_OFFSET)


def _motion(numbers: list[float]) -> Motion:
    parts = numbers[:3], numbers[3:7], numbers[7:10], numbers[10:]
    limits = MAX_COORDINATE, 2.0, MAX_SPEED, MAX_SPIN
    if any(abs(number) > limit for part, limit in zip(parts, limits, strict=True) for number in part):
        raise CheckFailedError("a window has a motion that is out of range")
    rotation = Quat(*parts[1])
    if abs(rotation.length() - 1.0) > 0.01:
        raise CheckFailedError("a window has no true rotation")
    rotation.normalize()  # or Panda3D would find a scale in it
    return Motion(Point3(*parts[0]), rotation, Vec3(*parts[2]), Vec3(*parts[3]))
