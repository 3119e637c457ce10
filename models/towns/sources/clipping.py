"""Cuts a line to a square, keeping the numbers of its nodes."""

from collections.abc import Iterator

import numpy as np

from models.geometry.mesh import Array

MIN_PIECE = 0.01  # m; a shorter piece only touches the square


def clip_line(points: Array, nodes: Array, reach: float, new_numbers: Iterator[int]) -> list[tuple[Array, Array]]:
    """The points and nodes of each piece that is within `reach` of both axes.

    A point that is NaN breaks the line. Each cut end takes the next of `new_numbers`.
    """
    inside: Array = np.abs(points).max(axis=1) <= reach
    if inside.all():
        return [(points, nodes)]
    start, step = points[:-1], np.diff(points, axis=0)
    # This is Liang and Barsky's method. A step that is parallel to two sides never meets them.
    with np.errstate(divide="ignore", invalid="ignore"):
        meetings = (np.array([-reach, reach])[:, None, None] - start) / step
    parallel = step == 0.0
    enters = np.where(parallel, np.where(np.abs(start) <= reach, 0.0, 1.0), meetings.min(axis=0)).max(axis=1).clip(0, 1)
    leaves = np.where(parallel, 1.0, meetings.max(axis=0)).min(axis=1).clip(0, 1)
    kept = np.flatnonzero((inside[:-1] & inside[1:]) | ((leaves - enters) * np.hypot(*step.T) > MIN_PIECE))
    if not len(kept):
        return []
    pieces = []
    for run in np.split(kept, np.flatnonzero((np.diff(kept) > 1) | ~inside[kept[1:]]) + 1):
        first, last = run[0], run[-1]
        piece, numbers = points[first : last + 2].copy(), nodes[first : last + 2].copy()
        if not inside[first]:
            piece[0], numbers[0] = start[first] + enters[first] * step[first], next(new_numbers)
        if not inside[last + 1]:
            piece[-1], numbers[-1] = start[last] + leaves[last] * step[last], next(new_numbers)
        pieces.append((piece.clip(-reach, reach), numbers))
    return pieces
