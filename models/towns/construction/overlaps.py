"""Where streets cover the same ground, and whether they share a surface there or one passes over the other."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import shapely

from models.geometry.mesh import Array
from models.geometry.neighbours import pairs_within
from models.towns.street import POINT_SPACING

from .graphs import Graph, connected_parts
from .samples import Samples

STAGGER = 0.5 * POINT_SPACING  # m by which the samples of two streets may be out of step
MAX_CORNER_SPAN = 7.0  # m from one street's edge to another's, across a rounded corner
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
    pairs: Pairs  # all whose streets overlap; at a crossing, `first` is the one that goes over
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
    reach = samples.half_width + samples.margin
    first, second, distance = pairs_within(samples.xy, samples.xy, 2.0 * reach.max() + STAGGER)
    in_order = np.where(layer[first] == layer[second], first < second, layer[first] > layer[second])
    overlapping = in_order & (distance < np.hypot(reach[first] + reach[second], STAGGER))
    pairs = Pairs(len(samples), first, second, distance).only(overlapping)

    first, second = pairs.first, pairs.second
    parallel = np.abs((samples.ahead[first] * samples.ahead[second]).sum(axis=1)) > PARALLEL
    meeting = (samples.junction[first] >= 0) & (samples.junction[first] == samples.junction[second])
    following = samples.next[first] == second
    joined = meeting | following | ((layer[first] == layer[second]) & ((layer[first] == 0) | parallel))
    patch = _patches(samples, pairs, np.flatnonzero(~joined))
    # Of two that cross on one layer, the same one must go over all the way across.
    swapped = (layer[first] == layer[second]) & (np.abs(first - first[patch]) > np.abs(second - first[patch]))
    pairs = replace(pairs, first=np.where(swapped, second, first), second=np.where(swapped, first, second))
    return Overlaps(pairs, np.where(np.isin(patch, patch[joined]), JOINED, patch))


def with_corners_joined(overlaps: Overlaps, samples: Samples, carriageway: shapely.Geometry) -> Overlaps:
    """Streets that do not overlap must still share a surface where the corner between them is paved."""
    rows = np.flatnonzero(samples.layer == 0)
    xy, half_width, reach = samples.xy[rows], samples.half_width[rows], (samples.half_width + samples.margin)[rows]
    first, second, distance = pairs_within(xy, xy, 2.0 * half_width.max() + MAX_CORNER_SPAN)
    step = xy[second] - xy[first]
    gap = distance - half_width[first] - half_width[second]
    ahead = samples.ahead[rows]
    in_line = np.minimum(*(np.abs((ahead[ends] * step).sum(axis=1)) for ends in (first, second))) > PARALLEL * distance
    apart = distance >= np.hypot(reach[first] + reach[second], STAGGER)
    tried = np.flatnonzero((first < second) & apart & (gap < MAX_CORNER_SPAN) & ~in_line)
    for share in (0.25, 0.5, 0.75):
        across = (half_width[first[tried]] + share * gap[tried]) / distance[tried]
        tried = tried[shapely.contains_xy(carriageway, xy[first[tried]] + step[tried] * across[:, None])]
    old = overlaps.pairs
    columns = zip(
        (old.first, old.second, old.distance), (rows[first[tried]], rows[second[tried]], distance[tried]), strict=True
    )
    return Overlaps(
        Pairs(old.count, *map(np.concatenate, columns)), np.append(overlaps.crossing, np.full(len(tried), JOINED))
    )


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
