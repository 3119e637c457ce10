"""Shapes the land round a road, so that none of it pokes through."""

from math import sqrt

import numpy as np

from models.geometry import curves
from models.scenery.terrain import Terrain, shape_land
from models.scenery.themes import Theme

from .road import BARRIER_THICKNESS, Road

CLEARANCE = 0.25  # m under the road


def land_around_road(road: Road, theme: Theme) -> Terrain:
    floor = road.centre - np.outer(road.kicker + road.low_side + CLEARANCE, (0, 0, 1))
    terrain = shape_land(floor[~road.bridge][::6], theme)
    reach = road.barrier.max(axis=0) + BARRIER_THICKNESS + road.spacing + terrain.cell * sqrt(2.0)
    span = np.arange(-int(reach.max() / terrain.cell) - 3, int(reach.max() / terrain.cell) + 4)
    nearest = np.round((floor[:, :2] - terrain.origin) / terrain.cell).astype(int)
    columns, rows = np.broadcast_arrays(nearest[:, 0, None, None] + span, nearest[:, 1, None, None] + span[:, None])
    dx, dy = (
        (index * terrain.cell + terrain.origin[axis]).T - floor[:, axis] for axis, index in enumerate((columns, rows))
    )
    # Every corner of every facet under a sample is kept below that sample's tangent plane.
    grade = (curves.following(floor[:, 2]) - curves.following(floor[:, 2], -1)) / (2.0 * road.spacing)
    ceiling = floor[:, 2] + grade * (dx * road.ahead[:, 0] + dy * road.ahead[:, 1])
    ceiling += 1.5 * np.maximum(np.hypot(dx, dy) - reach, 0.0)
    np.minimum.at(terrain.heights.reshape(-1), (rows * terrain.heights.shape[1] + columns).T.ravel(), ceiling.ravel())
    return terrain
