"""All the help that a driver gets: ABS, traction and stability control, counter-steer, hill hold and levelling."""

from math import atan2, copysign, sqrt

from panda3d.core import Vec3

from input.controls import Assists, Controls

from .saving import Saveable
from .tuning import AssistTuning

MIN_SLIDE_SPEED = 3.0  # m/s below which nothing counts as a slide
MIN_SLIDE = 0.05  # rad that counts as a slide
SLOW_FLIGHT = 5.0  # m/s; the slope of a slower flight hardly tips the nose


def slide_angle(right: float, ahead: float, gripping: float) -> float:
    """rad that an axle's travel points left of the nose, beyond the angle at which its tyres are still `gripping`."""
    if ahead < MIN_SLIDE_SPEED:
        return 0.0
    angle = atan2(-right, ahead)
    beyond = abs(angle) - gripping
    if beyond <= 0.0:
        return 0.0
    return copysign(beyond, angle) * min(1.0, ahead / MIN_SLIDE_SPEED - 1.0)


class AssistSystem(Saveable):
    """Follows the rear axle's slide, and says what the assists that are switched on do about it.

    The handbrake starts a drift, and so does any slide when traction control is off. The assists then stand back,
    but only for as long as the driver keeps working the wheel or the throttle.
    """

    VALUES = (
        "off_bits", "slide", "slide_rate", "drift", "drift_time_left", "_gripping_time", "_last_steer",
        "_last_throttle",
    )  # fmt: skip

    def __init__(self, tuning: AssistTuning) -> None:
        self._tuning = tuning
        self.off_bits = 0
        self.reset()

    @property
    def off_bits(self) -> float:
        """Which of the `switches` are off, as in `Controls.assists_off`."""
        return self._off_bits

    @off_bits.setter
    def off_bits(self, bits: float) -> None:
        self._off_bits = bits
        self.switches = Assists.without(bits)

    def reset(self) -> None:
        self.slide = 0.0  # rad, from `slide_angle`
        self.slide_rate = 0.0  # rad/s
        self.drift = 0.0  # 1 while a drift is allowed, fading to 0
        self.drift_time_left = 0.0
        self._gripping_time = 0.0
        self._last_steer = 0.0  # at the driver's last correction
        self._last_throttle = 0.0

    def update(self, slide: float, controls: Controls, dt: float) -> None:
        tuning = self._tuning
        sliding = abs(slide) > MIN_SLIDE
        was_sliding = abs(self.slide) > MIN_SLIDE
        self.slide_rate = (slide - self.slide) / dt
        self.slide = slide
        if not (self.drift or controls.handbrake or (sliding and not self.switches.traction_control)):
            return
        self._gripping_time = 0.0 if sliding or controls.handbrake else self._gripping_time + dt
        correction = max(abs(controls.steer - self._last_steer), abs(controls.throttle - self._last_throttle))
        if controls.handbrake or (sliding and (correction > tuning.drift_correction or not was_sliding)):
            self.drift_time_left = tuning.drift_hold_time + tuning.drift_fade_time
            self._last_steer, self._last_throttle = controls.steer, controls.throttle
        self.allow_drift(0.0 if self._gripping_time > tuning.drift_link_time else self.drift_time_left - dt)

    def allow_drift(self, seconds: float) -> None:
        """For that much longer, with its fading included."""
        self.drift_time_left = seconds
        self.drift = max(0.0, min(1.0, seconds / self._tuning.drift_fade_time))

    def limit_slip(self, longitudinal: float, lateral: float, slowing: bool, front: bool, loose: bool) -> float:
        """ABS and traction control: the share of a tyre's grip that the pedals may use, of the share they ask for."""
        if slowing:
            if not self.switches.anti_lock:
                return longitudinal
        elif not self.switches.traction_control or (self.drift > 0.5 and not front):
            return longitudinal
        tuning = self._tuning
        if loose and not slowing:
            reserve = tuning.loose_traction_reserve
        else:
            reserve = tuning.front_reserve if front else tuning.rear_reserve
        spare = sqrt(1.0 - reserve * lateral * lateral)
        return spare if longitudinal > spare else -spare if longitudinal < -spare else longitudinal

    def front_drive(self, usual: float) -> float:
        """The front axle's share of the drive. In a drift, counter-steer help sends more of it to the rear."""
        return usual**2 if self.drift > 0.5 and self.slide and self.switches.counter_steer else usual

    @property
    def uncaught_slide(self) -> float:
        """rad of slide that the driver must counter-steer alone."""
        return 0.0 if self.switches.counter_steer else self.slide

    def counter_steer(self, steering: float, loose: bool) -> float:
        """rad to add to the front wheels. `steering` is the driver's share of the lock."""
        if not self.switches.counter_steer:
            return 0.0
        usual = self._tuning.counter_steer
        into_the_slide = -steering if self.slide > 0.0 else steering
        if into_the_slide <= 0.0:
            return usual * self.slide
        drift = 1.0 if loose else self.drift
        return (usual + (self._tuning.drift_counter_steer - usual) * into_the_slide * drift) * self.slide

    def loose_slide_yaw(self, steering: float, speed: float) -> float:
        """rad/s² that set the car sideways on loose ground, as far as the steering asks, and bring it back."""
        if not self.switches.counter_steer:
            return 0.0
        tuning = self._tuning
        min_steering, min_speed = tuning.loose_slide_min_steering, tuning.loose_slide_min_speed
        share = max(0.0, (abs(steering) - min_steering) / (1.0 - min_steering))
        fading_in = max(0.0, min(1.0, (speed - min_speed) / (tuning.loose_slide_full_speed - min_speed)))
        share *= fading_in * tuning.loose_slide_fade_speed / max(speed, tuning.loose_slide_fade_speed)
        shortfall = copysign(tuning.loose_slide * share, steering) + self.slide
        yaw = tuning.loose_slide_gain * shortfall + tuning.loose_slide_damping * self.slide_rate
        return max(-tuning.max_loose_slide_yaw, min(tuning.max_loose_slide_yaw, yaw)) * (1.0 - self.drift)

    def stability_yaw(self, steering: float, loose: bool) -> float:
        """rad/s² that turn the nose back towards the direction of travel."""
        if not self.switches.counter_steer:
            return 0.0
        tuning = self._tuning
        if loose:
            allowed = tuning.allowed_loose_slide
        else:
            allowed = tuning.allowed_slide * min(1.0, abs(steering) / tuning.hands_off_steering)
        allowed += (tuning.allowed_drift_slide - allowed) * self.drift
        expected = self.slide + tuning.stability_lookahead * self.slide_rate
        beyond = abs(expected) - allowed
        if beyond <= 0.0 or expected * self.slide < 0.0:
            return 0.0
        return copysign(min(tuning.max_stability_yaw, tuning.stability_gain * beyond), self.slide)

    def holds_on_hill(self, slope_cosine: float) -> bool:
        """Whether the brakes are held for a driver who has stopped there with no pedal down."""
        return self.switches.hill_hold and slope_cosine > self._tuning.hill_hold_cosine

    def wall_escape_rate(self, turn_to_clear: float, steer: float, throttle: float, speed: float) -> float:
        """rad/s at which a slow car is turned, when it is steered away from a wall that is at its nose."""
        tuning = self._tuning
        steering_away = steer * turn_to_clear > 0.0 or abs(turn_to_clear) > tuning.head_on_angle
        if not (self.switches.counter_steer and steering_away and abs(turn_to_clear) > tuning.min_wall_escape_angle):
            return 0.0
        return tuning.wall_escape_rate * steer * throttle * max(0.0, 1.0 - (speed / tuning.wall_escape_speed) ** 2)

    def level_in_air(self, up: Vec3, forward: Vec3, velocity: Vec3, spin: Vec3, pedal: float, steer: float) -> Vec3:
        """The angular acceleration that brings a flying car down on its wheels.

        The throttle lifts the nose, the brake drops it, and the steering points it to one side of the car's flight.
        """
        tuning = self._tuning
        travel = Vec3(velocity.x, velocity.y, 0.0)
        nose = Vec3(forward.x, forward.y, 0.0)
        tilt = tuning.air_path_following * velocity.z / (velocity.length_squared() + SLOW_FLIGHT**2)
        wanted_up = Vec3.up() - travel * tilt
        wanted_up -= nose * (pedal * (tuning.air_nose_up if pedal > 0.0 else tuning.air_nose_down))
        yaw = atan2(travel.cross(nose).z, travel.dot(nose)) if travel.dot(nose) > MIN_SLIDE_SPEED else 0.0
        turning = tuning.air_yaw_gain * (tuning.air_yaw * steer - yaw)
        return up.cross(wanted_up) * tuning.air_levelling + Vec3.up() * turning - spin * tuning.air_damping
