"""The ground as it is drawn: its own triangles from near by, and ever fewer from afar."""

import numpy as np

from models.geometry.mesh import Array, Mesh, merge, sheet
from models.geometry.squares import SMALLEST_SIZE, Square, SquareIndex

from ..ground import CARRIAGEWAY, GRID_CELL, KERB_HEIGHT, Cover, Storey
from ..heights import HeightGrid
from ..site import Site
from .palette import Palette

SKIRT_DEPTH = 12.0  # m that a wall hangs from the edge of a grid, to hide the gap between it and its neighbour
SKIRT_LEAN = 0.7  # m outwards for each metre down, so that it is lit much as the land is
# A street's colour counts for this much of its area in a coarse cell, since trees and houses hide it from afar.
STREET_WEIGHT = 0.5
# For each Cover:
SEEN_FROM_NEAR = ~np.isin(list(Cover), [Cover.BED])
SEEN_FROM_AFAR = ~np.isin(list(Cover), [Cover.BED, Cover.KERB, Cover.VERGE])
DROPS = np.where(np.isin(list(Cover), CARRIAGEWAY), 0.0, KERB_HEIGHT).astype(np.float32)  # m
CLUSTER = (8.0, 8.0, 4.0)  # m; the corners in each box of this size become one in the rough ground
EDGE_CLUSTER = (0.5, 0.5, 4.0)  # m, likewise
CELL_KEYS = (1 << 40, 1 << 20, 1)  # which turn a box's three numbers into one
ROUGH_DROP = 0.15  # m, so that no gap shows to a camera on a finer square


def flat_shaded(triangles: Array, colours: Array) -> Mesh:
    return Mesh(triangles, np.broadcast_to(colours[:, None], (len(colours), 3, colours.shape[1])))


def skirt(grid: Array, colours: Array, outwards: float = SKIRT_LEAN) -> Mesh:
    """Hangs from the rim of a (rows, columns, 3) grid, with the colours of the cells along it."""
    sides = []
    for turns, (east, north) in enumerate(((0, -1), (1, 0), (0, 1), (-1, 0))):
        rim, rim_colours = np.rot90(grid, turns)[0], np.rot90(colours, turns)[0]
        sides.append(sheet([rim + SKIRT_DEPTH * np.array([outwards * east, outwards * north, -1.0]), rim], rim_colours))
    return merge(sides)


