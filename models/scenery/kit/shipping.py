"""Boats, and what stands on a quay."""

from collections.abc import Callable
from functools import partial
from math import pi

import numpy as np

from models.geometry.material import Material
from models.geometry.mesh import Array, Mesh, beam, box, lathe, merge, polygon, rgb, shade, sheet

from .buildings import windows
from .kind import ONE_SIZE, SceneryKind
from .palette import BRIGHT, WHITE


def _container(colour: Array) -> Mesh:
    """Ribbed along its sides, with a pair of doors at each end."""
    y = np.linspace(-4.5, 4.5, 10)
    ribs = sheet([[(1.3, along, z) for along in y] for z in (0, 2.7)], shade(colour, 1 + 0.07 * (-1) ** np.arange(9)))
    x = (-1.3, -1.1, -0.07, 0.07, 1.1, 1.3)
    doors = sheet([[(across, -4.5, z) for across in x] for z in (0, 2.7)], shade(colour, [1.1, 0.85, 0.55, 0.85, 1.1]))
    roof = polygon([(-1.3, -4.5, 2.7), (1.3, -4.5, 2.7), (1.3, 4.5, 2.7), (-1.3, 4.5, 2.7)], colour)
    return merge([roof, ribs.mirrored(), doors, doors.turned(pi)])


def _plain_container(colour: Array) -> Mesh:
    return box((2.6, 9, 2.7), (0, 0, 0), colour)


def _stack(build_container: Callable[[Array], Mesh], colour: Array) -> Mesh:
    other_hue = shade(colour[[1, 2, 0, 3, 4]], 0.85)
    places = ((-1.4, 0, -0.4, colour), (-1.3, -0.5, 2.3, other_hue), (1.4, 0.6, -0.4, BRIGHT[2]))
    return merge(build_container(paint).moved(x, y, z) for x, y, z, paint in places)


def _crane(colour: Array) -> Mesh:
    legs = [beam((x, y, -4), (x * 0.8, y, 24), 1.0, colour) for x in (-5, 5) for y in (-4, 4)]
    braces = [beam((-4.6, y, 9), (4, y, 23), 0.6, colour) for y in (-4, 4)]
    stays = [beam((0, 0, 35), (x, 0, 26), 0.35, WHITE) for x in (-28, 9)]
    top = [
        box((42, 2.4, 1.8), (-10, 0, 24.5), colour),
        box((9, 9, 1), (0, 0, 23.6), colour),
        box((5, 4, 3), (7, 0, 26.3), WHITE),
    ]
    mast = beam((0, 0, 25), (0, 0, 35), 0.9, colour)
    beacon = box((0.9, 0.9, 0.9), (0, 0, 35), rgb("#ff5040", Material.LAMP))
    return merge([*legs, *braces, *stays, *top, mast, beacon])


def _hull(length: float, colour: Array) -> Mesh:
    return lathe([(0.7, -0.2), (1, 0.3), (0, 0.3)], 6, [colour, WHITE]).scaled(0.2 * length, 0.5 * length, 0.3 * length)


def _boat(colour: Array) -> Mesh:
    sails = [
        polygon([(0, 0, 1.4), (0.6, -3.6, 1.5), (0, 0, 10)], WHITE),
        polygon([(0, 0.3, 1.2), (0.3, 3.9, 1.1), (0, 0.3, 8.5)], colour),
    ]
    return merge([_hull(9, WHITE), merge(sails).two_sided()])


def _ship(colour: Array) -> Mesh:
    cargo = [box((12, 8, 3 + 2.5 * (row % 2)), (0, row * 9 - 12, 6), BRIGHT[row % 3]) for row in range(4)]
    bridge = merge([box((13, 7, 12), (0, 0, 0), WHITE), windows(13, 7, 12, 4, 4, 0.8)]).moved(0, -22, 6)
    return merge([_hull(70, colour).scaled(0.75, 1.1, 1), bridge, *cargo])


KINDS = {
    "containers": SceneryKind(
        partial(_stack, _container), 5.0, 3.0, partial(_stack, _plain_container), ONE_SIZE, built=True
    ),
    "crane": SceneryKind(_crane, 8.0, sizes=ONE_SIZE, built=True, landmark=True),
    "boat": SceneryKind(_boat, 6.0, landmark=True, afloat=True),
    "ship": SceneryKind(_ship, 40.0, sizes=ONE_SIZE, landmark=True, afloat=True),
}
