"""Where a computer driver can go, and how fast, among the cars around it."""

from collections.abc import Callable
from math import inf, sqrt

from game.race.racer import RoadRacer

ELBOW_ROOM = 0.85  # m between two cars' sides
NOSE_ROOM = 1.6  # m between one's nose and another's tail
PLAN_AHEAD = 2.4  # s before reaching a car at which it starts to go round
FOLLOW_BRAKING = 5.0  # m/s^2 on asphalt
SLOW, WIDE_BERTH = 0.6, 0.5  # a car under this share of its speed gets this many more metres
CREEP = 3.0  # m/s while steering round a stopped car


def find_way(racer: RoadRacer, ideal: float, line_at: Callable[[float], float]) -> tuple[float, float]:
    """The lateral offset nearest `ideal` that leaves everyone room, and the most m/s that is safe."""
    car, here, lateral = racer.car, racer.progress.sample, racer.progress.lateral
    width, length, _ = car.settings.size
    leftmost, rightmost = here.left_edge - 0.5 * width, 0.5 * width - here.right_edge
    speed, allowed, blocker, blocker_time = car.speed, inf, None, PLAN_AHEAD
    for other in racer.neighbours:
        lead = racer.lead_of(other)
        if lead < -length - NOSE_ROOM or lead > 20.0 + 3.0 * speed:
            continue
        theirs, velocity = other.progress, other.car.velocity
        their_speed = velocity.x * theirs.sample.ahead_x + velocity.y * theirs.sample.ahead_y
        forward = other.car.forward
        crosswise = abs(forward.y * theirs.sample.ahead_x - forward.x * theirs.sample.ahead_y)
        apart = width + ELBOW_ROOM + 0.5 * (length - width) * crosswise
        beside = theirs.lateral - lateral
        gap = lead - length - NOSE_ROOM
        if gap < 0.0 and (abs(beside) > 0.6 * width or abs(lead) < 0.8 * length):
            if beside > 0.0:
                leftmost = min(leftmost, theirs.lateral - apart)
            else:
                rightmost = max(rightmost, theirs.lateral + apart)
        elif lead > 0.0:
            # Within a few metres counts as closing, or it would never pull out of a queue.
            time = (gap - 4.0) / max(speed - their_speed, 0.1)
            if time < blocker_time:
                # The line may swing across the road before it reaches a slow car.
                slow = their_speed < SLOW * speed
                later = line_at(theirs.distance) if slow else ideal
                if min(lateral, ideal, later) - apart < theirs.lateral < max(lateral, ideal, later) + apart:
                    blocker, blocker_time = (theirs.lateral, apart + slow * WIDE_BERTH, slow), time
        if lead > 0.5 * length and abs(beside) < apart - 0.6 * ELBOW_ROOM:
            braking = FOLLOW_BRAKING * here.surface.grip
            safe = max(their_speed, 0.0) ** 2 + 2.0 * braking * (gap - 0.06 * speed)
            allowed = min(allowed, max(sqrt(max(safe, 0.0)), CREEP if gap > 0.0 else 0.0))

    if leftmost < rightmost:
        squeezed = min(here.left_edge - 0.5 * width, 0.5 * (leftmost + rightmost))
        return max(0.5 * width - here.right_edge, squeezed), allowed
    aim = max(rightmost, min(leftmost, ideal))
    if blocker:
        middle, apart, slow = blocker
        if slow:
            aim = max(rightmost, min(leftmost, lateral))  # hold this side, rather than swing in with the line
        ways = [way for way in (max(aim, middle + apart), min(aim, middle - apart)) if rightmost <= way <= leftmost]
        if ways:
            aim = min(ways, key=lambda way: abs(way - lateral) + 0.3 * abs(way - ideal))
    return aim, allowed
