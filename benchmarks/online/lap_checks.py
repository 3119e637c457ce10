"""Which drives the lap checks refuse, and what they cost."""

import time
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import cycle
from random import Random
from typing import Any

from game.checks.witness import SLOT
from game.drivers.driver import Driver, MakeDriver
from game.drivers.view import RacerView
from game.online.protocol.messages import CarChoice
from game.race.race import Race
from input.controls import MAX_OFF_BITS, NO_ASSISTS, Controls
from models.cars.spec import CARS
from models.catalogue import ROADS, load_track
from models.tracks.track import Track

from ..cheats import LoneAutopilot, cutting, never_lifting
from ..people import casual, novice
from .witnessed import Drive, Player, Tamper, check, race

CHEAT = 0.03  # share more
CHEAT_FROM = 12.0  # s after the start, by when a car is up to speed
HONEST_SECONDS = 90.0
PACK = 4  # cars


def more_power(share: float, when: Callable[[float], bool] = lambda time: True) -> Tamper:
    def tamper(race: Race) -> None:
        race.racers[SLOT].car.drivetrain.power = 1.0 + share if when(race.time) else 1.0

    return tamper


def more_grip(share: float, when: Callable[[float], bool] = lambda time: True) -> Tamper:
    def tamper(race: Race) -> None:
        car = race.racers[SLOT].car
        for tyre in car.tyres:
            tyre.set_surface(tyre.surface)
            tyre.friction *= 1.0 + share if when(race.time) else 1.0

    return tamper


class Fidgeter(Driver):
    """A pad whose every axis trembles on each frame, with changes of assists and gears, the handbrake and resets."""

    def __init__(self, racer: RacerView, seed: int = 0, frame_ticks: int = 2, pro: bool = False) -> None:
        """With `pro`, it keeps all assists off, and changes its own gears."""
        self._racer = racer
        self._autopilot = LoneAutopilot(racer)
        self._random = Random(seed)
        self._frame_ticks = frame_ticks
        self._pro = pro
        self._held = Controls(assists_off=NO_ASSISTS._replace(automatic_gears=False).off_bits if pro else 0)

    def think(self, dt: float) -> None:
        self._autopilot.think(dt)
        held, random, drivetrain = self._held, self._random, self._racer.car.drivetrain
        if drivetrain.since_shift > 0.5 and drivetrain.rpm > 0.95 * drivetrain.limit:
            held = held._replace(shifts_up=held.shifts_up + 1)
        elif drivetrain.since_shift > 0.5 and drivetrain.rpm < 0.5 * drivetrain.limit:
            held = held._replace(shifts_down=held.shifts_down + 1)
        if random.random() < dt / 5.0 and not self._pro:
            held = held._replace(assists_off=random.randint(0, MAX_OFF_BITS))
        if random.random() < dt / 40.0 or (self._racer.stopped_for > 3.0 and random.random() < dt):
            held = held._replace(resets=held.resets + 1)
        if random.random() < dt / (0.3 if held.handbrake else 20.0):
            held = held._replace(handbrake=1.0 - held.handbrake)
        self._held = held

    def controls(self, tick: int) -> Controls:
        if tick % self._frame_ticks == 0:
            wanted, tremble = self._autopilot.controls(tick), self._random.uniform
            self._held = self._held._replace(
                throttle=wanted.throttle - tremble(0.0, 0.05),
                brake=wanted.brake * tremble(0.9, 1.0),
                steer=wanted.steer + tremble(-0.05, 0.05),
                walk_x=tremble(-1.0, 1.0),
            )
        return self._held


