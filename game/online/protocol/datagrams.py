"""The datagrams, which carry the cars' states and keep the clocks together.

A state is a row of fixed-point fields, so whatever bits arrive, every number in it is finite and within its range.
The server passes the bits on as they came.
"""

from collections.abc import Iterable
from math import sqrt
from struct import Struct
from typing import NamedTuple

from panda3d.core import Point3, Quat, Vec3

from input.controls import MAX_OFF_BITS, Controls
from physics.drivetrain import REVERSE
from physics.motion import Motion
from physics.settings import TICK_RATE

from .messages import MAX_RACERS, ProtocolError

STATE_TICKS = 8  # between a car's states, and between the server's datagrams
STATE_RATE = TICK_RATE // STATE_TICKS  # Hz
TICK_BITS = 16
RESET_BITS = 3
ROAD_BITS = 14


class BitField(NamedTuple):
    bits: int
    step: float
    lowest: int  # steps

    @staticmethod
    def signed(bits: int, step: float) -> "BitField":
        return BitField(bits, step, -(1 << bits - 1))


_ACROSS_THE_MAP = BitField.signed(24, 0.002)  # m
_HEIGHT = BitField.signed(23, 0.002)  # m
_QUATERNION_PART = BitField.signed(13, sqrt(0.5) / 4095)  # The largest of the four is left out, so none is over √½.
_VELOCITY = BitField.signed(15, 1 / 128)  # m/s
_SPIN = BitField.signed(12, 1 / 128)  # rad/s
_PEDAL = BitField(6, 1 / 63, 0)
_FIELDS = (
    BitField(TICK_BITS, 1, 0),
    _ACROSS_THE_MAP, _ACROSS_THE_MAP, _HEIGHT,
    BitField(2, 1, 0), _QUATERNION_PART, _QUATERNION_PART, _QUATERNION_PART,
    _VELOCITY, _VELOCITY, _VELOCITY,
    _SPIN, _SPIN, _SPIN,
    _PEDAL, _PEDAL, BitField.signed(9, 1 / 255), BitField(2, 1 / 3, 0), BitField(MAX_OFF_BITS.bit_length(), 1, 0),
    BitField.signed(11, 0.0006),  # rad of steering
    BitField(4, 1, REVERSE),
    BitField(RESET_BITS, 1, 0),
    BitField(ROAD_BITS, 1 / (1 << ROAD_BITS), 0),
)  # fmt: skip
_POSITION_FIELDS = 4  # the first ones, as far as the end of the position
STATE_BYTES = -(-sum(field.bits for field in _FIELDS) // 8)


class CarReport(NamedTuple):
    """A car as its owner had it just after a tick."""

    tick: int
    motion: Motion
    controls: Controls  # without the presses
    steer: float  # rad: the smoothed angle
    gear: int
    resets: int  # It changes whenever the car is put somewhere else, and wraps round.
    round_the_road: float  # share of the road's length, from 0 to 1

    def pack(self) -> bytes:
        position, rotation, velocity, spin = self.motion
        parts = [rotation[0], rotation[1], rotation[2], rotation[3]]
        largest = parts.index(max(parts, key=abs))
        sign = 1.0 if parts.pop(largest) > 0.0 else -1.0  # q and -q are one rotation.
        controls = self.controls
        values = (
            self.tick % (1 << TICK_BITS), position[0], position[1], position[2],
            largest, sign * parts[0], sign * parts[1], sign * parts[2],
            velocity[0], velocity[1], velocity[2], spin[0], spin[1], spin[2],
            controls.throttle, controls.brake, controls.steer, controls.handbrake, controls.assists_off,
            self.steer, self.gear, self.resets % (1 << RESET_BITS), self.round_the_road,
        )  # fmt: skip
        packed = 0
        for value, (bits, step, lowest) in zip(reversed(values), reversed(_FIELDS), strict=True):
            packed = packed << bits | min(max(round(value / step) - lowest, 0), (1 << bits) - 1)
        return packed.to_bytes(STATE_BYTES, "little")

    @staticmethod
    def unpack(state: bytes, now: int) -> "CarReport":
        """Its tick is taken to be the one that is nearest to `now`."""
        (
            tick, x, y, z, largest, first, second, third, vx, vy, vz, spin_x, spin_y, spin_z,
            throttle, brake, steering, handbrake, assists_off, steer, gear, resets, round_the_road,
        ) = _read(state, _FIELDS)  # fmt: skip
        parts = [first, second, third]
        parts.insert(int(largest), sqrt(max(0.0, 1.0 - first * first - second * second - third * third)))
        rotation = Quat(*parts)
        rotation.normalize()
        return CarReport(
            tick=unwrap(int(tick), now, TICK_BITS),
            motion=Motion(Point3(x, y, z), rotation, Vec3(vx, vy, vz), Vec3(spin_x, spin_y, spin_z)),
            controls=Controls(throttle, brake, steering, handbrake, assists_off=assists_off).sanitised(),
            steer=steer,
            gear=int(gear),
            resets=int(resets),
            round_the_road=round_the_road,
        )


def tick_and_position(state: bytes, now: int) -> tuple[int, tuple[float, float, float]]:
    """All that the server needs of most states, at a fraction of the cost of unpacking them."""
    tick, x, y, z = _read(state, _FIELDS[:_POSITION_FIELDS])
    return unwrap(int(tick), now, TICK_BITS), (x, y, z)


def _read(state: bytes, fields: Iterable[BitField]) -> list[float]:
    packed = int.from_bytes(state, "little")
    values = []
    for bits, step, lowest in fields:
        values.append(((packed & (1 << bits) - 1) + lowest) * step)
        packed >>= bits
    return values


def unwrap(low_bits: int, near: int, bits: int) -> int:
    """The number that ends in those bits, and is nearest to `near`."""
    half = 1 << bits - 1
    return near + (low_bits - near + half) % (1 << bits) - half


STAMPS_PER_SECOND = 10_000
STAMP_BITS = 32
NO_LAG = (1 << STAMP_BITS) - 1
_UP = Struct("<BI")
_DOWN = Struct("<BII")
_RELAYED_BYTES = 1 + STATE_BYTES


def stamp(seconds: float) -> int:
    """A clock's reading as it travels. It wraps round every five days."""
    return round(seconds * STAMPS_PER_SECOND) % (1 << STAMP_BITS)


def round_tag(round_number: int) -> int:
    """Enough of a round's number to tell a late state from the last round."""
    return round_number % 256


class Uplink(NamedTuple):
    """From a player: 30 a second while they drive, and fewer otherwise."""

    round_tag: int
    sent: int  # a stamp of the player's own clock
    state: bytes = b""  # of their car, if they are driving

    def pack(self) -> bytes:
        return _UP.pack(self.round_tag, self.sent) + self.state

    @staticmethod
    def unpack(datagram: bytes) -> "Uplink":
        """Raises ProtocolError."""
        if len(datagram) not in (_UP.size, _UP.size + STATE_BYTES):
            raise ProtocolError("a datagram has the wrong length")
        tag, sent = _UP.unpack_from(datagram)
        return Uplink(tag, sent, datagram[_UP.size :])


class Downlink(NamedTuple):
    """From the server, to every player, whenever its clock passes a multiple of STATE_TICKS."""

    round_tag: int
    sent: int  # a stamp of the shared clock
    # The shared clock's stamp when that player's latest Uplink arrived, less its `sent`, wrapped like a stamp.
    # It is NO_LAG if none has arrived since the last Downlink.
    lag: int
    states: list[tuple[int, bytes]]  # those that are new, each with its member's id

    def pack(self) -> bytes:
        relayed = [member.to_bytes() + state for member, state in self.states]
        return _DOWN.pack(self.round_tag, self.sent, self.lag) + b"".join(relayed)

    @staticmethod
    def unpack(datagram: bytes) -> "Downlink":
        """Raises ProtocolError."""
        count, left_over = divmod(len(datagram) - _DOWN.size, _RELAYED_BYTES)
        if left_over or not 0 <= count <= MAX_RACERS:
            raise ProtocolError("a datagram has the wrong length")
        tag, sent, lag = _DOWN.unpack_from(datagram)
        starts = range(_DOWN.size, len(datagram), _RELAYED_BYTES)
        return Downlink(tag, sent, lag, [(datagram[at], datagram[at + 1 : at + _RELAYED_BYTES]) for at in starts])
