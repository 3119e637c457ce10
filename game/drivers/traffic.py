"""Where a computer driver has room among the cars around it, and how fast it may go there."""

from math import inf, sqrt

from msgspec import Struct

from .detour import QUEUE_PATIENCE_SECONDS, Detour, find_detour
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
STRANDED_SECONDS = 1.5  # at a standstill, after which even a car under power is not pulling away
STRANDED_FOLLOWING_GAP = 5.0  # m, which leaves room to steer out
DETOUR_START_DISTANCE = 18.0  # m from the stranded car
DETOUR_START_SECONDS = 3.0  # of closing speed, added to that distance
MERGING_GAP = 3.0  # m kept from a car that is making for the same gap
CREEP_SPEED = 3.0  # m/s
MIN_PASSING_SPEED = 10.0  # m/s, past an obstacle with no room to spare
PASSING_SPEED_GAIN = 16.0  # m/s more for each m to spare
ONCOMING_SECONDS = 2.0  # of an obstacle's travel towards it, taken off the gap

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
    detour: Detour | None = None  # round a stranded car
    moving_limit: float = inf  # m/s; the `speed_limit`, leaving out the detour's obstacles


def find_corridor(racer: RacerView, plan: Plan, lane: Lane, wanted: float, deceleration: float) -> Corridor:
    """`wanted` is the lateral offset that it would take alone, and `deceleration` its best braking in m/s²."""
    here = racer.progress.sample
    lateral = racer.progress.lateral
    speed = racer.road_speed
    half_width = 0.5 * racer.car.settings.size[0]
    leftmost = here.left_barrier - half_width - BARRIER_CLEARANCE
    rightmost = half_width + BARRIER_CLEARANCE - here.right_barrier
    speed_limit = inf
    alongside = 0.0
    trailing = False
    ahead, ahead_lead = None, inf
    behind, behind_lead = None, -inf
    cars_in_front = []
    slow_cars = []

    # Cars alongside narrow the corridor, and those in front are noted. One pass serves both, for speed.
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
            stranded = other.road_speed < stranded_below and (
                other.stopped_for > STRANDED_SECONDS or not other.pulling_away
            )
            if stranded and gap < DETOUR_START_DISTANCE + DETOUR_START_SECONDS * closing_speed:
                slow_cars.append(other)
            elif lead < ahead_lead:
                ahead, ahead_lead = other, lead
            cars_in_front.append((other, gap, touching + MIN_SIDE_CLEARANCE, waypoint.lateral, stranded))
        elif behind_lead < lead < 0.0:
            behind, behind_lead = other, lead

    detour = find_detour(racer, slow_cars) if slow_cars else None
    if detour:
        wanted = detour.lateral_from(lateral)
        speed_limit = min(speed_limit, _merging_speed(racer, detour, wanted, deceleration))
    moving_limit = speed_limit
    target = max(rightmost, min(leftmost, wanted)) if rightmost < leftmost else 0.5 * (leftmost + rightmost)

    # It slows for each car in front that is in its path.
    for other, gap, min_separation, lane_lateral, stranded in cars_in_front:
        their_lateral = other.progress.lateral
        their_speed = max(other.road_speed, 0.0)
        if detour and other in detour.obstacles:
            limit = _passing_speed(other, gap, min_separation, lateral, target, speed, deceleration)
            speed_limit = min(speed_limit, limit)
            continue
        near = stranded or gap < FOLLOWING_GAP + NEAR_COLLISION_SECONDS * (speed - their_speed)
        path = target if detour or target != wanted else lane_lateral
        if abs(their_lateral - path) < min_separation or (near and abs(their_lateral - lateral) < min_separation):
            safe_speed = max(0.0, _following_speed(other, their_speed, gap, stranded, speed, deceleration))
            speed_limit = min(speed_limit, safe_speed)
            moving_limit = min(moving_limit, safe_speed)
    if rightmost > leftmost and ahead_lead < 2.0 * racer.half_along and ahead:
        speed_limit = min(speed_limit, _drop_back_speed(ahead))
    return Corridor(target, speed_limit, alongside, trailing, ahead, behind, detour, moving_limit)


