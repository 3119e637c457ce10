"""Chooses the square of a map that becomes the town, where the player has not."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from models.formats.files import FileError
from models.geometry.mesh import Array

from ..map import MAX_SIZE, MIN_SIZE
from .limits import DEFAULT_SIZE
from .projection import Projection

SIZE_STEP = 50.0  # m; a chosen size is a multiple of this
STRAY_SHARE = 0.02  # of the streets' ends on each side, which may be those of long roads that leave the extract
CELLS = 8  # along each side of the squares whose streets are counted
CENTRE_DECIMALS = 5  # of a degree, which is about a metre


class Square(NamedTuple):
    projection: Projection
    size: float  # m
    is_part: bool = False  # it was chosen out of a larger map


def choose_square(
    centre: tuple[float, float] | None, size: float | None, bounds: Array | None, street_ends: Callable[[], Array]
) -> Square:
    """`bounds` has the corners that the file claims, if any. Raises FileError."""
    if centre and size:
        return Square(Projection(*centre), size)
    if bounds is not None and (whole := _round(bounds, centre, size)):
        return whole
    if centre and bounds is not None:
        return Square(Projection(*centre), DEFAULT_SIZE)
    ends = street_ends()
    if not len(ends):
        raise FileError("there are no streets in it")
    middle = Projection(*ends[len(ends) // 2].tolist())
    points = middle.to_metres(ends)
    for stray in (0.0, STRAY_SHARE):
        # Whatever is mapped beside the outermost streets belongs to the town too.
        corners = np.quantile(points, [stray, 1.0 - stray], axis=0) + SIZE_STEP * np.array([[-1.0], [1.0]])
        if whole := _round(middle.to_degrees(corners), centre, size):
            return whole
    if centre:
        return Square(Projection(*centre), DEFAULT_SIZE)
    return Square(_rounded(_densest(ends, size or DEFAULT_SIZE)), size or DEFAULT_SIZE, is_part=True)


def _round(corners: Array, centre: tuple[float, float] | None, size: float | None) -> Square | None:
    """The square that holds both corners, if a town can be that large or `size` is."""
    first = Projection(*corners[0].tolist())
    projection = Projection(*centre) if centre else _rounded(first.to_degrees(0.5 * first.to_metres(corners[1])))
    needed = SIZE_STEP * math.ceil(2.0 * np.abs(projection.to_metres(corners)).max() / SIZE_STEP)
    if not 0.0 < needed <= (size or MAX_SIZE + SIZE_STEP):
        return None
    return Square(projection, size or min(max(needed, MIN_SIZE), MAX_SIZE))


def _densest(places: Array, size: float) -> Array:
    """The middle of the places in the square of this size that has most of them."""
    middle = Projection(*places[len(places) // 2].tolist())
    cell = size / CELLS
    # Far from its centre a sinusoidal projection shears a square, but keeps its area.
    cells = np.floor(middle.to_metres(places) / cell).astype(np.int64)
    cells -= cells.min(axis=0)
    width = int(cells[:, 0].max()) + CELLS + 1
    keys = cells[:, 1] * width + cells[:, 0]
    occupied, counts = np.unique(keys, return_counts=True)
    before = np.concatenate([[0], np.cumsum(counts)])
    totals = np.zeros(len(occupied), np.int64)
    for row in range(-CELLS // 2, CELLS // 2 + 1):
        west = occupied + row * width - CELLS // 2
        totals += before[np.searchsorted(occupied, west + CELLS, "right")] - before[np.searchsorted(occupied, west)]
    best = Projection(*places[np.argmax(keys == occupied[totals.argmax()])].tolist())
    points = best.to_metres(places)
    return best.to_degrees(points[(np.abs(points) <= 0.5 * size).all(axis=1)].mean(axis=0))


def _rounded(place: Array) -> Projection:
    return Projection(*place.round(CENTRE_DECIMALS).tolist())
