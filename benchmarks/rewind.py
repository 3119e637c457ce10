"""What keeping a history costs a tick, how long a restore takes, and the history's memory."""

import tracemalloc
from contextlib import closing
from dataclasses import replace
from time import perf_counter

from game.race import headless
from game.race.config import RaceConfig
from game.race.core import Moment, RaceCore, make_exchange
from game.race.entrant import Entrant
from game.race.race import Race, SavedRace
from game.race.rewind import HISTORY_SECONDS, SAVE_TICKS
from input.controls import Controls
from models.arenas import playground
from models.arenas.arena import Arena
from models.cars.spec import load_car
from models.catalogue import load_track
from models.formats.files import Source
from physics.settings import DT, TICK_RATE

from .harness import Report, autopilot_race, milliseconds

SAVES = 45


def seconds_to_restore(race: Race, saved: SavedRace) -> float:
    """With the tick after it, which does some of the work."""
    started = perf_counter()
    race.restore(saved)
    race.tick()
    return perf_counter() - started


def measure(config: RaceConfig) -> Report:
    state, ticks, saves = make_exchange(config).state.back, [], []
    with closing(RaceCore(Race(config))) as core:
        race = core.race
        race.hold(0, Controls(throttle=1.0))
        for _ in range(SAVES):
            started = perf_counter()
            headless.run(race, SAVE_TICKS * DT, watch=lambda: core.write(state))
            ticks.append(perf_counter() - started)
            moment = Moment.of(race, state["racers"])
            saves.append(perf_counter() - started - ticks[-1])
        tracemalloc.start()
        race.tick()
        moment = Moment.of(race, state["racers"])
        size = tracemalloc.get_traced_memory()[0]
        tracemalloc.stop()
        restores = [seconds_to_restore(race, moment.race) for _ in range(3)]
    return {
        "percent_of_a_tick": round(100 * sum(saves) / sum(ticks), 1),
        "restore_ms": round(milliseconds(restores), 1),
        "history_mb": round(size * HISTORY_SECONDS * TICK_RATE / SAVE_TICKS / 1e6, 1),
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
