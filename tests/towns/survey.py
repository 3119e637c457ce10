"""Walks along every street of a built town, and notes what a car would meet."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from panda3d.core import Point3, Vec3

from models.towns.ground import Cover
from physics.settings import Scene, StaticMesh
from physics.world import build_world, empty_world, fixed_bodies

STEP = 2.0  # m
WHEEL_INSET = 1.2  # m from the kerb
BUMPER_HEIGHT = 0.4  # m
LORRY_HEIGHT = 4.0  # m


class Survey(NamedTuple):
    """The lists are of places."""

    holes: list
    blocked: list
    low_roofs: list
    steepest: float
    sharpest_kink: float  # change of slope within a step


def lanes_of(street):
    """Lines of points along its middle, and near each kerb."""
    along = np.append(0.0, np.hypot(*np.diff(street.points[:, :2], axis=0).T).cumsum())
    at = np.linspace(0.0, along[-1], max(int(along[-1] / STEP), 2))
    middle = np.column_stack([np.interp(at, along, column) for column in street.points.T])
    ahead = np.gradient(middle[:, :2], axis=0)
    left = np.column_stack([-ahead[:, 1], ahead[:, 0], 0.0 * at]) / (np.hypot(*ahead.T)[:, None] + 1e-9)
    return [middle + side * (0.5 * street.width - WHEEL_INSET) * left for side in (-1, 0, 1)]


def survey(site):
    solid = StaticMesh(site.ground.corners(site.ground.covers != Cover.WATER))
    world = build_world(fixed_bodies(Scene(cars=[], meshes=[solid], ground_plane=False)))
    lanes = [lane for street in site.streets for lane in lanes_of(street)]
    points = np.concatenate(lanes)
    heights = site.probe.at(points).heights
    holes = points[np.isnan(heights)].tolist()
    points[:, 2] = np.where(np.isnan(heights), points[:, 2], heights)
    blocked, low_roofs, steepest, sharpest_kink = [], [], 0.0, 0.0
    for lane in np.split(points, np.cumsum([len(lane) for lane in lanes])[:-1]):
        places = [Point3(x, y, z + BUMPER_HEIGHT) for x, y, z in lane.tolist()]
        for place, following in pairwise(places):
            if world.ray_test_closest(place, following).has_hit():
                blocked.append(tuple(place))
            if world.ray_test_closest(place, place + Vec3(0, 0, LORRY_HEIGHT - BUMPER_HEIGHT)).has_hit():
                low_roofs.append(tuple(place))
        slopes = np.diff(lane[:, 2]) / np.maximum(np.hypot(*np.diff(lane[:, :2], axis=0).T), 0.5 * STEP)
        steepest = max(steepest, np.abs(slopes).max())
        sharpest_kink = max(sharpest_kink, np.abs(np.diff(slopes)).max(initial=0.0))
    empty_world(world)
    return Survey(holes, blocked, low_roofs, steepest, sharpest_kink)
