"""The things that stand beside a road. Each is built at the origin, in one colour, facing +X."""

from collections.abc import Callable
from math import pi
from typing import NamedTuple

import numpy as np

from .mesh import Array, Mesh, beam, box, glowing, lathe, merge, polygon, rgb, shade, sheet

BARK, WHITE, DARK, STEEL = rgb("#6b4a35"), rgb("#f6f3ec"), rgb("#2b2d3a"), rgb("#8b90a0")
SNOW_CAP, TILES, WINDOW, LIT = rgb("#f4f8ff"), rgb("#d0603c"), rgb("#39466b"), rgb("#ffd98a", 1.0)
CROWD = np.array([rgb(code) for code in ("#e8452c", "#ffd23f", "#2e8be6", "#f6f3ec", "#2a9d9a", "#33334a", "#f08cae")])


class Kind(NamedTuple):
    build: Callable[[Array], Mesh]
    radius: float  # m of ground it takes
    height: float = 0.0  # m, for its shadow; 0 casts none
    far: Callable[[Array], Mesh] | None = None  # a cheaper stand-in
    sizes: tuple[float, float] = (0.75, 1.3)
    built: bool = False  # faces the road, on level ground of its own
    landmark: bool = False  # drawn in full at any distance
    afloat: bool = False
    spacing: float = 1.15  # radii kept clear round one that is built or afloat


def _trunk(radius: float, height: float) -> Mesh:
    return lathe([(radius, -1.0), (0.7 * radius, height)], 4, BARK)


def _tree(colour: Array) -> Mesh:
    crown = lathe([(0, 2.0), (2.8, 3.5), (2.4, 6.3), (0, 7.7)], 5, shade(colour, [0.8, 0.95, 1.06]), 0.5)
    return merge([_trunk(0.36, 2.6), crown])


def _far_tree(colour: Array) -> Mesh:
    return lathe([(0, -0.5), (3.0, 4.2), (0, 7.9)], 4, shade(colour, [0.8, 1.0]))


def _pine(colour: Array, cap: Array | None = None) -> Mesh:
    tiers = []
    for radius, base, top in ((2.7, 1.4, 6.2), (2.1, 4.0, 8.4), (1.4, 6.6, 11.0)):
        if cap is None:
            tiers.append(lathe([(radius, base), (0, top)], 6, shade(colour, 0.85 + base / 30)))
        else:
            tiers.append(
                lathe([(radius, base), (0.72 * radius, base + 0.28 * (top - base)), (0, top)], 5, [colour, cap])
            )
    return merge([_trunk(0.32, 2.4), *(tier.turned(index) for index, tier in enumerate(tiers))])


def far_pine(colour: Array) -> Mesh:
    return lathe([(3.2, -1.0), (0, 11.0)], 3, colour)


def _cypress(colour: Array) -> Mesh:
    return lathe([(0.3, -0.5), (1.2, 2.0), (0.95, 6.0), (0, 10.0)], 5, shade(colour, [0.8, 1.0, 1.1]), 0.5)


def _palm(colour: Array) -> Mesh:
    trunk = lathe([(0.34, -1), (0.22, 3.5), (0.17, 7.5)], 4, rgb("#a8825a"))
    trunk.triangles[..., 0] += 0.02 * trunk.triangles[..., 2] ** 2
    spine = [(0.0, 0.0, 0.05), (1.7, 0.75, 0.6), (3.7, -0.7, 0.0)]
    frond = sheet([[(x, half, z), (x, -half, z)] for x, z, half in spine], colour).two_sided()
    fronds = [frond.turned(0.25 * (index % 2), "y").turned(index * 2 * pi / 7) for index in range(7)]
    return merge([trunk, merge(fronds).moved(1.12, 0, 7.45)])


def _bush(colour: Array) -> Mesh:
    return lathe([(1.0, -0.4), (1.15, 0.7), (0, 1.5)], 5, shade(colour, [0.85, 1.0]), 0.5)


def _rock(colour: Array) -> Mesh:
    return lathe([(1.9, -1.0), (1.3, 1.1), (0, 1.7)], 5, colour, 0.4).scaled(1.3, 0.85, 1)


def _butte(colour: Array) -> Mesh:
    profile = [(13, -6), (7.5, 5), (6.4, 13), (6.9, 15), (5.6, 23), (6.3, 25), (5.6, 28), (0, 28.6)]
    return lathe(profile, 6, shade(colour, [1.1, 0.95, 1.2, 0.9, 1.22, 1.0, 1.2]), 0.12).scaled(1.2, 0.8, 1)


