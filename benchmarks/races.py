"""Runs a whole race, and counts what a spectator would: passes, crashes and mistakes."""

from contextlib import closing
from itertools import combinations
from math import inf
from typing import NamedTuple

from game.drivers.driver import MakeDriver
from game.drivers.skill import Level, Skill
from game.race.config import RaceConfig
from game.race.entrant import Entrant
from game.race.headless import run
from game.race.laps import lap_times
from game.race.line_up import GridPlace, line_up
from game.race.modes import RACE
from game.race.race import Race
from game.race.racer import RoadRacer, standings
from models.cars.spec import Car
from models.tracks.track import Track
from physics.impacts import ImpactSensor
from physics.settings import TICK_RATE

SAMPLE_TICKS = TICK_RATE // 10
CLEAR_AHEAD = 6.0  # m that a car must be ahead before its pass counts
LEAD_SECONDS = 3.0  # for which it must also have led
RACING_SPEED = 10.0  # m/s; going by a slower car is no pass
HARD_CONTACT = 3.0  # m/s lost in one crash
NEAR = 6.5  # m; a crash with no other car this near was not between cars


class RaceReport(NamedTuple):
    order: list[int]  # slots, the winner first
    finishes: list[float]  # s by car; 0 for none
    laps: list[list[int]]  # ms
    places: list[list[int]]  # the order as the leader ends each lap
    passes: float  # for each lap after the first
    hard_contacts: int
    wall_hits: int
    resets: int
    close_racing: float  # share of the race that the player spent within a second of another car
    led_from: float  # s at which the player first led; inf if never


def field(
    track: Track,
    car: Car,
    skill: Skill | None,
    level: Level,
    rivals: int = 7,
    laps: int = 3,
    seed: int = 0,
    grid: GridPlace = "back",
    mixed: bool = True,
) -> RaceConfig:
    player = Entrant("Tester", car, car.body.paint, skill=skill)
    return RaceConfig(track, line_up(track, [player], rivals, level, seed, grid, one_make=not mixed), RACE, laps)


class _Passes:
    def __init__(self, racers: list[RoadRacer]) -> None:
        self.count = 0
        self._pairs = {pair: pair[0].distance > pair[1].distance for pair in combinations(racers, 2)}
        self._changed: dict[tuple[RoadRacer, RoadRacer], tuple[float, bool]] = {}  # since when, and if it is a pass

    def update(self, time: float) -> None:
        for pair, first_led in self._pairs.items():
            lead = pair[0].distance - pair[1].distance
            if (lead > 0.0) == first_led:
                self._changed.pop(pair, None)
                continue
            racing = all(
                racer.distance > racer.progress.course.length and racer.car.speed > RACING_SPEED and not racer.finish
                for racer in pair
            )
            since, counts = self._changed.setdefault(pair, (time, racing))
            if abs(lead) > CLEAR_AHEAD and time > since + LEAD_SECONDS:
                self._pairs[pair] = not first_led
                if counts:
                    self.count += 1


class _Spectator:
    """The player is in slot 0."""

    def __init__(self, race: Race) -> None:
        self._race = race
        self._racers = list(race.on_road.values())
        self._passes = _Passes(self._racers)
        self._places: list[list[int]] = []
        self._crashes: set[tuple[int, int]] = set()  # a slot, and which of its car's crashes it was
        self._player_was_close: list[bool] = []  # at each sample until the player finished
        self._led_from = inf  # s

    def sample(self) -> None:
        race, (player, *rivals) = self._race, self._racers
        self._passes.update(race.time)
        states = [racer.state() for racer in self._racers]
        order = standings(states)
        self._places += [order] * (states[order[0]].laps - len(self._places))
        if order[0] == 0:
            self._led_from = min(self._led_from, race.time)
        if not player.finish:
            gaps = [abs(rival.distance - player.distance) for rival in rivals]
            self._player_was_close.append(any(gap < player.car.speed for gap in gaps))
        for racer in self._racers:
            sensor = race.simulation.impact_sensor(racer.slot)
            if _in_a_crash(racer, sensor):
                self._crashes.add((racer.slot, sensor.crashes))

    def report(self, laps: int) -> RaceReport:
        racers = self._racers
        return RaceReport(
            order=standings([racer.state() for racer in racers]),
            finishes=[racer.finish for racer in racers],
            laps=[lap_times(racer.splits) for racer in racers],
            places=self._places,
            passes=self._passes.count / max(1, laps - 1),
            hard_contacts=(len(self._crashes) + 1) // 2,  # Both cars feel each one.
            wall_hits=sum(racer.wall_hits for racer in racers),
            resets=sum(racer.resets for racer in racers),
            close_racing=self._player_was_close.count(True) / len(self._player_was_close),
            led_from=self._led_from,
        )


def run_race(config: RaceConfig, driver: MakeDriver | None = None, wait_for_all: bool = True) -> RaceReport:
    """`driver` drives the first car. Without `wait_for_all` it ends when only one car is still on its way."""
    assert config.track.route and config.laps
    may_be_unfinished = 0 if wait_for_all else 1
    with closing(Race(config)) as race:
        if driver:
            race.set_driver(0, driver(race.on_road[0]))

        def is_over() -> bool:
            return len([racer for racer in race.racers.values() if not racer.finish]) <= may_be_unfinished

        spectator = _Spectator(race)
        ended = run(race, until=is_over, watch=spectator.sample, every=SAMPLE_TICKS)
        assert ended, "the race was given up on"
    return spectator.report(config.laps)


def _in_a_crash(racer: RoadRacer, sensor: ImpactSensor) -> bool:
    car = racer.car
    near = any((other.car.position - car.position).length() < NEAR for other in racer.neighbours)
    return near and sensor.in_crash and sensor.crash_speed > HARD_CONTACT
