"""Runs a `PropField` in the Bullet world."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from panda3d.bullet import BulletWorld
from panda3d.core import LVecBase3, Point3, Vec3

from .prop_field import DISPLACED_DISTANCE, FIELD_ROWS, PropField, field_snapshot
from .props import MAX_FALL, Cell, Props, SavedProps, cell_of, prop_shape, resting_matrices, unpacked_indices
from .saving import plain_vector
from .settings import GRAVITY, Prop

# Beyond this many displaced props, the earliest that no car is near are put back. It bounds the size of a save.
MAX_LEFT_LYING = FIELD_ROWS - 32


def make_props(world: BulletWorld, props: Sequence[Prop], spread_out: bool) -> Props:
    return FieldProps(world, props) if isinstance(props, PropField) else Props(world, props, spread_out)


class FieldProps(Props):
    """A prop has a body only while a car is near it, or once it is displaced.

    Bullet wakes whatever a car passes closely, and a lamp post on a hill would then topple untouched. So a prop has
    no weight until it is displaced.
    """

    def __init__(self, world: BulletWorld, field: PropField) -> None:
        super().__init__(world, (), spread_out=True)
        self._props = self._field = field
        self._shapes = {(shape, size): prop_shape(shape, size) for shape, size, _ in field.kinds}
        # For each displaced prop, the earliest first: the position by which it is listed in `_near`.
        self._displaced: dict[int, tuple[float, float, float]] = {}
        self._row_of: dict[int, int] | None = None  # in `_rows`; None when that is to be made afresh
        self._rows = field_snapshot([], np.zeros((0, 4, 4), np.float32))

    def attach_near(self, position: LVecBase3) -> None:
        for index in self._wanted_in(cell_of(position)):
            if index not in self._in_world:
                self._attach(index)
            elif index not in self._displaced:
                self._release_if_moved(index)

    def detach_distant(self, cars: Sequence[LVecBase3]) -> None:
        wanted = {index for position in cars for index in self._wanted_in(cell_of(position))}
        listed = self._displaced.copy()
        for index, path in list(self._in_world.items()):
            if index not in self._displaced:
                self._release_if_moved(index)
            if index in self._displaced:
                self._displaced[index] = plain_vector(path.get_pos())
                fallen = path.get_z() < self._field.positions[index, 2] - MAX_FALL
                if fallen or not (path.node().is_active() or index in wanted):
                    self._world.remove(self._in_world.pop(index).node())
                    self._row_of = None
            elif index not in wanted:
                self._world.remove(self._in_world.pop(index).node())
                del self._made[index]
        self._bodies = [path.node() for path in self._in_world.values()]
        if (excess := len(self._displaced) - MAX_LEFT_LYING) > 0:
            self._put_back(excess, wanted, cars)
        if self._displaced != listed:
            self._list_displaced()

    def write(self, matrices: NDArray[np.float32], buffer_moves: int, after_gap: bool) -> None:
        previous = self._rows
        moving = self._row_of is None
        if self._row_of is None:
            shown = list(self._displaced)[-FIELD_ROWS:]
            self._row_of = {index: row for row, index in enumerate(shown)}
            poses = np.array([self._made[index].get_mat() for index in shown], np.float32)
            previous = self._rows = field_snapshot(shown, poses.reshape(-1, 4, 4))
        else:
            for index in self._row_of.keys() & self._in_world.keys():
                path = self._in_world[index]
                if after_gap or path.node().is_active():
                    if not moving:
                        self._rows, moving = previous.copy(), True
                    self._rows[self._row_of[index], :, :3] = np.asarray(path.get_mat())[:, :3]
        if moving or not self._settled:
            self.moves += 1
        if buffer_moves != self.moves:
            matrices[0], matrices[1] = previous, self._rows
        self._settled = not moving

    def save(self) -> SavedProps:
        return super().save()._replace(moved_cells=tuple(self._displaced.items()))

    def matrices_between(self, earlier: SavedProps, later: SavedProps) -> list[NDArray[np.float32]]:
        indices = [index for index, _ in later.moved_cells]
        return [field_snapshot(indices, self._saved_matrices(saved, indices)) for saved in (earlier, later)]

    def restore(self, world: BulletWorld, saved: SavedProps) -> None:
        self._displaced = dict(saved.moved_cells)
        self._list_displaced()
        self._row_of = None
        self._restore_bodies(world, saved)

    def _wanted_in(self, cell: Cell) -> list[int]:
        standing = [index for index in self._field.first_placed_near(cell) if index not in self._displaced]
        return standing + self._near.get(cell, [])

    def _attach(self, index: int) -> None:
        super()._attach(index)
        if index not in self._displaced:
            self._made[index].node().set_gravity(Vec3.zero())

    def _release_if_moved(self, index: int) -> None:
        path = self._in_world[index]
        if not path.node().is_active():
            return
        if (path.get_pos() - Point3(*self._field.positions[index])).length() > DISPLACED_DISTANCE:
            path.node().set_gravity(Vec3(0.0, 0.0, -GRAVITY))
            self._displaced[index] = plain_vector(path.get_pos())
            self._list_in_cells(index, self._displaced[index])
            self._row_of = None

    def _put_back(self, count: int, wanted: set[int], cars: Sequence[LVecBase3]) -> None:
        homes_in_reach = {index for position in cars for index in self._field.first_placed_near(cell_of(position))}
        in_use = wanted | homes_in_reach | self._in_world.keys()
        for index in [index for index in self._displaced if index not in in_use][:count]:
            del self._displaced[index], self._made[index]
            self._row_of = None

    def _list_displaced(self) -> None:
        self._near = defaultdict(list)
        for index, position in self._displaced.items():
            self._list_in_cells(index, position)

    def _saved_matrices(self, saved: SavedProps, indices: list[int]) -> NDArray[np.float32]:
        made = np.frombuffer(saved.matrices, np.float32).reshape(-1, 4, 4)
        known = dict(zip(unpacked_indices(saved.made), made, strict=True))
        rows = [known[index] if index in known else resting_matrices([self._field[index]])[0] for index in indices]
        return np.array(rows, np.float32).reshape(-1, 4, 4)
