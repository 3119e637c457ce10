"""Rain takes grip and has its own records. The time of day changes only the picture."""

import pytest

from game.drivers.key_driver import on_keys
from game.drivers.skill import AUTOPILOT
from game.race.config import RaceConfig
from game.race.entrant import Entrant
from game.race.time_trial import drive_lap
from game.saves.records import record_key
from models.cars.spec import CARS
from models.catalogue import ROADS, load_track
from tests import helpers


@pytest.mark.parametrize("name", ["coast", "stage:3", "playground"])
def test_rain_has_its_own_records_and_the_night_does_not(name):
    car = helpers.car("rally")
    dry, night, wet, wet_night = (
        load_track(name, weather=weather, time=time) for weather in (None, "rain") for time in (None, "night")
    )
    assert record_key(dry, car) == record_key(night, car) != record_key(wet, car) == record_key(wet_night, car)
    assert wet.name == f"{dry.name}, wet" and sum(night.theme.skylight) < 0.6 * sum(dry.theme.skylight)
    grips = [RaceConfig(track, [Entrant("", car, "")]).scene.cars[0].settings.grip for track in (dry, night, wet)]
    assert grips[0] == grips[1] > 1.2 * grips[2]


def test_a_computer_driver_allows_for_the_wet(tmp_path):
    (tmp_path / "tiny.toml").write_text(helpers.TINY)
    wet = drive_lap(load_track(str(tmp_path / "tiny.toml"), weather="rain"), helpers.car("muscle"), AUTOPILOT, False)
    assert wet.clean and 1.06 < wet.seconds / helpers.autopilot_lap("tiny", "muscle").seconds < 1.2


@pytest.mark.soak
@pytest.mark.parametrize("name", ROADS)
@pytest.mark.parametrize("car", CARS)
def test_every_road_can_be_driven_in_the_rain(name, car):
    track = load_track(name, weather="rain")
    for driver in (AUTOPILOT, on_keys()):
        lap = drive_lap(track, helpers.car(car), driver)
        assert lap.seconds < 300 and not lap.resets
