"""Whatever is pressed, on whatever track, the car stays in the world and gets no lap that it did not drive."""

from contextlib import closing
from math import hypot

import numpy as np
import pytest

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
HELD_FOR = 0.5  # s


def random_controls(seed):
    rng, presses = np.random.default_rng(seed), np.zeros(6)
    while True:
        presses += rng.random(6) < (0.02, 0.1, 0.1, 0.02, 0.2, 0.2)
        held = rng.random() < 0.85, rng.random() < 0.1, rng.uniform(-1, 1) ** 3, rng.random() < 0.05
        yield Controls._make(np.array([*held, *rng.uniform(-1, 1, 2), rng.integers(16), *presses]).tolist())


def is_in_the_world(race, world):
    """The player, in the car or on foot. An empty car is left where it is."""
    racer = race.racers[0]
    if world.route:
        return racer.progress.on_course
    x, y, z = race.simulation.walker_state()[:3] if race.simulation.on_foot is not None else racer.car.position
    return -1 < z < 60 and hypot(x, y, z) < world.radius + 1


def drive_until_it_finishes(planned, hands, seconds):
    """Returns the seconds that are left."""
    with closing(Race(planned)) as race:
        racer, lost_for, travelled = race.racers[0], 0.0, 0.0
        while race.time < seconds and not racer.finish:
            controls = [next(hands)]
            for _ in range(round(HELD_FOR * TICK_RATE)):
                race.tick(controls)
                travelled += racer.car.velocity.length() * DT
                lost_for = 0.0 if is_in_the_world(race, planned.track) else lost_for + DT
                assert lost_for <= 3
            assert np.isfinite(race.simulation.car_states()).all() and np.isfinite(race.simulation.walker_state()).all()
            if planned.laps:
                assert len(racer.splits) / SECTORS * planned.track.length <= travelled
        return seconds - race.time


@pytest.mark.parametrize(
    ("name", "seconds"),
    [*((name, 20) for name in QUICK), *(pytest.param(name, 3600, marks=pytest.mark.soak) for name in TRACKS)],
)
def test_random_controls_never_give_a_nan_a_free_lap_or_a_lost_car(name, seconds):
    seed, world = list(TRACKS).index(name), track(TRACKS[name])
    mode = {"laps": 3 if world.closed else 1} if world.route else {"rules": FREE_DRIVE}
    while seconds > 0:
        planned = race_config(TRACKS[name], CARS[seed % len(CARS)], None, **mode)
        seconds, seed = drive_until_it_finishes(planned, random_controls(seed), seconds), seed + 1
