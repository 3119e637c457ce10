"""Stars, what they open, and how they are kept."""

from contextlib import closing
from typing import get_args

import pytest
from hypothesis import given
from hypothesis import strategies as st

from game.career.attempt import Attempt
from game.career.events import all_events, tiers
from game.career.rewards import liveries_won, next_event, open_events, paints_won, rewards, total_stars
from game.race.entrant import Entrant
from game.race.placing import Placing
from game.saves.career import BestResult, CareerProgress
from game.saves.profile import Profile
from models.cars.spec import Livery
from tests.helpers import car

EVENTS = {event.key: event for event in all_events()}
RUNS = st.lists(st.tuples(st.sampled_from(list(EVENTS)[:4]), st.integers(0, 3), st.integers(-9, 9)), max_size=12)


def after(runs):
    progress = CareerProgress()
    for key, stars, merit in runs:
        progress = progress.after(key, BestResult(stars, str(merit), merit, metres=100))
    return progress


def judged(key, *results):
    attempt = Attempt(EVENTS[key], Entrant("You", car("hatchback"), "#ffffff"))
    attempt.results, attempt.entrants = list(results), [attempt.player] * len(results[0])
    return attempt.outcome()


def in_order(*cars, rewound=False):
    return [Placing(index, 100.0 + 1.5 * place, False, 50.0, rewound=rewound) for place, index in enumerate(cars)]


def test_stars_follow_the_place_the_points_and_the_margin():
    assert [judged("first-race", in_order(*order)).stars for order in ((0, 1, 2, 3), (1, 2, 0, 3), (1, 2, 3, 0))] == [
        3,
        1,
        0,
    ]
    assert judged("rookie-cup", in_order(0, 1, 2, 3), in_order(1, 2, 3, 0)).stars == 2
    assert (judged("otter", in_order(0, 1)).stars, judged("otter", in_order(1, 0)).stars) == (2, 1)
    assert judged("farm-lane", [Placing(0, None, False, 0.0)]).stars == 0


def test_a_rewind_costs_only_the_third_star():
    outcome = judged("first-race", in_order(0, 1, 2, rewound=True))
    assert (outcome.stars, outcome.capped_by_rewind) == (2, True)
    assert judged("first-race", in_order(1, 0, 2, rewound=True)).stars == 2


@pytest.mark.parametrize(("restart_in", "stars"), [(None, 3), (0, 3), (1, 2)])
@pytest.mark.parametrize("key", ["rookie-cup", "woods-and-fields"])
def test_restarting_a_round_after_the_first_costs_only_the_third_star(key, restart_in, stars):
    attempt = Attempt(EVENTS[key], Entrant("You", car("hatchback"), "#ffffff"))
    while not attempt.over:
        if len(attempt.results) == restart_in:
            attempt.restart_round()
        attempt.results.append([Placing(0, 1.0, False, 1.0)])
    outcome = attempt.outcome()
    assert (outcome.stars, outcome.capped_by_restart) == (stars, stars < 3)


def test_stars_open_tiers_paints_and_liveries_until_all_are_won():
    fresh, done = CareerProgress(), after((key, 3, 0) for key in EVENTS)
    assert (open_events(fresh), paints_won(fresh), liveries_won(fresh)) == (list(tiers()[0].events), {}, ["factory"])
    assert open_events(done) == all_events() and rewards()[-1].stars <= total_stars(done)
    assert "Gold" in paints_won(done).values() and set(liveries_won(done)) == set(get_args(Livery))


def test_the_next_event_is_a_lesson_only_until_the_lessons_are_skipped():
    assert (
        next_event(CareerProgress()).key == "braking" and next_event(after([("first-race", 1, 0)])).key == "farm-lane"
    )


def test_an_event_that_was_failed_does_not_bar_the_way():
    assert next_event(after([("first-race", 1, 0), ("farm-lane", 0, 0)])).key == "wrecking-crew"


@given(RUNS, RUNS)
def test_nothing_that_was_won_is_ever_lost(some, others):
    merged = after(some).merged(after(others))
    assert merged.merged(after(others)) == merged
    for key, stars, _ in some + others:
        assert min(merged.stars(key), after(some + others).stars(key)) >= stars


def test_two_copies_of_the_game_and_a_damaged_file_lose_no_star(home):
    with closing(Profile()) as first, closing(Profile()) as second:
        first.career.change(lambda progress: progress.after("braking", BestResult(2, "0:31")))
        second.career.change(lambda progress: progress.after("otter", BestResult(3, "Won")))
    whole = (home / "career.json").read_text()
    (home / "career.json").write_text(whole[:40])
    with closing(Profile()) as third:
        third.career.change(lambda progress: progress.after("strike", BestResult(1, "400")))
    assert (home / "career.json").read_text() == whole[:40]
    (home / "career.json").write_text(whole)
    with closing(Profile()) as fourth:
        assert total_stars(fourth.career.value) == 6
