"""Takes out of a recording what the receiver made up: wild fixes, doubled points, and its wandering at a stop."""

from math import dist

import numpy as np

from models.geometry import curves
from models.geometry.mesh import Array

from .survey import Z

# A line's "long step" is the length that nine in ten of its steps are within. See `_long_step`.
MIN_POINTS = 5  # with fewer, no step can be called unusual

# A jump is a step that may lead to a wild fix. It is longer than both of these.
MIN_JUMP = 20.0  # m
MIN_JUMP_STEPS = 3.0  # long steps
# A leap is a step that may be a break in the recording. It is longer than both of these.
MIN_LEAP = 100.0  # m
MIN_LEAP_STEPS = 10.0  # long steps

# A run of points between two jumps is wild if the line would be much shorter without it, and the run itself is short.
MAX_BYPASS_SHARE = 0.7  # the distance between the points on either side of the run, as a share of the shorter jump
MAX_WILD_RUN_SHARE = 0.3  # the run's own length, as a share of the shorter jump
MAX_WILD_RUN = 300.0  # m

# A leap that carries straight on is a real straight, since route planners write one with only its two ends.
MAX_STRAIGHT_TURN = 0.35  # rad
# A recording may point along a leap by chance, so a straight must also be shorter than one of these.
MAX_STRAIGHT = 3000.0  # m
MAX_STRAIGHT_STEPS = 40.0  # long steps

MAX_ROUNDS = 6  # wild fixes that follow one another are removed one a round

MERGE_DISTANCE = 4.0  # m within which points are averaged
# A receiver that stays within STOP_RADIUS of a place while its line covers STOP_WANDER was standing still.
STOP_RADIUS = 14.0  # m
STOP_WANDER = 45.0  # m
# A very sharp turn next to a short step is noise.
MIN_BACKTRACK_TURN = 1.9  # rad
MAX_BACKTRACK_STEP = 15.0  # m


def without_wild_fixes(line: Array) -> tuple[Array, int]:
    """The line without the points that are far off it, and how many those were."""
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
    """Whether each point is a wild fix. The jumps split the line into runs, and each run is judged as a whole."""
    steps = curves.chords(xy)[:-1]
    long_step = _long_step(steps)
    jumps = np.flatnonzero(steps > max(MIN_JUMP, MIN_JUMP_STEPS * long_step))
    if not len(jumps):
        return np.zeros(len(xy), bool)
    along = np.pad(np.cumsum(steps), (1, 0))
    firsts, lasts = np.append(0, jumps + 1), np.append(jumps, len(xy) - 1)
    own_length = along[lasts] - along[firsts]
    jumped = np.minimum(np.append(np.inf, steps[jumps]), np.append(steps[jumps], np.inf))
    across = np.hypot(*(xy[firsts[2:]] - xy[lasts[:-2]]).T)
    # A planned route may have a whole hairpin between two jumps, so a run of several points is wild only between leaps.
    suspect = (own_length == 0.0) | (jumped > max(MIN_LEAP, MIN_LEAP_STEPS * long_step))
    breaks = breaks_in(xy)
    off_the_line = np.concatenate(
        [[firsts[1] in breaks], across < MAX_BYPASS_SHARE * jumped[1:-1], [firsts[-1] in breaks]]
    )
    wild = suspect & off_the_line & (own_length < np.minimum(MAX_WILD_RUN_SHARE * jumped, MAX_WILD_RUN))
    wild[own_length.argmax()] = False
    return np.repeat(wild, lasts - firsts + 1)


def without_stops(line: Array) -> Array:
    """The line with each stop made one point, and with no backtracking. Its heights must all be known."""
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
    previous = -2  # No index follows this one.
    anchor = (0.0, 0.0)
    for index, place in zip(indices.tolist(), zip(*line[indices, :Z].T.tolist(), strict=True), strict=True):
        if index == previous + 1 and dist(place, anchor) <= reach:
            starts[index] = False
        else:
            anchor = place
        previous = index
    firsts = np.flatnonzero(starts)
    return np.asarray(np.add.reduceat(line, firsts) / np.diff(firsts, append=len(line))[:, None])


def _is_stopped(xy: Array) -> Array:
    """Whether each point was recorded while the receiver stood still."""
    places = xy @ (1, 1j)
    along = curves.distances(xy)[:-1]
    staying = along + STOP_WANDER <= along[-1]
    for ahead in np.linspace(0.0, STOP_WANDER, 6)[1:]:
        staying &= np.abs(np.interp(along + ahead, along, places) - places) < STOP_RADIUS
    last_stay = np.maximum.accumulate(np.where(staying, along, -np.inf))
    return np.asarray(along - last_stay <= STOP_WANDER)
