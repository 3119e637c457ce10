"""Goes through a PBF file of any size with osmium, keeping little of it in memory."""

from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import osmium
import shapely
from osmium.filter import KeyFilter, TagFilter
from osmium.osm import NODE, RELATION, WAY, osm_entity_bits

from models.geometry.mesh import Array

from ..map import Tags
from .polygons import known
from .projection import Bounds
from .reporting import Report
from .tags import SPOT_KEYS

BATCH = 5000  # ways between reports
# osmium does not say how far through a file it is, so that is estimated from the number of ways.
TYPICAL_BYTES_PER_WAY = 60
# The table of nodes is about twice as large as the map. For a larger map than this it goes in a temporary file, which
# osmium keeps open until the process ends.
MAX_BYTES_IN_MEMORY = 30_000_000

Place = tuple[float, float]
"""Degrees of latitude and longitude."""


class MapWay(NamedTuple):
    tags: Tags
    nodes: list[int]
    places: Array  # (n, 2) degrees of latitude and longitude; NaN for a node that the file lacks


class Multipolygon(NamedTuple):
    tags: Tags
    outer: list[int]  # the numbers of ways, which the file may lack
    inner: list[int]


class MapFile:
    """Nodes, ways and relations may come in any order. Damage raises RuntimeError or ValueError."""

    def __init__(self, path: Path) -> None:
        self._file = osmium.io.File(str(path), "pbf")
        self._size = path.stat().st_size
        self._shapes = osmium.geom.WKBFactory()

    def bounds(self) -> Array | None:
        """The south-west and north-east corners in degrees, if the header gives them."""
        box = osmium.FileProcessor(self._file).header.box()
        return (
            np.array([[corner.lat, corner.lon] for corner in (box.bottom_left, box.top_right)]) if box.valid() else None
        )

    def lines(self, report: Report, *filters: osmium.BaseHandler) -> Iterator[tuple[Array, Array]]:
        """The ways' numbers and shapes, a batch at a time. A shape's x is its longitude."""
        shaped = ((way.id, self._shape(way)) for way in self._ways(report, *filters))
        while batch := list(islice(shaped, BATCH)):
            numbers, shapes = zip(*batch, strict=True)
            yield np.array(numbers), shapely.from_wkb(shapes)

    def ways(self, is_wanted: Callable[[osmium.osm.Way], bool], report: Report) -> Iterator[tuple[int, MapWay]]:
        """Any that has fewer than two nodes is passed over."""
        for way in self._ways(report):
            if is_wanted(way) and len(nodes := list(way.nodes)) >= 2:
                yield way.id, MapWay(dict(way.tags), [node.ref for node in nodes], self._places(nodes))

    def multipolygons(self, way_numbers: Collection[int]) -> list[Multipolygon]:
        """Those that have any of these ways. A way with no role counts as outer."""
        found = {}  # files that were joined together may hold one twice
        for relation in self._things(RELATION, TagFilter(("type", "multipolygon"))):
            is_inner = {member.ref: member.role == "inner" for member in relation.members if member.type == "w"}
            if any(number in way_numbers for number in is_inner):
                outer = [number for number, inside in is_inner.items() if not inside]
                inner = [number for number, inside in is_inner.items() if inside]
                found[relation.id] = Multipolygon(dict(relation.tags), outer, inner)
        return list(found.values())

    def spots(self, bounds: Bounds) -> Iterator[tuple[Tags, Place]]:
        for node in self._things(NODE, KeyFilter(*SPOT_KEYS)):
            location = node.location
            if location.valid():
                latitude, longitude = location.lat, location.lon
                if bounds.meet(longitude, latitude, longitude, latitude):
                    yield dict(node.tags), (latitude, longitude)

    def _things(self, kind: osm_entity_bits, *handlers: osmium.BaseHandler) -> Iterator[Any]:
        """Each is valid only until the next is taken."""
        processor = osmium.FileProcessor(self._file, kind)
        for handler in handlers:
            processor.with_filter(handler)
        return iter(processor)

    def _ways(self, report: Report, *filters: osmium.BaseHandler) -> Iterator[osmium.osm.Way]:
        for seen, way in enumerate(self._things(WAY, *filters, *self._locators)):
            if seen % BATCH == 0:
                report(min(seen * TYPICAL_BYTES_PER_WAY / self._size, 1.0))
            yield way

    @cached_property
    def _locators(self) -> list[osmium.BaseHandler]:
        """What gives a way the places of its nodes, unless the file's ways carry their own."""
        if any(node.location.valid() for way in islice(self._things(WAY), 1) for node in way.nodes):
            return []
        table = "sparse_mem_array" if self._size <= MAX_BYTES_IN_MEMORY else "sparse_file_array"
        locator = osmium.NodeLocationsForWays(osmium.index.create_map(table))
        locator.ignore_errors()
        with osmium.io.Reader(self._file, NODE) as reader:
            osmium.apply(reader, locator)
        return [locator]

    @cached_property
    def _new_nodes(self) -> dict[int, osmium.osm.Location]:
        """An editor gives negative numbers to what it has not yet uploaded, and osmium's table ignores those."""
        return {node.id: node.location for node in self._things(NODE) if node.id < 0}

    def _places(self, nodes: Iterable[osmium.osm.NodeRef]) -> Array:
        locations = (self._new_nodes.get(node.ref, node.location) if node.ref < 0 else node.location for node in nodes)
        return np.array([(each.lat, each.lon) if each.valid() else (np.nan, np.nan) for each in locations]).reshape(
            -1, 2
        )

    def _shape(self, way: osmium.osm.Way) -> bytes:
        """As WKB."""
        try:
            return bytes.fromhex(self._shapes.create_linestring(way))
        except (osmium.InvalidLocationError, RuntimeError):  # it lacks some nodes, or has only one
            places = known(self._places(way.nodes))
            # A line needs two points, so the last is repeated.
            return shapely.LineString(np.concatenate([places, places[-1:]])[:, ::-1]).wkb
