"""Steering smoothing, shared by both threads. Pure functions; radians, left positive.

The physics thread runs `advance` on every tick while the steering moves, and its angle is the one that counts. The
main task carries it on from the latest snapshot, to show the steering at the frame's own time.
"""

from dataclasses import dataclass
from math import atan2, copysign, tan

MAX_ANGLE = 0.6  # rad: the lock at rest, and the hard clamp on each wheel
RATE = 1.5  # rad/s: turn-in at rest; return and counter-steer at any speed
# A car that is steered by its trailing wheels spins long before its tyres' limit, so it gets less lock in reverse.
REVERSE_CORNERING = 0.4  # share of `SteeringSettings.cornering`


@dataclass(frozen=True, slots=True)
class SteeringSettings:
    wheelbase: float  # m
    track: float  # m between the front wheels
    cornering: float  # m/s^2 that full lock asks of the tyres
    margin: float  # rad of lock left at any speed, for the front tyres' extra slip

    def lock(self, speed: float) -> float:
        """The angle that corners at the tyres' limit, so a held key uses all the grip and no more."""
        cornering = self.cornering if speed > 0.0 else REVERSE_CORNERING * self.cornering
        lock = self.wheelbase * cornering / (speed * speed + 1e-9) + self.margin
        return lock if lock < MAX_ANGLE else MAX_ANGLE

    def wheel_angles(self, angle: float) -> tuple[float, float]:
        """Ackermann angles (left, right): both wheels circle one point, until the clamp."""
        slope = tan(clamp(angle))
        offset = 0.5 * self.track / self.wheelbase * slope
        return clamp(atan2(slope, 1.0 - offset)), clamp(atan2(slope, 1.0 + offset))


def clamp(angle: float) -> float:
    return MAX_ANGLE if angle > MAX_ANGLE else -MAX_ANGLE if angle < -MAX_ANGLE else angle


def aim(request: float, lock: float, slide: float) -> float:
    """The angle at which `advance` comes to rest."""
    if request * slide > 0.0:
        return clamp(request * lock + copysign(min(abs(slide), abs(request) * MAX_ANGLE), request))
    return clamp(request * lock)


def advance(angle: float, request: float, dt: float, lock: float = MAX_ANGLE, slide: float = 0.0) -> float:
    """Move `angle` for `dt` seconds towards `request` (-1..1) of the lock.

    `slide` is the angle that would point the wheels along a skid. Steering that way is
    counter-steer: it is quick, and reaches that much further, up to the request's share of the whole travel.
    The path is piecewise linear and followed exactly, so the result does not depend on how time is sliced.
    """
    countering = request * slide > 0.0
    target = aim(request, lock, slide)
    if angle * (target - angle) < 0.0:
        nearest_centre = target if target * angle > 0.0 else 0.0
        needed = abs(angle - nearest_centre) / RATE
        if needed > dt:
            return angle - copysign(RATE * dt, angle)
        angle = nearest_centre
        dt -= needed
    step = dt * (RATE if countering else RATE * lock / MAX_ANGLE)
    return target if abs(target - angle) <= step else angle + copysign(step, target - angle)
