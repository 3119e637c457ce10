"""Laps to send: real ones, and stand-ins that need no check."""

from contextlib import closing
from functools import cache

from game.drivers.key_driver import KeyDriver
from game.online.protocol.boards import DeclinedError
from game.online.server.boards.store import AcceptedLap
from game.race.modes import TIME_TRIAL
from game.replay.making import make_replay
from game.replay.recording import RecordedRace, Recording
from game.saves.records import record_key
from tests.helpers import car, drive_until, race_config, track

BOARD = record_key(track("tiny"), car("hatchback"))


@cache
def recorded_lap(mode=TIME_TRIAL, rivals=0):
    config = race_config(skill=None, mode=mode, rivals=rivals)
    (person,) = config.people
    recording = Recording(config, [person])
    with closing(RecordedRace(recording)) as race:
        race.set_driver(person, KeyDriver(race.on_road[person]))
        drive_until(race, recording.whole_laps)
    return recording


def driven_lap(*drive):
    """A replay, as its ghost's file would hold it."""
    return make_replay(recorded_lap(*drive), 0)


def lap_of(milliseconds, board=BOARD, ghost=None):
    return AcceptedLap(board, "Tiny", "Hatchback", milliseconds, ghost or b"ghost of %d" % milliseconds)


class TrustingExaminer:
    """To it, a lap is its time in digits, with any spaces after them."""

    def examine(self, replay_file):
        if not replay_file.strip().isdigit():
            raise DeclinedError("lap refused", "it is no lap")
        return lap_of(int(replay_file), ghost=replay_file)

    def close(self):
        pass
