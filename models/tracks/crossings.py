"""Where a road meets itself: bridges where it crosses, and the room that is left where it only comes close."""

import numpy as np

from models.geometry import curves
from models.geometry.mesh import Array

from .centre_line import CentreLine, LayoutError
from .road import SEARCH_RADIUS

HEADROOM = 7.0  # m between roads that cross
BRIDGE_RAMP_LENGTH = 130.0  # m


def separate_crossings(
    line: CentreLine, ahead: Array, spacing: float, verge: float, closed: bool
) -> tuple[Array, Array]:
    """Lift one road over the other wherever they cross. Returns heights, and the samples involved."""
    xy = line.xy
    z = line.z.copy()
    count = len(xy)
    step = curves.following(xy) - xy
    if not closed:
        step[-1] = 0.0
    pairs = []
    for group, near in curves.neighbourhoods(xy, xy, SEARCH_RADIUS):
        # Two segments cross where the point `t` along one is the point `u` along the other, with both from 0 to 1.
        apart = xy[near] - xy[group, None]
        mine, theirs = step[group, None], step[near]
        turn = curves.cross(mine, theirs) + 1e-12
        t, u = curves.cross(apart, theirs) / turn, curves.cross(apart, mine) / turn
        intersect = (np.abs(turn) > 1e-3) & (t >= 0) & (t < 1) & (u >= 0) & (u < 1)
        later = near - group[:, None]
        not_neighbours = (later > 2) & (later < count - 2)
        pairs += [(group[row], near[column]) for row, column in np.argwhere(intersect & not_neighbours)]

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
        z += lift * curves.smoothstep(overlap + BRIDGE_RAMP_LENGTH, overlap, distance_from(upper))
        crossing |= np.minimum(distance_from(lower), distance_from(upper)) < overlap + SEARCH_RADIUS
    if too_low := [first for first, second in pairs if abs(z[first] - z[second]) < HEADROOM - 1.5]:
        raise LayoutError("the road crosses itself here with no room for a bridge", *line.point[too_low])
    return z, crossing


def find_room(xy: Array, z: Array, left: Array, crossing: Array, reach: Array) -> tuple[Array, Array]:
    """The radius of the largest empty circle touching each side of each sample, and the bridges.

    Barriers that stay within those circles can cross neither each other nor themselves in a hairpin.
    """
    room = np.full((2, len(xy)), SEARCH_RADIUS)
    bridge = np.zeros(len(xy), bool)
    for group, near in curves.neighbourhoods(xy, xy, 2.0 * SEARCH_RADIUS):
        dx, dy = (xy[near, axis] - xy[group, axis, None] for axis in (0, 1))
        squared = dx * dx + dy * dy
        above = z[group, None] - z[near]
        stacked = (np.abs(above) > HEADROOM - 2.5) & crossing[group, None] & crossing[near]
        overlapping = squared < (reach[group, None] + reach[near] + 14.0) ** 2
        bridge[group] = (stacked & (above > 0) & overlapping).any(axis=1)
        # This is the curvature of the circle that touches the road at one sample and passes through the other.
        bend = 2.0 * (dx * left[group, 0, None] + dy * left[group, 1, None]) / (squared + 1e-9) * ~stacked
        room[:, group] = 1.0 / np.maximum([bend.max(axis=1), -bend.min(axis=1)], 1.0 / SEARCH_RADIUS)
    return room, bridge
