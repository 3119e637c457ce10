"""The game as ordinary people meet it, mistakes included."""

import pytest

from benchmarks.people import casual, novice
from benchmarks.races import field, run_race
from game.race.time_trial import drive_lap
from models.cars.spec import CARS
from models.catalogue import CIRCUITS, ROADS
from tests.helpers import car, medal_for, track

SEEDS = range(3)
OUTSIDE_THE_TOP_HALF = {
    ("medium", "park", 0): "it runs wide in fast bends, keeps the throttle down on the grass, and is reset five times",
    ("medium", "park", 2): "it runs wide three times in the first lap, and loses half a minute",
    ("medium", "alpine", 2): "it is fifth, with no big mistake, in the car that is worst on snow",
}


def test_the_stand_ins_make_mistakes_and_the_same_ones_for_the_same_seed():
    def lap(driver):
        return drive_lap(track("harbour"), car("hatchback"), driver)

    first = lap(novice(1))
    assert first.wall_hits and first == lap(novice(1)) != lap(novice(2))


@pytest.mark.soak
@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("circuit", CIRCUITS)
@pytest.mark.parametrize(("person", "level"), [(novice, "easy"), (casual, "medium")])
def test_from_last_of_eight_they_finish_in_the_top_half(person, level, circuit, seed, request):
    if reason := OUTSIDE_THE_TOP_HALF.get((level, circuit, seed)):
        request.applymarker(pytest.mark.xfail(strict=True, raises=AssertionError, reason=reason))
    name = CARS[(CIRCUITS.index(circuit) + 3 * seed) % len(CARS)]
    report = run_race(field(track(circuit), car(name), None, level, seed=seed), person(seed), wait_for_all=False)
    assert report.order.index(0) < 4


@pytest.mark.soak
@pytest.mark.parametrize("seed", SEEDS)
def test_the_casual_driver_earns_a_medal_on_most_roads_at_the_first_try(seed):
    won = [medal_for(road, CARS[(index + 3 * seed) % len(CARS)], casual(seed)) for index, road in enumerate(ROADS)]
    assert won.count(None) < len(ROADS) / 2
