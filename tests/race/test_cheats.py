"""No trick may beat good driving, on any track or in any car."""

from functools import partial
from itertools import product

import pytest

from benchmarks import cheats, races
from benchmarks.lap_search import quickest_by_any_means
from game.drivers.practice import CornerTuning, find_practised_line
from game.race.time_trial import drive_lap
from tests.helpers import CIRCUITS_AND_CARS, EVERY_ROAD, OPEN_ROADS_AND_CARS, autopilot_lap, car, track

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
def test_a_reset_is_no_way_to_stop_for_a_corner(circuit, name):
    apex = cheats.hardest_stop(track(circuit).route, car(name))
    for metres in (0.0, 30.0):
        assert not beats(circuit, name, cheats.resetting_to_stop(apex, metres), 1.0)


# These cars take the oval flat out, so the rival never slows and cannot be run into.
NO_COLLISION = {("speedway", name) for name in ("hatchback", "rally", "racer", "buggy", "kart")}
RIVAL_IS_A_BRAKE = {
    ("park", "rally"): "hitting the rival is 0.28 s quicker than braking as late alone",
    ("ridges", "hatchback"): "hitting the rival is as quick as braking, and alone it cannot brake so late",
    ("ridges", "muscle"): "hitting the rival gains 0.08 s, and alone it cannot brake so late",
    ("ridges", "kart"): "hitting the rival gains 0.12 s, and alone it cannot brake so late",
    ("stage:10", "muscle"): "hitting the rival gains 0.18 s, and alone it cannot brake so late",
}


def with_a_rival_to_hit():
    cases = []
    for pair in (each.values for each in EVERY_ROAD if each.values not in NO_COLLISION):
        marks = [] if pair == ("harbour", "hatchback") else [pytest.mark.soak]
        if pair in RIVAL_IS_A_BRAKE:
            marks.append(pytest.mark.xfail(strict=True, raises=AssertionError, reason=RIVAL_IS_A_BRAKE[pair]))
        cases.append(pytest.param(*pair, marks=marks))
    return cases


@pytest.mark.parametrize(("circuit", "name"), with_a_rival_to_hit())
def test_a_rival_is_no_good_as_a_brake(monkeypatch, circuit, name):
    monkeypatch.setattr("game.race.conditions.SLIPSTREAM_SAVING", 0.0)  # which gains time honestly
    through_the_corner = partial(cheats.through_a_corner, track(circuit), car(name))
    honest_ways = None, CornerTuning(braking=1.1, grip=1.04), CornerTuning(braking=1.2, grip=1.08)
    honest = min(through_the_corner(None, corner).seconds for corner in honest_ways)
    attempts = product((7, 10, 16, 24), (None, CornerTuning(inside=1.0, outside=-1.0)))
    runs = {(gap, corner): through_the_corner(gap, corner) for gap, corner in attempts}
    collisions = {attempt: run for attempt, run in runs.items() if run.hit_at is not None}
    if not collisions:
        pytest.fail("it never hit the rival, so this shows nothing")
    for (gap, corner), run in collisions.items():
        if run.seconds <= honest:  # then braking that late must be as good with nobody there
            assert through_the_corner(None, corner, run.hit_at).seconds < run.seconds, (honest, gap)


@pytest.mark.soak
@pytest.mark.parametrize(("circuit", "name"), [*CIRCUITS_AND_CARS, *OPEN_ROADS_AND_CARS])
def test_the_quickest_lap_that_a_search_finds_is_clean(circuit, name):
    start = find_practised_line(track(circuit), car(name))
    lap = quickest_by_any_means(track(circuit), car(name), start, rounds=6, seed=1).result.lap
    assert lap.clean, lap
