"""A road and its land, as the scenery needs to know them."""

from math import pi

import numpy as np

from models.geometry import curves
from models.geometry.mesh import Array
from models.scenery.terrain import Terrain

from .road import SIGNS, Road

OVERRUN_DISTANCE = 14.0  # m beyond the limit that a straying car may get before it is brought back


class RoadSite:
    def __init__(self, road: Road, terrain: Terrain) -> None:
        self._road = road
        self._terrain = terrain
        self.length = road.length

    def beside(self, along: Array, outside: Array, side: Array) -> tuple[Array, Array]:
        road = self._road
        sample = (along / road.spacing).astype(int) % len(road)
        points = road.at(along, SIGNS[side, 0] * (road.barrier[side, sample] + outside))
        return points[:, :2], road.heading[sample] + pi * side

    def clearance(self, xy: Array) -> Array:
        return self._road.locate(xy)[1]

    def offsets(self, xy: Array, reach: float) -> tuple[Array, Array, Array]:
        """Each place's nearest sample, its metres outside the barrier there, and the heading that faces the road.

        Unlike `clearance`, this is measured square to the road, so it hardly depends on where the samples fall.
        Beyond about `reach` m, it is infinite.
        """
        road = self._road
        sample, clearance = road.locate(xy, reach)
        apart = xy - road.centre[sample, :2]
        across, along = ((apart * axis[sample]).sum(axis=1) for axis in (road.left, road.ahead))
        side = (across < 0.0).astype(int)
        outside = np.hypot(across, np.maximum(np.abs(along) - road.spacing, 0.0)) - road.barrier[side, sample]
        return sample, np.where(np.isfinite(clearance), outside, np.inf), road.heading[sample] + pi * side

    def within_reach(self, xy: Array) -> Array:
        road = self._road
        reached = np.zeros(len(xy), bool)
        open_sides = (road.limit > road.barrier).any(axis=0)
        if not open_sides.any():
            return reached
        places = road.centre[open_sides, :2]
        reach = road.limit.max(axis=0)[open_sides] + OVERRUN_DISTANCE
        for group, near in curves.neighbourhoods(xy, places, reach.max()):
            apart = xy[group, None] - places[near]
            reached[group] = (np.hypot(apart[..., 0], apart[..., 1]) < reach[near]).any(axis=1)
        return reached

    def ground(self, xy: Array, or_deck: bool = False) -> Array:
        """The height of the road or the land at each point. A raised road counts only with `or_deck`."""
        road = self._road
        sample, outside = road.locate(xy, 0.0)
        offset = xy - road.centre[sample, :2]
        clear_of_gap = ~curves.any_within(road.gap, 1)[sample]
        along = sample * road.spacing + (offset * road.ahead[sample]).sum(axis=1) * clear_of_gap
        on_road = road.at(along, (offset * road.left[sample]).sum(axis=1))[:, 2]
        return np.where((outside < 1.5) & (or_deck | ~road.raised[sample]), on_road, self._terrain.height(xy))
