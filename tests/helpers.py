import site
import subprocess
import sys
import time
import timeit
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from game.drivers.skill import AUTOPILOT
from game.medals.times import built_in_times, medal_times
from game.race.config import RaceConfig
from game.race.entrant import Entrant
from game.race.headless import run
from game.race.line_up import line_up
from game.race.modes import RACE
from game.race.saved_bytes import from_bytes, to_bytes
from game.race.time_trial import drive_lap
from game.saves.medals import medal_won
from game.saves.records import record_key
from models.cars.spec import CARS, load_car
from models.catalogue import CIRCUITS, GENERATORS, ROADS, STAGES, load_track
from models.formats.files import Source
from models.tracks.circuit import Circuit
from models.tracks.schema import TrackFile, track_text
from physics.settings import StaticMesh

ROOT = Path(__file__).parent.parent
SAMPLES = ROOT / "tests" / "samples"
FAULTS = SAMPLES / "faults"
REVERSED = "-reversed"
TINY = """name = "Tiny"
points = [
  { x = 0, y = 0 }, { x = 80, y = 0, radius = 28 }, { x = 80, y = 60, radius = 28 },
  { x = -80, y = 60, radius = 28 }, { x = -80, y = 0, radius = 28 },
]
"""


@cache
def track(name):
    if name == "tiny":
        return Circuit(Source("tiny.toml", TINY))
    return load_track(name.removesuffix(REVERSED), name.endswith(REVERSED))


def laid_out(walk, **settings):
    """An open road along a `Walk`."""
    file = TrackFile(name="Test", closed=False, points=tuple(walk.mark().points), **settings)
    return Circuit(Source("test.toml", track_text(file)))


car = cache(load_car)
SOME_CARS = [pytest.param(name, marks=() if index in (0, 3) else pytest.mark.soak) for index, name in enumerate(CARS)]
"""The hatchback and the racer are in the quick suite, and the rest are marked as long."""
# Every circuit in every car. The quick suite has only three circuits, each in one car.
CIRCUITS_AND_CARS = [
    pytest.param(circuit, name, marks=() if index % 3 == 0 and index == CARS.index(name) else pytest.mark.soak)
    for index, circuit in enumerate(CIRCUITS)
    for name in CARS
]
OPEN_ROADS_AND_CARS = [
    pytest.param(road, name, marks=pytest.mark.soak) for road in ROADS[len(CIRCUITS) :] for name in CARS
]
BACKWARDS = [
    pytest.param(road + REVERSED, CARS[index % len(CARS)], marks=pytest.mark.soak)
    for index, road in enumerate((*CIRCUITS, *STAGES))
]
SEEDED = [
    pytest.param(f"{kind}:{seed}", CARS[seed % len(CARS)], marks=pytest.mark.soak)
    for kind in GENERATORS
    for seed in range(20)
]
EVERY_ROAD = [*CIRCUITS_AND_CARS, *OPEN_ROADS_AND_CARS, *BACKWARDS, *SEEDED]


@cache
def autopilot_lap(track_name, car_name):
    """From rest, as in `simulate`."""
    return drive_lap(track(track_name), car(car_name), AUTOPILOT, rolling=False)


@cache
def medals(track_name, car_name):
    road, spec = track(track_name), car(car_name)
    return built_in_times().get(record_key(road, spec)) or medal_times(road, spec)


def medal_for(track_name, car_name, driver):
    """For one lap of a time trial."""
    times = medals(track_name, car_name)
    return medal_won(times, drive_lap(track(track_name), car(car_name), driver, give_up=times["bronze"] + 1).seconds)


def race_config(
    track_name="tiny", car_name="hatchback", skill=AUTOPILOT, rivals=0, level="medium", seed=0, mode=RACE, **more
):
    player = Entrant("Tester", car(car_name), "#ff0000", skill=skill)
    return RaceConfig(
        track(track_name), line_up(track(track_name), [player], rivals, level, seed, one_make=True), mode, **more
    )


def drive(race, seconds, controls=None, slot=0):
    """With the person in that slot holding `controls`, or else whatever they held before."""
    if controls is not None:
        race.hold(slot, controls)
    run(race, seconds)


def drive_until(race, condition, deadline=None, watch=None):
    """Fails unless it comes true before `deadline`, in s since the start. With none, the runner's own applies."""
    seconds = None if deadline is None else deadline - race.time
    assert run(race, seconds, until=condition, watch=watch), f"still waiting at {race.time:.1f} s"


def through_bytes(saved):
    return from_bytes(to_bytes(saved))


def slab(corners, friction=0.8):
    """Two triangles from four corners."""
    return StaticMesh(np.array(corners, np.float32)[[[0, 1, 2], [0, 2, 3]]], friction)


@cache
def slowness():
    """How many times longer than usual this computer may need: about 30 under an emulator."""
    return max(1.0, min(timeit.repeat("sum(n * n for n in range(20_000))", number=1, repeat=3)) / 0.001)


def wait_for(condition, seconds=20.0):
    """Generous, because it bounds a hang and measures nothing."""
    deadline = time.monotonic() + seconds * slowness()
    while not (result := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.005)
    return result


def with_home(folder):
    """The environment of a player whose home that is. Packages installed under the real one are still found."""
    return {"HOME": str(folder), "XDG_CONFIG_HOME": str(folder), "PYTHONUSERBASE": site.getuserbase()}


def run_python(code, timeout=100):
    command = [sys.executable, "-c", code]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=timeout * slowness())
