"""Finding the player's recordings, and keeping the tracks that are made of them."""

import os
from contextlib import closing

import platformdirs
import pytest

from game.editor.model.saved_track import add_track
from game.saves import ride_files
from game.saves.storage import Storage
from tests.helpers import TINY
from tests.models.rides import zipped


@pytest.fixture
def downloads(tmp_path, monkeypatch):
    for name in ("downloads", "desktop", "documents"):
        monkeypatch.setattr(platformdirs, f"user_{name}_path", lambda name=name: tmp_path / name)
    monkeypatch.setattr(ride_files, "drives", lambda: [tmp_path / "watch"])
    return tmp_path / "downloads"


def write(path, content, modified=0):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    os.utime(path, (1e9 + modified, 1e9 + modified))
    return path


def test_recordings_are_told_from_other_downloads_and_the_latest_comes_first(downloads, tmp_path):
    wanted = [
        write(tmp_path / "watch" / "GARMIN" / "ACTIVITY" / "today.FIT", "", 6),
        write(downloads / "activity.zip", zipped({"1.fit": ""}), 5),
        write(tmp_path / "desktop" / "log.csv", "Time,Latitude,Longitude", 4),
        write(downloads / "friend.toml", TINY, 3),
        write(downloads / "ride.tcx.gz", "", 2),
        write(tmp_path / "tracks" / "long.gpx", "", 1),
    ]
    others = {
        "bank.csv": "date,platform,amount",
        "photos.zip": zipped({"a.jpg": ""}),
        "broken.zip": "?",
        "package.json": "{}",
        "._ride.gpx": "",
        "folder.gpx/inside.gpx": "",
    }
    for name, content in others.items():
        write(downloads / name, content)
    write(tmp_path / "tracks" / "mine.toml", TINY)
    assert [entry.path for entry in ride_files.recent_rides(tmp_path / "tracks")] == wanted


def test_browsing_shows_possible_tracks_and_then_folders(downloads):
    for name in ("a/inside.gpx", "notes.txt", "photo.jpg"):
        write(downloads / name, "")
    assert [entry.path.name for entry in ride_files.browse(downloads)] == ["notes.txt", "a"]
    assert ride_files.browse(downloads / "gone") == []


def test_bringing_a_ride_in_twice_keeps_one_track_and_replaces_no_other():
    with closing(Storage()) as storage:
        first = add_track(storage, "Ride", TINY)
        assert add_track(storage, "Ride", TINY) == first
        assert add_track(storage, "Ride", TINY + "# another\n") != first
    assert first.read_text() == TINY
