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

PACE = 0.8  # of the grip; it shows braking points that leave a person some margin


def add_guide(parent: NodePath, route: Route, car: VehicleSettings) -> NodePath:
    road, line = route.road, route.line
    speeds = expected_speeds(road, line, speed_profile(road, line, car, PACE), car)
    braking = (speeds**2 - curves.following(speeds) ** 2) / (2.0 * road.spacing) > 2.5
    marks = []
    for chosen, half_width, point, length, colour in (
        (~braking, 0.4, 0.7, 0.5, rgb("#4cc9ff", opacity=0.7)),
        (braking, 0.95, 0.0, 1.1, rgb("#ff8a1f", opacity=0.85)),
    ):
        along = (
            np.flatnonzero(chosen & ~road.gap & road.timed)[:, None, None] * road.spacing
            + np.array([[0.0], [length]])
            + (0.0, point, 0.0)
        )
        lateral = np.interp(along / road.spacing, np.arange(len(road)), line.lateral, period=len(road))
        grid = road.at(along, lateral + np.array([half_width, 0.0, -half_width])).reshape(-1, 3, 3)
        if len(grid):
            marks.append(sheet(grid, colour, (np.arange(len(grid) - 1) % 2 == 0)[:, None]))
    layer = add_layer(parent, Layer.SHADOWS, "film")
    layer.attach_new_node(make_node(coloured(*merge(marks))))
    return layer
