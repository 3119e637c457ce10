import errno
import os
import subprocess
import sys
import time
from contextlib import closing

import pytest
from msgspec.structs import replace

from game.saves.document import Document
from game.saves.records import Records
from game.saves.settings import Settings
from game.saves.storage import Storage
from input.bindings import DEFAULTS, Binding
from tests.helpers import ROOT, wait_for

from .runs import change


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
        (b"[]", "damaged"),
        (b'{"volume": NaN}', "damaged"),
        (b'{"format": 99}', "newer version"),
        (b'{"a":' + b"[" * 10**5, "damaged"),
    ],
    ids=range(7),
)
def test_an_unreadable_file_is_kept_and_reported_and_saving_goes_on(home, content, said):
    home.mkdir()
    (home / "settings.json").write_bytes(content)
    assert said in change(home, laps=5)[1][0]
    assert change(home)[0].laps == 5 and (home / "settings.json").read_bytes() == content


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
