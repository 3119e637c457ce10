"""A restored car, before Bullet has stepped its new wheels."""

from contextlib import closing

import pytest

from input.controls import Controls
from physics.settings import UPDATE_TICKS, CarSetup, Scene, VehicleSettings
from physics.simulation import Simulation


@pytest.mark.parametrize("ticks", range(400, 400 + UPDATE_TICKS))
def test_new_controls_act_the_same_whether_or_not_a_restore_came_first(ticks):
    def turning_after_braking():
        for _ in range(UPDATE_TICKS):
            simulation.tick([Controls(brake=1.0, steer=0.5)])
        car = simulation.car_now(0)
        return car.speed, car.yaw_rate, car.sideways

    with closing(Simulation(Scene(cars=[CarSetup(VehicleSettings())]))) as simulation:
        for _ in range(ticks):
            simulation.tick([Controls(throttle=1.0, steer=0.5)])
        saved, expected = simulation.save(), turning_after_braking()
        simulation.restore(saved)
        assert turning_after_braking() == pytest.approx(expected, abs=0.003)
