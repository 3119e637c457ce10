from contextlib import closing
from math import cos, dist, pi
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.towns import deliveries
from benchmarks.towns.courier import STYLES
from game.race.deliveries import DROP_SPEED, MAX_CARRIED_SECONDS, STARTING_SECONDS
from game.race.headless import run
from game.race.modes import DELIVERIES, FREE_DRIVE
from game.race.race import Race
from game.race.racer import standings
from game.saves.records import Records
from game.saves.storage import Storage
from input.controls import Controls
from models.formats.files import FileError
from models.towns.addresses import pick_address, way_to
from models.towns.graph import graph_of
from models.towns.map import TownMap
from physics.settings import Place
from tests.helpers import car, drive, through_bytes, track
from tests.towns.maps import hamlet, track_of, way
from tests.towns.roaming import put, roam


def started(**options):
    race = Race(roam(mode=DELIVERIES, **options))
    run(race, -race.time)
    return closing(race)


def target(race, slot=0):
    return race.config.mode.target(race.racers[slot].state())


def deliver(race, slot=0, above=0.0, speed=0.0):
    x, y, z = target(race, slot).position
    race.simulation.place(slot, Place((x + 3.0 * slot, y, z + above)))
    race.simulation.set_speed(slot, speed)
    run(race, 0.05)
    return race.racers[slot].state()


def length_of(points):
    return np.linalg.norm(np.diff(points[:, :2], axis=0), axis=1).sum()


def test_the_first_address_is_near_named_and_ahead_and_can_be_reached_at_a_crawl():
    with closing(Race(roam(mode=DELIVERIES))) as race:
        address, vehicle = target(race), race.simulation.car(0)
        points = way_to(hamlet().town.site, vehicle.position, address)
        assert address.name and 100.0 < length_of(points) < 180.0
        assert np.dot(points[2] - points[0], vehicle.forward) > 0.0
        assert length_of(points) / race.racers[0].state().time_left < 4.0


def test_each_delivery_pays_and_adds_time_at_an_ever_higher_pace():
    with started() as race:
        paces, score = [], 0.0
        for count in range(1, 11):
            here = target(race).position
            state = deliver(race)
            assert state.gates == count and state.score > score + 100.0
            added = state.time_left - MAX_CARRIED_SECONDS
            paces.append(length_of(way_to(hamlet().town.site, here, target(race))) / added)
            score = state.score
        assert paces[0] < 8.0 and paces[-1] > 14.0


def test_driving_past_or_passing_over_is_no_delivery():
    with started() as race:
        assert not deliver(race, speed=DROP_SPEED + 2.0).gates
        assert not deliver(race, above=5.0).gates


def test_a_reset_turns_a_car_towards_its_delivery():
    with started() as race:
        vehicle = race.simulation.car(0)
        heading = vehicle.heading
        put(race, *vehicle.position.xy, heading + pi, speed=5.0)
        run(race, 0.1)
        drive(race, 0.1, Controls(resets=1))
        assert cos(vehicle.heading - heading) > 0.99


def test_the_run_ends_when_the_clock_does_and_keeps_its_score():
    with started() as race:
        score = deliver(race).score
        race.racers[0].score.time_left = 0.5
        run(race, 0.6)
        state = race.racers[0].state()
        assert state.finish and state.score == score and not target(race)


def test_players_are_sent_to_the_same_addresses_and_the_quicker_one_leads():
    with started(people=2) as race:
        addresses = []
        for _ in range(3):
            addresses.append(target(race, 1))
            deliver(race, 1)
        for address in addresses:
            assert target(race, 0) == address
            run(race, 0.6)
            deliver(race, 0)
        assert standings([racer.state() for racer in race.racers.values()]) == [1, 0]


def test_a_restore_brings_back_the_address_and_the_clock():
    with started() as race, closing(Race(race.config)) as other:
        before = deliver(race)
        other.restore(through_bytes(race.save()))
        assert other.racers[0].state() == before
        race.restore(race.save())
        assert deliver(other) == deliver(race) != before


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.floats(-250, 250), st.floats(-250, 250), st.floats(100, 600), st.integers(0, 1000))
def test_an_address_is_about_as_far_as_was_asked_and_the_way_there_follows_the_streets(x, y, distance, seed):
    site = hamlet().town.site
    start = graph_of(site).nearest(x, y)
    address = pick_address(site, start, distance, [], Random(seed))
    points = way_to(site, start.position, address)
    assert min(0.7 * distance, 250.0) < length_of(points) < 1.16 * distance
    assert dist(points[-1], address.position) < 1e-6
    assert np.linalg.norm(np.diff(points, axis=0), axis=1).max() < 9.0


def test_a_town_of_one_one_way_street_still_has_addresses_that_must_be_driven_to():
    lane = track_of(TownMap("Lane", 200.0, [way((-90, 0), (90, 0), oneway="yes")]))
    with started(track=lane) as race:
        for count in range(1, 6):
            assert dist(target(race).position, race.simulation.car(0).position) > 25.0
            assert deliver(race).gates == count
        assert race.racers[0].state().time_left > STARTING_SECONDS


def test_deliveries_are_refused_anywhere_but_in_a_town():
    with pytest.raises(FileError, match="need a town"):
        roam(track("playground"), DELIVERIES)


def test_the_best_delivery_score_is_kept_apart_from_the_best_for_stunts(tmp_path, monkeypatch):
    monkeypatch.setenv("TANDEM_HOME", str(tmp_path))
    with closing(Storage()) as storage:
        records, played = Records(storage), (hamlet(), car("hatchback"))
        assert records.offer_score(*played, 900, FREE_DRIVE) and records.offer_score(*played, 500, DELIVERIES)
        assert not records.offer_score(*played, 400, DELIVERIES)
        assert [records.best_score(*played, mode) for mode in (FREE_DRIVE, DELIVERIES)] == [900, 500]


@pytest.mark.soak
@pytest.mark.parametrize("seed", range(1, 9))
def test_a_newcomer_makes_several_deliveries(seed, pytestconfig):
    town, seconds, wanted = (
        (hamlet(), 30.0, 1) if pytestconfig.getoption("sample") else (track(f"town:{seed}"), 100.0, 3)
    )
    assert deliveries.measure(town, STYLES["newcomer"], seconds)["deliveries"] >= wanted
