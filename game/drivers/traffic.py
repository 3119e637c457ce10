"""Where a computer driver has room among the cars around it, and how fast it may go there."""

from math import inf, sqrt

from msgspec import Struct

from .plan import Lane, Plan, Waypoint
from .view import RacerView

SIDE_CLEARANCE = 0.7  # m kept between two cars' sides
FOLLOWING_GAP = 1.5  # m kept between one car's nose and another's tail
BARRIER_CLEARANCE = 0.5  # m
MIN_SIDE_CLEARANCE = 0.3  # m; a car ahead that it would miss by less is in its path

# A car that is about to overlap is given its room early, if it is already far enough to one side.
OVERLAP_PREVIEW_SECONDS = 0.35
ALONGSIDE_SEPARATION = 0.7  # share of the distance between centres at which the two cars' sides would touch
DROP_BACK_SPEED = 2.5  # m/s below the speed of a car that leaves it no room

FOLLOWING_BRAKING = 0.6  # share of its best deceleration that it counts on behind another car
FOLLOWING_HEADWAY_SECONDS = 0.04  # of travel, added to the gap that it keeps
CLOSING_DECELERATION = 0.8  # m/s² at which it plans to shed its closing speed on a car that is not braking
BRAKE_LIGHT_SLOWDOWN = 2.0  # m/s off its speed limit behind a car at full brake
# This close to a collision, it checks where it is now as well as the path that it plans.
NEAR_COLLISION_SECONDS = 1.2

# A car that is very slow and is not pulling away is stranded, and the driver makes a detour round it.
STRANDED_SPEED_SHARE = 0.45  # of the lane's speed
MAX_STRANDED_REFERENCE_SPEED = 30.0  # m/s; caps the lane's speed in that test
STRANDED_SIDE_CLEARANCE = 0.4  # m, on top of the usual clearance
STRANDED_FOLLOWING_GAP = 5.0  # m, which leaves room to steer out
DETOUR_START_DISTANCE = 18.0  # m from the stranded car
DETOUR_START_SECONDS = 3.0  # of closing speed, added to that distance
DETOUR_CENTRE_BIAS = 0.3  # m further that it would move across, for each m nearer the centre of the road
CREEP_SPEED = 3.0  # m/s

STUNT_MIN_SPEED_MARGIN = 0.8  # m/s over the speed that a stunt needs
STUNT_CLEAR_SPEED_MARGIN = 4.0  # m/s over the speed that a stunt needs, with a clear road ahead
STUNT_FOLLOWING_DISTANCE = 20.0  # m; a loop halves the gaps between cars
STUNT_ABORT_SPEED_SHARE = 0.5  # of the speed that a stunt needs; it gives up if traffic allows less


class Corridor(Struct, frozen=True):
    """Where the traffic lets a car drive, and which cars bound that space."""

    lateral: float  # m left of the centre: the nearest to what was wanted that leaves everyone room
    speed_limit: float  # m/s
    alongside: float = 0.0  # 1 with a car alongside on the left, -1 on the right, else 0
    trailing: bool = False  # the car alongside has its nose in front
    ahead: RacerView | None = None  # the nearest car in front, unless it is making a detour round that one
    behind: RacerView | None = None
    detouring: bool = False  # it is making for a gap beside a stranded car


