"""Shapes the land round a road, so that none of it pokes through."""

from math import sqrt

import numpy as np

from models.geometry import curves
from models.geometry.mesh import Array
from models.scenery.terrain import Terrain, shape_land
from models.scenery.themes import Theme

from .road import ACROSS, BARRIER_THICKNESS, Road, Stunt

CLEARANCE = 0.25  # m under the road


def land_around_road(road: Road, theme: Theme) -> Terrain:
    tipped = road.barrier.max(axis=0) * np.abs(road.axes[:, ACROSS, 2])
    floor = road.centre - np.outer(road.kicker + road.low_side + tipped + CLEARANCE, (0, 0, 1))
    terrain = shape_land(_lie_of_the_land(road, floor)[::6], theme)
    reach = road.barrier.max(axis=0) + BARRIER_THICKNESS + road.spacing + terrain.cell * sqrt(2.0)
    span = np.arange(-int(reach.max() / terrain.cell) - 3, int(reach.max() / terrain.cell) + 4)
    nearest = np.round((floor[:, :2] - terrain.origin) / terrain.cell).astype(int)
    columns, rows = np.broadcast_arrays(nearest[:, 0, None, None] + span, nearest[:, 1, None, None] + span[:, None])
    dx, dy = (
        (index * terrain.cell + terrain.origin[axis]).T - floor[:, axis] for axis, index in enumerate((columns, rows))
    )
    # Every corner of every facet under a sample is kept below that sample's tangent plane.
    slope = road.slope(floor[:, 2])
    grade = 0.5 * (slope + curves.following(slope, -1)) * (road.stunt == Stunt.NONE)
    ceiling = floor[:, 2] + grade * (dx * road.ahead[:, 0] + dy * road.ahead[:, 1])
    ceiling += 1.5 * np.maximum(np.hypot(dx, dy) - reach, 0.0)
    np.minimum.at(terrain.heights.reshape(-1), (rows * terrain.heights.shape[1] + columns).T.ravel(), ceiling.ravel())
    return terrain


def _lie_of_the_land(road: Road, floor: Array) -> Array:
    """Points that it passes through. Under a raised road it runs on from where the road was last on the ground."""
    on_land, level = np.flatnonzero(~road.bridge), floor[:, 2].min()
    between = np.interp(np.arange(len(road)), on_land, floor[on_land, 2], period=len(road)) if len(on_land) else level
    return np.column_stack([floor[:, :2], np.minimum(floor[:, 2], between)])[~road.bridge | road.raised]