def _cactus(colour: Array) -> Mesh:
    def limb(radius: float, base: float, top: float) -> Mesh:
        return lathe([(radius, base), (radius, top - radius), (0, top)], 4, colour)

    arms = [
        merge([beam((0, 0, z), (x, 0, z + 0.2), 0.36, colour), limb(0.27, z, z + 1.7).moved(x)])
        for x, z in ((1.0, 1.7), (-0.95, 2.4))
    ]
    return merge([limb(0.4, -0.5, 5.0), *arms])


def _logs(colour: Array) -> Mesh:
    cut = rgb("#e3c08a")
    log = lathe([(0, -2.5), (0.42, -2.5), (0.42, 2.5), (0, 2.5)], 5, [cut, colour, cut]).turned(pi / 2, "x")
    return log.copies(np.array([(-0.8, 0, 0.25), (0, 0.2, 0.25), (0.8, 0, 0.25), (-0.4, 0, 0.92), (0.4, -0.2, 0.92)]))


def _windows(depth: float, width: float, height: float, storey: float, bay: float, lit_share: float) -> Mesh:
    """Panes on all four walls of a box."""
    rng = np.random.default_rng(round(depth * width * height))
    walls = []
    for turn, (out, across) in enumerate([(depth, width), (width, depth)] * 2):
        bays, floors = max(1, int(across / bay)), max(1, int(height / storey))
        y = ((np.arange(bays) - (bays - 1) / 2)[:, None] + (-0.3, 0.3)).ravel() * bay
        z = (np.arange(floors)[:, None] + (0.35, 0.78)).ravel() * storey
        grid = np.stack(np.broadcast_arrays(0.5 * out + 0.1, y, z[:, None]), axis=-1)
        panes = np.outer(np.arange(len(z) - 1) % 2 == 0, np.arange(len(y) - 1) % 2 == 0)
        colours = np.where(rng.random((*panes.shape, 1)) < lit_share, LIT, WINDOW)
        walls.append(sheet(grid, colours, panes).turned(turn * pi / 2))
    return merge(walls)


def _house(colour: Array, roof: Array = TILES, lit_share: float = 0.0) -> Mesh:
    gable = polygon([(3.5, -4.5, 5.4), (3.5, 4.5, 5.4), (3.5, 0, 8.0)], colour).mirrored()
    slopes = sheet([[(x, y, z) for x in (-4.1, 4.1)] for y, z in ((-5.3, 5.0), (0, 8.1), (5.3, 5.0))], roof)
    chimney = box((0.8, 0.8, 2.2), (1.5, 2, 6.3), WHITE)
    return merge(
        [
            box((7, 9, 8.4), (0, 0, -3), colour),
            gable,
            slopes.two_sided(),
            chimney,
            _windows(7, 9, 5.4, 2.7, 2.6, lit_share),
        ]
    )


def _block(colour: Array) -> Mesh:
    walls = box((16, 20, 20), (0, 0, -3), colour)
    cornice, plant = box((16.8, 20.8, 0.8), (0, 0, 17), shade(colour, 0.75)), box((5, 6, 2.5), (-2, 3, 17.8), STEEL)
    sign = box((0.5, 11, 0.7), (8.3, 0, 3.7), np.append(np.clip(colour[:3] ** 3 * 2.6, 0, 1), 1.0))
    return merge([walls, cornice, plant, sign, _windows(16, 20, 17, 4.2, 5.2, 0.42)])


def _tower(colour: Array) -> Mesh:
    crown = [box((13, 13, 7), (0, 0, 50), shade(colour, 0.8)), lathe([(0.5, 57), (0, 70)], 3, STEEL)]
    return merge([box((20, 20, 56), (0, 0, -6), colour), *crown, _windows(20, 20, 50, 6.2, 9.5, 0.4)])


def _containers(colour: Array) -> Mesh:
    places = ((-1.4, 0, -0.4, colour), (1.4, 0.6, -0.4, CROWD[2]), (-1.3, -0.5, 2.3, shade(colour, 0.8)))
    return merge(box((2.6, 9, 2.7), (x, y, z), paint) for x, y, z, paint in places)


def _crane(colour: Array) -> Mesh:
    legs = [beam((x, y, -4), (x * 0.8, y, 24), 1.0, colour) for x in (-5, 5) for y in (-4, 4)]
    braces = [beam((-4.6, y, 9), (4, y, 23), 0.6, colour) for y in (-4, 4)]
    stays = [beam((0, 0, 35), (x, 0, 26), 0.35, WHITE) for x in (-28, 9)]
    top = [
        box((42, 2.4, 1.8), (-10, 0, 24.5), colour),
        box((9, 9, 1), (0, 0, 23.6), colour),
        box((5, 4, 3), (7, 0, 26.3), WHITE),
    ]
    return merge(
        [
            *legs,
            *braces,
            *stays,
            *top,
            beam((0, 0, 25), (0, 0, 35), 0.9, colour),
            box((0.9, 0.9, 0.9), (0, 0, 35), rgb("#ff5040", 1)),
        ]
    )


