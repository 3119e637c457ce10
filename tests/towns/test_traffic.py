"""A town's own cars."""

from contextlib import closing
from dataclasses import replace
from functools import cache

import pytest

from benchmarks.towns import traffic
from game.race.headless import run
from game.race.race import Race
from input.controls import Controls
from models.catalogue import load_track
from models.towns.graph import graph_of
from models.towns.lanes import leg_towards
from models.towns.map import TownMap
from tests.helpers import through_bytes

from .maps import hamlet, hamlet_map, track_of, way
from .roaming import EAST, NORTH, left_of_the_middle, put, roam

SEEDS = range(1, 21)


@cache
def crossroads(drives_on_left=False):
    """A main road runs east and west, and a side street crosses it."""
    streets = [way((-300, 0), (0, 0), (300, 0), highway="secondary"), way((0, -300), (0, 0), (0, 300))]
    return track_of(TownMap("Crossroads", 700.0, streets, drives_on_left=drives_on_left))


def with_cars(track, *starts):
    """The player stands in a field, and a car of the traffic sets off from each (x, y, heading)."""
    race = Race(roam(track, traffic=True))
    race.traffic = None
    put(race, 60.0, 60.0, NORTH)
    for slot in list(race.racers)[1:]:
        if slot > len(starts):
            put(race, 100.0 + 10.0 * slot, 200.0, NORTH, slot=slot)
            race.driver(slot).navigator.find_street()
            continue
        x, y, heading = starts[slot - 1]
        put(race, x, y, heading, slot=slot)
        nose = race.simulation.car(slot).forward
        leg = leg_towards(graph_of(track.town.site).nearest(x, y), nose.x, nose.y)
        race.simulation.set_speed(slot, race.driver(slot).set_off(leg))
    return closing(race)


def crashes(race):
    return sum(race.simulation.impact_sensor(slot).crashes for slot in race.racers)


@pytest.mark.parametrize("drives_on_left", [False, True])
def test_a_car_keeps_to_its_own_side(drives_on_left):
    with with_cars(crossroads(drives_on_left), (-200.0, 0.0, EAST)) as race:
        run(race, 2.5)
        car = race.simulation.car(1)
        left = left_of_the_middle(race.config.roamed_site, car.position, car.heading)
        assert car.speed > 5.0 and (left if drives_on_left else -left) > 1.2


def test_a_car_in_a_side_street_waits_for_a_player_on_the_main_road():
    with with_cars(crossroads(), (1.5, -28.0, NORTH)) as race:
        put(race, -48.0, -1.8, EAST, speed=15.0)
        player, car = race.simulation.car(0), race.simulation.car(1)
        assert run(race, 6.0, until=lambda: player.position.x > 5.0, every=24)
        assert car.position.y < -4.0 and not crashes(race)


@pytest.mark.soak
def test_a_car_stops_for_a_player_who_stands_in_its_lane_and_then_goes_round():
    with with_cars(crossroads(), (-250.0, -1.8, EAST)) as race:
        put(race, -170.0, -1.8, EAST)
        race.hold(0, Controls(handbrake=1.0))
        car = race.simulation.car(1)
        assert run(race, 15.0, until=lambda: car.speed < 0.3, every=24) and car.position.x < -175.0
        assert run(race, 15.0, until=lambda: car.position.x > -160.0, every=24) and not crashes(race)


@pytest.mark.soak
def test_traffic_drives_on_alike_after_a_restore():
    with closing(Race(roam(traffic=True))) as race, closing(Race(race.config)) as other:
        run(race, 4.0)
        saved = through_bytes(race.save())
        for each in (race, other):
            each.restore(saved)
            run(each, 4.0)
        assert [car.position for car in race.simulation.cars] == [car.position for car in other.simulation.cars]


def test_it_can_be_switched_off():
    assert len(roam(hamlet(), traffic=False).entrants) == 1 < len(roam(hamlet(), traffic=True).entrants)


@pytest.fixture
def minutes(pytestconfig):
    return 0.25 if pytestconfig.getoption("sample") else 1.0


def assert_orderly(report):
    assert report["traffic_km"] > 0.4 and report["longest_wait_s"] < 30
    assert report["wrong_side_percent"] < 1.0 and report["off_the_street_percent"] < 1.0
    assert not (report["hit_the_player"] or report["moved_in_view"] or report["crashes"])


@pytest.mark.soak
@pytest.mark.parametrize("seed", SEEDS)
def test_traffic_is_orderly_in_a_made_up_town(seed, minutes):
    assert_orderly(traffic.measure(load_track(f"town:{seed}"), minutes))


@pytest.mark.soak
def test_traffic_is_orderly_where_it_keeps_left(minutes):
    assert_orderly(traffic.measure(track_of(replace(hamlet_map(), drives_on_left=True)), minutes))
