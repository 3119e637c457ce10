"""Trees, bushes and rocks."""

from math import pi

import numpy as np
from numpy.typing import ArrayLike

from models.geometry.material import Material
from models.geometry.mesh import Array, Mesh, beam, blend, lathe, made_of, merge, rgb, shade, sheet

from .kind import ONE_SIZE, SceneryKind
from .palette import BARK, SNOW_CAP


def _trunk(radius: float, height: float) -> Mesh:
    return lathe([(radius, -1.0), (0.7 * radius, height)], 4, BARK)


def _leaves(colour: Array, brightness: ArrayLike = 1.0) -> Array:
    return shade(made_of(colour, Material.LEAVES), brightness)


def _lump(radius: float, colour: Array, seed: int) -> Mesh:
    """A rough ball about the origin, darker underneath."""
    profile = [(0, -0.75), (0.75, -0.5), (1.0, 0.05), (0.68, 0.65), (0, 0.92)]
    ball = lathe(profile, 6, shade(colour, [0.7, 0.86, 1.0, 1.1]), 0.5)
    dents = 1.0 + 0.13 * np.sin(ball.triangles @ (7.0, 11.0, 5.0) + 2.0 * seed)
    return Mesh((ball.triangles * radius * dents[..., None]).astype(np.float32), ball.colours).turned(seed)


def _tree(colour: Array) -> Mesh:
    crown = lathe([(0, 2.0), (2.8, 3.5), (2.4, 6.3), (0, 7.7)], 5, _leaves(colour, [0.8, 0.95, 1.06]), 0.5)
    return merge([_trunk(0.36, 2.6), crown])


def _fine_tree(colour: Array) -> Mesh:
    boughs = (
        (0.1, 0.0, 6.3, 1.9, 1.06),
        (1.6, 0.3, 4.5, 1.6, 0.94),
        (-1.0, 1.3, 4.9, 1.55, 1.0),
        (-0.9, -1.4, 4.1, 1.45, 0.9),
    )
    crown = [
        _lump(size, _leaves(colour, tone), seed).moved(x, y, z) for seed, (x, y, z, size, tone) in enumerate(boughs)
    ]
    limbs = [beam((0, 0, 2.1), (x, y, z), 0.2, BARK) for x, y, z, _, _ in boughs[1:]]
    return merge([lathe([(0.46, -1.0), (0.3, 0.6), (0.16, 5.5)], 5, BARK), *limbs, *crown])


def _far_tree(colour: Array) -> Mesh:
    return lathe([(0, -0.5), (3.0, 4.2), (0, 7.9)], 4, _leaves(colour, [0.8, 1.0]))


def _pine(colour: Array, cap: Array | None = None) -> Mesh:
    tiers = []
    for radius, base, top in ((2.7, 1.4, 6.2), (2.1, 4.0, 8.4), (1.4, 6.6, 11.0)):
        if cap is None:
            tiers.append(lathe([(radius, base), (0, top)], 6, _leaves(colour, 0.85 + base / 30)))
        else:
            profile = [(radius, base), (0.72 * radius, base + 0.28 * (top - base)), (0, top)]
            tiers.append(lathe(profile, 5, [_leaves(colour), _leaves(cap)]))
    return merge([_trunk(0.32, 2.4), *(tier.turned(index) for index, tier in enumerate(tiers))])


def _fine_pine(colour: Array, cap: Array | None = None) -> Mesh:
    tiers = []
    for tier in range(6):
        radius = 2.7 - 0.38 * tier
        base = 1.5 + 1.45 * tier
        tone = 0.88 + 0.05 * tier
        colours = [
            _leaves(colour, 0.6),
            _leaves(colour, tone),
            _leaves(colour, 1.1 * tone) if cap is None else _leaves(cap),
        ]
        profile = [(0, base + 0.5), (radius, base), (0.72 * radius, base + 0.62), (0, base + 2.7)]
        tiers.append(lathe(profile, 6, colours, 0.5).turned(1.3 * tier))
    return merge([_trunk(0.32, 2.4), *tiers])


