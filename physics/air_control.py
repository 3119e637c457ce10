"""How a driver turns a flying car when levelling is off.

It works like a flywheel, as a stunt rider's wheels do: the car turns while a control is held, and letting go takes
back just the spin that the control gave. It knows nothing of which way is up, so the spin of the take-off stays.
"""

from panda3d.core import Vec3

from input.controls import Controls

from .saving import Saveable
from .tuning import AirControlTuning


class AirControl(Saveable):
    """Its vectors are about the car's own X, Y and Z: nose up, right side down, and nose left."""

    VALUES = ("engaged",)
    VECTORS = ("_spin",)

    def __init__(self, tuning: AirControlTuning) -> None:
        self._tuning = tuning
        self.reset()

    def reset(self) -> None:
        self.engaged = False
        """Whether this flight has been high enough, so that skipping over a crest never throws the car."""
        self._spin = Vec3.zero()  # rad/s that the controls have given

    def acceleration(self, controls: Controls, dt: float) -> Vec3:
        """rad/s² towards the spin that the controls ask for."""
        change = self._asked_spin(controls) - self._spin
        max_change = self._tuning.acceleration * dt
        if change.length() > max_change:
            change *= max_change / change.length()
        self._spin = self._spin + change
        return change / dt

    def _asked_spin(self, controls: Controls) -> Vec3:
        tuning = self._tuning
        throttle, brake, steer = controls.throttle, controls.brake, controls.steer
        trim = Vec3(tuning.nose_up_rate * throttle - tuning.nose_down_rate * brake, 0.0, tuning.steering_rate * steer)
        # The throttle is usually still down from the run-up, so it gives way to the brake, and both to the steering.
        pedal = throttle * (1.0 - brake) - brake
        pedal *= max(0.0, 1.0 - abs(steer) / tuning.rolling_steer)
        trick = Vec3(pedal, -steer * (1.0 - brake), steer * brake) * tuning.trick_rate
        return trim + (trick - trim) * controls.handbrake
