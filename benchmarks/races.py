"""Runs a whole race, and counts what a spectator would: passes, crashes and mistakes."""

from contextlib import closing
from itertools import combinations
from typing import NamedTuple

from game.drivers.skill import Level, Skill
from game.race.config import RaceConfig
from game.race.entrant import Entrant
from game.race.laps import lap_times
from game.race.line_up import GridPlace, line_up, similar_cars
from game.race.modes import RACE
from game.race.race import SLOWEST_PACE, Race
from game.race.racer import RoadRacer, standings
from game.race.time_trial import Person
from models.cars.spec import Car
from models.tracks.track import Track
from physics.impacts import ImpactSensor
from physics.settings import TICK_RATE

LOOK_EVERY = TICK_RATE // 10  # ticks
CLEAR_AHEAD, STAYS_FOR = 6.0, 3.0  # m and s: a pass is real once the car is this far ahead, and has led this long
AT_SPEED = 10.0  # m/s; going by a slower car is no pass
HARD_CONTACT, NEAR = 3.0, 6.5  # m/s lost in one impact, with another car within this many m


class RaceReport(NamedTuple):
    order: list[int]  # car indices, the winner first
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
    player, cars = Entrant("Tester", car, car.body.paint, skill=skill), similar_cars(track, car, level) if mixed else ()
    return RaceConfig(track, line_up([player], rivals, level, seed, cars, grid), RACE, laps)


class _Passes:
    def __init__(self, racers: list[RoadRacer]) -> None:
        self.count = 0
        self._pairs = {pair: pair[0].distance > pair[1].distance for pair in combinations(racers, 2)}
        self._changed: dict[tuple[RoadRacer, RoadRacer], tuple[float, bool]] = {}  # when, and whether it counts

    def look(self, time: float) -> None:
        for pair, first_led in self._pairs.items():
            lead = pair[0].distance - pair[1].distance
            if (lead > 0.0) == first_led:
                self._changed.pop(pair, None)
                continue
            racing = all(
                racer.distance > racer.progress.course.length and racer.car.speed > AT_SPEED and not racer.finish
                for racer in pair
            )
            since, counts = self._changed.setdefault(pair, (time, racing))
            if abs(lead) > CLEAR_AHEAD and time > since + STAYS_FOR:
                self._pairs[pair] = not first_led
                self.count += counts


def run_race(config: RaceConfig, person: Person | None = None, wait_for_all: bool = True) -> RaceReport:
    """`person` drives the first car. Without `wait_for_all` it ends when only one car is still on its way."""
    route, laps = config.track.route, config.laps
    assert route and laps
    with closing(Race(config)) as race:
        racers = race.on_road
        hands, passes = person(racers[0], route) if person else None, _Passes(racers)
        places: list[list[int]] = []
        crashes: set[tuple[RoadRacer, int]] = set()
        looks = close = 0
        led_from = float("inf")
        while sum(not racer.finish for racer in racers) > (not wait_for_all):
            assert race.time < laps * config.track.length / SLOWEST_PACE
            for _ in range(LOOK_EVERY):
                race.tick([hands()] if hands else ())
            passes.look(race.time)
            states = [racer.state() for racer in racers]
            order = standings(states)
            places += [order] * (states[order[0]].laps - len(places))
            led_from = min(led_from, race.time) if order[0] == 0 else led_from
            if not racers[0].finish:
                looks += 1
                close += any(abs(other.distance - racers[0].distance) < racers[0].car.speed for other in racers[1:])
            for slot, racer in enumerate(racers):
                if _in_a_crash(racer, sensor := race.simulation.impact_sensor(slot)):
                    crashes.add((racer, sensor.crashes))
    return RaceReport(
        order=order,
        finishes=[racer.finish for racer in racers],
        laps=[lap_times(racer.splits) for racer in racers],
        places=places,
        passes=passes.count / max(1, laps - 1),
        hard_contacts=(len(crashes) + 1) // 2,  # both cars feel it
        wall_hits=sum(racer.wall_hits for racer in racers),
        resets=sum(racer.resets for racer in racers),
        close_racing=close / looks,
        led_from=led_from,
    )


def _in_a_crash(racer: RoadRacer, sensor: ImpactSensor) -> bool:
    car = racer.car
    near = any((other.car.position - car.position).length() < NEAR for other in racer.neighbours)
    return near and sensor.in_crash and sensor.crash_speed > HARD_CONTACT
