"""The squares of a quadtree over the map, and finding what lies in each."""

from typing import NamedTuple

import numpy as np

from .mesh import Array

SMALLEST_SIZE = 96.0  # m
TOP_LEVEL = 3
GRID_BITS = 8  # The tree reaches half of 2 to this power of the smallest squares each way from the origin.
_HALF_GRID = 1 << GRID_BITS - 1
# Each number with a zero put between its bits. Two of them interleave to give a place along the Z-order curve.
_SPREAD = np.array([int(f"{number:b}", 4) for number in range(1 << GRID_BITS)], np.uint16)


class Square(NamedTuple):
    level: int  # 0 for the smallest; each level doubles the size
    column: int  # its west edge, in multiples of its size
    row: int  # its south edge, likewise

    @property
    def size(self) -> float:
        return SMALLEST_SIZE * (1 << self.level)

    @property
    def middle(self) -> tuple[float, float]:
        return (self.column + 0.5) * self.size, (self.row + 0.5) * self.size

    def quarters(self) -> list["Square"]:
        return [
            Square(self.level - 1, 2 * self.column + east, 2 * self.row + north) for north in (0, 1) for east in (0, 1)
        ]

    def reaches_within(self, half_width: float) -> bool:
        """Whether it overlaps the square round the origin that reaches so many metres each way."""
        return max(map(abs, self.middle)) - 0.5 * self.size < half_width


def top_squares(half_width: float) -> list[Square]:
    count = int(np.ceil(half_width / Square(TOP_LEVEL, 0, 0).size))
    return [Square(TOP_LEVEL, column, row) for row in range(-count, count) for column in range(-count, count)]


def smallest_square_at(x: float, y: float) -> Square:
    return Square(0, int(x // SMALLEST_SIZE), int(y // SMALLEST_SIZE))


class SquareIndex:
    """Places are sorted along the Z-order curve, on which those in any one square are consecutive."""

    def __init__(self, places: Array) -> None:
        cells = np.floor_divide(places[:, :2], SMALLEST_SIZE).clip(-_HALF_GRID, _HALF_GRID - 1).astype(np.int16)
        keys = _SPREAD[cells[:, 0] + _HALF_GRID] | _SPREAD[cells[:, 1] + _HALF_GRID] << 1
        self._order = np.argsort(keys, kind="stable").astype(np.int32)
        self._starts = np.concatenate([[0], np.cumsum(np.bincount(keys, minlength=1 << 2 * GRID_BITS))])

    def within(self, square: Square) -> Array:
        """The indices of the places in it."""
        column, row = ((number << square.level) + _HALF_GRID for number in (square.column, square.row))
        first = int(_SPREAD[column] | _SPREAD[row] << 1)
        return self._order[self._starts[first] : self._starts[first + 4**square.level]]
