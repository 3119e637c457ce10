"""Cars join and leave a running simulation."""

from contextlib import closing

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from input.controls import Controls
from physics.settings import TICK_RATE, CarSetup, Place, Scene, VehicleSettings
from physics.simulation import Simulation, make_exchange
from physics.snapshot import blend_cars
from tests.helpers import through_bytes

FLOORED = Controls(throttle=1.0)


def car_at(x, y=0.0, mass=1150.0):
    return CarSetup(VehicleSettings(mass=mass), Place((x, y, 0.0)))


def drive(simulation, seconds, controls=FLOORED):
    for _ in range(round(seconds * TICK_RATE)):
        simulation.tick([controls] * len(simulation.cars))


def test_a_car_that_joins_late_drives_as_one_that_was_there_from_the_start():
    with closing(Simulation(Scene([car_at(0), None]))) as simulation:
        drive(simulation, 2.0)
        first = simulation.car_now(0).position.y
        assert simulation.add_car(car_at(10)) == 1
        drive(simulation, 2.0)
        assert simulation.car_now(1).position.y == pytest.approx(first, abs=0.05) and first > 5


def test_a_car_that_has_left_is_in_nobodys_way():
    with closing(Simulation(Scene([car_at(0), car_at(0, 8)]))) as simulation:
        simulation.remove_car(1)
        drive(simulation, 3.0)
        assert simulation.car(0).position.y > 12 and not simulation.impact_sensor(0).crashes
        assert simulation.cars[1] is None


def test_the_exchange_says_who_is_there_and_never_blends_one_car_into_another():
    scene = Scene([car_at(0), car_at(10)])
    state = make_exchange(scene).state.back
    with closing(Simulation(scene)) as simulation:
        simulation.remove_car(0)
        simulation.remove_car(1)
        simulation.add_car(car_at(100), slot=1)
        drive(simulation, 1 / TICK_RATE)
        simulation.write(state)
    gone, newcomer = blend_cars(state, 0.5)
    assert not gone.present and newcomer.present and newcomer.x == pytest.approx(100, abs=0.01)


def test_a_slot_that_cannot_be_used_is_refused():
    with closing(Simulation(Scene([car_at(0)]))) as simulation:
        for slot in (None, 0, 1):
            with pytest.raises(ValueError, match="slot"):
                simulation.add_car(car_at(9), slot)
        simulation.remove_car(0)
        with pytest.raises(ValueError, match="no car in slot 0"):
            simulation.remove_car(0)


def test_a_driver_on_foot_leaves_with_the_car():
    with closing(Simulation(Scene([car_at(0), car_at(10)], stunts=True))) as simulation:
        simulation.get_out(1)
        assert simulation.on_foot == 1
        simulation.remove_car(1)
        drive(simulation, 0.1, Controls(doors=1))
        assert simulation.on_foot == 0


def test_a_scene_can_leave_the_walker_out():
    scene = Scene(stunts=True, walker=False)
    with closing(Simulation(scene)) as simulation:
        drive(simulation, 0.5, Controls(doors=1))
        drive(simulation, 0.3, Controls(doors=1, jumps=1))
        assert simulation.on_foot is None and simulation.car(0).position.z > 1.5
    assert make_exchange(scene).state.back["walker"].size == 0


@settings(max_examples=20)
@given(st.lists(st.integers(0, 2), max_size=6), st.lists(st.integers(0, 2), max_size=4))
def test_a_restore_brings_back_the_cars_that_were_there(before, after):
    def come_and_go(simulation, slots):
        for slot in slots:
            if simulation.cars[slot]:
                simulation.remove_car(slot)
            else:
                simulation.add_car(car_at(10 * slot, mass=900.0 + simulation.ticks), slot)
            drive(simulation, 0.03)

    scene = Scene([car_at(0), None, None])
    with closing(Simulation(scene)) as simulation, closing(Simulation(scene)) as other:
        come_and_go(simulation, before)
        saved = simulation.save()
        masses = [car and car.settings.mass for car in simulation.cars]
        come_and_go(simulation, after)
        simulation.restore(saved)
        other.restore(through_bytes(saved))
        for each in (simulation, other):
            assert [car and car.settings.mass for car in each.cars] == masses
            drive(each, 0.1)
        assert simulation.car_states() == other.car_states()


def test_a_newcomer_is_not_reset_by_the_presses_of_the_slots_last_driver():
    with closing(Simulation(Scene([car_at(0)]))) as simulation:
        drive(simulation, 0.1, Controls(resets=3))
        simulation.remove_car(0)
        simulation.add_car(car_at(0))
        placed = simulation.car(0).teleports
        drive(simulation, 0.1, Controls(resets=3))
        assert simulation.car(0).teleports == placed
        drive(simulation, 0.1, Controls(resets=4))
        assert simulation.car(0).teleports == placed + 1


def test_a_save_from_another_scene_is_refused_and_changes_nothing():
    with closing(Simulation(Scene([car_at(0), None]))) as other, closing(Simulation(Scene())) as simulation:
        with pytest.raises(ValueError, match="another scene"):
            simulation.restore(other.save())
        drive(simulation, 1.0)
        assert simulation.car(0).speed > 1
