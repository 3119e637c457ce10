"""Where streets cover the same ground, and whether they share a surface there or one passes over the other."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from models.geometry.mesh import Array
from models.geometry.neighbours import pairs_within
from models.towns.street import LEDGE_WIDTH, POINT_SPACING

from .graphs import Graph, connected_parts
from .samples import Samples

MIN_GAP = 0.5  # m beside a street, within which another cannot be at a different height
WALL_THICKNESS = 0.4  # m of a parapet, or of a tunnel's wall
PARALLEL = 0.9  # cosine of the angle within which two bridges, or two tunnels, of one layer share a floor
JOINED = -1


@dataclass(frozen=True)
class Pairs:
    """Of samples."""

    count: int  # of samples
    first: Array
    second: Array
    distance: Array

    @cached_property
    def graph(self) -> Graph:
        return Graph(self.count, self.first, self.second)

    def only(self, chosen: Array) -> "Pairs":
        return Pairs(self.count, self.first[chosen], self.second[chosen], self.distance[chosen])


@dataclass(frozen=True)
class Overlaps:
    pairs: Pairs  # all whose streets overlap; `first` is never on a lower layer than `second`
    crossing: Array  # for each pair, the number of the crossing at which one is over the other, or JOINED

    @cached_property
    def joined(self) -> Pairs:
        return self.pairs.only(self.crossing == JOINED)

    @cached_property
    def stacked(self) -> Pairs:
        return self.pairs.only(self.crossing != JOINED)

    @cached_property
    def stacked_crossing(self) -> Array:
        """For each of `stacked`."""
        return np.asarray(self.crossing[self.crossing != JOINED])

    def levelled(self, crossings: Array) -> Self:
        """With the streets at those crossings sharing a surface."""
        return replace(self, crossing=np.where(np.isin(self.crossing, crossings), JOINED, self.crossing))


def find_overlaps(samples: Samples) -> Overlaps:
    """Streets that share a surface anywhere go on sharing it for as long as they overlap without a break.

    So a slip road can leave a bridge at any angle, and no street ever has a step in it.
    """
    layer = samples.layer
    reach = samples.half_width + np.where(layer == 0, MIN_GAP, LEDGE_WIDTH + WALL_THICKNESS)
    stagger = 0.5 * POINT_SPACING
    first, second, distance = pairs_within(samples.xy, samples.xy, 2.0 * reach.max() + stagger)
    in_order = np.where(layer[first] == layer[second], first < second, layer[first] > layer[second])
    overlapping = in_order & (distance < np.hypot(reach[first] + reach[second], stagger))
    pairs = Pairs(len(samples), first, second, distance).only(overlapping)

    first, second = pairs.first, pairs.second
    parallel = np.abs((samples.ahead[first] * samples.ahead[second]).sum(axis=1)) > PARALLEL
    meeting = (samples.junction[first] >= 0) & (samples.junction[first] == samples.junction[second])
    following = samples.next[first] == second
    joined = meeting | following | ((layer[first] == layer[second]) & ((layer[first] == 0) | parallel))
    patch = _patches(samples, pairs, np.flatnonzero(~joined))
    return Overlaps(pairs, np.where(np.isin(patch, patch[joined]), JOINED, patch))


def _patches(samples: Samples, pairs: Pairs, doubtful: Array) -> Array:
    """Numbers the pairs. A doubtful one has the number of each pair that differs from it by one step along a street."""

    def key(one: Array, other: Array) -> Array:
        return np.asarray(np.minimum(one, other) * len(samples) + np.maximum(one, other))

    keys = key(pairs.first, pairs.second)
    order = np.argsort(keys)
    first, second = pairs.first[doubtful], pairs.second[doubtful]
    steps = (samples.next, samples.previous, samples.twin)
    wanted = np.concatenate(
        [key(step[one], other) for step in steps for one, other in ((first, second), (second, first))]
    )
    found = order[np.searchsorted(keys[order], wanted).clip(max=len(keys) - 1)]
    exists = keys[found] == wanted
    return connected_parts(len(keys), np.tile(doubtful, 2 * len(steps))[exists], found[exists])
