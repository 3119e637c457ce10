"""Every driver gets to the end of every road."""

import pytest

from benchmarks.races import field, run_race
from game.drivers.key_driver import on_keys
from game.drivers.skill import AUTOPILOT, LEVELS
from game.race.time_trial import drive_lap
from models.cars.spec import CARS
from models.catalogue import ROADS
from tests.helpers import BACKWARDS, EVERY_ROAD, SEEDED, autopilot_lap, car, track

soak = pytest.mark.soak
QUICK = [("ridges", "hatchback"), ("skyway", "muscle"), ("stage:1-reversed", "racer")]
FIELDS = [*((road, CARS[index % 4]) for index, road in enumerate(ROADS)), *(each.values for each in BACKWARDS + SEEDED)]


@pytest.mark.parametrize(("road", "name"), [*QUICK, *(pytest.param(*each.values, marks=soak) for each in EVERY_ROAD)])
def test_the_autopilot_finishes_with_no_reset(road, name):
    lap = autopilot_lap(road, name)
    assert lap.seconds < 150 and lap.resets == 0


@soak
@pytest.mark.parametrize(("road", "name"), [each.values for each in EVERY_ROAD])
def test_so_does_a_driver_on_keys(road, name):
    lap = drive_lap(track(road), car(name), on_keys(), rolling=False)
    assert lap.seconds < 180 and lap.resets == 0


@soak
@pytest.mark.parametrize(("seed", "road", "name"), [(seed, *each) for seed, each in enumerate(FIELDS)])
def test_so_does_a_field_of_rivals(seed, road, name):
    level = list(LEVELS)[seed // 4 % 4]
    report = run_race(field(track(road), car(name), AUTOPILOT, level, rivals=5, laps=1, seed=seed))
    assert report.resets == 0, report  # `run_race` has already failed if any car did not finish.
