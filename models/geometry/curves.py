"""Arithmetic on curves, held as arrays that wrap around unless a function is told that they are not `closed`."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from .mesh import Array

# `nearest` looks at least this far, because a few large groups of points are quicker to search than many small ones.
MIN_SEARCH_RADIUS = 60.0  # m


def following(values: Array, steps: int = 1) -> Array:
    """Each value's neighbour `steps` further on."""
    steps %= len(values)
    return np.concatenate([values[steps:], values[:steps]])


def closed(values: Array) -> Array:
    """With the first value again at the end."""
    return np.concatenate([values, values[:1]])


def chords(points: Array) -> Array:
    """The straight distance from each point to the next."""
    return np.asarray(np.linalg.norm(following(points) - points, axis=1))


def distances(points: Array) -> Array:
    """The distance along the curve to each point, followed by the length of the whole closed curve."""
    return np.concatenate([[0.0], np.cumsum(chords(points))])


def cross(a: Array, b: Array) -> Array:
    return np.asarray(a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0])


def tangents(points: Array, closed: bool = True) -> Array:
    along = following(points) - following(points, -1) if closed else np.gradient(points, axis=0)
    return np.asarray(along / (np.linalg.norm(along, axis=1, keepdims=True) + 1e-12))


def turns(points: Array) -> Array:
    """The angle that the curve turns left at each point, in radians."""
    after = following(points) - points
    before = following(after, -1)
    return np.asarray(np.arctan2(cross(before, after), (before * after).sum(axis=1)))


def curvature(points: Array, closed: bool = True) -> Array:
    """The curvature at each point, in 1/m, left positive."""
    lengths = chords(points)
    bends = 2.0 * turns(points) / (lengths + following(lengths, -1) + 1e-9)
    return np.asarray(bends if closed else np.pad(bends[1:-1], 1))


def blur(values: Array, sigma: float, closed: bool = True) -> Array:
    """A Gaussian blur of `sigma` samples, along the first axis. The ends of an open curve stay where they are."""
    if not closed:
        padding = int(6.0 * sigma) + 8
        padded = np.pad(values, [(padding, padding)] + [(0, 0)] * (values.ndim - 1), "reflect", reflect_type="odd")
        return blur(padded, sigma)[padding:-padding]
    gains = np.exp(-2.0 * (np.pi * sigma * np.fft.rfftfreq(len(values))) ** 2)
    return np.asarray(np.fft.irfft((np.fft.rfft(values, axis=0).T * gains).T, len(values), axis=0))


def lowest_within(values: Array, reach: int) -> Array:
    """A sliding minimum over `reach` samples each way."""
    return np.asarray(np.minimum.reduce([following(values, step) for step in range(-reach, reach + 1)]))


def any_within(flags: Array, reach: int) -> Array:
    """Whether any flag is set within `reach` samples each way."""
    return np.asarray(~lowest_within(~flags, reach))


def smooth_below(values: Array, reach: int) -> Array:
    """A smooth curve that never rises above `values`."""
    floor = lowest_within(values, reach)
    return np.asarray(np.mean([following(floor, step) for step in range(-reach, reach + 1)], axis=0))


def resample(values: Array, at: Array, known: Array) -> Array:
    """Interpolates each column linearly at the distances `at`. `known` is as `distances` returns it."""
    return np.column_stack([np.interp(at, known, column) for column in closed(values).T])


def evenly(points: Array, count: int, closed: bool = True) -> Array:
    """`count` evenly spaced points on the polyline through `points`. Columns after X and Y are interpolated too."""
    known = distances(points[:, :2])
    length = known[-1] if closed else known[-2]
    return resample(points, np.linspace(0.0, length, count, endpoint=not closed), known)


def cubic(values: Array, at: Array) -> Array:
    """A Catmull-Rom curve through the rows of `values`, at fractional indices."""
    index = np.floor(at).astype(int)
    t = (at - index).reshape(-1, *[1] * (values.ndim - 1))
    before, start, end, after = (values[(index + step) % len(values)] for step in (-1, 0, 1, 2))
    bend = (t - 1.0) * ((1.0 - t) * (before - 2.0 * start + end) + t * (start - 2.0 * end + after))
    return np.asarray(start + t * (end - start + 0.5 * bend))


def runs(flags: Array) -> list[tuple[int, int]]:
    """(first, one past the last) of each stretch that is true. One that wraps round ends beyond the length."""
    starts = np.flatnonzero(flags & ~following(flags, -1))
    ends = np.flatnonzero(flags & ~following(flags)) + 1
    if len(ends) and ends[0] <= starts[0]:
        ends = np.append(ends[1:], ends[0] + len(flags))
    return [(0, len(flags))] if flags.all() else list(zip(starts.tolist(), ends.tolist(), strict=True))


def middles(flags: Array) -> Array:
    """The middle index of each stretch that is true, without wrapping round."""
    bounds = np.flatnonzero(np.diff(flags.astype(int), prepend=0, append=0)).reshape(-1, 2)
    return np.asarray(bounds.sum(axis=1) // 2)


def smoothstep(low: float | Array, high: float | Array, values: ArrayLike) -> Array:
    share = np.clip((np.asarray(values) - low) / (high - low), 0.0, 1.0)
    return np.asarray(share * share * (3.0 - 2.0 * share))


def neighbourhoods(queries: Array, points: Array, reach: float) -> Iterator[tuple[Array, Array]]:
    """Groups of query indices, each with the indices of all points within `reach` (and some more).

    Working one grid cell at a time keeps the cost linear in the length of a track.
    """
    if not len(queries):
        return
    cells = np.floor(queries / (2.0 * reach)).astype(np.int64)
    keys = cells[:, 0] * (1 << 20) + cells[:, 1]
    order = np.argsort(keys, kind="stable")
    x, y = np.ascontiguousarray(points.T)
    starts = np.append(0, np.flatnonzero(np.diff(keys[order])) + 1)
    ordered = queries[order]
    boxes = np.hstack([np.minimum.reduceat(ordered, starts) - reach, np.maximum.reduceat(ordered, starts) + reach])
    for (start, end), (west, south, east, north) in zip(pairwise([*starts, len(order)]), boxes, strict=True):
        (near,) = ((x >= west) & (x <= east) & (y >= south) & (y <= north)).nonzero()
        if len(near):
            yield order[start:end], near


def nearest(queries: Array, points: Array, reach: float) -> tuple[Array, Array]:
    """For each (x, y) or (x, y, z), the index of the nearest point and the distance to it.

    Where no point is within `reach`, the distance is infinite and the index means nothing.
    """
    index = np.zeros(len(queries), int)
    distance = np.full(len(queries), np.inf)
    for group, near in neighbourhoods(queries[:, :2], points[:, :2], max(reach, MIN_SEARCH_RADIUS)):
        squared = sum((queries[group, axis, None] - points[near, axis]) ** 2 for axis in range(queries.shape[1]))
        index[group] = near[np.argmin(squared, axis=1)]
        distance[group] = np.sqrt(np.min(squared, axis=1))
    return index, np.where(distance <= reach, distance, np.inf)
