"""Notices when a car is hit."""

from panda3d.core import Vec3

from .saving import Saveable
from .vehicle import Vehicle

MAX_TYRE_CHANGE = 0.1  # m/s that the tyres and springs alone can change a car's velocity by in one tick
CRASH_TICKS = 48  # blows closer together than this are one crash


class ImpactSensor(Saveable):
    """An accelerometer: a blow is a change of velocity that is too sudden for the tyres to have made."""

    VALUES = ("crashes", "crash_speed", "frontal_loss", "ticks_since_blow")

    def __init__(self, threshold: float) -> None:
        self._threshold = threshold
        self.crashes = 0  # so far
        self.crash_speed = 0.0  # m/s of all the blows in the latest crash
        self.frontal_loss = 0.0  # m/s of forward speed lost to all blows so far
        self.end_crash()

    @property
    def in_crash(self) -> bool:
        """Whether the latest blow is so recent that another would be part of the same crash."""
        return self.ticks_since_blow < CRASH_TICKS

    def end_crash(self) -> None:
        self.ticks_since_blow = CRASH_TICKS

    def update(self, car: Vehicle, velocity_before: Vec3, ticks: int) -> bool:
        """Returns whether the car has been hit since it had `velocity_before`, that many ticks ago."""
        self.ticks_since_blow += ticks
        blow = (car.velocity - velocity_before).length()
        if blow <= self._threshold + MAX_TYRE_CHANGE * ticks:
            return False
        if self.ticks_since_blow > CRASH_TICKS:
            self.crashes += 1
            self.crash_speed = 0.0
        self.crash_speed += blow
        self.ticks_since_blow = 0
        if velocity_before.dot(car.ahead) > 0.0:
            self.frontal_loss += max(0.0, (velocity_before - car.velocity).dot(car.ahead))
        return True
