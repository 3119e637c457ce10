"""What kind of street a way's tags describe, with a guess for all that they leave out."""

import re
from math import floor
from typing import NamedTuple

from models.formats.files import one_line
from models.towns.ground import Cover
from models.towns.map import Tags
from models.towns.street import MAX_NAME_LENGTH, Level, StreetKind

MIN_WIDTH = 4.6  # m; a narrower street is widened, so that a car can be driven along it with some pleasure
MAX_WIDTH = 22.0  # m
LANE_WIDTH = 3.3  # m
MIN_LANE_WIDTH = 2.8  # m
GUTTERS = 1.6  # m that a street is wider than its lanes
MAX_LANES = 6
MIN_ROUNDABOUT_WIDTH = 7.0  # m
RAILWAY_WIDTH = 4.4  # m of ballast
MAX_LAYER = 5
MIN_SPEED_LIMIT = 15.0  # km/h
MAX_SPEED_LIMIT = 130.0  # km/h
KM_PER_MILE = 1.609
METRES_PER_FOOT = 0.3048
NUMBER = re.compile(r"-?\d{1,4}(?:[.,]\d{1,3})?", re.ASCII)

COBBLED = ("sett", "cobblestone", "unhewn_cobblestone", "paving_stones", "bricks")
UNPAVED = ("unpaved", "gravel", "fine_gravel", "compacted", "dirt", "earth", "ground", "grass", "sand", "pebblestone")
RAILWAYS = ("rail", "light_rail", "narrow_gauge", "subway")
# These are paved, but they are no part of the network of streets.
PARKING_WAYS = ("driveway", "parking_aisle", "drive-through", "emergency_access")


class Usual(NamedTuple):
    """What a class of street is like when the map says no more."""

    kind: StreetKind
    two_way_width: float  # m
    one_way_width: float  # m
    pavement: float  # m
    speed_limit: float  # km/h


USUAL = {
    "motorway": Usual(StreetKind.MOTORWAY, 11.0, 9.5, 0.0, 110),
    "trunk": Usual(StreetKind.MOTORWAY, 10.0, 8.5, 0.0, 80),
    "primary": Usual(StreetKind.MAIN, 9.5, 7.5, 2.4, 50),
    "secondary": Usual(StreetKind.MAIN, 9.0, 7.0, 2.2, 50),
    "tertiary": Usual(StreetKind.SECONDARY, 8.2, 6.5, 2.0, 50),
    "unclassified": Usual(StreetKind.RESIDENTIAL, 7.0, 6.0, 1.6, 40),
    "residential": Usual(StreetKind.RESIDENTIAL, 7.2, 6.0, 1.8, 30),
    "road": Usual(StreetKind.RESIDENTIAL, 7.0, 6.0, 1.6, 30),
    "raceway": Usual(StreetKind.SECONDARY, 10.0, 10.0, 0.0, 50),
    "living_street": Usual(StreetKind.RESIDENTIAL, 6.0, 5.5, 1.2, 20),
    "busway": Usual(StreetKind.SERVICE, 7.0, 5.0, 0.0, 30),
    "service": Usual(StreetKind.SERVICE, 5.0, 4.6, 0.0, 20),
    "track": Usual(StreetKind.TRACK, 4.6, 4.6, 0.0, 20),
}
SLIP_ROAD_WIDTH = 6.0  # m


class Style(NamedTuple):
    """Ways of one style that follow on from each other make one street."""

    name: str
    kind: StreetKind
    level: Level
    layer: int  # positive for a bridge, negative for a tunnel, and 0 on the ground
    width: float  # m
    pavement: float = 0.0  # m
    lanes: int = 1
    one_way: bool = False
    roundabout: bool = False
    surface: Cover = Cover.BALLAST
    speed_limit: float = 0.0  # m/s

    def narrowed(self, width: float) -> "Style":
        """To no more than that, with as many of its lanes as then fit."""
        width = min(floor(10.0 * width + 1e-6) / 10.0, self.width)
        fewest_lanes = 1 if self.one_way else 2
        return self._replace(width=width, lanes=max(min(self.lanes, int(width / MIN_LANE_WIDTH)), fewest_lanes))


