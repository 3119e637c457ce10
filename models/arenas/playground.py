"""What stands in the playground: ramps, a half-pipe, cones, balls and crates."""

from math import cos, pi, sin

import numpy as np

from models.geometry.material import Material
from models.geometry.mesh import Array, Mesh, merge, rgb, shade, sheet
from physics.settings import Prop

CRATE_SIZE = 0.9  # m
CRATE_MASS = 9.0  # kg
CRATE_GAP = 0.03  # m between neighbours, so that a wall does not start out squeezed
TEAL = rgb("#2fb5ac", Material.CONCRETE)
CORAL = rgb("#f2643c", Material.CONCRETE)
YELLOW = rgb("#ffc93c", Material.CONCRETE)


def ramp(profile: Array, width: float, colour: Array) -> Mesh:
    """A solid from (y, z) points in rising y, with stripes down its edges."""
    half = 0.5 * width
    edge = rgb("#f6f1e7")
    y, z = np.concatenate([profile, [(profile[-1, 0], 0.0)]]).T
    x = np.array([-half, -half, 0.4 - half, half - 0.4, half, half])
    grid = np.stack(np.broadcast_arrays(x, y[:, None], z[:, None] * (0, 1, 1, 1, 1, 0)), axis=-1)
    bands = 1.0 + 0.035 * (-1) ** np.arange(len(y) - 1)[:, None]
    return sheet(grid, shade(np.array([shade(colour, 0.8), edge, colour, edge, shade(colour, 0.8)]), bands))


def kicker(length: float, height: float) -> Array:
    """The (y, z) profile of a jump ramp that steepens towards its lip."""
    share = np.linspace(0, 1, 9)
    return np.column_stack([share * length, height * share**1.7])


def structures() -> Mesh:
    angle = np.linspace(0, 1.2, 15)
    curve = np.column_stack([13 * np.sin(angle), 13 * (1 - np.cos(angle))])
    quarter_pipe = ramp(np.concatenate([curve, [curve[-1] + (5, 0)]]), 56, TEAL).moved(y=7)
    rise = kicker(20, 3.0)
    tabletop = np.concatenate([rise, [(40, 3.0)], np.column_stack([np.linspace(44, 72, 8), np.linspace(2.7, 0, 8)])])
    waves = np.linspace(0, 60, 41)
    return merge([
        ramp(kicker(13, 1.7), 9, CORAL).moved(-22, -42),
        ramp(kicker(22, 4.6), 11, YELLOW).moved(30, -20),
        ramp(tabletop, 13, CORAL).moved(-72, -40),
        ramp(np.column_stack([waves, 0.45 * (1 - np.cos(waves * pi / 7.5))]), 11, YELLOW).moved(-105, -50),
        merge([quarter_pipe, quarter_pipe.turned(pi)]).turned(pi / 2).moved(92, -10),
    ])  # fmt: skip


def crate_wall(x: float, y: float, columns: int, rows: int, stepped: bool = False) -> list[Prop]:
    """A wall along the X axis, centred on (x, y). A `stepped` one is a pyramid."""
    crates = []
    for row in range(rows):
        count = columns - row if stepped else columns
        for column in range(count):
            offset = (column - 0.5 * (count - 1)) * (CRATE_SIZE + CRATE_GAP)
            crates.append(Prop("crate", CRATE_SIZE, CRATE_MASS, (x + offset, y, (row + 0.5) * CRATE_SIZE)))
    return crates


def props() -> list[Prop]:
    # The walls stand apart, so that a hit wakes the rigid bodies of only one of them.
    walls = [(0, -25, 16, 6), (-22, -5, 13, 7), (30, 45, 12, 9), (0, 75, 20, 5), (-60, 85, 14, 6)]
    crates = [crate for wall in walls for crate in crate_wall(*wall)] + crate_wall(0, 25, 12, 12, stepped=True)
    slalom = [Prop("cone", 0.8, 2.5, (55.0, -105.0 + 14 * index, 0.4)) for index in range(7)]
    lane = [Prop("cone", 0.8, 2.5, (x, -88.0 + 9 * index, 0.4)) for index in range(6) for x in (-6.0, 6.0)]
    balls = [
        Prop("ball", size, 5.0 * size, (62 + 11 * cos(index * 0.9), 85 + 11 * sin(index * 0.9), 0.5 * size))
        for index, size in enumerate((1.6, 2.4, 1.6, 3.6, 2.0, 1.6, 2.8))
    ]
    return [*crates, *slalom, *lane, *balls]