def _fine_bush(colour: Array) -> Mesh:
    return merge(
        _lump(size, _leaves(colour), seed).moved(x, y, 0.45 * size)
        for seed, (x, y, size) in enumerate(((0.2, 0.0, 0.95), (-0.7, 0.4, 0.6)))
    )


def far_pine(colour: Array) -> Mesh:
    return lathe([(3.2, -1.0), (0, 11.0)], 3, colour)


def _cypress(colour: Array) -> Mesh:
    return lathe([(0.3, -0.5), (1.2, 2.0), (0.95, 6.0), (0, 10.0)], 5, _leaves(colour, [0.8, 1.0, 1.1]), 0.5)


def _palm(colour: Array) -> Mesh:
    trunk = lathe([(0.34, -1), (0.22, 3.5), (0.17, 7.5)], 4, rgb("#a8825a", Material.LEAVES))
    trunk.triangles[..., 0] += 0.02 * trunk.triangles[..., 2] ** 2
    spine = [(0.0, 0.0, 0.05), (1.7, 0.75, 0.6), (3.7, -0.7, 0.0)]
    frond = sheet([[(x, half, z), (x, -half, z)] for x, z, half in spine], _leaves(colour)).two_sided()
    fronds = [frond.turned(0.25 * (index % 2), "y").turned(index * 2 * pi / 7) for index in range(7)]
    return merge([trunk, merge(fronds).moved(1.12, 0, 7.45)])


def _bush(colour: Array) -> Mesh:
    return lathe([(1.0, -0.4), (1.15, 0.7), (0, 1.5)], 5, _leaves(colour, [0.85, 1.0]), 0.5)


def _rock(colour: Array) -> Mesh:
    return lathe([(1.9, -1.0), (1.3, 1.1), (0, 1.7)], 5, made_of(colour, Material.ROCK), 0.4).scaled(1.3, 0.85, 1)


def _butte(colour: Array) -> Mesh:
    profile = [(13, -6), (7.5, 5), (6.4, 13), (6.9, 15), (5.6, 23), (6.3, 25), (5.6, 28), (0, 28.6)]
    strata = shade(made_of(colour, Material.ROCK), [1.1, 0.95, 1.2, 0.9, 1.22, 1.0, 1.2])
    return lathe(profile, 6, strata, 0.12).scaled(1.2, 0.8, 1)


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


KINDS = {
    "tree": SceneryKind(_tree, 2.6, 7.0, _far_tree, (0.75, 1.45), fine=_fine_tree),
    "pine": SceneryKind(_pine, 2.2, 9.0, far_pine, (0.8, 1.5), fine=_fine_pine),
    "snowy pine": SceneryKind(
        lambda colour: _pine(colour, SNOW_CAP),
        2.2,
        9.0,
        lambda colour: far_pine(blend(colour, SNOW_CAP, 0.3)),
        fine=lambda colour: _fine_pine(colour, SNOW_CAP),
    ),
    "cypress": SceneryKind(_cypress, 1.1, 9.0, lambda colour: far_pine(colour).scaled(0.45, 0.45, 0.9)),
    "palm": SceneryKind(_palm, 1.6, 8.0, sizes=(0.9, 1.35)),
    "bush": SceneryKind(_bush, 1.1, solid=False, sizes=(0.6, 1.4), fine=_fine_bush),
    "rock": SceneryKind(_rock, 2.0, sizes=(0.4, 1.7)),
    "butte": SceneryKind(_butte, 11.0, sizes=(0.6, 1.6), landmark=True),
    "cactus": SceneryKind(_cactus, 0.6, 4.5),
    "logs": SceneryKind(_logs, 2.6, sizes=ONE_SIZE, built=True),
}
