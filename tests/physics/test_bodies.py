"""A program's own bodies and joints."""

from contextlib import closing
from math import dist

import pytest
from panda3d.bullet import BulletBoxShape, BulletRigidBodyNode, BulletSphereShape, BulletSphericalConstraint
from panda3d.core import Point3, Vec3

from input.controls import NEUTRAL, Controls
from physics.settings import TICK_RATE, Body, CarSetup, Joint, Place, Scene
from physics.simulation import Simulation, make_exchange
from physics.snapshot import blend_bodies
from tests.helpers import through_bytes

FLOORED = Controls(throttle=1.0)
PIVOT = (20.0, 0.0, 8.0)


def ball():
    node = BulletRigidBodyNode("")
    node.add_shape(BulletSphereShape(0.5))
    node.set_mass(50.0)
    node.set_friction(0.1)
    return node


def tow_bar(chassis, towed):
    return BulletSphericalConstraint(chassis, towed, Point3(0, -3, 0), Point3(0, 1, 0))


def weak_tow_bar(chassis, towed):
    joint = tow_bar(chassis, towed)
    joint.set_breaking_threshold(0.3)
    return joint


def rope(bob):
    return BulletSphericalConstraint(bob, Point3(-5, 0, 0))


def scene_with(tow=tow_bar):
    return Scene(
        bodies=[Body("towed", ball, (0.0, -4.0, 0.5)), Body("bob", ball, (25.0, 0.0, 8.0))],
        joints=[Joint((0, "towed"), tow), Joint(("bob",), rope)],
    )


def drive(simulation, seconds, controls=FLOORED):
    for _ in range(round(seconds * TICK_RATE)):
        simulation.tick([controls])


def place_of(simulation, name):
    return tuple(simulation.bodies[name].get_pos())


def gap(simulation):
    return dist(place_of(simulation, "towed"), simulation.car_now(0).position)


def test_bodies_and_joints_carry_on_after_a_restore_into_another_simulation():
    with closing(Simulation(scene_with())) as simulation, closing(Simulation(scene_with())) as other:
        drive(simulation, 1.0)
        other.restore(through_bytes(simulation.save()))
        for each in (simulation, other):
            drive(each, 2.0)
            assert gap(each) == pytest.approx(4.0, abs=0.1) and each.car(0).position.y > 10
            assert dist(place_of(each, "bob"), PIVOT) == pytest.approx(5.0, abs=0.05)
        for name in ("towed", "bob"):
            assert place_of(other, name) == pytest.approx(place_of(simulation, name), abs=0.02)


def test_a_broken_joint_stays_broken_and_a_restore_to_before_mends_it():
    with closing(Simulation(scene_with(weak_tow_bar))) as simulation:
        whole = simulation.save()
        drive(simulation, 2.0)
        simulation.restore(simulation.save())
        drive(simulation, 0.5)
        assert gap(simulation) > 8
        simulation.restore(whole)
        assert simulation.save().bodies == whole.bodies


def test_a_joint_goes_with_its_car_and_holds_the_next_car_in_that_slot():
    with closing(Simulation(scene_with())) as simulation:
        simulation.remove_car(0)
        drive(simulation, 0.3)
        simulation.restore(simulation.save())
        simulation.add_car(CarSetup(start=Place()))
        drive(simulation, 2.0)
        assert gap(simulation) == pytest.approx(4.0, abs=0.1) and simulation.car(0).position.y > 5


def test_a_frame_sees_a_body_between_its_two_latest_places():
    scene = scene_with()
    state = make_exchange(scene).state.back
    with closing(Simulation(scene)) as simulation:
        for seconds in (0.5, 1 / TICK_RATE):
            drive(simulation, seconds, NEUTRAL)
            simulation.write(state)
        before, halfway, now = (blend_bodies(state, share)[1].z for share in (0.0, 0.5, 1.0))
        assert 8.0 > before > halfway > now == place_of(simulation, "bob")[2]


def test_a_car_knocks_a_light_body_aside_rather_than_taking_it_for_a_wall():
    with closing(Simulation(Scene(bodies=[Body("ball", ball, (0.0, 8.0, 0.5))]))) as simulation:
        simulation.set_speed(0, 20.0)
        drive(simulation, 1.0)
        assert simulation.car(0).speed > 18 and place_of(simulation, "ball")[1] > 15


@pytest.mark.parametrize("end", ["misspelt", 3])
def test_a_joint_to_nothing_is_refused(end):
    with pytest.raises(ValueError, match="a joint ends at"):
        Simulation(Scene(joints=[Joint((end,), rope)]))


def test_a_reset_takes_along_what_the_car_tows():
    with closing(Simulation(scene_with())) as simulation:
        drive(simulation, 4.0)
        bob = place_of(simulation, "bob")
        drive(simulation, 1 / TICK_RATE, Controls(resets=1))
        assert place_of(simulation, "bob") == pytest.approx(bob, abs=0.1)
        drive(simulation, 0.5, Controls(resets=1))
        assert abs(simulation.car(0).position.y) < 0.1 and gap(simulation) == pytest.approx(4.0, abs=0.1)


def test_a_car_that_is_pinned_to_the_ground_stays_there_through_a_restore():
    pin = Joint((0,), lambda chassis: BulletSphericalConstraint(chassis, Point3(0, 0, 0)))
    with closing(Simulation(Scene([CarSetup(start=Place((30.0, 30.0, 0.0)))], joints=[pin]))) as simulation:
        simulation.restore(simulation.save())
        drive(simulation, 0.5)
        assert tuple(simulation.car(0).position)[:2] == pytest.approx((30, 30), abs=0.05)


def test_a_kinematic_platform_holds_a_ball_still_from_the_start_and_after_a_restore():
    def platform():
        node = BulletRigidBodyNode("")
        node.add_shape(BulletBoxShape(Vec3(2, 2, 0.25)))
        node.set_kinematic(True)
        return node

    scene = Scene(bodies=[Body("platform", platform, (10.0, 0.0, 1.0)), Body("ball", ball, (10.0, 0.0, 1.75))])
    with closing(Simulation(scene)) as simulation:
        for _ in range(2):
            drive(simulation, 0.3, NEUTRAL)
            assert place_of(simulation, "ball") == pytest.approx((10, 0, 1.75), abs=0.02)
            simulation.restore(simulation.save())


def test_what_rests_on_a_car_falls_when_the_car_leaves():
    def box():
        node = BulletRigidBodyNode("")
        node.add_shape(BulletBoxShape(Vec3(0.3)))
        node.set_mass(5.0)
        return node

    with closing(Simulation(Scene(bodies=[Body("box", box, (0.0, -0.2, 1.8))]))) as simulation:
        drive(simulation, 6.0, NEUTRAL)
        assert place_of(simulation, "box")[2] > 1.5
        simulation.remove_car(0)
        drive(simulation, 1.0)
        assert place_of(simulation, "box")[2] < 0.5
