"""The lie of the land, and how it is brought to meet the streets."""

from math import ceil

import numpy as np
import shapely

from models.geometry.curves import smoothstep
from models.geometry.mesh import Array
from models.towns.ground import KERB_HEIGHT
from models.towns.heights import HeightGrid
from models.towns.map import HORIZON_MARGIN, TownMap
from models.towns.street import StreetKind

from .surface import StreetSurface

CELL = 12.0  # m
SMOOTHING = 2.0  # cells; it takes out the creases between a survey's points
EARTHWORKS_SPREAD = 1.2  # cells over which the land follows a street up or down
# A street has the land's full say where its samples are this dense, as they are along a lone street.
FULL_SAY_DENSITY = 0.25  # samples in a cell
VERGE_WIDTH = 0.6  # m beyond a pavement that are level with it
BANK_WIDTH = 7.0  # m beyond a pavement at which the land no longer takes that street's own height
SEA_LEVEL = 0.0  # m
MIN_HEIGHT_OVER_SEA = 1.5  # m
MAX_COAST_GRADE = 0.5  # of the land as it rises from the sea
SEA_BED = -6.0  # m
HORIZON_CELL = 48.0  # m


def blurred(grid: Array, sigma: float) -> Array:
    """A Gaussian blur of `sigma` cells."""
    reach = ceil(3.0 * sigma)
    weights = np.exp(-0.5 * (np.arange(-reach, reach + 1) / sigma) ** 2)
    weights /= weights.sum()
    for _ in range(2):
        padded = np.pad(grid, ((reach, reach), (0, 0)), "edge")
        grid = np.sum([weight * padded[shift : shift + len(grid)] for shift, weight in enumerate(weights)], axis=0).T
    return grid


def sea_of(town_map: TownMap) -> shapely.Geometry | None:
    parts = [area.polygon for area in town_map.areas if area.tags.get("water") == "sea"]
    return shapely.union_all(parts) if parts else None


def natural_land(town_map: TownMap, reach: float, cell: float = CELL) -> HeightGrid:
    """Out to `reach` m from the origin. It is dry everywhere: the sea is cut out of it later."""
    count = 2 * ceil(reach / cell) + 1
    grid = HeightGrid(cell, np.zeros((count, count)))
    heights = town_map.heights.at(_nodes(grid)) if town_map.heights else grid.heights
    at_sea = _is_at_sea(town_map, grid)
    if at_sea.any():
        # A survey's points are too far apart to show a coast, so they would leave every quay high in the air.
        heights = np.minimum(heights, SEA_LEVEL + MAX_COAST_GRADE * cell * (_cells_from(at_sea) - 1.0))
    heights = blurred(heights, SMOOTHING * CELL / cell)
    return HeightGrid(cell, np.maximum(heights, SEA_LEVEL + MIN_HEIGHT_OVER_SEA) if at_sea.any() else heights)


def land_to_the_horizon(town_map: TownMap) -> HeightGrid:
    land = natural_land(town_map, 0.5 * town_map.size + HORIZON_MARGIN, HORIZON_CELL)
    return HeightGrid(land.cell, np.where(_is_at_sea(town_map, land), SEA_BED, land.heights))


def _is_at_sea(town_map: TownMap, grid: HeightGrid) -> Array:
    sea = sea_of(town_map)
    if sea is None:
        return np.zeros(grid.heights.shape, bool)
    shapely.prepare(sea)
    mapped = 0.5 * town_map.size + HORIZON_MARGIN - 1.0
    lines = grid.lines.clip(-mapped, mapped)
    return np.asarray(shapely.contains_xy(sea, lines, lines[:, None]))


def _cells_from(flags: Array) -> Array:
    """For each cell of a square grid, how far the nearest flagged one is."""
    index = np.arange(len(flags), dtype=np.float32)
    squares = (index[:, None] - index) ** 2
    squared = np.where(flags, np.float32(0.0), np.float32(np.inf))
    for _ in range(2):
        squared = np.array([(row + squares).min(axis=1) for row in squared]).T
    return np.sqrt(squared, dtype=float)


class Earthworks:
    """The land once the streets are in it."""

    def __init__(self, land: HeightGrid, surface: StreetSurface) -> None:
        self._surface = surface
        self.rows = np.flatnonzero(surface.samples.layer == 0)  # the samples on the ground
        self.street_rows = self.rows[surface.samples.kind[self.rows] != StreetKind.RAILWAY]
        xy = surface.samples.xy[self.rows]
        edges = np.append(land.lines, land.lines[-1] + land.cell) - 0.5 * land.cell
        density, lift = (
            blurred(np.histogram2d(xy[:, 1], xy[:, 0], (edges, edges), weights=weights)[0], EARTHWORKS_SPREAD)
            for weights in (None, surface.heights[self.rows] - land.at(xy))
        )
        self._land = HeightGrid(land.cell, land.heights + lift / np.maximum(density, FULL_SAY_DENSITY))

    def heights(self, xy: Array) -> tuple[Array, Array]:
        """The land's height at each place, and the metres from there to the back of the nearest pavement.

        On a street, it is that of the top of its kerbs.
        """
        nearest, gap = self._surface.nearest(xy, self.rows)
        gap -= self._surface.samples.pavement[nearest]
        heights = self._land.at(xy)
        near = np.flatnonzero(gap < BANK_WIDTH)
        street = self._surface.height_beside(xy[near], nearest[near])
        # Between two samples, the edge of a street is a little further from either than its half width.
        heights[near] += (street - heights[near]) * smoothstep(BANK_WIDTH, 1.0 + VERGE_WIDTH, gap[near])
        return heights + KERB_HEIGHT, gap


def _nodes(grid: HeightGrid) -> Array:
    return np.dstack(np.meshgrid(grid.lines, grid.lines))
