"""`samples/profile-0.2.0` was written by that release, with a computer driver at the wheel.

It holds a time trial, a free drive and a whole championship. Only two of its ghosts are kept, to keep it small.
"""

import json
import shutil
from contextlib import closing

import pytest
from msgspec.structs import replace

from game.replay.contents import PHYSICS_VERSION
from game.replay.file import load_replay
from game.replay.playback import Ghost, Playback
from game.saves import records as records_module
from game.saves.physics_1 import earned_medal
from game.saves.profile import Profile
from game.saves.records import physics_of, record_key
from tests.helpers import SAMPLES, car, track

from .runs import driven_laps

PROFILE = SAMPLES / "profile-0.2.0"
TINY_KEY = "5498d65474a00780-2116fa56a8dad574"


def test_saved_data_of_format_1_still_opens_whole(home):
    shutil.copytree(SAMPLES / "format-1", home)
    for _ in ("as it was", "as this version saved it"):
        with closing(Profile()) as profile:
            settings, (season,) = profile.settings.value, profile.seasons.value.unfinished()
            profile.save_season(season)
        assert not profile.storage.notices
        assert (settings.camera, settings.dead_zone, settings.bindings["brake"][2].rest) == ("far", 0.2, 1.0)
        assert season.standings()[0] == (0, 10) and season.next_race(track("tiny")).entrants[0].car.name == "Marten"
        assert profile.records.all[TINY_KEY].lap_ms == 21_500
        assert profile.medals.seconds == {f"{TINY_KEY}-1": 17.207}


def test_saved_data_of_format_2_still_opens_whole(home):
    shutil.copytree(SAMPLES / "format-2", home)
    for _ in ("as it was", "as this version saved it"):
        with closing(Profile()) as profile:
            (season,) = profile.seasons.value.unfinished()
            profile.save_season(season)
        assert not profile.storage.notices
        assert [setup.gearing for setup in profile.settings.value.setups.values()] == [1]
        assert len(season.results) == 1 and profile.career.value.stars("braking") == 3
        assert {record.track: record.lap_ms for record in profile.records.all.values()}["Sunny Coast"] == 48_452


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize(
    ("off", "preset"),
    [([], "assisted"), (["traction_control"], "sport"), (["anti_lock", "traction_control", "counter_steer"], "pro")],
)
def test_an_assist_preset_chosen_in_an_earlier_release_is_still_chosen(home, version, off, preset):
    home.mkdir(parents=True)
    (home / "settings.json").write_text(json.dumps({"format": version, **dict.fromkeys(off, False)}))
    for volume in (0.1, 0.2):
        with closing(Profile()) as profile:
            assert profile.settings.value.assist_preset == preset
            profile.settings.set(volume=volume)
        assert not profile.storage.notices


def test_a_replay_of_format_2_still_opens_with_its_set_up():
    replay = load_replay(SAMPLES / "format-2" / "race.tandem")
    playback = Playback(replay, replay.config())
    assert [entrant.setup.gearing for entrant in playback.config.entrants] == [1, 0]
    assert Ghost(playback).lap_time == 16.304


def test_records_of_0_2_0_stay_whole_with_their_medals_even_once_the_cache_is_cleared(home):
    shutil.copytree(PROFILE, home)
    Profile().close()
    (home / "medals.json").unlink()
    with closing(Profile()) as profile:
        assert profile.settings.value.miles and not profile.storage.notices
    given, saved = (json.loads((folder / "records.json").read_text()) for folder in (PROFILE, home))
    medals = {key: "gold" if key == TINY_KEY else "" for key in given["records"]}
    assert saved["records"] == {
        key: record | {"medal": medals[key], "delivery_score": 0} for key, record in given["records"].items()
    }
    assert {key: record.medal for key, record in profile.records.all.items()} == medals
    assert saved["format"] == 2 and set(map(physics_of, saved["records"])) == {1}


def test_a_season_finished_under_0_2_0_is_shown_and_kept(home):
    shutil.copytree(PROFILE, home)
    with closing(Profile()) as profile:
        (season,) = profile.take_unshown_seasons()
    assert list(map(list, season.results)) == json.loads((PROFILE / "championship.json").read_text())["results"]
    with closing(Profile()) as profile:
        assert profile.seasons.value.finished() == [replace(season, shown=True)]


@pytest.mark.parametrize(
    ("lap_ms", "medal"),
    [(0, ""), (17_700, "gold"), (17_701, "silver"), (19_100, "silver"), (21_300, "bronze"), (21_301, "")],
)
def test_the_old_medal_times_are_rounded_as_0_2_0_showed_them(lap_ms, medal):
    assert earned_medal("key", lap_ms, {"key-1": 17.207}) == medal and not earned_medal("key", lap_ms, {})


@pytest.mark.parametrize("old_ms", [1, 99_999])
def test_old_and_new_never_meet_even_on_the_same_track_and_car(home, old_ms):
    """The old lap and ghost are far faster, or far slower, than any new one."""
    recording, tiny, pip = driven_laps(), track("tiny"), car("hatchback")
    key, lap_ms = f"{tiny.digest}-{pip.digest}", recording.whole_laps()[0]
    (home / "ghosts").mkdir(parents=True)
    old_ghost = shutil.copy(next(PROFILE.glob(f"ghosts/{TINY_KEY}-*")), home / f"ghosts/{key}-{old_ms:08d}.tandem")
    old = {"track": "Tiny", "car": "Pip", "lap_ms": old_ms, "score": 500}
    (home / "records.json").write_text(json.dumps({"format": 1, "records": {key: old}}))
    (home / "medals.json").write_text(json.dumps({"format": 1, "seconds": {f"{key}-1": 17.0}}))
    found = []
    with closing(Profile()) as profile:
        records = profile.records
        assert not profile.medals.known(record_key(tiny, pip))
        records.find_ghost(tiny, pip, found.append)
        assert records.offer_lap(tiny, pip, lap_ms) and records.offer_score(tiny, pip, 1)
        records.keep_ghost(recording, 0, lambda _: None)
    with closing(Profile()) as profile:
        kept = {physics_of(key): (record.lap_ms, record.score) for key, record in profile.records.all.items()}
        assert kept == {1: (old_ms, 500), PHYSICS_VERSION: (lap_ms, 1)} and not found
        assert profile.records.ghost_files(key) == [old_ghost]
        assert len(profile.records.ghost_files(record_key(tiny, pip))) == 1


def test_the_next_physics_starts_its_own_records_too(monkeypatch):
    with closing(Profile()) as profile:
        profile.records.offer_lap(track("tiny"), car("rally"), 900)
        monkeypatch.setattr(records_module, "PHYSICS_VERSION", PHYSICS_VERSION + 1)
        assert profile.records.offer_lap(track("tiny"), car("rally"), 5000) and len(profile.records.all) == 2


def test_the_ghosts_of_0_2_0_can_still_be_watched(home):
    shutil.copytree(PROFILE, home)
    with closing(Profile()) as profile:
        ghosts = {
            path: record for key, record in profile.records.all.items() for path in profile.records.ghost_files(key)
        }
    assert len(ghosts) == 2
    for path, record in ghosts.items():
        replay = load_replay(path)
        assert Ghost(Playback(replay, replay.config())).lap_time == record.lap_ms / 1000
