"""Where on a street a car belongs, and the places in line behind it."""

from collections import deque
from collections.abc import Iterator
from math import atan2, hypot

from physics.settings import Place

from .graph import Leg, StreetGraph, StreetPoint
from .street import Street

SLOPE_REACH = 1.5  # m ahead of a car and behind it, between which the slope is measured
MIN_LANE_WIDTH = 2.4  # m; a street too narrow for two such lanes is driven nearer to its middle
KERB_GAP = 0.5 * MIN_LANE_WIDTH  # m from the middle of a car


def lane_offset(street: Street, drives_on_left: bool) -> float:
    """m to the left of the street's middle, of the lane by the kerb, for a car going either way."""
    lanes = street.lanes if street.one_way else max(street.lanes, 2)
    offset = max(0.0, 0.5 * street.width - max(0.5 * street.width / max(lanes, 1), KERB_GAP))
    return offset if drives_on_left else -offset


def point_on_leg(graph: StreetGraph, leg: Leg, progress: float) -> StreetPoint:
    """`progress` is in m from the leg's beginning."""
    return graph.point_at(leg.street, progress if leg.forward else graph.lengths[leg.street] - progress)


def leg_towards(point: StreetPoint, east: float, north: float) -> Leg:
    """The way along that point's street which is nearer to that direction."""
    return Leg(point.street, point.ahead[0] * east + point.ahead[1] * north >= 0.0)


def place_in_lane(graph: StreetGraph, leg: Leg, progress: float, drives_on_left: bool) -> Place:
    x, y, z = point_on_leg(graph, leg, progress).position
    behind, ahead = (point_on_leg(graph, leg, progress + reach).position for reach in (-SLOPE_REACH, SLOPE_REACH))
    east, north, rise = (after - before for before, after in zip(behind, ahead, strict=True))
    run = hypot(east, north) or 1.0
    east, north, slope = east / run, north / run, rise / run
    left = lane_offset(graph.streets[leg.street], drives_on_left)
    return Place((x - north * left, y + east * left, z), atan2(-east, north), (-east * slope, -north * slope, 1.0))


def places_behind(graph: StreetGraph, leg: Leg, progress: float, step: float, drives_on_left: bool) -> Iterator[Place]:
    """Every `step` m from there back along the lane, and then along all the others, the nearest first."""
    queue, seen = deque([(leg, progress)]), {leg}
    while queue:
        leg, progress = queue.popleft()
        while progress >= 0.0:
            yield place_in_lane(graph, leg, progress, drives_on_left)
            progress -= step
        leading_here = [each.reversed() for each in graph.onward(leg.reversed())]
        for before in (*leading_here, leg.reversed()):
            if before not in seen:
                seen.add(before)
                queue.append((before, graph.lengths[before.street] + progress))
