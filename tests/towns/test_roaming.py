"""A car in a town with no route: where it starts, what it stands on, and how it is brought back."""

from contextlib import closing
from dataclasses import replace
from itertools import combinations
from math import dist, pi

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace as replace_fields
from panda3d.core import Vec3

from game.race.headless import run
from game.race.modes import PRACTICE
from game.race.race import Race
from game.race.town_racer import Peril
from input.controls import Controls
from models.towns.graph import graph_of
from models.towns.ground import CARRIAGEWAY
from models.towns.map import MARGIN, TownMap
from models.towns.starts import MAX_STARTS, Whereabouts, places_for, starting_places
from physics.settings import Place
from physics.tyres import ASPHALT, GRASS, SETTS
from tests.helpers import drive
from tests.towns.maps import hamlet, hill, track_of, way
from tests.towns.roaming import EAST, NORTH, SOUTH, WEST, left_of_the_middle, person, put, roam

RESET = Controls(resets=1)


@pytest.mark.parametrize("drives_on_left", [False, True])
def test_sixteen_cars_start_apart_on_their_own_side_of_a_street(drives_on_left):
    site = replace_fields(hamlet().town.site, drives_on_left=drives_on_left)
    places = starting_places(site)
    assert len(places) == MAX_STARTS
    assert min(dist(one.position, other.position) for one, other in combinations(places, 2)) > 6.0
    assert set(site.probe.at([place.position for place in places]).covers) <= set(CARRIAGEWAY)
    assert (left_of_the_middle(site, *places[0][:2]) > 0.0) == drives_on_left
    assert abs(left_of_the_middle(site, *places[0][:2])) > 1.0


def test_cars_start_in_the_largest_network_and_a_reset_never_shuts_one_in_a_courtyard():
    streets = [way((-20, 0), (20, 0), name="Courtyard"), way((-90, 60), (90, 60), (90, -90))]
    with closing(Race(roam(track_of(TownMap("Parts", 200.0, streets))))) as race:
        assert dist(race.simulation.car(0).position.xy, (0, 0)) > 50.0
        put(race, 0.0, 10.0, EAST)
        drive(race, 0.1, RESET)
        assert race.simulation.car(0).position.y > 55.0


@settings(max_examples=15, deadline=None, derandomize=True)
@given(st.floats(-400, 400), st.floats(-400, 400), st.none() | st.floats(-pi, pi))
def test_players_can_start_near_any_place_and_are_on_a_street_and_apart(x, y, heading):
    site = hamlet().town.site
    places = places_for(site, [Whereabouts(x, y, None, heading)] * 4)
    assert set(site.probe.at([place.position for place in places]).covers) <= set(CARRIAGEWAY)
    assert min(dist(one.position, other.position) for one, other in combinations(places, 2)) > 6.0
    assert dist(places[0].position[:2], graph_of(site).nearest(x, y).position[:2]) < 6.0


@pytest.mark.parametrize(("x", "y", "surface"), [(60, -1.5, ASPHALT), (60, 60, GRASS), (1.5, 160, SETTS)])
def test_the_tyres_feel_what_they_stand_on(x, y, surface):
    with closing(Race(roam())) as race:
        put(race, x, y, NORTH if surface is SETTS else EAST)
        run(race, 0.2)
        assert {tyre.surface for tyre in race.simulation.car(0).tyres} == {surface}


@pytest.mark.parametrize("angle", [0.15, 1.0])
def test_a_kerb_taken_at_speed_neither_stops_nor_throws_a_car(angle):
    with closing(Race(roam())) as race:
        put(race, 20.0, 120.0, EAST - angle, speed=30.0)
        run(race, 0.02)
        car = race.simulation.car(0)
        street_height = car.position.z
        assert run(race, 1.5, until=lambda: car.position.y < 115.0 or not car.grounded, every=4)
        assert car.grounded and car.position.z > street_height + 0.02 and car.speed > 27.0
        assert car.heading == pytest.approx(EAST - angle, abs=0.05) and not race.simulation.impact_sensor(0).crashes