def _hull(length: float, colour: Array) -> Mesh:
    return lathe([(0.7, -0.2), (1, 0.3), (0, 0.3)], 6, [colour, WHITE]).scaled(0.2 * length, 0.5 * length, 0.3 * length)


def _boat(colour: Array) -> Mesh:
    sails = [
        polygon([(0, 0, 1.4), (0.6, -3.6, 1.5), (0, 0, 10)], WHITE),
        polygon([(0, 0.3, 1.2), (0.3, 3.9, 1.1), (0, 0.3, 8.5)], colour),
    ]
    return merge([_hull(9, WHITE), merge(sails).two_sided()])


def _ship(colour: Array) -> Mesh:
    cargo = [box((12, 8, 3 + 2.5 * (row % 2)), (0, row * 9 - 12, 6), CROWD[row % 3]) for row in range(4)]
    bridge = merge([box((13, 7, 12), (0, 0, 0), WHITE), _windows(13, 7, 12, 4, 4, 0.8)]).moved(0, -22, 6)
    return merge([_hull(70, colour).scaled(0.75, 1.1, 1), bridge, *cargo])


def _lighthouse(colour: Array) -> Mesh:
    profile = [
        (3.6, -4),
        (3.1, 5),
        (2.8, 10),
        (2.5, 15),
        (2.2, 20),
        (3.2, 20.6),
        (1.7, 20.7),
        (1.7, 23.2),
        (2.3, 23.2),
        (0, 25.6),
    ]
    return lathe(profile, 8, [WHITE, colour, WHITE, colour, DARK, DARK, LIT, DARK, colour])


def _water_tower(colour: Array) -> Mesh:
    legs = [beam((x, y, -2), (0.6 * x, 0.6 * y, 9), 0.3, BARK) for x in (-2.5, 2.5) for y in (-2.5, 2.5)]
    return merge([*legs, lathe([(0, 9), (2.8, 9), (2.8, 13), (3.1, 13), (0, 14.6)], 8, [DARK, colour, DARK, WHITE])])


def _turbine(colour: Array) -> Mesh:
    blade = polygon([(1.6, 0, 0), (1.6, 1.5, 5), (1.6, 0, 24), (1.6, -0.5, 5)], colour).two_sided()
    rotor = merge(blade.turned(0.5 + index * 2 * pi / 3, "x") for index in range(3))
    return merge(
        [lathe([(1.5, -6), (0.8, 44)], 5, colour), box((4, 1.8, 1.8), (-0.5, 0, 43.3), colour), rotor.moved(z=44.2)]
    )


def _balloon(colour: Array) -> Mesh:
    envelope = lathe([(1.2, 3), (5.5, 9), (7, 13.5), (5.2, 18), (0, 20)], 10, colour)
    gores = np.arctan2(*envelope.centres()[:, :2].T) // (pi / 5) % 2 == 0
    envelope.colours[gores] = WHITE
    return merge([envelope, box((1.7, 1.7, 1.4), (0, 0, 0.6), BARK)]).moved(z=58)


def _grandstand(colour: Array) -> Mesh:
    rng = np.random.default_rng(5)
    parts = [box((11.5, 30.6, 0.4), (-0.6, 0, 10.4), colour), box((0.4, 30, 13.5), (-5.6, 0, -3), WHITE)]
    parts += [box((0.3, 0.3, 13.5), (4.6, y, -3), WHITE) for y in (-14.8, 0, 14.8)]
    for row in range(5):
        x, top = 4 - 2.1 * row, 1.4 + 1.25 * row
        parts.append(box((2.1, 30, top + 3), (x, 0, -3), STEEL if row else colour))
        seats = np.linspace(-14, 14, 29)
        for y in seats[rng.random(len(seats)) < 0.75]:
            figure = [(x, y - 0.38, top), (x, y + 0.38, top), (x, y + 0.2, top + 1.15), (x, y - 0.2, top + 1.15)]
            parts.append(polygon(figure, glowing(CROWD[rng.integers(len(CROWD))], 0.6)))
    return merge(parts)


def _far_grandstand(colour: Array) -> Mesh:
    return merge([box((11.5, 30.6, 0.4), (-0.6, 0, 10.4), colour), box((4, 30, 13.5), (-3.8, 0, -3), STEEL)])


