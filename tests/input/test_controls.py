from contextlib import closing
from math import inf, nan

import pytest

from game.replay.making import make_replay
from game.replay.recording import POSE_EVERY, RecordedRace, Recording
from game.replay.verify import verify
from input.controls import COUNTERS, NEUTRAL, Controls, PressCounter
from physics.settings import DT
from tests.helpers import drive, race_config

NONSENSE = [inf, -inf, nan, -1, 1.5, 1e7, 2**31, 1e300]


@pytest.mark.parametrize("count", NONSENSE)
def test_a_count_that_no_presses_could_give_is_neutral(count):
    for field in (*COUNTERS, "assists_off"):
        assert Controls(**{field: count}).sanitised() == NEUTRAL


def test_real_presses_count_before_and_after_nonsense():
    counter = PressCounter()
    taken = [counter.take(Controls(resets=count).sanitised()) for count in (1, *NONSENSE, 1, 2.0)]
    assert taken == [["resets"], *[[]] * (len(NONSENSE) + 1), ["resets"]]
    assert Controls(resets=inf, hops=50_000).sanitised() == Controls(hops=50_000)


def test_a_run_with_nonsense_counts_is_recorded_and_verifies():
    config = race_config(skill=None)
    recording = Recording(config, [0])
    with closing(RecordedRace(recording)) as race:
        for count in NONSENSE:
            drive(race, POSE_EVERY * DT, Controls(1.0, **dict.fromkeys((*COUNTERS, "assists_off"), count)))
        assert race.racers[0].resets == 0
    assert verify(make_replay(recording), config).holds