def find_corridor(racer: RacerView, plan: Plan, lane: Lane, wanted: float, deceleration: float) -> Corridor:
    """`wanted` is the lateral offset that it would take alone, and `deceleration` its best braking in m/s²."""
    here = racer.progress.sample
    lateral = racer.progress.lateral
    speed = racer.road_speed
    half_width = 0.5 * racer.car.settings.size[0]
    leftmost = left_limit = here.left_barrier - half_width - BARRIER_CLEARANCE
    rightmost = right_limit = half_width + BARRIER_CLEARANCE - here.right_barrier
    speed_limit = inf
    alongside = 0.0
    trailing = False
    ahead, ahead_lead = None, inf
    behind, behind_lead = None, -inf
    cars_in_front = []
    blocked_spans = []

    # Cars alongside narrow the corridor, and stranded ones block part of it. One pass serves both, for speed.
    for other in racer.neighbours:
        lead = racer.lead_of(other)
        their_lateral = other.progress.lateral
        touching = half_width + other.half_across  # m between centres at which their sides touch
        closing_speed = speed - other.road_speed if lead > 0.0 else other.road_speed - speed
        gap = abs(lead) - racer.half_along - other.half_along
        overlaps_soon = gap < FOLLOWING_GAP + OVERLAP_PREVIEW_SECONDS * max(closing_speed, 0.0)
        if gap < 0.0 or (overlaps_soon and abs(their_lateral - lateral) > ALONGSIDE_SEPARATION * touching):
            if their_lateral > lateral:
                side = 1.0
                leftmost = min(leftmost, their_lateral - touching - SIDE_CLEARANCE)
                squeezed = leftmost < half_width - here.right_edge
            else:
                side = -1.0
                rightmost = max(rightmost, their_lateral + touching + SIDE_CLEARANCE)
                squeezed = rightmost > here.left_edge - half_width
            if other.road_speed > CREEP_SPEED:
                alongside = side
                trailing = lead > 0.0
                if trailing and squeezed:
                    speed_limit = min(speed_limit, _drop_back_speed(other))
        if lead > racer.half_along:
            waypoint = lane[plan.index(other.progress.distance)]
            stranded_below = STRANDED_SPEED_SHARE * min(waypoint.speed, MAX_STRANDED_REFERENCE_SPEED)
            stranded = other.road_speed < stranded_below and not other.pulling_away
            if stranded and gap < DETOUR_START_DISTANCE + DETOUR_START_SECONDS * closing_speed:
                blocked_spans.append(_blocked_span(their_lateral, touching))
            elif lead < ahead_lead:
                ahead, ahead_lead = other, lead
            cars_in_front.append((other, gap, touching + MIN_SIDE_CLEARANCE, waypoint.lateral, stranded))
        elif behind_lead < lead < 0.0:
            behind, behind_lead = other, lead

    if blocked_spans:
        wanted = _detour_lateral(blocked_spans, lateral, right_limit, left_limit)
    target = max(rightmost, min(leftmost, wanted)) if rightmost < leftmost else 0.5 * (leftmost + rightmost)

    # It slows for each car in front that is in its path.
    for other, gap, min_separation, lane_lateral, stranded in cars_in_front:
        their_lateral = other.progress.lateral
        their_speed = max(other.road_speed, 0.0)
        near = stranded or gap < FOLLOWING_GAP + NEAR_COLLISION_SECONDS * (speed - their_speed)
        path = target if blocked_spans or target != wanted else lane_lateral
        if abs(their_lateral - path) < min_separation or (near and abs(their_lateral - lateral) < min_separation):
            safe_speed = _following_speed(other, their_speed, gap, stranded, speed, deceleration)
            steering_out = stranded and gap > 0.5 * FOLLOWING_GAP and abs(their_lateral - target) > min_separation
            speed_limit = min(speed_limit, max(safe_speed, CREEP_SPEED if steering_out else 0.0))
    if rightmost > leftmost and ahead_lead < 2.0 * racer.half_along and ahead:
        speed_limit = min(speed_limit, _drop_back_speed(ahead))
    return Corridor(target, speed_limit, alongside, trailing, ahead, behind, bool(blocked_spans))


def stunt_speed(racer: RacerView, here: Waypoint, corridor: Corridor, usual_limit: float) -> float:
    """Braking hard for the car ahead would mean falling off, so the field spreads out instead."""
    blocked = corridor.detouring or corridor.speed_limit < STUNT_ABORT_SPEED_SHARE * here.min_speed
    if blocked and not racer.progress.sample.curling:
        return usual_limit
    slowest = here.min_speed + STUNT_MIN_SPEED_MARGIN
    if corridor.ahead and racer.lead_of(corridor.ahead) < STUNT_FOLLOWING_DISTANCE:
        return max(slowest, min(usual_limit, corridor.ahead.road_speed - DROP_BACK_SPEED))
    return max(usual_limit, slowest, min(here.min_speed + STUNT_CLEAR_SPEED_MARGIN, here.speed, corridor.speed_limit))


def _following_speed(
    other: RacerView, their_speed: float, gap: float, stranded: bool, speed: float, deceleration: float
) -> float:
    """The highest speed from which it can still slow to that of `other` within the gap."""
    room = gap - (STRANDED_FOLLOWING_GAP if stranded else FOLLOWING_GAP) - FOLLOWING_HEADWAY_SECONDS * speed
    safe_speed = sqrt(max(0.0, their_speed**2 + 2.0 * FOLLOWING_BRAKING * deceleration * room))
    if their_brake := other.car.drivetrain.brake:
        return safe_speed - BRAKE_LIGHT_SLOWDOWN * their_brake
    if room > 0.0 and not stranded:
        return max(safe_speed, their_speed + sqrt(2.0 * CLOSING_DECELERATION * room))
    return safe_speed


def _drop_back_speed(other: RacerView) -> float:
    return max(other.road_speed - DROP_BACK_SPEED, CREEP_SPEED)


def _blocked_span(their_lateral: float, touching: float) -> tuple[float, float]:
    """The lateral offsets between which it would pass too close to a stranded car."""
    return (
        their_lateral - touching - SIDE_CLEARANCE - STRANDED_SIDE_CLEARANCE,
        their_lateral + touching + SIDE_CLEARANCE + STRANDED_SIDE_CLEARANCE,
    )


def _detour_lateral(blocked: list[tuple[float, float]], lateral: float, rightmost: float, leftmost: float) -> float:
    """The nearest lateral offset that is outside every blocked span."""
    candidates = [lateral, *(edge for span in blocked for edge in span)]
    free = [
        offset
        for offset in candidates
        if rightmost <= offset <= leftmost and not any(low < offset < high for low, high in blocked)
    ]
    return min(free, key=lambda offset: abs(offset - lateral) + DETOUR_CENTRE_BIAS * abs(offset), default=lateral)
