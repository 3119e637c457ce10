from contextlib import closing

from game.race.modes import FREE_DRIVE
from game.race.race import Race
from tests.helpers import drive, race_config, track


def test_a_test_drive_can_begin_at_rest_in_the_last_sector():
    start = 0.9 * track("meadow").length
    with closing(Race(race_config("meadow", skill=None, mode=FREE_DRIVE, start_at=start))) as race:
        drive(race, 0.25)
        assert abs(race.racers[0].distance - start) < 1 and not race.racers[0].finish
