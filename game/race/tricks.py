"""Flips, barrel rolls and flat spins: counting a flying car's turns, and naming them."""

from enum import IntEnum
from math import tau

from panda3d.core import Vec3

from physics.saving import Saveable
from physics.vehicle import Vehicle

# A ramp tilts the car before it flies, and the wheels pull it straight as it lands.
TURN_ALLOWANCE = 1.2  # rad by which a flight may fall short of a whole turn
LANDED_WHEELS = 3


class Trick(IntEnum):
    NONE = 0
    BACKFLIP = 1
    FRONT_FLIP = 2
    BARREL_ROLL = 3
    FLAT_SPIN = 4
    CRASH_LANDING = 5


TURN_POINTS = {Trick.BACKFLIP: 1000.0, Trick.FRONT_FLIP: 1200.0, Trick.BARREL_ROLL: 800.0, Trick.FLAT_SPIN: 500.0}


class TrickCounter(Saveable):
    """Follows each flight from the wheels and back to them. One that touches down on the body earns nothing."""

    VALUES = ("latest", "turns", "crashed", "_counts")
    VECTORS = ("_turned",)

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self.crashed = False  # and not yet back on its wheels
        self.forget_latest()
        self._start_flight()

    def forget_latest(self) -> None:
        self.latest = Trick.NONE.value
        self.turns = 0  # of the latest trick, in its flight

    @property
    def awaiting_landing(self) -> bool:
        return any(self._counts)

    def update(self, car: Vehicle, dt: float) -> float:
        """Returns the points of the tricks that it has just landed."""
        if car.overturned:
            self.latest, self.turns, self.crashed = Trick.CRASH_LANDING.value, 0, True
            self._start_flight()
        elif not car.grounded:
            if not self.crashed:
                self._count_turns(car, dt)
        elif (self.crashed or self._turned != Vec3.zero()) and _is_on_its_wheels(car):
            points = sum(TURN_POINTS[trick] * count for trick, count in zip(self._tricks(), self._counts, strict=True))
            self.crashed = False
            self._start_flight()
            return points
        return 0.0

    def _start_flight(self) -> None:
        self._turned = Vec3.zero()  # rad about the car's own axes: pitch, roll and yaw
        self._counts: tuple[int, ...] = (0, 0, 0)  # whole turns about each

    def _count_turns(self, car: Vehicle, dt: float) -> None:
        spin = car.spin
        self._turned = (
            self._turned + Vec3(spin.dot(car.forward.cross(car.up)), spin.dot(car.forward), spin.dot(car.up)) * dt
        )
        counts = tuple(int((abs(angle) + TURN_ALLOWANCE) / tau) for angle in self._turned)
        for trick, count, before in zip(self._tricks(), counts, self._counts, strict=True):
            if count > before:
                self.latest, self.turns = trick.value, count
        self._counts = counts

    def _tricks(self) -> tuple[Trick, Trick, Trick]:
        """What a turn about each axis is called."""
        return Trick.BACKFLIP if self._turned.x > 0.0 else Trick.FRONT_FLIP, Trick.BARREL_ROLL, Trick.FLAT_SPIN


def _is_on_its_wheels(car: Vehicle) -> bool:
    return len([load for load in car.wheel_loads if load]) >= LANDED_WHEELS
