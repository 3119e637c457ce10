"""How each material looks, as the tables that the shaders read."""

from typing import NamedTuple

import numpy as np

from models.geometry.material import Material
from models.geometry.mesh import Array
from models.scenery.themes import Theme


class Finish(NamedTuple):
    """In the order of the shaders' `finishes`, `patterns` and `specials`."""

    glow: float = 0.0  # how much of it ignores the light
    gloss: float = 0.0
    tone: float = 1.0  # times its colour
    sway: float = 0.0  # 1 for leaves; from 2 it flutters too
    grain: float = 0.0
    stones: float = 0.0
    mottling: float = 0.0
    strata: float = 0.0
    sparkle: float = 0.0
    ripples: float = 0.0
    puddles: float = 0.0
    bloom: float = 0.0


DRY = {
    Material.MATTE: Finish(mottling=0.06),
    Material.SIGN: Finish(glow=0.5),
    Material.LAMP: Finish(glow=1.0, tone=1.15, bloom=0.25),
    Material.WINDOW: Finish(gloss=1.0, tone=0.55),
    Material.TUNNEL: Finish(glow=1.0, grain=0.2, mottling=0.3),
    Material.CABIN: Finish(glow=0.45),
    Material.PAINT: Finish(glow=0.14, gloss=1.0, tone=1.06),
    Material.GLASS: Finish(gloss=2.6),
    Material.METAL: Finish(gloss=0.7),
    Material.RUBBER: Finish(gloss=0.1),
    Material.ASPHALT: Finish(tone=1.2, gloss=0.07, grain=0.3, stones=0.04, mottling=0.16),
    Material.CONCRETE: Finish(grain=0.1, mottling=0.13),
    Material.GRAVEL: Finish(grain=0.2, stones=0.42, mottling=0.18),
    Material.SAND: Finish(grain=0.12, stones=0.08, mottling=0.14),
    Material.SNOW: Finish(gloss=0.1, grain=0.03, mottling=0.07, sparkle=1.4),
    Material.PACKED_SNOW: Finish(gloss=0.3, grain=0.12, stones=0.12, mottling=0.26, sparkle=1.0),
    Material.GRASS: Finish(grain=0.24, stones=0.05, mottling=0.26),
    Material.ROCK: Finish(grain=0.12, stones=0.06, mottling=0.14, strata=0.3),
    Material.WATER: Finish(glow=0.3, gloss=1.1, ripples=1.0),
    Material.LEAVES: Finish(tone=1.06, sway=1.0, mottling=0.2),
    Material.CLOTH: Finish(sway=5.0),
    Material.AIR: Finish(),
}
SOAKED = {  # tone, gloss and puddles
    Material.ASPHALT: (0.8, 0.85, 1.0),
    Material.CONCRETE: (0.82, 0.45, 0.6),
    Material.GRAVEL: (0.68, 0.4, 1.0),
    Material.PACKED_SNOW: (0.8, 0.7, 1.0),
    Material.SAND: (0.8, 0.1, 0.0),
    Material.GRASS: (0.86, 0.06, 0.0),
    Material.CLOTH: (0.86, 0.0, 0.0),
    Material.ROCK: (0.78, 0.2, 0.0),
}


def finish_tables(theme: Theme) -> list[Array]:
    finishes = dict(DRY)
    if theme.time != "day":
        night = theme.time == "night"
        finishes[Material.WINDOW] = Finish(glow=1.0, bloom=0.22 if night else 0.12)
        finishes[Material.LAMP] = finishes[Material.LAMP]._replace(bloom=1.0 if night else 0.6)
        for material in (Material.SIGN, Material.CABIN, Material.WATER, Material.PAINT) if night else ():
            finishes[material] = finishes[material]._replace(glow=0.4 * finishes[material].glow)
    for material, (tone, gloss, puddles) in SOAKED.items() if theme.raining else ():
        finishes[material] = finishes[material]._replace(tone=tone, gloss=gloss, puddles=puddles, sparkle=0.0)
    return np.split(np.array([finishes[material] for material in Material], np.float32), 3, axis=1)
