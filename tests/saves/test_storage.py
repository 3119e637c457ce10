import os
import stat
import sys
import time
from contextlib import closing
from uuid import uuid4

import pytest

from game.saves.records import Records
from game.saves.storage import Storage, write_atomically
from tests.helpers import car, run_python, track

needs_links = pytest.mark.skipif(sys.platform == "win32", reason="links need a privilege there")


def age(path):
    os.utime(path, (time.time() - 3600,) * 2)
    return path


@needs_links
@pytest.mark.parametrize("exists", [True, False])
def test_a_link_is_written_through(tmp_path, exists):
    (tmp_path / "synced").mkdir()
    real, link = tmp_path / "synced" / "real", tmp_path / "link"
    if exists:
        real.write_bytes(b"old")
        real.chmod(0o600)
    link.symlink_to("synced/real")
    write_atomically(link, b"new")
    assert link.is_symlink() and real.read_bytes() == b"new"
    assert not exists or stat.S_IMODE(real.stat().st_mode) == 0o600


@needs_links
def test_linked_records_stay_linked(home, tmp_path):
    home.mkdir()
    (tmp_path / "shared.json").write_text("{}")
    (home / "records.json").symlink_to(tmp_path / "shared.json")
    with closing(Storage()) as storage:
        Records(storage).offer_lap(track("tiny"), car("rally"), 12345)
    assert (home / "records.json").is_symlink() and "12345" in (tmp_path / "shared.json").read_text()


@pytest.mark.parametrize("folder", [".", "ghosts", "replays"])
def test_what_a_killed_write_left_is_cleared_at_a_later_start(home, folder):
    run_python(
        "import os, pathlib; from game.saves.storage import write_atomically; os.fsync = os._exit;"
        f"write_atomically(pathlib.Path({str(home / folder / 'file')!r}), b'half')"
    )
    (left,) = map(age, (home / folder).iterdir())
    (someone_elses := left.with_name(".download.partial")).touch()
    age(someone_elses)
    Storage().close()
    assert list((home / folder).iterdir()) == [someone_elses]


def test_a_write_clears_its_own_folder_wherever_that_is(tmp_path):
    (left := tmp_path / f".{uuid4().hex}.partial").touch()
    age(left)
    write_atomically(tmp_path / "file", b"new")
    assert not left.exists()


@pytest.mark.parametrize("slept", [False, True])
def test_a_copy_that_starts_during_a_write_does_it_no_harm(home, monkeypatch, slept):
    def start_another_copy(_):
        monkeypatch.setattr(os, "fsync", real_fsync)
        (partial,) = home.iterdir()
        if slept:
            age(partial)
        Storage().close()
        assert slept or partial.exists()

    real_fsync = os.fsync
    monkeypatch.setattr(os, "fsync", start_another_copy)
    write_atomically(home / "file", b"whole")
    assert [path.read_bytes() for path in home.iterdir()] == [b"whole"]
