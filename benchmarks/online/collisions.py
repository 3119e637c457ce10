"""Two players collide online, and the same two drivers collide in one race on one machine."""

from collections.abc import Callable
from contextlib import closing
from typing import NamedTuple

from panda3d.core import Vec3

from benchmarks.harness import Report
from game.drivers.driver import Driver, MakeDriver
from game.drivers.view import RacerView
from game.online.client.run import OWN_SLOT
from game.online.protocol.content import entrant_of
from game.online.protocol.messages import CarChoice, Rules
from game.race import headless
from game.race.config import RaceConfig
from game.race.modes import COUNTDOWN, RACE
from game.race.race import Race
from input.controls import Controls
from models.catalogue import build_track
from models.formats.files import Source
from physics.settings import DT

from .following import conditions_at
from .game import SimulatedGame

DELAY = 0.1  # s
SEEDS = range(4)  # of the network
SETTLE_SECONDS = 0.5  # after the first blow
CAR_PAIRS = (("hatchback", "hatchback"), ("sports", "pickup"), ("muscle", "rally"))
STRAIGHT = Source(
    "straight.toml",
    'format = 2\nname = "Straight"\nclosed = false\n'
    + "".join(f"[[points]]\nx = 0\ny = {y}\nwidth = 40\n" for y in range(0, 1500, 100)),
)
LOOKAHEAD = 25.0  # m to the point that a driver steers at
STEERING_GAIN = 8.0  # share of the lock for each rad


class LaneDriver(Driver):
    """It follows a plan along STRAIGHT, and takes no notice of the other car."""

    def __init__(self, racer: RacerView, plan: Callable[[float], tuple[float, float]]) -> None:
        """`plan` gives the x to drive at and the speed to keep, for the seconds since the start."""
        self._car = racer.car
        self._plan = plan
        self._time = 0.0
        self._controls = Controls()

    def controls(self, tick: int) -> Controls:
        self._time = tick * DT
        return self._controls

    def think(self, dt: float) -> None:
        car = self._car
        x, speed = self._plan(self._time)
        steer = STEERING_GAIN * ((car.position.x - x) / LOOKAHEAD - car.heading)
        self._controls = Controls(speed - car.speed, 0.5 * (car.speed - speed - 1.0), steer)


def following(plan: Callable[[float], tuple[float, float]]) -> MakeDriver:
    return lambda racer: LaneDriver(racer, plan)


# Each has a driver for the car at the front of the grid, and one for the car behind.
COLLISIONS: dict[str, tuple[MakeDriver, MakeDriver]] = {
    "shunt": (following(lambda time: (0.0, 14.0)), following(lambda time: (0.0, 8.0 if time < 8.0 else 26.0))),
    "shunt of a braking car": (
        following(lambda time: (0.0, min(25.0, 2.5 * time) if time < 13.0 else 8.0)),
        following(lambda time: (0.0, min(25.0, 2.5 * time))),
    ),
    "side contact": (
        following(lambda time: (-3.0, min(22.0, 2.5 * (time - 0.2)))),
        following(lambda time: (3.0 if time < 12.0 else -8.0, min(22.0, 2.5 * time))),
    ),
}


class Difference(NamedTuple):
    speed: float  # m/s: the most by which either car's velocity differs
    energy: float  # share of the two cars' kinetic energy


def differences(name: str, cars: tuple[str, str], seed: int) -> list[Difference]:
    """On each player's machine, from the same collision offline."""
    masses = [entrant_of("", CarChoice(car)).car.settings.mass for car in cars]
    ticks, offline = _offline(name, cars)

    def energy(velocities: list[Vec3]) -> float:
        return sum(mass * velocity.length_squared() for mass, velocity in zip(masses, velocities, strict=True))

    return [
        Difference(
            max((seen - real).length() for seen, real in zip(online, offline, strict=True)),
            abs(energy(online) / energy(offline) - 1.0),
        )
        for online in _online(name, cars, seed, ticks)
    ]


def _offline(name: str, cars: tuple[str, str]) -> tuple[int, list[Vec3]]:
    """The ticks until the collision has settled, and each car's velocity then."""
    entrants = [entrant_of(car, CarChoice(car), slot) for slot, car in enumerate(cars)]
    with closing(Race(RaceConfig(build_track(STRAIGHT), entrants, RACE, 1, COUNTDOWN))) as race:
        for slot, make_driver in enumerate(COLLISIONS[name]):
            race.set_driver(slot, make_driver(race.on_road[slot]))
        if not headless.run(race, 30.0, lambda: race.simulation.impacts):
            raise RuntimeError(f"{name}: the cars never met")
        headless.run(race, SETTLE_SECONDS)
        return race.simulation.ticks, [race.simulation.motion(slot).velocity for slot in range(len(cars))]


def _online(name: str, cars: tuple[str, str], seed: int, ticks: int) -> list[list[Vec3]]:
    """Each car's velocity after that many ticks, on each machine."""
    with closing(SimulatedGame(Rules(), (STRAIGHT,), seed, wait_for=2)) as game:
        seats = []
        for place, (car, make_driver) in enumerate(zip(cars, COLLISIONS[name], strict=True)):
            seats.append(game.add_player(str(place), conditions_at(DELAY), make_driver=make_driver, car=CarChoice(car)))
            game.run(1.0)  # The first to join is at the front of the grid.
        seen: dict[int, list[Vec3]] = {}

        def watch() -> bool:
            for place, seat in enumerate(seats):
                if (race := seat.player and seat.player.race) and race.simulation.ticks >= ticks:
                    slots = [OWN_SLOT, 1] if place == 0 else [1, OWN_SLOT]
                    seen.setdefault(place, [race.simulation.motion(slot).velocity for slot in slots])
            return len(seen) == len(seats)

        if not game.run(60.0, watch):
            raise RuntimeError("the race did not run")
    return list(seen.values())


def run() -> Report:
    """The worst over the pairs of cars, the network's seeds and both machines."""
    report: Report = {}
    for name in COLLISIONS:
        found = [each for cars in CAR_PAIRS for seed in SEEDS for each in differences(name, cars, seed)]
        report[name] = {
            "worst_m_s": round(max(each.speed for each in found), 2),
            "worst_energy_percent": round(100.0 * max(each.energy for each in found), 1),
        }
    return report
