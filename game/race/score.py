"""Points for drifting, flying, tricks and smashing. A chain is banked when it ends cleanly, and lost in a crash."""

from enum import IntEnum
from typing import ClassVar

from panda3d.core import LVecBase3

from physics.saving import Names, Saveable
from physics.vehicle import Vehicle

from .tricks import Trick, TrickCounter

MIN_DRIFT_ANGLE = 0.17  # rad
MIN_DRIFT_SPEED = 7.0  # m/s
DRIFT_POINTS = 14.0  # for each metre travelled at one radian
AIR_POINTS = 260.0  # for each second
MIN_AIR_SECONDS = 0.25  # before a flight earns any
SMASH_POINTS = 25.0  # for each prop, once
LINK_SECONDS = 1.2  # within which the next stunt adds to the chain
MULTIPLIER_SECONDS = 2.5  # of stunts in one chain, for each step of the multiplier
MAX_MULTIPLIER = 5
MIN_AIR_SPEED = 1.0  # m/s; a slower car with its wheels in the air is resting on something
NO_TARGET = (-1, 0.0)


class Foul(IntEnum):
    """A rule of a challenge that has just been broken."""

    NONE = 0
    RESET = 1
    JUMP_BUTTON = 2
    RED_CIRCLE = 3


def drift_points(car: Vehicle, dt: float) -> float:
    drifting = car.grounded and car.speed > MIN_DRIFT_SPEED and abs(car.slip) > MIN_DRIFT_ANGLE and car.tyres[2].skid
    return DRIFT_POINTS * abs(car.slip) * car.speed * dt if drifting else 0.0


class Score(Saveable):
    """One driver's points."""

    VALUES: ClassVar[Names] = ("total", "chain", "gates", "over", "foul", "seconds_lost")

    def __init__(self) -> None:
        self.total = 0.0
        self.chain = 0.0  # points that are not banked yet
        self.gates = 0  # passed
        self.over = False
        self.foul = 0  # a Foul, for as long as the player should be told of it
        self.seconds_lost = 0.0  # taken off a challenge's clock
        self.time_left = 0.0  # s, for a delivery
        self.target = NO_TARGET  # a delivery's street, and m along it

    @property
    def multiplier(self) -> int:
        return 1

    @property
    def trick(self) -> tuple[int, int]:
        """The `Trick` to name on screen, and its number of turns."""
        return Trick.NONE, 0

    def smash(self, home: LVecBase3) -> None:
        """A prop has been knocked from that place, and this car is the nearest."""

    def note_reset(self) -> None:
        """The driver has asked for a reset, in a car that could have driven on."""

    def update(self, car: Vehicle, hit_wall: bool, dt: float) -> None:
        """Each time that the physics has read the car."""


class StuntScore(Score):
    VALUES = (*Score.VALUES, "_airborne_for", "_idle_for", "_chain_seconds", "_teleports")
    PARTS = ("_tricks",)

    def __init__(self) -> None:
        super().__init__()
        self._airborne_for = self._idle_for = self._chain_seconds = 0.0
        self._teleports = 0
        self._tricks = TrickCounter()

    @property
    def trick(self) -> tuple[int, int]:
        return self._tricks.latest, self._tricks.turns

    @property
    def multiplier(self) -> int:
        return min(MAX_MULTIPLIER, 1 + int(self._chain_seconds / MULTIPLIER_SECONDS))

    def smash(self, home: LVecBase3) -> None:
        """Banked at once, since what is broken stays broken. It keeps a chain going too."""
        self.total += SMASH_POINTS * self.multiplier
        self._idle_for = 0.0

    def update(self, car: Vehicle, hit_wall: bool, dt: float) -> None:
        tricks = self._tricks
        landed_points = tricks.update(car, dt)
        flying = not (car.grounded or tricks.crashed) and car.velocity.length() > MIN_AIR_SPEED
        self._airborne_for = self._airborne_for + dt if flying else 0.0
        points = AIR_POINTS * dt if self._airborne_for > MIN_AIR_SECONDS else drift_points(car, dt)
        if hit_wall or car.teleports != self._teleports:
            self._teleports = car.teleports
            tricks.reset()
            self._end_chain()
        elif tricks.crashed:
            self._end_chain()
        elif landed_points:
            self.chain += landed_points * self.multiplier
            self._chain_seconds += MULTIPLIER_SECONDS
            self._idle_for = 0.0
        elif points:
            if not self.chain:
                tricks.forget_latest()  # which can only be the crash that ended the last chain
            self.chain += points * self.multiplier
            self._chain_seconds += dt
            self._idle_for = 0.0
        elif (self.chain or tricks.latest) and not tricks.awaiting_landing:
            self._idle_for += dt
            if self._idle_for > LINK_SECONDS:
                self.total += self.chain
                tricks.forget_latest()
                self._end_chain()

    def _end_chain(self) -> None:
        self.chain = 0.0
        self._chain_seconds = 0.0
