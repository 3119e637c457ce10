"""Nothing holds a car on a stunt but its speed."""

from contextlib import closing, contextmanager
from functools import cache
from itertools import pairwise

import numpy as np
import pytest
from panda3d.core import Vec3

from benchmarks.manoeuvres import launch
from game.drivers.driver import Driver
from game.drivers.skill import AUTOPILOT
from game.race.config import RaceConfig
from game.race.entrant import Entrant
from game.race.headless import run
from game.race.race import Race
from game.view.cameras.camera import CameraRig, rotation
from game.view.cameras.obstacles import Obstacles
from game.view.rendering.viewports import NEAR_PLANE
from input.controls import PRESETS, Controls
from models.cars.spec import CARS
from models.geometry import curves
from models.tracks.stunt_speeds import MAX_BOOST_SPEED, TAKEOFF_SPEED_FACTOR, takeoff_speed
from models.tracks.walk import Walk
from physics.settings import DT
from tests.helpers import SOME_CARS, car, drive, drive_until, laid_out, track


@cache
def course(kind):
    """With where its stunt begins and ends."""
    built = laid_out(Walk(11).straight(260).stunt(kind).straight(200), raised=True, width=11)
    road = built.road
    ((first, end),) = curves.runs(road.jump_gap if kind == "gap" else road.curling)
    return built, first * road.spacing, end * road.spacing


@contextmanager
def arriving(built, distance, speed, name="rally", skill=None):
    with closing(Race(RaceConfig(built, [Entrant("Tester", car(name), "#ffffff", skill=skill)]))) as race:
        race.simulation.place(0, built.road.place(distance, 0.0))
        race.on_road[0].progress.jump_to(distance, 0.0)
        launch(race.simulation, speed)
        yield race, race.on_road[0]


@pytest.mark.parametrize("name", CARS)
@pytest.mark.parametrize("kind", ["loop", "corkscrew"])
@pytest.mark.parametrize("preset", ["assisted", pytest.param("pro", marks=pytest.mark.soak)])
def test_at_speed_it_goes_round_upside_down_with_no_steering(preset, kind, name):
    built, start, end = course(kind)
    with arriving(built, start - 6, 36, name) as (race, racer):
        ups = []
        race.hold(0, Controls(1, assists_off=PRESETS[preset].off_bits))
        drive_until(race, lambda: racer.distance >= end, deadline=8, watch=lambda: ups.append(racer.car.up.z))
        assert min(ups) < -0.9 and racer.resets == racer.wall_hits == 0 and racer.car.speed > 20


def assert_lands_on_its_wheels(built, lip, speed, name):
    """Flat out and with no assists, from that speed at the foot of the ramp that ends `lip` m along the road."""
    with arriving(built, lip - 36, speed, name) as (race, racer):
        race.hold(0, Controls(1, assists_off=PRESETS["pro"].off_bits))
        drive_until(race, lambda: racer.distance > lip + 10, deadline=4)
        drive_until(race, lambda: racer.car.grounded, deadline=8)
        overturned = []
        run(race, 0.8, watch=lambda: overturned.append(racer.car.overturned))
        assert not any(overturned) and racer.car.up.z > 0.7, (lip, speed)


@pytest.mark.parametrize("name", SOME_CARS)
def test_with_no_assists_a_jump_taken_flat_out_ends_on_the_wheels(name):
    built, lip, _ = course("gap")
    assert_lands_on_its_wheels(built, lip, 35, name)


@pytest.mark.soak
@pytest.mark.parametrize("name", CARS)
@pytest.mark.parametrize("road", ["launch", "leaps", "skyway"])
def test_with_no_assists_every_built_in_jump_ends_on_the_wheels(road, name):
    built = track(road)
    for lip, far_side in curves.runs(built.road.jump_gap):
        slowest = TAKEOFF_SPEED_FACTOR * takeoff_speed(built.road, lip, far_side)
        for speed in np.linspace(slowest, MAX_BOOST_SPEED, 5).tolist():
            assert_lands_on_its_wheels(built, lip * built.road.spacing, speed, name)


@pytest.mark.parametrize(("kind", "speed"), [("loop", 23), ("corkscrew", 17), ("gap", 15)])
def test_too_slow_it_falls_and_is_put_back_with_enough_run_up(kind, speed):
    built, start, end = course(kind)
    with arriving(built, start - 12, speed) as (race, racer):
        race.hold(0, Controls(0.1))
        drive_until(race, lambda: racer.resets or racer.distance >= end + 15, deadline=25)
        assert racer.distance < end + 15
        back = racer.distance
    assert 0 <= start - back - 60 < 210
    with arriving(built, back, 0, "hatchback", AUTOPILOT) as (race, racer):
        drive_until(race, lambda: racer.distance >= end + 40, deadline=25)
        assert not racer.resets


