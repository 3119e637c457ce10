"""Takes out of a recording what the receiver made up: wild fixes, doubled points, and its wandering at a stop."""

from math import dist

import numpy as np

from models.geometry import curves
from models.geometry.mesh import Array

from .survey import Z

# A jump may be a wild fix. It is this many metres, and this many times the line's long steps.
MIN_JUMP = 20.0
MIN_JUMP_STEPS = 3.0
# A leap may be a break in the recording, and is measured in the same way.
MIN_LEAP = 100.0
MIN_LEAP_STEPS = 10.0
MIN_POINTS = 5  # with fewer, no step can be called unusual
MAX_BYPASS_SHARE = (
    0.7  # what is jumped to is off the line if the points on either side are nearer than this share of the jump
)
MAX_WILD_RUN_SHARE = 0.3  # and if its own length is under this share of the jump
MAX_WILD_RUN = 300.0  # m
MAX_STRAIGHT_TURN = 0.35  # rad; a leap that carries straight on is a straight, as route planners write them
# A recording's line may point along a leap by chance, so a straight is within this many metres or this many long steps.
MAX_STRAIGHT = 3000.0
MAX_STRAIGHT_STEPS = 40.0
MAX_ROUNDS = 6  # wild fixes that follow one another come away one at a time

MERGE_DISTANCE = 4.0  # m within which points are averaged
# A line that stays within STOP_RADIUS metres of a place while it covers STOP_WANDER metres was standing still.
STOP_RADIUS = 14.0
STOP_WANDER = 45.0
MIN_BACKTRACK_TURN = 1.9  # rad; a turn this sharp after a short step is noise
MAX_BACKTRACK_STEP = 15.0  # m


def without_wild_fixes(line: Array) -> tuple[Array, int]:
    """And how many there were."""
    count = len(line)
    for _ in range(MAX_ROUNDS):
        if not (wild := _wild_fixes(line[:, :Z])).any():
            break
        line = line[~wild]
    return line, count - len(line)


def breaks_in(xy: Array) -> Array:
    """The index of each point that the line leaps to, as after a pause or a tunnel."""
    steps = curves.chords(xy)[:-1]
    long_step = _long_step(steps)
    leaps = np.flatnonzero(steps > max(MIN_LEAP, MIN_LEAP_STEPS * long_step))
    if not len(leaps):
        return leaps
    # A step of no length, or the first point, has no turn to judge by.
    turns = np.where(np.minimum(steps[:-1], steps[1:]) > 0.0, np.abs(curves.turns(xy))[1:-1], np.pi)
    turns = np.pad(turns, 1, constant_values=np.pi)
    straight = np.minimum(turns[leaps], turns[leaps + 1]) < MAX_STRAIGHT_TURN
    straight &= steps[leaps] < max(MAX_STRAIGHT, MAX_STRAIGHT_STEPS * long_step)
    return np.asarray(leaps[~straight] + 1)


def _long_step(steps: Array) -> float:
    """m that nine steps in ten are within, leaving out the two longest, which one wild fix would make."""
    moving = steps[steps > 0.0]
    if len(moving) < MIN_POINTS - 1:
        return np.inf
    rank = min(int(0.9 * len(moving)), len(moving) - 3)
    return float(np.partition(moving, rank)[rank])


def _wild_fixes(xy: Array) -> Array:
    steps = curves.chords(xy)[:-1]
    long_step = _long_step(steps)
    jumps = np.flatnonzero(steps > max(MIN_JUMP, MIN_JUMP_STEPS * long_step))
    if not len(jumps):
        return np.zeros(len(xy), bool)
    along, firsts, lasts = np.pad(np.cumsum(steps), (1, 0)), np.append(0, jumps + 1), np.append(jumps, len(xy) - 1)
    own_length = along[lasts] - along[firsts]
    jumped = np.minimum(np.append(np.inf, steps[jumps]), np.append(steps[jumps], np.inf))
    across = np.hypot(*(xy[firsts[2:]] - xy[lasts[:-2]]).T)
    # A planned route may have a whole hairpin between two long steps, so a run of points needs a leap to condemn it.
    suspect = (own_length == 0.0) | (jumped > max(MIN_LEAP, MIN_LEAP_STEPS * long_step))
    breaks = breaks_in(xy)
    off_the_line = np.concatenate(
        [[firsts[1] in breaks], across < MAX_BYPASS_SHARE * jumped[1:-1], [firsts[-1] in breaks]]
    )
    wild = suspect & off_the_line & (own_length < np.minimum(MAX_WILD_RUN_SHARE * jumped, MAX_WILD_RUN))
    wild[own_length.argmax()] = False
    return np.repeat(wild, lasts - firsts + 1)


def without_stops(line: Array) -> Array:
    """Heights must be known."""
    line = _averaged(line, np.arange(len(line)), MERGE_DISTANCE)
    line = _averaged(line, np.flatnonzero(_is_stopped(line[:, :Z])), STOP_RADIUS)
    for _ in range(MAX_ROUNDS):
        if len(line) < MIN_POINTS:
            break
        steps = curves.chords(line[:, :Z])[:-1]
        sharp = np.abs(curves.turns(line[:, :Z]))[1:-1] > MIN_BACKTRACK_TURN
        if not (backtracks := sharp & (np.minimum(steps[:-1], steps[1:]) < MAX_BACKTRACK_STEP)).any():
            break
        line = line[~np.pad(backtracks, 1)]
    return line


def _averaged(line: Array, indices: Array, reach: float) -> Array:
    """Of the points at `indices`, each run that stays within `reach` of its first becomes one point."""
    starts = np.ones(len(line), bool)
    previous, anchor = -2, (0.0, 0.0)
    for index, place in zip(indices.tolist(), zip(*line[indices, :Z].T.tolist(), strict=True), strict=True):
        if index == previous + 1 and dist(place, anchor) <= reach:
            starts[index] = False
        else:
            anchor = place
        previous = index
    firsts = np.flatnonzero(starts)
    return np.asarray(np.add.reduceat(line, firsts) / np.diff(firsts, append=len(line))[:, None])


def _is_stopped(xy: Array) -> Array:
    places, along = xy @ (1, 1j), curves.distances(xy)[:-1]
    staying = along + STOP_WANDER <= along[-1]
    for ahead in np.linspace(0.0, STOP_WANDER, 6)[1:]:
        staying &= np.abs(np.interp(along + ahead, along, places) - places) < STOP_RADIUS
    last_stay = np.maximum.accumulate(np.where(staying, along, -np.inf))
    return np.asarray(along - last_stay <= STOP_WANDER)
