"""A road as arrays: where it goes, which way up it is, and where its edges, barriers and bridges are.

Every array wraps round, with the start line at sample 0 and the grid at the far end, at negative distances. That goes
for an open road too: its run-out and its lead-in are joined by a `seam`, a step of no length that nothing crosses.
"""

from dataclasses import dataclass, fields, replace
from enum import IntEnum
from functools import cached_property
from math import atan2
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from models.geometry import curves
from models.geometry.mesh import Array
from physics.settings import Place

from .centre_line import LEAD_IN, RUN_OUT, SPACING

# These index the arrays that have a row for each side of the road.
LEFT = 0
RIGHT = 1
# These index a sample's three axes.
AHEAD = 0
ACROSS = 1
UP = 2
SIGNS = np.array([[1.0], [-1.0]])  # turns a (side, sample) distance into a lateral offset
KERB_WIDTH = 1.1  # m
BARRIER_HEIGHT = 1.05  # m
BARRIER_THICKNESS = 0.6  # m
# Searches for nearby parts of the road reach this far, which is beyond the farthest barrier.
SEARCH_RADIUS = 45.0  # m
MAX_STRAY_DISTANCE = 24.0  # m beyond an open edge that a car may go
GRID_SLOT_SPACING = 4.5  # m along the road between staggered slots
LEAD_IN_SAMPLES = round(LEAD_IN / SPACING)
LEAD_IN_GRID_SLOTS = 20  # how many fit on an open road's lead-in
MAX_GRID_SHARE = 0.5  # of a lap
FINE_ROWS_PER_SAMPLE = 4  # rows of the mesh, where the road curls or twists
_PER_SIDE_FIELDS = ("edge", "barrier", "room", "sides", "kerb", "trap")


class Edge(IntEnum):
    WALL = 0
    RAIL = 1
    FENCE = 2  # loose panels, which stop nothing
    NONE = 3


class Stunt(IntEnum):
    NONE = 0
    LOOP = 1
    CORKSCREW = 2
    GAP = 3
    WALL_RIDE = 4


