"""No trick may beat good driving, on any track or in any car."""

from itertools import product

import pytest

from benchmarks import cheats, races
from benchmarks.lap_search import search
from game.drivers.practice import CornerTuning, find_practised_line
from game.drivers.skill import AUTOPILOT, FLAT_OUT
from game.race.time_trial import drive_lap
from tests.helpers import EVERY_ROAD, OPEN_PAIRINGS, PAIRINGS, autopilot_lap, car, track

everywhere = pytest.mark.parametrize(("circuit", "name"), EVERY_ROAD)
in_the_long_run = pytest.mark.parametrize(
    ("circuit", "name"),
    [("harbour", "hatchback"), *(pytest.param(*each.values, marks=pytest.mark.soak) for each in EVERY_ROAD)],
)


def beats(circuit, name, cheat, share):
    """Whether it laps from rest in under that share of the autopilot's time."""
    limit = share * autopilot_lap(circuit, name).seconds
    return drive_lap(track(circuit), car(name), cheat, rolling=False, give_up=limit).seconds < limit


@everywhere
def test_the_throttle_alone_is_hopeless(circuit, name):
    assert not beats(circuit, name, cheats.throttle_alone, 1.4)


@in_the_long_run
def test_so_is_the_throttle_with_a_reset_in_place_of_steering(circuit, name):
    assert not beats(circuit, name, cheats.throttle_and_reset, 1.4)


@pytest.mark.soak
@everywhere
def test_the_throttle_alone_comes_last_against_easy_rivals(circuit, name):
    config = races.field(track(circuit), car(name), None, "easy", rivals=3, laps=1, grid="front")
    assert races.run_race(config, cheats.throttle_alone, wait_for_all=False).order[-1] == 0


@everywhere
def test_never_lifting_loses_unless_the_track_really_is_flat_out(circuit, name):
    if beats(circuit, name, cheats.never_lifting(), 1.15):
        assert circuit.startswith("speedway") and drive_lap(track(circuit), car(name), cheats.never_lifting()).clean


@in_the_long_run
def test_cutting_over_the_verge_gains_nothing(circuit, name):
    best = min(drive_lap(track(circuit), car(name), skill).seconds for skill in (AUTOPILOT, FLAT_OUT))
    for metres in (3.0, 5.0):
        lap = drive_lap(track(circuit), car(name), cheats.cutting(metres), give_up=1.01 * best)
        assert lap.seconds > best, lap


@in_the_long_run
def test_a_reset_is_no_way_to_stop_for_a_corner(circuit, name):
    apex = cheats.hardest_stop(track(circuit).route, car(name))
    for metres in (0.0, 30.0):
        assert not beats(circuit, name, cheats.resetting_to_stop(apex, metres), 1.0)


@in_the_long_run
def test_a_rival_is_no_good_as_a_brake(monkeypatch, circuit, name):
    monkeypatch.setattr("game.race.conditions.SLIPSTREAM_SAVING", 0.0)  # which gains time honestly
    honest = min(
        cheats.through_a_corner(track(circuit), car(name), None, corner)[0]
        for corner in (None, CornerTuning(braking=1.1, grip=1.04), CornerTuning(braking=1.2, grip=1.08))
    )
    hits = 0
    for gap, corner in product((7, 10, 16, 24), (None, CornerTuning(inside=1.0, outside=-1.0))):
        seconds, hit_at = cheats.through_a_corner(track(circuit), car(name), gap, corner)
        hits += bool(hit_at)
        if hit_at and seconds <= honest:  # then braking that late must be as good with nobody there
            assert cheats.through_a_corner(track(circuit), car(name), None, corner, hit_at)[0] < seconds, (honest, gap)
    # On the oval nobody brakes, and on an open road it may go over the edge first.
    assert hits or circuit.startswith("speedway") or not track(circuit).closed


@pytest.mark.soak
@pytest.mark.parametrize(("circuit", "name"), [*PAIRINGS, *OPEN_PAIRINGS])
def test_the_quickest_lap_that_a_search_finds_is_clean(circuit, name):
    found = search(track(circuit), car(name), rounds=6, start=find_practised_line(track(circuit), car(name)), seed=1)
    assert found.quickest.lap.clean, found.quickest.lap
