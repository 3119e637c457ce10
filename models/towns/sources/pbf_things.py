"""The nodes, ways and relations in one block of a PBF file, a column at a time. Each is unpacked when first used."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator
from functools import cached_property
from itertools import pairwise

import numpy as np

from models.geometry.mesh import Array

from ..map import Tags
from .pbf import NODES, RELATIONS, WAYS, Block
from .protobuf import Lists, Messages, fields, numbers, signed

# The numbers of the fields.
ID = 1
KEYS = 2
VALUES = 3
NODE_LATITUDES = 8
NODE_LONGITUDES = 9
NODE_TAGS = 10
WAY_NODES = 8
WAY_LATITUDES = 9
WAY_LONGITUDES = 10
MEMBER_ROLES = 8
MEMBER_IDS = 9
MEMBER_TYPES = 10

WAY_MEMBER = 1  # the type of a member that is a way


class Things(ABC):
    def __init__(self, block: Block) -> None:
        self._block = block

    def tags(self, indices: Array) -> list[Tags]:
        """Of the things at these indices."""
        keys, values = (column.chosen(indices) for column in self._keys_and_values)
        words = ([self._block.strings[index] for index in column.values.tolist()] for column in (keys, values))
        pairs = list(zip(*words, strict=True))
        return [dict(pairs[start:end]) for start, end in pairwise(keys.offsets.tolist())]

    def with_keys(self, wanted: Collection[str]) -> Array:
        keys, _ = self._keys_and_values
        return keys.any(self._block.says(keys.values, wanted))

    def tagged(self, key: str, wanted: Collection[str]) -> Array:
        keys, values = self._keys_and_values
        return keys.any(self._block.says(keys.values, {key}) & self._block.says(values.values, wanted))

    @cached_property
    def _keys_and_values(self) -> tuple[Lists, Lists]:
        return self._unpack_tags()

    @abstractmethod
    def _unpack_tags(self) -> tuple[Lists, Lists]:
        """The keys and the values, as indices of the block's strings."""


class Nodes(Things):
    def __init__(self, block: Block, group: bytes) -> None:
        super().__init__(block)
        self._columns = {number: content[0] for number, content in fields(fields(group)[NODES][0]).items()}
        self.ids = self._totals(ID)
        self.places = block.degrees(self._totals(NODE_LATITUDES), self._totals(NODE_LONGITUDES))
        if len(self.ids) != len(self.places):
            raise ValueError("some nodes have no place")

    def _totals(self, column: int) -> Array:
        return np.cumsum(signed(numbers(self._columns.get(column, b""))))

    def _unpack_tags(self) -> tuple[Lists, Lists]:
        """Each node's keys and values alternate, and end with a zero. If none has tags, there may be no zeros."""
        count = len(self.ids)
        words = numbers(self._columns.get(NODE_TAGS) or bytes(count))
        ends = np.flatnonzero(words == 0)
        if len(ends) != count:  # some writers use the zeroth string, which is empty, as a value too
            ends = np.array(list(_tag_ends(words.tolist())), np.int64)
        keys, values = np.delete(words, ends).reshape(-1, 2).T
        offsets = np.concatenate([[0], (ends - np.arange(count)) // 2])
        return Lists(keys, offsets), Lists(values, offsets)


class _Messages(Things):
    def __init__(self, block: Block, kind: int) -> None:
        super().__init__(block)
        self._messages = Messages(b"".join(block.groups(kind)))
        self.ids = self._messages.number(ID)

    def _unpack_tags(self) -> tuple[Lists, Lists]:
        return self._messages.lists(KEYS), self._messages.lists(VALUES)


class Ways(_Messages):
    def __init__(self, block: Block) -> None:
        super().__init__(block, WAYS)
        self.nodes = self._messages.lists(WAY_NODES).summed()
        north, east = (self._messages.lists(column).summed() for column in (WAY_LATITUDES, WAY_LONGITUDES))
        self.places: Lists | None = None
        """Those of its nodes, in the few files that repeat them here or give them only here."""
        if len(north.values) and np.array_equal(north.offsets, self.nodes.offsets):
            self.places = Lists(block.degrees(north.values, east.values), north.offsets)


class Relations(_Messages):
    def __init__(self, block: Block) -> None:
        super().__init__(block, RELATIONS)
        self.members = self._messages.lists(MEMBER_IDS).summed()
        self.is_way = self._messages.lists(MEMBER_TYPES).values == WAY_MEMBER

    def outer_and_inner(self, index: int) -> tuple[list[int], list[int]]:
        """The ways of one relation, each once. A way with no role counts as outer."""
        own = slice(*self.members.offsets[index : index + 2])
        ids, is_way, is_inner = self.members.values[own], self.is_way[own], self._is_inner[own]
        return np.unique(ids[is_way & ~is_inner]).tolist(), np.unique(ids[is_way & is_inner]).tolist()

    @cached_property
    def _is_inner(self) -> Array:
        return self._block.says(self._messages.lists(MEMBER_ROLES).values, {"inner"})


def _tag_ends(words: list[int]) -> Iterator[int]:
    position = 0
    while position < len(words):
        if words[position] == 0:
            yield position
        position += 2 if words[position] else 1
