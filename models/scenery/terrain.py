"""The land: fine facets near the road, coarse ones out to the horizon, and never above the road."""

from collections.abc import Callable
from dataclasses import dataclass
from math import sqrt
from typing import NamedTuple

import numpy as np

from models.geometry.curves import smoothstep
from models.geometry.material import Material
from models.geometry.mesh import Array, Mesh, blend, graded_sheet, merge, rgb, shade, sheet

from .themes import Theme

CELL_SIZE = 17.0  # m; grows for huge circuits, to keep within MAX_NODES
MAX_NODES = 160_000
TILE = 4  # cells along each side of a tile, which is either one coarse facet or all fine ones
MARGIN = 800.0  # m of land around the circuit
DETAIL_REACH = 100.0  # m from the road within which the facets are fine
# Beyond the margin, rings of ever larger facets carry on into the haze.
APRON = (500.0, 2200.0, 9000.0)  # m from the margin's edge to that of each ring
SEA_DEPTH = 12.0  # m
FREEBOARD = 1.8  # m from the sea up to the lowest road
NOISE_PERIOD = 64  # wavelengths after which `noise_at` repeats
PLACES_AT_ONCE = 256  # bounds the memory that `level_at` takes
UNPAINTED = rgb("#000000")


def noise(shape: tuple[int, ...], wavelength: float, rng: np.random.Generator) -> Array:
    """Smooth random values, mostly within 0..1, that vary over `wavelength` cells."""
    values = rng.random([int(size / wavelength) + 2 for size in shape])
    for axis, size in enumerate(shape):
        values = _interpolate(values, np.arange(size) / wavelength, axis, eased=True)
    return values


def noise_at(x: Array, y: Array, rng: np.random.Generator) -> Array:
    """Like `noise`, on a grid whose lines are given in wavelengths, so that a value does not depend on its bounds."""
    values = rng.random((NOISE_PERIOD, NOISE_PERIOD))
    values = np.pad(values, (0, 1), "wrap")
    for axis, at in enumerate((y, x)):
        values = _interpolate(values, at % NOISE_PERIOD, axis, eased=True)
    return values


