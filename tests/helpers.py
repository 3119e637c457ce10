import subprocess
import sys
import time
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from game.race.ai.skill import AUTOPILOT
from game.race.config import Entrant, RaceConfig
from game.race.field import line_up
from game.race.rules import RACE
from game.race.trial import drive_lap
from models.cars.spec import CARS, load_car
from models.catalogue import CIRCUITS, load_track
from models.formats.files import Source
from models.tracks.circuit import Circuit
from physics.settings import StaticMesh

ROOT = Path(__file__).parent.parent
SAMPLES = ROOT / "tests" / "samples"
FAULTS = SAMPLES / "faults"
TINY = """name = "Tiny"
points = [
  { x = 0, y = 0 }, { x = 80, y = 0, radius = 28 }, { x = 80, y = 60, radius = 28 },
  { x = -80, y = 60, radius = 28 }, { x = -80, y = 0, radius = 28 },
]
"""

track = cache(lambda name: Circuit(Source("tiny.toml", TINY)) if name == "tiny" else load_track(name))
car = cache(load_car)
# Each circuit in one car every time, and in the other three in the long run.
PAIRINGS = [
    pytest.param(circuit, name, marks=() if index % len(CARS) == CARS.index(name) else pytest.mark.soak)
    for index, circuit in enumerate(CIRCUITS)
    for name in CARS
]
SEEDED = [pytest.param(f"random:{seed}", CARS[seed % len(CARS)], marks=pytest.mark.soak) for seed in range(20)]


@cache
def autopilot_lap(track_name, car_name):
    """From rest, as in `simulate`."""
    return drive_lap(track(track_name), car(car_name), AUTOPILOT, rolling=False)


def race_config(
    track_name="tiny", car_name="hatchback", skill=AUTOPILOT, rivals=0, level="medium", seed=0, rules=RACE, **more
):
    player = Entrant("Tester", car(car_name), "#ff0000", skill=skill)
    return RaceConfig(track(track_name), line_up([player], rivals, level, seed), rules, **more)


def slab(corners, friction=0.8):
    """Two triangles from four corners."""
    return StaticMesh(np.array(corners, np.float32)[[[0, 1, 2], [0, 2, 3]]], friction)


def wait_for(condition, seconds=20.0):
    """Generous, because it bounds a hang and measures nothing."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.005)
    return result


def run_python(code, timeout=100):
    return subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True, timeout=timeout)
