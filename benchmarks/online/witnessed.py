"""Drives with their evidence, as a server would receive it, with no server or network to pay for."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from random import Random
from typing import NamedTuple

from game.checks.witness import SLOT, Witness
from game.drivers.driver import MakeDriver
from game.drivers.skill import FLAT_OUT
from game.online.checks.lap_checker import LapChecker
from game.online.checks.surroundings import RoundSurroundings
from game.online.driving.round_config import round_config
from game.online.driving.shared_race import SharedRace
from game.online.protocol.content import entrant_of
from game.online.protocol.datagrams import STATE_TICKS
from game.online.protocol.messages import MAX_EVIDENCE_BYTES, CarChoice, Round, Starter, TrackOffer
from game.race.config import RaceConfig
from game.race.laps import SECTORS
from game.race.modes import COUNTDOWN
from game.race.penalties import Offence
from game.race.race import Race
from models.tracks.track import Track
from physics.settings import DT, TICK_RATE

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
    surroundings: RoundSurroundings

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
        for evidence in self._witness.take(MAX_EVIDENCE_BYTES) if self._witness.windows else ():
            splits, offences = self.racer.splits, self.racer.offences
            self.sent.append(Sent(self.shared.tick, splits[self._splits :], offences[self._offences :], evidence))
            self._splits, self._offences = len(splits), len(offences)


def race(track: Track, players: Sequence[Player], seconds: float = 240.0, laps: int = 1, seed: int = 0) -> list[Drive]:
    """Each player has a machine of their own, with stand-ins for the others. It ends early once all have finished."""
    grid = tuple(Starter(member, player.car) for member, player in enumerate(players))
    round_ = Round(1, "race", TrackOffer(track.name, bytes(32)), laps, grid=grid)
    surroundings, random = RoundSurroundings(track), Random(seed)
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


def check(drive: Drive, unwanted_laps: int = 0) -> LapChecker:
    """It is closed, with its verdict. The first `unwanted_laps` are left until it is known that they do not count."""
    waiting_for = drive.splits[SECTORS * unwanted_laps - 1] if unwanted_laps else None
    with closing(LapChecker(drive.config, drive.member, COUNTDOWN, drive.surroundings)) as checker:
        for tick, splits, offences, evidence in drive.sent:
            checker.add_times(splits, offences)
            checker.add_evidence(evidence, tick + DELAY_TICKS)
            if waiting_for in splits:
                checker.forget_laps()
                waiting_for = None
            while checker.has_work and waiting_for is None:
                checker.work()
    return checker
