"""Shapes the land round a road, so that none of it pokes through."""

from math import sqrt

import numpy as np

from models.geometry import curves
from models.geometry.mesh import Array
from models.scenery.reshaping import reshaped
from models.scenery.terrain import Sea, Terrain, level_at, shape_land
from models.scenery.themes import Theme

from .road import ACROSS, BARRIER_THICKNESS, Road, Stunt
from .road_changes import RoadChanges

CLEARANCE = 0.25  # m under the road


def land_around_road(road: Road, theme: Theme) -> Terrain:
    return _cut_below(road, shape_land(_anchors(road), theme))


def land_around_changed_road(changes: RoadChanges, land: Terrain, theme: Theme) -> Terrain:
    """`land`, which is that of the original road, reshaped where the road has moved."""
    road = changes.road
    original_anchors = _anchors(changes.original)
    places = _floor(road)
    # Under a raised road, the land stays at the level that it had.
    if len(raised := np.flatnonzero(road.raised)):
        places[raised, 2] = np.minimum(places[raised, 2], level_at(places[raised, :2], original_anchors))
    on_land = ~road.bridge | road.raised
    sea = Sea.beside(original_anchors, theme)
    return _cut_below(road, reshaped(land, sea, places[on_land], changes.shift[on_land], theme))


def _anchors(road: Road) -> Array:
    return _land_points(road, _floor(road))[::6]


def _floor(road: Road) -> Array:
    """For each sample, the highest that the land under it may be."""
    roll_drop = road.barrier.max(axis=0) * np.abs(road.axes[:, ACROSS, 2])  # m that a rolled road's low side drops
    return np.asarray(road.centre - np.outer(road.kicker + road.low_side + roll_drop + CLEARANCE, (0, 0, 1)))


def _cut_below(road: Road, terrain: Terrain) -> Terrain:
    """Lowers the terrain's own heights wherever they would come through the road, and returns it."""
    floor = _floor(road)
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
    ceiling += 1.5 * np.maximum(np.hypot(dx, dy) - reach, 0.0)  # further out, the land may rise at this slope
    flat_indices = (rows * terrain.heights.shape[1] + columns).T.ravel()
    np.minimum.at(terrain.heights.reshape(-1), flat_indices, ceiling.ravel())
    return terrain


def _land_points(road: Road, floor: Array) -> Array:
    """Points that the land passes through. Under a raised road, it runs between the places where the road is on it."""
    on_land = np.flatnonzero(~road.bridge)
    if len(on_land):
        between = np.interp(np.arange(len(road)), on_land, floor[on_land, 2], period=len(road))
    else:
        between = floor[:, 2].min()
    return np.column_stack([floor[:, :2], np.minimum(floor[:, 2], between)])[~road.bridge | road.raised]
