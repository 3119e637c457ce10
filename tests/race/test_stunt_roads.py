"""Nothing holds a car on a stunt but its speed."""

from contextlib import closing, contextmanager
from functools import cache

import pytest
from panda3d.core import Vec3

from benchmarks.manoeuvres import launch
from game.drivers.skill import AUTOPILOT
from game.race.config import RaceConfig
from game.race.entrant import Entrant
from game.race.race import Race
from game.view.cameras.camera import CameraRig, rotation
from game.view.cameras.obstacles import Obstacles
from game.view.rendering.viewports import NEAR_PLANE
from input.controls import Controls
from models.cars.spec import CARS
from models.geometry import curves
from models.tracks.walk import Walk
from tests.helpers import car, laid_out, track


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
def test_at_speed_it_goes_round_upside_down_with_no_steering(kind, name):
    built, start, end = course(kind)
    with arriving(built, start - 6, 36, name) as (race, racer):
        lowest_up = 1.0
        while racer.distance < end:
            race.tick([Controls(1)])
            lowest_up = min(lowest_up, racer.car.up.z)
            assert race.time < 8
        assert lowest_up < -0.9 and racer.resets == racer.wall_hits == 0 and racer.car.speed > 20


@pytest.mark.parametrize(("kind", "speed"), [("loop", 23), ("corkscrew", 17), ("gap", 15)])
def test_too_slow_it_falls_and_is_put_back_with_enough_run_up(kind, speed):
    built, start, end = course(kind)
    with arriving(built, start - 12, speed) as (race, racer):
        while not racer.resets:
            race.tick([Controls(0.1)])
            assert racer.distance < end + 15 and race.time < 25
        back = racer.distance
    assert 0 <= start - back - 60 < 210
    with arriving(built, back, 0, "hatchback", AUTOPILOT) as (race, racer):
        while racer.distance < end + 40:
            race.tick()
            assert not racer.resets and race.time < 25


def test_reset_returns_to_the_last_checkpoint():
    built = track("launch")
    gates = built.route.checkpoints * built.road.spacing
    with arriving(built, gates[2] + 70, 10) as (race, racer):
        for tick in range(40):
            race.tick([Controls(resets=tick > 10)])
        assert racer.resets == 1 and -5 < racer.distance - gates[2] <= 0


def test_a_boost_pad_adds_speed_to_a_coasting_car():
    built = track("launch")
    pad = built.road.boost.argmax() * built.road.spacing
    with arriving(built, pad - 5, 20) as (race, racer):
        while racer.distance < pad + 20:
            race.tick([Controls()])
        assert racer.car.speed > 28


def test_the_pedals_and_the_steering_trim_it_in_the_air():
    built, lip, _ = course("gap")

    def attitude(controls):
        with arriving(built, lip - 15, 32) as (race, racer):
            aloft = 0
            while aloft < 170:
                aloft = 0 if racer.car.grounded else aloft + 1
                race.tick([controls if aloft else Controls()])
                assert race.time < 3
            return Vec3(racer.car.forward)

    free, left = attitude(Controls()), Vec3(*built.road.left[0], 0)
    assert attitude(Controls(brake=1)).z < free.z - 0.03 and attitude(Controls(throttle=1)).z > free.z + 0.03
    assert attitude(Controls(steer=1)).dot(left) > free.dot(left) + 0.03


@pytest.mark.parametrize(("kind", "speed"), [("loop", 30), ("corkscrew", 40), ("loop", 20)])
@pytest.mark.parametrize("view", ["chase", "far"])
def test_the_camera_follows_round_or_down_without_flipping_or_entering_the_road(view, kind, speed):
    built, start, end = course(kind)
    obstacles = Obstacles([mesh.triangles for mesh in built.meshes])
    rig, last, lowest_up = CameraRig(obstacles, built.overturns), None, 1.0
    with arriving(built, start - 12, speed) as (race, racer):
        while racer.distance < end + 60 and race.time < 7:
            for _ in range(4):
                race.tick([Controls(speed > 25)])
            if racer.resets:
                break
            state = race.simulation.car_states()[0]
            shot = rig.follow_car(state, 1 / 60, view, Vec3.zero())
            up, eye = shot.up.normalized(), Vec3(*state[:3]) + rotation(state).get_up() * 0.3
            assert not last or (up.angle_deg(last.up.normalized()) < 6 and shot.forward.dot(last.forward) > 0.9)
            if speed > 25:
                assert obstacles.clear_share(eye, shot.position - up * NEAR_PLANE) == 1
                assert (shot.position - eye).length() > 5 and shot.forward.dot((eye - shot.position).normalized()) > 0.9
            last, lowest_up = shot, min(lowest_up, up.z)
    assert speed < 25 or (lowest_up < -0.8 and up.z > 0.98)
