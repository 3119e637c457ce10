"""Reads a building's tags, as mappers write them."""

import re
from math import isnan, nan

import numpy as np

from models.geometry.mesh import Array
from models.scenery.facades import Cladding
from models.towns.map import Area, Tags

from .blocks import BLOCK, UNKNOWN, RoofShape
from .building import Use

MAX_HEIGHT = 830.0  # m; anything more is a mistake
MAX_FLOORS = 165
MIN_HEIGHT = 1.8  # m
USUAL_STOREY = 3.1  # m
MIN_STOREY = 1.9  # m; a height that leaves less for each floor is a mistake
MAX_TAG_LENGTH = 40  # characters that are read
FOOT = 0.3048  # m
LENGTH = re.compile(r"(?:~|ca\.?|approx\.?)?\s*(\d+(?:[.,]\d+)?)\s*(ft|feet|foot|'|cm)?\s*(?:(\d+)\s*(?:\"|in))?")
NO_COLOUR = (nan, nan, nan)


def _table(words_for: dict[int, str]) -> dict[str, int]:
    return {word: value for value, words in words_for.items() for word in words.split()}


USES = _table(
    {
        Use.HOUSE: "house detached semidetached_house bungalow farm villa cabin static_caravan chalet",
        Use.TERRACE: "terrace terraced_house townhouse",
        Use.FLATS: "apartments dormitory hotel block barracks",
        Use.OFFICE: "office commercial public civic government university college school hospital townhall parking",
        Use.STORE: "retail supermarket kiosk kindergarten restaurant pavilion train_station",
        Use.WORKS: "industrial warehouse factory manufacture hangar barn farm_auxiliary cowshed stable sports_hall "
        "sports_centre stadium grandstand storage_tank silo fire_station",
        Use.CHURCH: "church cathedral chapel mosque synagogue temple shrine",
        Use.TOWER: "tower bell_tower water_tower",
        Use.GARAGE: "garage garages",
        Use.SHED: "shed hut service utility toilets greenhouse transformer_tower allotment_house ruins container",
        Use.CANOPY: "roof canopy carport",
    }
)
ROOF_SHAPES = _table(
    {
        RoofShape.FLAT: "flat skillion lean_to",
        RoofShape.GABLED: "gabled gable pitched saltbox gambrel round",
        RoofShape.HIPPED: "hipped hip half-hipped side_hipped",
        RoofShape.MANSARD: "mansard",
        RoofShape.SPIRE: "pyramidal pyramid cone conical spire",
        RoofShape.DOME: "dome onion",
    }
)
CLADDINGS = _table(
    {
        Cladding.RENDER: "plaster render concrete stucco",
        Cladding.BRICK: "brick bricks",
        Cladding.BOARDS: "wood timber timber_framing vinyl",
        Cladding.STONE: "stone sandstone limestone granite masonry",
        Cladding.SHEET: "metal steel metal_plates",
    }
)
COLOUR_NAMES = {
    "white": "#ffffff", "black": "#000000", "grey": "#909090", "gray": "#909090", "silver": "#c0c0c0",
    "red": "#b8402f", "maroon": "#802a24", "brown": "#8a5a3c", "orange": "#e8913a", "yellow": "#f2d264",
    "gold": "#e0b640", "beige": "#ecdfc0", "cream": "#f8efd2", "ivory": "#fffbe8", "tan": "#d2b48c",
    "green": "#5b9468", "olive": "#808040", "teal": "#3f8c8c", "blue": "#5585bd", "navy": "#2c3f70",
    "purple": "#8a5f9a", "pink": "#f0b8bc", "salmon": "#ee9c82", "terracotta": "#c8643f",
}  # fmt: skip
ROOF_MATERIALS = {
    "roof_tiles": "#c2603f", "tile": "#c2603f", "tiles": "#c2603f", "slate": "#565d6e", "copper": "#7fb8a0",
    "metal": "#7c8594", "tar_paper": "#55555e", "thatch": "#a88c58", "grass": "#76a052", "glass": "#9cc0d4",
}  # fmt: skip


def is_building(tags: Tags) -> bool:
    """Whether it is a building or a part of one, and stands above the ground."""
    is_tagged = tags.get("building", "no") != "no" or tags.get("building:part", "no") != "no"
    is_sunk = tags.get("layer", "").startswith("-") and "building:levels" not in tags and "height" not in tags
    return is_tagged and not is_sunk and tags.get("location") != "underground"


