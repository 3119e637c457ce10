"""Which drives the lap checks refuse, and what they cost."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from random import Random
from typing import NamedTuple

from game.drivers.driver import Driver, MakeDriver
from game.drivers.skill import FLAT_OUT
from game.drivers.view import RacerView
from game.online.checks.lap_checker import LapChecker
from game.online.checks.surroundings import Surroundings
from game.online.checks.witness import SLOT, Witness
from game.online.driving.round_config import round_config
from game.online.driving.shared_race import SharedRace
from game.online.protocol.content import entrant_of
from game.online.protocol.datagrams import STATE_TICKS
from game.online.protocol.messages import CarChoice, Round, Starter, TrackOffer
from game.race.config import RaceConfig
from game.race.modes import COUNTDOWN
from game.race.penalties import Offence
from game.race.race import Race
from input.controls import MAX_OFF_BITS, NO_ASSISTS, Controls
from models.tracks.track import Track
from physics.settings import DT, TICK_RATE

from ..cheats import LoneAutopilot

DELAY_TICKS = 24  # from a car's owner to its viewer
LOSS = 0.05  # share of the states
Tamper = Callable[[Race], None]
"""It acts on the player's race after each tick."""


class Sent(NamedTuple):
    """What a player sent just after a tick."""

    tick: int
    splits: Sequence[int]
    offences: Sequence[Offence]
    evidence: bytes


class Drive(NamedTuple):
    """All that the server knows of one player's run, which began at tick 0."""

    config: RaceConfig
    member: int
    sent: list[Sent]
    surroundings: Surroundings

    @property
    def splits(self) -> list[int]:
        return [split for sent in self.sent for split in sent.splits]

    @property
    def seconds(self) -> float:
        return self.sent[-1].tick * DT


class Player(NamedTuple):
    car: CarChoice
    driver: MakeDriver | None = None  # None is the computer, flat out
    tamper: Tamper | None = None


class _Machine:
    def __init__(self, round_: Round, track: Track, players: Sequence[Player], member: int, stack: ExitStack) -> None:
        members = sorted(range(len(players)), key=lambda each: each != member)
        own, *others = [entrant_of(f"Player {each}", players[each].car, each) for each in members]
        self.config = round_config(round_, track, [own])
        self._tamper, driver = players[member].tamper, players[member].driver
        entrants = [replace(own, skill=None if driver else FLAT_OUT), *(replace(each, remote=True) for each in others)]
        self.race = stack.enter_context(closing(Race(round_config(round_, track, entrants))))
        self.racer = self.race.on_road[SLOT]
        if driver:
            self.race.set_driver(SLOT, driver(self.racer))
        self.shared = SharedRace(self.race, members, 0, True, SLOT)
        self._witness = Witness(self.race)
        self.sent: list[Sent] = []
        self._splits = self._offences = 0

    def tick(self) -> None:
        self.race.tick()
        self.shared.after_tick()
        if self._tamper:
            self._tamper(self.race)
        self._witness.after_tick()
        for evidence in self._witness.take() if self._witness.windows else ():
            splits, offences = self.racer.splits, self.racer.offences
            self.sent.append(Sent(self.shared.tick, splits[self._splits :], offences[self._offences :], evidence))
            self._splits, self._offences = len(splits), len(offences)


def race(track: Track, players: Sequence[Player], seconds: float = 240.0, laps: int = 1, seed: int = 0) -> list[Drive]:
    """Each player has a machine of their own, with stand-ins for the others. It ends early once all have finished."""
    grid = tuple(Starter(member, player.car) for member, player in enumerate(players))
    round_ = Round(1, "race", TrackOffer(track.name, bytes(32)), laps, grid=grid)
    surroundings, random = Surroundings(track), Random(seed)
    on_the_way: dict[int, list[tuple[int, bytes]]] = {}
    with ExitStack() as stack:
        machines = [_Machine(round_, track, players, member, stack) for member in range(len(players))]
        for member, machine in enumerate(machines):
            surroundings.add_car(member, machine.config.vehicles[0])
        for tick in range(1, COUNTDOWN + round(seconds * TICK_RATE)):
            for machine in machines:
                machine.tick()
            if tick % STATE_TICKS == 0 and len(machines) > 1:
                states = [(member, each.shared.state_of(member)) for member, each in enumerate(machines)]
                on_the_way[tick + DELAY_TICKS] = [state for state in states if random.random() > LOSS]
                for member, state in on_the_way.pop(tick, ()):
                    surroundings.add_state(member, state, tick)
                    for machine in machines:
                        machine.shared.receive(member, state)
            if all(machine.racer.finish for machine in machines):
                break
    return [Drive(each.config, member, each.sent, surroundings) for member, each in enumerate(machines)]


def check(drive: Drive) -> LapChecker:
    """It is closed, with its verdict."""
    with closing(LapChecker(drive.config, drive.member, COUNTDOWN, drive.surroundings)) as checker:
        for tick, splits, offences, evidence in drive.sent:
            checker.add_times(splits, offences)
            checker.add_evidence(evidence, tick + DELAY_TICKS)
            while checker.has_work:
                checker.work()
    return checker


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
