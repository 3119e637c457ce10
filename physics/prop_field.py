"""Tens of thousands of loose objects, of which only those near a car or out of place cost anything."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import Any, NamedTuple, overload

import numpy as np
from numpy.typing import NDArray

from .settings import Prop, PropShape

CELL_SIZE = 7.0  # m; a spread-out prop is in the world while a car is in its cell of the grid, or the next
ROW_KEYS = 1 << 20  # more than the cells in any row of the grid
# A snapshot has a matrix for this many of a field's props: the latest to be displaced. The others are in their places.
FIELD_ROWS = 192
DISPLACED_DISTANCE = 0.02  # m from its first place
# A matrix's last column says nothing of a pose. In a field's snapshot, its first entry is the prop's index plus one.
_NUMBER = (..., 0, 3)


class PropKind(NamedTuple):
    shape: PropShape
    size: float  # m
    mass: float  # kg


class PropField(Sequence[Prop]):
    """A list of props, held as arrays. Each is held upright in its place until something moves it."""

    def __init__(
        self, kinds: Sequence[PropKind], kind_of: NDArray[Any], positions: NDArray[Any], headings: NDArray[Any]
    ) -> None:
        self.kinds = kinds
        self.positions = positions
        self._kind_of = kind_of
        self._headings = headings
        keys = np.floor_divide(positions[:, :2], CELL_SIZE).astype(np.int64) @ (1, ROW_KEYS)
        order = np.argsort(keys, kind="stable")
        self._keys: list[int] = keys[order].tolist()
        self._order: list[int] = order.tolist()

    def __len__(self) -> int:
        return len(self.positions)

    @overload
    def __getitem__(self, index: int) -> Prop: ...
    @overload
    def __getitem__(self, index: slice) -> list[Prop]: ...
    def __getitem__(self, index: int | slice) -> Prop | list[Prop]:
        if isinstance(index, slice):
            return [self[each] for each in range(len(self))[index]]
        x, y, z = self.positions[index].tolist()
        shape, size, mass = self.kinds[self._kind_of[index]]
        return Prop(shape, size, mass, (x, y, z), float(self._headings[index]))

    def first_placed_near(self, cell: tuple[float, float]) -> list[int]:
        """The indices of those whose first place is in that cell of the grid, or the next."""
        middle = int(cell[0]) + int(cell[1]) * ROW_KEYS
        found = []
        for key in (middle - ROW_KEYS, middle, middle + ROW_KEYS):
            found += self._order[bisect_left(self._keys, key - 1) : bisect_left(self._keys, key + 2)]
        return found


def snapshot_rows(props: Sequence[Prop]) -> int:
    """How many matrices a snapshot has for those props."""
    return FIELD_ROWS if isinstance(props, PropField) else len(props)


def field_snapshot(indices: Sequence[int] | NDArray[Any], matrices: NDArray[np.float32]) -> NDArray[np.float32]:
    """Given the displaced props, the latest last, and their matrices."""
    rows = np.zeros((FIELD_ROWS, 4, 4), np.float32)
    used = rows[: len(indices)]
    used[:] = matrices[-FIELD_ROWS:]
    used[_NUMBER] = np.add(indices[-FIELD_ROWS:], 1)
    return rows


def displaced_in(rows: NDArray[np.float32]) -> tuple[list[int], NDArray[np.float32]]:
    """What `field_snapshot` was given."""
    matrices = rows[rows[_NUMBER] > 0.0]
    indices = (matrices[_NUMBER].astype(int) - 1).tolist()
    matrices[_NUMBER] = 0.0
    return indices, matrices
