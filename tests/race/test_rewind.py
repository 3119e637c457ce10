"""Saving and restoring a whole race, and the rewind that is built on it."""

import gc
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
from game.race.core import make_exchange
from game.race.entrant import Entrant
from game.race.modes import TIME_TRIAL
from game.race.race import Race
from game.race.rewind import SAVE_TICKS, SECONDS, History
from game.replay.file import encode, load_replay, make_replay
from game.replay.playback import Playback
from game.replay.recording import RecordedRace, Recording
from game.replay.verify import verify
from game.saves.profile import Profile
from game.session.timekeeper import Timekeeper
from input.controls import Controls
from models.formats.files import Source
from models.tracks.circuit import Circuit
from physics.saving import Saveable
from physics.settings import DT, TICK_RATE
from physics.snapshot import blend_cars
from tests.helpers import TINY, car, race_config, track

FLOORED = Controls(throttle=1)


def alone_in(arena):
    return RaceConfig(track(arena), [Entrant("You", car("rally"), "#ffffff")])


SCENES = {
    "a race": lambda: race_config(skill=None, rivals=4, laps=9),
    "fences": lambda: replace(
        race_config(skill=None), track=Circuit(Source("fenced.toml", 'edges = "fence"\n' + TINY))
    ),
    "crates": lambda: alone_in("playground"),
}


def run(race, seconds, controls=FLOORED):
    for _ in range(round(seconds * TICK_RATE)):
        race.tick([controls])


def picture(race):
    return race.simulation.car_states(), race.simulation.awake_props(), [racer.state() for racer in race.racers]


class Hands:
    """Drives a race through its exchange, as the thread does."""

    def __init__(self, race):
        exchange = make_exchange(race.config)
        self.race, self.controls, self.state = race, exchange.controls.back, exchange.state.back

    def hold(self, seconds, controls=FLOORED, rewind=False):
        for _ in range(round(seconds * TICK_RATE)):
            self.controls["people"] = [controls() if callable(controls) else controls]
            self.controls["rewind"] = rewind
            self.race.advance(self.controls)
        self.race.write(self.state)


@pytest.mark.parametrize("scene", SCENES)
def test_what_follows_a_restore_depends_only_on_what_was_saved(scene):
    with closing(Race(SCENES[scene]())) as race:
        run(race, 4)
        while scene != "a race" and len(race.simulation.awake_props()) < 2:
            run(race, 0.1)
            assert race.time < 20
        saved, futures = race.save(), []
        run(race, 0.25)
        unbroken = picture(race)
        for detour in (Controls(1, steer=-1, doors=1), Controls(brake=1, resets=2, assists_off=7)):
            run(race, 1.5, detour)
            race.restore(saved)
            run(race, 0.25)
            assert np.allclose([each[:3] for each in picture(race)[0]], [each[:3] for each in unbroken[0]], atol=0.1)
            run(race, 1)
            futures.append(picture(race))
        assert futures[0] == futures[1]


@pytest.mark.parametrize("config", [SCENES["a race"], lambda: alone_in("long-jump"), lambda: alone_in("bowling")])
def test_nothing_changes_that_is_not_saved(config):
    def fields(part):
        return {name: list(value) if isinstance(value, list) else value for name, value in vars(part).items()}

    old = [part for part in gc.get_objects() if isinstance(part, Saveable)]
    with closing(Race(config())) as race:
        parts = [part for part in gc.get_objects() if isinstance(part, Saveable) and all(part is not o for o in old)]
        before, changed = [fields(part) for part in parts], set()
        for step in range(20):
            run(race, 0.4, Controls(1, steer=np.sin(step), handbrake=step % 5 == 4, assists_off=step % 8))
            for part, earlier in zip(parts, before, strict=True):
                saved = [*part.VALUES, *part.VECTORS, *part.LISTS, *part.PARTS, "splits"]
                now = fields(part)
                changed |= {(type(part), name) for name in now if name not in saved and now[name] != earlier.get(name)}
    assert len(parts) > 8 and not changed


def test_holding_rewind_runs_the_scene_backwards_and_letting_go_drives_on():
    with closing(Race(SCENES["a race"]())) as race:
        hands = Hands(race)
        hands.hold(4, Controls(1, resets=0))
        hands.hold(0.1, Controls(1, jumps=1, shifts_up=3))
        along = [racer.distance for racer in race.racers]
        seen = []
        for _ in range(4):
            hands.hold(0.3, rewind=True)
            seen.append([state.x for state in blend_cars(hands.state, float(hands.state["rewinding"]))])
        assert (np.diff(seen, axis=0) < 0).all() and race.time > 4
        hands.hold(DT, Controls(1, resets=5))
        assert 1.5 < race.time < 2.5 and hands.state["rewinds"] == 1 and not hands.state["rewinding"]
        assert all(racer.distance < was - 5 for racer, was in zip(race.racers, along, strict=True))
        assert abs(race.racers[0].car.position.x - seen[-1][0]) < 1.5 and race.racers[0].car.speed > 5
        hands.hold(0.2, Controls(1, resets=5))
        assert race.racers[0].resets == 0


def test_it_reaches_back_half_a_minute_and_no_further():
    history = History()
    for tick in range(0, 100 * TICK_RATE + 1, SAVE_TICKS):
        history.keep(tick * DT)
    for _ in range(20 * TICK_RATE):
        history.step_back()
    assert history.let_go() == pytest.approx(100 - SECONDS)


def size_of(root, shared):
    seen, waiting, total = set(shared), [root], 0
    while waiting:
        item = waiting.pop()
        if id(item) not in seen and not isinstance(item, Saveable):
            seen.add(id(item))
            total += sys.getsizeof(item)
            waiting += item if isinstance(item, tuple | list) else []
    return total, seen


def test_a_whole_history_of_forty_cars_is_small():
    with closing(Race(race_config("coast", skill=None, rivals=39))) as race:
        run(race, 0.5)
        first = race.save()
        run(race, SAVE_TICKS * DT)
        each, _ = size_of(race.save(), size_of(first, ())[1])
    assert each * SECONDS * TICK_RATE / SAVE_TICKS < 80e6


def test_a_rewound_run_verifies_and_only_its_clean_laps_are_records(tmp_path):
    config = race_config(skill=None, mode=TIME_TRIAL, countdown=TIME_TRIAL.countdown)
    recording = Recording(config, [0])
    with closing(RecordedRace(recording)) as race, closing(Profile()) as profile:
        keeper, hands, (racer,) = (
            Timekeeper(profile.records, profile.medals, recording, None),
            Hands(race),
            race.on_road,
        )

        def drive_until(done):
            driver = ComputerDriver(racer, plan_for(config.track.route, racer.car.settings), AUTOPILOT)
            while not done():
                hands.hold(4 * DT, driver.decide(4 * DT))
                keeper.keep_records()

        drive_until(lambda: len(racer.splits) == 2)
        for back in (1.5, 0.4):
            hands.hold(1, Controls(1, steer=1, resets=1))
            hands.hold(back, rewind=True)
            hands.hold(DT)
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
    config = SCENES["crates"]()
    with closing(Race(replace(config, entrants=[*config.entrants, replace(config.entrants[0], grid_slot=1)]))) as race:
        controls = make_exchange(race.config).controls.back
        for tick in range(200):
            controls["rewind"] = tick > 100
            race.advance(controls)
        assert race.simulation.ticks == 200
