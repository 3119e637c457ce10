"""Names for a town and its streets, in letters that the game can show."""

import re
import unicodedata
from collections.abc import Sequence
from pathlib import PurePath

import numpy as np

from models.formats.files import MAX_TITLE_LENGTH, one_line
from models.geometry.mesh import Array

from ..map import Tags

# How far from its middle a place of each kind is taken to reach, in m.
PLACE_REACHES = {
    "city": 2500.0,
    "town": 2000.0,
    "village": 1200.0,
    "borough": 1000.0,
    "suburb": 900.0,
    "quarter": 600.0,
    "hamlet": 500.0,
    "neighbourhood": 400.0,
}
ROMANISED_KEY = re.compile(r"name:.*(-Latn.*|_rm|_pinyin)")
FILE_NAME_CLUTTER = re.compile(r"(-latest|-\d{6})?(\.(osm|pbf|xml|gz|bz2))*$", re.IGNORECASE)
UNNAMED = "My town"
STOCK_FILE_NAMES = ("", "map", "export", "interpreter")  # as OpenStreetMap's and Overpass's sites save them


def with_latin_name(tags: Tags) -> Tags:
    """The game's typeface has only Latin letters, so a name in others gives way to a Latin one if there is one."""
    if _is_latin(tags.get("name", "")):
        return tags
    keys = ("name:en", "int_name", *filter(ROMANISED_KEY.fullmatch, tags))
    return next(({**tags, "name": tags[key]} for key in keys if tags.get(key) and _is_latin(tags[key])), tags)


def town_name(spot_tags: Sequence[Tags], spot_points: Array, size: float, path: PurePath) -> str:
    """The place that the square is most plainly part of, or else the file's name."""
    places = [
        (float(np.hypot(*point) + 0.25 * size) / PLACE_REACHES[tags["place"]], title(with_latin_name(tags)["name"]))
        for tags, point in zip(spot_tags, spot_points, strict=True)
        if tags.get("place") in PLACE_REACHES and "name" in tags and np.hypot(*point) < _reach(tags, size)
    ]
    if named := [place for place in places if place[1]]:
        return min(named)[1]
    words = title(re.sub(r"[_-]+", " ", FILE_NAME_CLUTTER.sub("", path.name)))
    return UNNAMED if words.lower() in STOCK_FILE_NAMES else title(words.title() if words.islower() else words)


def title(text: str) -> str:
    return one_line(text, MAX_TITLE_LENGTH)


def _reach(tags: Tags, size: float) -> float:
    return max(PLACE_REACHES[tags["place"]], 0.5 * size)


def _is_latin(text: str) -> bool:
    return text.isascii() or all("LATIN" in unicodedata.name(letter, "") for letter in text if letter.isalpha())
