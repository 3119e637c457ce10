"""Takes out of a recording what was never road: doubled points, stops and wild fixes. Then smooths what is left."""

from math import dist

import numpy as np

from models.geometry import curves
from models.geometry.mesh import Array

from .survey import Z

CLOSE = 4.0  # m within which points are averaged
HUDDLE, WANDER = 14.0, 45.0  # a line that stays within the first m for the second was standing still
WILD = 20.0  # m, and WILD_STEPS times the usual step, out and straight back again
WILD_STEPS = 3.0
BACKTRACK, BACKTRACK_WITHIN = 1.9, 15.0  # rad of turn; m of the shorter leg
DENSE = 15.0  # m between points, over which a kink is the road's and not noise
STEP = 2.0  # m
LEAST_BLUR, BLUR_FOR_NOISE, MOST_BLUR = 2.5, 4.5, 48.0  # m; m more for each m of noise; m
LEEWAY = 1.4  # m from the line that it may move for a smoother road
APART = 11.5  # m that two stretches side by side need between their middles
STEEPEST = 0.22
HEIGHT_BLUR = 14.0  # m


def without_faults(rows: Array) -> tuple[Array, int]:
    """And how many wild points there were."""
    rows, wild = _averaged(rows), 0
    for _ in range(6):
        if len(rows) < 5:
            break
        legs = curves.chords(rows[:, :Z])[:-1]
        shorter, across = np.minimum(legs[:-1], legs[1:]), np.hypot(*(rows[2:, :Z] - rows[:-2, :Z]).T)
        spikes = (shorter > max(WILD, WILD_STEPS * np.median(legs))) & (across < 0.7 * shorter)
        backtracks = (np.abs(curves.turns(rows[:, :Z]))[1:-1] > BACKTRACK) & (shorter < BACKTRACK_WITHIN)
        wild += int(spikes.sum())
        rows = rows[~np.pad(spikes | backtracks, 1)]
    return _without_stops(rows), wild


def _averaged(rows: Array) -> Array:
    starts, places = [0], rows[:, :Z].tolist()
    for index, place in enumerate(places):
        if dist(place, places[starts[-1]]) > CLOSE:
            starts.append(index)
    return np.asarray(np.add.reduceat(rows, starts) / np.diff(starts, append=len(rows))[:, None])


def _without_stops(rows: Array) -> Array:
    places, along = rows[:, :Z].tolist(), curves.distances(rows[:, :Z]).tolist()
    kept, first = [], 0
    while first < len(places):
        last = first
        while last + 1 < len(places) and dist(places[last + 1], places[first]) < HUDDLE:
            last += 1
        stopped = along[last] - along[first] > WANDER
        kept.append(np.median(rows[first : last + 1], axis=0) if stopped else rows[first])
        first = last + 1 if stopped else first + 1
    return np.array(kept)


def noise_in(xy: Array) -> float:
    """m by which points stray to either side, judged by how far each is off a smooth curve through its neighbours."""
    if len(xy) < 20 or np.median(curves.chords(xy)) > DENSE:
        return 0.0
    sideways = curves.cross(curves.tangents(xy, closed=False)[2:-2], np.diff(xy, 4, axis=0))
    return float(np.median(np.abs(sideways)) / (0.6745 * 70**0.5))  # as for a normal distribution


def resampled(rows: Array, closed: bool) -> Array:
    length = curves.distances(rows[:, :Z])[-1 if closed else -2]
    return curves.evenly(rows, max(8, round(length / STEP)), closed)


def smoothed(xy: Array, noise: float, closed: bool) -> Array:
    """As smooth as each part can be without leaving the line. `xy` has a point every STEP."""
    metres = min(LEAST_BLUR + BLUR_FOR_NOISE * noise, 0.3 * MOST_BLUR)
    line = best = _blurred(xy, metres, closed)
    while (metres := 2.0 * metres) <= MOST_BLUR:
        smoother = _blurred(xy, metres, closed)
        faithful = curves.lowest_within(np.hypot(*(smoother - line).T) < LEEWAY, round(1.5 * metres / STEP))
        best = best + (smoother - best) * curves.blur(1.0 * faithful, 0.6 * metres / STEP)[:, None]
    return best


def _blurred(xy: Array, metres: float, closed: bool) -> Array:
    """Adding back the blur of what was lost keeps corners from shrinking."""
    once = curves.blur(xy, metres / STEP, closed)
    return once + curves.blur(xy - once, metres / STEP, closed)


def moved_apart(xy: Array, closed: bool) -> Array:
    """Where two stretches run side by side with no room for both."""
    for _ in range(12):
        push, ahead = np.zeros_like(xy), curves.tangents(xy, closed)
        for group, near in curves.neighbourhoods(xy, xy, 3.0 * APART):
            away, along = xy[group, None] - xy[near], np.abs(group[:, None] - near)
            along = np.minimum(along, len(xy) - along) if closed else along
            alongside = (along * STEP > 2.2 * APART) & (np.abs(ahead[group] @ ahead[near].T) > 0.9)
            gaps = np.where(alongside, np.hypot(away[..., 0], away[..., 1]), np.inf)
            gap, away = gaps.min(axis=1), away[np.arange(len(group)), gaps.argmin(axis=1)]
            push[group] = away * (np.maximum(APART - gap, 0.0) / (gap + 0.1))[:, None]
        if np.abs(push).max() < 0.3:
            break
        xy = xy + 0.5 * curves.blur(push, 3.0)
    return xy


def drivable_heights(z: Array, closed: bool) -> tuple[Array, bool]:
    """Smoothed, from 0 at the lowest; and whether any slope had to be eased. `z` has one every STEP."""
    z = curves.blur(z, HEIGHT_BLUR / STEP, closed)
    rises = np.diff(z, append=z[0] if closed else z[-1])
    too_steep = bool(np.abs(rises).max() > STEEPEST * STEP)
    for _ in range(20 if too_steep else 0):
        rises = rises.clip(-STEEPEST * STEP, STEEPEST * STEP)
        rises -= rises.mean() * closed
    z = np.cumsum(rises) - rises
    return z - z.min(), too_steep
