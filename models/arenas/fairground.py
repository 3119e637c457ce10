"""The playground's setting: a painted plaza by the sea, with floodlights, bunting and a big wheel."""

from dataclasses import replace
from itertools import pairwise
from math import pi

import numpy as np

from models.geometry.material import Material
from models.geometry.mesh import Array, Mesh, beam, box, lathe, made_of, merge, rgb, shade
from models.scenery.kit import KINDS
from models.scenery.kit.palette import BRIGHT, DARK, LAMP_GLOW, STEEL, WHITE
from models.scenery.themes import THEMES, Scatter

RADIUS = 150.0  # m
FLOOR_SECTORS = 48
MAST_COUNT = 24
# The planters stand at these angles from +X, which are clear of the ramps and the start.
PLANTER_ANGLES = np.radians([30, 55, 80, 105, 130, 160, 222, 245, 295, 322])
PLANTER_RING_RADIUS = 126.0  # m
THEME = replace(
    THEMES["coast"],
    sun=(205, 34),
    scenery=(
        Scatter("grandstand", 5, 9, 10, ("#e8452c", "#1f8fd6")),
        Scatter("lighthouse", 1, 16, 30, ("#e8452c",)),
        Scatter("hoarding", 5, 3, 4, ("#e8452c", "#2a9d9a")),
        Scatter("tent", 30, 5, 30, ("#e8452c", "#ffd23f", "#2e8be6")),
        Scatter("house", 50, 28, 120, ("#fbf3e2", "#f9dfb0", "#f7c9b4")),
        Scatter("palm", 110, 2, 24, ("#3aa356", "#5cb84c")),
        Scatter("tree", 90, 20, 130, ("#3f9a4d", "#62b04a")),
        Scatter("boat", 26, 50, 300, ("#e8452c", "#ffd23f", "#ffffff")),
        Scatter("balloon", 5, 20, 160, ("#e8452c", "#ffd23f", "#9b5de5")),
    ),
)
# The floor's rings, from the wall inwards. Each has its inner radius, and two colours that alternate round it.
FLOOR_RINGS = (
    (147.0, "#e8452c", "#f6f1e7"), (140.0, "#565a66", "#565a66"), (133.0, "#565a66", "#565a66"),
    (131.5, "#f6f1e7", "#e8452c"), (120.0, "#46b3a8", "#3fa89e"), (118.0, "#f6f1e7", "#f6f1e7"),
    *((radius, "#d9bd92", "#c9a67c") for radius in (105.0, 92.0, 79.0, 66.0)),
    (64.0, "#f6f1e7", "#f6f1e7"), (53.0, "#dd8560", "#d9bd92"), (42.0, "#dd8560", "#d9bd92"),
    (31.0, "#dd8560", "#d9bd92"), (29.5, "#f6f1e7", "#f6f1e7"), (19.0, "#3f8fc4", "#3f8fc4"),
    (9.0, "#f6f1e7", "#3f8fc4"), (0.0, "#e8b83c", "#e8b83c"),
)  # fmt: skip


def _on_circle(radius: float, angles: Array, z: float = 0.0) -> Array:
    return np.column_stack([radius * np.cos(angles), radius * np.sin(angles), np.full(len(angles), z)])


def floor() -> Mesh:
    radii = [RADIUS + 1.0, *(radius for radius, _, _ in FLOOR_RINGS)]
    even, odd = (
        lathe(
            [(radius, 0.0) for radius in radii],
            FLOOR_SECTORS,
            [shade(rgb(pair[turn], Material.ASPHALT), 0.8) for _, *pair in FLOOR_RINGS],
        )
        for turn in (0, 1)
    )
    sector = np.round(np.arctan2(*even.centres()[:, 1::-1].T) / (2.0 * pi / FLOOR_SECTORS))
    return Mesh(even.triangles, np.where((sector % 2 == 0)[:, None, None], even.colours, odd.colours))


def planters() -> Mesh:
    """Cars collide with these, unlike the `decorations`."""
    tub = lathe([(3.2, 0.0), (3.2, 1.3), (2.8, 1.3), (0, 1.5)], 10, [WHITE, WHITE, rgb("#7cbf4e", Material.GRASS)])
    return tub.copies(_on_circle(PLANTER_RING_RADIUS, PLANTER_ANGLES))


def lamps() -> Array:
    return np.concatenate(
        [_on_circle(radius, np.arange(MAST_COUNT) * 2.0 * pi / MAST_COUNT) for radius in (143.0, 133.0)]
    )


def decorations() -> list[Mesh]:
    angles = np.arange(MAST_COUNT) * 2.0 * pi / MAST_COUNT
    mast = merge(
        [
            lathe([(0.3, 0), (0.16, 15)], 4, STEEL),
            box((0.5, 3.2, 1.3), (-0.1, 0, 14.6), DARK),
            box((0.2, 2.9, 1.0), (-0.4, 0, 14.75), LAMP_GLOW),
        ]
    )
    palm = KINDS["palm"].build(rgb("#3aa356"))
    return [
        mast.copies(_on_circle(RADIUS + 0.8, angles), angles),
        _bunting().copies(np.zeros((MAST_COUNT, 3)), angles),
        palm.copies(_on_circle(PLANTER_RING_RADIUS, PLANTER_ANGLES, 1.4), 7.0 * PLANTER_ANGLES, 1.3),
        _big_wheel().turned(0.25).moved(-42.0, 176.0, -0.5),
    ]


def _bunting() -> Mesh:
    """One string of flags, from a mast to the next."""
    along = np.linspace(0.0, 1.0, 25)
    sag = 12.0 * along * (1.0 - along)
    line = _on_circle(RADIUS + 0.8, along * 2.0 * pi / MAST_COUNT, 11.0) - np.outer(sag, (0, 0, 1))
    flags = np.stack([line[:-1], line[1:], 0.5 * (line[:-1] + line[1:]) - (0.0, 0.0, 1.5)], axis=1)
    colours = made_of(BRIGHT[np.arange(len(flags)) % 4], Material.SIGN)
    return Mesh(flags.astype(np.float32), colours[:, None].repeat(3, axis=1)).two_sided()


def _big_wheel() -> Mesh:
    hub = np.array([0.0, 0.0, 30.0])
    angles = np.arange(17) * pi / 8.0
    rim = hub + 25.0 * np.column_stack([np.cos(angles), 0.0 * angles, np.sin(angles)])
    parts = [beam((x, y, 0.0), (0.0, 0.3 * y, hub[2]), 1.0, STEEL) for x in (-12, 12) for y in (-4, 4)]
    for index, (here, following) in enumerate(pairwise(rim)):
        parts += [beam(hub, here, 0.3, WHITE), beam(here, following, 0.6, made_of(WHITE, Material.LAMP))]
        parts.append(box((3.0, 3.0, 2.8), here - (0.0, 0.0, 3.4), made_of(BRIGHT[index % 3], Material.SIGN), 0.8))
    return merge(parts)