def read_blocks(areas: list[Area]) -> Array:
    """Fills in what the tags say."""
    blocks = np.zeros(len(areas), BLOCK)
    rows = [_read(area.tags) for area in areas]
    for column in rows[0] if rows else ():
        blocks[column] = [row[column] for row in rows]
    blocks["outline"] = [area.polygon for area in areas]
    blocks["whole"] = np.arange(len(areas))
    return blocks


def _read(tags: Tags) -> dict[str, object]:
    floors = metres(tags.get("building:levels") or tags.get("levels"))
    floors = floors if 0.5 <= floors <= MAX_FLOORS else nan
    height = metres(tags.get("height") or tags.get("building:height"))
    height = height if MIN_HEIGHT <= height <= MAX_HEIGHT and not height < MIN_STOREY * floors else nan
    min_height = _either(metres(tags.get("min_height")), USUAL_STOREY * metres(tags.get("building:min_level")))
    roof_height = _either(metres(tags.get("roof:height")), USUAL_STOREY * metres(tags.get("roof:levels")))
    material = tags.get("building:material", "")
    return {
        "name": tags.get("name", ""),
        "is_part": tags.get("building", "no") == "no",
        "use": _use(tags),
        "height": height,
        "floors": floors,
        "min_height": min_height if min_height < MAX_HEIGHT else 0.0,
        "roof_height": roof_height if 0.0 < roof_height < MAX_HEIGHT else nan,
        "roof_shape": ROOF_SHAPES.get(tags.get("roof:shape", "").lower(), UNKNOWN),
        "ridge_across": tags.get("roof:orientation") == "across",
        "cladding": CLADDINGS.get(material, UNKNOWN),
        "is_glass": material in ("glass", "mirror"),
        "wall_colour": colour(tags.get("building:colour") or tags.get("building:color")),
        "roof_colour": colour(
            tags.get("roof:colour") or tags.get("roof:color") or ROOF_MATERIALS.get(tags.get("roof:material", ""))
        ),
        "has_shop": "shop" in tags or tags.get("building") in ("retail", "supermarket", "kiosk"),
    }


def _use(tags: Tags) -> int:
    use = USES.get(tags.get("building") or tags.get("building:part", ""), UNKNOWN)
    if use != UNKNOWN:
        return use
    if tags.get("amenity") == "place_of_worship":
        return Use.CHURCH
    if tags.get("wall") == "no":  # France's land register marks lean-tos and porches in this way.
        return Use.SHED
    return USES.get(tags.get("man_made") or tags.get("amenity") or tags.get("tourism", ""), UNKNOWN)


def _either(first: float, second: float) -> float:
    return second if isnan(first) else first


def metres(text: str | None) -> float:
    """The first figure in the likes of `12`, `12,5 m`, `40 ft`, `7'4"` or `3;4`. NaN if it begins with none."""
    if not text or not (match := LENGTH.match(text[:MAX_TAG_LENGTH].strip().lower())):
        return nan
    figure, unit, inches = match.groups()
    value = float(figure.replace(",", "."))
    if unit == "cm":
        return value / 100.0
    return FOOT * (value + float(inches or 0) / 12.0) if unit else value


def colour(text: str | None) -> tuple[float, ...]:
    """Red, green and blue from 0 to 1, from `#rgb`, `#rrggbb` or a name such as `light_grey`. NaN for anything else."""
    if not text:
        return NO_COLOUR
    name = re.sub("[ _-]", "", text[:MAX_TAG_LENGTH].lower().split(";")[0])
    for prefix, towards in (("light", 1.0), ("dark", 0.0)):
        if name.startswith(prefix):
            return tuple(0.6 * channel + 0.4 * towards for channel in colour(name.removeprefix(prefix)))
    digits = COLOUR_NAMES.get(name, name).lstrip("#")
    if not re.fullmatch("[0-9a-f]{3}|[0-9a-f]{6}", digits):
        return NO_COLOUR
    if len(digits) == 3:
        digits = "".join(2 * digit for digit in digits)
    return tuple(channel / 255.0 for channel in bytes.fromhex(digits))
