"""Snapping."""

from math import dist

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from game.editor.model import edits
from game.editor.model.snapping import snapped, snapped_height
from models.tracks.schema import Landmark, PlacedProp
from tests.editor.hands import drawn, is_short

REACH = 4.0
ROAD = drawn((3, 7, 2), (103, 57, 6), (303, 157, 12))


def with_point(index, x, y, z=0.0):
    return edits.with_point(ROAD, index, x, y, z)


@pytest.mark.parametrize(
    ("index", "place", "expected"),
    [
        pytest.param(2, (182, 99), (183, 97), id="between its neighbours"),
        pytest.param(3, (422, 219), (423, 217), id="straight on"),
        pytest.param(3, (305, 277), (303, 277), id="due north"),
        pytest.param(3, (245, 278), (243, 277), id="a right angle"),
        pytest.param(3, (351, 499), (350, 500), id="the grid"),
        pytest.param(3, (304, 302), (303, 300), id="an angle and the grid"),
    ],
)
def test_a_point_snaps(index, place, expected):
    snap = snapped(with_point(index, *place), REACH)
    assert tuple(snap.draft.places[index, :2]) == tuple(snap.place[:2]) == expected
    assert np.array_equal(np.delete(snap.draft.places, index, axis=0), ROAD.places)
    assert snap.guides
    for start, end in snap.guides:
        assert dist(start, snap.place) + dist(snap.place, end) == pytest.approx(dist(start, end), abs=0.01)


def test_a_point_that_is_near_nothing_stays():
    draft = with_point(3, 372, 481)
    snap = snapped(draft, REACH)
    assert (snap.draft, snap.guides) == (draft, ())


@pytest.mark.parametrize(("z", "expected"), [(6.8, 6.0), (11.1, 12.0), (-0.6, 0.0), (9.0, 9.0)])
def test_a_height_snaps_to_a_neighbours_or_to_the_ground(z, expected):
    snap = snapped_height(with_point(2, 200, 100, z), 1.0)
    assert snap.draft.places[:, 2].tolist() == [2, 6, expected, 12]
    assert bool(snap.guides) == (z != expected)


@pytest.mark.parametrize(("x", "expected"), [(4.4, 3.0), (7.5, 9.0), (-4.0, -3.0), (25.0, 25.0)])
def test_a_prop_snaps_to_the_middle_or_an_edge_of_the_road(x, expected):
    draft = edits.added(drawn((3, 0), (3, 500)), "props", PlacedProp("cone", x, 233.0))
    assert snapped(draft, 2.0).draft.file.props == (PlacedProp("cone", expected, 233.0),)


def test_a_selection_keeps_its_shape():
    draft = drawn((0, 0), (0, 500), landmarks=(Landmark("tent", 60.0, 70.5), Landmark("tent", 101.0, 149.0)))
    marks = snapped(draft.selecting("landmarks", [0, 1]), REACH).draft.file.landmarks
    assert [(mark.x, mark.y) for mark in marks] == [(59.0, 71.5), (100.0, 150.0)]


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.integers(0, 3), st.floats(-50, 400), st.floats(-50, 400), st.floats(0.01, 60), st.booleans())
def test_nothing_snaps_further_than_its_reach(index, x, y, reach, closed):
    draft = with_point(index, x, y).with_settings(closed=closed)
    snap = snapped(draft, reach)
    assert dist(snap.draft.places[index], draft.places[index]) <= reach + 0.08
    assert is_short(snap.draft)
