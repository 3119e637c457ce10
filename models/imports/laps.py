"""Finds the road in a recording: one lap of a circuit, or as much of a ride as does not go over itself."""

from typing import NamedTuple

import numpy as np

from models.geometry import curves
from models.geometry.mesh import Array
from models.tracks.centre_line import MIN_LENGTH

from .cleaning import STEP

STRIDE = 2  # points; every other one is enough
SAME_ROAD, SAME_ROAD_BACK = 13.0, 5.5  # m apart: going the same way, and coming back, when it may be the next street
LATER = 200.0  # m along the line before it can be said to have come round again
SUSTAINED = 90.0  # m together; any less is a crossing
WORTH_TELLING = 40.0  # m left out


class Extent(NamedTuple):
    first: int
    last: int  # one past
    closed: bool | None  # None if the line never meets itself, and so only its ends can tell
    note: str = ""


def find_extent(xy: Array, noise: float) -> Extent:
    """`xy` has a point every STEP."""
    count, xy, step = len(xy), xy[::STRIDE], STEP * STRIDE
    again, gaps = _passed_before(xy, 1.0, SAME_ROAD + noise)
    for start, end in _sustained(again >= 0):
        settled = start + int(gaps[start : min(end, start + round(SUSTAINED / step))].argmin())
        first, lap = int(again[settled]), settled - int(again[settled])
        repeated = int((again >= 0).sum())
        if lap * step > MIN_LENGTH and (repeated > 0.8 * lap or len(xy) - lap - repeated < 0.5 * lap):
            spare = (len(xy) - lap) * step
            note = f"It goes round {len(xy) / lap:.1f} times. One lap is used." * (spare > WORTH_TELLING)
            return Extent(first * STRIDE, settled * STRIDE, True, note)

    back, _ = _passed_before(xy, -1.0, SAME_ROAD_BACK + 2.0 * noise)
    for start, end in _sustained((back >= 0) | (again >= 0)):
        if (end - start) * step < SUSTAINED:
            continue
        met = int(max(back[start], again[start]))
        loop = (start - met) * step
        if back[start] >= 0 and loop > max(2.0 * MIN_LENGTH, 0.5 * len(xy) * step):
            return Extent(met * STRIDE, start * STRIDE, True, "The way out to its loop, and back, is left out.")
        last = (start + met) // 2 - 3 if loop < 1.5 * LATER else start - round(SUSTAINED / 2 / step)
        note = f"After {last * step / 1000:.1f} km it goes over the same road again. The rest is left out."
        return Extent(0, last * STRIDE, False, note)
    return Extent(0, count, None)


def _passed_before(xy: Array, way: float, within: float) -> tuple[Array, Array]:
    """For each point, the nearest much earlier one that heads the same `way` (or, for -1, back), or -1; and its m."""
    ahead, earlier, gaps = curves.tangents(xy, closed=False), np.full(len(xy), -1), np.full(len(xy), np.inf)
    for group, near in curves.neighbourhoods(xy, xy, 2.0 * within):
        near = near[: 2000 // STRIDE]  # the first few laps are enough
        apart = np.hypot(*(xy[group, None] - xy[near]).transpose(2, 0, 1))
        fitting = ((group[:, None] - near) * STEP * STRIDE > LATER) & (way * ahead[group] @ ahead[near].T > 0.8)
        apart = np.where(fitting & (apart < within), apart, np.inf)
        gaps[group] = apart.min(axis=1)
        earlier[group] = np.where(np.isfinite(gaps[group]), near[apart.argmin(axis=1)], -1)
    return earlier, gaps


def _sustained(together: Array) -> list[tuple[int, int]]:
    """Runs that are long, or that last until the line ends."""
    runs = curves.runs(np.append(together, False))
    return [(start, end) for start, end in runs if (end - start) * STEP * STRIDE > SUSTAINED or end == len(together)]
