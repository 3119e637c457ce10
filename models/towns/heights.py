"""The height of the land, on a square grid."""

import numpy as np
from msgspec import Struct

from models.geometry.mesh import Array


class HeightGrid(Struct, frozen=True, eq=False):
    """It is centred on the town's origin."""

    cell: float  # m between nodes
    heights: Array  # (n, n) m above the sea; rows run from south to north, and columns from west to east

    @property
    def lines(self) -> Array:
        """The X of each column, which is also the Y of each row."""
        count = len(self.heights)
        return np.asarray((np.arange(count) - 0.5 * (count - 1)) * self.cell)

    def at(self, xy: Array) -> Array:
        """Interpolated. Beyond the grid, the height at its edge carries on."""
        last = len(self.heights) - 1
        cells = np.clip(xy / self.cell + 0.5 * last, 0.0, last)
        corner = np.minimum(cells.astype(int), last - 1)
        column, row = corner[..., 0], corner[..., 1]
        east, north = cells[..., 0] - column, cells[..., 1] - row
        lower, upper = (
            self.heights[row + step, column] * (1.0 - east) + self.heights[row + step, column + 1] * east
            for step in (0, 1)
        )
        return np.asarray(lower * (1.0 - north) + upper * north)
