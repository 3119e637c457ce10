"""Chooses each building's cladding, colours and windows."""

from collections.abc import Sequence

import numpy as np

from models.geometry.mesh import Array, mix, rgb
from models.scenery.facades import Cladding, Pattern

from .blocks import UNKNOWN, RoofShape, chance, first_that_applies
from .building import Use
from .regions import Region

CLADDING_COLOURS = {
    Cladding.BRICK: ("#b56a4f", "#a65c47", "#c4805d", "#cfa878", "#96584a"),
    Cladding.BOARDS: ("#f2ecdd", "#ecd08a", "#a9493a", "#a9bfcc", "#b7c4a6", "#e8dcc0", "#c9ccce"),
    Cladding.STONE: ("#d9ccb2", "#c9c0b0", "#e0d2b0"),
    Cladding.SHEET: ("#b9c2c9", "#d9dad4", "#8fa6b8", "#a3b3a0", "#c9bda6"),
}
MODERN_RENDERS = ("#ece9e1", "#d8d6d0", "#e6dcc8", "#c3c8cd")
GLASS_WALL = "#7f9db3"
FLAT_ROOFS = ("#8b8d94", "#9d9a94", "#7b7f88", "#a8a297")
METAL_ROOFS = ("#8a929e", "#6f7885", "#a5aab0")
SPIRES = ("#6fae98", "#565d6e")
ACCENTS = ("#3f7a62", "#3d6a94", "#a8402f", "#6b4a35", "#5f97a0", "#7a9160", "#39415a", "#8a3b4a")
PALE_DOORS = ("#e6e2d8", "#aab0b8", "#7d8fa3", "#8a6a50")
# A tagged colour is kept within these, so that pure red or black does not stand out from the rest of the world.
MAX_CHROMA = 0.42  # between its strongest channel and its weakest
WALL_RANGE = (0.26, 0.95)  # of each channel
ROOF_RANGE = (0.24, 0.85)  # of each channel
OLD_CENTRE_DENSITY = 0.25  # the share of the land that is built on
MAX_OLD_HEIGHT = 28.0  # m
TONE_SPREAD = 0.05  # share by which a building may be lighter or darker than its colour


def choose_styles(blocks: Array, region: Region) -> None:
    use, is_flat = blocks["use"], blocks["roof_shape"] == RoofShape.FLAT
    is_sacred = np.isin(use, (Use.CHURCH, Use.TOWER))
    claddings = (
        (blocks["cladding"] != UNKNOWN, blocks["cladding"]),
        (blocks["is_glass"] | (use >= Use.CANOPY), Cladding.RENDER),
        (use == Use.WORKS, _picked(blocks, "cladding", (Cladding.SHEET, Cladding.SHEET, Cladding.BRICK))),
        (is_sacred, Cladding.STONE),
        (np.isin(use, (Use.FLATS, Use.OFFICE, Use.STORE)), _picked(blocks, "cladding", region.block_claddings)),
    )
    usual = _picked(blocks, "cladding", region.house_claddings)
    blocks["cladding"] = first_that_applies(claddings, usual)

    is_modern = _is_recent(blocks, region) & (chance(blocks, "modern") < np.where(use == Use.FLATS, 0.35, 0.7))
    walls = _colours(blocks, "walls", region.renders)
    walls[is_modern] = _colours(blocks, "walls", MODERN_RENDERS)[is_modern]
    for cladding, codes in CLADDING_COLOURS.items():
        walls[blocks["cladding"] == cladding] = _colours(blocks, "walls", codes)[blocks["cladding"] == cladding]
    walls[blocks["is_glass"]] = rgb(GLASS_WALL)[:3]
    roofs = _colours(blocks, "roofs", region.roofs)
    is_turned = np.isin(blocks["roof_shape"], (RoofShape.SPIRE, RoofShape.DOME)) & is_sacred
    for chosen, codes in ((use == Use.WORKS, METAL_ROOFS), (is_turned, SPIRES), (is_flat, FLAT_ROOFS)):
        roofs[chosen] = _colours(blocks, "roofs", codes)[chosen]
    tone = 1.0 + TONE_SPREAD * (2.0 * chance(blocks, "tone")[:, None] - 1.0)
    blocks["wall_colour"] = _tamed(blocks["wall_colour"], WALL_RANGE, walls * tone)
    blocks["roof_colour"] = _tamed(blocks["roof_colour"], ROOF_RANGE, roofs / tone)
    is_plain = np.isin(use, (Use.GARAGE, Use.WORKS))[:, None]
    blocks["accent"] = np.where(is_plain, _colours(blocks, "doors", PALE_DOORS), _colours(blocks, "doors", ACCENTS))
    blocks["windows"] = _windows(blocks, region)


def _is_recent(blocks: Array, region: Region) -> Array:
    """A flat roof suggests it, except in an old centre, whose blocks are too deep to be given any other."""
    is_central = (blocks["density"] > OLD_CENTRE_DENSITY) & (blocks["eaves"] < MAX_OLD_HEIGHT)
    is_old = is_central & (chance(blocks, "age") < region.pitched_blocks)
    return np.asarray((blocks["roof_shape"] == RoofShape.FLAT) & ~is_old)


def _windows(blocks: Array, region: Region) -> Array:
    use, is_recent = blocks["use"], _is_recent(blocks, region)
    has_shutters = (chance(blocks, "shutters") < region.shutters) & (blocks["cladding"] != Cladding.BRICK)
    offices = (Pattern.RIBBON, Pattern.RIBBON, Pattern.PICTURE, Pattern.SASH, Pattern.CURTAIN_WALL)
    flats = (Pattern.BALCONY, Pattern.BALCONY, Pattern.PICTURE, Pattern.SASH)
    choices = (
        (use >= Use.GARAGE, Pattern.BLANK),
        (blocks["is_glass"], Pattern.CURTAIN_WALL),
        (use >= Use.CHURCH, Pattern.LANCET),
        (use == Use.WORKS, Pattern.CLERESTORY),
        (use == Use.STORE, Pattern.PICTURE),
        ((use == Use.OFFICE) & is_recent, _picked(blocks, "windows", offices)),
        ((use == Use.FLATS) & is_recent, _picked(blocks, "windows", flats)),
        (has_shutters, Pattern.SHUTTERED),
        (use == Use.HOUSE, _picked(blocks, "windows", (Pattern.CASEMENT, Pattern.CASEMENT, Pattern.PICTURE))),
        (blocks["eaves"] < 5.0, Pattern.CASEMENT),
    )
    return first_that_applies(choices, Pattern.SASH)


def _picked(blocks: Array, topic: str, choices: Sequence[object]) -> Array:
    return np.asarray(np.array(choices)[(chance(blocks, topic) * len(choices)).astype(int)])


def _colours(blocks: Array, topic: str, codes: Sequence[str]) -> Array:
    return _picked(blocks, topic, [rgb(code)[:3] for code in codes])


def _tamed(tagged: Array, limits: tuple[float, float], otherwise: Array) -> Array:
    grey = tagged.mean(axis=1, keepdims=True)
    muted = mix(grey, tagged, np.minimum(1.0, MAX_CHROMA / np.maximum(np.ptp(tagged, axis=1), 1e-6)))
    low, high = limits
    return np.where(np.isnan(tagged), otherwise, low + (high - low) * muted).clip(0.0, 1.0)
