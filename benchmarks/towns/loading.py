"""`python -m benchmarks.towns.loading TOWN QUALITY` times one load in the real window, up to the first frame."""

import json
import sys
from contextlib import closing
from time import perf_counter, process_time
from typing import cast

from game.race.config import RaceConfig
from game.race.entrant import Entrant
from game.saves.choices import QualityName
from game.screens.drive.driving import DrivingScreen
from game.session.config import Player, SessionConfig
from models.cars.spec import load_car
from models.catalogue import build_track, find_track
from models.tracks.track import Track

from ..harness import Game, Report, is_on, step_until

WINDOW = (1280, 720)


def roaming(track: Track) -> SessionConfig:
    car = load_car("hatchback")
    return SessionConfig(RaceConfig(track, [Entrant("Player", car, car.body.paint)], traffic=True), [Player(0)])


def load(town: str, quality: QualityName) -> Report:
    with closing(Game(WINDOW, quality)) as app:
        started, cpu = perf_counter(), process_time()
        app.flow.load_and_drive(lambda: build_track(find_track(town)), roaming)
        step_until(app, lambda: is_on(app, DrivingScreen))
        app.step()
        return {"seconds": round(perf_counter() - started, 2), "cpu_s": round(process_time() - cpu, 2)}


if __name__ == "__main__":
    print(json.dumps(load(sys.argv[1], cast(QualityName, sys.argv[2]))))
