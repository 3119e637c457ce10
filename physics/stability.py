"""What keeps a car catchable: counter-steer help on the ground, and attitude in the air."""

from math import atan2, copysign

from panda3d.core import Vec3

from input.controls import Controls

from .saving import Saveable

SLIDE_FROM = 3.0  # m/s below which nothing counts as a slide
SLIDING = 0.05  # rad of slide that counts as one
SLIDE_DAMPING = 1.1  # 1/s, assists or not: sliding tyres scrub against a swing, which four rays with a friction miss
FASTEST_SWING = 2.0  # rad/s; anything quicker is a crash, or the slide fading out as the car turns right round
COUNTER_STEER = 1.0  # rad of help per rad of slide
DRIFT_COUNTER_STEER = 0.55  # less while the driver steers into a drift, so that it lasts
GUARD_FROM = 0.08  # rad of slide at which a turning force joins the steering
HANDS_OFF = 0.1  # share of the lock below which it joins sooner: whoever lets go wants the car straight
LOOSE_GUARD_FROM = 0.36  # on loose ground, where sliding is the quick way
LOOSE_SLIDE = 0.3  # rad that full lock asks for there
LOOSE_SLIDE_FROM = 0.55  # share of the lock at which it starts to
LOOSE_SLIDE_SPEEDS = 6.0, 12.0, 25.0  # m/s: none below the first, all from the second, and ever less past the third
LOOSE_STIFFNESS, LOOSE_DAMPING, LOOSE_LIMIT = 12.0, 3.0, 2.5  # rad/s^2 per rad short of it; 1/s; rad/s^2
DRIFT_GUARD_FROM = 0.78  # in a drift it waits until the steering has run out
DRIFT_HOLD = 1.1  # s that a drift is allowed for, from the handbrake or from the driver's last correction
DRIFT_FADE = 0.7  # s over which the guard then closes in
DRIFT_LINK = 0.6  # s of grip that a drift outlasts, so that it can swing to the other side
CORRECTION = 0.15  # of the steering's or the throttle's travel
GUARD_STIFFNESS = 26.0  # rad/s^2 per rad beyond that
GUARD_LOOKAHEAD = 0.22  # s; reacting to where the slide is heading damps it
GUARD_LIMIT = 7.0  # rad/s^2, about what braking one side of the car could give
AIR_STIFFNESS = 9.0  # rad/s^2 per rad of tilt
AIR_DAMPING = 5.0  # 1/s
AIR_NOSE_DOWN = 0.4  # how far the nose follows the flight path
AIR_NOSE_UP_TRIM, AIR_NOSE_DOWN_TRIM, AIR_YAW_TRIM = (
    0.1,
    0.4,
    0.35,
)  # rad. The first is small, as most players never lift.
AIR_YAW_STIFFNESS = 5.0  # rad/s^2 per rad


def slide_angle(right: float, ahead: float, gripping: float) -> float:
    """How far the rear axle's travel points left of the nose, beyond the `gripping` angle."""
    if ahead < SLIDE_FROM:
        return 0.0
    angle = atan2(-right, ahead)
    beyond = abs(angle) - gripping
    if beyond <= 0.0:
        return 0.0
    return copysign(beyond, angle) * min(1.0, ahead / SLIDE_FROM - 1.0)


