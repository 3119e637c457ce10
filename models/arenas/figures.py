"""Meshes for the props and the driver on foot."""

from math import pi

import numpy as np

from models.geometry.material import Material
from models.geometry.mesh import Array, Mesh, box, lathe, merge, polygon, rgb
from models.scenery.kit.palette import BARK, DARK, STEEL, WHITE
from physics.props import BOX_PROPORTIONS, CONE_RADIUS


def prop_mesh(shape: str) -> Mesh:
    """A prop of size 1, centred on the origin."""
    if shape == "cone":
        heights = np.array([0, 0, 0.4, 0.62, 1.0])
        profile = [(0.0, -0.5), *zip(CONE_RADIUS * (1 - heights[1:]), heights[1:] - 0.5, strict=True)]
        return lathe(profile, 8, [rgb("#ff6a2b"), rgb("#ff6a2b"), WHITE, rgb("#ff6a2b")])
    if shape == "ball":
        angle = np.linspace(0, pi, 9)
        ball = lathe(list(zip(0.5 * np.sin(angle), -0.5 * np.cos(angle), strict=True)), 12, WHITE)
        segment = (np.arctan2(*ball.centres()[:, :2].T) + pi / 12) // (pi / 3) % 6
        for index, code in enumerate(("#e8452c", "#2e8be6", "#ffc93c")):
            ball.colours[segment == 2 * index] = rgb(code, Material.PAINT)
        return ball
    if shape == "bale":
        width, depth, height = BOX_PROPORTIONS[shape]
        twine = box((0.04, depth + 0.01, height + 0.01), (0.24, 0, -0.5 * height), rgb("#a9792f")).mirrored()
        return merge([twine, box((width, depth, height), (0, 0, -0.5 * height), rgb("#ecc85e"))])
    if shape in ("fence", "board"):
        return _panel(shape)
    return box((1, 1, 1), (0, 0, -0.5), rgb("#e0a862"))


def _panel(shape: str) -> Mesh:
    """A fence panel or an arrow board. It is made of flat pieces with few triangles, since there may be hundreds."""
    half = 0.5 * BOX_PROPORTIONS[shape][2]

    def plank(left: float, right: float, bottom: float, top: float, colour: Array, y: float = 0.0) -> Mesh:
        return polygon([(left, y, bottom), (right, y, bottom), (right, y, top), (left, y, top)], colour).two_sided()

    if shape == "fence":
        post = lathe([(0.03, -half), (0.03, half)], 3, BARK).moved(-0.47)
        return merge([post, *(plank(-0.5, 0.5, z, z + 0.065, rgb("#e9dcc3")) for z in (-0.06, 0.1))])
    upper = polygon([(-0.33, 0, 0.1), (-0.03, 0, 0.1), (0.33, 0, 0.41), (0.03, 0, 0.41)], rgb("#ffb627", Material.SIGN))
    arrow = merge([upper, upper.moved(z=-0.1).scaled(1, 1, -1).moved(z=0.1)]).two_sided()
    legs = plank(0.32, 0.38, -half, -0.25, STEEL).mirrored()
    return merge([arrow.moved(y=0.02), arrow.moved(y=-0.02), plank(-0.5, 0.5, -0.25, half, DARK), legs])


def driver_parts(suit: str) -> tuple[Mesh, Mesh, Mesh]:
    """The body, a leg and an arm. The body stands on the origin, and each limb has its joint there."""
    cloth = rgb(suit)
    angle = np.linspace(0, pi, 7)
    helmet = lathe(
        list(zip(0.21 * np.sin(angle), -0.21 * np.cos(angle), strict=True)), 10, rgb("#f6f3ec", Material.PAINT)
    )
    centres = helmet.centres()
    helmet.colours[(centres[:, 1] > 0.09) & (np.abs(centres[:, 2]) < 0.1)] = rgb("#1d2a3f", Material.GLASS)
    torso = merge([box((0.4, 0.24, 0.58), (0, 0, 0.85), cloth, 1.2), box((0.43, 0.27, 0.08), (0, 0, 0.85), WHITE)])
    leg = merge([box((0.15, 0.17, 0.76), (0, 0, -0.76), cloth, 1.2), box((0.16, 0.28, 0.12), (0, 0.04, -0.88), DARK)])
    arm = merge([box((0.11, 0.12, 0.5), (0, 0, -0.5), cloth, 1.2), box((0.12, 0.13, 0.12), (0, 0, -0.62), WHITE)])
    return merge([torso, helmet.moved(z=1.6)]), leg, arm
