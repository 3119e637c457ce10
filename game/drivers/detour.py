"""Which cars in front are obstacles, and where there is a gap beside them."""

from collections.abc import Sequence
from itertools import pairwise

from msgspec import Struct

from game.course.progress import Sample

from .sweep import room_to_each_side
from .view import RacerView

QUEUE_LENGTH = 30.0  # m; a slow car with another this close in front is only waiting for it
QUEUE_FACING = 0.7  # cosine of a waiting car's heading to the road's
QUEUE_PATIENCE_SECONDS = 2.0  # that a car may stand in a queue before it is an obstacle itself
JAM_PATIENCE_SECONDS = 8.0  # that it may stand there before others try to weave past it
OFF_THE_ROAD = 1.5  # m beyond the road's edge at which a stopped car is in nobody's way
RESTING_SPEED = 1.0  # m/s

WEAVING_DISTANCE = 10.0  # m between two obstacles, below which one gap must lead past both
DRIFT_SECONDS = 1.0  # of its travel across the road for which an obstacle is given room
MIN_CLEARANCE = 0.45  # m from an obstacle
SPARE_CLEARANCE = 0.65  # m more that it keeps on each side, if the gap allows
BARRIER_CLEARANCE = 0.25  # m
AS_WIDE = 0.4  # m by which a space may be narrower than the widest, and still be worth trying
OPEN_LAND = 3.0  # m beyond the verge that it may use where there is no wall, if it must

# It takes the gap that needs the least move across the road. These are added to that move.
CENTRE_COST = 0.3  # m for each m from the centre of the road
VERGE_COST = 1.5  # m for each m on the verge
NARROWNESS_COST = 3.0  # m for each m of spare clearance that it goes without

Span = tuple[float, float]
"""The lateral offsets of its right and its left."""


class Detour(Struct, frozen=True):
    obstacles: Sequence[RacerView]  # the nearest first
    gaps: Sequence[Span]  # for a car's centre
    road: Span  # for the centre of a car that keeps off the verge
    shut: bool = False  # no gap leaves it a safe clearance, and `gaps` has the widest spaces
    squeezable: bool = False  # though it is shut, the car would just fit

    def lateral_from(self, lateral: float) -> float:
        """Where a car that is now at `lateral` does best to pass."""
        right, left = self.road
        on_the_road = max(right, min(left, lateral))
        choices = []
        for low, high in self.gaps:
            spare = min(SPARE_CLEARANCE, 0.5 * (high - low))
            offset = max(low + spare, min(high - spare, on_the_road))
            on_the_verge = max(0.0, offset - left, right - offset)
            cost = CENTRE_COST * abs(offset) + VERGE_COST * on_the_verge - NARROWNESS_COST * spare
            choices.append((abs(offset - lateral) + cost, offset))
        return min(choices)[1]


def find_detour(racer: RacerView, slow_cars: Sequence[RacerView]) -> Detour | None:
    """Round the nearest of the `slow_cars` in front that are in the way, if any are."""
    obstacles = sorted([car for car in slow_cars if _is_obstacle(car, slow_cars)], key=racer.lead_of)
    return _detour_round(racer, obstacles) if obstacles else None


def _detour_round(racer: RacerView, obstacles: list[RacerView]) -> Detour:
    nearest = obstacles[0]
    here, half_width = nearest.progress.sample, 0.5 * racer.car.settings.size[0]
    road = half_width - here.right_edge, here.left_edge - half_width

    def spaces_beside(cars: list[RacerView], open_land: float) -> list[Span]:
        return _spaces(sorted(map(_span, cars)), half_width + MIN_CLEARANCE, _limits(here, half_width, open_land))

    cluster = _cluster(obstacles, WEAVING_DISTANCE)
    if gaps := _at_least(spaces_beside(cluster, 0.0), 0.0) or _at_least(spaces_beside(cluster, OPEN_LAND), 0.0):
        return Detour(obstacles, gaps, road)
    if len(cluster) > 1 and nearest.facing > QUEUE_FACING and nearest.stopped_for < JAM_PATIENCE_SECONDS:
        return _detour_round(racer, obstacles[1:])  # With no way past them all, it waits its turn behind this one.
    # It weaves past the first, and past any that it could not fit behind.
    spaces = spaces_beside(_cluster(obstacles, 2.0 * racer.half_along), OPEN_LAND)
    if gaps := _at_least(spaces, 0.0):
        return Detour(obstacles, gaps, road)
    widest = max(high - low for low, high in spaces)
    fits = widest + MIN_CLEARANCE + BARRIER_CLEARANCE > 0.0
    return Detour(obstacles, _at_least(spaces, widest - AS_WIDE), road, shut=True, squeezable=fits)


def _cluster(obstacles: list[RacerView], max_gap: float) -> list[RacerView]:
    """The first, and those that follow it with less than `max_gap` m between each and the next."""
    for count, (one, following) in enumerate(pairwise(obstacles), 1):
        if one.lead_of(following) - one.half_along - following.half_along > max_gap:
            return obstacles[:count]
    return obstacles


def _at_least(spaces: list[Span], width: float) -> list[Span]:
    return [(low, high) for low, high in spaces if high - low >= width]


def _is_obstacle(car: RacerView, slow_cars: Sequence[RacerView]) -> bool:
    here, lateral = car.progress.sample, car.progress.lateral
    beyond_the_edge = lateral - here.left_edge if lateral > 0.0 else -lateral - here.right_edge
    if beyond_the_edge - car.half_across > OFF_THE_ROAD and car.car.velocity.length() < RESTING_SPEED:
        return False
    if car.facing < QUEUE_FACING or car.stopped_for > QUEUE_PATIENCE_SECONDS:
        return True
    return not any(0.0 < car.lead_of(other) < QUEUE_LENGTH for other in slow_cars)


def _span(car: RacerView) -> Span:
    """Where the car is, or soon will be."""
    lateral, velocity, left = car.progress.lateral, car.car.velocity, car.progress.sample.left
    drift = DRIFT_SECONDS * (velocity[0] * left[0] + velocity[1] * left[1])
    return lateral - car.half_across + min(drift, 0.0), lateral + car.half_across + max(drift, 0.0)


def _limits(here: Sample, half_width: float, open_land: float) -> Span:
    """The rightmost and the leftmost that a car's centre may go."""
    left, right = room_to_each_side(here, open_land)
    return half_width + BARRIER_CLEARANCE - right, left - half_width - BARRIER_CLEARANCE


def _spaces(spans: list[Span], margin: float, limits: Span) -> list[Span]:
    """Within the `limits`, and `margin` from each of the sorted `spans`. One that is too narrow is inside out."""
    right, left = limits
    spaces = []
    for low, high in spans:
        spaces.append((right, min(low - margin, left)))
        right = max(right, high + margin)
    return [*spaces, (right, left)]
