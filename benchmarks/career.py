"""Drives the career's events with no window. `python -m benchmarks.career [KEY ...]` sets their targets afresh."""

import sys
from contextlib import closing
from functools import partial
from math import ceil, floor, inf
from multiprocessing import Pool

import tomlkit

from game.career.attempt import Attempt, Outcome
from game.career.events import FILE, Event, all_events
from game.drivers.key_driver import KEY_PACES, on_keys
from game.drivers.skill import AUTOPILOT, FLAT_OUT, Skill
from game.medals.times import honest_times
from game.race.config import RaceConfig
from game.race.entrant import Entrant
from game.race.placing import Placing
from game.race.race import Race
from game.race.racer import standings
from game.race.time_trial import Person
from game.session.result import classify
from game.session.session import Snapshot
from input.controls import NEUTRAL
from models.cars.spec import load_car

from . import challengers, cheats

GIVE_UP_PACE, GIVE_UP_AFTER = 9.0, 5.0  # m/s on average; and s after every rival has finished
FIRST_STAR, BEFORE_A_CHEAT = 1.02, 0.99  # times bronze, and the best cheat's time
SHARES = (0.4, 0.7, 0.95)  # of the computer's score in a challenge
CHEATS = (cheats.throttle_alone, cheats.never_lifting())

Driver = Skill | Person


def _result(race: Race) -> list[Placing]:
    racers = [racer.state() for racer in race.racers]
    return classify(race.config, Snapshot(race.time, [], racers, standings(racers)))


def _on_the_road(config: RaceConfig, driver: Driver) -> list[Placing]:
    assert config.track.route
    limit = inf if config.eliminate_every else (config.laps or 1) * config.track.length / GIVE_UP_PACE
    with closing(Race(config)) as race:
        while race.time < 0.0:
            race.tick()
        player, *rivals = race.on_road
        hands = None if isinstance(driver, Skill) else driver(player, config.track.route)
        while not player.finish and race.time < limit:
            for _ in range(24):
                race.tick([hands()] if hands else ())
            if rivals and all(rival.finish for rival in rivals) and not config.eliminate_every:
                limit = min(limit, race.time + GIVE_UP_AFTER)
        return _result(race)


def _begin(event: Event, skill: Skill | None = None) -> Attempt:
    car = load_car(event.car)
    return Attempt(event, Entrant("Tester", car, car.body.paint, skill=skill))


def drive_event(event: Event, driver: Driver) -> Outcome:
    attempt = _begin(event, driver if isinstance(driver, Skill) else None)
    while not attempt.over:
        attempt.results.append(_on_the_road(attempt.next_race(event.track(len(attempt.results)).load()), driver))
    return attempt.outcome()


def play_challenge(event: Event, script: challengers.Script | None = None) -> Outcome:
    """With no `script`, by the computer's best."""
    if not script:
        outcomes = (play_challenge(event, each) for each in challengers.SCRIPTS[event.tracks[0]])
        return max(outcomes, key=lambda outcome: outcome.merit)
    attempt = _begin(event)
    with closing(Race(attempt.next_race(event.track(0).load()))) as race:
        while race.time < 0.0:
            race.tick()
        hands = script(race)
        while not race.racers[0].finish:
            race.tick([next(hands, NEUTRAL)])
        attempt.results.append(_result(race))
    return attempt.outcome()


def targets_for(event: Event) -> list[float]:
    if event.kind == "challenge":
        best = play_challenge(event).merit
        print(event.key, best, [play_challenge(event, cheat).merit for cheat in challengers.CHEATS], flush=True)
        return [10 * floor(share * best / 10) for share in SHARES]
    run = partial(drive_event, event)
    best = min(-run(skill).merit for skill in (FLAT_OUT, AUTOPILOT))
    keys, cheated = [-run(on_keys(pace)).merit for pace in KEY_PACES[::2]], -run(CHEATS[-1]).merit
    print(event.key, best, keys, cheated, flush=True)
    gold, silver, bronze = honest_times(best, keys)
    times = min(FIRST_STAR * bronze, BEFORE_A_CHEAT * cheated), silver, gold
    return [ceil(10.0 * seconds) / 10 for seconds in times]


if __name__ == "__main__":
    chosen = [event for event in all_events() if event.targets and event.key in (sys.argv[1:] or [event.key])]
    with Pool() as pool:
        found = dict(zip((event.key for event in chosen), pool.map(targets_for, chosen, 1), strict=True))
    document = tomlkit.parse(FILE.read_text("utf-8"))
    for tier in document.get("tiers", ()):
        for table in tier["events"]:
            if table["key"] in found:
                table["targets"] = found[table["key"]]
    FILE.write_text(tomlkit.dumps(document), "utf-8")
