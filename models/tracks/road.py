"""A circuit's road as arrays: where its edges, kerbs, barriers and bridges are."""

from dataclasses import dataclass
from functools import cached_property
from math import atan2

import numpy as np
from numpy.typing import ArrayLike

from models.geometry import curves
from models.geometry.mesh import Array
from physics.settings import Place
from physics.tyres import ASPHALT, SURFACES

from .centre_line import CentreLine, LayoutError, trace
from .schema import TrackFile

LEFT, RIGHT = 0, 1
SIGNS = np.array([[1.0], [-1.0]])  # turns a (side, sample) distance into a lateral offset
KERB_WIDTH = 1.1  # m
BARRIER_HEIGHT, BARRIER_THICKNESS = 1.05, 0.6  # m
HEADROOM = 7.0  # m between roads that cross
BRIDGE_RAMP = 130.0  # m
MAX_GRADE = 0.3
MIN_HALF_WIDTH = 2.4  # m
LOOK_AROUND = 45.0  # m; more than the farthest barrier
KICKER_RISE, KICKER_FALL = 9, 9  # samples
GRID_ROW = 4.5  # m between staggered slots


@dataclass(frozen=True)
class Road:
    """One row for each sample; the last joins the first. Lateral offsets are left positive."""

    centre: Array  # (n, 3)
    left: Array  # (n, 2) level unit vectors
    curvature: Array  # 1/m, left positive
    tilt: Array  # m of rise for each metre to the left
    edge: Array  # (2, n) m from the centre to the LEFT and RIGHT edges
    barrier: Array  # (2, n) m to the barriers' faces
    room: Array  # (2, n) m to halfway to any other road on this level
    kerb: Array  # (2, n) bool
    surface: Array  # index into SURFACES
    kicker: Array  # m of the height that belongs to a jump
    bridge: Array  # bool
    length: float  # m

    def __len__(self) -> int:
        return len(self.centre)

    @property
    def spacing(self) -> float:
        return self.length / len(self)

    @cached_property
    def ahead(self) -> Array:
        return np.asarray(self.left[:, ::-1] * (1, -1))

    @cached_property
    def heading(self) -> Array:
        return np.asarray(np.arctan2(-self.ahead[:, 0], self.ahead[:, 1]))

    @cached_property
    def low_side(self) -> Array:
        """m that the inner verge lies below the centre; on a banking it is level, not sloped."""
        return np.asarray((self.edge.max(axis=0) + KERB_WIDTH) * np.abs(self.tilt))

    @cached_property
    def rows(self) -> Array:
        """The samples that the mesh has a row at, and the first again at the end. Plain stretches skip every other."""
        rises = np.array([self.centre[:, 2], self.tilt * self.edge[LEFT]]).T
        uneven = np.abs(curves.following(rises) + curves.following(rises, -1) - 2.0 * rises).max(axis=1) > 0.02
        busy = curves.any_within(uneven | self.kerb.any(axis=0) | (np.abs(self.curvature) > 1 / 75) | self.bridge, 1)
        return np.flatnonzero(curves.closed(busy | (np.arange(len(self)) % 2 == 0)))

    def points(self, lateral: ArrayLike, samples: Array | slice | int = slice(None), lift: ArrayLike = 0.0) -> Array:
        """On the road's surface. The last axis of `lateral` runs over `samples`."""
        offset, centre = np.asarray(lateral), self.centre[samples]
        xy = centre[..., :2] + self.left[samples] * offset[..., None]
        z = centre[..., 2] + np.maximum(self.tilt[samples] * offset, -self.low_side[samples]) + lift
        return np.concatenate([xy, np.broadcast_to(z, xy.shape[:-1])[..., None]], axis=-1)

    def at(self, distance: ArrayLike, lateral: ArrayLike) -> Array:
        """Like `points`, at any distance round the lap."""
        position, offset = np.broadcast_arrays(np.asarray(distance) / self.spacing, lateral)
        before = np.floor(position).astype(int)
        first, second = (self.points(offset, (before + step) % len(self)) for step in (0, 1))
        return np.asarray(first + (second - first) * (position - before)[..., None])

    def place(self, distance: float, lateral: float) -> Place:
        here, front, back, left, right = self.at(
            distance + np.array([0, 1.5, -1.5, 0, 0]), lateral + np.array([0, 0, 0, 0.8, -0.8])
        )
        along = front - back
        return Place(tuple(here.tolist()), atan2(-along[0], along[1]), tuple(np.cross(along, left - right).tolist()))

    def grid_slot(self, slot: int) -> tuple[float, float]:
        """(distance, lateral) of a starting place, behind the line."""
        distance = -5.0 - GRID_ROW * slot
        side = slot % 2
        room = self.edge[side, round(distance / self.spacing) % len(self)]
        return distance, float(SIGNS[side, 0] * min(2.6, 0.55 * room))

    def nearest(self, point: ArrayLike) -> float:
        """The distance round the lap to the centre's nearest sample to (x, y, z)."""
        return float(np.linalg.norm(self.centre - np.asarray(point), axis=1).argmin() * self.spacing)

    def locate(self, xy: Array, reach: float = 60.0) -> tuple[Array, Array]:
        """Each point's nearest sample, and how many metres outside any barrier it is, up to about `reach`."""
        nearest, outside = np.zeros(len(xy), int), np.full(len(xy), np.inf)
        for group, near in curves.neighbourhoods(xy, self.centre[:, :2], reach + LOOK_AROUND / 2):
            dx, dy = (xy[group, axis, None] - self.centre[near, axis] for axis in (0, 1))
            on_left = dx * self.left[near, 0] + dy * self.left[near, 1] > 0
            distance = np.sqrt(dx * dx + dy * dy)
            nearest[group] = near[distance.argmin(axis=1)]
            outside[group] = (distance - np.where(on_left, *self.barrier[:, near])).min(axis=1)
        return nearest, outside


