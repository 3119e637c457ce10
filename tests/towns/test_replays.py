"""Replays and ghosts in a town. None depends on the town's own file."""

from contextlib import closing
from functools import cache

import pytest

from game.drivers.skill import AUTOPILOT
from game.online.server.boards.examination import ghost_alone
from game.race.config import RaceConfig
from game.race.entrant import Entrant
from game.race.modes import TIME_TRIAL
from game.replay.file import decode, encode, file_to_share
from game.replay.making import make_replay
from game.replay.playback import open_ghost
from game.replay.recording import RecordedRace, Recording
from game.replay.verify import verify
from game.saves.records import Records, record_key
from game.saves.storage import Storage
from models.catalogue import build_track
from models.formats.files import FileError
from models.towns.parts import town_parts
from tests.helpers import car, drive_until

from .maps import hamlet
from .places import routed

CAR = car("hatchback")


@cache
def recorded_lap(route="North"):
    source = routed(hamlet().source, route)
    track = build_track(source._replace(name="/home/ada/my street.town", text=f"# my secret\n{source.text}"))
    recording = Recording(RaceConfig(track, [Entrant("Ada", CAR, "#ffffff", skill=AUTOPILOT)], TIME_TRIAL, 1), [0])
    with closing(RecordedRace(recording)) as race:
        drive_until(race, recording.whole_laps)
    return recording


@pytest.fixture
def kept():
    """The records, with a ghost on one route, and that ghost's file."""
    with closing(Storage()) as storage:
        records = Records(storage)
        records.keep_ghost(recorded_lap(), 0, lambda ghost: None)
        storage.wait()
        (path,) = records.ghost_files(record_key(recorded_lap().config.track, CAR))
        yield storage, records, path


def test_a_replay_holds_its_town_and_route_but_no_path_or_comment():
    replay = decode(encode(make_replay(recorded_lap())), "lap")
    assert replay.config().track.digest == recorded_lap().config.track.digest
    assert "ada" not in replay.track.name
    assert "secret" not in replay.track.text


@pytest.mark.soak
def test_a_replay_in_a_town_verifies():
    replay = decode(encode(make_replay(recorded_lap())), "lap")
    assert verify(replay, replay.config()).holds


def test_a_ghost_opens_by_itself_and_is_sent_with_its_town(kept):
    _, _, path = kept
    track = recorded_lap().config.track
    assert open_ghost(path).track.digest == track.digest
    assert decode(file_to_share(path), "sent").config().track.digest == track.digest


@pytest.mark.soak
def test_the_ghosts_of_one_town_share_one_copy_of_it(kept):
    storage, records, _ = kept
    records.keep_ghost(recorded_lap("West"), 0, lambda ghost: None)
    storage.wait()
    (copy,) = (storage.ghosts / "towns").iterdir()
    ghosts = list(storage.ghosts.glob("*.tandem"))
    assert len(ghosts) == 2
    assert all(len(file_to_share(path)) - path.stat().st_size > 0.9 * copy.stat().st_size for path in ghosts)


def test_a_ghost_whose_copy_of_the_town_is_damaged_still_races_and_says_why_it_cannot_be_watched(kept):
    storage, records, path = kept
    (copy,) = (storage.ghosts / "towns").iterdir()
    copy.write_bytes(b"damaged")
    assert records.best_ghost(recorded_lap().config.track, CAR).lap_time > 10.0
    with pytest.raises(FileError, match="town is missing"):
        open_ghost(path)


def test_a_leaderboard_does_not_keep_the_town():
    track = recorded_lap().config.track
    ghost = encode(ghost_alone(make_replay(recorded_lap(), 0), CAR))
    assert len(decode(ghost, "ghost").track.text) < 0.1 * len(town_parts(track.source).data)
    assert decode(ghost, "ghost").config(track).track is track