class SlideHelp(Saveable):
    """Follows the rear axle's slide, and says what the assists do about it.

    The handbrake starts a drift, and so does any slide when traction control is off. The assists then stand back,
    but only for as long as the driver keeps working the wheel or the throttle.
    """

    VALUES = "slide drift rate _allowed_for _gripping_for _steer _throttle"

    def __init__(self) -> None:
        self.slide = 0.0  # rad, from `slide_angle`
        self.drift = 0.0  # 1 while a drift is allowed, fading to 0
        self.rate = 0.0  # rad/s
        self._allowed_for = self._gripping_for = self._steer = self._throttle = 0.0

    def update(self, slide: float, controls: Controls, traction_control: bool, dt: float) -> None:
        sliding, was_sliding = abs(slide) > SLIDING, abs(self.slide) > SLIDING
        self.rate, self.slide = (slide - self.slide) / dt, slide
        if not (self.drift or controls.handbrake or (sliding and not traction_control)):
            return
        self._gripping_for = 0.0 if sliding or controls.handbrake else self._gripping_for + dt
        corrected = max(abs(controls.steer - self._steer), abs(controls.throttle - self._throttle)) > CORRECTION
        if controls.handbrake or (sliding and (corrected or not was_sliding)):
            self._allowed_for, self._steer, self._throttle = DRIFT_HOLD + DRIFT_FADE, controls.steer, controls.throttle
        self._allowed_for = 0.0 if self._gripping_for > DRIFT_LINK else self._allowed_for - dt
        self.drift = max(0.0, min(1.0, self._allowed_for / DRIFT_FADE))

    def counter_steer(self, steering: float, loose: bool) -> float:
        """rad to add to the wheels. `steering` is the driver's share of the lock."""
        into = -steering if self.slide > 0.0 else steering
        if into <= 0.0:
            return COUNTER_STEER * self.slide
        return (
            COUNTER_STEER + (DRIFT_COUNTER_STEER - COUNTER_STEER) * into * (1.0 if loose else self.drift)
        ) * self.slide

    def damping(self) -> float:
        """Yaw acceleration against a change in the slide."""
        return SLIDE_DAMPING * max(-FASTEST_SWING, min(FASTEST_SWING, self.rate))

    def swing(self, steering: float, speed: float) -> float:
        """Yaw acceleration that sets the car sideways on loose ground, as far as the steering asks, and back."""
        slowest, slow, fast = LOOSE_SLIDE_SPEEDS
        share = max(0.0, (abs(steering) - LOOSE_SLIDE_FROM) / (1.0 - LOOSE_SLIDE_FROM))
        share *= max(0.0, min(1.0, (speed - slowest) / (slow - slowest))) * fast / max(speed, fast)
        turn = LOOSE_STIFFNESS * (copysign(LOOSE_SLIDE * share, steering) + self.slide) + LOOSE_DAMPING * self.rate
        return max(-LOOSE_LIMIT, min(LOOSE_LIMIT, turn)) * (1.0 - self.drift)

    def guard(self, steering: float, loose: bool) -> float:
        """Yaw acceleration that turns the nose back towards the direction of travel."""
        usual = LOOSE_GUARD_FROM if loose else GUARD_FROM * min(1.0, abs(steering) / HANDS_OFF)
        return spin_guard(self.slide, self.rate, usual + (DRIFT_GUARD_FROM - usual) * self.drift)


def spin_guard(slide: float, slide_rate: float, allowed: float) -> float:
    expected = slide + GUARD_LOOKAHEAD * slide_rate
    beyond = abs(expected) - allowed
    if beyond <= 0.0 or expected * slide < 0.0:
        return 0.0
    return copysign(min(GUARD_LIMIT, GUARD_STIFFNESS * beyond), slide)


def air_attitude(up: Vec3, forward: Vec3, velocity: Vec3, spin: Vec3, pedal: float, steer: float) -> Vec3:
    """Angular acceleration that brings a flying car down on its wheels, trimmed by the driver.

    The throttle lifts the nose, the brake drops it, and the steering points it to one side of the car's flight.
    """
    level, nose = Vec3(velocity.x, velocity.y, 0.0), Vec3(forward.x, forward.y, 0.0)
    wanted = Vec3.up() - level * (AIR_NOSE_DOWN * velocity.z / (velocity.length_squared() + 25.0))
    wanted -= nose * (pedal * (AIR_NOSE_UP_TRIM if pedal > 0.0 else AIR_NOSE_DOWN_TRIM))
    astray = atan2(level.cross(nose).z, level.dot(nose)) if level.dot(nose) > SLIDE_FROM else 0.0
    turning = AIR_YAW_STIFFNESS * (AIR_YAW_TRIM * steer - astray)
    return up.cross(wanted) * AIR_STIFFNESS + Vec3.up() * turning - spin * AIR_DAMPING
