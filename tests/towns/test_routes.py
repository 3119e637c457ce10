"""A route through a town is a road like any other."""

from contextlib import closing
from functools import cache

import numpy as np
import pytest

from benchmarks.people import casual, novice
from benchmarks.races import field, run_race
from benchmarks.towns.routes import ROUTES, drive, picked_route
from game.drivers.skill import AUTOPILOT
from game.medals.times import medal_times
from game.race.headless import run
from game.race.race import Race
from game.race.time_trial import drive_lap
from game.saves.medals import Medals, medal_won
from game.saves.storage import Storage
from input.controls import Controls
from models.cars.spec import CARS
from models.catalogue import build_track, find_track, with_route
from models.towns.map import TownMap
from models.towns.routes.planning import plan_route
from models.towns.routes.road import build_road
from models.tracks.pace_notes import pace_notes
from tests.helpers import car, wait_for

from .maps import block, hamlet, hill, track_of, way
from .places import routed

SEEDS = range(1, 21)


@cache
def round_the_block():
    return build_track(routed(hamlet().source))


@cache
def hairpins():
    """A sprint down a steep, narrow lane that doubles back twice between houses."""
    bend = [(7 * np.sin(angle), -7 * np.cos(angle)) for angle in np.linspace(0, np.pi, 7)]
    points = [(-150, -14), *((x, y - 7) for x, y in bend), *((-60 - x, y + 7) for x, y in bend), (120, 14)]
    houses = [block(10, -25, 25, 8), block(-85, -8, -70, 25), block(-50, -30, 0, -17)]
    heights = hill(lambda x, y: 30.0 - 0.25 * y)
    town = track_of(TownMap("Hairpins", 400.0, [way(*points, width="4.5")], houses, heights=heights))
    return build_track(with_route(town.source, plan_route(town.town.site, [(-90, -14), (60, 14)], closed=False).path))


def test_the_autopilot_laps_a_block_without_touching_anything():
    lap = drive(round_the_block(), "hatchback")
    assert lap.is_clean and not lap.airborne


@pytest.mark.parametrize(
    "name", [name if name == "pickup" else pytest.param(name, marks=pytest.mark.soak) for name in CARS]
)
def test_every_car_gets_round_narrow_hairpins(name):
    assert np.abs(hairpins().route.road.curvature).max() > 1 / 8
    assert drive(hairpins(), name).is_clean


def test_a_route_keeps_clear_of_a_wall_that_ends_inside_a_corner():
    path = round_the_block().file.route
    road = round_the_block().route.road
    x, y, z = road.centre[np.abs(road.curvature).argmax()]
    outwards = np.sign((x - 60.0, y - 60.0))
    end, root = (x, y) + 0.2 * outwards, (x, y) - 10.0 * outwards
    wall = np.array([[(*end, z - 1), (*root, z - 1), (*end, z + 3)], [(*end, z + 3), (*root, z - 1), (*root, z + 3)]])
    cleared = build_road(hamlet().town.site, path, [wall])
    to_the_middle = np.linalg.norm(cleared.centre[:, :2] - (60.0, 60.0), axis=1)
    assert to_the_middle.max() > np.linalg.norm(end - (60.0, 60.0)) + 1.5
    assert np.linalg.norm(cleared.centre[:, :2] - end, axis=1).min() > 1.9


def test_a_barrier_closes_the_street_that_goes_straight_on():
    track = round_the_block()
    road = track.route.road
    with closing(Race(field(track, car("hatchback"), None, "easy", rivals=0))) as race:
        racer = race.on_road[0]
        racer.progress.jump_to(before := road.nearest((0.0, 0.0, road.centre[0, 2])) - 25.0, 0.0)
        race.simulation.place(0, road.place(before, 0.0))
        race.simulation.set_speed(0, 25.0)
        race.hold(0, Controls(throttle=1.0))
        assert run(race, 2.0, until=lambda: racer.wall_hits)
        assert not run(race, 1.0, until=lambda: not racer.progress.on_course)


def test_each_corner_of_a_circuit_is_called_before_it_comes():
    notes = pace_notes(round_the_block().route, car("hatchback").settings)
    assert [note.call for note in notes] == ["SHARP LEFT"] * 4


def test_medals_are_set_in_another_process_and_the_autopilot_wins_one():
    track, hatchback = round_the_block(), car("hatchback")
    with closing(Storage()) as storage, closing(Medals(storage)) as medals:
        times = wait_for(lambda: medals.times(track, hatchback, is_awaited=True), 60)
    assert medal_won(times, drive_lap(track, hatchback, AUTOPILOT).seconds) in ("platinum", "gold")


@pytest.mark.soak
@pytest.mark.parametrize("seed", SEEDS)
def test_the_autopilot_finishes_every_picked_route_with_no_reset(seed, pytestconfig):
    for number in range(1 if pytestconfig.getoption("sample") else ROUTES):
        lap = drive(*picked_route(find_track(f"town:{seed}"), number))
        assert lap.finished and not lap.resets, f"route {number}"


@pytest.mark.soak
@pytest.mark.parametrize("seed", SEEDS[:6])
def test_people_get_round_and_a_casual_driver_wins_a_medal(seed, pytestconfig):
    is_short = pytestconfig.getoption("sample")
    track = round_the_block() if is_short else build_track(find_track(f"town:{seed}", route=str(seed)))
    hatchback = car("hatchback")
    assert medal_won(medal_times(track, hatchback), drive_lap(track, hatchback, casual(seed)).seconds)
    assert drive_lap(track, hatchback, novice(seed)).resets <= 1


@pytest.mark.soak
@pytest.mark.parametrize("track", [round_the_block, hairpins])
def test_a_full_field_gets_through_narrow_corners_without_a_pile_up(track):
    report = run_race(field(track(), car("hatchback"), AUTOPILOT, "hard", laps=1))
    assert not report.resets and report.hard_contacts <= 1
