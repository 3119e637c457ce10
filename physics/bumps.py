"""Rough ground under the wheels, with no mesh for it."""

from collections.abc import Sequence
from math import sin, tau

from panda3d.bullet import BulletWheel

from .saving import Saveable
from .tyres import Tyre

SHORT_WAVE, LONG_WAVE = tau / 1.7, tau / 9.3  # rad/m: two that never line up, so that the ground does not repeat


class Bumps(Saveable):
    """To Bullet a wheel's radius only lengthens its ray, so changing it is the same as raising the ground."""

    VALUES = "_odometer riding"

    def __init__(self, wheels: Sequence[BulletWheel], tyres: Sequence[Tyre]) -> None:
        self._corners = list(zip(wheels, tyres, strict=True))
        self._radius, self._odometer = wheels[0].get_wheel_radius(), 0.0
        self.riding = False
        """Whether a wheel is still on one. Go on calling `ride` until none is."""

    def ride(self, metres: float) -> None:
        self._odometer += metres
        self.riding = False
        for wheel, tyre in self._corners:
            along, height = self._odometer + tyre.y + tyre.x, 0.5 * tyre.surface.bumps
            wheel.set_wheel_radius(self._radius + height * (sin(SHORT_WAVE * along) + sin(LONG_WAVE * along)))
            self.riding = self.riding or height > 0.0
