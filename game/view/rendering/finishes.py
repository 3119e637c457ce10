"""How each material looks, as the tables that the shaders read."""

from typing import NamedTuple

import numpy as np

from models.geometry.material import Material
from models.geometry.mesh import Array
from models.scenery.themes import Theme


class Finish(NamedTuple):
    """The fields are in the order that the shaders read them: four each in `finishes`, `patterns` and `specials`."""

    glow: float = 0.0  # the share of its colour that is emissive, and so ignores the light
    gloss: float = 0.0
    tone: float = 1.0  # a factor on its colour
    sway: float = 0.0  # how far the wind moves it, where leaves have 1; from 1.5 it flutters too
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
# What changes in the rain. Nothing sparkles then.
WET = {
    Material.ASPHALT: Finish(tone=0.8, gloss=0.85, puddles=1.0),
    Material.CONCRETE: Finish(tone=0.82, gloss=0.45, puddles=0.6),
    Material.GRAVEL: Finish(tone=0.68, gloss=0.4, puddles=1.0),
    Material.PACKED_SNOW: Finish(tone=0.8, gloss=0.7, puddles=1.0),
    Material.SAND: Finish(tone=0.8, gloss=0.1),
    Material.GRASS: Finish(tone=0.86, gloss=0.06),
    Material.CLOTH: Finish(tone=0.86),
    Material.ROCK: Finish(tone=0.78, gloss=0.2),
}


def finish_tables(theme: Theme) -> list[Array]:
    finishes = dict(DRY)
    if theme.time != "day":
        night = theme.time == "night"
        finishes[Material.WINDOW] = Finish(glow=1.0, bloom=0.22 if night else 0.12)
        finishes[Material.LAMP] = finishes[Material.LAMP]._replace(bloom=1.0 if night else 0.6)
        if night:
            for material in (Material.SIGN, Material.CABIN, Material.WATER, Material.PAINT):
                finishes[material] = finishes[material]._replace(glow=0.4 * finishes[material].glow)
    if theme.raining:
        for material, wet in WET.items():
            dry = finishes[material]
            finishes[material] = dry._replace(tone=wet.tone, gloss=wet.gloss, puddles=wet.puddles, sparkle=0.0)
    return np.split(np.array([finishes[material] for material in Material], np.float32), 3, axis=1)
