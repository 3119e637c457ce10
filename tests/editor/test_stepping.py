"""Stepping through a setting's choices and back leaves the draft as it was."""

import pytest

from game.editor.model import edits
from game.editor.model.draft import Draft
from game.editor.model.fields import ITEM_FIELDS, TRACK_FIELDS, fields_of
from game.editor.model.stepping import stepped
from models.catalogue import find_road
from models.tracks.road import Stunt

from .test_editing import built, circle, opened, stepping

# This track's values lie between the choices. Its radii only just fit, and stop fitting once it is a circuit.
AWKWARD = """name = "Awkward"
closed = false
width = 12.5
points = [
  { x = 0, y = 0, radius = 900 },
  { x = 400, y = 0, z = 1.23, radius = 43, bank = 3, surface = "snow", jump = 0.3 },
  { x = 400, y = 90, radius = 47, width = 9.5, size = 12.5, tunnel = true },
  { x = 395, y = 95, z = 0.04 },
  { x = 0, y = 300 },
]
props = [{ kind = "bale", x = 9, y = 9, heading = 271 }, { kind = "cone", x = 9, y = 19 }]
landmarks = [{ kind = "tent", x = 99, y = 99, heading = 37 }]
"""
SELECTIONS = [
    ("points", ()),
    ("points", [1]),
    ("points", [3]),
    ("points", [1, 2]),
    ("props", [1, 0]),
    ("landmarks", [0]),
]


@pytest.mark.parametrize("selection", SELECTIONS, ids=str)
def test_stepping_any_setting_away_and_back_or_right_round(selection):
    start = opened(AWKWARD).selecting(*selection)
    for field in filter(lambda field: field.options, fields_of(start)):
        for way in (1, -1):
            visited = [start]
            while len(visited) < 4 and (further := stepped(visited[-1], field, way)) != visited[-1]:
                visited.append(further)
            draft = visited.pop()
            while visited:
                draft = stepped(draft, field, -way)
                assert draft == visited.pop(), field.label
        if field.wraps:
            # A mixed selection is one more place to step to.
            full_circle = len(field.options) + 1 if field.is_mixed(start) else len(field.options)
            assert stepping(start, field.label, *[1] * full_circle) == start


def test_every_choice_can_still_be_reached():
    for rows, selected in ((TRACK_FIELDS, ()), (ITEM_FIELDS["points"], [0, 4])):
        start = opened(AWKWARD).selecting("points", selected)
        for field in (field for field in rows if field.options and field.key not in ("z", "stunt", "radius")):
            reached = {field.value(start)}
            for way in (1, -1):
                draft = start
                for _ in field.options:
                    reached.add(field.value(draft := stepped(draft, field, way)))
            assert reached >= set(field.options), field.label


def test_a_selection_that_differs_says_so_and_can_be_given_any_one_value():
    surface = next(field for field in ITEM_FIELDS["points"] if field.key == "surface")
    start = opened(AWKWARD).selecting("points", [1, 2])
    assert [surface.text(draft) for draft in (start, stepped(start, surface, -1))] == ["mixed", "usual"]


def test_a_stunt_is_made_from_the_road_as_it_was_and_not_from_the_one_before():
    assert stepping(circle(), "Stunt", 1, 1, 1) == stepping(circle(), "Stunt", -1) != circle()
    assert stepping(circle(), "Stunt", 1, 1, 1, 1) == circle()


def test_another_edit_settles_the_choice():
    raised = edits.raised(stepping(circle(), "Stunt", 1), 3)
    assert stepping(raised, "Stunt", -1).selected_items[0].z == 3


def test_making_room_for_a_stunt_never_spoils_the_next():
    looped = stepping(circle(), "Stunt", 1)
    assert Stunt.LOOP in built(looped).road.stunt
    for index in (looped.selected_point - 3, looped.selected_point - 2):
        draft = stepping(looped.selecting("points", [index]), "Stunt", 1)
        assert Stunt.LOOP in built(edits.changed(draft, stunt=None)).road.stunt


def test_the_built_in_stunt_courses_are_unharmed():
    course = Draft.of(find_road("twister")[1])
    for index in range(0, len(course.places), 5):
        assert stepping(course.selecting("points", [index]), "Stunt", 1, 1, 1, 1).file == course.file
