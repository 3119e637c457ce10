"""The skidpad's scenery. Nothing may stand in a car's way, so there is only paint, and balloons overhead."""

import numpy as np

from models.geometry.mesh import Mesh, lathe, rgb, sheet
from models.scenery.kit import KINDS
from models.scenery.kit.palette import BRIGHT
from models.tracks.road_mesh import LINE_PAINT

CIRCLE_COLOURS = {15: "#ffc93c", 30: "#f2643c", 60: "#2fb5ac", 100: "#2e8be6"}  # by radius in m
LANE_HALF_WIDTH = 5.0  # m
LANE_LENGTH = 1000.0  # m


def markings() -> list[Mesh]:
    """Circles to drive round, and a measured kilometre with a bar every 100 m."""
    paint = []
    for radius, code in CIRCLE_COLOURS.items():
        ring = lathe([(radius + 0.6, 0), (radius - 0.6, 0)], 96, LINE_PAINT)
        ring.colours[np.arange(len(ring.colours)) // 4 % 2 == 0] = rgb(code)
        paint.append(ring)
    along = np.arange(0.0, LANE_LENGTH + 1, 5.0)
    edge = sheet(
        [[(LANE_HALF_WIDTH - 0.15, y, 0), (LANE_HALF_WIDTH + 0.15, y, 0)] for y in along],
        LINE_PAINT,
        along[:-1, None] % 10 == 0,
    )
    bar = sheet([[(-LANE_HALF_WIDTH, y, 0), (LANE_HALF_WIDTH, y, 0)] for y in (-0.6, 0.6)], rgb(CIRCLE_COLOURS[15]))
    return [*paint, edge.mirrored(), bar.copies(np.outer(along[20::20], (0, 1, 0)))]


def balloons() -> list[Mesh]:
    rng = np.random.default_rng(4)
    spots = rng.uniform((-500, -400, -25), (500, 1200, 50), (30, 3))
    return [KINDS["balloon"].build(BRIGHT[index % 3]).moved(*spot) for index, spot in enumerate(spots)]