@pytest.mark.parametrize("heading", [EAST, WEST])
def test_a_reset_puts_a_car_in_its_lane_facing_the_way_it_was_going_even_after_a_spin(heading):
    with closing(Race(roam())) as race:
        put(race, 60.0, 105.0, heading, speed=8.0)
        run(race, 0.2)
        put(race, 60.0, 105.0, heading + pi)
        drive(race, 0.3, RESET)
        car = race.simulation.car(0)
        assert car.heading == pytest.approx(heading, abs=0.02)
        assert dist(car.position.xy, (60, 120)) < 3.0
        assert left_of_the_middle(hamlet().town.site, car.position, car.heading) < -1.0
        assert car.grounded and car.velocity.length() < 0.3


@pytest.mark.parametrize("street", ["Bypass", "Low Lane"])
def test_a_reset_keeps_a_car_at_its_level(street):
    graph = graph_of(hamlet().town.site)
    x, y, z = graph.nearest(-200, 0, among=np.array([each.name == street for each in graph.streets])).position
    with closing(Race(roam())) as race:
        race.simulation.place(0, Place((x, y, z), pi / 4))
        drive(race, 0.3, RESET)
        assert race.simulation.car(0).position.z - z == pytest.approx(0.5, abs=0.3)


def test_a_reset_stands_a_car_on_its_wheels_where_a_street_slopes_across():
    streets = [way((-90, 0), (0, 0), (90, 0), highway="primary"), way((0, -90), (0, 0), (0, 90), highway="primary")]
    track = track_of(TownMap("Slope", 200.0, streets, heights=hill(lambda x, y: 40.0 + 0.15 * y)))
    with closing(Race(roam(track))) as race:
        put(race, 3.0, -2.0, EAST)
        drive(race, 0.02, RESET)
        car = race.simulation.car(0)
        placed = Vec3(car.up)
        run(race, 1.0)
        assert car.up.y < -0.04 and (car.up - placed).length() < 0.02


def test_a_reset_keeps_clear_of_a_car_that_stands_there_and_of_one_that_is_coming():
    with closing(Race(roam(people=3))) as race:
        put(race, 60.0, 105.0, EAST)
        put(race, 60.0, 118.5, EAST, slot=1)
        put(race, 25.0, 118.5, EAST, speed=12.0, slot=2)
        drive(race, 0.1, RESET)
        assert race.racers[0].resets == 1
        assert race.simulation.car(0).position.x < race.simulation.car(2).position.x - 6.0


@pytest.mark.parametrize(
    ("start", "peril"),
    [((60.0, -20.0, SOUTH, 12.0), Peril.WATER), ((150.0 + MARGIN, 50.0, EAST, 30.0), Peril.EDGE)],
)
def test_a_car_in_the_water_or_leaving_the_land_is_warned_and_then_brought_back(start, peril):
    with closing(Race(roam())) as race:
        racer, warnings = race.racers[0], set()
        put(race, *start)
        race.hold(0, Controls(throttle=0.5))
        assert run(race, 6.0, lambda: racer.resets, lambda: warnings.add(racer.state().straying), every=12)
        assert peril in warnings
        drive(race, 0.3, Controls())
        assert not racer.state().straying and racer.car.tyres[0].surface is ASPHALT


def test_a_car_that_is_coming_back_from_the_edge_is_left_alone():
    with closing(Race(roam())) as race:
        put(race, 230.0 + MARGIN, 50.0, WEST)
        drive(race, 3.0, Controls(throttle=0.3))
        assert not race.racers[0].resets


def test_a_car_below_the_ground_is_brought_back():
    with closing(Race(roam())) as race:
        race.simulation.place(0, Place((60.0, 60.0, -30.0)))
        assert run(race, 2.0, lambda: race.racers[0].resets)


def test_a_brush_with_a_tunnels_wall_is_a_scrape_on_that_side_and_one_hit():
    graph = graph_of(hamlet().town.site)
    tunnel = graph.nearest(-20.0, 200.0)
    with closing(Race(roam())) as race:
        race.simulation.place(0, Place(tunnel.position, EAST + 0.25))
        race.simulation.set_speed(0, 15.0)
        assert run(race, 2.0, lambda: race.racers[0].scraping)
        assert (race.racers[0].scraping, race.racers[0].wall_hits) == (1, 1)


def test_a_remote_car_can_join_and_is_left_to_its_owner():
    with closing(Race(roam(mode=PRACTICE, spare_slots=15))) as race:
        slot = race.join(replace(person(15), remote=True))
        race.tick()
        race.simulation.place(slot, Place((60.0, 60.0, -30.0)))
        run(race, 1.6)
        assert race.racers[slot].needs_rescue and not race.racers[slot].resets
