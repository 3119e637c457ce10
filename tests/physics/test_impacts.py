"""Each blow to a car is an event, with where it fell, which way it pushed and how hard."""

from contextlib import closing
from math import pi

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from panda3d.core import Vec3

from benchmarks.manoeuvres import launch
from input.controls import NEUTRAL, Controls
from physics.settings import TICK_RATE, CarSetup, Place, Scene, VehicleSettings
from physics.simulation import Simulation, make_exchange
from physics.snapshot import impacts_since
from tests.helpers import slab

CAR = VehicleSettings()
HALF_WIDTH = CAR.size[0] / 2
NOSE = CAR.size[1] / 2 + CAR.body_centre
WALL_AHEAD = slab([(-50, 10, 0), (50, 10, 0), (50, 10, 3), (-50, 10, 3)])


def impacts_within(simulation, seconds, controls=NEUTRAL):
    impacts = []
    for _ in range(round(seconds * TICK_RATE)):
        simulation.tick([controls] * len(simulation.cars))
        impacts += simulation.impacts
    return impacts


@pytest.mark.parametrize("speed", [3.0, 20.0])  # Bullet meets the slower car, and the wall guard the faster
def test_a_wall_met_head_on_takes_the_cars_momentum_at_its_nose(speed):
    with closing(Simulation(Scene([CarSetup(CAR, Place((0.0, 7.0, 0.0)))], [WALL_AHEAD]))) as simulation:
        launch(simulation, speed)
        impacts = impacts_within(simulation, 1.0)
    first = impacts[0]
    assert first.normal == pytest.approx((0, -1, 0), abs=0.05)
    assert first.point[1] == pytest.approx(10.0, abs=0.15) and abs(first.point[0]) < HALF_WIDTH
    assert 0.85 < sum(impact.impulse for impact in impacts) / (CAR.mass * speed) < 1.3


@settings(max_examples=25)
@given(speed=st.floats(6, 35), along=st.floats(-0.8, 0.8), wait=st.integers(0, 3))
def test_a_car_that_is_hit_in_the_side_feels_it_there_and_the_other_at_its_nose(speed, along, wait):
    across = CarSetup(CAR, Place((along, 4.0, 0.0), pi / 2))
    with closing(Simulation(Scene([CarSetup(CAR), across]))) as simulation:
        impacts_within(simulation, 0.25 + wait / TICK_RATE)
        simulation.set_speed(0, speed)
        impacts = impacts_within(simulation, 0.4)
    hitter, victim = (next(impact for impact in impacts if impact.slot == slot) for slot in (0, 1))
    assert hitter.normal[1] < -0.9 and victim.normal[1] > 0.9
    dealt, taken = (sum(impact.impulse for impact in impacts if impact.slot == slot) for slot in (0, 1))
    # The tyres push on each car too, and a sensor misses the part of a crash that is too gentle to be a blow.
    assert dealt == pytest.approx(taken, rel=0.15, abs=1.0 * CAR.mass) and dealt > 0.3 * CAR.mass * speed
    assert hitter.local_point[1] == pytest.approx(NOSE, abs=0.2) and abs(hitter.local_point[0]) < HALF_WIDTH
    assert victim.local_point[0] == pytest.approx(-HALF_WIDTH, abs=0.2)
    assert victim.local_point[1] == pytest.approx(along, abs=HALF_WIDTH)


def test_hard_driving_and_a_push_are_no_impacts():
    with closing(Simulation(Scene())) as simulation:
        simulation.set_speed(0, 40.0)
        assert not impacts_within(simulation, 0.1)
        simulation.push(0, Vec3(0.0, 10.0, 0.0))
        assert not impacts_within(simulation, 0.1) and simulation.car(0).speed > 48
        assert not impacts_within(simulation, 2.0, Controls(brake=1.0, steer=1.0, handbrake=1.0))
        assert simulation.car(0).velocity.length() < 40


def test_the_exchange_delivers_each_impact_once_however_seldom_it_is_written():
    scene = Scene([CarSetup(CAR, Place((0.0, 5.0, 0.0), 0.3))], [WALL_AHEAD])
    state, seen, delivered, happened = make_exchange(scene).state.back, 0, [], []
    with closing(Simulation(scene)) as simulation:
        launch(simulation, 20.0)
        for _ in range(10):
            happened += impacts_within(simulation, 0.1)
            simulation.write(state)
            delivered += impacts_since(state, seen)
            seen = int(state["impact_count"])
    assert delivered == happened != [] and np.linalg.norm(delivered[0].normal) == pytest.approx(1.0)
