from contextlib import closing

from input.controls import NEUTRAL, Controls
from physics.settings import TICK_RATE, CarSetup, Place, Scene, VehicleSettings
from physics.simulation import Simulation
from tests.helpers import slab, through_bytes

FLAT_OUT = Controls(throttle=1.0)
LOW_CAR = VehicleSettings(size=(1.7, 3.8, 0.6))
PARKED_AHEAD = CarSetup(LOW_CAR, Place((0.4, 12.0, 0.0), 0.3))


def drive(simulation, seconds):
    for _ in range(round(seconds * TICK_RATE)):
        simulation.tick([FLAT_OUT, NEUTRAL][: len(simulation.cars)])
    return simulation.motion(0)


def test_driving_through_a_car_that_is_not_solid_is_exactly_like_driving_alone():
    with closing(Simulation(Scene())) as alone, closing(Simulation(Scene(cars=[CarSetup(), PARKED_AHEAD]))) as both:
        both.set_solid(1, False)
        assert drive(both, 4.0) == drive(alone, 4.0)
        assert both.car(0).position.y > 20.0
        assert both.impact_sensor(1).crashes == 0


def test_a_car_that_is_solid_again_is_hit():
    with closing(Simulation(Scene(cars=[CarSetup(), PARKED_AHEAD]))) as simulation:
        simulation.set_solid(1, False)
        drive(simulation, 0.5)
        simulation.set_solid(1, True)
        drive(simulation, 3.5)
        assert simulation.impact_sensor(1).crashes > 0


def test_a_moving_car_carries_on_as_it_was_and_still_meets_walls():
    scene = Scene(meshes=[slab([(-20, 40, 0), (20, 40, 0), (20, 40, 5), (-20, 40, 5)])])
    with closing(Simulation(scene)) as solid, closing(Simulation(scene)) as changed:
        drive(solid, 2.0), drive(changed, 2.0)
        changed.set_solid(0, False)
        assert (drive(changed, 1.0).position - drive(solid, 1.0).position).length() < 0.02
        assert drive(changed, 4.0).position.y < 39.0
        assert changed.impact_sensor(0).crashes > 0


def test_a_save_holds_which_cars_are_solid_and_a_slot_is_solid_for_its_next_car():
    scene = Scene(cars=[CarSetup(), PARKED_AHEAD])
    with closing(Simulation(scene)) as first, closing(Simulation(scene)) as second:
        first.set_solid(1, False)
        second.set_solid(0, False)
        second.restore(through_bytes(first.save()))
        second.remove_car(1)
        second.add_car(PARKED_AHEAD)
        first.restore(first.save())
        drive(first, 4.0), drive(second, 4.0)
        assert (first.impact_sensor(0).crashes, bool(second.impact_sensor(0).crashes)) == (0, True)
