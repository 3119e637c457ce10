"""Writes made-up maps as dense as a city's centre: 22 km of street and 1,100 buildings in each square kilometre."""

import math
import random
from collections.abc import Iterator
from itertools import pairwise, product
from pathlib import Path

import numpy as np
import osmium

from models.towns.sources.projection import Projection

CENTRE = (46.5, 8.5)  # degrees
BLOCK = 90.0  # m between streets
PLOT = 23.0  # m between the houses of a block
STEPS = 3  # stretches of street along each side of a block
BLOCKS_PER_WAY = 3
RIVER_HALF_WIDTH = 22.0  # m
# A real file's numbers follow the order of mapping, so a place's nodes are scattered through it in short runs.
RUN = 64
ID_STEP = 997  # which spreads them as widely as real ones
L_SHAPE = ((-1, -1), (1, -1), (1, 0.2), (0.2, 0.2), (0.2, 1), (-1, 1))
BOX = ((-1, -1), (1, -1), (1, 1), (-1, 1))

Point = tuple[float, float]


class City:
    """A warped grid of streets, with main roads, a river and its bridges, parks, paths, trees and lamps."""

    def __init__(self, size: float) -> None:
        self.size = size
        self.nodes: dict[Point, int] = {}
        self.node_tags: dict[int, str] = {}
        self.ways: list[tuple[str, list[int]]] = []  # tags are written as in osmium's OPL format
        self._random = random.Random(1)
        self._last = math.ceil(0.5 * size / BLOCK)
        self._add_streets()
        reach = self._last * BLOCK
        banks = [(x, 0.5 * BLOCK - RIVER_HALF_WIDTH) for x in np.arange(-reach, reach + 1, BLOCK / STEPS).tolist()]
        self._add_outline("natural=water", banks + [(x, BLOCK - y) for x, y in reversed(banks)])
        for column, row in product(range(-self._last, self._last), repeat=2):
            if row != 0:
                self._add_block((column + 0.5) * BLOCK, (row + 0.5) * BLOCK)

    def points(self) -> np.ndarray:
        x, y = np.array(list(self.nodes)).T
        return np.column_stack([x + 25.0 * np.sin(y / 170.0), y + 25.0 * np.sin(x / 210.0)])

    def _add_streets(self) -> None:
        cuts = sorted({*range(-self._last, self._last, BLOCKS_PER_WAY), 0, 1, self._last})
        for line, (start, end) in product(range(-self._last, self._last + 1), pairwise(cuts)):
            kind = _street_kind(line)
            along = [step * BLOCK / STEPS for step in range(start * STEPS, end * STEPS + 1)]
            self._add_way(f"highway={kind},name=Row{line}", [(x, line * BLOCK) for x in along])
            if start != 0 or line % 3 == 0:
                bridge = ",bridge=yes,layer=1" if start == 0 else ""
                self._add_way(f"highway={kind},name=Lane{line}{bridge}", [(line * BLOCK, y) for y in along])

    def _add_block(self, x: float, y: float) -> None:
        self.node_tags[self._node((x - 39.0, y))] = "highway=street_lamp"
        self.node_tags[self._node((x, y + 38.0))] = "natural=tree"
        if self._random.random() < 0.03:
            self._add_outline("leisure=park", [(x + 36.0 * east, y + 36.0 * north) for east, north in BOX])
            self._add_way("highway=footway", [(x - 36.0, y - 36.0), (x + 4.0, y), (x + 36.0, y + 36.0)])
            return
        for column, row in product((-1, 0, 1), repeat=2):
            wide, deep = self._random.uniform(7.0, 11.5), self._random.uniform(7.0, 11.5)
            shape = self._random.choice((BOX, L_SHAPE))
            tags = self._random.choice(("building=yes", "building=house", "building=apartments,building:levels=5"))
            self._add_outline(tags, [(x + column * PLOT + wide * u, y + row * PLOT + deep * v) for u, v in shape])

    def _add_outline(self, tags: str, points: list[Point]) -> None:
        self._add_way(tags, [*points, points[0]])

    def _add_way(self, tags: str, points: list[Point]) -> None:
        self.ways.append((tags, [self._node(point) for point in points]))

    def _node(self, point: Point) -> int:
        return self.nodes.setdefault(point, len(self.nodes))


def write_map(path: Path, city: City, copies: int = 1) -> Path:
    """The first copy of the city is at CENTRE, and the others lie round it. The path's ending gives the format."""
    text = path.with_name("map.opl")
    with text.open("w", encoding="ascii") as file:
        file.writelines(_lines(city, copies))
    with osmium.SimpleWriter(path) as writer:
        osmium.apply(text, writer)
    text.unlink()
    return path


def write_heights(folder: Path) -> Path:
    """Hills of 60 m, in SRTM's finer format."""
    waves = np.sin(np.arange(3601) / 14.0)
    path = folder / f"N{int(CENTRE[0]):02}E{int(CENTRE[1]):03}.hgt"
    path.write_bytes((400.0 + 30.0 * np.outer(waves, waves)).astype(">i2").tobytes())
    return path


def _street_kind(line: int) -> str:
    if line % 6 == 0:
        return "secondary,lanes=2"
    return "residential,oneway=yes" if line % 5 == 0 else "residential"


def _lines(city: City, copies: int) -> Iterator[str]:
    reach = math.isqrt(copies)
    spots = sorted(product(range(-reach, reach + 1), repeat=2), key=lambda spot: max(map(abs, spot)))[:copies]
    points = city.points()

    def number(index: int, copy: int) -> int:
        return ((index // RUN * copies + copy) * RUN + index % RUN + 1) * ID_STEP

    for start, (copy, spot) in product(range(0, len(points), RUN), enumerate(spots)):
        places = Projection(*CENTRE).to_degrees(points[start : start + RUN] + np.array(spot) * (city.size + 2 * BLOCK))
        for index, (latitude, longitude) in enumerate(places.tolist(), start):
            yield f"n{number(index, copy)} T{city.node_tags.get(index, '')} x{longitude:.7f} y{latitude:.7f}\n"
    for start, copy in product(range(0, len(city.ways), RUN), range(copies)):
        for index, (tags, nodes) in enumerate(city.ways[start : start + RUN], start):
            yield f"w{number(index, copy)} T{tags} N{','.join(f'n{number(node, copy)}' for node in nodes)}\n"
