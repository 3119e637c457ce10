"""The daily road's names, its schedule and its layouts."""

from datetime import UTC, date, datetime, timedelta, timezone
from hashlib import sha256
from itertools import pairwise
from math import cos, radians, sin

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from models.cars.spec import CARS
from models.catalogue import find_road, find_track, load_track, set_car
from models.formats.files import FileError
from models.tracks.daily import schedule
from models.tracks.daily.characters import CHARACTERS
from models.tracks.daily.portable_walk import direction
from models.tracks.daily.schedule import plan_day
from models.tracks.road_builder import build_road

NEW_YEAR = date(2027, 1, 1)


def days_from(first, count):
    return [first + timedelta(days) for days in range(count)]


def test_daily_is_the_road_of_the_date_in_utc(monkeypatch):
    breakfast_in_sydney = datetime(2027, 3, 2, 8, tzinfo=timezone(timedelta(hours=11)))

    class Clock:
        now = staticmethod(breakfast_in_sydney.astimezone)

    monkeypatch.setattr(schedule, "datetime", Clock)
    assert schedule.utc_now().tzinfo is UTC
    assert (
        find_track("daily") == find_track("DAILY") == find_track("Daily:2027-03-01") != find_track("daily:2027-03-02")
    )


@pytest.mark.parametrize("written", ["", "today", "20270104", "2027-1-4", "2027-W01-1", "2027-01-04\n", "4.1.2027"])
def test_a_date_in_another_form_is_refused_with_an_example(written):
    with pytest.raises(FileError, match="needs a date as YYYY-MM-DD, as in daily:2"):
        find_track(f"daily:{written}")


@pytest.mark.parametrize("written", ["2027-02-29", "2027-31-01", "0000-01-01"])
def test_a_date_that_does_not_exist_is_refused(written):
    with pytest.raises(FileError, match="no such date"):
        find_track(f"daily:{written}")


def test_only_a_daily_road_has_a_set_car():
    assert set_car("Daily:2027-01-04") == plan_day(date(2027, 1, 4)).car
    assert [set_car(name) for name in ("coast", "stage:daily", "daily.toml")] == [None] * 3


def test_the_track_has_its_days_conditions_unless_others_are_asked_for():
    plan = next(plan for plan in map(plan_day, days_from(NEW_YEAR, 60)) if plan.weather == "rain")
    theme = load_track(f"daily:{plan.day}").theme
    assert (theme.raining, theme.time) == (True, plan.time)
    assert not load_track(f"daily:{plan.day}", weather="dry").theme.raining


@given(st.dates(max_value=date(9999, 1, 1)))
@settings(max_examples=15)
def test_any_month_has_the_kinds_in_turn_and_plenty_of_variety(first):
    plans = [plan_day(day) for day in days_from(first, 30)]
    kinds = list(CHARACTERS)
    assert all(kinds.index(later.kind) == (kinds.index(plan.kind) + 1) % 3 for plan, later in pairwise(plans))
    labels = [plan.character.label for plan in plans]
    assert all(label not in labels[index + 1 : index + 15] for index, label in enumerate(labels))
    assert len(set(labels)) >= 18
    assert len({plan.theme for plan in plans}) >= 5
    assert {plan.time for plan in plans} == {"day", "dusk", "night"}
    assert len({plan.car for plan in plans}) >= 6 and {plan.car for plan in plans} <= set(CARS)


@pytest.mark.parametrize(
    ("count", "pin"), [(48, "ee4405de52953f5c"), pytest.param(365, "6cbb0c4c41561298", marks=pytest.mark.soak)]
)
def test_a_date_gives_the_same_road_and_car_for_ever(count, pin):
    """People have results on these roads, so a new pin is never the answer."""
    texts = "".join(find_track(f"daily:{day}").text + plan_day(day).car for day in days_from(NEW_YEAR, count))
    assert sha256(texts.encode()).hexdigest()[:16] == pin


def assert_builds(day):
    _, file = find_road(f"daily:{day}")
    road = build_road(file)
    kind = plan_day(day).kind
    assert road.closed == (kind == "circuit")
    assert road.stunt.any() == (kind == "stunt course")
    assert 900 < road.finish < 3000


@given(st.dates())
@settings(max_examples=10)
def test_any_date_gives_a_road_of_its_kind(day):
    assert_builds(day)


@pytest.mark.soak
@pytest.mark.parametrize("first", days_from(NEW_YEAR, 3600)[::50], ids=str)
def test_so_does_every_day_for_ten_years(first):
    for day in days_from(first, 50):
        assert_builds(day)


@given(st.floats(-2000, 2000))
def test_the_portable_direction_agrees_with_the_librarys(degrees):
    assert direction(degrees) == pytest.approx(complex(cos(radians(degrees)), sin(radians(degrees))), abs=1e-11)
