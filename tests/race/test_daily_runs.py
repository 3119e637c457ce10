"""Every day's road can be driven, in its own car and conditions."""

from datetime import date, timedelta

import pytest

from benchmarks.people import casual
from game.drivers.skill import AUTOPILOT, FLAT_OUT
from game.medals.times import MEDALS, medals_from
from game.race.time_trial import drive_lap
from models.catalogue import load_track
from models.tracks.daily.schedule import plan_day, track_name
from tests.helpers import car

pytestmark = pytest.mark.soak
YEAR = [date(2027, 1, 1) + timedelta(days) for days in range(365)]


def lap(day, driver):
    return drive_lap(load_track(track_name(day)), car(plan_day(day).car), driver)


@pytest.mark.parametrize("day", YEAR, ids=str)
def test_the_autopilot_finishes_with_no_reset_and_there_are_medals(day):
    autopilot = lap(day, AUTOPILOT)
    assert (autopilot.resets, autopilot.penalty) == (0, 0) and 30 < autopilot.seconds < 90
    medals = medals_from([lap(day, FLAT_OUT), autopilot])
    assert tuple(medals) == MEDALS and autopilot.seconds <= medals["silver"]


@pytest.mark.parametrize("day", YEAR[:72], ids=str)
def test_the_casual_driver_gets_to_the_end_at_the_first_try(day):
    run = lap(day, casual(day.day))
    assert run.seconds < 120 and run.resets <= 2
