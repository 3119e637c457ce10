"""The blocks of an OpenStreetMap PBF file.

osmium has no filter by place, and hands Python one object at a time, which is too slow for a whole country.
The numbers of the fields are those in the format's `fileformat.proto` and `osmformat.proto`.
"""

import zlib
from collections.abc import Collection
from functools import cached_property
from typing import BinaryIO, NamedTuple

import numpy as np

from models.geometry.mesh import Array

from .protobuf import fields, numbers, signed

MAX_HEADER_BYTES = 1 << 16  # as the format lays down
MAX_BLOCK_BYTES = 1 << 25  # likewise
NANODEGREE = 1e-9  # degrees
DEFAULT_GRANULARITY = 100  # nanodegrees
KNOWN_FEATURES = {b"OsmSchema-V0.6", b"DenseNodes", b"LocationsOnWays"}
# A group holds things of one kind, which is the number of its fields.
SINGLE_NODES = 1
NODES = 2
WAYS = 3
RELATIONS = 4


class UnusualPbfError(Exception):
    """It is packed or laid out in a rare way, which osmium can put right."""


class Blob(NamedTuple):
    """Where a packed block is in the file."""

    start: int
    length: int


def blobs(file: BinaryIO) -> list[Blob]:
    """The first is the file's header."""
    found: list[Blob] = []
    position, size = 0, file.seek(0, 2)
    while position < size:
        file.seek(position)
        header_length = int.from_bytes(file.read(4))
        if header_length > MAX_HEADER_BYTES:
            raise ValueError("a block's header is too long")
        header = fields(file.read(header_length))
        blob = Blob(file.tell(), int(numbers(header[3][0])[0]))
        position = blob.start + blob.length
        if position > size or not 0 < blob.length <= MAX_BLOCK_BYTES:
            raise ValueError("a block is cut off")
        if header[1] == [b"OSMData"] or not found:
            found.append(blob)
    return found


def bounds(file: BinaryIO, header_blob: Blob) -> Array | None:
    """The south-west and north-east corners in degrees, if the header gives them."""
    header = fields(_unpacked(file, header_blob))
    if not KNOWN_FEATURES.issuperset(header.get(4, ())):
        raise UnusualPbfError
    if 1 not in header:
        return None
    box = fields(header[1][0])
    west, east, north, south = signed(numbers(b"".join(box[side][0] for side in (1, 2, 3, 4)))) * NANODEGREE
    return np.array([[south, west], [north, east]])


class Block:
    def __init__(self, file: BinaryIO, blob: Blob) -> None:
        self._fields = fields(_unpacked(file, blob))
        self._groups = [group for group in self._fields.get(2, ()) if group]
        self.kinds = {group[0] >> 3 for group in self._groups}
        if SINGLE_NODES in self.kinds:
            raise UnusualPbfError

    @cached_property
    def strings(self) -> list[str]:
        return [text.decode(errors="replace") for text in fields(self._fields[1][0]).get(1, ())]

    def says(self, indices: Array, words: Collection[str]) -> Array:
        """Whether the string at each of these indices is one of `words`."""
        return np.asarray(np.array([word in words for word in self.strings], bool)[indices])

    def groups(self, kind: int) -> list[bytes]:
        return [group for group in self._groups if group[0] >> 3 == kind]

    def degrees(self, north: Array, east: Array) -> Array:
        """A place that is not on Earth, as an unknown one is stored, becomes NaN."""
        step, *origin = (self._number(*field) for field in ((17, DEFAULT_GRANULARITY), (19, 0), (20, 0)))
        places = np.column_stack([origin[0] + north * float(step), origin[1] + east * float(step)]) * NANODEGREE
        places[(np.abs(places[:, 0]) > 90.0) | (np.abs(places[:, 1]) > 180.0)] = np.nan
        return places

    def _number(self, field: int, default: int) -> int:
        return int(numbers(self._fields[field][0])[0]) if field in self._fields else default


def _unpacked(file: BinaryIO, blob: Blob) -> bytes:
    file.seek(blob.start)
    content = fields(file.read(blob.length))
    if 1 in content:
        return content[1][0]
    if 3 not in content:
        raise UnusualPbfError
    unpacker = zlib.decompressobj()
    block = unpacker.decompress(content[3][0], MAX_BLOCK_BYTES)
    if not unpacker.eof:
        raise ValueError("a block is cut off")
    return block
