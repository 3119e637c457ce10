"""Against the barriers that the track pipeline really builds."""

from math import pi, radians

import numpy as np
import pytest

from benchmarks.manoeuvres import drive, hold
from models.cars.spec import CARS
from physics.settings import CarSetup, Place, Scene
from tests import helpers

STRAIGHT = helpers.track("speedway")  # along +X from the origin, with its right barrier at this Y
WALL = -float(STRAIGHT.road.barrier[1, 0])


def into_wall(name, angle, speed, seconds, x=-200.0):
    run_up = 2.6 + 0.1 * speed * np.sin(radians(angle))
    start = Place((x, WALL + run_up, 0.0), -pi / 2 - radians(angle))
    return drive(
        Scene([CarSetup(helpers.car(name).settings, start)], STRAIGHT.meshes, ground_plane=False),
        hold(),
        seconds,
        speed,
    )


@pytest.mark.parametrize("name", CARS)
@pytest.mark.parametrize("speed", [20, 35, 55])
def test_a_scrape_keeps_its_speed_and_its_wheels_on_the_ground(name, speed):
    run = into_wall(name, 10, speed, 1.6)
    assert run.y.min() < WALL + 1.4
    assert run.speed[-1] > 0.8 * speed and np.ptp(run.z) < 0.1 and abs(run.heading[-1] + pi / 2) < radians(15)


@pytest.mark.parametrize("name", CARS)
@pytest.mark.parametrize("angle", [20, 45, 70, 90])
@pytest.mark.parametrize("speed", [30, 75, 120])  # 1.5 times the fastest car's top speed
def test_nothing_passes_a_barrier_or_is_launched_by_it(name, angle, speed):
    for x in (-200.0, -201.7, -203.1):  # at different places between its joints
        run = into_wall(name, angle, speed + (x + 200), 1.0, x)
        assert WALL < run.y.min() < WALL + 2.8
        assert run.z.max() < 1.6 and run.up_z.min() > 0.5
