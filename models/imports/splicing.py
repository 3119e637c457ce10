"""Joins up what is left of a line after cuts. It is evenly sampled, and `kept` has the indices of those left."""

import numpy as np

from models.geometry import curves
from models.geometry.mesh import Array
from models.tracks.centre_line import MIN_RADIUS

from .smoothing import SAMPLE_SPACING
from .survey import Z

MAX_JOINT_TRIM = 20  # samples that may be dropped on either side of a joint
TRIM_COST = 0.03  # rad of turning that dropping a sample must save
MAX_END_TRIM = 8  # samples that may be dropped at each end of a stage
MAX_JOINT_SLOPE = 0.1  # any more difference in height across a joint is the receiver's drift


def trimmed(xy: Array, kept: Array, closed: bool) -> Array:
    """`kept` with a few samples dropped at each joint, so that the line runs on smoothly there."""
    parts = np.split(kept, np.flatnonzero(np.diff(kept) > 1) + 1)
    places = xy @ (1, 1j)
    for index in range(len(parts) if closed else len(parts) - 1):
        following = (index + 1) % len(parts)
        from_end, from_start = _trims(places[parts[index]], places[parts[following]])
        parts[index] = parts[index][: len(parts[index]) - from_end]
        parts[following] = parts[following][from_start:]
    kept = np.concatenate(parts)
    return kept if closed else kept[_end_trim(xy[kept]) : len(kept) - _end_trim(xy[kept[::-1]])]


def spliced(line: Array, kept: Array, closed: bool) -> Array:
    """The `kept` samples of the line, with their heights shifted to meet at each joint."""
    line = line[kept]
    for joint in np.flatnonzero(np.diff(kept) > 1) + 1:
        line[joint:, Z] -= _drift(line[joint - 1], line[joint])
    if closed:
        line[:, Z] += np.linspace(0.0, _drift(line[-1], line[0]), len(line))
    return line


def _end_trim(xy: Array) -> int:
    """How many samples it takes to pass any sharp turn at the very start, as out of a drive or a parking place."""
    limit = min(MAX_END_TRIM, len(xy) // 10)
    sharp = np.flatnonzero(np.abs(curves.curvature(xy[: limit + 3], closed=False)) > 1.0 / MIN_RADIUS)
    return int(sharp[-1]) + 2 if len(sharp) else 0


def _trims(before: Array, after: Array) -> tuple[int, int]:
    """How many samples to take off the end of one and the start of the other, given as complex numbers."""
    limit = min(MAX_JOINT_TRIM, (len(before) - 1) // 3, (len(after) - 1) // 3)
    if limit < 1:
        return 0, 0
    before, after = before[::-1][: limit + 1], after[: limit + 1]
    chords = after[:-1] - before[:-1, None]
    arriving, leaving = -np.diff(before)[:, None], np.diff(after)
    turning = np.abs(np.angle(chords * arriving.conj())) + np.abs(np.angle(leaving * chords.conj()))
    cost = turning + TRIM_COST * np.add.outer(np.arange(limit), np.arange(limit))
    from_end, from_start = np.unravel_index(
        np.where(np.abs(chords) < 0.5 * SAMPLE_SPACING, np.inf, cost).argmin(), cost.shape
    )
    return int(from_end), int(from_start)


def _drift(before: Array, after: Array) -> float:
    """m of the rise between two samples that is too steep to be real."""
    rise = after[Z] - before[Z]
    max_rise = MAX_JOINT_SLOPE * np.hypot(*(after[:Z] - before[:Z]))
    return float(rise - np.clip(rise, -max_rise, max_rise))