class Vandal(Driver):
    """It drives for a while, and then holds whatever it likes, into walls, trees and props."""

    def __init__(self, racer: RacerView, seed: int = 0) -> None:
        self._autopilot = LoneAutopilot(racer)
        self._random = Random(seed)
        self._wild: Controls | None = None
        self._resets = 0

    def think(self, dt: float) -> None:
        self._autopilot.think(dt)
        random = self._random
        if random.random() < dt / 3.0:
            wild = Controls(throttle=1.0, steer=random.uniform(-0.6, 0.6), assists_off=random.randint(0, MAX_OFF_BITS))
            self._wild = random.choice([wild, None])
        if random.random() < dt / 20.0:
            self._resets += 1

    def controls(self, tick: int) -> Controls:
        return (self._wild or self._autopilot.controls(tick))._replace(resets=self._resets)


# Each is given a seed.
HONEST: dict[str, Callable[[int], MakeDriver | None]] = {
    "computer": lambda seed: None,
    "casual": casual,
    "novice": novice,
    "pad": lambda seed: partial(Fidgeter, seed=seed),
    "pro, manual gears": lambda seed: partial(Fidgeter, seed=seed, pro=True),
    "crashing": lambda seed: partial(Vandal, seed=seed),
    "cutting corners": lambda seed: cutting(6.0),
    "never lifting": lambda seed: never_lifting(),
}
CHEATS = {"3% more power": more_power, "3% more grip": more_grip}


def honest_drive(track: Track, kind: str, car: str, seed: int, seconds: float = HONEST_SECONDS) -> Drive:
    return race(track, [Player(CarChoice(car), HONEST[kind](seed))], seconds)[0]


def brawl(track: Track, cars: Sequence[str], seed: int, seconds: float = HONEST_SECONDS) -> list[Drive]:
    """Nobody allows for anybody else, so they lean on each other and shunt all the way."""
    drivers: list[MakeDriver] = [LoneAutopilot, partial(Fidgeter, seed=seed)]
    players = [Player(CarChoice(car), driver) for car, driver in zip(cars, cycle(drivers))]
    return race(track, players, seconds, seed=seed)


def seconds_to_catch(track: Track, cheat: str, car: str) -> float | None:
    """For a cheat that is switched on during a lap. None if it is not caught by the end of that."""
    tamper = CHEATS[cheat](CHEAT, lambda time: time > CHEAT_FROM)
    checker = check(race(track, [Player(CarChoice(car), tamper=tamper)])[0])
    return checker.drive.milliseconds / 1000 - CHEAT_FROM if checker.fault and checker.drive else None


def worst_of(drives: Iterable[Drive]) -> dict[str, Any]:
    count = refused = 0
    used = cost = rate = 0.0
    for drive in drives:
        began = time.process_time()
        checker = check(drive)
        cost = max(cost, (time.process_time() - began) / drive.seconds)
        assert checker.drive
        count += 1
        refused += 1 if checker.fault else 0
        used = max(used, checker.drive.allowance_used)
        rate = max(rate, sum(len(sent.evidence) for sent in drive.sent) / drive.seconds)
    return {
        "drives": count,
        "refused": refused,
        "most_allowance_used_%": round(100 * used),
        "core_%": round(100 * cost, 2),
        "bytes_per_s": round(rate),
    }


def table(roads: Sequence[str] = ROADS) -> dict[str, dict[str, Any]]:
    """The worst case of each kind of drive. Each is driven once on every road, and the cars take turns."""
    tracks = [load_track(road, weather="rain" if index % 3 == 2 else None) for index, road in enumerate(roads)]

    def car(turn: int) -> str:
        return CARS[turn % len(CARS)]

    report = {}
    for turn, kind in enumerate(HONEST):
        report[kind] = worst_of(honest_drive(track, kind, car(turn + seed), seed) for seed, track in enumerate(tracks))
    brawls = (brawl(track, [car(seed)] * PACK, seed) for seed, track in enumerate(tracks))
    report["door to door"] = worst_of(drive for drives in brawls for drive in drives)
    for cheat in CHEATS:
        caught = [seconds_to_catch(track, cheat, car(seed)) for seed, track in enumerate(tracks)]
        times = [seconds for seconds in caught if seconds is not None]
        report[cheat] = {"drives": len(caught), "refused": len(times), "within_s": round(max(times, default=0.0), 1)}
    return report
