"""With Pro, nothing helps: a flying car keeps its spin, and the driver alone turns it."""

from contextlib import closing
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from panda3d.core import Vec3

from benchmarks.manoeuvres import drive, flat, hold
from input.controls import NO_ASSISTS, Assists, Controls
from models.cars.spec import CARS
from physics import chassis
from physics.assists import AssistSystem
from physics.settings import TICK_RATE, CarSetup, Place, Scene
from physics.simulation import Simulation
from physics.tuning import AssistTuning
from tests import helpers

HATCHBACK = helpers.car("hatchback").settings
HIGH_UP = Scene([CarSetup(HATCHBACK, Place((0, 0, 50)))])


def fly(simulation, seconds, controls):
    for _ in range(round(seconds * TICK_RATE)):
        simulation.tick([controls._replace(assists_off=NO_ASSISTS.off_bits)])
    return simulation.car_now(0)


def test_a_tilted_car_stays_tilted_until_it_hits_the_ground():
    run = drive(Scene([CarSetup(HATCHBACK, Place((0, 0, 12), 0, (0.8, 0.5, 0.5)))]), hold(), 1.3, assists=NO_ASSISTS)
    assert run.z[-1] < 5 and run.up_z == pytest.approx(run.up_z[0], abs=1e-3)


@settings(max_examples=15)
@given(st.sampled_from([Vec3.right(), Vec3.forward(), Vec3.up()]), st.floats(-5, 5))
def test_a_flying_car_keeps_its_spin(axis, rate):
    with closing(Simulation(HIGH_UP)) as simulation:
        simulation.car(0).chassis.body.set_angular_velocity(axis * rate)
        assert (fly(simulation, 1.0, Controls()).spin - axis * rate).length() < 0.02


@pytest.mark.parametrize(
    ("held", "axis"),
    [
        (Controls(throttle=1), Vec3.right()),
        (Controls(brake=1), Vec3.left()),
        (Controls(throttle=1, steer=1), Vec3.back()),
        (Controls(brake=1, steer=1), Vec3.up()),
    ],
)
def test_with_the_handbrake_it_turns_while_a_control_is_held_and_no_longer(held, axis):
    with closing(Simulation(HIGH_UP)) as simulation:
        assert fly(simulation, 0.5, held._replace(handbrake=1)).spin.dot(axis) > 6
        assert fly(simulation, 0.3, Controls()).spin.length() < 0.05


def test_half_the_stick_rolls_it_half_as_fast():
    with closing(Simulation(HIGH_UP)) as simulation:
        half, full = (fly(simulation, 0.3, Controls(1, 0, steer, 1)).spin.length() for steer in (0.5, 1.0))
    assert half == pytest.approx(0.5 * full, rel=0.02)


def test_a_handbrake_turn_that_skips_off_the_ground_is_no_trick():
    skipping = Scene([CarSetup(HATCHBACK, Place((0, 0, 0.3)))])
    assert drive(skipping, hold(steer=1, handbrake=1), 1.0, assists=NO_ASSISTS).up_z.min() > 0.999


def test_a_flip_leaves_it_in_the_gear_that_it_will_land_in():
    with closing(Simulation(HIGH_UP)) as simulation:
        simulation.set_speed(0, 35.0)
        gear = simulation.car(0).drivetrain.gear
        assert fly(simulation, 1.0, Controls(1, handbrake=1)).drivetrain.gear == gear > 2


@pytest.mark.parametrize(
    ("slope", "controls", "rolls"), [(0.1, {}, True), (0.1, {"handbrake": 1}, False), (0.005, {}, False)]
)
def test_it_rolls_down_a_hill_unless_it_is_held(slope, controls, rolls):
    rise = 50 * slope
    hill = helpers.slab([(-50, -50, -rise), (50, -50, -rise), (50, 50, rise), (-50, 50, rise)])
    scene = Scene([CarSetup(HATCHBACK, Place((3, 0, 0), 0, (0, -slope, 1)))], [hill], ground_plane=False)
    moved = abs(drive(scene, hold(**controls), 3.0, assists=NO_ASSISTS).y[-1])
    assert moved > 2 if rolls else moved < 0.1


def test_a_tall_grippy_car_tips_over_in_a_corner_unless_it_is_levelled():
    tall = replace(HATCHBACK, centre_height=0.8, track=1.1, grip=2.0)
    levelled, free = (
        drive(flat(tall), hold(steer=1), 2.5, 25.0, assists=Assists(levelling=on)).up_z.min() for on in (True, False)
    )
    assert free < 0.3 and levelled > 0.9


@pytest.mark.parametrize("name", CARS)
def test_no_built_in_car_needs_guarding_against_tipping(name):
    car = helpers.car(name).settings
    assert (chassis.roll_influence(car), chassis.pitch_lever(car)) == (car.body.roll_influence, car.centre_height)


def test_a_drift_does_not_move_the_drive_between_the_axles():
    def front_share(switches):
        assists = AssistSystem(AssistTuning())
        assists.off_bits = switches.off_bits
        assists.update(0.4, Controls(handbrake=1), 0.01)
        return assists.front_drive(0.3)

    assert front_share(Assists()) < front_share(NO_ASSISTS) == 0.3
