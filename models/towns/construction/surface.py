"""The smooth surface that all the streets lie on.

It behaves like a thin plate that is cut to the shape of the streets and drawn towards their rough levels. Each sample
has a height and a slope. So a street is level from side to side, but tilts to meet another that climbs a hill.
"""

from dataclasses import dataclass

import numpy as np

from models.geometry.mesh import Array
from models.geometry.neighbours import pairs_within

from .graphs import conjugate_gradients
from .levels import MIN_PAIR_DISTANCE, cramped_crossings, natural_levels, with_clearance
from .overlaps import Overlaps, Pairs, find_overlaps
from .samples import Samples

# The weights of what the plate resists. Each multiplies the square of something.
LEVEL_WEIGHT = 1.0 / 27.0**2  # the metres from a sample to its rough level
BEND_WEIGHT = 9.0**2  # the change of slope for each metre between two samples
STEP_WEIGHT = 20.0  # the slope between two samples that their own slopes do not account for
CAMBER_WEIGHT = 0.3  # a street's slope from side to side
TOLERANCE = 2e-5
MAX_STEPS = 400
BLEND_RADIUS = 3.0  # m over which one sample's plane gives way to the next one's
SEARCH_RADIUS = 16.0  # m; beyond the pavement of the widest street
PLACES_AT_ONCE = 30_000  # bounds the memory that a search takes


@dataclass(frozen=True)
class StreetSurface:
    samples: Samples
    overlaps: Overlaps
    heights: Array  # for each sample
    slopes: Array  # (n, 2)

    def nearest(self, xy: Array, rows: Array) -> tuple[Array, Array]:
        """For each place: which of those samples has the nearest edge, and its distance, which may be infinite."""
        nearest = np.zeros(len(xy), int)
        gaps = np.full(len(xy), np.inf)
        for start in range(0, len(xy), PLACES_AT_ONCE):
            place, row, distance = pairs_within(
                xy[start : start + PLACES_AT_ONCE], self.samples.xy[rows], SEARCH_RADIUS
            )
            place, row = place + start, rows[row]
            gap = distance - self.samples.half_width[row]
            np.minimum.at(gaps, place, gap)
            is_least = gap == gaps[place]
            nearest[place[is_least]] = row[is_least]
        return nearest, gaps

    def height_beside(self, xy: Array, rows: Array) -> Array:
        """At each place, on the surface that its sample belongs to. Streets at other heights have no say in it."""
        place, row, _ = self.overlaps.joined.graph.neighbours(rows)
        place, row = np.concatenate([np.arange(len(xy)), place]), np.concatenate([rows, row])
        east, north = (xy[place, axis] - self.samples.xy[row, axis] for axis in (0, 1))
        squared = east * east + north * north
        weight = np.exp((squared[place] - squared) / (2.0 * BLEND_RADIUS**2))
        plane = self.heights[row] + self.slopes[row, 0] * east + self.slopes[row, 1] * north
        return np.asarray(np.bincount(place, weight * plane, len(xy)) / np.bincount(place, weight, len(xy)))

    def height_on(self, xy: Array, rows: Array) -> Array:
        """At places that are on or just beside the streets of those samples."""
        return self.height_beside(xy, self.nearest(xy, rows)[0])


def fit_surface(samples: Samples, land: Array, under_water: Array) -> StreetSurface:
    """`land` and `under_water` have a row for each sample. A crossing that cannot be given headroom is made level."""
    overlaps = find_overlaps(samples)
    while True:
        levels = with_clearance(natural_levels(samples, overlaps.joined, land, under_water), samples, overlaps)
        cramped = cramped_crossings(levels, samples, overlaps)
        if not len(cramped):
            plate = _Plate(samples, overlaps.joined)
            shape = plate.fit(levels, np.vstack([levels, np.zeros((2, len(levels)))]))
            if len(cramped_crossings(shape[0], samples, overlaps)):
                shape = plate.fit(levels + with_clearance(shape[0], samples, overlaps) - shape[0], shape)
            cramped = cramped_crossings(shape[0], samples, overlaps)
            if not len(cramped):
                return StreetSurface(samples, overlaps, shape[0], np.ascontiguousarray(shape[1:].T))
        overlaps = overlaps.levelled(cramped)


class _Plate:
    """A shape is an array of three rows: the samples' heights, their slopes to the east, and those to the north."""

    def __init__(self, samples: Samples, joined: Pairs) -> None:
        self._count = len(samples)
        self._first, self._second = joined.first, joined.second
        self._half_step = np.ascontiguousarray(0.5 * (samples.xy[joined.second] - samples.xy[joined.first]).T)
        # A wide street has more pairs than a narrow one, but should be no stiffer.
        neighbours = self._summed(np.ones(len(joined.first)), 1.0)
        share = 8.0 / (neighbours[joined.first] + neighbours[joined.second])
        closeness = share / np.maximum(joined.distance, MIN_PAIR_DISTANCE) ** 2
        self._step_weight = STEP_WEIGHT * closeness
        self._bend_weight = BEND_WEIGHT * closeness
        meets_another = self._summed((samples.link[joined.first] != samples.link[joined.second]) * 1.0, 1.0) > 0.0
        self._left = np.array([-samples.ahead[:, 1], samples.ahead[:, 0]])
        self._camber_weight = np.where(meets_another, 0.1 * CAMBER_WEIGHT, CAMBER_WEIGHT)

    def fit(self, levels: Array, guess: Array) -> Array:
        diagonal = [LEVEL_WEIGHT + self._summed(self._step_weight, 1.0)]
        for half_step, left in zip(self._half_step, self._left, strict=True):
            stiffness = self._summed(self._bend_weight + self._step_weight * half_step**2, 1.0)
            diagonal.append(stiffness + self._camber_weight * left**2)
        wanted = np.vstack([LEVEL_WEIGHT * levels, np.zeros((2, self._count))])
        return conjugate_gradients(self._forces, np.array(diagonal), wanted, guess, TOLERANCE, MAX_STEPS)

    def _summed(self, values: Array, sign_at_first: float) -> Array:
        """For each sample, the total over its pairs."""
        at_first, at_second = (np.bincount(rows, values, self._count) for rows in (self._first, self._second))
        return sign_at_first * at_first + at_second

    def _forces(self, shape: Array) -> Array:
        at_first, at_second = shape.take(self._first, axis=1), shape.take(self._second, axis=1)
        explained = ((at_first[1:] + at_second[1:]) * self._half_step).sum(axis=0)
        step = self._step_weight * (at_second[0] - at_first[0] - explained)
        camber = self._camber_weight * (shape[1:] * self._left).sum(axis=0)
        forces = np.empty_like(shape)
        forces[0] = LEVEL_WEIGHT * shape[0] + self._summed(step, -1.0)
        for axis in (0, 1):
            bend = self._bend_weight * (at_second[axis + 1] - at_first[axis + 1])
            twist = step * self._half_step[axis]
            forces[axis + 1] = (
                np.bincount(self._second, bend - twist, self._count)
                - np.bincount(self._first, bend + twist, self._count)
                + camber * self._left[axis]
            )
        return forces