@dataclass(frozen=True)
class Road:
    """One row for each sample. Lateral offsets are left positive."""

    centre: Array  # (n, 3)
    axes: Array  # (n, 3, 3) unit vectors AHEAD, ACROSS to the left, and UP. Level, except in a stunt.
    left: Array  # (n, 2) level unit vectors to the left; in a stunt, those of the plain road that it replaces
    curvature: Array  # 1/m within its own surface, left positive
    tilt: Array  # m of rise for each metre to the left, beyond what `axes` give
    dish: Array  # 1/m that it curves UP from the middle to each side
    edge: Array  # (2, n) m from the centre to the LEFT and RIGHT edges
    barrier: Array  # (2, n) m to the barriers' faces or, with none, to where the land begins
    room: Array  # (2, n) m to halfway to any other road on this level, or to a building that is nearer
    sides: Array  # (2, n) Edge
    kerb: Array  # (2, n) bool
    trap: Array  # (2, n) bool: the verge is a gravel trap
    surface: Array  # index into SURFACES
    kicker: Array  # m of the height that belongs to a jump
    bridge: Array  # bool: a deck, with no land under it
    raised: Array  # bool: a deck by design, rather than one that was lifted to cross another road
    tunnel: Array  # bool
    boost: Array  # bool
    checkpoint: Array  # bool: the file asks for a checkpoint here
    stunt: Array  # Stunt, along its whole length, with the ways in and out
    gap: Array  # bool: nothing is built from here to the next sample
    length: float  # m covered by all the samples, which include an open road's lead-in and run-out
    closed: bool
    lead_in_samples: int = LEAD_IN_SAMPLES  # of an open road
    run_out: float = RUN_OUT  # m, of an open road
    cramped: bool = False  # As in a town, its corners may be tighter and its barriers nearer than a track's can be.

    def __len__(self) -> int:
        return len(self.centre)

    @property
    def spacing(self) -> float:
        return self.length / len(self)

    @property
    def finish(self) -> float:
        """The distance from the start line to the finish, in metres."""
        return self.length if self.closed else self.length - (self.lead_in_samples + 1) * self.spacing - self.run_out

    @property
    def seam(self) -> int | None:
        """An open road's last sample."""
        return None if self.closed else len(self) - self.lead_in_samples - 1

    @cached_property
    def timed(self) -> Array:
        """Whether each sample is between the start and the finish."""
        return np.asarray(np.arange(len(self)) * self.spacing <= self.finish)

    @cached_property
    def jump_gap(self) -> Array:
        """Whether each sample is in a gap that a car jumps. Unlike `gap`, this leaves out an open road's seam."""
        return np.asarray(self.gap & self.timed)

    @cached_property
    def walled(self) -> Array:
        """(2, n): whether a wall or a rail stands on each side."""
        return np.asarray((self.sides <= Edge.RAIL) & ~self.jump_gap)

    @cached_property
    def limit(self) -> Array:
        """(2, n): the distance from the centre beyond which a car is off course, in metres."""
        on_land = ~self.walled & ~self.bridge
        open_limit = np.maximum(np.minimum(self.barrier + MAX_STRAY_DISTANCE, self.room), self.barrier)
        return np.where(on_land, open_limit, self.barrier)

    @cached_property
    def turns(self) -> Array:
        """The angle that the road turns left from each sample to the next, within its own surface, in radians."""
        here, following = self.axes, curves.following(self.axes)
        sine = 0.5 * (following[:, AHEAD] * here[:, ACROSS] - here[:, AHEAD] * following[:, ACROSS]).sum(axis=1)
        return np.where(np.arange(len(self)) == self.seam, 0.0, np.arcsin(sine.clip(-1.0, 1.0)))

    @cached_property
    def unrolled(self) -> tuple[Array, Array]:
        """Each sample's place and direction as complex numbers, for two laps of the road laid flat.

        Computer drivers steer by this, so that a loop is no different from a straight.
        """
        step = curves.following(self.centre) - self.centre
        local = np.einsum("nk,nak->an", step, self.axes[:, :UP]).T @ (1, 1j)
        local = np.where(np.arange(len(self)) == self.seam, self.spacing, local)
        directions = np.exp(1j * np.cumsum(np.pad(np.tile(self.turns, 2), (1, 0))))
        return np.cumsum(np.pad(np.tile(local, 2) * directions[:-1], (1, 0))), directions

    @cached_property
    def curl(self) -> Array:
        """The curvature of a stunt's surface towards its own UP, in 1/m."""
        ahead = self.axes[:, AHEAD]
        change = curves.following(ahead) - curves.following(ahead, -1)
        inside = ~curves.any_within((self.stunt == Stunt.NONE) | self.gap, 1)
        return np.asarray((change * self.axes[:, UP]).sum(axis=1) / (2.0 * self.spacing) * inside)

    @cached_property
    def side_slope(self) -> Array:
        """The share of a car's weight that pulls it to the right."""
        return np.asarray(self.tilt + self.axes[:, ACROSS, 2])

    def slope(self, heights: Array) -> Array:
        """The rise for each metre, from each sample to the next."""
        return np.where(np.arange(len(self)) == self.seam, 0.0, (curves.following(heights) - heights) / self.spacing)

    def at_samples(self, samples: Array) -> Self:
        """A road with just those samples, in that order."""
        taken: dict[str, Any] = {}
        for field in fields(self):
            column = getattr(self, field.name)
            if isinstance(column, np.ndarray):
                taken[field.name] = column.take(samples, axis=1 if field.name in _PER_SIDE_FIELDS else 0)
        return replace(self, **taken)

    def opened(self, lead_in_samples: int = LEAD_IN_SAMPLES, run_out: float = RUN_OUT) -> Self:
        """For an open road whose samples run from end to end: it gets its seam, and begins at its start line."""
        samples = np.arange(len(self))
        road = replace(self, gap=self.gap | (samples == samples[-1]), lead_in_samples=lead_in_samples, run_out=run_out)
        return road.at_samples((samples + lead_in_samples) % len(self))

    @cached_property
    def ahead(self) -> Array:
        return np.asarray(self.left[:, ::-1] * (1, -1))

    @cached_property
    def heading(self) -> Array:
        return np.asarray(np.arctan2(-self.ahead[:, 0], self.ahead[:, 1]))

    @cached_property
    def low_side(self) -> Array:
        """How many metres the inner verge of a banking lies below the centre. That verge is level, not sloped."""
        return np.asarray((self.edge.max(axis=0) + KERB_WIDTH) * np.abs(self.tilt))

    @cached_property
    def rows(self) -> Array:
        """The samples that the mesh has a row at, and the first again at the end.

        Plain stretches skip every other sample. A stunt has rows between its samples too.
        """
        rises = np.array([self.centre[:, 2], self.tilt * self.edge[LEFT]]).T
        uneven = np.abs(curves.following(rises) + curves.following(rises, -1) - 2.0 * rises).max(axis=1) > 0.02
        kinds = np.vstack([self.sides, self.trap, self.gap, self.tunnel]).T
        changing = (kinds != curves.following(kinds, -1)).any(axis=1)
        detailed = uneven | changing | self.kerb.any(axis=0) | (np.abs(self.curvature) > 1 / 75) | self.bridge
        has_row = curves.any_within(detailed, 1) | (np.arange(len(self)) % 2 == 0)
        whole = np.flatnonzero(curves.closed(has_row))
        between = np.flatnonzero(self.curling)[:, None] + np.arange(1, FINE_ROWS_PER_SAMPLE) / FINE_ROWS_PER_SAMPLE
        return np.sort(np.concatenate([whole, between.ravel()]))

    @cached_property
    def curling(self) -> Array:
        """For each sample, whether the road curls or twists so tightly that a car would feel the mesh's facets."""
        tipped = np.abs(self.axes[:, ACROSS, 2]) > 0.02
        return curves.any_within((self.stunt != Stunt.GAP) & (tipped | (np.abs(self.curl) > 0.004)), 1)

    def points(self, lateral: ArrayLike, samples: Array | slice | int = slice(None), lift: ArrayLike = 0.0) -> Array:
        """On the road's surface, or `lift` m UP from it. The last axis of `lateral` runs over `samples`."""
        offset = np.asarray(lateral)
        axes = self.axes[samples]
        rise = (
            np.maximum(self.tilt[samples] * offset, -self.low_side[samples])
            + 0.5 * self.dish[samples] * offset**2
            + lift
        )
        return np.asarray(
            self.centre[samples] + axes[..., ACROSS, :] * offset[..., None] + axes[..., UP, :] * rise[..., None]
        )

    def beside(
        self,
        side: Array | int,
        outward: ArrayLike = 0.0,
        lift: ArrayLike = 0.0,
        samples: Array | slice | int = slice(None),
    ) -> Array:
        """Points `outward` m behind the foot of the barrier's face on that side, and `lift` m UP from it."""
        index = np.arange(len(self))[samples]
        sign = SIGNS[side, 0]
        foot = self.points(sign * self.barrier[side, index], index, lift)
        return np.asarray(foot + self.axes[index, ACROSS] * np.asarray(sign * outward)[..., None])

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

    @property
    def grid_slots(self) -> int:
        """How many cars there is room for, behind the line."""
        if self.closed:
            return int(MAX_GRID_SHARE * self.length / GRID_SLOT_SPACING)
        return int(self.lead_in_samples * self.spacing / GRID_SLOT_SPACING) - 1

    def grid_slot(self, slot: int) -> tuple[float, float]:
        """(distance, lateral) of a starting place, behind the line."""
        distance = -5.0 - GRID_SLOT_SPACING * slot
        side = slot % 2
        room = self.edge[side, round(distance / self.spacing) % len(self)]
        return distance, float(SIGNS[side, 0] * min(2.6, 0.55 * room))

    def nearest(self, point: ArrayLike) -> float:
        """The distance round the lap of the sample that is nearest to an (x, y, z) point."""
        return float(np.linalg.norm(self.centre - np.asarray(point), axis=1).argmin() * self.spacing)

    def locate(self, xy: Array, reach: float = 60.0) -> tuple[Array, Array]:
        """Each point's nearest sample, and how many metres outside any barrier it is, up to about `reach`."""
        nearest = np.zeros(len(xy), int)
        outside = np.full(len(xy), np.inf)
        columns = np.vstack([self.centre[:, :2].T, self.left.T, self.barrier])
        for group, near in curves.neighbourhoods(xy, self.centre[:, :2], reach + SEARCH_RADIUS / 2):
            x, y, left_x, left_y, left_barrier, right_barrier = columns.take(near, axis=1)
            places = xy[group]
            dx, dy = places[:, :1] - x, places[:, 1:] - y
            on_left = dx * left_x + dy * left_y > 0
            distance = np.sqrt(dx * dx + dy * dy)
            nearest[group] = near[distance.argmin(axis=1)]
            outside[group] = (distance - np.where(on_left, left_barrier, right_barrier)).min(axis=1)
        return nearest, outside


def level_axes(ahead: Array) -> Array:
    """The `axes` of a level road with these (n, 2) unit directions."""
    axes = np.zeros((len(ahead), 3, 3))
    axes[:, AHEAD, :2] = ahead
    axes[:, ACROSS, :2] = ahead[:, ::-1] * (-1, 1)
    axes[:, UP, 2] = 1.0
    return axes
