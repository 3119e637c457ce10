"""Laying out a route from clicks, and picking one from a seed."""

from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from models.formats.files import FileError
from models.towns.build import build_site
from models.towns.graph import graph_of
from models.towns.map import TownMap
from models.towns.route_path import MIN_EXTENSION
from models.towns.routes.picking import pick_route
from models.towns.routes.planning import draft_of, plan_route
from models.towns.routes.street_line import line_of
from tests.towns.maps import hamlet, way

ONE_BLOCK = [(60, 1), (119, 60), (60, 121), (1, 60)]


def site():
    return hamlet().town.site


def site_of(*ways):
    return build_site(TownMap("Test", 500.0, ways), lambda *_: None)[0]


@cache
def tree():
    """A street with a cul-de-sac, and a fork too sharp to turn through."""
    return site_of(
        way((-240, 0), (-100, 0), (100, 0), (240, 0)), way((-100, 0), (-100, 150)), way((100, 0), (-40, -30))
    )


def passes(draft, place):
    return np.linalg.norm(draft.line[:, :2] - place, axis=1).min() < 2.0


def test_clicks_round_a_block_make_a_circuit_that_starts_on_a_straight():
    draft = plan_route(site(), [(3, 1), *ONE_BLOCK[1:]], closed=True)
    assert draft.length == pytest.approx(480, abs=10)
    assert draft.line[0, :2] == pytest.approx((60, 0), abs=15)
    assert draft.line[5, 0] > draft.line[0, 0]


def test_the_way_to_one_click_does_not_shut_off_the_short_way_to_the_next():
    """The shortest way to the third click, in a crescent, is past the crescent's other end."""
    town = site_of(
        way((0, 100), (0, 240), (100, 240), (100, 40), (100, -40), (100, -100), (-100, -100), (-100, 100), (0, 100)),
        way((0, 100), (0, -40), (100, -40)),
        way((100, 40), (140, 40), (140, -40), (100, -40)),
    )
    clicks = [(-100, 0), (-20, 100), (140, 0), (-20, -100)]
    draft = plan_route(town, clicks, closed=True)
    assert all(passes(draft, click) for click in clicks)
    assert draft.line[0, 0] == pytest.approx(-100, abs=2)


def test_a_click_just_inside_a_side_street_makes_no_detour():
    clumsy = [(60, 1), (121, -7), (60, 121), (-6, 119)]
    assert plan_route(site(), clumsy, closed=True).length == pytest.approx(480, abs=10)


def test_a_click_up_a_dead_end_is_taken_loosely_when_the_others_are_far_off():
    draft = plan_route(tree(), [(-235, 0), (-100, 45), (200, 0)], closed=False)
    assert draft.path and passes(draft, (0, 0)) and np.abs(draft.line[:, 1]).max() < 1.0


def test_a_click_far_up_a_dead_end_stands_for_its_mouth():
    draft = plan_route(site(), [(60, 0), (0, 158), (-60, 120)], closed=False)
    assert draft.path and passes(draft, (0, 115)) and draft.line[:, 1].max() < 125


def test_a_last_click_on_the_start_closes_the_circuit():
    for last in ((55, 0), (66, 0)):
        assert plan_route(site(), [*ONE_BLOCK, last], closed=True).length == pytest.approx(480, abs=10)


def test_two_clicks_go_out_one_way_and_come_back_another():
    draft = plan_route(site(), [(60, 0), (-200, 100)], closed=True)
    assert draft.path.closed and passes(draft, (-200, 100)) and passes(draft, (60, 0))


def test_a_sprint_runs_from_click_to_click_where_there_is_room_beyond_them():
    draft = plan_route(tree(), [(-150, 5), (150, -5)], closed=False)
    assert draft.line[[0, -1], 0] == pytest.approx((-150, 150), abs=0.5)


def test_a_sprint_into_a_dead_end_finishes_with_room_to_stop():
    draft = plan_route(tree(), [(50, 0), (-100, 150)], closed=False)
    assert draft.line[-1, 1] < 150 - MIN_EXTENSION


@pytest.mark.parametrize(
    ("clicks", "closed", "words"),
    [
        ([], False, "where the race is to start"),
        ([(0, 0)], False, "Add a point for the finish"),
        ([(0, 0), (30, 0)], False, "shorter than 100 m"),
        ([(0, 0), (200, 0)], True, "Try a sprint"),
        ([(-200, 0), (-100, 120), (200, 0)], False, "cannot pass point"),
        ([(-60, 0), (-40, -60)], False, "cannot pass point 2"),
    ],
)
def test_what_cannot_be_raced_is_said_in_plain_words(clicks, closed, words):
    draft = plan_route(tree(), clicks, closed)
    assert words in draft.problem and not draft.path


@settings(max_examples=25)
@given(st.lists(st.tuples(st.floats(-300, 300), st.floats(-300, 300)), max_size=6), st.booleans())
def test_any_clicks_give_a_reason_or_a_route_that_takes_no_street_twice(clicks, closed):
    draft = plan_route(site(), clicks, closed)
    assert bool(draft.path) != bool(draft.problem)
    if draft.path and closed:
        legs = line_of(graph_of(site()), draft.path).legs
        assert len({graph_of(site()).origin(leg) for leg in legs}) == len(legs)


def test_a_seed_always_picks_the_same_route_and_its_clicks_lay_it_out_again():
    path = pick_route(site(), "7", closed=True)
    assert path == pick_route(site(), "7", closed=True) != pick_route(site(), "8", closed=True)
    assert plan_route(site(), path.clicks, True, path.name).path == path
    assert draft_of(site(), path).length > 900


def test_a_town_with_no_loop_gets_a_sprint_and_one_with_no_room_a_refusal():
    assert not pick_route(tree(), "1").closed
    with pytest.raises(FileError, match="no loop"):
        pick_route(tree(), "1", closed=True)
    with pytest.raises(FileError, match="too few streets"):
        pick_route(site_of(way((0, 0), (120, 0))), "1")
