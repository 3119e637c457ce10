"""Draws the props of a field that have been knocked out of their places."""

import numpy as np
from panda3d.core import LMatrix4f, NodePath

from game.view.rendering.geometry import add_lod_switch, make_node, surface_vertices
from models.geometry.mesh import Array
from models.geometry.squares import smallest_square_at
from physics.prop_field import PropField, displaced_in
from physics.props import resting_matrices

from ..props_view import PropsView
from .view import SquaresView


class FieldPropsView:
    """The squares draw those that are in their places. Any that are not the scenery's, such as cones, are batched."""

    def __init__(
        self, bodies: NodePath, crates: NodePath, field: PropField, squares: SquaresView, reach: float
    ) -> None:
        self._bodies = bodies
        self._field = field
        self._squares = squares
        self._reach = reach
        self._first_extra = squares.scenery.prop_count
        extras = field[self._first_extra :]
        self._extras = PropsView(bodies, crates, extras, reach)
        self._extras_at_rest = resting_matrices(extras)
        self._paths: dict[int, NodePath] = {}
        self._drawn = np.zeros(0, np.float32)
        squares.show_every_prop()

    def update(self, rows: Array) -> None:
        numbers, matrices = displaced_in(rows)
        is_extra = np.array(numbers, int) >= self._first_extra
        if len(self._extras_at_rest):
            extras = self._extras_at_rest.copy()
            extras[np.array(numbers, int)[is_extra] - self._first_extra] = matrices[is_extra]
            self._extras.update(extras)
        numbers = [number for number in numbers if number < self._first_extra]
        matrices = matrices[~is_extra]
        if numbers == list(self._paths) and self._drawn.shape == matrices.shape:
            moved = np.flatnonzero((matrices != self._drawn).any(axis=(1, 2))).tolist()
        else:
            self._set_members(numbers)
            moved = list(range(len(numbers)))
        for row in moved:
            self._paths[numbers[row]].set_mat(LMatrix4f(*matrices[row].ravel().tolist()))
        self._drawn = matrices

    def _set_members(self, numbers: list[int]) -> None:
        changed = self._paths.keys() ^ numbers
        for number in changed:
            if number in self._paths:
                self._paths[number].remove_node()
            else:
                self._paths[number] = path = add_lod_switch(self._bodies, (0.0, 0.0, 0.0), 0.0, self._reach)
                path.attach_new_node(make_node(surface_vertices(self._squares.scenery.loose_prop(number))))
        self._paths = {number: self._paths[number] for number in numbers}
        homes = {smallest_square_at(x, y) for x, y, _ in self._field.positions[list(changed)].tolist()}
        self._squares.set_displaced(frozenset(numbers), homes)
