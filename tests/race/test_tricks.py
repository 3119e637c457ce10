"""Flips, rolls and spins in a free drive, by a driver with no assists."""

from contextlib import closing, contextmanager

import pytest
from panda3d.core import Vec3

from benchmarks.manoeuvres import launch
from game.race.headless import run
from game.race.modes import FREE_DRIVE
from game.race.race import Race
from game.race.score import AIR_POINTS
from game.race.tricks import TURN_POINTS, Trick
from game.ui.trick_label import trick_text
from game.view.cameras.camera import CameraRig
from game.view.cameras.obstacles import Obstacles
from input.controls import NO_ASSISTS, Controls
from models.cars.spec import CARS
from physics.settings import Place
from tests.helpers import drive, drive_until, race_config

PRO = Controls(assists_off=NO_ASSISTS.off_bits)
FLAT_OUT = PRO._replace(throttle=1)
KEYS = {
    Trick.BACKFLIP: PRO._replace(handbrake=1, throttle=1),
    Trick.FRONT_FLIP: PRO._replace(handbrake=1, brake=1),
    Trick.BARREL_ROLL: PRO._replace(handbrake=1, throttle=1, steer=1),
    Trick.FLAT_SPIN: PRO._replace(handbrake=1, brake=1, steer=-1),
}
BEFORE_THE_TABLETOP = Place((-72.0, -44.0, 0.0))
OPEN_GROUND = Place((-45.0, 20.0, 0.0))


@contextmanager
def driving(place, speed, name="hatchback"):
    with closing(Race(race_config("playground", name, skill=None, mode=FREE_DRIVE))) as race:
        race.simulation.place(0, place)
        launch(race.simulation, speed)
        race.hold(0, FLAT_OUT)
        yield race, race.racers[0]


@contextmanager
def off_a_ramp(name="hatchback"):
    with driving(BEFORE_THE_TABLETOP, 34.0, name) as (race, racer):
        drive_until(race, lambda: racer.car.position.y > -16, deadline=5)
        yield race, racer


def land(race, racer, controls=PRO):
    race.hold(0, controls)
    drive_until(race, lambda: racer.car.grounded or racer.car.overturned, deadline=8)


@pytest.mark.parametrize("name", [CARS[0], *(pytest.param(name, marks=pytest.mark.soak) for name in CARS[1:])])
@pytest.mark.parametrize("trick", KEYS)
def test_a_trick_off_a_ramp_is_named_in_the_air_and_paid_once_landed(trick, name):
    with off_a_ramp(name) as (race, racer):
        race.hold(0, KEYS[trick])
        drive_until(race, lambda: racer.state().trick, race.time + 1.3)
        drive(race, 0.1)
        flying = racer.state()
        assert (flying.trick, flying.trick_turns) == (trick, 1) and flying.chain < 1.5 * AIR_POINTS
        land(race, racer)
        drive_until(race, lambda: racer.state().chain > TURN_POINTS[trick] + flying.chain, race.time + 1)
        assert racer.state().multiplier == 2 and racer.car.up.z > 0.7


@pytest.mark.parametrize("trick", KEYS)
def test_the_jump_key_gives_time_for_a_trick_which_is_then_banked(trick):
    with driving(OPEN_GROUND, 10.0) as (race, racer):
        drive(race, 1.0, KEYS[trick]._replace(jumps=1))
        land(race, racer, PRO._replace(jumps=1))
        drive(race, 0.6)
        assert racer.state().trick == trick and racer.state().chain > TURN_POINTS[trick]
        drive_until(race, lambda: racer.state().trick == Trick.NONE, race.time + 3)
        assert racer.state().score > TURN_POINTS[trick] and not racer.state().chain


def test_a_plain_jump_is_no_trick():
    with off_a_ramp() as (race, racer):
        land(race, racer, FLAT_OUT)
        drive(race, 0.5)
        assert racer.state().trick == Trick.NONE and 0 < racer.state().chain < 2.5 * AIR_POINTS


def test_a_landing_on_the_roof_loses_the_chain_and_tumbling_on_earns_no_more():
    with off_a_ramp() as (race, racer):
        drive(race, 1.5, KEYS[Trick.BARREL_ROLL])
        assert racer.state().trick == Trick.BARREL_ROLL and racer.state().chain > 0
        land(race, racer)
        drive(race, 0.05)
        assert racer.state().trick == Trick.CRASH_LANDING
        chains = []
        run(race, 2.0, until=lambda: racer.car.grounded, watch=lambda: chains.append(racer.state().chain))
        assert not any(chains) and not racer.state().score


def test_a_car_that_slides_on_its_roof_earns_nothing_and_is_rescued_before_it_stops():
    with driving(Place((-45.0, 20.0, 1.5), up=(0.0, 0.0, -1.0)), 0.0) as (race, racer):
        race.simulation.push(0, Vec3(0.0, 20.0, 0.0))
        drive(race, 2.0)
        assert racer.car.up.z < -0.7 and racer.car.velocity.length() > 10
        drive_until(race, lambda: racer.resets, race.time + 1)
        assert racer.state().score == racer.state().chain == 0


def test_rolling_over_along_the_ground_earns_nothing():
    with driving(OPEN_GROUND, 0.0) as (race, racer):
        race.hold(0, PRO)
        ups = []

        def bowl_it_along():
            ups.append(racer.car.up.z)
            racer.car.chassis.body.set_angular_velocity(Vec3(0, 3, 0))

        run(race, 2.2, watch=bowl_it_along)
        drive(race, 2.0)
        assert min(ups) < -0.95 and ups[-1] > 0.8 and racer.state().score == racer.state().chain == 0


@pytest.mark.parametrize("trick", KEYS)
def test_the_chase_camera_looks_ahead_throughout(trick):
    rig, headings = CameraRig(Obstacles([])), []
    with off_a_ramp() as (race, _):

        def film():
            rig.follow_car(race.simulation.car_states()[0], 1 / 60, "chase", Vec3.zero())
            headings.append(abs(rig.heading))

        race.hold(0, KEYS[trick])
        run(race, 1.0, watch=film, every=4)
    assert max(headings) < 0.3


@pytest.mark.parametrize(("turns", "text"), [(1, "BARREL ROLL"), (2, "DOUBLE BARREL ROLL"), (4, "4 BARREL ROLLS")])
def test_several_turns_are_named_together(turns, text):
    assert trick_text(Trick.BARREL_ROLL, turns) == text
