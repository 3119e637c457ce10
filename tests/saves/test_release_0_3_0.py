"""`samples/profile-0.3.0` was written by that release's sessions and career, with computer drivers at the wheel.

It holds time trials, three lessons, the Rookie Cup, a set-up for every car, one round of a championship and a saved
replay. Four of its ten ghosts are left out, to keep it small.
"""

import json
import shutil
from contextlib import closing

import pytest

from game.career.rewards import liveries_won, paints_won, total_stars
from game.medals.physics_2 import physics_2_times
from game.replay.contents import PHYSICS_VERSION
from game.replay.file import load_replay
from game.replay.playback import Ghost, open_replay
from game.replay.verify import verify
from game.saves import medals as medals_module
from game.saves import records as records_module
from game.saves.career import BestResult
from game.saves.lenient import as_json
from game.saves.profile import Profile
from game.saves.records import Record, record_key
from models.cars.spec import CARS
from models.catalogue import load_track
from models.formats.files import digest
from tests.helpers import SAMPLES, car, track

PROFILE = SAMPLES / "profile-0.3.0"
# As release 0.3.0 itself gave them.
MEDALS = {
    ("Thunder Oval", "Kestrel"): "platinum",
    ("Sunny Coast", "Pip"): "silver",
    ("Thunder Oval, wet", "Bison"): "bronze",
    ("Back Yard", "Pip"): "gold",
    ("Back Yard", "Flea"): "",
    ("Lesson: Braking", "Pip"): "",
    ("Lesson: The Line", "Pip"): "",
    ("Lesson: Drifting", "Marten"): "",
    ("Clover Park", "Pip"): "gold",
    ("Frost Pass", "Pip"): "gold",
}


@pytest.fixture
def profile(home):
    shutil.copytree(PROFILE, home)
    with closing(Profile()) as opened:
        yield opened
    assert not opened.storage.notices


def read(folder, name):
    return json.loads((folder / name).read_text("utf-8"))


def test_records_stay_whole_with_their_medals_even_once_the_cache_is_cleared(home):
    shutil.copytree(PROFILE, home)
    Profile().close()
    (home / "medals.json").unlink()
    with closing(Profile()) as profile:
        shown = {(each.track, each.car): profile.medals.won(key, each) for key, each in profile.records.all.items()}
    assert shown == MEDALS
    assert read(home, "records.json")["records"] == {
        key: record | {"medal": MEDALS[record["track"], record["car"]], "delivery_score": 0}
        for key, record in read(PROFILE, "records.json")["records"].items()
    }


def test_its_built_in_medal_times_are_kept_as_they_were_released():
    assert digest(physics_2_times()) == "4a3c0f685aa78b1e"


def test_a_lap_is_judged_by_the_medal_times_of_its_own_release():
    """0.3.0 gave gold on Sunny Coast in the Pip for 49.3 s."""
    key = "102e8c38e7b8b00e-0901a0b5447e564b-v2"
    with closing(Profile()) as profile:
        won = [profile.medals.won(key, Record("", "", lap_ms)) for lap_ms in (49_300, 49_301)]
    assert won == ["gold", "silver"]


def test_new_laps_meet_neither_its_records_nor_its_medal_times(profile, home):
    own, pip = load_track(str(home / "tracks" / "back-yard.toml")), car("hatchback")
    for road, driven in ((own, pip), (load_track("speedway", weather="rain"), car("muscle"))):
        assert not profile.medals.known(record_key(road, driven)) and not profile.records.get(road, driven).lap_ms
    assert profile.records.offer_lap(own, pip, 99_000) and len(profile.records.all) == len(MEDALS) + 1


def test_a_medal_won_today_outlives_the_next_physics_with_no_table(monkeypatch):
    key = record_key(track("tiny"), car("rally"))
    monkeypatch.setattr(medals_module, "built_in_times", lambda: {key: {"gold": 17.0, "silver": 18.0}})
    with closing(Profile()) as profile:
        profile.records.offer_lap(track("tiny"), car("rally"), 17_500)
    monkeypatch.setattr(medals_module, "built_in_times", dict)
    monkeypatch.setattr(records_module, "PHYSICS_VERSION", PHYSICS_VERSION + 1)
    with closing(Profile()) as profile:
        assert profile.medals.won(key, profile.records.all[key]) == "silver"


def test_its_ghosts_can_still_be_watched(profile):
    ghosts = {path: each for key, each in profile.records.all.items() if (path := profile.records.watchable_ghost(key))}
    assert len(ghosts) == 6
    for path, record in ghosts.items():
        assert Ghost(open_replay(path)).lap_time == record.lap_ms / 1000


def test_its_replay_plays_and_verify_says_why_it_cannot_be_confirmed():
    (path,) = PROFILE.glob("replays/*")
    replay = load_replay(path)
    verdict = verify(replay, replay.config())
    assert Ghost(open_replay(path)).lap_time == 16.568
    assert not verdict.holds and "physics version 2" in verdict.reason and "edited" not in verdict.reason


def test_stars_and_what_they_opened_carry_over(profile):
    progress, settings = profile.career.value, profile.settings.value
    stored = read(PROFILE, "career.json")["events"]
    assert as_json(progress)["events"] == {key: best | {"physics": 2} for key, best in stored.items()}
    assert total_stars(progress) == 9 and progress.stars("rookie-cup") == 3
    assert settings.paint in paints_won(progress) and settings.livery == liveries_won(progress)[-1] == "stripes"


@pytest.mark.parametrize(("stars", "kept"), [(1, (2, "0:31.091", 2)), (2, (2, "0:35.000", PHYSICS_VERSION))])
def test_an_old_best_stays_until_a_new_drive_earns_as_many_stars(home, stars, kept):
    shutil.copytree(PROFILE, home)
    with closing(Profile()) as profile:
        profile.career.change(lambda progress: progress.after("the-line", BestResult(stars, "0:35.000", -35.0)))
    with closing(Profile()) as profile:
        events = profile.career.value.events
    best = events["the-line"]
    assert (best.stars, best.figure, best.physics) == kept and best.attempts == 2
    assert events["braking"].physics == 2 and read(home, "career.json")["format"] == 2


def test_every_car_keeps_its_set_up(profile):
    """A set-up is stored by its car's digest, so retuning a car's file would lose it."""
    setups = [as_json(profile.settings.value.setup_of(car(name))) for name in CARS]
    assert setups == list(read(PROFILE, "settings.json")["setups"].values())


def test_its_season_carries_on(profile):
    (season,) = profile.seasons.value.unfinished()
    (stored,) = read(PROFILE, "championship.json")["seasons"].values()
    assert stored.items() <= as_json(season).items() and len(season.results) == 1
    player = season.next_race(track("forest"), profile.settings.value.with_setup_and_livery).entrants[0]
    assert (player.car.name, player.paint, player.setup.gearing) == ("Pip", "#8fe3c0", 1)
