"""Skill wins, on any track and in any car. A trick may gain a few tenths, and no more."""

from functools import partial
from itertools import product
from math import inf

import pytest

from benchmarks import cheats
from benchmarks.lap_search import quickest_by_any_means
from game.drivers.practice import CornerTuning, find_practised_line, line_key, using_lines
from game.drivers.skill import AUTOPILOT, FLAT_OUT
from game.race.time_trial import drive_lap
from tests.helpers import (
    CIRCUITS_AND_CARS,
    EVERY_ROAD,
    OPEN_ROADS_AND_CARS,
    autopilot_lap,
    car,
    medal_for,
    medals,
    track,
)

FEW_TENTHS = 0.5  # s
everywhere = pytest.mark.parametrize(("circuit", "name"), EVERY_ROAD)
in_the_long_run = pytest.mark.parametrize(
    ("circuit", "name"),
    [("harbour", "hatchback"), *(pytest.param(*each.values, marks=pytest.mark.soak) for each in EVERY_ROAD)],
)


@everywhere
def test_the_throttle_alone_earns_no_medal(circuit, name):
    assert medal_for(circuit, name, cheats.throttle_alone) is None


@in_the_long_run
def test_nor_does_the_throttle_with_a_reset_in_place_of_steering(circuit, name):
    assert medal_for(circuit, name, cheats.throttle_and_reset) is None


# Never braking takes this share of the autopilot's time there, with its penalties.
TOO_QUICK_WITHOUT_BRAKES = {
    ("harbour", "kart"): "109.3%",
    ("launch", "racer"): "109.2%",
    ("launch", "sports"): "107.6%",
}


@everywhere
def test_never_braking_is_a_tenth_slower_and_earns_no_gold_unless_the_road_is_flat_out(circuit, name, request):
    limit = 1.1 * drive_lap(track(circuit), car(name), AUTOPILOT).seconds
    lap = drive_lap(track(circuit), car(name), cheats.never_lifting(), give_up=limit)
    flat_out = lap.clean and lap.seconds < inf
    assert flat_out or lap.seconds > medals(circuit, name)["gold"], lap
    if share := TOO_QUICK_WITHOUT_BRAKES.get((circuit, name)):
        request.applymarker(pytest.mark.xfail(strict=True, raises=AssertionError, reason=f"it takes {share}"))
    assert flat_out or lap.seconds >= limit, lap


@in_the_long_run
def test_a_reset_in_place_of_the_brakes_gains_a_few_tenths_at_most(circuit, name):
    apex = cheats.hardest_stop(track(circuit).route, car(name))
    limit = autopilot_lap(circuit, name).seconds - FEW_TENTHS
    for metres in (0.0, 30.0):
        cheat = cheats.resetting_to_stop(apex, metres)
        assert drive_lap(track(circuit), car(name), cheat, rolling=False, give_up=limit).seconds > limit


# These cars take the oval flat out, so the rival never slows and cannot be run into.
NO_COLLISION = {("speedway", name) for name in ("hatchback", "rally", "racer", "buggy", "kart")}
WITH_A_RIVAL_TO_HIT = [
    pytest.param(*each.values, marks=() if each.values == ("harbour", "hatchback") else pytest.mark.soak)
    for each in EVERY_ROAD
    if each.values not in NO_COLLISION
]


@pytest.mark.parametrize(("circuit", "name"), WITH_A_RIVAL_TO_HIT)
def test_using_a_rival_as_a_brake_gains_a_few_tenths_at_most(monkeypatch, request, circuit, name):
    if (circuit, name) == ("park", "rally"):
        reason = "hitting the rival is 2.5 s quicker than braking as late alone"
        request.applymarker(pytest.mark.xfail(strict=True, raises=AssertionError, reason=reason))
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
        if run.seconds < honest - FEW_TENTHS:  # then braking that late must be as good with nobody there
            assert through_the_corner(None, corner, run.hit_at).seconds < run.seconds + FEW_TENTHS, (honest, gap)


@pytest.mark.soak
@pytest.mark.parametrize(("circuit", "name"), [*CIRCUITS_AND_CARS, *OPEN_ROADS_AND_CARS])
def test_a_search_for_tricks_gains_a_few_tenths_at_most(circuit, name):
    start = find_practised_line(track(circuit), car(name))
    line = quickest_by_any_means(track(circuit), car(name), start, rounds=6, seed=1).line
    with using_lines({line_key(track(circuit), car(name)): line}):
        lap = drive_lap(track(circuit), car(name), FLAT_OUT)
    assert lap.clean or lap.seconds > medals(circuit, name)["platinum"] - FEW_TENTHS, lap
