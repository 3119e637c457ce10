"""Turns a recording's points into an evenly sampled line, and smooths it."""

import numpy as np

from models.geometry import curves
from models.geometry.mesh import Array

from .survey import Z

SAMPLE_SPACING = 3.0  # m between samples
MIN_SAMPLES = 8
# Noise is measured only on a line with enough points, close together. Between distant points, a kink is the road's.
MIN_POINTS_FOR_NOISE = 20
MAX_SPACING_FOR_NOISE = 15.0  # m
MIN_BLUR = 2.5  # m
BLUR_PER_NOISE = 4.5  # m more blur for each m of noise
MAX_NOISE_BLUR = 14.0  # m
MAX_BLUR = 48.0  # m
MAX_SMOOTHING_SHIFT = 1.4  # m that the road may move off the line to be smoother


def noise_in(xy: Array) -> float:
    """m by which points stray to either side, judged by how far each is off a smooth curve through its neighbours."""
    if len(xy) < MIN_POINTS_FOR_NOISE or np.median(curves.chords(xy)) > MAX_SPACING_FOR_NOISE:
        return 0.0
    sideways = curves.cross(curves.tangents(xy, closed=False)[2:-2], np.diff(xy, 4, axis=0))
    # The median size of normal noise is 0.6745 standard deviations. A fourth difference has 70 times its variance.
    return float(np.median(np.abs(sideways)) / (0.6745 * 70**0.5))


def metres_in(line: Array, closed: bool) -> float:
    return float(curves.distances(line[:, :Z])[-1 if closed else -2])


def resampled(line: Array, closed: bool) -> Array:
    return curves.evenly(line, max(MIN_SAMPLES, round(metres_in(line, closed) / SAMPLE_SPACING)), closed)


def without_noise(points: Array, noise: float) -> Array:
    """The points as an open line of evenly spaced samples, blurred enough to hide `noise` metres of scatter."""
    line = resampled(points, closed=False)
    line[:, :Z] = _blurred(line[:, :Z], min(MIN_BLUR + BLUR_PER_NOISE * noise, MAX_NOISE_BLUR), closed=False)
    return resampled(line, closed=False)


def adaptively_smoothed(line: Array, closed: bool) -> Array:
    """The line with each part blurred as much as it can be without moving more than MAX_SMOOTHING_SHIFT."""
    line = resampled(line, closed)
    metres = MIN_BLUR
    best = xy = _blurred(line[:, :Z], metres, closed)
    while (metres := 2.0 * metres) <= MAX_BLUR:
        smoother = _blurred(xy, metres, closed)
        faithful = curves.lowest_within(
            np.hypot(*(smoother - xy).T) < MAX_SMOOTHING_SHIFT, round(1.5 * metres / SAMPLE_SPACING)
        )
        best = best + (smoother - best) * curves.blur(1.0 * faithful, 0.6 * metres / SAMPLE_SPACING)[:, None]
    line[:, :Z] = best
    return resampled(line, closed)


def bends(line: Array, closed: bool) -> Array:
    """The size of the curvature at each sample, in 1/m, averaged over a car's length."""
    return curves.blur(np.abs(curves.curvature(line[:, :Z], closed)), 2.0)


def thinned(line: Array, closed: bool, turn: float, closest: float, farthest: float) -> Array:
    """Few enough points to edit: one for each `turn` radians, from `closest` to `farthest` metres apart."""
    wanted = np.cumsum(SAMPLE_SPACING * np.clip(bends(line, closed) / turn, 1.0 / farthest, 1.0 / closest))
    marks = np.linspace(wanted[0], wanted[-1], round(wanted[-1]) + 1, endpoint=not closed)
    return np.asarray(line[np.unique(np.searchsorted(wanted, marks).clip(0, len(line) - 1))])


def _blurred(xy: Array, metres: float, closed: bool) -> Array:
    """Blurs the line, and adds back the blur of what that lost, which keeps corners from shrinking."""
    # A light blur ripples in proportion to the distance between a line's ends, so that is taken out first.
    chord = np.zeros_like(xy) if closed else np.linspace(xy[0], xy[-1], len(xy))
    once = chord + curves.blur(xy - chord, metres / SAMPLE_SPACING, closed)
    return np.asarray(once + curves.blur(xy - once, metres / SAMPLE_SPACING, closed))
