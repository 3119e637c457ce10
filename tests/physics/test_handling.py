"""What every car must do, with the default assists."""

from contextlib import closing
from dataclasses import replace
from functools import cache
from math import cos, degrees, radians, sin, tan

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from benchmarks import manoeuvres as test_drive
from benchmarks.manoeuvres import KMH, drive, flat, hold, peak_slip_degrees
from input.controls import NO_ASSISTS, Assists, Controls
from physics.settings import GRAVITY, TICK_RATE, CarSetup, Place, Scene
from physics.simulation import Simulation
from physics.tyres import ASPHALT, GRASS, GRAVEL, KERB, SNOW
from tests import helpers

acceleration = cache(test_drive.acceleration)
HATCHBACK = helpers.car("hatchback").settings
MUSCLE = helpers.car("muscle").settings
RACER = helpers.car("racer").settings


@pytest.fixture(params=helpers.SOME_CARS, scope="module")
def car(request):
    return helpers.car(request.param).settings


def assert_tame(run):
    assert run.up_z.min() > 0.9
    assert peak_slip_degrees(run) < 35
    after = run[run.time >= 7.5]  # 1.5 s after the keys are released
    assert np.abs(after.yaw_rate).max() < 0.03 and peak_slip_degrees(after) < 1


def test_acceleration_and_top_speed(car):
    to_100, top = acceleration(car)
    assert 3 <= to_100 <= 9 and 160 * KMH <= top <= 320 * KMH


def test_braking_is_short_and_straight(car):
    run = test_drive.braking(car)
    assert 25 <= run.y[-1] <= 45
    assert np.abs(run.x).max() < 0.05 and np.abs(run.heading).max() < 0.01


@pytest.mark.parametrize("speed", [12, 20, 35])
def test_skidpad_grip(car, speed):
    assert test_drive.cornering(car, speed) >= 0.9


@pytest.mark.parametrize("share", [0.1, 0.3, 0.6, 1.0])
@pytest.mark.parametrize("throttle", [0, 1])
def test_full_lock_never_rolls_or_spins_it(car, share, throttle):
    assert_tame(test_drive.slalom(car, share * acceleration(car)[1], 99, throttle))


SLALOMS = st.floats(0.1, 1.0), st.floats(0.1, 2.5), st.sampled_from([(0, 0), (1, 0), (0, 1)])


@settings(max_examples=20)
@given(*SLALOMS)
@example(1.0, 1.05, (1, 0))  # the slowest to settle
def test_no_slalom_rolls_or_spins_it(car, share, key_seconds, pedals):
    assert_tame(test_drive.slalom(car, share * acceleration(car)[1], key_seconds, *pedals))


@pytest.mark.soak
def test_no_slalom_in_a_full_sweep_rolls_or_spins_it(car):
    for share in np.linspace(0.1, 1.0, 10):
        for key_seconds in np.geomspace(0.1, 3.0, 14):
            for pedals in ((0, 0), (1, 0), (0, 1)):
                assert_tame(test_drive.slalom(car, share * acceleration(car)[1], key_seconds, *pedals))


def test_the_handbrake_starts_a_slide_that_ends_by_itself(car):
    run = test_drive.handbrake_turn(car)
    assert 15 < peak_slip_degrees(run) < 45
    assert peak_slip_degrees(run[run.time >= 3.5]) < 1 and run.speed.min() > 5 and abs(run.heading[-1]) < radians(80)


@pytest.mark.parametrize("heading", [0, 50, 90, 180])
@pytest.mark.parametrize("pedals", [{"handbrake": 1}, {"brake": 1, "throttle": 1}, {}])
def test_it_stays_put_on_a_slope(car, heading, pedals):
    rise = 50 * tan(radians(15))
    slope = helpers.slab([(-50, -50, -rise), (50, -50, -rise), (50, 50, rise), (-50, 50, rise)])
    start = Place((3, 0, 0), radians(heading), (0, -sin(radians(15)), cos(radians(15))))
    run = drive(Scene([CarSetup(car, start)], [slope], ground_plane=False), hold(**pedals), 6.0)[2 * TICK_RATE :]
    assert max(np.ptp(run.x), np.ptp(run.y)) < 0.005


@pytest.mark.parametrize("pedals", [{}, {"handbrake": 1, "steer": 1}])
def test_it_sits_still_at_rest(car, pedals):
    run = drive(flat(car), hold(**pedals), 4.0)
    assert max(np.ptp(run.x), np.ptp(run.y), np.ptp(run.z), np.ptp(run.heading)) < 0.002
    assert run.z[-1] == pytest.approx(car.centre_height, abs=0.005)


