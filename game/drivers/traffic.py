"""Where a computer driver has room among the cars around it, and how fast it may go there."""

from math import inf, sqrt

from msgspec import Struct

from .plan import Lane, Plan, Waypoint
from .view import RacerView

ELBOW_ROOM = 0.7  # m between two cars' sides
NOSE_ROOM = 1.5  # m between one's nose and another's tail
TOUCHING = 0.3  # m between sides at which a car ahead is in the way
ALONGSIDE = 0.7  # share of two cars' widths by which they must be apart to be beside each other
OVERLAP_SECONDS = 0.35  # of closing speed: a car that will be alongside this soon is given its room now
FOLLOW_BRAKING = 0.6  # share of its best braking that it counts on behind another car
FOLLOW_SECONDS = 0.04
RUN_AT = 0.8  # m/s^2 of closing speed that it can shed on a car that is not braking, and so may build up
BRAKE_LIGHTS = 2.0  # m/s less, at once, behind a car that brakes hard
NEAR_SECONDS = 1.2  # from reaching a car, its present course counts as well as its planned one
BACK_OFF = 2.5  # m/s under the speed of a car that leaves it no room
STRANDED = 0.45  # a car under this share of the usual speed, and not pulling away, is gone round
BRISK = 30.0  # m/s; the usual speed counts as no more than this
TOWARDS_MIDDLE = 0.3  # m more that it would move across, for each m nearer the middle of the road
WIDE_BERTH = 0.4  # m more for such a car
ROUND_SECONDS, ROUND_METRES = 3.0, 18.0  # from such a car at which it starts to go round
TURNING_ROOM = 5.0  # m kept behind it, to steer out in
CREEP = 3.0  # m/s while steering out
WALL_ROOM = 0.5  # m
IN_HAND, OUT_OF_THE_WAY = 0.8, 4.0  # m/s over what a stunt needs: behind another car, and with a clear road
STUNT_GAP = 20.0  # m; a loop halves it
FAILING = 0.5  # a car ahead with less than this share of the speed that a stunt needs is stopped for


class Way(Struct, frozen=True):
    lateral: float  # the nearest to what was wanted that leaves everyone room
    speed: float  # the most that is safe
    beside: float = 0.0  # 1 with a car alongside on the left, -1 on the right, else 0
    trailing: bool = False  # that car has its nose in front
    ahead: RacerView | None = None  # the nearest moving car in front
    behind: RacerView | None = None
    rounding: bool = False  # it is making for a gap beside a stranded car


def find_way(racer: RacerView, plan: Plan, lane: Lane, wanted: float, braking: float) -> Way:
    """`wanted` is the lateral offset that it would take alone, and `braking` its best m/s^2."""
    progress, speed = racer.progress, racer.road_speed
    here, lateral, half_width = progress.sample, progress.lateral, 0.5 * racer.car.settings.size[0]
    leftmost, rightmost = here.left_barrier - half_width - WALL_ROOM, half_width + WALL_ROOM - here.right_barrier
    allowed, beside, ahead, behind, nearest_ahead, nearest_behind = inf, 0.0, None, None, inf, -inf
    in_front, blocked, trailing = [], [], False
    for other in racer.neighbours:
        lead, theirs = racer.lead_of(other), other.progress.lateral
        across, closing = half_width + other.half_across, (speed - other.road_speed) * (1.0 if lead > 0.0 else -1.0)
        gap = abs(lead) - racer.half_along - other.half_along
        soon_level = gap < NOSE_ROOM + OVERLAP_SECONDS * max(closing, 0.0)
        if gap < 0.0 or (soon_level and abs(theirs - lateral) > ALONGSIDE * across):
            if theirs > lateral:
                leftmost, side = min(leftmost, theirs - across - ELBOW_ROOM), 1.0
                squeezed = leftmost < half_width - here.right_edge
            else:
                rightmost, side = max(rightmost, theirs + across + ELBOW_ROOM), -1.0
                squeezed = rightmost > here.left_edge - half_width
            if other.road_speed > CREEP:
                beside, trailing = side, lead > 0.0
                if lead > 0.0 and squeezed:
                    allowed = min(allowed, max(other.road_speed - BACK_OFF, CREEP))
        if lead > racer.half_along:
            there = lane[plan.index(other.progress.distance)]
            stranded = other.road_speed < STRANDED * min(there.speed, BRISK) and not other.pulling_away
            if stranded and gap < ROUND_METRES + ROUND_SECONDS * closing:
                blocked.append((theirs - across - ELBOW_ROOM - WIDE_BERTH, theirs + across + ELBOW_ROOM + WIDE_BERTH))
            elif lead < nearest_ahead:
                ahead, nearest_ahead = other, lead
            in_front.append((other, gap, across + TOUCHING, there.lateral, stranded))
        elif nearest_behind < lead < 0.0:
            behind, nearest_behind = other, lead

    if blocked:
        wanted = _way_round(
            blocked, lateral, half_width + WALL_ROOM - here.right_barrier, here.left_barrier - half_width - WALL_ROOM
        )
    aim = max(rightmost, min(leftmost, wanted)) if rightmost < leftmost else 0.5 * (leftmost + rightmost)
    for other, gap, apart, planned, stranded in in_front:
        theirs, their_speed = other.progress.lateral, max(other.road_speed, 0.0)
        near = stranded or gap < NOSE_ROOM + NEAR_SECONDS * (speed - their_speed)
        course = aim if blocked or aim != wanted else planned
        if abs(theirs - course) < apart or (near and abs(theirs - lateral) < apart):
            room = gap - (TURNING_ROOM if stranded else NOSE_ROOM) - FOLLOW_SECONDS * speed
            safe = sqrt(max(0.0, their_speed**2 + 2.0 * FOLLOW_BRAKING * braking * room))
            if braked := other.car.drivetrain.brake:
                safe -= BRAKE_LIGHTS * braked
            elif room > 0.0 and not stranded:
                safe = max(safe, their_speed + sqrt(2.0 * RUN_AT * room))
            steering_out = stranded and gap > 0.5 * NOSE_ROOM and abs(theirs - aim) > apart
            allowed = min(allowed, max(safe, CREEP * steering_out))
    if rightmost > leftmost and nearest_ahead < 2.0 * racer.half_along and ahead:
        allowed = min(allowed, max(ahead.road_speed - BACK_OFF, CREEP))
    return Way(aim, allowed, beside, trailing, ahead, behind, bool(blocked))


def speed_for_a_stunt(racer: RacerView, here: Waypoint, way: Way, otherwise: float) -> float:
    """Slowing for the car ahead would mean falling off, so the field spreads out instead."""
    if (way.rounding or way.speed < FAILING * here.min_speed) and not racer.progress.sample.curling:
        return otherwise
    if way.ahead and racer.lead_of(way.ahead) < STUNT_GAP:
        return max(here.min_speed + IN_HAND, min(otherwise, way.ahead.road_speed - BACK_OFF))
    return max(otherwise, here.min_speed + IN_HAND, min(here.min_speed + OUT_OF_THE_WAY, here.speed, way.speed))


def _way_round(blocked: list[tuple[float, float]], lateral: float, rightmost: float, leftmost: float) -> float:
    """The nearest lateral offset that is outside every blocked span."""
    ways = [lateral, *(edge for span in blocked for edge in span)]
    free = [way for way in ways if rightmost <= way <= leftmost and not any(low < way < high for low, high in blocked)]
    return min(free, key=lambda way: abs(way - lateral) + TOWARDS_MIDDLE * abs(way), default=lateral)
