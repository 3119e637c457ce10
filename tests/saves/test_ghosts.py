from contextlib import closing
from dataclasses import replace

import pytest

from game.race.laps import SECTORS
from game.replay.recording import Recording
from game.saves.profile import Profile
from game.saves.records import ghost_ms, record_key
from game.session.timekeeper import Timekeeper
from tests.helpers import car, track

from .runs import driven_laps

KEY = record_key(track("tiny"), car("hatchback"))


def drive(laps):
    """A run of the game in which a person drives that many of `driven_laps`. Returns the ghost's time at its end."""
    driven = driven_laps()
    person = replace(driven.config.entrants[0], skill=None)
    recording = Recording(replace(driven.config, entrants=[person]), [0])
    recording.poses, recording.ticks = driven.poses, driven.ticks
    with closing(Profile()) as profile:
        timekeeper = Timekeeper(profile.records, profile.medals, recording, None)
        for sectors in range(SECTORS * laps + 1):
            recording.splits = [driven.splits[0][:sectors]]
            timekeeper.keep_records()
    return timekeeper.ghost and round(1000 * timekeeper.ghost.lap_time)


@pytest.fixture
def laps():
    slow, fast = driven_laps().whole_laps()
    assert slow > fast
    return slow, fast


def files(home):
    return sorted(map(ghost_ms, home.glob("ghosts/*")))


def test_a_faster_lap_replaces_the_ghost_and_a_slower_one_does_not(home, laps):
    slow, fast = laps
    assert [(drive(count), files(home)) for count in (1, 2, 1)] == [(slow, [slow]), (fast, [fast]), (fast, [fast])]


@pytest.mark.parametrize("loss", ["deleted", "damaged"])
def test_once_the_records_ghost_is_lost_a_slower_lap_becomes_the_ghost(home, laps, loss):
    slow, fast = laps
    drive(2)
    (path,) = home.glob("ghosts/*")
    if loss == "deleted":
        path.unlink()
    else:
        path.write_bytes(b"damaged")
    with closing(Profile()) as profile:
        assert profile.records.watchable_ghost(KEY) is None
    assert [drive(0), drive(1), drive(0)] == [None, slow, slow]
    with closing(Profile()) as profile:
        assert (profile.records.all[KEY].lap_ms, ghost_ms(profile.records.watchable_ghost(KEY))) == (fast, slow)

    assert drive(2) == fast
    if loss == "deleted":
        assert files(home) == [fast]
    else:  # the lap's own name is taken, so the slower ghost must stay
        assert path.read_bytes() == b"damaged" and drive(0) == slow
