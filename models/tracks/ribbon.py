"""A strip that is swept along the road, at any level of detail."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from models.geometry import curves
from models.geometry.mesh import Array, Mesh, merge, polygon, sheet

MAX_FINE_COLUMN_WIDTH = 1.2  # m; where the road twists, wider columns are split


class Ribbon(NamedTuple):
    grid: Array  # (samples + 1, columns, 3)
    colours: Array  # (samples, columns - 1, CHANNELS)
    outline: tuple[int, ...]  # the columns that the distant level of detail keeps
    built: Array  # bool: whether it exists from each sample to the next
    dish: Array | None = None  # (samples, 3) for the road itself: which way it curves between columns, and how much

    def mesh(self, rows: Array) -> Mesh:
        """`rows` are sample indices. They may be fractional, and the mesh is finer between those that are."""
        whole = rows.astype(int)
        fine = np.diff(rows) < 1.0
        colours = self.colours[whole[:-1]]
        built = self.built[whole[:-1]]
        if not (fine & built).any():
            return sheet(self.grid[whole], colours, built[:, None])
        grid = curves.cubic(self.grid[:-1], rows)
        widths = np.linalg.norm(np.diff(grid[:-1][fine], axis=1), axis=2).max(axis=0)
        pieces = np.ceil(widths / MAX_FINE_COLUMN_WIDTH).astype(int) if self.dish is not None else 1
        # Each piece has the column that it was split from, and the share of the way across it at which it begins.
        column = np.arange(len(widths)).repeat(pieces)
        share = (np.arange(len(column)) - np.searchsorted(column, column)) / np.bincount(column)[column]
        across = grid[:, column + 1] - grid[:, column]
        split = grid[:, column] + across * share[:, None]
        if self.dish is not None:
            sag = 0.5 * (across**2).sum(axis=2) * share * (1.0 - share)
            split -= curves.cubic(self.dish, rows)[:, None] * sag[..., None]
        return merge(
            [
                sheet(grid, colours, (built & ~fine)[:, None]),
                sheet(np.concatenate([split, grid[:, -1:]], axis=1), colours[:, column], (built & fine)[:, None]),
            ]
        )

    def distant(self, stride: int, where: Array) -> Mesh:
        """A coarse mesh, with only every `stride`th sample. It covers only the samples where `where` is true."""
        grid = self.grid[::stride, self.outline]
        steps = np.arange(len(grid) - 1)
        # Colours come from the first and the last sample of a step in turn, so that stripes still alternate.
        rows = stride * steps + (stride - 1) * (steps % 2)
        colours = self.colours[rows][:, [(left + right - 1) // 2 for left, right in pairwise(self.outline)]]
        return sheet(grid, colours, (self.built & where).reshape(-1, stride).all(axis=1, keepdims=True))

    def caps(self) -> Mesh:
        """Polygons that close each end of it. Its cross-section must be convex."""
        ends = np.flatnonzero(self.built != curves.following(self.built, -1))
        return merge(polygon(self.grid[end], self.colours[end, 0]).two_sided() for end in ends)
