"""Picks what lies near one place out of a PBF file of any size, a block at a time."""

from collections.abc import Iterator, Sequence
from typing import BinaryIO, NamedTuple

import numpy as np

from models.geometry.mesh import Array

from ..map import Tags
from . import pbf
from .pbf import NODES, RELATIONS, WAYS, Blob, Block
from .pbf_things import Nodes, Relations, Ways
from .projection import Bounds
from .protobuf import Lists
from .reporting import Report, part_of
from .tags import SPOT_KEYS, STREET_KINDS, is_area

MAX_NODES = 4_000_000  # in and round the square; the densest cities have about half as many


class TooDenseError(Exception):
    """There are more than MAX_NODES."""


class Places(NamedTuple):
    ids: Array  # of nodes
    places: Array  # (n, 2) degrees of latitude and longitude


class Multipolygon(NamedTuple):
    tags: Tags
    outer: list[int]  # the numbers of ways, which the file may lack
    inner: list[int]


class Extract(NamedTuple):
    """As it stands in the file: in degrees, and not yet cut to a square."""

    way_tags: dict[int, Tags]  # by the way's number
    way_nodes: Lists  # in the same order; each has two or more
    way_places: Array  # (n, 2) for those nodes; NaN for one that the file lacks
    multipolygons: list[Multipolygon]
    spot_tags: list[Tags]
    spot_places: Array  # (n, 2)


