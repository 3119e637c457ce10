"""Makes room for a road along a line: moves stretches apart where they run side by side, and opens tight corners."""

from typing import NamedTuple

import numpy as np

from models.geometry import curves
from models.geometry.mesh import Array
from models.tracks.centre_line import MIN_RADIUS, widen_corners

from .meetings import Approaches, find_approaches, find_meetings
from .smoothing import SAMPLE_SPACING, resampled
from .survey import Z

MIN_SEPARATION = 12.0  # m that two stretches side by side need between their middles
SEPARATION_TOLERANCE = 1.0  # m by which they may fall short of that
CROSSOVER_LENGTH = 18.0  # m before and after a crossing in which two stretches change sides
MAX_HAIRPIN_LENGTH = 60.0  # m along the line between two stretches, within which they are the legs of a hairpin
MAX_ROUNDS = 14
PUSHES_PER_ROUND = 6
MOVABLE_SAMPLES = 20  # on either side of a fault


class Spaced(NamedTuple):
    line: Array
    tight: Array  # the original samples that were in too tight a corner
    crowded: Array  # the original samples that were too near another stretch


def with_room(line: Array, closed: bool) -> Spaced:
    """The line must have a sample every SAMPLE_SPACING."""
    found: list[Array] = []
    for _ in range(MAX_ROUNDS):
        xy = line[:, :Z]
        later, earlier, wanted = _wanted_offsets(xy, closed)
        faults = np.abs(curves.curvature(xy, closed)) > 1.0 / MIN_RADIUS
        crowded = np.hypot(*_shortfalls(xy, later, earlier, wanted).T) > SEPARATION_TOLERANCE
        found = found or [line[faults], line[earlier[crowded]]]
        faults[later[crowded]] = faults[earlier[crowded]] = True
        if not faults.any():
            break
        # Only the samples near a fault are worked on, laid end to end as one short line.
        moving = np.flatnonzero(curves.any_within(faults, MOVABLE_SAMPLES))
        leaps = np.where(np.diff(moving)[:, None] > 1, xy[moving[1:] - 1] - xy[moving[:-1]], 0.0)
        shift = np.cumsum(np.pad(leaps, ((1, 0), (0, 0))), axis=0)
        free = curves.blur(1.0 * curves.any_within(faults, MOVABLE_SAMPLES - 8), 2.0)[moving, None]
        for _ in range(PUSHES_PER_ROUND):
            push = np.zeros_like(xy)
            shortfalls = _shortfalls(xy, later, earlier, wanted)
            np.add.at(push, later, shortfalls)
            np.subtract.at(push, earlier, shortfalls)
            tight = (np.abs(curves.curvature(xy, closed)) > 1.0 / MIN_RADIUS)[moving, None]
            short = xy[moving] - shift
            eased = widen_corners(short, SAMPLE_SPACING, tight, closed=False) - short
            xy[moving] += free * (eased + 0.4 * curves.blur(push[moving], 2.5))
        line = resampled(line, closed)
    return Spaced(line, *found)


def _wanted_offsets(xy: Array, closed: bool) -> tuple[Array, Array, Array]:
    """Pairs of samples that are side by side, and how far and which way the later should be from the earlier."""
    ahead = curves.tangents(xy, closed)
    pairs = [(np.zeros(0, int), np.zeros(0, int), np.zeros((0, 2)))]
    for meeting in find_meetings(find_approaches(xy, 1.5 * MIN_SEPARATION, closed)):
        later, earlier = meeting.later, meeting.earlier
        along = ahead[earlier] + np.sign(meeting.facing)[:, None] * ahead[later]
        left = along[:, ::-1] * (-1, 1) / np.hypot(*along.T)[:, None]
        offsets = ((xy[later] - xy[earlier]) * left).sum(axis=1)
        between = SAMPLE_SPACING * meeting.samples_between(len(xy), closed)
        # Near the tip of a hairpin its legs can be no further apart than the chord of a half circle.
        metres = _sides(meeting, offsets, between) * np.minimum(MIN_SEPARATION, 2.0 / np.pi * between)
        pairs.append((later, earlier, left * metres[:, None]))
    later, earlier, wanted = map(np.concatenate, zip(*pairs, strict=True))
    return later, earlier, wanted


def _sides(meeting: Approaches, offsets: Array, between: Array) -> Array:
    """1 where the later stretch is to be on the left and -1 on the right.

    Two recordings of one road weave about each other. They need cross only if they part on the other side from
    that on which they met, and then only once.
    """
    entry, parting = np.where(offsets[[0, -1]] < 0.0, -1.0, 1.0)
    if between[0] < MAX_HAIRPIN_LENGTH:
        entry = parting
    elif between[-1] < MAX_HAIRPIN_LENGTH:
        parting = entry
    if entry == parting:
        return np.full(len(offsets), entry)
    change = meeting.later[np.cumsum(entry * offsets).argmax()] + 0.5
    return np.asarray(parting * np.clip((meeting.later - change) * SAMPLE_SPACING / CROSSOVER_LENGTH, -1.0, 1.0))


def _shortfalls(xy: Array, later: Array, earlier: Array, wanted: Array) -> Array:
    """The move that would put each later sample at least as far over as it should be."""
    metres = np.hypot(*wanted.T)[:, None] + 1e-9
    reached = ((xy[later] - xy[earlier]) * wanted).sum(axis=1, keepdims=True) / metres
    return np.asarray(wanted / metres * np.maximum(metres - reached, 0.0))
