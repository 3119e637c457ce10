"""The racing line painted on the road: slim blue arrows to go, broad orange bars to brake."""

import numpy as np
from panda3d.core import NodePath

from game.view.rendering.geometry import coloured, make_node
from game.view.rendering.layers import Layer, add_layer
from models.geometry import curves
from models.geometry.mesh import merge, rgb, sheet
from models.tracks.speeds import expected_speeds, speed_profile
from models.tracks.track import Route
from physics.settings import VehicleSettings

GRIP_SHARE = 0.8  # The braking points assume only this share of the grip, to leave the player some margin.
MIN_BRAKING = 2.5  # m/s^2 of deceleration, above which the line shows braking


def add_racing_line(parent: NodePath, route: Route, car: VehicleSettings) -> NodePath:
    road, line = route.road, route.line
    speeds = expected_speeds(road, line, speed_profile(road, line, car, GRIP_SHARE), car)
    braking = (speeds**2 - curves.following(speeds) ** 2) / (2.0 * road.spacing) > MIN_BRAKING
    marks = []
    for chosen, half_width, tip_length, length, colour in (
        (~braking, 0.4, 0.7, 0.5, rgb("#4cc9ff", opacity=0.7)),
        (braking, 0.95, 0.0, 1.1, rgb("#ff8a1f", opacity=0.85)),
    ):
        starts = np.flatnonzero(chosen & ~road.gap & road.timed)[:, None, None] * road.spacing
        # Each mark has a back row and a front row of three points, of which the middle one may be ahead.
        along = starts + np.array([[0.0], [length]]) + (0.0, tip_length, 0.0)
        lateral = np.interp(along / road.spacing, np.arange(len(road)), line.lateral, period=len(road))
        grid = road.at(along, lateral + np.array([half_width, 0.0, -half_width])).reshape(-1, 3, 3)
        if len(grid):
            marks.append(sheet(grid, colour, (np.arange(len(grid) - 1) % 2 == 0)[:, None]))
    layer = add_layer(parent, Layer.SHADOWS, "film")
    layer.attach_new_node(make_node(coloured(*merge(marks))))
    return layer
