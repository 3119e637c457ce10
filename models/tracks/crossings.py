"""Where a road meets itself: bridges where it crosses, and the room that is left where it only comes close."""

import numpy as np

from models.geometry import curves
from models.geometry.mesh import Array

from .centre_line import CentreLine, LayoutError
from .road import LOOK_AROUND

HEADROOM = 7.0  # m between roads that cross
BRIDGE_RAMP = 130.0  # m


def separate_crossings(
    line: CentreLine, ahead: Array, spacing: float, verge: float, closed: bool
) -> tuple[Array, Array]:
    """Lift one road over the other wherever they cross. Returns heights, and the samples involved."""
    xy, z, count = line.xy, line.z.copy(), len(line.xy)
    step = curves.following(xy) - xy
    step[-1] *= closed
    pairs = []
    for group, near in curves.neighbourhoods(xy, xy, LOOK_AROUND):
        apart, mine, theirs = xy[near] - xy[group, None], step[group, None], step[near]
        turn = curves.cross(mine, theirs) + 1e-12
        t, u = curves.cross(apart, theirs) / turn, curves.cross(apart, mine) / turn
        later = near - group[:, None]
        hits = (np.abs(turn) > 1e-3) & (later > 2) & (later < count - 2) & (t >= 0) & (t < 1) & (u >= 0) & (u < 1)
        pairs += [(group[row], near[column]) for row, column in np.argwhere(hits)]

    def distance_from(sample: int) -> Array:
        apart = np.abs(np.arange(count) - sample)
        return np.asarray((np.minimum(apart, count - apart) if closed else apart) * spacing)

    crossing = np.zeros(count, bool)
    for pair in pairs:
        # Of two level roads the one farther from the start line goes over, so the grid stays flat.
        lower, upper = sorted(pair, key=lambda sample: (round(float(z[sample]), 1), distance_from(0)[sample]))
        sine = max(0.15, abs(float(curves.cross(ahead[lower], ahead[upper]))))
        overlap = (line.width.max() + 2.0 * verge + 4.0) / sine
        lift = max(0.0, HEADROOM - (z[upper] - z[lower]))
        z += lift * curves.smoothstep(overlap + BRIDGE_RAMP, overlap, distance_from(upper))
        crossing |= np.minimum(distance_from(lower), distance_from(upper)) < overlap + LOOK_AROUND
    if too_low := [first for first, second in pairs if abs(z[first] - z[second]) < HEADROOM - 1.5]:
        raise LayoutError("the road crosses itself here with no room for a bridge", *line.point[too_low])
    return z, crossing


def find_room(xy: Array, z: Array, left: Array, crossing: Array, reach: Array) -> tuple[Array, Array]:
    """The radius of the largest empty circle touching each side of each sample, and the bridges.

    Barriers that stay within those circles can cross neither each other nor themselves in a hairpin.
    """
    room, bridge = np.full((2, len(xy)), LOOK_AROUND), np.zeros(len(xy), bool)
    for group, near in curves.neighbourhoods(xy, xy, 2.0 * LOOK_AROUND):
        dx, dy = (xy[near, axis] - xy[group, axis, None] for axis in (0, 1))
        squared, above = dx * dx + dy * dy, z[group, None] - z[near]
        stacked = (np.abs(above) > HEADROOM - 2.5) & crossing[group, None] & crossing[near]
        bridge[group] = (stacked & (above > 0) & (squared < (reach[group, None] + reach[near] + 14.0) ** 2)).any(axis=1)
        bend = 2.0 * (dx * left[group, 0, None] + dy * left[group, 1, None]) / (squared + 1e-9) * ~stacked
        room[:, group] = 1.0 / np.maximum([bend.max(axis=1), -bend.min(axis=1)], 1.0 / LOOK_AROUND)
    return room, bridge
