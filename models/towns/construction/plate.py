"""Smooths the streets' rough levels, as a thin plate would that is cut to their shape and drawn towards those.

Each sample has a height and a slope. So a street is level from side to side, but tilts to meet one that climbs a hill.
"""

import numpy as np

from models.geometry.curves import cross
from models.geometry.mesh import Array

from .graphs import conjugate_gradients
from .levels import CLEARANCE, MIN_PAIR_DISTANCE
from .overlaps import Overlaps, Pairs
from .samples import Samples

# The weights of what the plate resists. Each multiplies the square of something.
LEVEL_WEIGHT = 1.0 / 27.0**2  # the metres from a sample to its rough level
BEND_WEIGHT = 9.0**2  # the change of slope for each metre between two samples
STEP_WEIGHT = 20.0  # the slope between two samples that their own slopes do not account for
CAMBER_WEIGHT = 0.3  # a street's slope from side to side
JUNCTION_CAMBER_WEIGHT = 0.03  # the same, where it overlaps another street
PROP_WEIGHT = 0.5  # the metres by which a crossing's clearance is wrong, once it has been found too small
USUAL_NEIGHBOURS = 4  # of a sample on a lone street of ordinary width
TOLERANCE = 2e-5
FIRST_STEPS = 200
PROPPED_STEPS = 70
PROPPING_ROUNDS = 4
CLEARANCE_TOLERANCE = 0.15  # m


def fit_plate(samples: Samples, overlaps: Overlaps, levels: Array) -> tuple[Array, Array]:
    """The samples' heights, and their (n, 2) slopes."""
    plate, stacked = _Plate(samples, overlaps.joined, levels), overlaps.stacked
    propped = levels[stacked.first] - levels[stacked.second] < CLEARANCE + CLEARANCE_TOLERANCE
    guess = np.vstack([levels, np.zeros((2, len(levels)))])
    shape = plate.fit(guess, stacked.only(propped), np.full(propped.sum(), CLEARANCE), FIRST_STEPS)
    for _ in range(PROPPING_ROUNDS):
        lacking = CLEARANCE - clearances(samples, stacked, shape[0], shape[1:].T)
        if (lacking < CLEARANCE_TOLERANCE).all():
            break
        apart = shape[0, stacked.first] - shape[0, stacked.second] + lacking
        propped = lacking > -CLEARANCE_TOLERANCE
        shape = plate.fit(shape, stacked.only(propped), apart[propped], PROPPED_STEPS)
    return shape[0], np.ascontiguousarray(shape[1:].T)


def clearances(samples: Samples, stacked: Pairs, heights: Array, slopes: Array) -> Array:
    """The least height of one surface over the other, across the ground that the two samples both cover."""
    over, under = stacked.first, stacked.second
    step = samples.xy[under] - samples.xy[over]
    half_widths = samples.half_width[[over, under]]
    share = half_widths[0] / half_widths.sum(axis=0)
    upper = heights[over] + share * (slopes[over] * step).sum(axis=1)
    lower = heights[under] - (1.0 - share) * (slopes[under] * step).sum(axis=1)
    spread = half_widths.min(axis=0) * np.sqrt(np.maximum(1.0 - (stacked.distance / half_widths.sum(axis=0)) ** 2, 0.0))
    closing = np.abs(cross(slopes[over] - slopes[under], step)) / (stacked.distance + 1e-9)
    return np.asarray(upper - lower - closing * spread)


class _Plate:
    """A shape is an array of three rows: the samples' heights, their slopes to the east, and those to the north."""

    def __init__(self, samples: Samples, joined: Pairs, levels: Array) -> None:
        self._joined = joined
        self._levels = levels
        self._half_step = np.ascontiguousarray(0.5 * (samples.xy[joined.second] - samples.xy[joined.first]).T)
        # A wide street has more pairs than a narrow one, but should be no stiffer.
        ones = np.ones(len(joined.first))
        neighbours = _totals(joined, ones, ones)
        share = 2.0 * USUAL_NEIGHBOURS / (neighbours[joined.first] + neighbours[joined.second])
        closeness = share / np.maximum(joined.distance, MIN_PAIR_DISTANCE) ** 2
        self._step_weight = STEP_WEIGHT * closeness
        self._bend_weight = BEND_WEIGHT * closeness
        of_two_streets = samples.link[joined.first] != samples.link[joined.second]
        at_junction = _totals(joined, of_two_streets, of_two_streets) > 0.0
        self._left = np.array([-samples.ahead[:, 1], samples.ahead[:, 0]])
        self._camber_weight = np.where(at_junction, JUNCTION_CAMBER_WEIGHT, CAMBER_WEIGHT)

    def fit(self, guess: Array, propped: Pairs, apart: Array, max_steps: int) -> Array:
        """The `propped` pairs are held so many metres `apart`."""
        props = np.full(len(propped.first), PROP_WEIGHT)
        diagonal = [
            LEVEL_WEIGHT + _totals(self._joined, self._step_weight, self._step_weight) + _totals(propped, props, props)
        ]
        for half_step, left in zip(self._half_step, self._left, strict=True):
            stiffness = self._bend_weight + self._step_weight * half_step**2
            diagonal.append(_totals(self._joined, stiffness, stiffness) + self._camber_weight * left**2)
        wanted = np.zeros_like(guess)
        wanted[0] = LEVEL_WEIGHT * self._levels + _totals(propped, props * apart, -props * apart)
        return conjugate_gradients(
            lambda shape: self._forces(shape, propped), np.array(diagonal), wanted, guess, TOLERANCE, max_steps
        )

    def _forces(self, shape: Array, propped: Pairs) -> Array:
        joined = self._joined
        at_first, at_second = shape.take(joined.first, axis=1), shape.take(joined.second, axis=1)
        explained = ((at_first[1:] + at_second[1:]) * self._half_step).sum(axis=0)
        step = self._step_weight * (at_second[0] - at_first[0] - explained)
        camber = self._camber_weight * (shape[1:] * self._left).sum(axis=0)
        push = PROP_WEIGHT * (shape[0, propped.first] - shape[0, propped.second])
        forces = np.empty_like(shape)
        forces[0] = LEVEL_WEIGHT * shape[0] + _totals(joined, -step, step) + _totals(propped, push, -push)
        for axis in (0, 1):
            bend = self._bend_weight * (at_second[axis + 1] - at_first[axis + 1])
            twist = step * self._half_step[axis]
            forces[axis + 1] = _totals(joined, -bend - twist, bend - twist) + camber * self._left[axis]
        return forces


def _totals(pairs: Pairs, at_first: Array, at_second: Array) -> Array:
    """For each sample, the total of what its pairs give it."""
    return np.bincount(pairs.first, at_first, pairs.count) + np.bincount(pairs.second, at_second, pairs.count)
