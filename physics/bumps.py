"""Rough ground under the wheels, with no mesh for it."""

from collections.abc import Sequence
from math import sin, tau

from panda3d.bullet import BulletWheel

from .saving import Saveable
from .tyres import Tyre

# The ground is the sum of two waves that never line up, so that it does not repeat.
SHORT_WAVE = tau / 1.7  # rad/m
LONG_WAVE = tau / 9.3  # rad/m


class Bumps(Saveable):
    """To Bullet a wheel's radius only lengthens its ray, so changing it is the same as raising the ground."""

    VALUES = ("odometer", "riding")

    def __init__(self, wheels: Sequence[BulletWheel], tyres: Sequence[Tyre]) -> None:
        self._corners = list(zip(wheels, tyres, strict=True))
        self._radius = wheels[0].get_wheel_radius()
        self.odometer = 0.0  # m
        self.riding = False
        """Whether a wheel is still on a bump. Go on calling `ride` until none is."""

    def ride(self, metres: float) -> None:
        self.odometer += metres
        self.riding = False
        for wheel, tyre in self._corners:
            along = self.odometer + tyre.y + tyre.x
            height = 0.5 * tyre.surface.bumps
            wheel.set_wheel_radius(self._radius + height * (sin(SHORT_WAVE * along) + sin(LONG_WAVE * along)))
            self.riding = self.riding or height > 0.0
