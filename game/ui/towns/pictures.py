"""Small pictures of a town's map: the whole of it, or a route through it."""

from collections.abc import Sequence

from models.geometry.mesh import Array
from models.towns.route_path import RoutePath
from models.towns.routes.planning import draft_of
from models.towns.town import Town

from .markers import ROUTE_COLOUR
from .painting import MarkedLine, paint_map, sheet_around
from .prints import street_corners

ROUTE_MARGIN = 1.25  # times the route's size
TOWN_MARGIN = 0.72  # The town is cropped, since it is square and its picture is not.


def town_picture(town: Town, size: Sequence[int], unit: float, route: RoutePath | None = None) -> Array:
    """`size` is in pixels, and `unit` is as for a Sheet. Raises FileError if the route is another town's."""
    width, height = size
    if not route:
        return paint_map(town, sheet_around(street_corners(town), width, height, unit, TOWN_MARGIN))
    line = draft_of(town.site, route).line
    return paint_map(town, sheet_around(line, width, height, unit, ROUTE_MARGIN), [MarkedLine(line, ROUTE_COLOUR)])