@dataclass(frozen=True)
class Terrain:
    origin: Array  # (x, y) of heights[0, 0]
    cell: float
    heights: Array  # rows along Y
    detailed: Array  # bool for each tile
    sea_level: float  # -inf with no sea
    original: "Terrain | None" = None  # the land that this was reshaped from, whose colours and woods it keeps

    @property
    def extent(self) -> Array:
        return np.asarray(np.array(self.heights.shape[::-1]) * self.cell)

    def _in_cells(self, xy: Array) -> Array:
        return np.asarray(np.clip((xy - self.origin) / self.cell, 0, np.array(self.heights.shape[::-1]) - 1.001))

    def covers(self, xy: Array) -> Array:
        return np.asarray(((xy > self.origin) & (xy < self.origin + self.extent - self.cell)).all(axis=-1))

    def is_detailed(self, xy: Array) -> Array:
        tile = (self._in_cells(xy) // TILE).astype(int)
        return np.asarray(self.detailed[tile[..., 1], tile[..., 0]])

    def height(self, xy: Array) -> Array:
        """The height at each point, exactly on the facets that are drawn."""
        cells = self._in_cells(xy)
        east, north = cells[..., 0], cells[..., 1]
        column, row = east.astype(int), north.astype(int)
        step = np.where(self.detailed[row // TILE, column // TILE], 1, TILE)
        column, row = column - column % step, row - row % step
        u, v = (east - column) / step, (north - row) / step
        first, last = self.heights[row, column], self.heights[row + step, column + step]
        # The third corner of the triangle depends on which side of the cell's diagonal the point lies.
        middle = self.heights[row + step * (v > u), column + step * (v <= u)]
        return np.asarray(first + (middle - first) * np.maximum(u, v) + (last - middle) * np.minimum(u, v))

    def nodes(self) -> Array:
        rows, columns = self.heights.shape
        x, y = np.meshgrid(np.arange(columns), np.arange(rows))
        return np.dstack([self.origin[0] + x * self.cell, self.origin[1] + y * self.cell, self.heights])

    def near_mesh(self) -> Mesh:
        """The fine facets, uncoloured. They also collide."""
        return sheet(self.nodes(), UNPAINTED, self.detailed.repeat(TILE, axis=0).repeat(TILE, axis=1))

    def mesh(self, theme: Theme) -> Mesh:
        coarse = np.pad(self.nodes()[::TILE, ::TILE], [(len(APRON),) * 2] * 2 + [(0, 0)], "edge")
        for axis, view in enumerate((coarse, coarse.transpose(1, 0, 2))):
            view[:, : len(APRON), axis] -= APRON[::-1]
            view[:, -len(APRON) :, axis] += APRON
        lowest = np.minimum(coarse[..., 2], np.median((self.original or self).heights))
        inside_apron = np.pad(np.ones(np.add(self.detailed.shape, 1), bool), len(APRON))
        coarse[..., 2] = np.where(inside_apron, coarse[..., 2], lowest)
        far = ~np.pad(self.detailed, len(APRON))
        land = merge([self.near_mesh(), sheet(coarse, UNPAINTED, far)])
        # Low ground is drawn first. From the road it is mostly the nearer, so less is drawn only to be covered.
        land = land.only(np.argsort(land.centres()[:, 2]))
        land = self._painted(land.only(land.triangles[..., 2].max(axis=1) > self.sea_level), theme)
        return merge([land, self._sea(coarse, theme.water)]) if theme.water else land

    def _painted(self, land: Mesh, theme: Theme) -> Mesh:
        rng = np.random.default_rng(1)
        centres = land.centres()
        upright = land.normals()[:, 2]
        original = self.original or self
        # Land that was added to the original mirrors its pattern.
        offset = np.rint((self.origin - original.origin) / self.cell).astype(int)
        size = np.array(original.heights.shape[::-1])
        cells = (self._in_cells(centres[:, :2]).astype(int) + offset) % (2 * size)
        column, row = np.minimum(cells, 2 * size - 1 - cells).T
        patches = noise(original.heights.shape, 70 / self.cell, rng)[row, column]
        colours = blend(
            rgb(theme.land[0], theme.ground), rgb(theme.land[1], theme.ground), smoothstep(0.35, 0.7, patches)
        )
        if theme.lots:
            lots = rng.choice([rgb(code, theme.ground) for code in theme.lots], original.heights.shape)[row, column]
            colours = np.where(self.is_detailed(centres[:, :2])[:, None], lots, colours)
        above = centres[:, 2] - original.heights[original.detailed.repeat(TILE, 0).repeat(TILE, 1).nonzero()].mean()
        if theme.peaks:
            colours = blend(colours, rgb(theme.peaks, Material.GRASS), smoothstep(2.0, 25.0, above))
        strata = 1.0 + 0.1 * np.sin(above * 0.45) if theme.terraced else 1.0
        rock = shade(rgb(theme.rock, Material.ROCK), strata)
        colours = blend(colours, rock, smoothstep(theme.rock_from, theme.rock_from - 0.1, upright))
        if theme.water:
            beach = smoothstep(2.0, 1.2, centres[:, 2] - self.sea_level)
            colours = blend(colours, rgb(theme.shore, Material.SAND), beach)
        colours = shade(colours, rng.uniform(0.975, 1.025, len(colours)))
        return Mesh(land.triangles, np.repeat(colours[:, None], 3, axis=1))

    def _sea(self, coarse: Array, colours: tuple[str, str]) -> Mesh:
        # Fine facets can dip under the sea between coarse corners that are all dry.
        tiles = self.heights[:-1, :-1].reshape(len(self.detailed), TILE, -1, TILE).min(axis=(1, 3))
        lowest = np.minimum.reduce([coarse[1:, 1:], coarse[1:, :-1], coarse[:-1, 1:], coarse[:-1, :-1]])[..., 2]
        wet = (lowest < self.sea_level + 1.0) | np.pad(tiles < self.sea_level, len(APRON))
        depth = smoothstep(0.0, SEA_DEPTH, self.sea_level - coarse[..., 2])
        tint = blend(rgb(colours[0], Material.WATER), rgb(colours[1], Material.WATER), depth)
        surface = np.dstack([coarse[..., :2], np.full(depth.shape, self.sea_level)])
        ripple = np.random.default_rng(2).uniform(0.95, 1.05, depth.shape)
        return graded_sheet(surface, shade(tint, ripple), wet)


class Sea(NamedTuple):
    level: float  # m; -inf if there is none
    coast: float  # the Y near which it begins

    @classmethod
    def beside(cls, anchors: Array, theme: Theme) -> "Sea":
        return cls(float(anchors[:, 2].min()) - FREEBOARD if theme.water else -np.inf, anchors[:, 1].min())


def shape_land(anchors: Array, theme: Theme, level_within: float = 0.0) -> Terrain:
    """Land that passes through the (n, 3) `anchors`, and rises into hills from `level_within` m beyond them."""
    origin = anchors[:, :2].min(axis=0) - MARGIN
    extent = anchors[:, :2].max(axis=0) + MARGIN - origin
    cell = max(CELL_SIZE, sqrt(extent.prod() / MAX_NODES))
    x, y = (origin[axis] + np.arange(int(extent[axis] / cell / TILE) + 2) * cell * TILE for axis in (0, 1))
    coarse_distance, coarse_level = survey(x, y, anchors)
    distance = refine(coarse_distance) - level_within
    rng = np.random.default_rng(len(anchors))

    def waves(metres: float) -> Array:
        return noise(distance.shape, metres / cell, rng)

    sea = Sea.beside(anchors, theme)
    heights = with_relief(refine(coarse_level), distance, y, waves, theme, sea)
    detailed = tiles_to_detail(coarse_distance, cell, level_within)
    return Terrain(origin, cell, without_cracks(heights, detailed), detailed, sea.level)


def survey(x: Array, y: Array, anchors: Array) -> tuple[Array, Array]:
    """At each node of a grid: the distance to the nearest anchor, and the level of the anchors near it."""
    distance, level = np.empty((2, len(y), len(x)))
    across = (x[:, None] - anchors[:, 0]) ** 2
    for row, northing in enumerate(y):
        squared = across + (northing - anchors[:, 1]) ** 2
        distance[row] = np.sqrt(squared.min(axis=1))
        level[row] = _weighted_level(squared, anchors)
    return distance, level


def level_at(xy: Array, anchors: Array) -> Array:
    """The level of the anchors near each place."""
    groups = np.array_split(xy, len(xy) // PLACES_AT_ONCE + 1)
    squares = ((group[:, :1] - anchors[:, 0]) ** 2 + (group[:, 1:] - anchors[:, 1]) ** 2 for group in groups)
    return np.concatenate([_weighted_level(squared, anchors) for squared in squares])


def _weighted_level(squared_distances: Array, anchors: Array) -> Array:
    weights = 1.0 / np.square(squared_distances + 300.0)
    return np.asarray(weights @ anchors[:, 2] / weights.sum(1))


def with_relief(
    level: Array, distance: Array, y: Array, waves: Callable[[float], Array], theme: Theme, sea: Sea
) -> Array:
    """Adds hills, mountains and the sea's bed to a grid of heights whose rows run from `y[0]` to `y[-1]`.

    `waves` gives a grid of noise that varies over so many metres.
    """
    rolling = 0.7 * waves(170) + 0.3 * waves(60)
    ridges = 1.0 - np.abs(2.0 * (0.72 * waves(520) + 0.28 * waves(190)) - 1.0)
    relief = theme.hills * smoothstep(30, 150, distance) * smoothstep(0.2, 0.9, rolling)
    if theme.terraced:
        relief = theme.hills * smoothstep(0.45, 0.55, rolling * smoothstep(25, 75, distance))
    relief += theme.mountains * smoothstep(170, 750, distance) * (0.15 + 0.85 * ridges**2.5)
    if theme.terraced:
        steps, within = np.divmod(relief, 30.0)
        relief = 30.0 * (steps + smoothstep(8.0, 22.0, within))
    heights = level + (relief + 1.6 * waves(25) * smoothstep(22, 50, distance))
    if theme.water:
        inland = np.linspace(y[0], y[-1], len(heights))[:, None] - sea.coast + 50.0 * (waves(260) - 0.5)
        seaward = smoothstep(90 + 0.4 * distance, -10, inland) * smoothstep(20, 50, distance)
        bed = sea.level - SEA_DEPTH * smoothstep(35, 190, distance)
        heights += (bed - 0.6 - heights) * seaward
    return np.asarray(heights)


def tiles_to_detail(coarse_distance: Array, cell: float, level_within: float = 0.0) -> Array:
    near = coarse_distance < DETAIL_REACH + level_within + TILE * (cell - CELL_SIZE)
    return np.asarray(near[1:, 1:] | near[1:, :-1] | near[:-1, 1:] | near[:-1, :-1])


def without_cracks(heights: Array, detailed: Array) -> Array:
    """Puts each fine node that touches a coarse facet on that facet's edge."""
    fine = np.pad(detailed.repeat(TILE, axis=0).repeat(TILE, axis=1), 1)
    interior = fine[1:, 1:] & fine[1:, :-1] & fine[:-1, 1:] & fine[:-1, :-1]
    return np.ascontiguousarray(np.where(interior, heights, refine(heights[::TILE, ::TILE])))


def refine(coarse: Array) -> Array:
    for axis in (0, 1):
        coarse = _interpolate(coarse, np.arange((coarse.shape[axis] - 1) * TILE + 1) / TILE, axis)
    return coarse


def _interpolate(values: Array, at: Array, axis: int, eased: bool = False) -> Array:
    before = np.minimum(at.astype(int), values.shape[axis] - 2)
    share = np.expand_dims(smoothstep(0, 1, at - before) if eased else at - before, 1 - axis)
    return np.asarray(values.take(before, axis) * (1 - share) + values.take(before + 1, axis) * share)
