"""Rewind, as the physics thread runs it."""

import sys
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest
from msgspec import structs

from game.drivers.computer import ComputerDriver
from game.drivers.plan import plan_for
from game.drivers.skill import AUTOPILOT
from game.race.config import RaceConfig
from game.race.core import RaceCore, make_exchange
from game.race.entrant import Entrant
from game.race.modes import TIME_TRIAL
from game.race.race import Race
from game.race.rewind import HISTORY_SECONDS, SAVE_TICKS, History
from game.replay.file import encode, load_replay
from game.replay.making import make_replay
from game.replay.playback import Playback
from game.replay.recording import RecordedRace, Recording
from game.replay.verify import verify
from game.saves.profile import Profile
from game.session.timekeeper import Timekeeper
from input.controls import Controls
from physics.settings import DT, TICK_RATE
from physics.snapshot import blend_cars
from tests.helpers import car, drive, race_config, track

FLOORED = Controls(throttle=1)


class Console:
    """Drives a race through its exchange, as the thread does."""

    def __init__(self, race):
        exchange = make_exchange(race.config)
        self.core = RaceCore(race)
        self.controls = exchange.controls.back
        self.state = exchange.state.back

    def hold(self, seconds, controls=FLOORED, rewind=False):
        self.controls["people"] = [controls]
        self.controls["rewind"] = rewind
        for _ in range(round(seconds * TICK_RATE)):
            self.core.advance(self.controls)
        self.core.write(self.state)


def test_holding_rewind_runs_the_scene_backwards_and_letting_go_drives_on():
    with closing(Race(race_config(skill=None, rivals=4, laps=9))) as race:
        console = Console(race)
        console.hold(4, Controls(1, resets=0))
        console.hold(0.1, Controls(1, jumps=1, shifts_up=3))
        along = [racer.distance for racer in race.racers.values()]
        seen = []
        for _ in range(4):
            console.hold(0.3, rewind=True)
            seen.append([state.x for state in blend_cars(console.state, float(console.state["rewinding"]))])
        assert (np.diff(seen, axis=0) < 0).all() and race.time > 4
        console.hold(DT, Controls(1, resets=5))
        assert 1.5 < race.time < 2.5 and console.state["rewinds"] == 1 and not console.state["rewinding"]
        assert all(racer.distance < was - 5 for racer, was in zip(race.racers.values(), along, strict=True))
        assert abs(race.racers[0].car.position.x - seen[-1][0]) < 1.5 and race.racers[0].car.speed > 5
        console.hold(0.2, Controls(1, resets=5))
        assert race.racers[0].resets == 0


def test_it_reaches_back_half_a_minute_and_no_further():
    history = History()
    for tick in range(0, 100 * TICK_RATE + 1, SAVE_TICKS):
        history.keep(tick * DT)
    for _ in range(20 * TICK_RATE):
        history.step_back()
    assert history.let_go() == pytest.approx(100 - HISTORY_SECONDS)


def size_of(root, shared):
    seen, waiting, total = set(shared), [root], 0
    while waiting:
        item = waiting.pop()
        if id(item) not in seen:
            seen.add(id(item))
            total += sys.getsizeof(item)
            waiting += item if isinstance(item, tuple | list) else []
    return total, seen


def test_a_whole_history_of_forty_cars_is_small():
    with closing(Race(race_config("coast", skill=None, rivals=39))) as race:
        drive(race, 0.5, FLOORED)
        first = race.save()
        drive(race, SAVE_TICKS * DT)
        each, _ = size_of(race.save(), size_of(first, ())[1])
    assert each * HISTORY_SECONDS * TICK_RATE / SAVE_TICKS < 80e6


def test_a_rewound_run_verifies_and_only_its_clean_laps_are_records(tmp_path):
    config = race_config(skill=None, mode=TIME_TRIAL, countdown=TIME_TRIAL.countdown)
    recording = Recording(config, [0])
    with closing(RecordedRace(recording)) as race, closing(Profile()) as profile:
        keeper = Timekeeper(profile.records, profile.medals, recording, None)
        console = Console(race)
        racer = race.on_road[0]

        def drive_until(done):
            driver = ComputerDriver(racer, plan_for(config.track.route, racer.car.settings), AUTOPILOT)
            while not done():
                driver.think(4 * DT)
                console.hold(4 * DT, driver.controls(race.ticks_since_start))
                keeper.keep_records()

        drive_until(lambda: len(racer.splits) == 2)
        for back in (1.5, 0.4):
            console.hold(1, Controls(1, steer=1, resets=1))
            console.hold(back, rewind=True)
            console.hold(DT)
        drive_until(lambda: len(racer.splits) == 3)
        assert recording.rewound_laps() == {0} and keeper.take_split(racer.state()).rewound and not keeper.record
        drive_until(lambda: len(recording.whole_laps()) == 2)
        assert keeper.record == recording.whole_laps()[1] / 1000

    (path := tmp_path / "run.tandem").write_bytes(encode(make_replay(recording)))
    replay = load_replay(path)
    assert len(replay.rewinds) == 2 and verify(replay, replay.config()).holds
    assert Playback(replay, config).end == pytest.approx(race.time, abs=0.1)
    assert not verify(structs.replace(replay, rewinds=()), config).holds


def test_there_is_no_rewind_in_split_screen():
    config = RaceConfig(track("playground"), [Entrant("You", car("rally"), "#ffffff")])
    with closing(Race(replace(config, entrants=[*config.entrants, replace(config.entrants[0], grid_slot=1)]))) as race:
        core, controls = RaceCore(race), make_exchange(race.config).controls.back
        for tick in range(200):
            controls["rewind"] = tick > 100
            core.advance(controls)
        assert race.simulation.ticks == 200
