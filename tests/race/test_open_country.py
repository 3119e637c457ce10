"""Beside a road with no barrier: the land, what stands on it, and what lies loose."""

from contextlib import closing
from functools import cache

import numpy as np
import pytest

from benchmarks.manoeuvres import launch
from game.course.progress import Course, Progress
from game.drivers.driver import Scripted
from game.race.config import RaceConfig
from game.race.entrant import Entrant
from game.race.headless import run
from game.race.modes import RACE
from game.race.race import Race
from game.replay.file import encode, load_replay
from game.replay.making import make_replay
from game.replay.playback import Playback
from game.replay.recording import POSE_EVERY, RecordedRace, Recording
from input.controls import Controls
from models.formats.files import FileError
from models.tracks.road import LEFT
from models.tracks.walk import Walk
from physics.props import resting_matrices
from physics.settings import Place
from physics.tyres import GRASS, GRAVEL_TRAP
from tests.helpers import car, drive, drive_until, laid_out, race_config, track


@cache
def straight(edges, theme="parkland"):
    return laid_out(Walk(8).straight(900), edges=edges, width=8, verge=3.0, theme=theme)


def alone(built):
    return RaceConfig(built, [Entrant("Tester", car("rally"), "#ffffff")], RACE)


def send(race, distance, lateral, turned, speed):
    place = race.config.track.road.place(distance, lateral)
    race.simulation.place(0, place._replace(heading=place.heading + turned))
    race.on_road[0].progress.jump_to(distance, lateral)
    launch(race.simulation, speed)
    return race.on_road[0]


@pytest.mark.parametrize(("edges", "holds"), [("wall", True), ("rail", True), ("fence", False), ("none", False)])
def test_only_walls_and_rails_hold_a_car(edges, holds):
    with closing(Race(alone(straight(edges)))) as race:
        racer = send(race, 100, 0, 0.5, 22)
        drive(race, 1.4)
        assert (racer.progress.lateral < 7) == holds and bool(racer.wall_hits) == holds


def test_the_land_is_drivable_and_slower_than_the_road():
    def reached(lateral):
        with closing(Race(alone(straight("none")))) as race:
            racer = send(race, 100, lateral, 0, 10)
            drive(race, 4, Controls(throttle=1))
            assert not racer.resets
            return racer.car.speed

    assert 20 < reached(6.2) < reached(0) - 2


def test_a_tree_stops_a_car():
    built = straight("none", "forest")
    corners = built.meshes[-1].triangles.reshape(-1, 3)
    lateral = (corners[:, :2] - built.road.centre[0, :2]) @ built.road.left[0]
    x, y, _ = corners[np.where((lateral > 16) & (corners[:, 0] > 100), lateral, np.inf).argmin()]
    spot = np.array([x, y]) - 7 * built.road.left[0]
    with closing(Race(alone(built))) as race:
        racer = send(race, built.road.nearest((x, y, 0)), 9, 0, 0)
        ground = float(built.terrain.height(spot))
        race.simulation.place(0, Place((*spot, ground + 0.1), float(built.road.heading[0]) + np.pi / 2))
        launch(race.simulation, 14)
        drive(race, 1.0)
        assert race.simulation.impact_sensor(0).crashes and racer.car.speed < 7


def test_a_car_that_strays_is_warned_and_brought_back_no_further_on():
    with closing(Race(alone(straight("none", "speedway")))) as race:
        racer, states = send(race, 300, 0, 1.2, 25), []
        race.hold(0, Controls(1))
        drive_until(race, lambda: racer.resets, deadline=8, watch=lambda: states.append(racer.state()))
        before_the_reset = states[:-1]
        assert any(state.straying for state in before_the_reset)
        assert abs(racer.progress.lateral) < 1 and racer.distance < before_the_reset[-1].distance


def test_a_car_in_the_sea_is_brought_back():
    built = track("coast")
    with closing(Race(alone(built))) as race:
        sample = built.road.centre[:, 1].argmin()
        racer, (x, y, _) = send(race, sample * built.road.spacing, 0, 0, 0), built.road.centre[sample]
        race.simulation.place(0, Place((x, y - 200, built.terrain.sea_level + 0.5)))
        drive(race, 3)
        assert racer.resets == 1 and racer.progress.on_course


def test_props_are_not_in_the_world_until_a_car_is_near():
    built = straight("fence")
    with closing(Race(alone(built))) as race:
        send(race, 100, 0, 0, 30)
        for _ in range(20):
            drive(race, 0.25, Controls(throttle=1))
            assert 0 < len(race.simulation._props.positions()) < 60 and not race.simulation.awake_props()
    assert len(built.props) > 500


def swerve(time):
    return Controls(time < 4, steer=0.25 if 1.5 < time < 2.5 else 0.0)


def test_a_fence_scatters_and_does_so_again_in_the_replay(tmp_path):
    config, seen = alone(straight("fence")), {}
    recording = Recording(config, [0])
    with closing(RecordedRace(recording)) as race:

        def note_props():
            seen[race.time] = np.reshape(race.simulation.awake_props(), (-1, 8))

        race.set_driver(0, Scripted(swerve))
        run(race, 7, watch=note_props, every=POSE_EVERY)
    (tmp_path / "run.tandem").write_bytes(encode(make_replay(recording)))
    playback, resting = Playback(load_replay(tmp_path / "run.tandem"), config), resting_matrices(config.track.props)
    assert any(len(awake) for awake in seen.values())
    for time, awake in reversed(seen.items()):
        shown, (w, x, y, z) = playback.props(time)[awake[:, 0].astype(int)], awake[:, 4:].T
        assert shown[:, 3, :3] == pytest.approx(awake[:, 1:4], abs=0.02)
        assert shown[:, 0, 1] == pytest.approx(2 * (x * y + w * z), abs=0.02)
    assert (playback.props(0.0) == resting).all()
    assert (np.linalg.norm(playback.props(7.0)[:, 3] - resting[:, 3], axis=1) > 2).sum() >= 2


def test_a_stage_is_one_run_and_its_grid_is_short():
    assert race_config("meadow", laps=3).laps == 1
    with pytest.raises(FileError, match="room for 20 cars"):
        race_config("meadow", rivals=20)


def test_a_gravel_trap_ends_where_its_gravel_does():
    road = track("coast").road
    side, sample = np.argwhere(road.trap & ~road.walled)[20]
    outwards = 1.0 if side == LEFT else -1.0

    def ground(metres_past_the_gravel):
        lateral = outwards * (road.barrier[side, sample] + metres_past_the_gravel)
        return Progress(Course(track("coast").route), sample * road.spacing, lateral).surface(0.0)

    assert (ground(-1), ground(2)) == (GRAVEL_TRAP, GRASS)
