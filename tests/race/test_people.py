"""The game as ordinary people meet it, mistakes included."""

from benchmarks.people import novice
from game.drivers.key_driver import on_keys
from game.race.time_trial import drive_lap
from tests.helpers import car, track


def test_the_stand_ins_make_mistakes_and_the_same_ones_for_the_same_seed():
    def lap(driver):
        return drive_lap(track("harbour"), car("hatchback"), driver)

    assert lap(novice(1)) == lap(novice(1)) != lap(novice(2))
    assert lap(on_keys(0.76)).clean and lap(novice(1)).wall_hits
