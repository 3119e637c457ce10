"""Finds which of many points are near which, in time that grows only with the number found."""

import numpy as np

from .mesh import Array

ROW_KEYS = 1 << 24  # more than the cells in any row of the grid


def spans(starts: Array, stops: Array) -> tuple[Array, Array]:
    """All the numbers in each `range(start, stop)`, after the index of the range that each came from."""
    counts = stops - starts
    owner = np.repeat(np.arange(len(counts)), counts)
    return owner, np.arange(len(owner)) + (starts - (np.cumsum(counts) - counts))[owner]


def least_in_each(groups: Array, values: Array) -> Array:
    """For each group that has any values, the index of its least."""
    order = np.lexsort((values, groups))
    return np.asarray(order[np.diff(groups[order], prepend=-1) != 0])


def pairs_within(first: Array, second: Array, reach: float) -> tuple[Array, Array, Array]:
    """The indices into two arrays of (x, y) of each pair that is less than `reach` apart, and their distance.

    Any Z is ignored.
    """
    first_keys, second_keys = (
        np.floor(each[:, :2] / reach).astype(np.int64) @ (1, ROW_KEYS) for each in (first, second)
    )
    order = np.argsort(second_keys, kind="stable")
    keys = second_keys[order]
    found = []
    for row in (-ROW_KEYS, 0, ROW_KEYS):
        ours, theirs = spans(np.searchsorted(keys, first_keys + row - 1), np.searchsorted(keys, first_keys + row + 2))
        theirs = order[theirs]
        distance = np.hypot(first[ours, 0] - second[theirs, 0], first[ours, 1] - second[theirs, 1])
        near = distance < reach
        found.append((ours[near], theirs[near], distance[near]))
    ours, theirs, distance = map(np.concatenate, zip(*found, strict=True))
    return ours, theirs, distance