def style_of(tags: Tags) -> Style | None:
    """None for a way that is neither a street nor a railway in the open."""
    name = one_line(tags.get("name") or _numbered(tags.get("ref", "")), MAX_NAME_LENGTH)
    level, layer = _level(tags)
    highway = tags.get("highway", "")
    usual = USUAL.get(highway.removesuffix("_link"))
    if not usual:
        is_railway = tags.get("railway") in RAILWAYS and "service" not in tags and level != Level.TUNNEL
        return Style("", StreetKind.RAILWAY, level, layer, RAILWAY_WIDTH) if is_railway else None
    if tags.get("area") == "yes" or tags.get("service") in PARKING_WAYS:
        return None
    roundabout = tags.get("junction") in ("roundabout", "circular")
    one_way = tags.get("oneway", "yes" if roundabout or highway == "motorway" else "no") in ("yes", "true", "1", "-1")
    width = _width(tags, usual, one_way)
    if roundabout:
        width = max(width, MIN_ROUNDABOUT_WIDTH)
    surface = _surface(tags, usual)
    has_pavement = surface != Cover.GRAVEL and tags.get("sidewalk") not in ("no", "none")
    return Style(
        name=name,
        kind=usual.kind,
        level=level,
        layer=layer,
        width=width,
        pavement=usual.pavement if has_pavement else 0.0,
        lanes=round(_number(tags.get("lanes", "")) or 0),
        one_way=one_way,
        roundabout=roundabout,
        surface=surface,
        speed_limit=_speed_limit(tags.get("maxspeed", ""), usual) / 3.6,
    ).narrowed(width)


def runs_backwards(tags: Tags) -> bool:
    return tags.get("oneway") == "-1"


def _numbered(references: str) -> str:
    """A name for a road that has only numbers, such as "A7" or "7;15"."""
    name = references.replace(";", " / ")
    return f"Road {name}" if name[:1].isdigit() else name


def _number(text: str) -> float | None:
    """The first number in a value such as "7,5 m" or "2;3"."""
    found = NUMBER.search(text)
    return float(found[0].replace(",", ".")) if found else None


def _level(tags: Tags) -> tuple[Level, int]:
    layer = round(min(max(_number(tags.get("layer", "")) or 0, -MAX_LAYER), MAX_LAYER))
    tunnel = tags.get("tunnel", "no")
    if tags.get("bridge", "no") != "no":
        return Level.BRIDGE, max(layer, 1)
    covered = tunnel == "building_passage" or tags.get("covered", "no") != "no"
    if tunnel not in ("no", "building_passage") or tags.get("location") == "underground" or (covered and layer < 0):
        return Level.TUNNEL, min(layer, -1)
    return Level.ARCHWAY if covered else Level.GROUND, 0


def _width(tags: Tags, usual: Usual, one_way: bool) -> float:
    width = usual.one_way_width if one_way else usual.two_way_width
    if one_way and tags["highway"].endswith("_link"):
        width = SLIP_ROAD_WIDTH
    if (lanes := _number(tags.get("lanes", ""))) and lanes > 0:
        width = max(min(lanes, MAX_LANES) * LANE_WIDTH + GUTTERS, 0.8 * width)
    text = tags.get("width", "")
    if (mapped := _number(text)) and mapped > 0:
        mapped *= METRES_PER_FOOT if "'" in text or "ft" in text else 1.0
        # Mappers often leave out the lanes that cars park in, and there are no parked cars here.
        width = max(mapped, 0.8 * width)
    return round(min(max(width, MIN_WIDTH), MAX_WIDTH), 1)


def _surface(tags: Tags, usual: Usual) -> Cover:
    is_rough_track = usual.kind == StreetKind.TRACK and tags.get("tracktype") != "grade1"
    surface = tags.get("surface", "unpaved" if is_rough_track else "")
    if surface in COBBLED:
        return Cover.COBBLES
    return Cover.GRAVEL if surface in UNPAVED else Cover.ASPHALT


def _speed_limit(text: str, usual: Usual) -> float:
    """km/h"""
    mapped = _number(text)
    if not mapped:
        return usual.speed_limit
    return min(max(mapped * (KM_PER_MILE if "mph" in text else 1.0), MIN_SPEED_LIMIT), MAX_SPEED_LIMIT)
