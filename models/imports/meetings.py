"""Finds where a line comes near itself. The line has a sample every SAMPLE_SPACING."""

from typing import NamedTuple

import numpy as np

from models.geometry import curves
from models.geometry.mesh import Array

from .smoothing import SAMPLE_SPACING

BLOCK_SAMPLES = 8  # samples that are first tested together
BLOCKS_AT_A_TIME = 10_000  # pairs of them, to bound the memory
MIN_PARALLEL_COSINE = 0.7  # of the angle between two stretches that run together
MAX_DROPOUT = 8  # samples for which a meeting may be lost in the noise


class Approaches(NamedTuple):
    """Pairs of samples: a later one, and the nearest sample of each earlier stretch that passes it."""

    later: Array  # in rising order
    earlier: Array
    gap: Array  # m
    facing: Array  # the cosine of the angle between their directions

    def only(self, which: Array) -> "Approaches":
        return Approaches(*(column[which] for column in self))

    def samples_between(self, count: int, closed: bool) -> Array:
        """How far apart each pair is along a line of `count` samples, by the shorter way round if it is closed."""
        forwards: Array = self.later - self.earlier
        return np.minimum(forwards, count - forwards) if closed else forwards


def find_approaches(xy: Array, reach: float, closed: bool = False) -> Approaches:
    """Every place where the line passes within `reach` metres of an earlier part of itself."""
    places = xy @ (1, 1j)
    count = len(xy)
    middles = places[np.minimum(np.arange(0, count, BLOCK_SAMPLES) + BLOCK_SAMPLES // 2, count - 1)]
    blocks = np.argwhere(np.tril(np.abs(middles[:, None] - middles) < reach + (BLOCK_SAMPLES + 1) * SAMPLE_SPACING))
    found = []
    for start in range(0, len(blocks), BLOCKS_AT_A_TIME):
        later, earlier = (BLOCK_SAMPLES * blocks[start : start + BLOCKS_AT_A_TIME]).T
        # The earlier block has one more sample at each side, to tell whether its own first and last are the nearest.
        later = later[:, None] + np.arange(BLOCK_SAMPLES)
        earlier = earlier[:, None] + np.arange(-1, BLOCK_SAMPLES + 1)
        mode = "wrap" if closed else "clip"
        gaps = np.abs(places.take(later, mode="clip")[:, :, None] - places.take(earlier, mode=mode)[:, None])  # type: ignore[call-overload]
        inner = gaps[:, :, 1:-1]
        block, row, column = np.nonzero((inner < reach) & (inner <= gaps[:, :, :-2]) & (inner < gaps[:, :, 2:]))
        found.append((later[block, row], earlier[block, column + 1], inner[block, row, column]))
    later, earlier, gaps = map(np.concatenate, zip(*found, strict=True))
    real = np.flatnonzero((earlier < later) & (later < count))
    real = real[np.lexsort((earlier[real], later[real]))]
    later, earlier, gaps = later[real], earlier[real], gaps[real]
    ahead = curves.tangents(xy, closed)
    # An end of the line is also the nearest sample to whatever lies beyond it, so such pairs are dropped.
    beside = np.abs(((xy[later] - xy[earlier]) * ahead[earlier]).sum(axis=1)) < SAMPLE_SPACING
    return Approaches(later, earlier, gaps, (ahead[later] * ahead[earlier]).sum(axis=1)).only(beside)


def find_meetings(approaches: Approaches) -> list[Approaches]:
    """Each run of approaches in which two stretches go along together, the same way or opposite ways."""
    return [
        meeting
        for way in (1, -1)
        for meeting in _runs(approaches.only(way * approaches.facing > MIN_PARALLEL_COSINE), way)
    ]


def followed_back(links: Array) -> Array:
    """Each item links to an earlier one, or to itself. Returns where each chain of links ends."""
    while (links != (further := links[links])).any():
        links = further
    return links


def _runs(approaches: Approaches, way: int) -> list[Approaches]:
    """Groups the approaches into runs. `way` is 1 for stretches that go the same way, and -1 for opposite ways."""
    later, earlier = approaches.later, approaches.earlier
    if not len(later):
        return []
    # Each pair becomes one sorted key, so that a binary search finds the pair that comes before it in its run.
    stride = int(later[-1]) + 4 * MAX_DROPOUT
    keys = later * stride + earlier
    own = np.arange(len(later))
    first = own.copy()
    for back in range(1, MAX_DROPOUT + 1):
        unlinked = np.flatnonzero(first == own)
        expected = keys[unlinked] - back * stride - way * back
        tolerance = 3 + back // 2
        found = np.searchsorted(keys, expected - tolerance)
        linked = keys[found] <= expected + tolerance
        first[unlinked[linked]] = found[linked]
    first = followed_back(first)
    order = np.argsort(first, kind="stable")
    return [approaches.only(run) for run in np.split(order, np.flatnonzero(np.diff(first[order])) + 1)]
