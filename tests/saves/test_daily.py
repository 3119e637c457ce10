"""Results on daily roads, and the streak."""

import json
from contextlib import closing
from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from game.medals.times import MEDALS
from game.saves.daily import DailyResults, DayResult
from game.saves.document import Document
from game.saves.storage import Storage

TODAY = date(2027, 3, 1)
RESULTS = st.builds(DayResult, st.integers(0, 3), st.sampled_from(("", *MEDALS)), st.booleans(), st.integers(2, 4))
BOOKS = st.builds(DailyResults, days=st.dictionaries(st.sampled_from(("2027-02-28", "2027-03-01")), RESULTS))


def finished(on_the_day, later=()):
    """Each day is given as how many days ago it was."""
    results = DailyResults()
    for ago in (*on_the_day, *later):
        results = results.after(TODAY - timedelta(ago), DayResult(60_000, on_the_day=ago in on_the_day))
    return results


@pytest.mark.parametrize(
    ("days_ago", "streak"), [((), 0), ((0,), 1), ((0, 1, 2), 3), ((1, 2), 2), ((2, 3), 0), ((0, 2, 3), 1), ((-1, 0), 1)]
)
def test_a_streak_lasts_until_a_whole_day_is_missed(days_ago, streak):
    assert finished(days_ago).streak(TODAY) == streak


def test_driving_a_missed_day_later_does_not_mend_a_streak():
    assert finished((0, 2), later=(1,)).streak(TODAY) == 1


def test_a_day_keeps_its_best_time_its_best_medal_and_its_place_in_the_streak():
    first = DayResult(61_000, "gold", on_the_day=True)
    assert first.merged(DayResult(70_000, "bronze")) == first.merged(DayResult()) == first
    assert first.merged(DayResult(58_000, "platinum")) == DayResult(58_000, "platinum", on_the_day=True)


def test_a_medal_outlives_a_change_of_physics_but_a_time_gives_way():
    old = DayResult(50_000, "gold", physics=2)
    assert old.merged(DayResult(55_000, "silver", physics=3)) == DayResult(55_000, "gold", physics=3)
    assert old.merged(DayResult(0, physics=3)) == old


@given(BOOKS, BOOKS)
def test_merging_loses_nothing_and_can_be_repeated(first, second):
    both = first.merged(second)
    assert both.merged(second) == both.merged(first) == both
    assert both.streak(TODAY) >= max(first.streak(TODAY), second.streak(TODAY))


def test_two_copies_of_the_game_keep_each_others_days_and_a_bad_entry_spoils_no_other(home):
    home.mkdir()
    path = home / "daily.json"
    path.write_text(json.dumps({"days": {"2027-02-27": {"lap_ms": "quick", "on_the_day": True}, "soon": 3}}))
    with closing(Storage()) as one, closing(Storage()) as other:
        first, second = (Document(storage, path, DailyResults) for storage in (one, other))
        first.change(lambda results: results.merged(finished((0,))))
        second.change(lambda results: results.merged(finished((1,))))
    with closing(Storage()) as storage:
        assert Document(storage, path, DailyResults).value.streak(TODAY) == 3
