"""Rubber stops at the end of the springs' travel, so that a loop or a landing never puts the floor on the road."""

from collections.abc import Sequence
from math import pi, sqrt

from panda3d.bullet import BulletWheel

from .chassis import REST_LENGTH, resting_length, wheel_layout
from .saving import Saveable
from .settings import GRAVITY, VehicleSettings


class BumpStops(Saveable):
    """They work by stiffening Bullet's own springs, so that the tyres get the load too."""

    VALUES = ("touching",)
    LISTS = ("_compressions",)

    def __init__(self, car: VehicleSettings, wheels: Sequence[BulletWheel]) -> None:
        self._tuning = car.bump_stops
        self._spring_rate = (2.0 * pi * car.spring_frequency) ** 2  # 1/s²
        self._touching_length = resting_length(car) - self._tuning.free_travel
        self._wheels = wheels
        self._rays = [wheel.get_raycast_info() for wheel in wheels]
        self._weight_shares = [share for _, _, share in wheel_layout(car)]
        self._dampers = [
            (wheel.get_wheels_damping_compression(), wheel.get_wheels_damping_relaxation()) for wheel in wheels
        ]
        self._compressions = [0.0] * len(wheels)  # 1 is `full_compression`
        self.min_load = self._tuning.min_load * car.mass * GRAVITY
        """N on the wheels. With less, `update` is needed only while a stop is `touching`."""
        self.touching = False

    def update(self) -> None:
        for index, ray in enumerate(self._rays):
            length = ray.get_suspension_length()
            compression = max(0.0, self._touching_length - length) / self._tuning.full_compression
            if compression or self._compressions[index]:
                self._compressions[index] = compression
                self._stiffen(index, compression, length)
        self.touching = any(self._compressions)

    def _stiffen(self, index: int, compression: float, length: float) -> None:
        tuning, wheel, share = self._tuning, self._wheels[index], self._weight_shares[index]
        extra_rate = tuning.full_load * GRAVITY * compression**2 / max(REST_LENGTH - length, tuning.free_travel)
        frequency = sqrt(2.0 * tuning.full_load * GRAVITY * min(compression, 1.0) / tuning.full_compression)  # rad/s
        damping = share * 2.0 * tuning.damping_ratio * frequency
        bump, rebound = self._dampers[index]
        wheel.set_suspension_stiffness(share * (self._spring_rate + extra_rate))
        wheel.set_wheels_damping_compression(bump + damping)
        wheel.set_wheels_damping_relaxation(rebound + tuning.rebound_damping * damping)
