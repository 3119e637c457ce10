"""Arithmetic over a graph whose edges are given as two arrays of node numbers."""

from collections.abc import Callable

import numpy as np

from models.geometry.mesh import Array
from models.geometry.neighbours import spans

NEGLIGIBLE = 1e-3  # m


class Graph:
    def __init__(self, count: int, first: Array, second: Array) -> None:
        sources = np.concatenate([first, second])
        order = np.argsort(sources, kind="stable")
        self.count = count
        self._targets = np.concatenate([second, first])[order]
        self._edges = np.tile(np.arange(len(first)), 2)[order]
        self._starts = np.searchsorted(sources[order], np.arange(count + 1))

    def neighbours(self, nodes: Array) -> tuple[Array, Array, Array]:
        """For each edge from any of those nodes: the index into `nodes`, the node that it leads to, and its number."""
        owner, entry = spans(self._starts[nodes], self._starts[nodes + 1])
        return owner, self._targets[entry], self._edges[entry]

    def envelope(self, values: Array, falls: Array, raised: Array | None = None) -> Array:
        """The least values that are at least these, and that fall along each edge by no more than `falls` allows.

        If the values obeyed that until some nodes were `raised`, only their surroundings need be looked at.
        """
        result = values.astype(float)
        changed = np.arange(self.count) if raised is None else raised
        while len(changed):
            owner, target, edge = self.neighbours(changed)
            offered = result[changed[owner]] - falls[edge]
            higher = offered > result[target] + NEGLIGIBLE
            np.maximum.at(result, target[higher], offered[higher])
            changed = np.unique(target[higher])
        return result


def connected_parts(count: int, first: Array, second: Array) -> Array:
    """For each node, the lowest number among the nodes that it is connected to."""
    labels = np.arange(count)
    while (differing := labels[first] != labels[second]).any():
        first, second = first[differing], second[differing]
        ends = labels[first], labels[second]
        np.minimum.at(labels, np.maximum(*ends), np.minimum(*ends))
        while not np.array_equal(labels, shortened := labels[labels]):
            labels = shortened
    return labels


def conjugate_gradients(
    product: Callable[[Array], Array], diagonal: Array, wanted: Array, guess: Array, tolerance: float, max_steps: int
) -> Array:
    """Solves `product(x) = wanted` for a symmetric, positive definite matrix with that diagonal.

    It stops once no unknown would need to move by `tolerance` to satisfy its own equation.
    """
    solution = guess.copy()
    residual = wanted - product(solution)
    direction = scaled = residual / diagonal
    size = (residual * scaled).sum()
    for _ in range(max_steps):
        if np.abs(scaled).max() < tolerance:
            break
        response = product(direction)
        step = size / (direction * response).sum()
        solution += step * direction
        residual -= step * response
        scaled = residual / diagonal
        previous_size, size = size, (residual * scaled).sum()
        direction = scaled + (size / previous_size) * direction
    return solution
