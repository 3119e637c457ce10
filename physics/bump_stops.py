"""Rubber stops at the end of the springs' travel, so that a loop or a landing never puts the floor on the road."""

from collections.abc import Sequence
from math import pi, sqrt

from panda3d.bullet import BulletWheel

from .chassis import REST_LENGTH, resting_length, wheel_layout
from .settings import GRAVITY, VehicleSettings

TOUCH, SQUASH = 0.09, 0.06  # m of travel from rest at which a stop is met; and m more at which it bears LOAD
LOAD = 9.0  # times the car's weight
DAMPING = 0.5  # of critical
REBOUND = 3.0  # times that on the way back, so that a stop gives back next to nothing
IN_REACH = 1.45  # times the car's weight on its wheels, under which no stop is near


class BumpStops:
    """They work by stiffening Bullet's own springs, so that the tyres get the load too."""

    def __init__(self, car: VehicleSettings, wheels: Sequence[BulletWheel]) -> None:
        self._omega = 2.0 * pi * car.spring_frequency
        self._touching_at = resting_length(car) - TOUCH
        self._corners = [
            (wheel, wheel.get_raycast_info(), share)
            for wheel, (_, _, share) in zip(wheels, wheel_layout(car), strict=True)
        ]
        self._dampers = [
            (wheel.get_wheels_damping_compression(), wheel.get_wheels_damping_relaxation()) for wheel in wheels
        ]
        self._squashed = [0.0] * len(wheels)
        self._usual_load = self.from_load = IN_REACH * car.mass * GRAVITY
        """N on the wheels over which `update` is needed."""
        self.squashed = False

    def update(self) -> None:
        for index, (wheel, ray, share) in enumerate(self._corners):
            length = ray.get_suspension_length()
            squashed = max(0.0, self._touching_at - length) / SQUASH
            if squashed or self._squashed[index]:
                self._squashed[index] = squashed
                extra = LOAD * GRAVITY * squashed**2 / max(REST_LENGTH - length, TOUCH)
                damping = share * 2.0 * DAMPING * sqrt(2.0 * LOAD * GRAVITY * min(squashed, 1.0) / SQUASH)
                compression, relaxation = self._dampers[index]
                wheel.set_suspension_stiffness(share * (self._omega**2 + extra))
                wheel.set_wheels_damping_compression(compression + damping)
                wheel.set_wheels_damping_relaxation(relaxation + REBOUND * damping)
        self.squashed = any(self._squashed)
        self.from_load = -1.0 if self.squashed else self._usual_load
