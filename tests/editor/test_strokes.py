"""A stroke makes a road, extends it or redraws part of it, and the rest stays."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from game.editor.model import edits
from game.editor.model.document import BLANK_TRACK
from game.editor.model.draft import Draft
from game.editor.model.road_path import RoadPath
from game.editor.model.strokes import stroked
from game.editor.model.writing import Template, draft_text
from models.formats.files import Source
from models.tracks.reading import parse_track
from models.tracks.road_builder import build_road
from models.tracks.schema import track_text
from tests.editor.hands import detour, draft_of, drawn, is_short, onward, shaky, strays, stunts

REACH = 15.0
STRAIGHT = drawn(*((x, 0) for x in range(0, 1001, 200)))
RING = drawn(*((300 * np.exp(0.5j * np.pi * np.arange(12) / 3)).round().view(float).reshape(-1, 2)), closed=True)
either_way = pytest.mark.parametrize("way", [1, -1])


def stroke_on(draft, places, way=1):
    result = stroked(draft, shaky(places, REACH)[::way], REACH)
    build_road(result.draft.file)
    return result


def test_the_first_stroke_makes_the_road():
    result = stroke_on(Draft.of(BLANK_TRACK), [(0, 0), (400, 200), (800, 0)])
    assert result.outcome == "new"
    assert RoadPath(result.draft).length == pytest.approx(880, abs=40)


@either_way
@pytest.mark.parametrize(("places", "end"), [([(1000, 0), (1300, 150)], -1), ([(0, 0), (-300, 150)], 0)])
def test_a_stroke_from_either_end_extends_the_road(places, end, way):
    result = stroke_on(STRAIGHT, places, way)
    assert result.outcome == "extended"
    assert result.draft.places[end, :2] == pytest.approx(places[-1], abs=REACH)
    assert set(STRAIGHT.entries["points"]) < set(result.draft.entries["points"])


def test_a_stroke_may_take_a_run_up_along_the_road():
    result = stroke_on(STRAIGHT, [(700, 0), (1100, 0), (1300, 150)])
    assert result.outcome == "extended"
    assert strays(STRAIGHT, result.draft, 0, 1000) < 1.0


@either_way
def test_a_stroke_from_end_to_end_closes_the_road_even_if_it_runs_on(way):
    result = stroke_on(STRAIGHT, [(1000, 0), (1200, 0), (1200, 300), (-200, 300), (-200, 0), (150, 0)], way)
    assert (result.outcome, result.draft.settings.closed) == ("closed", True)
    assert result.draft.entries["points"][:6] == STRAIGHT.entries["points"]


@either_way
@pytest.mark.parametrize("overshoot", [-18, 0, 40])
def test_a_stroke_that_stops_short_of_the_road_or_crosses_it_redraws_the_part_between(overshoot, way):
    result = stroke_on(STRAIGHT, [(300, -overshoot), (300, 200), (700, 200), (700, -overshoot)], way)
    assert result.outcome == "redrawn"
    assert result.draft.places[:, 1].max() == pytest.approx(200, abs=REACH)
    assert max(strays(STRAIGHT, result.draft, 0, 250), strays(STRAIGHT, result.draft, 750, 1000)) < 2.0
    assert np.abs(build_road(result.draft.file).curvature).max() < 1 / 12


@pytest.mark.parametrize(("tip", "kept"), [((900, 300), 0), ((100, 300), -1)])
def test_a_stroke_that_does_not_return_redraws_the_rest_in_its_own_direction(tip, kept):
    result = stroke_on(STRAIGHT, [(500, 0), tip])
    assert result.draft.file.points[kept] == STRAIGHT.file.points[kept]
    assert result.draft.places[-1 - kept, :2] == pytest.approx(tip, abs=REACH)
    assert result.message.startswith("Redrew")


@either_way
@pytest.mark.parametrize("start", [-250, -30, 20, 700])
def test_part_of_a_circuit_is_redrawn_and_its_start_line_stays_as_near_as_it_can(start, way):
    result = stroke_on(RING, detour(RING, start, start + 400, -100), way)
    assert (result.outcome, result.draft.settings.closed) == ("redrawn", True)
    assert strays(RING, result.draft, start + 450, start + RoadPath(RING).length - 50) < 3.0
    if start > 0:
        assert result.draft.entries["points"][0] == RING.entries["points"][0]
    moved = np.hypot(*(result.draft.places[0] - RING.places[0])[:2])
    assert moved < RoadPath(result.draft).nearest(RING.places[0, :2])[1] + 45.0


def test_a_short_cut_replaces_the_shorter_way_round():
    result = stroke_on(RING, [(-150, 260), (-150, -260)])
    assert result.draft.places[:, 0].min() > -170
    assert result.draft.places[:, 0].max() == 300


@either_way
def test_a_stroke_that_follows_most_of_a_circuit_redraws_that_and_one_that_goes_right_round_is_refused(way):
    def round_the_outside(laps):
        angles = np.linspace(0.0, 2 * np.pi * laps, 60)
        radii = 300 + 120 * np.sin(np.linspace(0.0, np.pi, 60)) ** 0.5
        return np.column_stack([radii * np.cos(angles), radii * np.sin(angles)])

    assert RoadPath(stroke_on(RING, round_the_outside(0.85), way).draft).length == pytest.approx(2500, abs=150)
    for laps in (0.97, 1.04):
        assert "whole circuit" in stroke_on(RING, round_the_outside(laps), way).message


def test_heights_blend_and_new_points_are_like_the_road_that_they_replace():
    hill = drawn(*((x, 0, x / 20) for x in range(0, 1001, 200)))
    hill = edits.changed(hill.selecting("points", range(5)), surface="gravel", edges="none", width=9.0)
    redrawn = stroke_on(hill, detour(hill, 300, 700, 150)).draft
    extended = stroke_on(redrawn, [(1000, 0), (1300, 100)]).draft
    assert (np.diff(redrawn.places[:, 2]) > 0.0).all()
    assert set(extended.places[len(redrawn.places) :, 2]) == {50.0}
    assert {(point.surface, point.edges) for point in extended.file.points} == {("gravel", "none")}
    assert {point.width for point in redrawn.file.points[:-1]} == {9.0}


def test_a_stunt_stays_unless_it_is_bypassed_and_then_that_is_said():
    course = draft_of("launch")
    road = RoadPath(course)
    at = road.anchors[course.file.points.index(stunts(course)[-1])]
    assert stunts(stroke_on(course, detour(course, at + 40, at + 500, 150)).draft) == stunts(course)
    bypassed = stroke_on(course, detour(course, at - 120, at + 120, 120))
    assert stunts(bypassed.draft) == stunts(course)[:-1]
    assert "took out its stunt" in bypassed.message


def test_comments_outlive_a_stroke():
    text = track_text(RING.file).replace("},\n", "},  # kept\n")
    result = stroke_on(RING, detour(RING, 700, 1100, -100))
    written = draft_text(result.draft, Template(RING.file, text))
    assert parse_track(Source("a.toml", written))[0] == result.draft.file
    assert written.count("# kept") == len(set(RING.file.points) & set(result.draft.file.points)) >= 9


@pytest.mark.parametrize(
    ("draft", "places", "advice"),
    [
        (STRAIGHT, [(0, 300), (900, 400)], "Start on the road"),
        (STRAIGHT, [(500, 0), (505, 12)], "too short"),
        (STRAIGHT, [(200, 0), (800, 0)], "follows the road"),
        (STRAIGHT, [(1000, 0), (14_000, 0), (14_000, 9000), (6300, 9000)], "too long"),
        (RING, [(300, 0), (900, 0)], "finish on it"),
    ],
)
def test_a_stroke_that_means_nothing_changes_nothing_and_says_why(draft, places, advice):
    result = stroked(draft, np.array(places, float), REACH)
    assert (result.draft, result.outcome) == (draft, "nothing")
    assert advice in result.message


@settings(max_examples=40, derandomize=True, deadline=None)
@given(
    st.sampled_from([STRAIGHT, RING, drawn((0, 0), (5, 0), closed=True), drawn((0, 0), (0, 0))]),
    st.lists(st.tuples(st.integers(-6, 20), st.integers(-6, 6)), max_size=5),
    st.floats(0.0, 120.0),
)
def test_any_scribble_gives_a_valid_file(draft, places, reach):
    result = stroked(draft, 50.0 * np.array(places).reshape(-1, 2), reach)
    assert parse_track(Source("a.toml", track_text(result.draft.file)))[0] == result.draft.file
    assert (result.draft is draft) == (result.outcome == "nothing")
    assert is_short(result.draft)


@pytest.mark.parametrize("name", ["coast", "meadow", "twister"])
def test_shaky_strokes_on_a_built_in_road_build(name):
    draft = draft_of(name)
    road = RoadPath(draft)
    strokes = [detour(draft, start, start + 300, 70) for start in np.linspace(50, road.length - 400, 4)]
    if not road.closed:
        strokes += [onward(draft, road.length, 300, 1.5), onward(draft, 0, -300, -1.5)]
    for places in strokes:
        result = stroke_on(draft, places)
        assert result.outcome != "nothing"
        assert is_short(result.draft)