def stunt_speed(racer: RacerView, here: Waypoint, corridor: Corridor, usual_limit: float) -> float:
    """Braking hard for the car ahead would mean falling off, so the field spreads out instead."""
    blocked = corridor.detour or corridor.speed_limit < STUNT_ABORT_SPEED_SHARE * here.min_speed
    if blocked and not racer.progress.sample.curling:
        return usual_limit
    slowest = here.min_speed + STUNT_MIN_SPEED_MARGIN
    if corridor.ahead and racer.lead_of(corridor.ahead) < STUNT_FOLLOWING_DISTANCE:
        return max(slowest, min(usual_limit, corridor.ahead.road_speed - DROP_BACK_SPEED))
    return max(usual_limit, slowest, min(here.min_speed + STUNT_CLEAR_SPEED_MARGIN, here.speed, corridor.speed_limit))


def _passing_speed(
    obstacle: RacerView, gap: float, min_separation: float, lateral: float, target: float, speed: float, braking: float
) -> float:
    """It can stop for an obstacle until it is clear to one side of it, and the closer it passes the slower it goes."""
    their_lateral = obstacle.progress.lateral
    room = max(min(lateral, target) - their_lateral, their_lateral - max(lateral, target)) - min_separation
    if room > 0.0:
        beside = MIN_PASSING_SPEED + PASSING_SPEED_GAIN * room + max(obstacle.road_speed, 0.0)
        return _speed_to_slow_from(beside, max(gap, 0.0), braking)
    gap += ONCOMING_SECONDS * min(obstacle.road_speed, 0.0)
    safe_speed = _following_speed(obstacle, max(obstacle.road_speed, 0.0), gap, True, speed, braking)
    steering_out = gap > 0.5 * FOLLOWING_GAP and abs(their_lateral - target) > min_separation
    return max(safe_speed, CREEP_SPEED if steering_out else 0.0)


def _merging_speed(racer: RacerView, detour: Detour, passing_at: float, deceleration: float) -> float:
    """Cars that make for the same gap take it in the order in which they are, so that none is shut out."""
    limit, obstacle_lead = inf, racer.lead_of(detour.obstacles[0])
    for other in racer.neighbours:
        lead = racer.lead_of(other)
        if 0.0 < lead < obstacle_lead and other.stopped_for < QUEUE_PATIENCE_SECONDS:
            apart = abs(detour.lateral_from(other.progress.lateral) - passing_at)
            if apart < racer.half_across + other.half_across:
                room = lead - racer.half_along - other.half_along - MERGING_GAP
                limit = min(limit, _speed_to_slow_from(max(other.road_speed, 0.0), room, deceleration))
    return limit


def _following_speed(
    other: RacerView, their_speed: float, gap: float, stranded: bool, speed: float, deceleration: float
) -> float:
    """The highest speed from which it can still slow to that of `other` within the gap."""
    room = gap - (STRANDED_FOLLOWING_GAP if stranded else FOLLOWING_GAP) - FOLLOWING_HEADWAY_SECONDS * speed
    safe_speed = _speed_to_slow_from(their_speed, room, deceleration)
    if their_brake := other.car.drivetrain.brake:
        return safe_speed - BRAKE_LIGHT_SLOWDOWN * their_brake
    if room > 0.0 and not stranded:
        return max(safe_speed, their_speed + sqrt(2.0 * CLOSING_DECELERATION * room))
    return safe_speed


def _speed_to_slow_from(final_speed: float, room: float, deceleration: float) -> float:
    return sqrt(max(0.0, final_speed**2 + 2.0 * FOLLOWING_BRAKING * deceleration * room))


def _drop_back_speed(other: RacerView) -> float:
    return max(other.road_speed - DROP_BACK_SPEED, CREEP_SPEED)
