import unicodedata
import zlib
from contextlib import closing
from dataclasses import replace as replace_field

import msgspec
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from game.drivers.key_driver import KeyDriver
from game.race.laps import lap_times
from game.race.modes import TIME_TRIAL
from game.replay import file as replay_file
from game.replay.file import decode, encode, load_replay
from game.replay.making import make_replay, pack_pose_array
from game.replay.playback import Ghost, Playback
from game.replay.recording import RecordedRace, Recording
from game.replay.verify import verify
from game.session.local import LiveRace
from models.formats.files import FileError, Source
from models.tracks.circuit import Circuit
from physics.bullet_step import BULLET_LOCK
from physics.chassis import Chassis
from physics.settings import DT, TICK_RATE, Place
from tests.helpers import SAMPLES, TINY, drive, drive_until, race_config

SAMPLE = SAMPLES / "format-1" / "race.tandem"


class TremblingStick(KeyDriver):
    """It also asks for one reset, after 3 s."""

    def __init__(self, racer):
        super().__init__(racer)
        self._rng = np.random.default_rng(0)

    def controls(self, tick):
        asked = super().controls(tick)
        return asked._replace(steer=0.97 * asked.steer + self._rng.normal(0, 0.01), resets=tick > 3 * TICK_RATE)


@pytest.fixture(scope="module")
def driven():
    """Two laps against a rival, with a stick that trembles on every tick: the worst case for size."""
    planned = replace_field(
        race_config(skill=None, rivals=1, laps=2, countdown=100),
        track=Circuit(Source("/home/somebody/tiny.toml", TINY)),
    )
    recording, truth = Recording(planned, [0]), {}
    with closing(RecordedRace(recording)) as race:

        def note_truth():
            if race.simulation.ticks % 101 == 0:
                truth[race.time] = race.simulation.car_states()

        race.set_driver(0, TremblingStick(race.on_road[0]))
        drive_until(race, lambda: 0 < race.racers[0].finish < race.time - 1, watch=note_truth)
    return planned, recording, make_replay(recording), truth


def reopened(replay, folder):
    (folder / "run.tandem").write_bytes(encode(replay))
    return load_replay(folder / "run.tandem")


def test_it_is_small_and_tells_nothing_of_its_maker(driven):
    replay = driven[2]
    content = encode(replay)
    assert len(content) / (replay.last_tick / TICK_RATE / 60) < 50_000  # A minute's limit for one car covers both.
    assert b"somebody" not in zlib.decompress(content.split(b"\n", 1)[1])


def test_poses_that_are_read_can_be_packed_again(driven):
    assert pack_pose_array(driven[2].pose_array()) == driven[2].poses


def test_watching_shows_what_happened(driven, tmp_path):
    replay = reopened(driven[2], tmp_path)
    playback = Playback(replay, replay.config())
    # The reset at 3 s is a jump, which the poses cannot follow exactly.
    moments = {time: states for time, states in driven[3].items() if abs(time - 3) > 0.1 and time <= playback.end}
    assert len(moments) > 80
    for time, states in moments.items():
        for shown, true in zip(playback.at(time)[0], states, strict=True):
            assert shown[:3] == pytest.approx(true[:3], abs=0.03) and abs(np.dot(shown[3:7], true[3:7])) > 0.998


def test_verify_confirms_a_whole_run_and_a_single_lap(driven, tmp_path):
    _, recording, whole, _ = driven
    for replay in (whole, make_replay(recording, lap=0)):
        replay = reopened(replay, tmp_path)
        assert verify(replay, replay.config()).holds


def faster(replay):
    splits = replay.drivers[0].splits
    return replace(
        replay, drivers=[replace(replay.drivers[0], splits=[*splits[:-1], splits[-1] - 1]), replay.drivers[1]]
    )


EDITS = {
    "a time": faster,
    "a pose": lambda replay: replace(
        replay, poses=replay.poses[:50] + bytes([replay.poses[50] ^ 2]) + replay.poses[51:]
    ),
    "the controls": lambda replay: replace(
        replay, drivers=[replace(replay.drivers[0], controls=b""), replay.drivers[1]]
    ),
    "the car": lambda replay: replace(
        replay, cars=[replace(replay.cars[0], text=replay.cars[0].text.replace("1120", "1100"))]
    ),
}


@pytest.mark.parametrize("edit", EDITS)
def test_verify_rejects_an_edit(driven, edit):
    edited = EDITS[edit](driven[2])
    verdict = verify(edited, edited.config())
    assert not verdict.holds and "edited" in verdict.reason


@pytest.mark.parametrize(
    ("change", "said"),
    [({"physics": 99}, "physics version 99"), ({"platform": "amiga", "windows": b""}, "another platform (amiga")],
)
def test_verify_says_when_it_cannot_know(driven, change, said):
    foreign = replace(faster(driven[2]), **change)
    verdict = verify(foreign, foreign.config())
    assert not verdict.holds and said in verdict.reason


