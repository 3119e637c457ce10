"""Weight transfer, the pedals and drifts: what there is to master beyond the default assists."""

from itertools import product
from math import radians

import numpy as np
import pytest

from benchmarks import manoeuvres as test_drive
from benchmarks.drifter import Drifter
from benchmarks.manoeuvres import KMH, cruise, drive, flat, hold, peak_slip_degrees
from input.controls import PRESETS, Controls
from physics.settings import TICK_RATE
from physics.tyres import ASPHALT, GRASS, GRAVEL, KERB, SNOW
from tests import helpers

HATCHBACK = helpers.car("hatchback").settings
RALLY = helpers.car("rally").settings
MUSCLE = helpers.car("muscle").settings
RACER = helpers.car("racer").settings
PRO = PRESETS["pro"]


def slide(run):
    """Degrees, positive in a left turn."""
    return -np.degrees(run.slip)


def ground_speed(run):
    return np.hypot(np.gradient(run.x), np.gradient(run.y)) * TICK_RATE


def test_power_spins_the_muscle_car_unless_it_is_corrected():
    assert peak_slip_degrees(drive(flat(MUSCLE), hold(throttle=1, steer=1), 3.0, 72 * KMH, assists=PRO)) > 45


@pytest.mark.parametrize("keys", [False, True])
def test_a_driver_with_a_persons_delay_can_catch_it(keys):
    driver, seen_at = Drifter(lambda _: 0.0, keys), []

    def floored_until_it_slides(time, car):
        catching = driver(time, car)
        if abs(car.slip) > radians(10):
            seen_at.append(time + 0.2)
        return catching if seen_at and time > seen_at[0] else Controls(1, 0, 1)

    run = drive(flat(MUSCLE), floored_until_it_slides, 5.0, 72 * KMH, assists=PRO)
    assert 15 < peak_slip_degrees(run) < 45 and peak_slip_degrees(run[run.time > 4]) < 3 and run.speed[-1] > 12


def test_lifting_or_trail_braking_tightens_the_hatchbacks_line():
    def bend(**pedals):
        def script(time, car):
            return Controls(steer=0.8, **pedals) if time > 3 else Controls(cruise(car, 25), steer=0.8)

        run = drive(flat(HATCHBACK), script, 4.0, 25.0, assists=PRO)[-TICK_RATE // 2 :]
        return float((run.lateral_g / run.speed**2).mean()), peak_slip_degrees(run)

    powered, lifted, braked = bend(throttle=1), bend(), bend(brake=0.25)
    assert 1.15 * powered[0] < lifted[0] < braked[0] and powered[1] < lifted[1] < braked[1]


def test_locked_front_wheels_go_straight_on():
    run = drive(flat(HATCHBACK), hold(brake=1, steer=1), 2.0, 28.0, assists=PRO)
    assert abs(run.x[-1]) < 0.03 * run.y[-1]


def test_the_racer_grips_far_more_when_fast():
    assert test_drive.cornering(RACER, 55) > 1.45 * test_drive.cornering(RACER, 15)


@pytest.mark.parametrize("keys", [False, True])
@pytest.mark.parametrize("preset", PRESETS)
def test_a_drifts_angle_follows_the_driver_and_lasts_while_they_correct(preset, keys):
    runs = [
        test_drive.held_drift(MUSCLE, lambda _, wanted=wanted: wanted, PRESETS[preset], keys) for wanted in (17, 30, 48)
    ]
    shallow, middling, deep = (slide(run)[(run.time > 2) & (run.time < 5)] for run in runs)
    assert 10 < shallow.mean() < 22 < middling.mean() < 35 < 40 < deep.mean() and deep.max() < 60
    lasting = runs[1][runs[1].time > 2]
    assert slide(lasting).min() > 8 and slide(lasting).mean() > 20 and ground_speed(lasting).min() > 15
    assert (lasting.rpm > 0.98 * MUSCLE.torque_curve[-1][0]).mean() < 0.1


@pytest.mark.parametrize("keys", [False, True])
@pytest.mark.parametrize("preset", PRESETS)
def test_a_drift_swings_from_side_to_side(preset, keys):
    run = test_drive.held_drift(MUSCLE, lambda time: 30 if time % 8 < 4 else -30, PRESETS[preset], keys)
    left, right, left_again = (slide(run)[(run.time > start + 1) & (run.time < start + 4)] for start in (0, 4, 8))
    assert left.max() > 20 and right.min() < -20 and left_again.max() > 20 and peak_slip_degrees(run) < 60


@pytest.mark.parametrize(
    ("preset", "step"),
    [*product(PRESETS, [1.0]), *(pytest.param(name, 0.25, marks=pytest.mark.soak) for name in PRESETS)],
)
def test_no_drift_lasts_on_controls_that_are_only_held(preset, step):
    drifts_begun = 0
    for throttle, steer in product(np.arange(1, 0.4, -step / 2), np.arange(-1, 1.1, step)):

        def script(time, _, held=(throttle, 0, steer)):
            return Controls(*held) if time > 0.4 else Controls(0, 0, 1, 1)

        run = drive(flat(MUSCLE), script, 8.0, 70 * KMH, assists=PRESETS[preset])
        drifting = (np.abs(slide(run)) > 15) & (np.abs(slide(run)) < 55) & (ground_speed(run) > 10)
        assert not drifting[run.time > 3].all(), (throttle, steer)
        if drifting.any():
            drifts_begun += 1
    assert drifts_begun > 0


@pytest.mark.parametrize(("throttle", "reached"), [(0.0, 14), (0.7, 20)])
def test_a_flick_throws_the_tail_further_than_turning_in_does(throttle, reached):
    def turn_in(first):
        def script(time, _):
            if time < 1.2:
                return Controls(0.0 if throttle else 0.6, 0, first)
            return Controls(throttle if time > 1.9 else 0.0, 0, 1)

        return slide(drive(flat(MUSCLE), script, 3.4, 30.0, assists=PRO)).max()

    assert turn_in(-1) > reached and turn_in(-1) > 1.25 * turn_in(0)


@pytest.mark.parametrize("surface", [GRAVEL, SNOW])
def test_on_loose_ground_the_rally_car_holds_a_slide_and_corners_harder_for_it(surface):
    run = test_drive.bend(RALLY, 16.0, surface, seconds=7.0)
    bend = run[(run.time > 1.5) & (run.time < 7)]
    assert slide(bend).min() > 15 and slide(bend).max() < 30 and np.unwrap(bend.heading)[-1] > radians(135)
    assert peak_slip_degrees(run[run.time > 8.5]) < 1
    tidy = drive(flat(RALLY), lambda _, car: Controls(cruise(car, 16), steer=0.55), 5.0, 16.0, surface)
    assert peak_slip_degrees(tidy) < 10 and bend.lateral_g.mean() > 1.1 * tidy.lateral_g[-TICK_RATE:].mean()


def test_kerbs_and_rough_ground_work_the_suspension():
    def movement(surface):
        run = drive(flat(RALLY), lambda _, car: Controls(cruise(car, 15)), 4.0, 15.0, surface)[2 * TICK_RATE :]
        return np.ptp(run.lift), np.ptp(run.z)

    smooth, gravel, kerb, grass = map(movement, (ASPHALT, GRAVEL, KERB, GRASS))
    assert smooth[0] < 0.003 < 0.02 < gravel[0] < kerb[0] < grass[0] and grass[1] > 0.005 > smooth[1]
