"""A strip that is swept along the road, at any level of detail."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from models.geometry import curves
from models.geometry.mesh import Array, Mesh, merge, polygon, sheet

FINE_COLUMN = 1.2  # m across, at most, where the road twists


class Ribbon(NamedTuple):
    grid: Array  # (samples + 1, columns, 3)
    colours: Array  # (samples, columns - 1, CHANNELS)
    outline: tuple[int, ...]  # the columns that matter from afar
    built: Array  # bool, from each sample to the next
    dish: Array | None = None  # (samples, 3) for the road itself: which way it curves between columns, and how much

    def mesh(self, rows: Array) -> Mesh:
        """`rows` are samples, and may fall between them."""
        whole, fine = rows.astype(int), np.diff(rows) < 1.0
        colours, built = self.colours[whole[:-1]], self.built[whole[:-1]]
        if not (fine & built).any():
            return sheet(self.grid[whole], colours, built[:, None])
        grid = curves.cubic(self.grid[:-1], rows)
        widths = np.linalg.norm(np.diff(grid[:-1][fine], axis=1), axis=2).max(axis=0)
        column = np.arange(len(widths)).repeat(
            np.ceil(widths / FINE_COLUMN).astype(int) if self.dish is not None else 1
        )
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
        """With only every `stride`th sample, and only `where` that flag is set."""
        grid = self.grid[::stride, self.outline]
        steps = np.arange(len(grid) - 1)
        rows = stride * steps + (stride - 1) * (steps % 2)  # uneven, so that stripes stay stripes
        colours = self.colours[rows][:, [(left + right - 1) // 2 for left, right in pairwise(self.outline)]]
        return sheet(grid, colours, (self.built & where).reshape(-1, stride).all(axis=1, keepdims=True))

    def caps(self) -> Mesh:
        """Closes each end of it, if its cross-section is convex."""
        ends = np.flatnonzero(self.built != curves.following(self.built, -1))
        return merge(polygon(self.grid[end], self.colours[end, 0]).two_sided() for end in ends)
