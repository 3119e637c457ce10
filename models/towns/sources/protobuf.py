"""Reads Protocol Buffers a whole column at a time. Damage raises ValueError or IndexError."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from models.geometry.mesh import Array

VARINT = 0  # the wire type of a number
DELIMITED = 2  # the wire type of bytes, of a message and of a packed list
MAX_VARINT_BYTES = 10
MAX_FIELDS = 16  # in one of many small messages


class Lists(NamedTuple):
    """Many lists of numbers, end to end."""

    values: Array
    offsets: Array  # where each list starts, and then where the last one ends

    def owners(self, positions: Array) -> Array:
        """The index of the list that has each of these positions in `values`."""
        return np.asarray(np.searchsorted(self.offsets, positions, "right") - 1)

    def any(self, flags: Array) -> Array:
        """For each list, whether any of its values is flagged."""
        found = np.zeros(len(self.offsets) - 1, bool)
        found[self.owners(np.flatnonzero(flags))] = True
        return found

    def chosen(self, indices: Array) -> "Lists":
        return _gathered(self.values, self.offsets[indices], self.offsets[indices + 1])

    def summed(self) -> "Lists":
        """For lists of signed steps: the running total within each."""
        totals = np.concatenate([[0], np.cumsum(signed(self.values))])
        return Lists(totals[1:] - np.repeat(totals[self.offsets[:-1]], np.diff(self.offsets)), self.offsets)


def spans(message: bytes) -> Iterator[tuple[int, int, int]]:
    """Each field's number, and where its content starts and ends."""
    position, length = 0, len(message)
    while position < length:
        key, value = message[position], message[position + 1]
        if key | value < 0x80:  # the usual case, in which each takes one byte
            start, position = position + 1, position + 2
        else:
            key, start = _varint(message, position)
            value, position = _varint(message, start)
        if key & 7 == DELIMITED:
            start, position = position, position + value
        elif key & 7 != VARINT:
            raise ValueError("a field of an unknown type")
        yield key >> 3, start, position
    if position > length:
        raise ValueError("a field runs past its message")


def fields(message: bytes) -> dict[int, list[bytes]]:
    """The contents of a message's fields, by their numbers."""
    found: dict[int, list[bytes]] = {}
    for number, start, end in spans(message):
        found.setdefault(number, []).append(message[start:end])
    return found


def numbers(packed: bytes) -> Array:
    return _decoded(np.frombuffer(packed, np.uint8))[0]


def signed(values: Array) -> Array:
    """Undoes the zigzag in which signed numbers are stored."""
    return np.asarray((values.view(np.uint64) >> np.uint64(1)).view(np.int64) ^ -(values & 1))


class Messages:
    """The many small messages of which a larger one consists."""

    def __init__(self, container: bytes) -> None:
        self._bytes = np.frombuffer(container, np.uint8)
        _, position, end = np.array(list(spans(container)), np.int64).reshape(-1, 3).T
        self._spans = np.zeros((2, MAX_FIELDS, len(end)), np.int64)  # starts and ends, by field and message
        unfinished = np.arange(len(end))
        for _ in range(MAX_FIELDS):
            going = position < end[unfinished]
            unfinished, position = unfinished[going], position[going]
            if not len(unfinished):
                return
            key, start = _varints_at(self._bytes, position)
            value, position = _varints_at(self._bytes, start)
            delimited = key & 7 == DELIMITED
            start, position = np.where(delimited, position, start), position + np.where(delimited, value, 0)
            if ((position < start) | (position > end[unfinished])).any():
                raise ValueError("a field runs past its message")
            self._spans[:, key >> 3, unfinished] = start, position
        raise ValueError("a message has too many fields")

    def number(self, field: int) -> Array:
        return _varints_at(self._bytes, self._spans[0, field])[0]

    def lists(self, field: int) -> Lists:
        """A packed list from each message. It is empty where the message has none."""
        packed = _gathered(self._bytes, *self._spans[:, field])
        values, starts = _decoded(packed.values)
        return Lists(values, np.searchsorted(starts, packed.offsets))


def _gathered(values: Array, starts: Array, ends: Array) -> Lists:
    offsets = np.concatenate([[0], np.cumsum(ends - starts)])
    return Lists(values[np.arange(offsets[-1]) + np.repeat(starts - offsets[:-1], ends - starts)], offsets)


def _decoded(packed: Array) -> tuple[Array, Array]:
    """The numbers in these bytes, and where each starts."""
    starts = np.concatenate([[0], np.flatnonzero(packed < 0x80) + 1])[:-1]
    return _varints_at(packed, starts)[0], starts


def _varints_at(data: Array, positions: Array) -> tuple[Array, Array]:
    """The number at each position, and where it ends. A number has seven bits in each byte, the lowest first."""
    byte = data[positions]
    values, ends = (byte & 0x7F).astype(np.int64), positions + 1
    longer = np.flatnonzero(byte >= 0x80)
    for place in range(1, MAX_VARINT_BYTES + 1):
        if not len(longer):
            return values, ends
        byte = data[ends[longer]]
        values[longer] |= (byte & 0x7F).astype(np.int64) << (7 * place)
        ends[longer] += 1
        longer = longer[byte >= 0x80]
    raise ValueError("a number is too long")


def _varint(message: bytes, position: int) -> tuple[int, int]:
    value = 0
    for place in range(MAX_VARINT_BYTES):
        byte = message[position + place]
        value |= (byte & 0x7F) << (7 * place)
        if byte < 0x80:
            return value, position + place + 1
    raise ValueError("a number is too long")
