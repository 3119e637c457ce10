from contextlib import closing

import pytest
from msgspec.structs import replace

from game.drivers.key_driver import KeyDriver
from game.race.modes import TIME_TRIAL
from game.replay.lap_check import LapRefusedError, check_lap
from game.replay.making import make_replay
from game.replay.recording import RecordedRace, Recording
from tests.helpers import drive_until, race_config


def test_a_lap_counts_unless_it_was_rewound():
    recording = Recording(race_config(skill=None, mode=TIME_TRIAL), [0])
    with closing(RecordedRace(recording)) as race:
        race.set_driver(0, KeyDriver(race.on_road[0]))
        drive_until(race, recording.whole_laps)
    replay = make_replay(recording, 0)
    assert check_lap(replay).milliseconds == recording.whole_laps()[0]
    with pytest.raises(LapRefusedError, match="rewind"):
        check_lap(replace(replay, rewinds=(992,)))
