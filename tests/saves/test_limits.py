"""The game never writes what it cannot read."""

import zlib
from contextlib import closing

import msgspec
import pytest
from msgspec.structs import replace

from game.replay import file as replay_file
from game.replay.file import encode, load_replay
from game.saves import json_file
from game.saves.profile import Profile
from models.formats import files
from models.formats.files import FileError, Source
from models.tracks.reading import parse_track
from tests.helpers import FAULTS

from .runs import driven_laps, season


def test_a_replay_on_a_large_table_opens_and_so_does_one_from_before(tmp_path):
    old = load_replay(FAULTS / "home-street-0.3.0.tandem")
    large = replace(old, track=replace(old.track, text=old.track.text + f"# {'padding ' * 999}\n" * 320))
    assert len(large.track.text) > 2_500_000
    for content in (encode(large), b"Tandem replay 2\n" + zlib.compress(msgspec.msgpack.encode(large))):
        (tmp_path / "run.tandem").write_bytes(content)
        assert load_replay(tmp_path / "run.tandem").config().track.digest == old.config().track.digest


@pytest.mark.parametrize("limit", ["MAX_FILE_BYTES", "MAX_UNPACKED_BYTES"])
def test_a_replay_or_a_ghost_that_would_be_too_large_is_refused(home, monkeypatch, limit):
    monkeypatch.setattr(replay_file, limit, 1000)
    with closing(Profile()) as profile:
        profile.records.save_replay(driven_laps())
        profile.records.keep_ghost(driven_laps(), 0, lambda ghost: None)
    assert ["too long for a replay" in notice for notice in profile.storage.notices] == [True, True]
    assert not list(home.rglob("*.tandem"))


def test_a_document_that_would_be_too_large_stays_as_it_was(monkeypatch):
    with closing(Profile()) as profile:
        profile.save_season(season("rally"))
    monkeypatch.setattr(json_file, "MAX_BYTES", (profile.storage.data / "championship.json").stat().st_size)
    with closing(Profile()) as profile:
        profile.save_season(season("racer"))
    assert "Could not save championship.json: it would take" in profile.storage.notices[0]
    with closing(Profile()) as profile:
        assert list(profile.seasons.value.seasons) == ["rally"] and not profile.storage.notices


@pytest.mark.parametrize(
    "text",
    [f"a = [{'1,' * (files.MAX_VALUES + 1)}]", "[a.b.c.d]\n" * (files.MAX_TABLES // 3)],
    ids=["values", "tables"],
)
def test_toml_that_is_small_enough_but_would_be_slow_is_refused(text):
    with pytest.raises(FileError, match="than the limit of"):
        parse_track(Source("a.toml", text))
