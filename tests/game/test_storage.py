import errno
import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from game.saves.championship import Season
from game.saves.medals import Medals, medal_won
from game.saves.records import Records
from game.saves.settings import Settings
from game.saves.storage import Document, Storage
from input.bindings import DEFAULTS, Binding
from models.catalogue import CIRCUITS
from tests.helpers import ROOT, SAMPLES, car, track, wait_for


def change(home, **changes):
    """One whole run of the game. Returns the settings it ended with, and what it told the player."""
    with closing(Storage()) as storage:
        document = Document(storage, home / "settings.json", Settings)
        if changes:
            document.change(lambda settings: replace(settings, **changes))
    return document.value, list(storage.notices)


def test_a_change_is_there_at_the_next_start(home):
    pedal = (None, None, Binding("axis", "#2", 1.0, -1.0, "Pedals"))
    change(home, miles=True, rebound={"brake": pedal})
    settings, notices = change(home)
    assert settings.miles and settings.bindings == {**DEFAULTS, "brake": pedal} and not notices


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (b'{"miles": tr', "damaged"),
        (b"", "damaged"),
        (b"\xff\xfe{", "not UTF-8"),
        (b'{"volume": 7}', "volume"),
        (b'{"format": 2}', "newer version"),
        (b'{"a":' + b"[" * 10**5, "damaged"),
    ],
    ids=range(6),
)
def test_an_unreadable_file_is_kept_and_reported_and_saving_goes_on(home, content, said):
    home.mkdir()
    (home / "settings.json").write_bytes(content)
    assert said in change(home, laps=5)[1][0]
    assert change(home)[0].laps == 5 and (home / "settings.json").read_bytes() == content


@given(
    st.dictionaries(
        st.sampled_from(Settings.__struct_fields__),
        st.none() | st.booleans() | st.floats() | st.integers() | st.text(),
        max_size=2,
    )
)
def test_any_settings_file_gives_usable_settings(home, content):
    home.mkdir(exist_ok=True)
    (home / "settings.json").write_text(json.dumps(content))
    settings = change(home)[0]
    assert 0 <= settings.response(0.7) <= 1 and settings.bindings.keys() == DEFAULTS.keys()


@pytest.mark.parametrize("failure", [errno.ENOSPC, errno.EROFS])
def test_a_failing_disk_loses_nothing_and_the_change_is_saved_later(home, monkeypatch, failure):
    def fail(_):
        raise OSError(failure, os.strerror(failure))

    change(home, laps=5)
    with closing(Storage()) as storage:
        document = Document(storage, home / "settings.json", Settings)
        with monkeypatch.context() as broken:
            broken.setattr(os, "fsync", fail)
            document.change(lambda settings: replace(settings, miles=True))
            assert os.strerror(failure) in wait_for(lambda: storage.notices)[0]
        assert document.value.miles and change(home)[0] == Settings(laps=5) and not list(home.glob("*.partial"))
        document.change(lambda settings: replace(settings, rivals=3))
    assert change(home)[0] == Settings(laps=5, miles=True, rivals=3)


SCORER = """
import sys
from types import SimpleNamespace as Thing
from game.saves.records import Records
from game.saves.storage import Storage
storage = Storage()
records = Records(storage)
for number in range(int(sys.argv[2])):
    records.offer_lap(Thing(name="T", digest=f"{sys.argv[1]}{number}"), Thing(name="C", digest="c"), 1000)
    __import__("time").sleep(0.002)
storage.close()
"""


def test_two_copies_at_once_keep_each_others_records():
    games = [subprocess.Popen([sys.executable, "-c", SCORER, name, "60"], cwd=ROOT) for name in "ab"]
    assert [game.wait() for game in games] == [0, 0]
    assert len(Records(Storage()).all) == 120


def test_a_kill_while_saving_loses_nothing_already_saved():
    kept = 0
    for attempt in range(4):
        with subprocess.Popen([sys.executable, "-c", SCORER, f"{attempt}-", "100000"], cwd=ROOT) as game:
            saved = wait_for(lambda: (count := len(Records(Storage()).all)) > kept and count)  # noqa: B023
            time.sleep(0.003 * attempt)
            game.kill()
        storage = Storage()
        kept = len(Records(storage).all)
        assert kept >= saved and not storage.notices


def test_only_a_better_lap_is_a_record_and_each_pairing_has_its_own():
    with closing(Storage()) as storage:
        records = Records(storage)
        assert [records.offer_lap(track("tiny"), car("rally"), time) for time in (900, 901, 900, 899)] == [
            True,
            False,
            False,
            True,
        ]
        assert (
            records.offer_lap(track("tiny"), car("racer"), 5000)
            and records.get(track("tiny"), car("rally")).lap_ms == 899
        )


def test_saved_data_of_format_1_still_opens_whole(home):
    shutil.copytree(SAMPLES / "format-1", home)
    with closing(Storage()) as storage:
        settings = Document(storage, home / "settings.json", Settings).value
        season = Document(storage, home / "championship.json", Season).value
        records, medals = Records(storage), Medals(storage)
    assert not storage.notices
    assert (settings.camera, settings.dead_zone, settings.bindings["brake"][2].rest) == ("far", 0.2, 1.0)
    assert season.standings()[0] == (0, 10) and season.next_race(track("tiny")).entrants[0].car.name == "Marten"
    assert records.get(track("tiny"), car("hatchback")).lap_ms == 21_500
    assert medals._laps.value.seconds


def test_a_season_adds_up_and_saving_a_round_twice_counts_it_once():
    season = Season(car=car("rally").source.text)
    for index in range(len(CIRCUITS)):
        assert not season.over
        season = season.with_result(index, list(range(8))[::-1]).with_result(
            index, [index % 2, 1 - index % 2, *range(2, 8)]
        )
    assert season.over and season.standings()[:3] == [(0, 54), (1, 54), (2, 36)]


def test_two_copies_that_each_begin_a_season_keep_both(home):
    order, mine, theirs = list(range(8)), *(Season(car=car(name).source.text, key=name) for name in ("rally", "racer"))

    def save(season):
        with closing(Storage()) as storage:
            Document(storage, home / "championship.json", Season).change(lambda saved: saved.saving(season))
        return Document(Storage(), home / "championship.json", Season).value.unfinished()

    mine = mine.with_result(0, order)
    assert [save(mine), save(theirs)] == [[mine], [theirs, mine]]
    further = mine.with_result(1, order[::-1])
    assert save(further) == save(mine) == [further, theirs]
    assert save(Season(key=mine.key)) == [theirs]


def test_medals_come_from_a_real_lap_without_waiting_and_are_cached():
    with closing(Storage()) as storage, closing(Medals(storage)) as medals:
        assert medals.times(track("tiny"), car("rally")) == {}
        times = wait_for(lambda: medals.times(track("tiny"), car("rally")), 60)
    assert 12 < times["gold"] < times["silver"] < times["bronze"] < 30
    assert [medal_won(times, lap) for lap in (0, times["gold"], times["gold"] + 0.01, 99)] == [
        None,
        "gold",
        "silver",
        None,
    ]
    assert Medals(Storage()).times(track("tiny"), car("rally")) == times
