"""How far stand-ins for people get in deliveries.

python -m benchmarks.towns.deliveries [TOWN ...] [--seeds N]
"""

import json
from argparse import ArgumentParser
from contextlib import closing

from game.race import headless
from game.race.config import RaceConfig
from game.race.entrant import Entrant
from game.race.modes import DELIVERIES
from game.race.race import Race
from models.cars.spec import load_car
from models.catalogue import build_track
from models.tracks.track import Track

from ..harness import Report
from .choosing import chosen_towns, made_up_towns, parse_options
from .courier import STYLES, Courier, Style

DEFAULT_SEEDS = 2
MAX_SECONDS = 1200.0


def measure(track: Track, style: Style, seconds: float = MAX_SECONDS) -> Report:
    car = load_car("hatchback")
    config = RaceConfig(track, [Entrant("You", car, car.body.paint)], DELIVERIES, traffic=True)
    with closing(Race(config)) as race:
        race.set_driver(0, Courier(race, 0, style))
        racer = race.racers[0]
        headless.run(race, seconds, until=lambda: racer.finish, every=24)
        state = racer.state()
        return {
            "deliveries": state.gates,
            "score": round(state.score),
            "seconds": round(race.time),
            "crashes": race.simulation.impact_sensor(0).crashes,
            "resets": racer.resets,
        }


def measure_styles(track: Track) -> Report:
    return {name: measure(track, style) for name, style in STYLES.items()}


def run() -> Report:
    return {name: measure_styles(build_track(town)) for name, town in made_up_towns(DEFAULT_SEEDS)}


def main() -> None:
    parser = ArgumentParser(prog="python -m benchmarks.towns.deliveries", description=__doc__.splitlines()[0])
    for name, town in chosen_towns(parser, parse_options(parser, DEFAULT_SEEDS)):
        print(name, json.dumps(measure_styles(build_track(town))), flush=True)


if __name__ == "__main__":
    main()
