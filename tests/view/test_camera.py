from contextlib import closing
from math import cos, sin

import numpy as np
import pytest
from panda3d.core import NodePath, Vec3

from benchmarks.manoeuvres import launch
from game.race.modes import FREE_DRIVE
from game.race.race import Race
from game.view.cameras.camera import CameraRig
from game.view.cameras.obstacles import Obstacles
from game.view.cars.car_view import CarView
from game.view.rendering.quality import LOW
from game.view.rendering.viewports import NEAR_PLANE
from input.controls import Controls
from physics.settings import DT, Scene
from physics.simulation import Simulation, make_exchange
from physics.snapshot import CarState, blend_cars
from tests import helpers

STILL = CarState._make([0.0] * len(CarState._fields))._replace(qw=1.0, z=0.5, grounded=1.0)


def circling(time, rate=0.6):
    angle = rate * time
    return STILL._replace(x=50 * cos(angle), y=50 * sin(angle), qw=cos(angle / 2), qz=sin(angle / 2), speed=30.0)


def offset_after(states, dt):
    rig = CameraRig(Obstacles([], floor=True))
    shots = [rig.follow_car(state, dt, "chase", Vec3.zero()) for state in states]
    return shots[-1].position - Vec3(*states[-1][:3]), rig, shots[-1]


def test_the_offset_is_the_same_at_any_frame_rate():
    slow, fast = (
        offset_after([circling(frame / fps) for frame in range(7 * fps + 1)], 1 / fps)[0] for fps in (20, 144)
    )
    assert (slow - fast).length() < 0.005


def test_a_half_second_frame_does_not_overshoot():
    assert 0.15 < offset_after([circling(0), circling(0.5)], 0.5)[1].heading < 0.3


def test_it_swings_with_a_slide_and_widens_with_speed():
    _, rig, shot = offset_after([STILL._replace(speed=40.0, slip=-0.5)] * 200, 0.02)
    assert -0.45 < rig.heading < -0.15 and shot.widening > 5 + offset_after([STILL], 0.02)[2].widening


def test_looking_back_faces_the_other_way():
    assert CameraRig(Obstacles([])).follow_car(STILL, 0.02, "cockpit", Vec3.zero(), back=True).forward.y < -0.9


@pytest.mark.parametrize("name", ["harbour", "alpine", "playground"])
@pytest.mark.parametrize("view", ["chase", "far"])
def test_it_never_enters_the_ground_or_a_wall(name, view):
    planned, rng = helpers.race_config(name, skill=None, mode=FREE_DRIVE), np.random.default_rng(1)
    obstacles = Obstacles([mesh.triangles for mesh in planned.track.meshes], floor=name == "playground")
    rig = CameraRig(obstacles)
    with closing(Race(planned)) as race:
        for step in range(300):
            if step % 20 == 0:  # parked across a slope, or with its tail to a wall
                if name == "playground":
                    place = planned.scene.cars[0].start._replace(
                        position=(92 + rng.uniform(-9, 9), -10, 0.3), heading=rng.uniform(0, 7)
                    )
                else:
                    distance = rng.uniform(0, planned.track.length)
                    place = planned.track.road.place(distance, rng.uniform(-5, 5))._replace(heading=rng.uniform(0, 7))
                    race.racers[0].progress.jump_to(distance, 0.0)
                race.simulation.place(0, place)
            helpers.drive(race, 24 * DT, Controls(brake=1))
            car = race.racers[0].car
            eye = rig.follow_car(race.simulation.car_states()[0], 0.1, view, Vec3.zero()).position
            assert obstacles.clear_share(car.position + Vec3(0, 0, 0.6), eye) == 1.0
            assert obstacles.clear_share(eye, eye - Vec3(0, 0, NEAR_PLANE)) == 1.0


def test_hubs_stay_put_on_the_body_while_the_wheels_turn():
    car, scene = helpers.car("hatchback"), Scene()
    view, state = (
        CarView(NodePath("bodies"), NodePath("shadows"), car, "#ff0000", LOW),
        make_exchange(scene).state.back,
    )
    hubs, turns = [], set()
    with closing(Simulation(scene)) as simulation:
        launch(simulation, 50.0)
        for tick in range(40):
            simulation.tick([Controls(1)])
            simulation.write(state)
            view.update(blend_cars(state, tick % 7 / 5)[0])
            wheels = view.root.find_all_matches("**/wheel")
            hubs.append([(wheel.get_y(view.root), wheel.get_scale(view.root).length()) for wheel in wheels])
            turns.add(round(wheels[0].get_p()))
    assert np.shape(hubs) == (40, 4, 2) and np.ptp(hubs, axis=0).max() < 0.001 and len(turns) > 20
