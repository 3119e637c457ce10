"""What keeps a car catchable: counter-steer help on the ground, and attitude in the air."""

from math import atan2, copysign

from panda3d.core import Vec3

SLIDE_FROM = 3.0  # m/s below which nothing counts as a slide
COUNTER_STEER = 1.0  # rad of help per rad of slide
DRIFT_COUNTER_STEER = 0.6  # less while the driver steers into a drift, so that it lasts
GUARD_FROM = 0.08  # rad of slide at which a yaw moment joins the steering
DRIFT_GUARD_FROM = 0.44  # rad; in a drift it waits until the steering has nearly run out
GUARD_STIFFNESS = 26.0  # rad/s^2 per rad beyond that
GUARD_LOOKAHEAD = 0.22  # s; reacting to where the slide is heading damps it
GUARD_LIMIT = 7.0  # rad/s^2, about what braking one side of the car could give
AIR_STIFFNESS = 9.0  # rad/s^2 per rad of tilt
AIR_DAMPING = 5.0  # 1/s
AIR_NOSE_DOWN = 0.4  # how far the nose follows the flight path


def slide_angle(right: float, ahead: float, gripping: float) -> float:
    """How far the rear axle's travel points left of the nose, beyond the `gripping` angle."""
    if ahead < SLIDE_FROM:
        return 0.0
    angle = atan2(-right, ahead)
    beyond = abs(angle) - gripping
    if beyond <= 0.0:
        return 0.0
    return copysign(beyond, angle) * min(1.0, ahead / SLIDE_FROM - 1.0)


def spin_guard(slide: float, slide_rate: float, allowed: float) -> float:
    """Yaw acceleration that turns the nose back towards the direction of travel."""
    expected = slide + GUARD_LOOKAHEAD * slide_rate
    beyond = abs(expected) - allowed
    if beyond <= 0.0 or expected * slide < 0.0:
        return 0.0
    return copysign(min(GUARD_LIMIT, GUARD_STIFFNESS * beyond), slide)


def air_levelling(up: Vec3, velocity: Vec3, spin: Vec3) -> Vec3:
    """Angular acceleration that brings a flying car down on its wheels."""
    level = Vec3(velocity.x, velocity.y, 0.0)
    wanted = Vec3.up() - level * (AIR_NOSE_DOWN * velocity.z / (velocity.length_squared() + 25.0))
    return up.cross(wanted) * AIR_STIFFNESS - spin * AIR_DAMPING
