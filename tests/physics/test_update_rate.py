"""Forces are worked out only every few ticks, which must cost neither response nor accuracy."""

from contextlib import closing

import pytest

from benchmarks.manoeuvres import drive, flat, hold, launch
from input.controls import Controls
from physics import car_slot
from physics.settings import UPDATE_TICKS, Scene
from physics.simulation import Simulation
from tests.helpers import car


def after(script):
    with closing(Simulation(Scene())) as simulation:
        launch(simulation, 20.0)
        for controls in script:
            simulation.tick([controls])
        return simulation.car_now(0)


@pytest.mark.parametrize("wait", range(40, 40 + UPDATE_TICKS))
def test_the_controls_act_on_the_very_next_tick_wherever_it_falls_between_updates(wait):
    coasting = [Controls()] * wait
    assert after([*coasting, Controls(steer=1.0)]).wheel_angles[0] > 0.0
    assert after([*coasting, Controls(brake=1.0)]).speed < after([*coasting, Controls()]).speed - 1e-4


def test_reading_a_car_between_updates_changes_nothing():
    ends = []
    for reading in (False, True):
        with closing(Simulation(Scene())) as simulation:
            for _ in range(301):
                simulation.tick([Controls(throttle=1.0, steer=0.5)])
                if reading:
                    assert simulation.car_now(0).position.y == simulation.car_states()[0].y
            ends.append(simulation.car_states())
    assert ends[0] == ends[1]


@pytest.mark.parametrize("name", ["hatchback", "muscle", "kart"])
def test_a_hard_corner_goes_as_it_would_with_forces_on_every_tick(monkeypatch, name):
    def corner():
        return drive(flat(car(name).settings), hold(throttle=0.6, steer=1.0), 3.0, 25.0)

    usual = corner()
    monkeypatch.setattr(car_slot, "UPDATE_TICKS", 1)
    exact = corner()
    assert usual.heading[-1] != exact.heading[-1]
    assert (usual.heading[-1], usual.speed[-1]) == pytest.approx((exact.heading[-1], exact.speed[-1]), rel=0.02)