class MapFile:
    """Nodes, ways and relations may come in any order, and have negative numbers, as an editor saves them."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        header, *self._blobs = pbf.blobs(file)
        self.bounds = pbf.bounds(file, header)
        # What a block holds is noted when it is first read, so that later passes can skip it.
        self._kinds: dict[Blob, set[int]] = {}
        self._id_ranges: dict[tuple[Blob, int], tuple[int, int]] = {}

    def street_ends(self, report: Report) -> Array:
        """(n, 2) the places where the streets of the whole file end."""
        ids, places = [np.zeros(0, np.int64)], []
        for ways in self._ways(part_of(report, 0.0, 0.6)):
            offsets = ways.nodes.offsets
            streets = np.flatnonzero(ways.tagged("highway", STREET_KINDS) & (np.diff(offsets) >= 2))
            ends = np.concatenate([offsets[streets], offsets[streets + 1] - 1])
            ids.append(ways.nodes.values[ends])
            if ways.places:
                places.append(ways.places.values[ends])
        places.append(self._nodes_numbered(np.unique(np.concatenate(ids)), part_of(report, 0.6, 1.0)).places)
        found = np.concatenate(places)
        return np.asarray(found[~np.isnan(found[:, 0])])

    def extract(self, bounds: Bounds, report: Report) -> Extract:
        """The spots within `bounds`, and the whole of each way and multipolygon that has a node there."""
        near, spot_tags, spot_places = self._nodes_within(bounds, part_of(report, 0.0, 0.45))
        kept = _KeptWays()
        for ways in self._ways(part_of(report, 0.45, 0.85)):
            inside = _among(ways.nodes.values, near.ids)
            if ways.places:
                inside |= bounds.contain(ways.places.values)
            kept.add(ways, ways.nodes.any(inside))
        multipolygons = self._multipolygons(np.sort(np.array(list(kept.tags), np.int64)), part_of(report, 0.85, 0.9))
        members = {way for _, outer, inner in multipolygons for way in outer + inner}
        lacking = np.array(sorted(members.difference(kept.tags)), np.int64)
        for ways in self._ways(part_of(report, 0.9, 0.95), lacking):
            kept.add(ways, _among(ways.ids, lacking))
        nodes = kept.nodes()
        far = self._nodes_numbered(np.unique(nodes.values[~_among(nodes.values, near.ids)]), part_of(report, 0.95, 1.0))
        known = _in_order([near, far, *kept.carried])
        places = np.full((len(nodes.values), 2), np.nan)
        found = _among(nodes.values, known.ids)
        places[found] = known.places[np.searchsorted(known.ids, nodes.values[found])]
        return Extract(kept.tags, nodes, places, multipolygons, spot_tags, spot_places)

    def _nodes_within(self, bounds: Bounds, report: Report) -> tuple[Places, list[Tags], Array]:
        """And the tags and places of those that are spots."""
        found, count = [], 0
        spot_tags: list[Tags] = []
        spot_places = [np.zeros((0, 2))]
        for nodes in self._nodes(report):
            if (inside := bounds.contain(nodes.places)).any():
                if (count := count + int(inside.sum())) > MAX_NODES:
                    raise TooDenseError
                found.append(Places(nodes.ids[inside], nodes.places[inside]))
                spots = np.flatnonzero(inside & nodes.with_keys(SPOT_KEYS))
                spot_tags += nodes.tags(spots)
                spot_places.append(nodes.places[spots])
        return _in_order(found), spot_tags, np.concatenate(spot_places)

    def _nodes_numbered(self, ids: Array, report: Report) -> Places:
        found = []
        for nodes in self._nodes(report, ids):
            wanted = _among(nodes.ids, ids)
            found.append(Places(nodes.ids[wanted], nodes.places[wanted]))
        return _in_order(found)

    def _multipolygons(self, way_ids: Array, report: Report) -> list[Multipolygon]:
        """Those that have any of these ways."""
        found = {}
        for _, block in self._blocks(RELATIONS, report):
            relations = Relations(block)
            members = relations.members
            chosen = np.flatnonzero(members.any(relations.is_way & _among(members.values, way_ids)))
            for index, tags in zip(chosen.tolist(), relations.tags(chosen), strict=True):
                if tags.get("type") == "multipolygon" and is_area(tags, multipolygon=True):
                    found[relations.ids[index]] = Multipolygon(tags, *relations.outer_and_inner(index))
        return list(found.values())

    def _nodes(self, report: Report, ids: Array | None = None) -> Iterator[Nodes]:
        for blob, block in self._blocks(NODES, report, ids):
            groups = [Nodes(block, group) for group in block.groups(NODES)]
            self._note_range(blob, NODES, np.concatenate([nodes.ids for nodes in groups]))
            yield from groups

    def _ways(self, report: Report, ids: Array | None = None) -> Iterator[Ways]:
        for blob, block in self._blocks(WAYS, report, ids):
            ways = Ways(block)
            self._note_range(blob, WAYS, ways.ids)
            yield ways

    def _blocks(self, kind: int, report: Report, ids: Array | None = None) -> Iterator[tuple[Blob, Block]]:
        """Those that hold this kind of thing. With sorted `ids`, only those that may hold any of them."""
        blobs = [blob for blob in self._blobs if self._may_hold(blob, kind, ids)]
        for index, blob in enumerate(blobs):
            report(index / len(blobs))
            block = Block(self._file, blob)
            self._kinds[blob] = block.kinds
            if kind in block.kinds:
                yield blob, block

    def _may_hold(self, blob: Blob, kind: int, ids: Array | None) -> bool:
        if ids is not None and (blob, kind) in self._id_ranges:
            lowest, highest = self._id_ranges[blob, kind]
            return bool(np.searchsorted(ids, lowest) < np.searchsorted(ids, highest, "right"))
        return kind in self._kinds.get(blob, {kind})

    def _note_range(self, blob: Blob, kind: int, ids: Array) -> None:
        if len(ids):
            self._id_ranges[blob, kind] = int(ids.min()), int(ids.max())


class _KeptWays:
    def __init__(self) -> None:
        self.tags: dict[int, Tags] = {}
        self.carried: list[Places] = []  # of nodes whose places stand in the ways themselves
        self._parts = [Lists(np.zeros(0, np.int64), np.zeros(1, np.int64))]
        self._node_count = 0

    def add(self, ways: Ways, wanted: Array) -> None:
        if not wanted.any():
            return
        candidates = np.flatnonzero(wanted & (np.diff(ways.nodes.offsets) >= 2))
        # Files that were joined together may hold a way twice.
        numbered = zip(ways.ids[candidates].tolist(), candidates.tolist(), strict=True)
        new = {number: index for number, index in numbered if number not in self.tags}
        chosen = np.array(list(new.values()), np.int64)
        self.tags.update(zip(new, ways.tags(chosen), strict=True))
        self._parts.append(ways.nodes.chosen(chosen))
        if ways.places:
            self.carried.append(Places(self._parts[-1].values, ways.places.chosen(chosen).values))
        self._node_count += len(self._parts[-1].values)
        if self._node_count > MAX_NODES:
            raise TooDenseError

    def nodes(self) -> Lists:
        lengths = np.concatenate([[0], *(np.diff(part.offsets) for part in self._parts)]).astype(np.int64)
        return Lists(np.concatenate([part.values for part in self._parts]), np.cumsum(lengths))


def _in_order(parts: Sequence[Places]) -> Places:
    """Sorted by number, and without those whose place is unknown."""
    ids = np.concatenate([np.zeros(0, np.int64), *(part.ids for part in parts)])
    places = np.concatenate([np.zeros((0, 2)), *(part.places for part in parts)])
    order = np.argsort(ids, kind="stable")
    order = order[~np.isnan(places[order, 0])]
    return Places(ids[order], places[order])


def _among(ids: Array, sorted_ids: Array) -> Array:
    if not len(sorted_ids):
        return np.zeros(len(ids), bool)
    return np.asarray(sorted_ids.take(np.searchsorted(sorted_ids, ids), mode="clip") == ids)
