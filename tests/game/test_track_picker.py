from contextlib import closing

import pytest

from game.saves.profile import Profile
from game.screens.setup.track_picker import CONDITIONS, ROAD_KINDS, TrackPicker
from tests.helpers import TINY


@pytest.mark.parametrize("own_weather", ["dry", "rain"])
def test_the_conditions_offer_each_time_of_day_once_dry_and_once_wet(home, own_weather):
    path = home / "tracks" / "tiny.toml"
    path.parent.mkdir(parents=True)
    path.write_text(f'weather = "{own_weather}"\n{TINY}')
    seen = []
    with closing(Profile()) as profile:
        profile.settings.set(track=str(path))
        picker = TrackPicker(profile, ROAD_KINDS, lambda choice: None)
        for _ in CONDITIONS:
            track = picker.choice.load()
            row = picker.rows(track, "")[-1]
            seen.append((row.value, track.theme.raining))
            row.adjust(1)
    assert seen == [
        ("As it comes", own_weather == "rain"),
        ("Rain", True),
        *(
            (f"{time}, {weather}", weather == "rain")
            for time in ("Day", "Dusk", "Night")
            for weather in ("dry", "rain")
        ),
    ]
