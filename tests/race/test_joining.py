"""Cars join and leave a race under way, and the exchange, the recording and the replay follow."""

from contextlib import closing
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec import structs

from game.drivers.skill import AUTOPILOT
from game.race.config import RaceConfig
from game.race.core import RaceCore, make_exchange
from game.race.entrant import Entrant
from game.race.headless import run
from game.race.modes import COUNTDOWN, TIME_TRIAL, EliminationMode
from game.race.race import Race
from game.race.racer import RacerState, standings
from game.replay.file import DamagedReplayError, encode, load_replay
from game.replay.making import make_replay
from game.replay.playback import Playback
from game.replay.recording import RecordedRace, Recording
from game.replay.verify import verify
from input.controls import Controls
from physics.settings import DT
from physics.snapshot import CarState
from tests.helpers import car, drive, race_config, track

RIVAL = Entrant("Late rival", car("kart"), "#00ff00", skill=AUTOPILOT)
PERSON = Entrant("Late person", car("pickup"), "#0000ff")


def reopened(replay, folder):
    (path := folder / "run.tandem").write_bytes(encode(replay))
    return load_replay(path)


def test_a_rival_that_joins_on_a_taken_grid_slot_starts_clear_of_everyone_and_laps():
    with closing(Race(race_config(spare_slots=1, skill=None))) as race:
        slot = race.join(RIVAL)
        race.tick()
        assert slot == 1 and (race.racers[0].car.position - race.racers[slot].car.position).length() > 6
        assert run(race, 40, until=lambda: race.racers[slot].state().laps, every=24)
        assert not race.racers[slot].resets and not race.simulation.impact_sensor(slot).crashes


def test_a_car_that_joins_an_arena_gets_a_start_of_its_own():
    with closing(Race(RaceConfig(track("skidpad"), [PERSON], spare_slots=1))) as race:
        race.join(PERSON)
        run(race, 0.5)
        assert (race.racers[0].car.position - race.racers[1].car.position).length() > 4


def test_rivals_stop_seeing_a_car_that_has_left():
    with closing(Race(race_config(rivals=1))) as race:
        run(race, 1)
        assert race.on_road[0].neighbours
        race.leave(1)
        race.tick()
        assert not race.on_road[0].neighbours and list(race.racers) == [0]


def test_joining_a_full_race_and_leaving_twice_are_refused():
    with closing(Race(race_config(rivals=1))) as race:
        with pytest.raises(ValueError, match="every slot"):
            race.join(RIVAL)
        race.leave(1)
        with pytest.raises(ValueError, match="no car in slot 1"):
            race.leave(1)
        assert race.join(RIVAL) == 1


def test_a_car_that_joins_in_the_countdown_takes_the_first_free_grid_slot():
    with closing(Race(race_config("meadow", rivals=3, countdown=COUNTDOWN, spare_slots=1))) as race:
        slot = race.join(RIVAL)
        race.tick()
        progress = race.on_road[slot].progress
        assert (progress.distance, progress.lateral) == pytest.approx(race.config.track.road.grid_slot(4), abs=0.1)


@pytest.mark.parametrize(
    ("config", "entrant", "reason"),
    [
        (lambda: race_config(mode=TIME_TRIAL, spare_slots=1), RIVAL, "no car can join"),
        (lambda: race_config(mode=EliminationMode(5), spare_slots=1), RIVAL, "no car can join"),
        (lambda: RaceConfig(track("bowling"), [PERSON], spare_slots=1), PERSON, "no car can join"),
        (lambda: race_config(spare_slots=1), replace(RIVAL, grid_slot=45), "room for"),
    ],
)
def test_a_join_that_makes_no_sense_is_refused(config, entrant, reason):
    with closing(Race(config())) as race, pytest.raises(ValueError, match=reason):
        race.join(entrant)


def test_the_last_car_in_an_elimination_wins_when_its_rival_leaves():
    with closing(Race(race_config(rivals=1, mode=EliminationMode(1)))) as race:
        race.leave(1)
        run(race, 1.1)
        assert race.racers[0].finish and not race.racers[0].out