def reset_from(built, distance):
    with arriving(built, distance, 10) as (race, racer):
        drive(race, 11 * DT)
        drive(race, 29 * DT, Controls(resets=1))
        assert racer.resets == 1
        return racer.distance


def test_a_reset_on_plain_road_goes_back_only_a_few_metres():
    built = track("launch")
    route, spacing = built.route, built.road.spacing
    samples = np.flatnonzero(~curves.any_within(~route.starting_places, 8))
    since_checkpoint = samples - route.checkpoints[np.searchsorted(route.checkpoints, samples, "right") - 1]
    distance = samples[since_checkpoint.argmax()] * spacing
    assert since_checkpoint.max() * spacing > 100 and -10 < reset_from(built, distance) - distance < 0


def test_a_reset_in_the_run_up_to_a_stunt_returns_to_the_last_checkpoint():
    built = track("launch")
    gates = built.route.checkpoints * built.road.spacing
    distance = built.road.jump_gap.argmax() * built.road.spacing - 25
    assert -5 < reset_from(built, distance) - gates[gates < distance].max() <= 0


def test_a_boost_pad_adds_speed_to_a_coasting_car():
    built = track("launch")
    pad = built.road.boost.argmax() * built.road.spacing
    with arriving(built, pad - 5, 20) as (race, racer):
        drive_until(race, lambda: racer.distance >= pad + 20)
        assert racer.car.speed > 28


class PressingInTheAir(Driver):
    def __init__(self, car, pressed):
        self._car = car
        self._pressed = pressed
        self.ticks_aloft = 0

    def controls(self, tick):
        self.ticks_aloft = 0 if self._car.grounded else self.ticks_aloft + 1
        return self._pressed if self.ticks_aloft else Controls()


def test_the_pedals_and_the_steering_trim_it_in_the_air():
    built, lip, _ = course("gap")

    def attitude(controls):
        with arriving(built, lip - 15, 32) as (race, racer):
            driver = PressingInTheAir(racer.car, controls)
            race.set_driver(0, driver)
            drive_until(race, lambda: driver.ticks_aloft >= 170, deadline=3)
            return Vec3(racer.car.forward)

    free, left = attitude(Controls()), Vec3(*built.road.left[0], 0)
    assert attitude(Controls(brake=1)).z < free.z - 0.03 and attitude(Controls(throttle=1)).z > free.z + 0.03
    assert attitude(Controls(steer=1)).dot(left) > free.dot(left) + 0.03


@pytest.mark.parametrize(("kind", "speed"), [("loop", 30), ("corkscrew", 40), ("loop", 20)])
@pytest.mark.parametrize("view", ["chase", "far"])
def test_the_camera_follows_round_or_down_without_flipping_or_entering_the_road(view, kind, speed):
    built, start, end = course(kind)
    obstacles = Obstacles([mesh.triangles for mesh in built.meshes])
    rig, frames = CameraRig(obstacles, built.overturns), []
    with arriving(built, start - 12, speed) as (race, racer):

        def film():
            if not racer.resets:
                state = race.simulation.car_states()[0]
                frames.append((state, rig.follow_car(state, 1 / 60, view, Vec3.zero())))

        race.hold(0, Controls(speed > 25))
        run(race, 7 - race.time, until=lambda: racer.resets or racer.distance >= end + 60, watch=film, every=4)
    assert min(rotation(state).get_up().z for state, _ in frames) < 0.3, "it never climbed the stunt"
    assert (racer.distance > end) == (speed > 25)
    shots = [shot for _, shot in frames]
    for last, shot in pairwise(shots):
        assert shot.up.normalized().angle_deg(last.up.normalized()) < 6 and shot.forward.dot(last.forward) > 0.9
    ups = [shot.up.normalized().z for shot in shots]
    if speed > 25:
        assert min(ups) < -0.8 and ups[-1] > 0.98
        for state, shot in frames:
            eye = Vec3(*state[:3]) + rotation(state).get_up() * 0.3
            assert obstacles.clear_share(eye, shot.position - shot.up.normalized() * NEAR_PLANE) == 1
            assert (shot.position - eye).length() > 5 and shot.forward.dot((eye - shot.position).normalized()) > 0.9
