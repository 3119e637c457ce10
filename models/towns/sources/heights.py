"""Samples the heights of the land round a town, whatever their source."""

import numpy as np

from models.geometry.mesh import Array

from ..heights import HeightGrid
from ..map import HORIZON_MARGIN
from .projection import Projection

CELL = 30.0  # m between the nodes of the grid, which is about as fine as any source
LOWEST_LAND = -450.0  # m; SRTM marks a void with a far lower number
HIGHEST_LAND = 9000.0  # m


def grid_places(projection: Projection, size: float) -> Array:
    """(n, n, 2) latitudes and longitudes, at which a town's heights are wanted."""
    each_way = int(np.ceil((0.5 * size + HORIZON_MARGIN) / CELL))
    lines = CELL * np.arange(-each_way, each_way + 1)
    return projection.to_degrees(np.stack(np.meshgrid(lines, lines), axis=-1))


def interpolated(samples: Array, rows: Array, columns: Array) -> Array:
    """Bilinear. Samples that are NaN are passed over, and the result is NaN where all four are."""
    rows, columns = rows.clip(0, samples.shape[0] - 1), columns.clip(0, samples.shape[1] - 1)
    row = np.minimum(rows.astype(int), samples.shape[0] - 2)
    column = np.minimum(columns.astype(int), samples.shape[1] - 2)
    total, weights = np.zeros(rows.shape), np.zeros(rows.shape)
    for down, across in np.ndindex(2, 2):
        sample = samples[row + down, column + across]
        weight = (1.0 - np.abs(rows - row - down)) * (1.0 - np.abs(columns - column - across)) * ~np.isnan(sample)
        total += weight * np.nan_to_num(sample)
        weights += weight
    return np.asarray(total / np.where(weights > 0.0, weights, np.nan))


def height_grid(heights: Array) -> HeightGrid:
    """Of the heights at `grid_places`, of which some must be known. Those that are NaN are filled in from their rim."""
    heights = heights.copy()
    while (void := np.isnan(heights)).any():
        padded = np.pad(heights, 1, constant_values=np.nan)
        beside = np.stack([padded[:-2, 1:-1], padded[2:, 1:-1], padded[1:-1, :-2], padded[1:-1, 2:]])[:, void]
        counts = (~np.isnan(beside)).sum(axis=0)
        heights[void] = np.nansum(beside, axis=0) / np.where(counts > 0, counts, np.nan)
    return HeightGrid(CELL, heights)
