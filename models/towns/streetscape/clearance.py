"""Where there is room for a thing to stand."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import ArrayLike

from models.geometry.mesh import Array

from ..ground import CARRIAGEWAY, Cover
from ..probe import NOTHING
from ..site import Site
from ..street import HEADROOM, LEDGE_WIDTH, Level
from .streetscape import NO_LABEL, Kind, Things
from .survey import Survey

KERB_GAP = 0.35  # m that every part of a thing's base keeps from a carriageway
TRUNK_GAP = 0.9  # m, for the middle of a trunk
NEVER_ON = (*CARRIAGEWAY, Cover.WATER, Cover.BALLAST, NOTHING)
EARTH_OVER_A_TUNNEL = 2.0  # m above its headroom, with which things may stand over it
MAX_UNEVENNESS = 0.25  # m by which the middle of a base may be off the plane of its corners
FAR_FROM_STREETS = 5.0  # m from any kerb; there, the ground is looked at only under the middle of a round thing


class Room(NamedTuple):
    """What a kind of thing needs."""

    half_width: float  # m along its X
    half_depth: float  # m along its Y
    height: float  # m
    from_walls: float  # m from its middle to any building
    max_slope: float = 0.45
    gap: float = KERB_GAP  # m that is kept round its base
    spread: float = 0.0  # m that it spreads overhead, which must be clear of bridges


class Clearance:
    def __init__(self, site: Site, footprints: Sequence[shapely.Polygon] | Array) -> None:
        self.site = site
        self._ways = Survey([*site.streets, *site.railways])
        self._buildings = shapely.STRtree(footprints)

    def near_a_building(self, places: Array, reach: float) -> Array:
        near = np.zeros(len(places), bool)
        near[self._buildings.query(shapely.points(places[:, :2]), "dwithin", reach)[0]] = True
        return near

    def stand(
        self,
        kinds: Kind | Array,
        places: Array,
        headings: ArrayLike,
        room: Room,
        scales: ArrayLike = 1.0,
        labels: ArrayLike = NO_LABEL,
        only_on: Sequence[Cover] = (),
    ) -> Things:
        """Those that have room, standing on the land."""
        count = len(places)
        found = self.site.probe.at(places[:, :2])
        allowed = np.isin(found.covers, only_on) if only_on else ~np.isin(found.covers, NEVER_ON)
        things = Things(
            np.broadcast_to(kinds, count).astype(np.uint8),
            np.column_stack([places[:, :2], np.nan_to_num(found.heights)]),
            np.broadcast_to(headings, count) % (2.0 * np.pi),
            np.broadcast_to(scales, count).astype(float),
            np.zeros((count, 2)),
            np.broadcast_to(labels, count).astype(np.int32),
        ).only(allowed)
        things = things.only(~self.near_a_building(things.feet, room.from_walls))
        blocked, near_a_street = self._in_the_way(things, room)
        is_round = room.half_width == room.half_depth
        doubtful = np.flatnonzero(~blocked & (near_a_street | (not is_round)))
        things.slopes[:] = self._lie_of_the_land(things.feet[:, :2])
        fits, slopes = self._fit(things.only(doubtful), room)
        blocked[doubtful], things.slopes[doubtful] = ~fits, slopes
        return things.only(~blocked)

    def _in_the_way(self, things: Things, room: Room) -> tuple[Array, Array]:
        """Whether each is in the way of a street or a railway at any level, and whether it is near one."""
        ways = self._ways
        pairs = ways.beside(things.feet, max(FAR_FROM_STREETS, room.spread + LEDGE_WIDTH))
        above = things.feet[pairs.places, 2] - pairs.heights
        same_level = (above < HEADROOM + EARTH_OVER_A_TUNNEL) & (above > -room.height - 2.0)
        on_the_ground = np.isin(ways.levels[pairs.streets], (Level.GROUND, Level.ARCHWAY))
        least = min(room.half_width, room.half_depth) + room.gap
        needed = np.where(on_the_ground, least, LEDGE_WIDTH + max(room.spread, room.half_width, room.half_depth) + 0.5)
        blocked, near = np.zeros((2, len(things)), bool)
        blocked[pairs.places[same_level & (pairs.from_kerb < needed)]] = True
        near[pairs.places] = True
        return blocked, near

    def _fit(self, things: Things, room: Room) -> tuple[Array, Array]:
        """Whether the ground under all four corners of each will do, and its slope."""
        along_x, along_y = room.half_width + room.gap, room.half_depth + room.gap
        corners = np.array([1 + 1j, -1 + 1j, -1 - 1j, 1 - 1j])
        turn = np.exp(1j * things.headings)
        offsets = (corners.real * along_x + 1j * corners.imag * along_y) * turn[:, None]
        places = things.feet[:, None, :2] + np.dstack([offsets.real, offsets.imag])
        found = self.site.probe.at(places.reshape(-1, 2))
        rises = np.nan_to_num(found.heights.reshape(-1, 4) - things.feet[:, 2:])
        slopes = (rises @ corners.real / along_x + 1j * (rises @ corners.imag) / along_y) / 4.0 * turn
        fits = ~np.isin(found.covers, NEVER_ON).reshape(-1, 4).any(axis=1)
        fits &= (np.abs(slopes) < room.max_slope) & (np.abs(rises.mean(axis=1)) < MAX_UNEVENNESS)
        return fits, np.column_stack([slopes.real, slopes.imag])

    def _lie_of_the_land(self, places: Array) -> Array:
        land = self.site.land
        return np.column_stack([0.5 * (land.at(places + step) - land.at(places - step)) for step in np.eye(2)])
