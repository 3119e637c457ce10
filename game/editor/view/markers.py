"""Draws the handles of points, props and landmarks in one batch, so that thousands stay cheap."""

from collections.abc import Sequence

import numpy as np

from game.ui.canvas import Pen
from game.ui.palette import ACCENT, INK, Rgba
from models.geometry.mesh import Array

DEFAULT_SIDES = 8


def draw_handles(
    pen: Pen, spots: Array, selected: Sequence[int], colour: Rgba, radius: float, sides: int = DEFAULT_SIDES
) -> None:
    """Where handles would overlap, only some are drawn."""
    apart = _thinned(pen, spots, 2.4 * radius)
    corners = np.exp(2j * np.pi * np.arange(sides) / sides).view(float).reshape(-1, 2)
    fan = corners[[(0, corner, corner + 1) for corner in range(1, sides - 1)]]
    chosen = _thinned(pen, spots[list(selected)], radius)
    layers = (
        (apart, radius + 1.6, INK),
        (apart, radius, colour),
        (chosen, radius + 3.4, INK),
        (chosen, radius + 1.8, ACCENT),
    )
    pen.triangles(
        np.concatenate([(where[:, None, None] + fan * size).reshape(-1, 3, 2) for where, size, _ in layers]),
        np.concatenate([np.tile(tint, (len(where) * len(fan), 1)) for where, _, tint in layers]),
    )


def _thinned(pen: Pen, spots: Array, cell: float) -> Array:
    """Keeps the spots that are on the screen, and only one in each grid square of size `cell`."""
    seen = spots[((spots > 0.0) & (spots < (pen.width, pen.height))).all(axis=1)]
    cells = seen // cell @ (1, 1j)  # as complex numbers, so that `unique` compares both coordinates at once
    return np.asarray(seen[np.unique(cells, return_index=True)[1]])
