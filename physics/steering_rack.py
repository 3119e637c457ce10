"""Turns the driver's steering into the angles of the two front wheels."""

from math import copysign

from input import steering
from input.steering import SteeringSettings

from .assists import AssistSystem
from .saving import Saveable
from .settings import DT, UPDATE_TICKS

# A swing that takes longer than this is followed on every tick. A shorter one waits for the car's usual updates.
SHORT_SWING_SECONDS = 3 * UPDATE_TICKS * DT


class SteeringRack(Saveable):
    VALUES = ("angle", "share", "wheel_angles", "is_swinging", "pull")

    def __init__(self, settings: SteeringSettings) -> None:
        self._settings = settings
        self.share = 0.0  # of the lock, from -1 to 1
        self.is_swinging = False
        self.pull = 0.0  # rad that the wheels point left of where they are steered, as with a bent track rod
        self.centre()

    def centre(self) -> None:
        self.angle = 0.0  # rad: the driver's smoothed angle, before any help
        self.wheel_angles = (0.0, 0.0)  # rad: left and right, with help

    def update(self, request: float, speed: float, assists: AssistSystem, loose: bool, dt: float) -> None:
        """`request` is a share of the lock, and `loose` says whether the rear tyres are on loose ground."""
        lock = self._settings.lock(speed)
        slide = assists.uncaught_slide if assists.slide else 0.0
        angle = steering.aim(request, lock, slide)
        seconds_to_go = abs(angle - self.angle) * steering.MAX_ANGLE / (steering.RATE * lock)
        self.is_swinging = seconds_to_go > (DT if self.is_swinging else SHORT_SWING_SECONDS)
        if seconds_to_go > dt:
            angle = steering.advance(self.angle, request, DT if self.is_swinging else dt, lock, slide)
        self.angle = angle
        self.share = angle / lock if -lock < angle < lock else copysign(1.0, angle)
        if assists.slide:
            angle += assists.counter_steer(self.share, loose)
        self.wheel_angles = self._settings.wheel_angles(angle + self.pull)
