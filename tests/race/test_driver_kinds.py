"""The drivers that stand for scripts and replays, and the version of the computer's."""

from contextlib import closing

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from msgspec import structs

from game.drivers.driver import Timeline
from game.drivers.version import DRIVERS_VERSION
from game.race.headless import run
from game.race.race import Race
from game.replay.making import make_replay
from game.replay.recording import RecordedRace, Recording
from game.replay.verify import verify
from input.controls import Controls
from tests.helpers import drive, race_config


@given(st.lists(st.integers(-5, 20)), st.lists(st.integers(-8, 25), min_size=1))
def test_a_timeline_gives_the_last_row_that_has_begun_in_whatever_order_it_is_asked(row_ticks, asked):
    row_ticks.sort()
    timeline = Timeline(np.array(row_ticks, int), lambda index: Controls(resets=index + 1))
    assert [timeline.controls(tick).resets for tick in asked] == [sum(at <= tick for at in row_ticks) for tick in asked]


def test_the_runner_stops_on_the_very_tick_and_gives_up_on_a_car_that_never_moves():
    with closing(Race(race_config(skill=None))) as race:
        watched = []
        assert not run(race, 0.1, watch=lambda: watched.append(race.simulation.ticks), every=10)
        assert watched == [10, 20, 24]
        assert run(race, until=lambda: race.simulation.ticks >= 30) and race.simulation.ticks == 30
    with closing(Race(race_config(skill=None, laps=1))) as race:
        assert not run(race, until=lambda: race.racers[0].finish, every=240) and 100 < race.time < 400


def recorded(config):
    recording = Recording(config, [0])
    with closing(RecordedRace(recording)) as race:
        drive(race, 2, Controls(1.0))
    return structs.replace(make_replay(recording), drivers_version=DRIVERS_VERSION - 1)


def holds_exactly(replay):
    verdict = verify(replay, replay.config())
    return verdict.holds and verdict.exact


def test_retuned_rivals_stop_only_the_replays_that_they_drive_in_from_verifying_exactly(monkeypatch):
    with_rivals, alone = recorded(race_config(skill=None, rivals=2, level="easy")), recorded(race_config(skill=None))
    assert holds_exactly(with_rivals)
    monkeypatch.setattr("game.drivers.computer.LAUNCH_DISTANCE", 5.0)
    verdict = verify(with_rivals, with_rivals.config())
    assert not verdict.exact and "computer's drivers" in verdict.reason and "the other cars" in verdict.unchecked
    assert holds_exactly(alone)
    edited = structs.replace(alone, drivers=[structs.replace(alone.drivers[0], controls=b"")])
    assert "edited" in verify(edited, alone.config()).reason
