"""Against the barriers that the track pipeline really builds."""

from math import pi, radians

import numpy as np
import pytest

from benchmarks.manoeuvres import into_wall, kept_after_wall
from physics.settings import TICK_RATE
from tests import helpers


@pytest.fixture(params=helpers.HALF_THE_CARS)
def car(request):
    return helpers.car(request.param).settings


@pytest.mark.parametrize("speed", [12, 20, 35, 55])
@pytest.mark.parametrize("angle", [2, 4.9])
def test_a_brush_keeps_its_speed_and_never_sticks(car, speed, angle):
    run = into_wall(car, angle, speed, 1.5, throttle=0.3)
    assert run.y.min() < 1.4 and np.ptp(run.z) < 0.1 and -0.005 < run.heading[-1] + pi / 2 < radians(6)
    assert 0.9 < kept_after_wall(car, angle, speed, 0.3) < 1


def test_a_wall_takes_more_speed_the_harder_it_is_hit(car):
    shares = [kept_after_wall(car, angle, 35) for angle in (4, 10, 15, 20, 30)]
    assert all(loss < -0.08 for loss in np.diff(shares)) and shares[1] > 0.65 and shares[-1] < 0.2


def test_leaning_on_a_wall_goes_on_costing_speed(car):
    speeds = [into_wall(car, 2, 35, 3.0, throttle=1, steer=steer).speed[-1] for steer in (0, -0.4, -1)]
    assert speeds[0] > speeds[1] + 3 > speeds[2] + 6


@pytest.mark.parametrize("angle", [15, 30, 45])
def test_a_car_can_drive_away_from_a_crash_without_reversing(car, angle):
    run = into_wall(car, angle, 25, 6.0, throttle=1, steer=0.5)
    assert run.speed[: TICK_RATE // 2].min() < 22, "it never hit the wall"
    assert run.speed[TICK_RATE:].max() > 8


@pytest.mark.parametrize("angle", [20, 45, 70, 90])
@pytest.mark.parametrize("speed", [30, 75, 120])  # The last is 1.5 times the fastest car's top speed.
def test_nothing_passes_a_barrier_or_is_launched_by_it(car, angle, speed):
    for x in (-200.0, -201.7, -203.1):  # at different places between its joints
        run = into_wall(car, angle, speed + (x + 200), 1.0, x)
        assert 0 < run.y.min() < 2.8 and run.y.min() < run.y[0] - 0.5
        assert run.z.max() < 1.6 and run.up_z.min() > 0.5
