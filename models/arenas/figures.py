"""Meshes for the props and the driver on foot."""

from math import pi

import numpy as np

from models.geometry.mesh import Mesh, box, lathe, merge, rgb
from models.scenery.kit.palette import DARK, WHITE
from physics.props import CONE_RADIUS


def prop_mesh(shape: str) -> Mesh:
    """Of size 1, about its centre."""
    if shape == "cone":
        heights = np.array([0, 0, 0.4, 0.62, 1.0])
        profile = [(0.0, -0.5), *zip(CONE_RADIUS * (1 - heights[1:]), heights[1:] - 0.5, strict=True)]
        return lathe(profile, 8, [rgb("#ff6a2b"), rgb("#ff6a2b"), WHITE, rgb("#ff6a2b")])
    if shape == "ball":
        angle = np.linspace(0, pi, 9)
        ball = lathe(list(zip(0.5 * np.sin(angle), -0.5 * np.cos(angle), strict=True)), 12, WHITE)
        gore = (np.arctan2(*ball.centres()[:, :2].T) + pi / 12) // (pi / 3) % 6
        for index, code in enumerate(("#e8452c", "#2e8be6", "#ffc93c")):
            ball.colours[gore == 2 * index] = rgb(code, -0.5)
        return ball
    return box((1, 1, 1), (0, 0, -0.5), rgb("#e0a862"))


def driver_parts(suit: str) -> tuple[Mesh, Mesh, Mesh]:
    """The body standing on the origin, then a leg and an arm that each hang from it."""
    cloth = rgb(suit)
    angle = np.linspace(0, pi, 7)
    helmet = lathe(list(zip(0.21 * np.sin(angle), -0.21 * np.cos(angle), strict=True)), 10, rgb("#f6f3ec", -1.0))
    centres = helmet.centres()
    helmet.colours[(centres[:, 1] > 0.09) & (np.abs(centres[:, 2]) < 0.1)] = rgb("#1d2a3f", -1.0)
    torso = merge([box((0.4, 0.24, 0.58), (0, 0, 0.85), cloth, 1.2), box((0.43, 0.27, 0.08), (0, 0, 0.85), WHITE)])
    leg = merge([box((0.15, 0.17, 0.76), (0, 0, -0.76), cloth, 1.2), box((0.16, 0.28, 0.12), (0, 0.04, -0.88), DARK)])
    arm = merge([box((0.11, 0.12, 0.5), (0, 0, -0.5), cloth, 1.2), box((0.12, 0.13, 0.12), (0, 0, -0.62), WHITE)])
    return merge([torso, helmet.moved(z=1.6)]), leg, arm
