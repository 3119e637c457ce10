"""Whatever is pressed, on whatever track, the car stays in the world and gets no lap that it did not drive."""

from contextlib import closing
from math import hypot

import numpy as np
import pytest

from game.drivers.driver import Driver
from game.race.headless import run
from game.race.laps import SECTORS
from game.race.modes import FREE_DRIVE
from game.race.race import Race
from input.controls import Controls
from models.cars.spec import CARS
from models.catalogue import ARENAS, CIRCUITS, ROADS
from physics.settings import DT, TICK_RATE
from tests.helpers import FAULTS, race_config, track

TRACKS = {name: name for name in (*ROADS, *ARENAS, "stage:3", "stunt:3")} | {
    "hop": str(FAULTS / "hop-the-chicane.toml")
}
QUICK = (*CIRCUITS, "ridges", "skyway", *ARENAS, "hop")
HELD_TICKS = TICK_RATE // 2


class RandomControls(Driver):
    def __init__(self, seed):
        self._rng = np.random.default_rng(seed)
        self._presses = np.zeros(6)
        self._held = Controls()

    def controls(self, tick):
        if tick % HELD_TICKS == 0:
            rng = self._rng
            self._presses[rng.random(6) < (0.02, 0.1, 0.1, 0.02, 0.2, 0.2)] += 1
            held = rng.random() < 0.85, rng.random() < 0.1, rng.uniform(-1, 1) ** 3, rng.random() < 0.05
            row = np.array([*held, *rng.uniform(-1, 1, 2), rng.integers(16), *self._presses])
            self._held = Controls._make(row.tolist())
        return self._held


def is_in_the_world(race, world):
    """The player, in the car or on foot. An empty car is left where it is."""
    racer = race.racers[0]
    if world.route:
        return racer.progress.on_course
    x, y, z = race.simulation.walker_state()[:3] if race.simulation.on_foot is not None else racer.car.position
    return -1 < z < 60 and hypot(x, y, z) < world.radius + 1


class Referee:
    def __init__(self, race):
        self._race = race
        self._lost_for = 0.0  # s
        self._travelled = 0.0  # m

    def check_tick(self):
        race, simulation, world = self._race, self._race.simulation, self._race.config.track
        racer = race.racers[0]
        self._travelled += racer.car.velocity.length() * DT
        self._lost_for = 0.0 if is_in_the_world(race, world) else self._lost_for + DT
        assert self._lost_for <= 3
        if simulation.ticks % HELD_TICKS == 0:
            assert np.isfinite(simulation.car_states()).all() and np.isfinite(simulation.walker_state()).all()
            if race.config.laps:
                assert len(racer.splits) / SECTORS * world.length <= self._travelled


def drive_until_it_finishes(planned, driver, seconds):
    """Returns the seconds that are left."""
    with closing(Race(planned)) as race:

        def finish_has_been_checked():
            return race.racers[0].finish and race.simulation.ticks % HELD_TICKS == 0

        race.set_driver(0, driver)
        run(race, seconds - race.time, until=finish_has_been_checked, watch=Referee(race).check_tick)
        return seconds - race.ticks_since_start / TICK_RATE


@pytest.mark.parametrize(
    ("name", "seconds"),
    [*((name, 20) for name in QUICK), *(pytest.param(name, 3600, marks=pytest.mark.soak) for name in TRACKS)],
)
def test_random_controls_never_give_a_nan_a_free_lap_or_a_lost_car(name, seconds):
    seed, world = list(TRACKS).index(name), track(TRACKS[name])
    mode = {"laps": 3 if world.closed else 1} if world.route else {"mode": FREE_DRIVE}
    while seconds > 0:
        planned = race_config(TRACKS[name], CARS[seed % len(CARS)], None, **mode)
        seconds, seed = drive_until_it_finishes(planned, RandomControls(seed), seconds), seed + 1
