"""The map's colours and line widths. It is dark, like the panels, so that a route and the cars stand out on it."""

from typing import NamedTuple

from models.towns.ground import Cover
from models.towns.street import StreetKind


class StreetStyle(NamedTuple):
    colour: str
    min_width: float  # canvas units


BEYOND_COLOUR = "#0f1426"
LAND_COLOUR = "#1e2a41"
WATER_COLOUR = "#1d5a90"
AREA_COLOURS = {
    (Cover.FIELD, Cover.SAND): "#37403f",
    (Cover.SQUARE, Cover.PARKING, Cover.ROCK): "#2c3753",
    (Cover.PARK, Cover.PITCH): "#2b6350",
    (Cover.WOOD,): "#1d4a41",
    (Cover.WATER,): WATER_COLOUR,
}
SHADING_STRENGTH = 0.36  # share by which the steepest slopes are lighter or darker
BUILDING_COLOUR = "#3d4b73"
SHADOW_COLOUR = "#141b30"
SHADOW_LENGTH = 1.3  # m
RAILWAY_COLOUR = "#7d6890"
RAILWAY_WIDTH = 1.0  # canvas units, at least
TUNNEL_COLOUR = "#7f8db3"
TUNNEL_OPACITY = 0.4
TUNNEL_WIDTH = 2.0  # canvas units, at least
CASING_COLOUR = "#121829"
CASING_WIDTH = 1.0  # canvas units
STREET_STYLES = {
    StreetKind.MOTORWAY: StreetStyle("#c6cfe6", 4.0),
    StreetKind.MAIN: StreetStyle("#c6cfe6", 3.6),
    StreetKind.SECONDARY: StreetStyle("#a5b2d3", 3.0),
    StreetKind.RESIDENTIAL: StreetStyle("#8392ba", 2.0),
    StreetKind.SERVICE: StreetStyle("#5f6d96", 1.0),
    StreetKind.TRACK: StreetStyle("#85796c", 1.0),
}
# From further away than this, lines are drawn thinner than their least width, or they would hide all else.
THINNING_SCALE = 4.0  # m to the canvas unit
MARKED_LINE_WIDTH = 5.0  # canvas units, of a route or of the way to a delivery
