"""Copy and paste."""

import numpy as np
import pytest

from game.editor.model import edits
from game.editor.model.clipboard import copied, pasted
from game.editor.model.document import BLANK_TRACK
from game.editor.model.draft import Draft
from game.editor.model.road_path import RoadPath
from models.geometry import curves
from models.tracks.road_builder import build_road
from models.tracks.schema import MAX_ITEMS, Landmark, PlacedProp
from tests.editor.hands import draft_of, drawn, is_short, strays, stunts

CLIMB = drawn(*((0, y, y / 25) for y in range(0, 1001, 200)))


def stunt_clip(name="launch", number=0):
    course = draft_of(name)
    return copied(course.selecting("points", [course.file.points.index(stunts(course)[number])]))


def test_there_is_nothing_to_copy_without_a_selection():
    assert copied(CLIMB) is None


@pytest.mark.parametrize(("part", "item", "kind"), [("props", PlacedProp, "bale"), ("landmarks", Landmark, "tent")])
def test_things_are_pasted_round_the_pointer_and_selected(part, item, kind):
    draft = edits.added(edits.added(CLIMB, part, item(kind, 10.0, 20.0, 45.0)), part, item(kind, 14.0, 20.0))
    result = pasted(draft, copied(draft.selecting(part, [0, 1])), (100.04, -50.0))
    assert result.selected_items == [item(kind, 98.0, -50.0, 45.0), item(kind, 102.0, -50.0)]
    assert result.entries[part][:2] == draft.entries[part]


def test_a_paste_that_would_pass_the_limit_does_nothing():
    full = drawn((0, 0), (0, 500), landmarks=(Landmark("tent", 50.0, 0.0),) * (MAX_ITEMS["landmarks"] - 1))
    assert pasted(full, copied(full.selecting("landmarks", [0, 1])), (0, 0)) is full
    assert len(pasted(full, copied(full.selecting("landmarks", [0])), (0, 0)).file.landmarks) == MAX_ITEMS["landmarks"]


def test_a_run_is_turned_and_raised_to_continue_the_road():
    bend = drawn((0, 0, 5), (100, 0, 5), (200, 0, 8), (280, 60, 11), (300, 160, 9))
    result = pasted(CLIMB, copied(bend.selecting("points", [4, 0])), (500, 500))
    run = result.places[list(result.selected)]
    assert result.entries["points"][:6] == CLIMB.entries["points"]
    assert run - run[0] == pytest.approx((bend.places - bend.places[0])[:, [1, 0, 2]] * (-1, 1, 1), abs=0.2)
    assert run[0] == pytest.approx((0, 1020, 40), abs=0.2)


def test_a_copied_run_may_cross_a_circuits_start_line():
    ring = drawn((0, 0), (200, 0), (300, 150), (100, 300), (-150, 200), (-200, 0), closed=True)
    assert copied(ring.selecting("points", [1, 5])).items == tuple(ring.file.points[index] for index in (5, 0, 1))


def test_a_stunt_brings_its_straight_and_can_be_pasted_again_and_again():
    draft, clip = Draft.of(BLANK_TRACK), stunt_clip("twister", 1)
    for _ in range(3):
        draft = pasted(draft, clip, (5000, 5000))
    assert len(stunts(draft)) == 3
    assert len(curves.runs(build_road(draft.file).stunt > 0)) == 3


@pytest.mark.parametrize("name", ["coast", "meadow", "launch"])
def test_a_stunt_is_fitted_into_the_road_and_the_rest_stays(name):
    draft = draft_of(name)
    road = RoadPath(draft)
    result = pasted(draft, stunt_clip(), road.at(0.8 * road.length))
    build_road(result.file)
    assert set(stunts(draft)) < set(stunts(result))
    assert sum(bool(point.stunt) for point in result.selected_items) == 1
    assert result.entries["points"][0] == draft.entries["points"][0]
    assert strays(draft, result, 0.0, 0.5 * road.length) < 1.0
    assert is_short(result)


def test_a_fitted_run_follows_the_roads_slope():
    result = pasted(CLIMB, stunt_clip(), (5, 500))
    assert result.places[:, 2] == pytest.approx(result.places[:, 1] / 25, abs=1.0)
    assert np.abs(result.places[list(result.selected), 1].mean() - 500) < 40


def test_a_circuit_with_no_room_is_left_alone():
    small = drawn((0, 0), (120, 0), (120, 120), (0, 120), closed=True)
    assert pasted(small, stunt_clip(), (120, 60)) is small
