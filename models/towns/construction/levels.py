"""Roughly how high each street must be: on the land, never too steep, and clear of all that it crosses."""

import numpy as np

from models.geometry.mesh import Array
from models.towns.street import HEADROOM, StreetKind

from .graphs import conjugate_gradients
from .overlaps import Overlaps, Pairs
from .samples import Samples

MAX_NATURAL_GRADE = 0.15  # Steeper land is cut into.
MAX_GRADE = 0.17  # with the ramps to bridges and tunnels added
RAMP_GRADE = 0.06
RAILWAY_RAMP_GRADE = 0.03
CLEARANCE = HEADROOM + 0.8  # m from one street's surface to that of another over it
# Smoothing takes some of the height off a hump, so this much is aimed for.
PLANNED_CLEARANCE = HEADROOM + 1.9  # m
RAMP_ROUNDS = 2
MAX_LIFTS = 100
BRIDGE_HUMP = 1.2  # m over the land
MOUTH_DEPTH = 2.5  # m that a tunnel's floor is under the land at its mouth
TUNNEL_DEPTH = 6.5  # m
TUNNEL_DEPTH_UNDER_WATER = 10.0  # m
MIN_PAIR_DISTANCE = 1.5  # m; nearer samples are tied together no more strongly than this
LOOSE_TIE = 1e-7  # holds a bridge or a tunnel that has no way in to the land's height


def natural_levels(samples: Samples, joined: Pairs, land: Array, under_water: Array) -> Array:
    """Before any crossing is allowed for. `land` and `under_water` have a row for each sample."""
    levels = within_grade(_spanned(samples, joined, land), joined, MAX_NATURAL_GRADE)
    on_ground = samples.layer == 0
    from_mouth = -joined.graph.envelope(np.where(on_ground, 0.0, -1e4), joined.distance)
    hump = np.minimum(RAMP_GRADE * from_mouth, BRIDGE_HUMP)
    depth = np.minimum(MOUTH_DEPTH + RAMP_GRADE * from_mouth, TUNNEL_DEPTH)
    depth = np.where(under_water, TUNNEL_DEPTH_UNDER_WATER, depth)
    # Where a street has left the land because that is too steep, its bridges and tunnels go with it.
    up = np.where(samples.layer > 0, np.minimum(land + hump - levels, hump), 0.0)
    down = np.where(samples.layer < 0, np.minimum(levels + depth - land, depth), 0.0)
    return _with_ramps(levels, up.clip(0.0), down.clip(0.0), samples, joined)


def with_clearance(levels: Array, samples: Samples, overlaps: Overlaps) -> Array:
    """Bridges go up and tunnels go down, by gentle ramps. Where those are not enough, both streets give way."""
    over, under, joined = overlaps.stacked.first, overlaps.stacked.second, overlaps.joined
    is_bridge = samples.layer[over] > 0
    for _ in range(RAMP_ROUNDS):
        lacking = PLANNED_CLEARANCE - (levels[over] - levels[under])
        up, down = np.zeros((2, len(samples)))
        np.maximum.at(up, over[is_bridge], lacking[is_bridge])
        np.maximum.at(down, under[~is_bridge], lacking[~is_bridge])
        levels = _with_ramps(levels, up, down, samples, joined)
    levels = within_grade(levels, joined, MAX_GRADE)
    raised = lifted_clear(levels, over, under, joined, MAX_LIFTS)
    lowered = lifted_clear(-levels, under, over, joined, MAX_LIFTS)
    return levels if raised is None or lowered is None else 0.5 * (raised - lowered)


def lifted_clear(levels: Array, over: Array, under: Array, joined: Pairs, max_lifts: int) -> Array | None:
    """Levels within MAX_GRADE, raised until each sample `over` is clear of the one `under`. None if they never are."""
    falls = MAX_GRADE * joined.distance
    for _ in range(max_lifts):
        low = levels[over] < levels[under] + CLEARANCE - 0.01
        if not low.any():
            return levels
        lifted = levels.copy()
        np.maximum.at(lifted, over[low], levels[under[low]] + CLEARANCE)
        levels = joined.graph.envelope(lifted, falls, np.unique(over[low]))
    return None


def within_grade(levels: Array, joined: Pairs, grade: float) -> Array:
    """Halfway between filling in all that is steeper, and cutting it away."""
    falls = grade * joined.distance
    return np.asarray(0.5 * (joined.graph.envelope(levels, falls) - joined.graph.envelope(-levels, falls)))


def _with_ramps(levels: Array, up: Array, down: Array, samples: Samples, joined: Pairs) -> Array:
    is_railway = samples.kind == StreetKind.RAILWAY
    falls = joined.distance * np.where(
        is_railway[joined.first] & is_railway[joined.second], RAILWAY_RAMP_GRADE, RAMP_GRADE
    )
    return np.asarray(levels + joined.graph.envelope(up, falls) - joined.graph.envelope(down, falls))


def _spanned(samples: Samples, joined: Pairs, land: Array) -> Array:
    """The land's height, except that bridges and tunnels run evenly from one end to the other."""
    free = samples.layer != 0
    if not free.any():
        return land
    ties = joined.only(free[joined.first] | free[joined.second])
    rows, (first, second) = np.flatnonzero(free), (ties.first, ties.second)
    weights = np.maximum(ties.distance, MIN_PAIR_DISTANCE) ** -2.0

    def pull(levels: Array) -> Array:
        tension = weights * (levels[first] - levels[second])
        return (np.bincount(first, tension, len(land)) - np.bincount(second, tension, len(land)))[rows]

    def product(changes: Array) -> Array:
        everywhere = np.zeros(len(land))
        everywhere[rows] = changes
        return np.asarray(pull(everywhere) + LOOSE_TIE * changes)

    diagonal = (np.bincount(first, weights, len(land)) + np.bincount(second, weights, len(land)))[rows] + LOOSE_TIE
    levels = land.copy()
    levels[rows] += conjugate_gradients(product, diagonal, -pull(land), np.zeros(len(rows)), 1e-5, 2000)
    return levels