def build_road(file: TrackFile) -> Road:
    """Raises LayoutError."""
    line = trace(file)
    length = float(curves.distances(line.xy)[-1])
    spacing = length / len(line.xy)
    ahead = curves.tangents(line.xy)
    left = ahead[:, ::-1] * (-1, 1)
    z, crossing = _separate_crossings(line, ahead, spacing, file.verge)
    if (steep := np.abs(curves.following(z) - z) > MAX_GRADE * spacing).any():
        raise LayoutError(f"the road is steeper than {MAX_GRADE:.0%} after this point", line.point[steep.argmax()])

    room, bridge = _room(line.xy, z, left, crossing, 0.5 * line.width + file.verge)
    verge = np.where(curves.any_within(bridge, 6), 1.5, file.verge)
    # On the high side of a banking the wall stands at the road's edge.
    verge = verge + (1.5 - verge) * curves.smoothstep(0.05, 0.15, -SIGNS * line.bank)
    wanted = np.minimum(0.5 * line.width + verge, room - BARRIER_THICKNESS - 0.1)
    barrier = np.array([curves.smooth_below(side, 6) for side in wanted])
    edge = np.minimum(0.5 * line.width, barrier - KERB_WIDTH - 0.2)
    if (narrow := edge.min(axis=0) < MIN_HALF_WIDTH).any():
        worst = np.where(narrow, room.min(axis=0), np.inf).argmin()
        raise LayoutError("the road overlaps another part of itself here", line.point[worst])

    curvature = curves.curvature(line.xy)
    bend = curves.blur(curvature, 2.0) * SIGNS
    inside, exits = bend > 1 / 130, np.roll(bend < -1 / 90, 5, axis=1)
    kerb = np.array([curves.any_within(side, 2) for side in inside | exits])
    kerb &= (line.surface == SURFACES.index(ASPHALT)) & (np.abs(line.bank) < 0.15)
    kicker = _kickers(line.jump)
    centre = np.column_stack([line.xy, z + kicker])
    return Road(
        centre=centre,
        left=left,
        curvature=curvature,
        tilt=-np.tan(line.bank),
        edge=edge,
        barrier=barrier,
        room=room,
        kerb=kerb,
        surface=line.surface,
        kicker=kicker,
        bridge=bridge,
        length=length,
    )


def _separate_crossings(line: CentreLine, ahead: Array, spacing: float, verge: float) -> tuple[Array, Array]:
    """Lift one road over the other wherever they cross. Returns heights, and the samples involved."""
    xy, z, count = line.xy, line.z.copy(), len(line.xy)
    step = curves.following(xy) - xy
    pairs = []
    for group, near in curves.neighbourhoods(xy, xy, LOOK_AROUND):
        apart, mine, theirs = xy[near] - xy[group, None], step[group, None], step[near]
        turn = curves.cross(mine, theirs) + 1e-12
        t, u = curves.cross(apart, theirs) / turn, curves.cross(apart, mine) / turn
        later = near - group[:, None]
        hits = (np.abs(turn) > 1e-3) & (later > 2) & (later < count - 2) & (t >= 0) & (t < 1) & (u >= 0) & (u < 1)
        pairs += [(group[row], near[column]) for row, column in np.argwhere(hits)]

    def distance_from(sample: int) -> Array:
        return np.asarray(np.abs((np.arange(count) - sample + count // 2) % count - count // 2) * spacing)

    crossing = np.zeros(count, bool)
    for pair in pairs:
        # Of two level roads the one farther from the start line goes over, so the grid stays flat.
        lower, upper = sorted(pair, key=lambda sample: (round(float(z[sample]), 1), distance_from(0)[sample]))
        sine = max(0.15, abs(float(curves.cross(ahead[lower], ahead[upper]))))
        overlap = (line.width.max() + 2.0 * verge + 4.0) / sine
        lift = max(0.0, HEADROOM - (z[upper] - z[lower]))
        z += lift * curves.smoothstep(overlap + BRIDGE_RAMP, overlap, distance_from(upper))
        crossing |= np.minimum(distance_from(lower), distance_from(upper)) < overlap + LOOK_AROUND
    for first, second in pairs:
        if abs(z[first] - z[second]) < HEADROOM - 1.5:
            raise LayoutError("the road crosses itself here with no room for a bridge", line.point[first])
    return z, crossing


def _room(xy: Array, z: Array, left: Array, crossing: Array, reach: Array) -> tuple[Array, Array]:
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


def _kickers(jump: Array) -> Array:
    heights = np.zeros(len(jump))
    steps = np.arange(-KICKER_RISE, KICKER_FALL + 1)
    shape = np.where(steps <= 0, (1 + steps / KICKER_RISE) ** 1.7, curves.smoothstep(KICKER_FALL, 0, steps))
    for lip in np.flatnonzero(jump):
        np.maximum.at(heights, (lip + steps) % len(jump), jump[lip] * shape)
    return heights
