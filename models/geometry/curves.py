"""Arithmetic on closed curves, held as arrays that wrap around."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from .mesh import Array


def following(values: Array, steps: int = 1) -> Array:
    """Each value's neighbour `steps` further on."""
    steps %= len(values)
    return np.concatenate([values[steps:], values[:steps]])


def closed(values: Array) -> Array:
    """With the first value again at the end."""
    return np.concatenate([values, values[:1]])


def chords(points: Array) -> Array:
    return np.asarray(np.linalg.norm(following(points) - points, axis=1))


def distances(points: Array) -> Array:
    """Along the curve to each point, and then to the first again."""
    return np.concatenate([[0.0], np.cumsum(chords(points))])


def cross(a: Array, b: Array) -> Array:
    return np.asarray(a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0])


def tangents(points: Array) -> Array:
    along = following(points) - following(points, -1)
    return np.asarray(along / (np.linalg.norm(along, axis=1, keepdims=True) + 1e-12))


def turns(points: Array) -> Array:
    """rad that the curve turns left at each point."""
    after = following(points) - points
    before = following(after, -1)
    return np.asarray(np.arctan2(cross(before, after), (before * after).sum(axis=1)))


def curvature(points: Array) -> Array:
    """1/m, left positive."""
    lengths = chords(points)
    return np.asarray(2.0 * turns(points) / (lengths + following(lengths, -1) + 1e-9))


def blur(values: Array, sigma: float) -> Array:
    """A Gaussian of `sigma` samples, along the first axis."""
    gains = np.exp(-2.0 * (np.pi * sigma * np.fft.rfftfreq(len(values))) ** 2)
    return np.asarray(np.fft.irfft((np.fft.rfft(values, axis=0).T * gains).T, len(values), axis=0))


def lowest_within(values: Array, reach: int) -> Array:
    return np.asarray(np.minimum.reduce([following(values, step) for step in range(-reach, reach + 1)]))


def any_within(flags: Array, reach: int) -> Array:
    return np.asarray(~lowest_within(~flags, reach))


def smooth_below(values: Array, reach: int) -> Array:
    """A smooth curve that never rises above `values`."""
    floor = lowest_within(values, reach)
    return np.asarray(np.mean([following(floor, step) for step in range(-reach, reach + 1)], axis=0))


def resample(values: Array, at: Array, known: Array) -> Array:
    """Linear interpolation of each column. `known` ends with the closing distance."""
    return np.column_stack([np.interp(at, known, column) for column in closed(values).T])


def smoothstep(low: float | Array, high: float, values: ArrayLike) -> Array:
    share = np.clip((np.asarray(values) - low) / (high - low), 0.0, 1.0)
    return np.asarray(share * share * (3.0 - 2.0 * share))


def neighbourhoods(queries: Array, points: Array, reach: float) -> Iterator[tuple[Array, Array]]:
    """Groups of query indices, each with the indices of all points within `reach` (and some more).

    Working a map square at a time keeps the cost linear in the length of a track.
    """
    squares = np.floor(queries / (2.0 * reach)).astype(np.int64)
    keys = squares[:, 0] * (1 << 20) + squares[:, 1]
    order = np.argsort(keys, kind="stable")
    x, y = np.ascontiguousarray(points.T)
    for group in np.split(order, np.flatnonzero(np.diff(keys[order])) + 1) if len(order) else ():
        low, high = queries[group].min(axis=0) - reach, queries[group].max(axis=0) + reach
        near = np.flatnonzero((x >= low[0]) & (x <= high[0]) & (y >= low[1]) & (y <= high[1]))
        if len(near):
            yield group, near
