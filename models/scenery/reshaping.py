"""Reshapes land for a road that has moved, as far from the change as it must and no further."""

from itertools import count
from math import ceil

import numpy as np

from models.geometry.curves import smoothstep
from models.geometry.mesh import Array

from .terrain import (
    FREEBOARD,
    MARGIN,
    MAX_NODES,
    TILE,
    Sea,
    Terrain,
    noise_at,
    refine,
    survey,
    tiles_to_detail,
    with_relief,
    without_cracks,
)
from .themes import Theme

MIN_MARGIN = 450.0  # m of land beyond the road, short of which more is added
BORDER_WIDTH = 300.0  # m over which the original land's edge blends into added land
MAX_GROWN_NODES = 2 * MAX_NODES
MAX_ANCHORS = 2500  # a longer road is surveyed from fewer of its samples, to bound the time
MIN_FREEBOARD = 0.8  # m; the sea is lowered only for a road that comes closer to it than this
# The land is left alone for a road that has moved less than the first of these, and fully reshaped from the second.
SHIFT_RANGE = (2.5, 12.0)  # m
# The land is wholly new within the first distance of a moved road, and wholly old beyond the second.
NEW_WITHIN = 40.0  # m
OLD_BEYOND = 125.0  # m
# Where the road is far above or below the old land, the slope between them takes more room than that.
RUN_PER_RISE = 2.0  # m for each m


def can_reshape(land: Terrain, xy: Array) -> bool:
    """Whether the land can grow to surround those places. Its cells keep their size, so it cannot grow without end."""
    return bool(np.prod(land.heights.shape + TILE * _tiles_to_add(land, xy).sum(axis=1)) <= MAX_GROWN_NODES)


def reshaped(land: Terrain, sea: Sea, places: Array, shifts: Array, theme: Theme) -> Terrain:
    """`places` are the (n, 3) samples of the road as it is now, and `shifts` how far each is from the old road."""
    padding = _tiles_to_add(land, places[:, :2])
    origin = land.origin - padding[::-1, 0] * TILE * land.cell
    old_detail = np.pad(land.detailed, padding)
    x, y = (origin[axis] + np.arange(old_detail.shape[1 - axis] * TILE + 1) * land.cell for axis in (0, 1))
    nodes = np.dstack(np.meshgrid(x, y))
    old = land.height(nodes)

    if (lowest := float(places[:, 2].min())) < sea.level + MIN_FREEBOARD:
        # The sea's bed sinks with it, so that the coast stays where it was.
        old -= (sea.level - lowest + FREEBOARD) * smoothstep(sea.level + 1.0, sea.level - 0.6, old)
        sea = sea._replace(level=lowest - FREEBOARD)

    anchors = places[:: ceil(len(places) / MAX_ANCHORS)]
    coarse_distance, coarse_level = survey(x[::TILE], y[::TILE], anchors)
    seeds = count()

    def waves(metres: float) -> Array:
        return noise_at(x / metres, y / metres, np.random.default_rng(next(seeds)))

    new = with_relief(refine(coarse_level), refine(coarse_distance), y, waves, theme, sea)
    outside = np.maximum(land.origin - nodes, nodes - (land.origin + land.extent - land.cell)).max(axis=2)
    old += (new - old) * smoothstep(0.0, BORDER_WIDTH, outside)

    moved = shifts > SHIFT_RANGE[0]
    weights = _weights(x, y, old, places[moved], smoothstep(*SHIFT_RANGE, shifts[moved]))
    # Only a moved road adds fine facets. The rest would add or drop one as its samples slid along it.
    detailed = old_detail | (tiles_to_detail(coarse_distance, land.cell) & _tiles_with(weights > 0.0))
    heights = without_cracks(old + (new - old) * weights, detailed)
    return Terrain(origin, land.cell, heights, detailed, sea.level, original=land)


def _tiles_to_add(land: Terrain, xy: Array) -> Array:
    """As `np.pad` takes them: before and after, for the rows and then for the columns."""
    margins = np.array([xy.min(axis=0) - land.origin, land.origin + land.extent - xy.max(axis=0)]).T[::-1]
    return np.where(margins < MIN_MARGIN, np.ceil((MARGIN - margins) / (TILE * land.cell)), 0).astype(int)


def _weights(x: Array, y: Array, old: Array, places: Array, strengths: Array) -> Array:
    """The share of the new land at each node."""
    weights = np.zeros_like(old)
    cell = x[1] - x[0]
    for (east, north, z), strength in zip(places.tolist(), strengths.tolist(), strict=True):
        depth = abs(_between_nodes(old, (east - x[0]) / cell, (north - y[0]) / cell) - z)
        reach = min(max(OLD_BEYOND, NEW_WITHIN + RUN_PER_RISE * depth), MARGIN)
        columns = slice(*x.searchsorted((east - reach, east + reach)))
        rows = slice(*y.searchsorted((north - reach, north + reach)))
        share = strength * smoothstep(reach, NEW_WITHIN, np.hypot(x[columns] - east, y[rows, None] - north))
        np.maximum(weights[rows, columns], share, out=weights[rows, columns])
    return weights


def _between_nodes(heights: Array, column: float, row: float) -> float:
    corners = heights[int(row) : int(row) + 2, int(column) : int(column) + 2]
    return float((1.0 - row % 1.0, row % 1.0) @ corners @ (1.0 - column % 1.0, column % 1.0))


def _tiles_with(flags: Array) -> Array:
    """For each tile, whether any of its nodes is flagged."""
    rows, columns = np.array(flags.shape) // TILE
    return np.asarray(flags[:-1, :-1].reshape(rows, TILE, columns, TILE).any(axis=(1, 3)))
