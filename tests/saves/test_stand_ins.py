"""Files that cannot be read for a time, and what is saved meanwhile."""

import errno
import json
import shutil
import sys
from contextlib import closing, contextmanager
from math import inf
from pathlib import Path

import pytest

from game.saves import storage
from game.saves.profile import Profile
from game.saves.settings import Settings
from input.bindings import DEFAULTS, Binding
from tests.helpers import SAMPLES, car, track, wait_for

from .runs import change, season


@contextmanager
def damaged(path):
    whole = path.read_bytes()
    path.write_bytes(whole[:-20])
    yield
    assert path.read_bytes() == whole[:-20]
    path.write_bytes(whole)


@contextmanager
def locked(path, times=inf, method="open"):
    """Makes a method of `Path` refuse `path`, as Windows refuses a file that another program has open."""
    real = getattr(Path, method)
    refusals = []

    def refuse(*arguments, **options):
        if path in arguments and len(refusals) < times:
            refusals.append(1)
            raise PermissionError(errno.EACCES, "Permission denied")
        return real(*arguments, **options)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Path, method, refuse)
        patch.setattr(storage, "RETRY_WAIT_SECONDS", (0, 0, 0))
        yield
    assert refusals


def drive(**results):
    """One whole run of the game, with a (lap, score) for each car. Returns all its records, and its notices."""
    with closing(Profile()) as profile:
        for name, (lap_ms, score) in results.items():
            profile.records.offer_score(track("tiny"), car(name), score)
            if lap_ms:
                profile.records.offer_lap(track("tiny"), car(name), lap_ms)
    records = {record.car: (record.lap_ms, record.score) for record in profile.records.all.values()}
    return records, " ".join(profile.storage.notices)


def names(home):
    return sorted(path.name for path in home.glob("records*.json"))


@pytest.mark.parametrize("trouble", [damaged, locked])
def test_records_set_meanwhile_are_merged_with_the_repaired_file(home, trouble):
    drive(rally=(900, 5), hatchback=(900, 50), racer=(800, 0))
    with trouble(home / "records.json"):
        said = drive(rally=(950, 70), hatchback=(850, 1), racer=(0, 9))[1]
        assert ("damaged" in said) == (trouble is damaged)
        assert drive(muscle=(700, 0))[0]["Pip"] == (850, 1) and names(home) == ["records-2.json", "records.json"]
    best = {"Marten": (900, 70), "Pip": (850, 50), "Kestrel": (800, 9), car("muscle").name: (700, 0)}
    assert drive() == (best, "records-2.json has been merged into records.json.")
    assert drive() == (best, "") and names(home) == ["records.json"]


def test_a_file_that_is_repaired_during_play_is_merged_at_the_next_save(home):
    drive(rally=(900, 0))
    with damaged(home / "records.json"):
        drive(hatchback=(800, 0))
        profile = Profile()
    with closing(profile):
        profile.records.offer_lap(track("tiny"), car("racer"), 700)
    assert names(home) == ["records.json"] and len(drive()[0]) == 3


def test_stand_ins_are_merged_whichever_are_repaired_or_deleted(home):
    drive(rally=(900, 0))
    (home / "records.json").write_text("{")
    drive(hatchback=(800, 0))
    with damaged(home / "records-2.json"):
        drive(racer=(700, 0))
        (home / "records.json").unlink()
        assert list(drive()[0]) == ["Kestrel"] and names(home) == ["records-2.json", "records.json"]
    assert sorted(drive()[0]) == ["Kestrel", "Pip"] and names(home) == ["records.json"]


def test_a_stand_in_from_0_2_0_is_merged_as_the_earlier_physics(home):
    drive(hatchback=(99_000, 0))
    shutil.copy(SAMPLES / "format-1" / "records.json", home / "records-2.json")
    drive()
    saved = json.loads((home / "records.json").read_text())["records"]
    assert [record["lap_ms"] for record in saved.values()] == [99_000, 21_500]


def test_a_merge_that_cannot_be_saved_keeps_the_stand_in(home):
    drive(rally=(900, 0))
    with damaged(home / "records.json"):
        drive(hatchback=(800, 0))
    with locked(home / "records.json", method="replace"):
        assert "Could not save" in drive()[1]
    assert len(drive()[0]) == 2


def test_a_file_that_can_be_read_but_never_written_loses_nothing(home):
    drive(rally=(900, 0))
    with locked(home / "records.json", method="replace"):
        drive(hatchback=(800, 0))
    assert len(drive()[0]) == 2 and names(home) == ["records.json"]


def test_settings_chosen_meanwhile_win_and_the_others_come_back(home):
    first, second = Binding("key", "1"), Binding("key", "2")
    left, right, pad = DEFAULTS["brake"]
    change(home, miles=True, laps=5, rebound={"brake": (first, right, pad), "jump": (None, None, None)})
    with damaged(home / "settings.json"):
        change(home, laps=9, camera="far", rebound={"brake": (left, second, pad)})
    rebound = {"brake": (first, second, pad), "jump": (None, None, None)}
    assert change(home)[0] == Settings(miles=True, laps=9, camera="far", rebound=rebound)
    change(home, laps=3)
    assert change(home)[0].laps == 3


def test_the_seasons_of_both_files_are_kept(home):
    def run(*seasons):
        with closing(Profile()) as profile:
            for each in seasons:
                profile.save_season(each)
        return {key: len(each.results) for key, each in profile.seasons.value.seasons.items()}

    run(season("rally", 6), season("racer", 3))
    with damaged(home / "championship.json"):
        run(season("racer", 1), season("muscle", 6), season("hatchback", 2))
    assert list(run().items()) == [("hatchback", 2), ("muscle", 6), ("racer", 3), ("rally", 6)]


def test_the_autopilot_laps_of_both_files_are_kept(home):
    home.mkdir()
    (home / "medals.json").write_text('{"seconds": {"a": 1.5}}')
    (home / "medals-2.json").write_text('{"seconds": {"b": 2.5}}')
    Profile().close()
    assert json.loads((home / "medals.json").read_text())["seconds"] == {"a": 1.5, "b": 2.5}


@pytest.mark.parametrize("method", ["open", "replace"])
def test_a_moments_lock_goes_unnoticed(home, method):
    drive(rally=(900, 0))
    with locked(home / "records.json", 2, method):
        assert drive(hatchback=(800, 0)) == ({"Marten": (900, 0), "Pip": (800, 0)}, "")
    assert len(drive()[0]) == 2 and names(home) == ["records.json"]


def test_a_file_that_is_locked_at_the_start_is_taken_up_once_it_is_free(home):
    drive(rally=(900, 0))
    with locked(home / "records.json"):
        profile = Profile()
        profile.records.offer_lap(track("tiny"), car("rally"), 950)
        wait_for(lambda: "Could not save" in profile.storage.notices[-1])
    profile.close()
    assert profile.records.get(track("tiny"), car("rally")).lap_ms == 900
    assert names(home) == ["records.json"] and "damaged" not in " ".join(profile.storage.notices)


@pytest.mark.skipif(sys.platform == "win32", reason="links need a privilege there")
def test_a_link_to_a_drive_that_is_away_stays_and_gets_the_records_later(home, tmp_path):
    home.mkdir()
    (home / "records.json").symlink_to(tmp_path / "drive" / "records.json")
    drive(rally=(900, 0))
    (tmp_path / "drive").mkdir()
    drive()
    assert (home / "records.json").is_symlink() and "Marten" in (tmp_path / "drive" / "records.json").read_text()
