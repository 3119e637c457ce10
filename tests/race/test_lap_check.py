"""The check of a saved lap, which leaderboards make, and `verify` too when a replay is from another kind of computer.

The samples from other platforms are of use only with the physics and the evidence that they were made with. After a
change to either, make each again on its own platform with `python -m tests.race.test_lap_check NAME`.
"""

import sys
from contextlib import closing
from functools import cache
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from benchmarks.online.lap_checks import CHEAT, CHEATS
from benchmarks.saved_laps import PEOPLE, counted_ghosts, record, refusal_of_a_drive, refusal_of_a_lap
from game.cli.commands import main
from game.drivers.key_driver import KeyDriver
from game.drivers.skill import AUTOPILOT
from game.race.modes import TIME_TRIAL
from game.replay.file import encode, load_replay
from game.replay.lap_check import LapRefusedError, check_lap
from game.replay.making import make_replay, pack_pose_array
from game.replay.recording import RecordedRace, Recording
from game.replay.verify import verify
from models.cars.spec import CARS
from models.catalogue import ROADS, load_track
from physics.settings import TICK_RATE
from tests.helpers import drive, drive_until, race_config, track

FOREIGN = Path(__file__).parent / "foreign"


@cache
def novice_drive():
    return record(track("tiny"), "muscle", PEOPLE["novice"](1), damage="full")


@cache
def ghost():
    return make_replay(novice_drive(), 0)


def with_driver(replay, **changes):
    return replace(replay, drivers=[replace(replay.drivers[0], **changes)])


def with_last_split(replay, by):
    *earlier, last = replay.drivers[0].splits
    return with_driver(replay, splits=[*earlier, last + by])


def with_poses_moved(replay):
    poses = replay.pose_array()
    poses[100:110, 0, 0] += 0.5
    return replace(replay, poses=pack_pose_array(poses))


def with_lighter_car(replay):
    text = replay.cars[0].text
    return replace(replay, cars=[replace(replay.cars[0], text=text.replace("mass_kg = 1520", "mass_kg = 1470"))])


def test_a_lap_counts_with_its_own_time():
    assert check_lap(ghost()).milliseconds == novice_drive().whole_laps()[0]


@pytest.mark.parametrize("platform", ["linux-x86", "windows-x86"])
def test_a_lap_from_another_platform_counts(platform):
    replay = load_replay(FOREIGN / f"{platform}.tandem")
    assert check_lap(replay).milliseconds == replay.drivers[0].splits[2]


def test_verify_confirms_a_lap_from_another_platform_and_not_one_that_is_quicker_than_it_was(tmp_path, capsys):
    path = FOREIGN / "windows-x86.tandem"
    assert main(["verify", str(path)]) == 0 and "Tester (" in capsys.readouterr().out
    (tmp_path / "quicker.tandem").write_bytes(encode(with_last_split(load_replay(path), -10)))
    assert main(["verify", str(tmp_path / "quicker.tandem")]) == 1


EDITS = {
    "a time": (lambda replay: with_last_split(replay, -5), "split time"),
    "the poses": (with_poses_moved, "pictures"),
    "the controls": (lambda replay: with_driver(replay, controls=b""), "does not hold"),
    "the car": (with_lighter_car, "does not hold"),
    "no evidence": (lambda replay: replace(replay, windows=b""), "ghost alone"),
    "a rewind": (lambda replay: replace(replay, rewinds=(992,)), "rewind"),
    "the autopilot": (lambda replay: with_driver(replay, skill=AUTOPILOT), "computer drove"),
    "other physics": (lambda replay: replace(replay, physics=2), "handle differently"),
}


@pytest.mark.parametrize("edit", EDITS)
def test_a_lap_that_may_not_count_is_refused_with_the_reason(edit):
    change, reason = EDITS[edit]
    with pytest.raises(LapRefusedError, match=reason):
        check_lap(change(ghost()), track("tiny"))


@pytest.mark.soak
@given(st.sampled_from(["windows", "window_changes"]), st.floats(0, 1, exclude_max=True), st.binary(max_size=40))
@settings(max_examples=40)
def test_damaged_evidence_gives_a_refusal_or_the_true_time(part, share, noise):
    data = getattr(ghost(), part)
    at = int(share * len(data))
    damaged = replace(ghost(), **{part: (data[:at] + noise + data[at + len(noise) :])[: len(data)]})
    assert (
        refusal_of_a_lap(damaged, track("tiny"))
        or check_lap(damaged, track("tiny")).milliseconds == novice_drive().whole_laps()[0]
    )


@pytest.mark.soak
def test_the_lap_after_a_rewind_counts_and_the_rewind_cannot_be_hidden():
    recording = Recording(race_config(skill=None, mode=TIME_TRIAL), [0])
    with closing(RecordedRace(recording)) as race:
        race.set_driver(0, KeyDriver(race.on_road[0]))
        drive(race, 4)
        drive_until(race, lambda: race.simulation.ticks % 32 == 0)
        saved = race.save()
        drive(race, 2)
        race.restore(saved)
        drive_until(race, lambda: len(race.on_road[0].splits) == 6)
        drive(race, 32 / TICK_RATE)
    first, second = (make_replay(recording, lap) for lap in (0, 1))
    assert check_lap(second).milliseconds == second.drivers[0].splits[5] - second.drivers[0].splits[2]
    assert "has a rewind" in refusal_of_a_lap(first, track("tiny"))
    assert "hides a rewind" in refusal_of_a_lap(replace(first, rewinds=()), track("tiny"))


@pytest.mark.soak
def test_a_sector_that_ends_far_off_the_road_holds():
    road = load_track("ridges", weather="rain")
    (lap,) = counted_ghosts(record(road, "muscle", PEOPLE["pad"](8)))
    assert refusal_of_a_lap(lap, road) == ""


@pytest.mark.soak
@pytest.mark.parametrize("kind", PEOPLE)
@pytest.mark.parametrize("road", ROADS)
def test_no_honest_drive_is_refused(road, kind):
    turn = ROADS.index(road) + list(PEOPLE).index(kind)
    recording = record(track(road), CARS[turn % len(CARS)], PEOPLE[kind](turn), laps=2, damage="full")
    assert refusal_of_a_drive(make_replay(recording), track(road)) == ""
    assert not any(refusal_of_a_lap(lap, track(road)) for lap in counted_ghosts(recording))


@pytest.mark.soak
@pytest.mark.parametrize("cheat", CHEATS)
@pytest.mark.parametrize("road", ROADS)
def test_a_cheating_car_is_refused_whatever_platform_it_claims(road, cheat):
    replay = make_replay(record(track(road), "hatchback", None, tamper=CHEATS[cheat](CHEAT)), 0)
    assert refusal_of_a_lap(replay, track(road))
    foreign = replace(replay, platform="amiga")
    assert not verify(foreign, foreign.config(track(road))).holds


if __name__ == "__main__":
    FOREIGN.mkdir(exist_ok=True)
    (FOREIGN / f"{sys.argv[1]}.tandem").write_bytes(encode(ghost()))
