"""Each slider gains something and costs something, and travels in the replay."""

from contextlib import closing
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec import structs

from benchmarks.manoeuvres import KMH, braking, cornering, drive, flat, hold, peak_slip_degrees
from game.drivers.skill import AUTOPILOT
from game.race.entrant import Entrant
from game.race.headless import run
from game.race.line_up import similar_cars
from game.race.race import Race
from game.race.time_trial import time_trial
from game.replay.making import make_replay
from game.replay.recording import RecordedRace, Recording
from game.replay.verify import verify
from game.saves.settings_1 import upgraded
from input.controls import NO_ASSISTS, PRESETS
from models.cars.setup import MAX_SLIDER_STEPS, STOCK, Setup, tuned
from models.cars.spec import CARS
from models.cars.top_speed import top_speed
from physics.suspension import barred_loads, cornering_grip
from physics.tyres import ASPHALT, GRAVEL, KERB
from tests.helpers import car, drive_until, race_config, track


def ends(slider, measure, name="sports"):
    """With it at its least, and at its most."""
    return [
        measure(tuned(car(name).settings, Setup(**{slider: steps}))) for steps in (-MAX_SLIDER_STEPS, MAX_SLIDER_STEPS)
    ]


def rises(pair, by):
    return pair[1] > by * pair[0]


def test_short_gears_pull_harder_and_run_out_sooner():
    assert rises(ends("gearing", lambda it: drive(flat(it), hold(throttle=1), 1.5).speed[-1], "pickup"), 1.03)
    assert rises(ends("gearing", top_speed)[::-1], 1.1)


def test_rearward_brakes_turn_in_more_and_slide_more():
    runs = ends("brake_balance", lambda it: drive(flat(it), hold(brake=0.6, steer=0.7), 1.2, 30.0, assists=NO_ASSISTS))
    assert runs[0].heading[-1] > 1.2 * runs[1].heading[-1] and peak_slip_degrees(runs[0]) > 2 * peak_slip_degrees(
        runs[1]
    )


def test_stiff_springs_suit_asphalt_and_soft_ones_gravel():
    assert rises(ends("springs", lambda it: cornering(it, 20)), 1.015)
    assert rises(ends("springs", lambda it: cornering(it, 15, surface=GRAVEL))[::-1], 1.02)
    assert rises(ends("springs", lambda it: cornering(it, 15, surface=GRAVEL), "rally")[::-1], 1.05)


@pytest.mark.parametrize("surface", [ASPHALT, GRAVEL])
def test_the_cars_card_shows_what_the_springs_really_do(surface):
    shown = ends("springs", lambda it: cornering_grip(it, surface), "rally")
    measured = ends("springs", lambda it: cornering(it, 15, surface=surface), "rally")
    assert shown[1] / shown[0] == pytest.approx(measured[1] / measured[0], abs=0.015)


def test_stiff_springs_lean_less_and_skip_over_kerbs():
    leans = ends("springs", lambda it: np.arccos(drive(flat(it), hold(throttle=0.3, steer=1), 1.5, 20.0).up_z[-1]))
    assert rises(leans[::-1], 3)
    gained = ends("springs", lambda it: drive(flat(it), hold(throttle=1), 2.0, 10.0, KERB).speed[-1] - 10, "racer")
    assert rises(gained[::-1], 1.05)


@pytest.mark.parametrize("slider", Setup.__struct_fields__)
def test_no_slider_changes_what_the_tyres_are_made_of(slider):
    def tyres(it):
        return it.grip, it.rear_grip, it.loose_grip, it.peak_slip, it.tyres

    assert ends(slider, tyres) == [tyres(car("sports").settings)] * 2


@pytest.mark.parametrize("slider", ["springs", "grip_balance"])
def test_the_suspension_does_nothing_for_a_straight_stop_on_a_smooth_road(slider):
    least, most = ends(slider, lambda it: braking(it).y[-1])
    assert least == pytest.approx(most, rel=0.01)


@given(st.tuples(*[st.floats(0, 20_000)] * 4), st.floats(-0.45, 0.45))
def test_anti_roll_bars_only_move_load_between_the_wheels(loads, rear_bar):
    barred = np.array(barred_loads(loads, rear_bar))
    front, rear, left = (1, 1, 0, 0), (0, 0, 1, 1), (1, 0, 1, 0)
    assert barred.min() >= 0 and np.dot([front, rear, left], barred - loads) == pytest.approx(0, abs=1e-6)


def test_downforce_is_paid_for_on_the_straights():
    assert rises(ends("downforce", lambda it: cornering(it, 160 * KMH)), 1.05)
    assert rises(ends("downforce", top_speed)[::-1], 1.05)


def test_grip_at_the_front_turns_harder_and_lets_the_tail_go():
    assert rises(ends("grip_balance", lambda it: cornering(it, 20, 0.6)), 1.03)
    floored = ends(
        "grip_balance", lambda it: drive(flat(it), hold(throttle=0.7, steer=1), 1.5, 25.0, assists=PRESETS["pro"])
    )
    assert rises([peak_slip_degrees(each) for each in floored], 1.5)


@cache
def lap(road, name, setup):
    with closing(
        Race(time_trial(track(road), Entrant("Tester", car(name), "#ffffff", skill=AUTOPILOT, setup=setup)))
    ) as race:
        drive_until(race, lambda: race.racers[0].finish)
        return race.racers[0].finish


@pytest.mark.soak
@pytest.mark.parametrize("steps", [-MAX_SLIDER_STEPS, MAX_SLIDER_STEPS])
@pytest.mark.parametrize("slider", Setup.__struct_fields__)
def test_no_end_of_a_slider_is_best_everywhere(slider, steps):
    drives = [(road, name) for name in ("sports", "muscle") for road in ("speedway", "harbour", "forest")]
    assert any(lap(road, name, Setup(**{slider: steps})) > lap(road, name, STOCK) for road, name in drives)


def test_the_set_up_and_the_livery_travel_in_a_replay_and_verify_checks_its_range():
    config = race_config()
    entrant = replace(
        config.entrants[0], car=replace(car("hatchback"), livery="works"), setup=Setup(MAX_SLIDER_STEPS, springs=-1)
    )
    recording = Recording(replace(config, entrants=[entrant]), [0])
    with closing(RecordedRace(recording)) as race:
        run(race, 3)

    def with_setup(setup):
        replay = make_replay(recording)
        replay = structs.replace(replay, drivers=[structs.replace(replay.drivers[0], setup=setup)])
        return verify(replay, replay.config())

    assert make_replay(recording).config().entrants[0].car.livery == "works"
    assert with_setup(entrant.setup).holds and not with_setup(STOCK).holds
    assert "set-up" in with_setup(Setup(MAX_SLIDER_STEPS + 1, springs=-1)).reason


def test_a_mixed_field_keeps_to_its_class():
    assert sorted(np.unique([car(name).class_name for name in CARS], return_counts=True)[1]) == [4, 4]
    field = similar_cars(track("tiny"), car("kart"), "easy")
    assert len(field) > 1 and {match.car.class_name for match in field} == {"Lightweight"}


def test_a_key_chosen_in_an_earlier_release_does_not_rewind_too():
    raw = upgraded({"rebound": {"handbrake": [{"kind": "key", "name": "g"}, None, None]}})
    assert [slot and slot["name"] for slot in raw["rebound"]["rewind"]] == [None, "m", "dpad_left"]
