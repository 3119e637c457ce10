"""How each of the playground's challenges is scored."""

from math import dist
from typing import ClassVar

from panda3d.core import LVecBase3

from models.geometry.mesh import Point
from models.tracks.challenge import KEEP_OUT_RADIUS, Challenge
from physics.saving import Names
from physics.simulation import Simulation
from physics.vehicle import Vehicle

from .score import Foul, Score, drift_points

CRATE_POINTS = 10.0
PIN_POINTS = 50.0
METRE_POINTS = 10.0  # in the long jump
GATE_POINTS = 100.0  # in the obstacle run
SECOND_POINTS = 50.0  # for each second that is left at the obstacle run's last gate
MIN_TAKE_OFF_HEIGHT = 2.0  # m above the ground, so that only a jump from the ramp counts
MIN_LANDING_UP = 0.7  # Z of the car's up, for a landing to be on its wheels
MAX_GATE_DRIFT_POINTS = 250.0  # for each gate, so that going round in circles earns nothing
MAX_BELOW_GATE = 0.6  # m that a runner may be below a gate
FOUL_SHOWN_SECONDS = 3.0
JUMP_LEAVING_SECONDS = 0.3  # for which the wheels may still touch the ground after a press of the jump button


class TimedScore(Score):
    VALUES: ClassVar[Names] = (*Score.VALUES, "_time_left", "_foul_shown_for")

    def __init__(self, challenge: Challenge, simulation: Simulation) -> None:
        super().__init__()
        self._challenge = challenge
        self._simulation = simulation
        self._time_left = challenge.seconds
        self._foul_shown_for = 0.0  # s

    def note_reset(self) -> None:
        if cost := self._challenge.reset_seconds:
            self._time_left -= cost
            self.seconds_lost += cost
            self._call_foul(Foul.RESET)

    def update(self, car: Vehicle, hit_wall: bool, dt: float) -> None:
        self._time_left -= dt
        self.over = self._time_left <= 0.0
        if self.foul:
            self._foul_shown_for += dt
            if self._foul_shown_for > FOUL_SHOWN_SECONDS:
                self.foul = Foul.NONE.value

    def _call_foul(self, foul: Foul) -> None:
        self.foul = foul.value
        self._foul_shown_for = 0.0

    def _is_at_next_gate(self, x: float, y: float, z: float) -> bool:
        gates = self._challenge.gates
        gate = gates[self.gates % len(gates)]
        return dist((x, y), gate[:2]) < self._challenge.gate_radius and z > gate[2] - MAX_BELOW_GATE


class Demolition(TimedScore):
    def smash(self, home: LVecBase3) -> None:
        self.total += CRATE_POINTS


class Bowling(TimedScore):
    """Pins count for nothing once their circle has been entered, on wheels or on foot."""

    VALUES = (*TimedScore.VALUES, "_fouled")

    def __init__(self, challenge: Challenge, simulation: Simulation) -> None:
        super().__init__(challenge, simulation)
        self._fouled: tuple[Point, ...] = ()

    def update(self, car: Vehicle, hit_wall: bool, dt: float) -> None:
        super().update(car, hit_wall, dt)
        feet = self._simulation.walker_state()
        places = [(car.position.x, car.position.y)]
        if feet.on_foot:
            places.append((feet.x, feet.y))
        for circle in self._challenge.keep_out:
            if circle not in self._fouled and any(dist(place, circle[:2]) < KEEP_OUT_RADIUS for place in places):
                self._fouled += (circle,)
                self._call_foul(Foul.RED_CIRCLE)

    def smash(self, home: LVecBase3) -> None:
        circle = min(self._challenge.keep_out, key=lambda each: dist((home.x, home.y), each[:2]))
        if circle not in self._fouled and dist((home.x, home.y), circle[:2]) < KEEP_OUT_RADIUS:
            self.total += PIN_POINTS


class LongJump(TimedScore):
    """The longest flight from the ramp that ends on the wheels. One that is under way as time ends still counts.

    After a press of the jump button, none counts until the car has been back on the floor.
    """

    VALUES = (*TimedScore.VALUES, "_take_off", "_teleports", "_jumps", "_since_jump")

    def __init__(self, challenge: Challenge, simulation: Simulation) -> None:
        super().__init__(challenge, simulation)
        self._take_off: tuple[float, float] | None = None
        self._teleports = 0
        self._jumps = 0
        self._since_jump: float | None = None  # s, until the car is back on the floor

    def update(self, car: Vehicle, hit_wall: bool, dt: float) -> None:
        super().update(car, hit_wall, dt)
        x, y, z = car.position
        self._watch_jump_button(car, dt)
        if car.teleports != self._teleports or hit_wall or self._since_jump is not None:
            self._teleports = car.teleports
            self._take_off = None
            self.chain = 0.0
        elif car.grounded or z < car.settings.size[2]:
            if car.up.z > MIN_LANDING_UP:
                self.total = max(self.total, round(self.chain))
            self._take_off = (x, y) if z > MIN_TAKE_OFF_HEIGHT else None
            self.chain = 0.0
        elif self._take_off:
            self.chain = METRE_POINTS * dist((x, y), self._take_off)
            self.over = False
            self.foul = Foul.NONE.value  # This flight counts, whatever the last one did.

    def _watch_jump_button(self, car: Vehicle, dt: float) -> None:
        if car.jumps != self._jumps:
            self._jumps = car.jumps
            self._since_jump = 0.0
        if self._since_jump is None:
            return
        self._since_jump += dt
        self._call_foul(Foul.JUMP_BUTTON)
        if self._since_jump > JUMP_LEAVING_SECONDS and car.grounded and car.position.z < MIN_TAKE_OFF_HEIGHT:
            self._since_jump = None


class DriftCourse(TimedScore):
    """What is drifted on the way to a gate is banked there."""

    def update(self, car: Vehicle, hit_wall: bool, dt: float) -> None:
        super().update(car, hit_wall, dt)
        self.chain = 0.0 if hit_wall else min(MAX_GATE_DRIFT_POINTS, self.chain + drift_points(car, dt))
        if self._is_at_next_gate(*car.position):
            self.total += round(self.chain)
            self.chain = 0.0
            self.gates += 1


class ObstacleRun(TimedScore):
    def update(self, car: Vehicle, hit_wall: bool, dt: float) -> None:
        super().update(car, hit_wall, dt)
        feet = self._simulation.walker_state()
        if feet.on_foot and self._is_at_next_gate(feet.x, feet.y, feet.z):
            self.total += GATE_POINTS
            self.gates += 1
            if self.gates == len(self._challenge.gates):
                self.total += round(SECOND_POINTS * self._time_left)
                self.over = True


SCORES = {
    "demolition": Demolition, "bowling": Bowling, "long-jump": LongJump, "drift-course": DriftCourse,
    "obstacle-run": ObstacleRun,
}  # fmt: skip
