"""Using a wall to gain time is penalised in words, and a crash or a scrape is not."""

from contextlib import closing

import pytest

from benchmarks import cheats, people
from game.race.modes import TIME_TRIAL
from game.race.penalties import WALL_RIDE, counted_laps
from game.race.race import Race
from game.race.racer import RacerState
from game.race.time_trial import drive_lap
from game.ui.penalty_notice import penalty_status
from tests.helpers import car, drive, drive_until, race_config, through_bytes, track


def never_lifting(**more):
    race = Race(race_config("harbour", "sports", skill=None, **more))
    race.set_driver(0, cheats.never_lifting()(race.on_road[0]))
    return closing(race)


def test_a_ride_is_charged_a_moment_after_it_ends_and_a_restore_takes_it_back():
    with never_lifting(laps=1) as race:
        racer, start, touches = race.on_road[0], through_bytes(race.save()), []
        drive_until(race, lambda: racer.offences, 60, watch=lambda: racer.scraping and touches.append(race.time))
        (ride,) = racer.offences
        assert ride.kind == WALL_RIDE and ride.penalty >= 2 and race.time - touches[-1] < 1.3
        assert (racer.state().penalty, racer.state().latest_offence) == (ride.penalty, WALL_RIDE)
        race.restore(start)
        drive(race, 0.1)
        assert not racer.offences and not racer.state().penalty


def test_in_a_time_trial_it_marks_the_lap():
    with never_lifting(mode=TIME_TRIAL) as race:
        racer = race.on_road[0]
        drive_until(race, lambda: racer.offences, 60)
        assert penalty_status(racer.state()) == ("WALL RIDE", "no record") != penalty_status(RacerState())
        drive_until(race, lambda: racer.state().laps, 120)
        assert counted_laps(racer.splits, racer.offences, None) == {}


@pytest.mark.parametrize("seed", [1, *(pytest.param(seed, marks=pytest.mark.soak) for seed in range(2, 12))])
@pytest.mark.parametrize("road", ["harbour", pytest.param("launch", marks=pytest.mark.soak)])
def test_a_novices_scrapes_and_crashes_are_not_rides(road, seed):
    lap = drive_lap(track(road), car("sports"), people.novice(seed))
    assert lap.wall_hits and not lap.penalty
