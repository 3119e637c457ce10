"""Points for drifting, flying and smashing. A chain is banked when it ends cleanly, and lost in a crash."""

from typing import ClassVar

from panda3d.core import LVecBase3

from physics.saving import Names, Saveable
from physics.vehicle import Vehicle

DRIFT_ANGLE, DRIFT_SPEED = 0.17, 7.0  # rad, m/s
DRIFT_POINTS = 14.0  # for each metre travelled at one radian
AIR_POINTS, AIR_AFTER = 260.0, 0.25  # a second, after this many
SMASH_POINTS = 25.0  # for each prop, once
GRACE = 1.2  # s to link the next trick


def is_flying(car: Vehicle) -> bool:
    return not car.grounded and car.up.z > 0.0 and car.velocity.length() > 1.0


def drift_points(car: Vehicle, dt: float) -> float:
    drifting = car.grounded and car.speed > DRIFT_SPEED and abs(car.slip) > DRIFT_ANGLE and car.tyres[2].skid
    return DRIFT_POINTS * abs(car.slip) * car.speed * dt if drifting else 0.0


class Score(Saveable):
    """One driver's points."""

    VALUES: ClassVar[Names] = (
        "total",
        "chain",
        "gates",
        "over",
    )

    def __init__(self) -> None:
        self.total = 0.0
        self.chain = 0.0  # more that is not safe yet
        self.gates, self.over = 0, False

    @property
    def multiplier(self) -> int:
        return 1

    def smash(self, home: LVecBase3) -> None:
        """A prop has been knocked from that place, and this car is the nearest."""

    def update(self, car: Vehicle, hit_wall: bool, dt: float) -> None:
        """Runs once for each of the car's turns."""


class StuntScore(Score):
    VALUES = (
        *Score.VALUES,
        "_airborne",
        "_idle",
        "_length",
        "_teleports",
    )

    def __init__(self) -> None:
        super().__init__()
        self._airborne = self._idle = self._length = 0.0
        self._teleports = 0

    @property
    def multiplier(self) -> int:
        return min(5, 1 + int(self._length / 2.5))

    def smash(self, home: LVecBase3) -> None:
        """Banked at once, since what is broken stays broken. It keeps a chain going too."""
        self.total += SMASH_POINTS * self.multiplier
        self._idle = 0.0

    def update(self, car: Vehicle, hit_wall: bool, dt: float) -> None:
        self._airborne = self._airborne + dt if is_flying(car) else 0.0
        points = AIR_POINTS * dt if self._airborne > AIR_AFTER else drift_points(car, dt)
        if hit_wall or car.teleports != self._teleports:
            self._teleports, self.chain, self._length = car.teleports, 0.0, 0.0
        elif points:
            self.chain += points * self.multiplier
            self._length += dt
            self._idle = 0.0
        elif self.chain:
            self._idle += dt
            if self._idle > GRACE:
                self.total, self.chain, self._length = self.total + self.chain, 0.0, 0.0