def _tent(colour: Array) -> Mesh:
    return lathe([(2.7, -1), (2.7, 2.1), (3.0, 2.1), (0.7, 3.4), (0, 4.5)], 4, [WHITE, DARK, colour, colour])


def _camper(colour: Array) -> Mesh:
    parts = [box((2.1, 5.6, 1.0), (0, 0, -0.6), DARK), box((2.3, 6.2, 1.0), (0, 0, 0.4), colour)]
    return merge(
        [*parts, box((2.3, 6.2, 1.4), (0, 0, 1.4), WHITE, 0.93), box((2.36, 4.6, 0.55), (0, 0.5, 1.7), WINDOW)]
    )


def _flag(colour: Array) -> Mesh:
    cloth = polygon([(0, 0, 2.2), (1.0, 0.3, 2.6), (1.1, 0.3, 6.0), (0, 0, 6.8)], glowing(colour, 0.4))
    return merge([lathe([(0.07, -1), (0.04, 6.9)], 3, WHITE), cloth.two_sided()])


def _from_afar(build: Callable[[Array], Mesh]) -> Callable[[Array], Mesh]:
    """Without its dark windows and its small parts."""

    def simplified(colour: Array) -> Mesh:
        mesh = build(colour)
        first = mesh.colours[:, 0]
        large = (
            np.linalg.norm(mesh.triangles[:, 1] - mesh.triangles[:, 0], axis=1)
            * np.linalg.norm(mesh.triangles[:, 2] - mesh.triangles[:, 1], axis=1)
            > 6.0
        )
        return mesh.only(
            (large | (first == LIT).all(axis=1)) & ~(first == WINDOW).all(axis=1) & (mesh.normals()[:, 2] > -0.9)
        )

    return simplified


SAME = (1.0, 1.0)
KINDS = {
    "tree": Kind(_tree, 2.6, 7.0, _far_tree, (0.75, 1.45)),
    "pine": Kind(_pine, 2.2, 9.0, far_pine, (0.8, 1.5)),
    "snowy pine": Kind(
        lambda colour: _pine(colour, SNOW_CAP), 2.2, 9.0, lambda colour: far_pine(0.7 * colour + 0.3 * SNOW_CAP)
    ),
    "cypress": Kind(_cypress, 1.1, 9.0, lambda colour: far_pine(colour).scaled(0.45, 0.45, 0.9)),
    "palm": Kind(_palm, 1.6, 8.0, sizes=(0.9, 1.35)),
    "bush": Kind(_bush, 1.1, 1.2, sizes=(0.6, 1.4)),
    "rock": Kind(_rock, 2.0, 1.3, sizes=(0.4, 1.7)),
    "butte": Kind(_butte, 11.0, sizes=(0.6, 1.6), landmark=True),
    "cactus": Kind(_cactus, 0.6, 4.5),
    "logs": Kind(_logs, 2.6, sizes=SAME, built=True),
    "house": Kind(_house, 6.0, 6.0, _from_afar(_house), (0.9, 1.2), built=True),
    "chalet": Kind(lambda colour: _house(colour, SNOW_CAP, 0.6), 6.0, 6.0, built=True, landmark=True),
    "block": Kind(_block, 11.5, 8.0, _from_afar(_block), (0.85, 1.15), built=True),
    "tower": Kind(_tower, 14.0, 0.0, _from_afar(_tower), (0.7, 1.5), built=True),
    "containers": Kind(_containers, 5.0, 3.0, sizes=SAME, built=True),
    "crane": Kind(_crane, 8.0, sizes=SAME, built=True, landmark=True),
    "boat": Kind(_boat, 6.0, landmark=True, afloat=True),
    "ship": Kind(_ship, 40.0, sizes=SAME, landmark=True, afloat=True),
    "lighthouse": Kind(_lighthouse, 4.0, 20.0, sizes=(1.2, 1.2), built=True, landmark=True),
    "water tower": Kind(_water_tower, 3.0, 12.0, sizes=SAME, built=True, landmark=True),
    "turbine": Kind(_turbine, 3.0, landmark=True),
    "balloon": Kind(_balloon, 1.0, landmark=True),
    "grandstand": Kind(_grandstand, 8.0, far=_far_grandstand, sizes=SAME, built=True, spacing=1.95),
    "tent": Kind(_tent, 2.8, 3.0, built=True),
    "camper": Kind(_camper, 3.0, 2.5, sizes=SAME, built=True),
    "flag": Kind(_flag, 0.4, sizes=SAME, built=True),
}
