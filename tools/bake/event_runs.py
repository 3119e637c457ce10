"""Drives the career's events with no window."""

from contextlib import closing
from math import inf

from game.career.attempt import Attempt, Outcome
from game.career.events import Event
from game.drivers.driver import MakeDriver
from game.drivers.skill import Skill
from game.race.config import RaceConfig
from game.race.entrant import Entrant
from game.race.headless import run
from game.race.placing import Placing
from game.race.race import Race
from game.race.racer import standings
from game.session.result import classify
from game.session.session import Snapshot
from models.cars.spec import load_car

from .challengers import CHALLENGERS, MakeChallenger

MIN_AVERAGE_SPEED = 9.0  # m/s; a slower player is given up on
GIVE_UP_AFTER = 5.0  # s after every rival has finished
LOOK_EVERY = 24  # ticks


def drive_event(event: Event, driver: Skill | MakeDriver) -> Outcome:
    attempt = _begin(event, driver if isinstance(driver, Skill) else None)
    while not attempt.over:
        track = event.track(len(attempt.results)).load()
        attempt.results.append(_drive_round(attempt.next_race(track), driver))
    return attempt.outcome()


def play_challenge(event: Event, challenger: MakeChallenger) -> Outcome:
    attempt = _begin(event)
    with closing(Race(attempt.next_race(event.track(0).load()))) as race:
        run(race, -race.time)
        race.set_driver(0, challenger(race))
        run(race, until=lambda: race.racers[0].finish)
        attempt.results.append(_result(race))
    return attempt.outcome()


def best_at_challenge(event: Event) -> Outcome:
    outcomes = [play_challenge(event, challenger) for challenger in CHALLENGERS[event.tracks[0]]]
    return max(outcomes, key=lambda outcome: outcome.merit)


def _begin(event: Event, skill: Skill | None = None) -> Attempt:
    car = load_car(event.car)
    return Attempt(event, Entrant("Tester", car, car.body.paint, skill=skill))


def _drive_round(config: RaceConfig, driver: Skill | MakeDriver) -> list[Placing]:
    with closing(Race(config)) as race:
        player, *rivals = race.on_road.values()
        if not isinstance(driver, Skill):
            race.set_driver(0, driver(player))

        def over() -> bool:
            if player.finish or config.mode.ends_without_laps:
                return bool(player.finish)
            last_rival_home = max((rival.finish or inf for rival in rivals), default=inf)
            slowest = (config.laps or 1) * config.track.length / MIN_AVERAGE_SPEED
            return race.time >= min(slowest, last_rival_home + GIVE_UP_AFTER)

        run(race, until=over, every=LOOK_EVERY)
        return _result(race)


def _result(race: Race) -> list[Placing]:
    racers = [racer.state() for racer in race.racers.values()]
    return classify(race.config, Snapshot(race.time, race.config.entrants, [], racers, standings(racers)))
