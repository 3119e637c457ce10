"""Where a driver is meant to go, as the maps show it: along the route, or by the shortest way to a delivery."""

from collections.abc import Sequence
from math import atan2
from typing import NamedTuple

from game.view.cameras.camera import rotation
from models.geometry import curves
from models.geometry.mesh import Point
from models.towns.addresses import Address, way_to
from models.towns.town import Town
from models.tracks.track import Track
from physics.snapshot import CarState

from .markers import ROUTE_COLOUR, WAY_COLOUR
from .painting import MarkedLine


class Guidance(NamedTuple):
    lines: Sequence[MarkedLine] = ()
    finish: Point | None = None  # of a route


def heading_of(car: CarState) -> float:
    """rad left of north."""
    nose = rotation(car).get_forward()
    return atan2(-nose.x, nose.y)


def route_guidance(track: Track) -> Guidance:
    if not track.route:
        return Guidance()
    road = track.route.road
    line = curves.closed(road.centre) if road.closed else road.centre[road.timed]
    return Guidance([MarkedLine(line, ROUTE_COLOUR)], tuple(line[-1].tolist()))


def way_to_delivery(town: Town, car: CarState, address: Address) -> list[MarkedLine]:
    """It searches the whole town, so keep it off the main task."""
    way = way_to(town.site, (car.x, car.y, car.z), address)
    return [MarkedLine(way, WAY_COLOUR)] if len(way) > 1 else []
