"""What keeping a history costs a tick, how long a restore takes, and the history's memory."""

import tracemalloc
from contextlib import closing
from dataclasses import replace
from time import perf_counter

from game.race.config import RaceConfig
from game.race.core import make_exchange
from game.race.entrant import Entrant
from game.race.race import Race
from game.race.rewind import SAVE_TICKS, SECONDS
from input.controls import Controls
from models.arenas import playground
from models.arenas.arena import Arena
from models.cars.spec import load_car
from models.catalogue import load_track
from models.formats.files import Source
from physics.settings import TICK_RATE

from .harness import Report, autopilot_race, milliseconds

SAVES = 45


def measure(config: RaceConfig) -> Report:
    state, ticks, saves, restores = make_exchange(config).state.back, [], [], []
    with closing(Race(config)) as race:
        for _ in range(SAVES):
            started = perf_counter()
            for _ in range(SAVE_TICKS):
                race.tick([Controls(throttle=1.0)])
                race.write(state)
            ticks.append(perf_counter() - started)
            saved = race.save()
            saves.append(perf_counter() - started - ticks[-1])
        tracemalloc.start()
        race.tick()
        saved, size = race.save(), tracemalloc.get_traced_memory()[0]
        tracemalloc.stop()
        for _ in range(3):
            started = perf_counter()
            race.restore(saved)
            race.tick()
            restores.append(perf_counter() - started)
    return {
        "percent_of_a_tick": round(100 * sum(saves) / sum(ticks), 1),
        "restore_ms": round(milliseconds(restores), 1),
        "history_mb": round(size * SECONDS * TICK_RATE / SAVE_TICKS / 1e6, 1),
    }


def run() -> Report:
    car = load_car("hatchback")
    you, coast = [Entrant("You", car, car.body.paint)], load_track("coast")
    walls = [crate for row in range(20) for crate in playground.crate_wall(0.0, -60.0 + 3.0 * row, 20, 5)]
    return {
        **{f"{cars} cars": measure(replace(autopilot_race(coast, cars), countdown=0)) for cars in (1, 8, 40)},
        "playground": measure(RaceConfig(load_track("playground"), you)),
        "2,000 crates": measure(
            RaceConfig(Arena(Source("crates", ""), "", 150.0, playground.structures(), walls), you)
        ),
    }
