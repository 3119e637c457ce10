"""Searching for a place, against a stand-in for Nominatim."""

import time
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import pytest

from game import __version__
from game.towns.orders import Place
from game.towns.web import search as nominatim
from models.formats.files import FileError

from .osm_files import CENTRE
from .stand_ins import StandIns, Status, match


@pytest.fixture
def search(stand_ins, tmp_path):
    return lambda text, address=stand_ins.services.search: nominatim.search(text, address, tmp_path, lambda *_: None)


@pytest.fixture
def no_interval(monkeypatch):
    monkeypatch.setattr(nominatim, "INTERVAL_SECONDS", 0.0)


def test_it_sends_the_words_and_the_game_s_name_and_lists_the_matches(search, stand_ins):
    assert search(" Zürich &\n100% ") == [
        Place("Littleton", "Lakeland, Testonia", "village", *CENTRE, "fi"),
        Place("Littleton Road", "Lakeland, Testonia", "road", *CENTRE, "fi"),
    ]
    (request,) = stand_ins.seen
    assert request.values["q"] == "Zürich & 100%"
    assert request.headers["User-Agent"].startswith(f"Tandem/{__version__} ")
    assert "Cookie" not in request.headers


def test_a_house_is_named_by_its_address_and_a_street_in_pieces_is_listed_once(search, stand_ins):
    house = match("", CENTRE, kind="house", display_name="12, High Street, Testonia", address={"house_number": "12"})
    stand_ins.matches = [house, match("High Street", CENTRE), match("High Street", (61.22, 24.83))]
    assert [place.name for place in search("12 High Street")] == ["12 High Street", "High Street"]


def test_a_position_or_nothing_sends_nothing_but_a_postcode_is_looked_up(search, stand_ins):
    assert [(place.latitude, place.longitude) for place in search("33.86 S, 151.21 E")] == [(-33.86, 151.21)]
    assert search("  ") == []
    assert not stand_ins.seen
    assert search("114 55")[0].name == "Littleton"


def test_an_answer_is_kept_for_a_month_and_only_for_its_own_service(search, stand_ins, no_interval, monkeypatch):
    assert search("Littleton") == search("LITTLETON ")
    assert search("nowhere") == search("nowhere") == []
    assert len(stand_ins.seen) == 2
    with StandIns(name="Otherton") as other:
        assert search("Littleton", other.services.search)[0].name == "Otherton"
    later = time.time() + 31 * 24 * 3600
    monkeypatch.setattr(time, "time", lambda: later)
    search("Littleton")
    assert len(stand_ins.seen) == 3


def test_searches_at_the_same_time_go_out_a_second_apart(search, stand_ins):
    with ThreadPoolExecutor() as copies:
        assert all(copies.map(search, ["one", "two"]))
    assert [second.time - first.time >= 1.0 for first, second in pairwise(stand_ins.seen)] == [True]


@pytest.mark.parametrize(("trouble", "wait"), [(Status(429, 300), "5 minutes"), (Status(503), r"\d+ s")])
def test_a_busy_service_is_left_alone_for_as_long_as_it_asks(trouble, wait, search, stand_ins):
    stand_ins.troubles["search"].append(trouble)
    with pytest.raises(FileError, match="is busy"):
        search("one")
    with pytest.raises(FileError, match=f"is busy. Try again in {wait}"):
        search("two")
    assert len(stand_ins.seen) == 1


@pytest.mark.parametrize(
    ("trouble", "problem"),
    [
        ("nonsense", "not a list of places"),
        ("unfinished", "not a list of places"),
        ("cut off", "was cut off"),
        (Status(403), "refused, with error 403"),
    ],
)
def test_a_bad_answer_is_explained_and_not_asked_for_again(trouble, problem, search, stand_ins):
    stand_ins.troubles["search"].append(trouble)
    with pytest.raises(FileError, match=problem):
        search("Littleton")
    assert len(stand_ins.seen) == 1


def test_a_failure_is_not_kept_and_a_damaged_cache_is_replaced(search, stand_ins, no_interval, tmp_path):
    (tmp_path / nominatim.MEMORY_FILE).write_text('{"answers": {"x": 1')
    stand_ins.troubles["search"].append("nonsense")
    with pytest.raises(FileError):
        search("Littleton")
    assert search("Littleton") == search("Littleton") != []
    assert len(stand_ins.seen) == 2