def test_the_exchange_names_who_is_in_each_slot():
    config, roster = race_config(rivals=1, spare_slots=1), {}
    state = make_exchange(config).state.back

    def published():
        core.race.tick()
        core.write(state)
        racers = [RacerState._make(row) for row in state["racers"].tolist()]
        return [roster[racer.number].name if racer.present else None for racer in racers], sorted(standings(racers))

    with closing(RaceCore(Race(config, roster=roster))) as core:
        assert published() == (["Tester", "Swift", None], [0, 1])
        core.race.join(RIVAL)
        core.race.leave(1)
        assert published() == (["Tester", None, "Late rival"], [0, 2])
        core.race.join(PERSON)
        assert published() == (["Tester", "Late person", "Late rival"], [0, 1, 2])


def test_while_rewinding_a_slot_names_an_entrant_only_while_it_shows_a_car():
    exchange = make_exchange(config := race_config(skill=None, spare_slots=1))
    controls, state, shown = exchange.controls.back, exchange.state.back, set()
    with closing(RaceCore(Race(config))) as core:
        for tick in range(400):
            if tick == 100:
                core.race.join(RIVAL)
            controls["rewind"] = tick >= 200
            core.advance(controls)
            core.write(state)
            present = RacerState._make(state["racers"][1]).present
            assert present == CarState._make(state["cars"][1, 1]).present
            shown.add((bool(state["rewinding"]), bool(present)))
    assert len(shown) == 4


@pytest.fixture(scope="module")
def comings_and_goings():
    recording = Recording(race_config(skill=None, rivals=1, spare_slots=1), [0])
    with closing(RecordedRace(recording)) as race:
        drive(race, 1, Controls(0.5))
        race.join(RIVAL)
        drive(race, 1)
        race.leave(1)
        drive(race, 1)
        race.join(PERSON)
        race.tick()
        drive(race, 2 - DT, Controls(1.0, steer=0.1), slot=1)
        return make_replay(recording), race.simulation.car_states()


def test_a_replay_shows_each_car_while_it_was_there_and_verifies(comings_and_goings, tmp_path):
    replay, last_states = reopened(comings_and_goings[0], tmp_path), comings_and_goings[1]
    playback = Playback(replay, replay.config())
    cars = [[entrant and entrant.car.name for entrant in playback.entrants(time)] for time in (0.5, 1.5, 2.5, 3.5)]
    assert cars == [
        ["Pip", "Pip", None],
        ["Pip", "Pip", RIVAL.car.name],
        ["Pip", None, RIVAL.car.name],
        ["Pip", PERSON.car.name, RIVAL.car.name],
    ]
    states, distances = playback.at(2.5)
    assert [state.present for state in states] == [1, 0, 1] and sorted(standings(playback.racers(2.5, distances))) == [
        0,
        2,
    ]
    assert playback.at(5.0)[0][1][:3] == pytest.approx(last_states[1][:3], abs=0.02) and last_states[1].speed > 5
    assert verify(replay, replay.config()).holds


def test_a_replay_whose_comings_and_goings_were_edited_is_caught(comings_and_goings, tmp_path):
    replay = comings_and_goings[0]
    first, *rest = replay.slot_changes
    earlier = structs.replace(replay, slot_changes=(structs.replace(first, tick=first.tick - 40), *rest))
    assert not verify(earlier, earlier.config()).holds
    with pytest.raises((ValueError, DamagedReplayError), match="parts do not match"):
        reopened(structs.replace(replay, slot_changes=(structs.replace(first, slot=0), *rest)), tmp_path)


@settings(max_examples=15)
@given(st.lists(st.sampled_from(["rival", "person", "leave", "save", "restore", "drive"]), min_size=4, max_size=12))
def test_any_mix_of_joining_leaving_and_rewinding_verifies(steps):
    recording = Recording(race_config(skill=None, rivals=1, spare_slots=2), [0])
    with closing(RecordedRace(recording)) as race:
        drive(race, 32 * DT, Controls(1.0))
        saved = race.save()
        for step in steps:
            if step in ("rival", "person") and len(race.racers) < race.config.slots:
                slot = race.join(RIVAL if step == "rival" else PERSON)
                race.tick()
                race.hold(slot, Controls(1.0, steer=0.2))
            elif step == "leave" and len(race.racers) > 1:
                race.leave(max(race.racers))
            elif step == "save":
                saved = race.save()
            elif step == "restore":
                race.restore(saved)
            drive(race, 23 * DT)
        drive(race, 16 * DT)
    replay = make_replay(recording)
    assert verify(replay, recording.config).holds
