"""Verges slow a car through each tyre's own grip and rolling resistance."""

import pytest

from benchmarks.manoeuvres import KMH, braking, drive, flat, hold
from physics.tyres import ASPHALT, COBBLES, DEEP_SNOW, GRASS, GRAVEL_TRAP, SAND
from tests import helpers

VERGES = [pytest.param(surface, id=surface.name) for surface in (GRASS, SAND, DEEP_SNOW, COBBLES)]


@pytest.fixture(params=helpers.SOME_CARS)
def car(request):
    return helpers.car(request.param).settings


@pytest.mark.parametrize(("name", "kmh"), [("buggy", 100), ("hatchback", 70)])
def test_level_grass_can_be_crossed_at_speed(name, kmh):
    assert drive(flat(helpers.car(name).settings), hold(throttle=1), 12.0, surface=GRASS).speed[-1] > kmh * KMH


@pytest.mark.parametrize("verge", VERGES)
@pytest.mark.parametrize("kmh", [50, 100, 180])
def test_a_second_with_two_wheels_on_the_verge_costs_little_and_does_not_throw_the_car(car, verge, kmh):
    on_the_road = drive(flat(car), hold(throttle=0.3), 1.0, kmh * KMH)
    half_off = drive(flat(car), hold(throttle=0.3), 1.0, kmh * KMH, (ASPHALT, verge) * 2)
    assert 0.95 < half_off.speed[-1] / on_the_road.speed[-1] < 1
    assert abs(half_off.x[-1]) < 0.5 * car.size[0]


def test_each_wheel_on_soft_ground_costs_its_share(car):
    def speed(wheels):
        return drive(flat(car), hold(), 1.0, 25.0, (GRASS,) * wheels + (ASPHALT,) * (4 - wheels)).speed[-1]

    speeds = [speed(wheels) for wheels in range(5)]
    assert all(0.1 < speeds[wheels] - speeds[wheels + 1] < 0.6 for wheels in range(4))


def test_a_gravel_trap_bogs_a_car_down_but_lets_it_crawl_out(car):
    assert drive(flat(car), hold(throttle=1), 6.0, 120 * KMH, GRAVEL_TRAP).speed[-1] < 60 * KMH
    assert drive(flat(car), hold(), 2.0, 120 * KMH, GRAVEL_TRAP).speed[-1] < 75 * KMH
    assert drive(flat(car), hold(throttle=1), 5.0, surface=GRAVEL_TRAP).y[-1] > 12


def test_grass_is_a_worse_place_to_brake_than_the_road(car):
    on_grass = drive(flat(car), hold(brake=1), 6.0, 100 * KMH, GRASS)
    assert on_grass.y.max() > 1.05 * braking(car).y[-1]
