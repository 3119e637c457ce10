"""A computer driver for each of the playground's challenges. They steer at points, with a pad's controls."""

from cmath import phase, rect
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple, Protocol

from game.drivers.driver import Driver
from game.race.race import Race
from input.controls import NEUTRAL, Controls
from models.arenas.challenges import BALL_DISTANCE, CRATE_STACKS, LANE_ANGLES, OBSTACLE_GATES, RAMP_LIP_Y
from physics.vehicle import Vehicle

MakeChallenger = Callable[[Race], Driver]
"""Its driver takes over the first slot as the countdown ends."""

SHARP_BEARING = 0.45  # rad off the nose, beyond which it slows to turn
TURNING_SPEED = 11.0  # m/s
BRAKE_OVER = 2.0  # m/s over the speed that it wants
STEER_GAIN = 4.0  # locks for each rad of bearing
YAW_DAMPING = 0.25  # locks for each rad/s
PASSED_WITHIN = 12.0  # m; a point this near that is no longer ahead has been passed
PASSED_BEARING = 1.2  # rad
MIN_AIM = 2.0  # m ahead along a line
AIM_SECONDS = 0.42  # further ahead, at its speed
FLAT_OUT_SPEED = 99.0  # m/s
DRIFT_SPEEDS = (16.0, 17.0)  # m/s; which is better depends on the grip


def _place(car: Vehicle) -> complex:
    return complex(car.position.x, car.position.y)


def _bearing(car: Vehicle, target: complex) -> float:
    return phase((target - _place(car)) / complex(car.forward.x, car.forward.y))


def _clamped(share: float) -> float:
    return max(-1.0, min(1.0, share))


def _pedal(pressed: bool) -> float:
    return 1.0 if pressed else 0.0


def _towards(car: Vehicle, target: complex, speed: float) -> Controls:
    bearing = _bearing(car, target)
    if abs(bearing) > SHARP_BEARING:
        speed = min(speed, TURNING_SPEED)
    steer = _clamped(STEER_GAIN * bearing - YAW_DAMPING * car.yaw_rate)
    return Controls(_pedal(car.speed < speed), _pedal(car.speed > speed + BRAKE_OVER), steer)


class Leg(Protocol):
    def controls(self, car: Vehicle) -> Controls | None:
        """None once the leg is done."""


class DriveTo(NamedTuple):
    target: complex
    speed: float  # m/s
    within: float  # m

    def controls(self, car: Vehicle) -> Controls | None:
        gap = abs(self.target - _place(car))
        passed = gap <= PASSED_WITHIN and abs(_bearing(car, self.target)) >= PASSED_BEARING
        return None if gap <= self.within or passed else _towards(car, self.target, self.speed)


class DriveAlong(NamedTuple):
    """Down a line through the origin."""

    direction: complex
    until: float  # m past the origin
    speed: float  # m/s

    def controls(self, car: Vehicle) -> Controls | None:
        come = (_place(car) / self.direction).real
        if come >= self.until:
            return None
        return _towards(car, self.direction * (come + MIN_AIM + AIM_SECONDS * car.speed), self.speed)


class BrakeTo(NamedTuple):
    speed: float  # m/s

    def controls(self, car: Vehicle) -> Controls | None:
        return Controls(brake=1.0) if car.speed > self.speed else None


class Land:
    def controls(self, car: Vehicle) -> Controls | None:
        return None if car.grounded else NEUTRAL


class LegDriver(Driver):
    """Drives each leg in turn. Then it lets go, or starts again."""

    def __init__(self, race: Race, legs: Sequence[Leg], repeat: bool = False) -> None:
        self._car = race.racers[0].car
        self._legs = legs
        self._repeat = repeat
        self._done = 0  # legs

    def controls(self, tick: int) -> Controls:
        while self._repeat or self._done < len(self._legs):
            controls = self._legs[self._done % len(self._legs)].controls(self._car)
            if controls is not None:
                return controls
            self._done += 1
        return NEUTRAL


def demolition(race: Race) -> Driver:
    return LegDriver(race, [DriveTo(complex(x, y), speed=17.0, within=4.0) for x, y in CRATE_STACKS])


def bowling(race: Race) -> Driver:
    legs: list[Leg] = []
    for angle in LANE_ANGLES[[0, 3, 1, 4, 2, 5]].tolist():  # This order crosses the middle each time.
        legs.append(DriveTo(0j, speed=22.0, within=12.0))
        legs.append(DriveAlong(rect(1.0, angle), until=BALL_DISTANCE - 2.4, speed=12.0))
        legs.append(BrakeTo(7.0))
    return LegDriver(race, legs)


def long_jump(race: Race) -> Driver:
    legs: list[Leg] = [
        DriveTo(30 - 90j, speed=30.0, within=6.0),
        DriveTo(26 - 122j, speed=14.0, within=6.0),
        DriveTo(10 - 134j, speed=13.0, within=6.0),
        DriveAlong(1j, until=RAMP_LIP_Y + 5.0, speed=FLAT_OUT_SPEED),
        Land(),
        BrakeTo(12.0),
    ]
    return LegDriver(race, legs, repeat=True)


class GateDrifter(Driver):
    """Slides towards each gate in turn, with a flick of the handbrake whenever the car straightens."""

    def __init__(self, race: Race, speed: float) -> None:
        racer = race.racers[0]
        assert racer.score
        self._car = racer.car
        self._score = racer.score
        self._gates = race.config.mode.gates
        self._speed = speed

    def controls(self, tick: int) -> Controls:
        car, speed = self._car, self._speed
        x, y, _ = self._gates[self._score.gates % len(self._gates)]
        course = _bearing(car, complex(x, y)) - car.slip
        steer = _clamped(2.5 * (0.5 * _clamped(STEER_GAIN * course) + 0.6 * car.slip))
        flick = speed - 5.0 < car.speed < speed + 2.0 and abs(course) > 0.2 and abs(car.slip) < 0.22
        return Controls(_pedal(car.speed < speed), 0.0, steer, _pedal(flick))


class ObstacleRunner(Driver):
    """Runs to each gate in turn, and hops on the way to any that is off the ground."""

    def __init__(self, race: Race) -> None:
        self._simulation = race.simulation
        self._passed = 0  # gates
        self._hops = 0

    def controls(self, tick: int) -> Controls:
        feet = self._simulation.walker_state()
        for x, y, z in OBSTACLE_GATES[self._passed :]:
            way = complex(x - feet.x, y - feet.y)
            if abs(way) < 1.0 and abs(feet.z - z) < 0.15:
                self._passed += 1
                continue
            standing = abs(feet.vz) < 0.3
            if standing and z > 0.0 and 6.0 < abs(way) < 7.4 and tick % 4 == 0:
                self._hops += 1
            stride = rect(min(1.0, 2.0 * abs(way)), phase(way))
            return Controls(walk_x=stride.real, walk_y=stride.imag, hops=self._hops)
        return NEUTRAL


CHALLENGERS: dict[str, list[MakeChallenger]] = {
    "demolition": [demolition],
    "bowling": [bowling],
    "long-jump": [long_jump],
    "drift-course": [partial(GateDrifter, speed=speed) for speed in DRIFT_SPEEDS],
    "obstacle-run": [ObstacleRunner],
}
