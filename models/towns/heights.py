"""The height of the land, on a square grid."""

import numpy as np
from msgspec import Struct

from models.geometry.mesh import Array

MAX_NODES = 2000  # along each side
MIN_CELL = 1.0  # m
MAX_CELL = 1000.0  # m


class HeightGrid(Struct, frozen=True, eq=False):
    """It is centred on the town's origin."""

    cell: float  # m between nodes
    heights: Array  # (n, n) m above the sea; rows run from south to north, and columns from west to east

    def __post_init__(self) -> None:
        """Raises ValueError, since it may come from a damaged file."""
        if self.heights.ndim != 2 or not 2 <= len(self.heights) == self.heights.shape[1] <= MAX_NODES:
            raise ValueError("the heights are not a square grid")
        if not MIN_CELL <= self.cell <= MAX_CELL:
            raise ValueError("the heights are too near each other, or too far apart")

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
