"""How each of the playground's challenges is scored."""

from math import dist, hypot
from typing import ClassVar

from panda3d.core import LVecBase3

from models.geometry.mesh import Point
from models.tracks.challenge import KEEP_OUT_RADIUS, Challenge
from physics.saving import Names
from physics.simulation import Simulation
from physics.vehicle import Vehicle

from .score import Score, drift_points

CRATE_POINTS, PIN_POINTS, METRE_POINTS = 10.0, 50.0, 10.0
GATE_POINTS, SECOND_POINTS = 100.0, 50.0  # on foot: for each gate, and each second left at the last
TAKE_OFF, LEVEL = 2.0, 0.7  # m above the ground that a jump starts from; the Z of the car's up, as it lands
MOST_FOR_A_GATE = 250.0  # drift points, so that going round in circles earns nothing
GATE_HEIGHT = 0.6  # m that a runner may be below one


class Timed(Score):
    VALUES: ClassVar[Names] = (
        *Score.VALUES,
        "_left",
    )

    def __init__(self, challenge: Challenge, simulation: Simulation) -> None:
        super().__init__()
        self._challenge, self._simulation, self._left = challenge, simulation, challenge.seconds

    def update(self, car: Vehicle, hit_wall: bool, dt: float) -> None:
        self._left -= dt
        self.over = self._left <= 0.0

    def _is_at_next_gate(self, x: float, y: float, z: float) -> bool:
        gates = self._challenge.gates
        gate = gates[self.gates % len(gates)]
        return dist((x, y), gate[:2]) < self._challenge.gate_radius and z > gate[2] - GATE_HEIGHT


class Demolition(Timed):
    def smash(self, home: LVecBase3) -> None:
        self.total += CRATE_POINTS


class Bowling(Timed):
    """Pins count for nothing once their circle has been entered, on wheels or on foot."""

    VALUES = (
        *Timed.VALUES,
        "_fouled",
    )
    _fouled: tuple[Point, ...] = ()

    def update(self, car: Vehicle, hit_wall: bool, dt: float) -> None:
        super().update(car, hit_wall, dt)
        feet = self._simulation.walker_state()
        places = [(car.position.x, car.position.y), *[(feet.x, feet.y)] * bool(feet.on_foot)]
        for circle in self._challenge.keep_out:
            if circle not in self._fouled and any(dist(place, circle[:2]) < KEEP_OUT_RADIUS for place in places):
                self._fouled += (circle,)

    def smash(self, home: LVecBase3) -> None:
        circle = min(self._challenge.keep_out, key=lambda each: dist((home.x, home.y), each[:2]))
        self.total += PIN_POINTS * (circle not in self._fouled and dist((home.x, home.y), circle[:2]) < KEEP_OUT_RADIUS)


class LongJump(Timed):
    """The longest flight from the ramp that ends on the wheels. One that is under way as time ends still counts."""

    VALUES = (
        *Timed.VALUES,
        "_from",
        "_teleports",
    )
    _from: tuple[float, float] | None = None
    _teleports = 0

    def update(self, car: Vehicle, hit_wall: bool, dt: float) -> None:
        super().update(car, hit_wall, dt)
        x, y, z = car.position
        if car.teleports != self._teleports or hit_wall:
            self._teleports, self._from, self.chain = car.teleports, None, 0.0
        elif car.grounded or z < car.settings.size[2]:
            self.total = max(self.total, round(self.chain) * (car.up.z > LEVEL))
            self._from, self.chain = (x, y) if z > TAKE_OFF else None, 0.0
        elif self._from:
            self.chain, self.over = METRE_POINTS * hypot(x - self._from[0], y - self._from[1]), False


class DriftCourse(Timed):
    """What is drifted on the way to a gate is banked there."""

    def update(self, car: Vehicle, hit_wall: bool, dt: float) -> None:
        super().update(car, hit_wall, dt)
        self.chain = 0.0 if hit_wall else min(MOST_FOR_A_GATE, self.chain + drift_points(car, dt))
        if self._is_at_next_gate(*car.position):
            self.total, self.chain, self.gates = self.total + round(self.chain), 0.0, self.gates + 1


class ObstacleRun(Timed):
    def update(self, car: Vehicle, hit_wall: bool, dt: float) -> None:
        super().update(car, hit_wall, dt)
        feet = self._simulation.walker_state()
        if feet.on_foot and self._is_at_next_gate(feet.x, feet.y, feet.z):
            self.total, self.gates = self.total + GATE_POINTS, self.gates + 1
            if self.gates == len(self._challenge.gates):
                self.total, self.over = self.total + round(SECOND_POINTS * self._left), True


SCORES = {
    "demolition": Demolition, "bowling": Bowling, "long-jump": LongJump, "drift-course": DriftCourse,
    "obstacle-run": ObstacleRun,
}  # fmt: skip