def test_the_ghost_is_the_best_lap_and_level_with_itself(driven):
    planned, recording, _, _ = driven
    ghost = Ghost(Playback(make_replay(recording, lap=1), planned))
    assert ghost.lap_time == lap_times(recording.splits[0])[1] / 1000 == Ghost(Playback(driven[2], planned)).lap_time
    assert ghost.at(0).x == pytest.approx(0, abs=0.05) and ghost.at(ghost.lap_time).x == pytest.approx(0, abs=0.05)
    assert ghost.delta(ghost.splits[0] + 0.5, planned.track.length / 3) == pytest.approx(0.5, abs=0.02)


def test_a_replay_of_format_1_still_opens():
    replay = load_replay(SAMPLE)
    playback = Playback(replay, replay.config())
    assert playback.config.track.name == "Tiny" and len(playback.config.entrants) == 2
    assert (
        Ghost(playback).lap_time == pytest.approx(20, abs=5)
        and playback.at(playback.end)[1][0] > playback.config.track.length
    )


HOSTILE = {
    "not a Tandem replay": lambda: b"PK\x03\x04",
    "needs a newer version": lambda: b"Tandem replay %d\n" % (replay_file.FORMAT + 1),
    "cut short": lambda: SAMPLE.read_bytes()[:-9],
    "unpacks to more than": lambda: b"Tandem replay 1\n" + zlib.compress(bytes(2_000_000)),
    "larger than": lambda: b"Tandem replay 1\n" + bytes(200_000),
    "damaged": lambda: b"Tandem replay 1\n" + zlib.compress(b"\x81\xa5track" + b"\x91" * 500_000),
}


@pytest.mark.parametrize("complaint", HOSTILE)
def test_hostile_files_are_refused(tmp_path, monkeypatch, complaint):
    monkeypatch.setattr(replay_file, "MAX_UNPACKED_BYTES", 1_000_000)
    monkeypatch.setattr(replay_file, "MAX_FILE_BYTES", 100_000)
    (tmp_path / "x").write_bytes(HOSTILE[complaint]())
    with pytest.raises(FileError, match=complaint):
        load_replay(tmp_path / "x")


def test_a_caller_may_lower_the_limit_on_what_is_unpacked():
    content = SAMPLE.read_bytes()
    assert decode(content, "the lap") == load_replay(SAMPLE)
    with pytest.raises(FileError, match=r"the lap: unpacks to more than the limit of 0\.01 MB"):
        decode(content, "the lap", 10_000)


def test_a_replay_with_any_field_changed_plays_or_is_refused(tmp_path):
    original = zlib.decompress(SAMPLE.read_bytes().split(b"\n", 1)[1])
    outcomes = set()

    def plays(content):
        (tmp_path / "fuzzed").write_bytes(b"Tandem replay 1\n" + zlib.compress(msgspec.msgpack.encode(content)))
        try:
            replay = load_replay(tmp_path / "fuzzed")
            playback = Playback(replay, replay.config())
        except FileError:
            return False
        assert np.isfinite(playback.at(5.0)[0]).all()
        assert "Cc" not in map(unicodedata.category, playback.config.track.name + playback.config.entrants[0].name)
        return True

    @given(st.data())
    def change_a_field(data):
        content = msgspec.msgpack.decode(original)
        table = data.draw(st.sampled_from([content, content["track"], content["drivers"][0]]))
        key = data.draw(st.sampled_from(sorted(table)))
        table[key] = data.draw(
            st.none() | st.integers(-9, 2**40) | st.text() | st.binary() | st.lists(st.integers(0, 10**5))
        )
        outcomes.add(plays(content))

    change_a_field()
    assert outcomes == {True, False}

    # These have no reason to be refused, so they reach the checks on what is played.
    sample = msgspec.msgpack.decode(original)
    assert plays(sample | {"track": sample["track"] | {"name": "\x1b[2J\x07.toml"}})
    for seed in range(10):
        assert plays(sample | {"poses": np.random.default_rng(seed).bytes(len(sample["poses"]))})


@pytest.mark.parametrize("countdown", [0, 5, 10])  # Each puts the lap's end elsewhere between two poses.
def test_leaving_on_the_very_tick_of_a_lap_still_leaves_its_ghost(countdown):
    planned = race_config(skill=None, mode=TIME_TRIAL, countdown=countdown)
    recording = Recording(planned, [0])
    with closing(LiveRace(recording)) as race:
        race.set_driver(0, KeyDriver(race.on_road[0]))
        drive_until(race, lambda: lap_times(recording.splits[0]))
        laps = lap_times(recording.splits[0])
        assert recording.whole_laps() == []
    replay = make_replay(recording, 0)
    assert recording.whole_laps() == laps and Ghost(Playback(replay, planned)).lap_time == laps[0] / 1000
    assert verify(replay, planned).holds


def test_recording_a_flying_car_casts_its_ray_under_the_lock(monkeypatch):
    held, altitude = [], Chassis.altitude
    monkeypatch.setattr(Chassis, "altitude", lambda *args: held.append(BULLET_LOCK._is_owned()) or altitude(*args))
    with closing(RecordedRace(Recording(race_config(), [0]))) as race:
        race.simulation.place(0, Place((0, 0, 9)))
        drive(race, 40 * DT)
    assert len(held) >= 2 and all(held)