def test_a_two_metre_drop_has_settled_in_two_seconds(car):
    run = drive(Scene([CarSetup(car, Place((0, 0, 2)))]), hold(), 3.0)
    settled = run[run.time >= 2.0]
    assert np.abs(settled.z - car.centre_height).max() < 0.01 and settled.up_z.min() > 0.999
    assert np.abs(run.y).max() < 0.3


def test_a_tilted_jump_comes_down_on_its_wheels(car):
    run = drive(Scene([CarSetup(car, Place((0, 0, 12), 0, (0.8, 0.5, 0.5)))]), hold(), 3.0)
    assert run.up_z[0] < 0.5 and run[run.z < 1.5].up_z.min() > 0.97


def test_a_straight_launch_on_snow_is_limited_by_grip_and_stays_straight(car):
    run = drive(flat(car), hold(throttle=1), 3.0, surface=SNOW)
    assert 3.0 < run.speed[-1] < 3.0 * GRAVITY * 0.9 and np.abs(run.x).max() < 0.05


def test_left_is_left_and_the_brake_reverses_from_rest(car):
    assert drive(flat(car), hold(throttle=1, steer=1), 1.5).heading[-1] > 0.2
    back = drive(flat(car), hold(brake=1), 6.0)
    assert -11 < back.speed[-1] < -8 and back.y[-1] < -20


def test_both_pedals_stop_it(car):
    assert abs(drive(flat(car), hold(throttle=1, brake=1), 4.0, 25.0).speed[-1]) < 0.01


def test_no_wheel_passes_the_clamp_even_with_help(car):
    run = drive(flat(car), lambda time, _: Controls(1, 0, 1 if time < 0.7 else -1, time < 1.5), 3.0, 14.0)
    assert np.abs([run.left, run.right]).max() == pytest.approx(0.6)


def test_grip_builds_progressively_with_steering():
    grip = [test_drive.cornering(HATCHBACK, 25, steer) for steer in (0.2, 0.4, 0.6, 0.8, 1.0)]
    assert all(0.02 < gain < 0.35 for gain in np.diff(grip))


def test_surfaces_grip_in_order():
    grip = [test_drive.cornering(HATCHBACK, 15, surface=surface) for surface in (ASPHALT, KERB, GRAVEL, GRASS, SNOW)]
    assert grip[0] > grip[1] > grip[2] > max(grip[3:]) and min(grip) > 0.4


def test_downforce_adds_grip_with_speed():
    assert test_drive.cornering(RACER, 55) > 1.2 * test_drive.cornering(replace(RACER, downforce=0), 55)


def test_abs_shortens_a_stop_and_keeps_the_steering():
    locking = Assists(anti_lock=False)
    assert test_drive.braking(HATCHBACK, locking).y[-1] > 1.05 * test_drive.braking(HATCHBACK).y[-1]
    swerves = [
        -drive(flat(HATCHBACK), hold(brake=1, steer=1), 2.0, 28.0, assists=aids).x[-1] for aids in (Assists(), locking)
    ]
    assert swerves[0] > 2 * abs(swerves[1])


def test_traction_control_tames_the_throttle():
    slides = [
        peak_slip_degrees(
            drive(
                flat(MUSCLE), hold(throttle=1, steer=0.6), 3.0, 14.0, GRAVEL, NO_ASSISTS._replace(traction_control=on)
            )
        )
        for on in (True, False)
    ]
    assert slides[0] < 15 < 40 < slides[1]


def test_manual_gears_wait_for_the_driver_and_refuse_to_over_rev():
    def shifts(time, _):
        return Controls(1, shifts_up=time > 6, shifts_down=time > 12)

    run = drive(flat(HATCHBACK), shifts, 13.0, assists=Assists(automatic_gears=False))
    assert set(run[run.time < 6].gear) == {1} and set(run[run.time > 6.1].gear) == {2}
    assert run.speed[-1] > 1.4 * run[run.time < 6].speed.max()


def test_engine_braking_slows_a_coasting_car():
    speeds = [
        drive(flat(replace(HATCHBACK, engine_braking=share)), hold(), 3.0, 20.0).speed[-1] for share in (0.0, 0.2)
    ]
    assert speeds[0] > speeds[1] + 1


def test_the_body_visibly_dives_and_leans():
    with closing(Simulation(flat(HATCHBACK))) as simulation:
        test_drive.launch(simulation, 30.0)
        body = simulation.cars[0]
        for _ in range(TICK_RATE):
            simulation.tick([Controls(brake=1)])
        assert -5 < degrees(body.forward.z) < -1
        for _ in range(2 * TICK_RATE):
            simulation.tick([Controls(0.4, steer=1)])
        assert -6 < degrees(body.forward.cross(body.up).z) < -1.5  # its right side is down