class DrawnGround:
    def __init__(self, site: Site, palette: Palette) -> None:
        self._ground = ground = site.ground
        self._palette = palette
        self._vertices = ground.vertices.astype(np.float32)
        extent = float(np.abs(self._vertices[:, :2]).max())
        self.half_width = SMALLEST_SIZE * max(1, round(extent / SMALLEST_SIZE))
        first, second, third = (self._vertices.take(corner, axis=0) for corner in ground.triangles.T)
        centres = (first + second + third) / 3.0
        # A wall along the very edge belongs to the square inside it.
        centres[:, :2].clip(0.1 - self.half_width, self.half_width - 0.1, out=centres[:, :2])
        self._index = SquareIndex(centres)
        second -= first
        third -= first
        areas = np.abs(second[:, 0] * third[:, 1] - second[:, 1] * third[:, 0])
        areas[(ground.storeys != Storey.LAND) | (ground.covers == Cover.BED)] = 0.0
        self.heights, self._colours = self._coarsened(site.land, centres, areas)

    def exact(self, square: Square) -> Mesh:
        chosen = self._within(square, SEEN_FROM_NEAR)
        return self._coloured(chosen, self._corners(chosen))

    def without_kerbs(self, square: Square) -> Mesh:
        return self._coloured(*self._flush(square))

    def rough(self, square: Square) -> Mesh:
        """Corners that are close together become one, except on the square's edge, where it meets its neighbours."""
        chosen, corners = self._flush(square)
        corners = corners.reshape(-1, 3)
        on_edge = np.abs(corners[:, :2] - square.middle).max(axis=1) > 0.5 * square.size - 0.01
        cells = np.rint(corners / np.where(on_edge[:, None], EDGE_CLUSTER, CLUSTER)).astype(np.int64)
        _, cluster, sizes = np.unique(2 * (cells @ CELL_KEYS) + on_edge, return_inverse=True, return_counts=True)
        middles = np.column_stack([np.bincount(cluster, axis, len(sizes)) / sizes for axis in corners.T])
        middles[:, 2] -= ROUGH_DROP
        triangles = cluster.reshape(-1, 3)
        kept = (triangles != triangles[:, (1, 2, 0)]).all(axis=1)
        return self._coloured(chosen[kept], middles.astype(np.float32)[triangles[kept]])

    def coarse(self, square: Square, step: int) -> Mesh:
        """With a quad for every `step` cells each way."""
        lines = self.heights.lines
        columns, rows = (
            np.flatnonzero(np.abs(lines - middle) < 0.5 * square.size + 1.0)[::step] for middle in square.middle
        )
        grid = np.dstack([*np.meshgrid(lines[columns], lines[rows]), self.heights.heights[np.ix_(rows, columns)]])
        colours = self._colours[np.ix_(rows[:-1], columns[:-1])]
        return merge([sheet(grid, colours), skirt(grid, colours)])

    def rim(self) -> Mesh:
        """Hides the gap between the ground's edge and the land beyond."""
        lines = self.heights.lines
        return skirt(np.dstack([*np.meshgrid(lines, lines), self.heights.heights - 0.5]), self._colours)

    def _flush(self, square: Square) -> tuple[Array, Array]:
        """The land is let down to the streets. Being the lower, it shows no gap to a camera on an exact square."""
        chosen = self._within(square, SEEN_FROM_AFAR)
        corners = self._corners(chosen)
        corners[..., 2] -= DROPS[self._ground.covers[chosen], None]
        return chosen, corners

    def _within(self, square: Square, wanted_covers: Array) -> Array:
        chosen = self._index.within(square)
        return np.asarray(chosen[wanted_covers[self._ground.covers[chosen]]])

    def _corners(self, chosen: Array) -> Array:
        return self._vertices.take(self._ground.triangles[chosen], axis=0)

    def _coloured(self, chosen: Array, corners: Array) -> Mesh:
        bare, ground = Mesh(corners, corners), self._ground
        colours = self._palette.of_ground(
            ground.covers[chosen], ground.storeys[chosen], bare.centres(), bare.normals()[:, 2]
        )
        return flat_shaded(corners, colours)

    def _coarsened(self, land: HeightGrid, centres: Array, areas: Array) -> tuple[HeightGrid, Array]:
        """The height at each node of the grid, and the colour of each cell."""
        count = round(2 * self.half_width / GRID_CELL)
        covers = self._ground.covers
        column, row = ((centres[:, :2] + self.half_width) / GRID_CELL).astype(np.int32).clip(0, count - 1).T
        cells = row * count + column
        lines = (np.arange(count) + 0.5) * GRID_CELL - self.half_width
        middles = np.dstack(np.meshgrid(lines, lines)).reshape(-1, 2)
        # A speck of open land in each cell stands in where there is no triangle, as in a lake made of a few large ones.
        speck = 1e-3
        total = np.bincount(cells, areas, count**2) + speck
        levels = (np.bincount(cells, areas * centres[:, 2], count**2) + speck * land.at(middles)) / total
        shares: Array = np.bincount(cells * len(Cover) + covers, areas, count**2 * len(Cover)).reshape(-1, len(Cover))
        shares[:, : Cover.SQUARE] *= STREET_WEIGHT
        shares[:, Cover.GRASS] += speck
        commonest = shares.argmax(axis=1)

        def round_nodes(values: Array) -> Array:
            padded = np.pad(values.reshape(count, count), 1, "edge")
            return np.stack([padded[1:, 1:], padded[1:, :-1], padded[:-1, 1:], padded[:-1, :-1]])

        around, wet = round_nodes(levels), round_nodes(commonest == Cover.WATER)
        heights = np.where(wet.any(axis=0), around.min(axis=0), around.mean(axis=0))
        rise = np.hypot(*np.gradient(levels.reshape(count, count), GRID_CELL)).ravel()
        colours = self._palette.of_land(commonest, middles, 1.0 / np.hypot(1.0, rise))
        return HeightGrid(GRID_CELL, heights), colours.reshape(count, count, -1)
