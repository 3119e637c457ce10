"""Against the barriers that the track pipeline really builds."""

from math import cos, pi, radians, sin

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.manoeuvres import KMH, drive, hold, into_wall, kept_after_wall
from input.controls import NO_ASSISTS, Assists, Controls
from models.cars.spec import CARS
from models.tracks.circuit import BARRIER_FRICTION
from physics.settings import TICK_RATE, CarSetup, Place, Scene, VehicleSettings
from tests import helpers


@pytest.fixture(params=helpers.SOME_CARS)
def car(request):
    return helpers.car(request.param).settings


@pytest.mark.parametrize("speed", [12, 20, 35, 55])
@pytest.mark.parametrize("angle", [2, 5])
def test_a_brush_keeps_its_speed_and_never_sticks(car, speed, angle):
    run = into_wall(car, angle, speed, hold(throttle=0.3), 1.5)
    assert run.y.min() < 1.4 and np.ptp(run.z) < 0.1 and -0.005 < run.heading[-1] + pi / 2 < radians(6)
    assert 0.9 < kept_after_wall(car, angle, speed, 0.3) < 1


@pytest.mark.parametrize(("angle", "least", "most"), [(5, 0.9, 1.0), (15, 0.7, 0.88), (30, 0.45, 0.65)])
def test_a_car_glances_off_at_120_and_is_left_pointing_along_the_road(car, angle, least, most):
    run = into_wall(car, angle, 120 * KMH, hold(), 1.5)
    assert least < run.speed[TICK_RATE // 2] / (120 * KMH) < most
    assert least < kept_after_wall(car, angle, 120 * KMH) < most
    assert abs(run.heading[-1] + pi / 2) < radians(4)


def test_a_head_on_crash_bounces_a_little(car):
    run = into_wall(car, 90, 120 * KMH, hold(), 0.5)
    assert -3 < run.speed.min() < -1


def test_leaning_on_a_wall_goes_on_costing_speed(car):
    speeds = [into_wall(car, 2, 35, hold(throttle=1, steer=steer), 3.0).speed[-1] for steer in (0, -0.4, -1)]
    assert speeds[0] > speeds[1] + 1 > speeds[2] + 2


def test_a_barrier_has_the_same_friction_whether_the_guard_or_bullet_meets_it():
    car = VehicleSettings()
    assert car.walls.friction == pytest.approx(BARRIER_FRICTION * car.body.friction)


def speed_after_steering_away(car, angle, speed, reaction, assists):
    """3 s after the crash. The throttle is held throughout, and the steering comes `reaction` s late."""
    run = into_wall(car, angle, speed, lambda time, _: Controls(1, 0, time > 0.1 + reaction), 3.1, assists=assists)
    assert run.y.min() < 0.5 * car.size[1] + 0.6, "it never reached the wall"
    return run.speed[TICK_RATE // 2 :].max()


@settings(max_examples=25)
@given(st.sampled_from(CARS), st.floats(20, 70), st.floats(4, 45), st.floats(0, 1), st.booleans())
def test_throttle_and_steering_reach_20_within_3_s_of_a_crash(name, angle, speed, reaction, assisted):
    assists = Assists() if assisted else NO_ASSISTS
    assert speed_after_steering_away(helpers.car(name).settings, angle, speed, reaction, assists) > 20 * KMH


def test_with_help_a_car_steers_away_even_from_a_head_on_crash(car):
    assert speed_after_steering_away(car, 90, 5, 0.8, Assists()) > 20 * KMH
    assert speed_after_steering_away(car, 90, 5, 0.8, NO_ASSISTS) < 20 * KMH


@pytest.mark.parametrize("angle", [20, 45, 70, 90])
@pytest.mark.parametrize("speed", [30, 75, 120])  # The last is 1.5 times the fastest car's top speed.
def test_nothing_passes_a_barrier_or_is_launched_by_it(car, angle, speed):
    for x in (-200.0, -201.7, -203.1):  # at different places between its joints
        run = into_wall(car, angle, speed + (x + 200), hold(), 1.0, x)
        assert 0 < run.y.min() < 2.8 and run.y.min() < run.y[0] - 0.5
        assert run.z.max() < 1.6 and run.up_z.min() > 0.5


@pytest.mark.parametrize("speed", [20, 27, 30, 40])
@pytest.mark.parametrize("angle", [25, 30, 36])
def test_a_car_that_just_clears_the_end_of_a_wall_is_not_touched(angle, speed):
    wall = helpers.slab([(0, -40, 0), (0, 0, 0), (0, 0, 1.2), (0, -40, 1.2)])
    towards, run_up = radians(angle), 4 + 0.2 * speed
    for passing in (1.0, 1.05, 1.1):  # m from the middle of a car that is 1.76 m wide
        start = -passing * cos(towards) - run_up * sin(towards), passing * sin(towards) - run_up * cos(towards), 0
        run = drive(Scene([CarSetup(start=Place(start, -towards))], [wall]), hold(), 0.7, speed)
        assert run.x[-1] > 1 and run.speed[-1] > 0.93 * speed
