"""How people build in each part of the world, for whatever the tags do not say."""

from typing import NamedTuple

from models.scenery.facades import Cladding
from models.towns.map import TownMap


class Region(NamedTuple):
    """A choice is made evenly from each tuple, so a repeat makes it more likely."""

    pitch: float  # a roof's rise for each metre
    hipped: float  # the share of houses with hips rather than gables
    bungalows: float  # the share of houses with one storey
    pitched_blocks: float  # the share of blocks of flats with a pitched roof
    mansards: float  # the share of those that are mansards
    high_rise: float  # how many times its height is added to a block that is picked to be a tower
    shutters: float  # the share of homes with shutters
    house_claddings: tuple[Cladding, ...]
    block_claddings: tuple[Cladding, ...]
    renders: tuple[str, ...]
    roofs: tuple[str, ...]


_RENDER, _BRICK, _BOARDS, _STONE = Cladding.RENDER, Cladding.BRICK, Cladding.BOARDS, Cladding.STONE

TEMPERATE = Region(
    pitch=0.8, hipped=0.3, bungalows=0.25, pitched_blocks=0.7, mansards=0.5, high_rise=0.0, shutters=0.22,
    house_claddings=(_RENDER, _RENDER, _RENDER, _BRICK),
    block_claddings=(_RENDER, _RENDER, _RENDER, _RENDER, _BRICK, _STONE),
    renders=("#f4ecdb", "#f1dfb8", "#ecc98a", "#e9b9a0", "#c9d6c0", "#bccddb", "#e2d8cb", "#f6f1e6", "#dba583"),
    roofs=("#c2603f", "#b0523b", "#cf7448", "#8f4f40", "#5b6172", "#6d6a72"),
)  # fmt: skip
SUNNY = Region(
    pitch=0.42, hipped=0.75, bungalows=0.25, pitched_blocks=0.55, mansards=0.08, high_rise=1.2, shutters=0.8,
    house_claddings=(_RENDER,),
    block_claddings=(_RENDER,),
    renders=("#f7eedb", "#f5dfb2", "#f0c987", "#efbc9c", "#e8a384", "#f8f2e6", "#f1d3bd", "#e9dcc3"),
    roofs=("#d0703f", "#c8623c", "#dc8652", "#bd6a48"),
)  # fmt: skip
NORDIC = TEMPERATE._replace(
    pitch=0.58, hipped=0.15, bungalows=0.65, mansards=0.3, shutters=0.0,
    house_claddings=(_BOARDS, _BOARDS, _BOARDS, _BRICK, _RENDER),
    roofs=("#4f5563", "#626978", "#9c4a3a", "#b5583e", "#55705f", "#47474f"),
)  # fmt: skip
BRITISH = TEMPERATE._replace(
    pitch=0.7, bungalows=0.1, mansards=0.2, shutters=0.0,
    house_claddings=(_BRICK, _BRICK, _BRICK, _RENDER),
    block_claddings=(_BRICK, _BRICK, _STONE, _RENDER),
    roofs=("#565d6e", "#626978", "#4f5260", "#8f5442", "#a85a40"),
)  # fmt: skip
AMERICAN = TEMPERATE._replace(
    pitch=0.52, hipped=0.4, bungalows=0.55, pitched_blocks=0.1, high_rise=1.0, shutters=0.35,
    house_claddings=(_BOARDS, _BOARDS, _BRICK, _RENDER),
    block_claddings=(_BRICK, _BRICK, _STONE, _RENDER),
    roofs=("#5b6172", "#6d6a72", "#75655a", "#4f5260"),
)  # fmt: skip


def region_of(town_map: TownMap) -> Region:
    if town_map.centre is None:
        return TEMPERATE
    latitude, longitude = town_map.centre
    if longitude < -50.0 and latitude > 29.0:
        return AMERICAN
    if latitude > 49.0 and town_map.drives_on_left:
        return BRITISH
    if latitude > 56.0:
        return NORDIC
    is_mediterranean = 0.0 < latitude < 45.0 and -10.0 < longitude < 45.0
    return SUNNY if is_mediterranean or abs(latitude) < 33.0 else TEMPERATE
