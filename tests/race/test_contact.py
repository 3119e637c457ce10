"""Contact between cars costs what the physics says, and no more."""

from contextlib import closing
from dataclasses import replace

import pytest

from game.race.race import Race
from input.controls import Controls
from tests.helpers import drive, race_config

FLOORED = Controls(throttle=1)


def speeds_after(name, seconds, *cars):
    """Each car is (m along the oval's straight, m left, m/s, controls). Returns their speeds and their crashes."""
    config = race_config("speedway", name, skill=None)
    with closing(Race(replace(config, entrants=config.entrants * len(cars)))) as race:
        for slot, (distance, lateral, _, _) in enumerate(cars):
            race.simulation.place(slot, config.track.road.place(distance, lateral))
            race.racers[slot].progress.jump_to(distance, lateral)
        drive(race, 0.2)
        for slot, (_, _, speed, controls) in enumerate(cars):
            race.simulation.set_speed(slot, speed)
            race.hold(slot, controls)
        drive(race, seconds, cars[0][3])
        crashes = [race.simulation.impact_sensor(slot).crashes for slot in race.racers]
        return [racer.car.speed for racer in race.racers.values()], crashes


@pytest.mark.parametrize("name", ["hatchback", "kart"])
def test_bump_drafting_makes_both_cars_quicker_than_one_alone(name):
    (alone,), _ = speeds_after(name, 5, (-120, 0, 42, FLOORED))
    pair, _ = speeds_after(name, 5, (-125, 0, 43, FLOORED), (-120, 0, 42, FLOORED))
    assert min(pair) > alone + 0.3


def test_running_into_a_car_shares_out_the_momentum_and_leaves_the_power():
    shared, crashes = speeds_after("hatchback", 3, (-126, 0, 24, FLOORED), (-120, 0, 16, FLOORED))
    (alone,), _ = speeds_after("hatchback", 3, (-120, 0, 20, FLOORED))
    assert all(crashes) and sum(shared) / 2 == pytest.approx(alone, abs=0.7)


def test_a_side_swipe_hardly_slows_the_car_that_is_hit():
    (hit, _), crashes = speeds_after("hatchback", 1.2, (-120, 0, 25, FLOORED), (-120, 2.6, 25, Controls(1, 0, -0.5)))
    (alone,), _ = speeds_after("hatchback", 1.2, (-120, 0, 25, FLOORED))
    assert crashes[0] and hit > 0.97 * alone
