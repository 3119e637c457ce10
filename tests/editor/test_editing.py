"""Any edits at all give a file that reads back the same, and undo to the start."""

from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import fields, replace

from game.editor.model import edits
from game.editor.model.autopilot_run import autopilot_run
from game.editor.model.document import BLANK_TRACK
from game.editor.model.draft import PARTS, Draft, UndoHistory
from game.editor.model.faults import find_faults
from game.editor.model.fields import ITEM_FIELDS, TRACK_FIELDS, fields_of
from game.editor.model.sketch import sketched
from game.editor.model.stepping import stepped
from game.editor.model.writing import Template, draft_text
from game.editor.view.camera import OrbitCamera
from models.catalogue import find_road
from models.formats.files import Source
from models.tracks.circuit import Circuit, RoadError
from models.tracks.outline import outline
from models.tracks.reading import parse_track
from models.tracks.road import Stunt
from models.tracks.schema import ControlPoint, Landmark, PlacedProp, TrackFile, track_text
from tests.helpers import FAULTS, SAMPLES, car, track

COMMENTED = """# By a friend
Name = "Garden"   # not the front one
format = 1
points = [  # clockwise? no
  # the start
  { x = 0, y = 0 },                # by the shed
  { x = 2_00, y = 0, radius = 40 },
  # { x = 200, y = 160, radius = 40 },
  { x = 200, y = 160, radius = 40 },  # the pond
  { x = -200, y = 160, radius = 50 }, { x = -200, y = 0, radius = 50 },
  # and home
]
# The end
"""
TABLES = 'name = "Tables"\r\n' + "".join(
    f"\r\n# above {x}{y}\r\n[[points]]  # head {x}{y}\r\nx = {x}  # beside {x}{y}\r\ny = {y}\r\n"
    for x, y in ((0, 0), (300, 0), (300, 200), (0, 200))
)
AWKWARD = r'''  "n\u0061me"='] # }' # not [[props]]
'Description' = """a "line" ] \
  [[points]] # x = 1
"""
TIME="Dusk"#late
closed = true
props = [ ] # none
landmarks=[{kind='tent',"x"=1e1,y="90"}#]}
,]
[[ "Points" ]]
x = 0
y = +0.0
  [[Points]] # "quoted
x = 300
'y' = 0
[[Points]]
x = 300
y = 200
surface = 'snow' # it's cold'''
NIGHT = (FAULTS / "night.toml").read_text("utf-8")
TEMPLATES = [
    COMMENTED,
    TABLES,
    AWKWARD,
    NIGHT,
    (SAMPLES / "format-2" / "track.toml").read_text("utf-8"),
    track_text(BLANK_TRACK),
]
metres = st.one_of(st.floats(-300, 300), st.floats(-1e5, 1e5))
numbers = st.integers(0, 999)
# Radii and stunts change other points too, so the edits below choose these rows more often.
RESHAPING_ROWS = [row for row, field in enumerate(ITEM_FIELDS["points"]) if field.key in ("radius", "stunt", "size")]


def opened(text):
    return Draft.of(parse_track(Source("a.toml", text))[0])


def saved(draft, text):
    return draft_text(draft, Template(opened(text).file, text))


def built(draft):
    return Circuit(Source("a.toml", track_text(draft.file)))


def stepping(draft, label, *steps):
    for step in steps:
        draft = stepped(draft, next(field for field in fields_of(draft) if field.label == label), step)
    return draft


def selecting(part, picks):
    return lambda draft: draft.selecting(
        part, [pick % len(draft.entries[part]) for pick in picks if draft.entries[part]]
    )


def adjusting(row, step):
    def adjust(draft):
        field = fields_of(draft)[row % len(fields_of(draft))]
        return stepped(draft, field, step) if field.options else draft

    return adjust


def naming(text):
    return lambda draft: draft.with_settings(name="".join(filter(str.isprintable, text)) or "x")


EDITS = st.one_of(
    st.builds(selecting, st.sampled_from(["points", *PARTS]), st.lists(numbers, max_size=3)),
    st.builds(adjusting, numbers, st.sampled_from([-1, 1])),
    st.builds(adjusting, st.sampled_from(RESHAPING_ROWS), st.sampled_from([-1, 1])),
    st.builds(lambda x, y: lambda draft: edits.moved(draft, x, y), metres, metres),
    st.builds(lambda z: lambda draft: edits.raised(draft, z), metres),
    st.builds(lambda i, x, y: lambda d: edits.with_point(d, i % (len(d.places) + 1), x, y, 0), numbers, metres, metres),
    st.builds(lambda x: lambda draft: edits.added(draft, "props", PlacedProp("bale", x, 3)), numbers),
    st.builds(lambda x: lambda draft: edits.added(draft, "landmarks", Landmark("tent", x, 3)), numbers),
    st.builds(
        lambda i: lambda draft: edits.started_at(draft, i % len(draft.places)) if len(draft.places) else draft, numbers
    ),
    st.builds(lambda times: lambda d: edits.scaled(d, times) if len(d.places) else d, st.floats(0.3, 3)),
    st.builds(naming, st.text(max_size=40)),
    st.sampled_from([edits.deleted, edits.reversed_points]),
)


@settings(max_examples=120, deadline=None, derandomize=True)
@given(template=st.sampled_from(TEMPLATES), steps=st.lists(EDITS, min_size=4, max_size=14))
def test_any_edits_save_and_reload_the_same_and_undo_to_the_start(template, steps):
    history = UndoHistory(start := opened(template))
    for step in steps:
        history.commit(step(history.committed))
    end = history.committed
    assert replace(opened(saved(end, template)).file, format=end.file.format) == end.file
    assert np.isfinite(outline(end.file).centre).all()
    with suppress(RoadError):  # any other exception fails the test
        built(end)
    for _ in steps:
        history.undo()
    assert history.committed.file == start.file and saved(history.committed, template) == template
    for _ in steps:
        history.redo()
    assert history.committed.file == end.file


@pytest.mark.parametrize("text", [AWKWARD, TABLES, NIGHT, COMMENTED], ids=range(4))
@pytest.mark.parametrize("field", [field for field in TRACK_FIELDS if field.key != "name"], ids=lambda field: field.key)
def test_every_setting_can_be_saved_and_then_go_back_to_its_default(text, field):
    default = getattr(BLANK_TRACK, field.key)
    for value in (next(option for option in (*field.options, "words") if option != default), default):
        draft = opened(text).with_settings(**{field.key: value})
        text = saved(draft, text)
        assert replace(opened(text).file, format=draft.file.format) == draft.file


def test_whatever_the_format_can_say_has_a_row_or_a_gesture():
    without_a_row = {"format", "original", "reverse", "x", "y", *PARTS}
    for kind, rows in zip(
        (TrackFile, ControlPoint, PlacedProp, Landmark), (TRACK_FIELDS, *ITEM_FIELDS.values()), strict=True
    ):
        assert {field.name for field in fields(kind)} - without_a_row == {row.key for row in rows}


def test_comments_go_with_their_points_and_untouched_lines_keep_their_spelling():
    draft = edits.started_at(edits.raised(opened(COMMENTED).selecting("points", [2]), 3), 2)
    text = saved(edits.deleted(draft.selecting("points", [3])).with_settings(name="Pond", theme="forest"), COMMENTED)
    assert "{ x = 200, y = 160, z = 3, radius = 40 },  # the pond" in text and "x = 2_00" in text
    assert 'Name = "Pond"   # not the front one' in text and "by the shed" not in text
    assert all(
        line in text for line in ("# By a", "# clockwise", "# the start", "# { x = 200", "# and home", "# The end")
    )


def test_a_file_of_tables_keeps_its_comments_too():
    text = saved(edits.raised(opened(TABLES).selecting("points", [1]), 2), TABLES)
    assert text.count("#") == TABLES.count("#") and opened(text).file.points[1].z == 2


@pytest.mark.parametrize("seed", range(6))
def test_a_shaky_loop_of_any_size_becomes_a_circuit_with_few_points(seed):
    rng = np.random.default_rng(seed)
    turn = np.linspace(0, 2 * np.pi * rng.uniform(0.94, 1.1), 300) * (-1) ** seed
    radius = (40, 250, 500)[seed % 3] * (1 + 0.3 * np.sin(3 * turn + seed) + rng.normal(0, 0.006, 300))
    draft = sketched(Draft.of(BLANK_TRACK), np.column_stack([np.cos(turn), np.sin(turn)]) * radius[:, None])
    assert built(draft).closed and len(draft.places) < 45 and np.abs(built(draft).road.curvature).max() < 1 / 10


def test_a_line_becomes_a_stage_and_a_figure_of_eight_gets_a_bridge():
    along = np.linspace(0, 2 * np.pi, 200)
    assert not built(sketched(Draft.of(BLANK_TRACK), np.column_stack([200 * along, 90 * np.sin(2 * along)]))).closed
    assert built(
        sketched(Draft.of(BLANK_TRACK), np.column_stack([400 * np.cos(along), 200 * np.sin(2 * along)]))
    ).road.bridge.any()


@pytest.mark.parametrize("name", ["coast", "summit"])
def test_the_outline_is_where_the_road_will_be(name):
    road = track(name).road
    shape = outline(find_road(name)[1])
    assert np.linalg.norm(shape.centre[::7, None, :2] - road.centre[:, :2], axis=2).min(axis=1).max() < 2.5


def test_turning_it_round_keeps_each_stretch_and_side_as_it_was():
    draft = Draft.of(find_road("coast")[1])
    assert edits.reversed_points(edits.reversed_points(draft)).file == draft.file
    turned = built(edits.reversed_points(draft)).road
    flagged = track("coast-reversed").road
    assert (turned.sides == flagged.sides).mean() > 0.99


def circle():
    turn = np.linspace(0, 2 * np.pi, 200)
    return sketched(Draft.of(BLANK_TRACK), 420 * np.column_stack([np.cos(turn), np.sin(turn)])).selecting(
        "points", [10]
    )


def test_the_road_near_a_dragged_point_comes_with_it():
    pulled = edits.raised(edits.moved(circle(), 150, 0), 40)
    assert 2 < (pulled.places[:, 2] > 0).sum() < 9 and np.abs(built(pulled).road.curvature).max() < 1 / 15


@pytest.mark.parametrize(("steps", "stunt"), [(1, Stunt.LOOP), (2, Stunt.CORKSCREW), (3, Stunt.GAP)])
def test_a_stunt_on_a_bend_straightens_the_road(steps, stunt):
    circuit = built(stepping(circle(), "Stunt", *[1] * steps))
    assert stunt in circuit.road.stunt and not find_faults(circuit, car("hatchback"))


def test_a_gap_too_long_is_marked_where_it_is_and_the_autopilot_fails_there():
    draft = opened('name = "Leap"\nclosed = false\npoints = [{x=0,y=0}, {x=110,y=0,stunt="gap",size=60}, {x=450,y=0}]')
    (fault,) = find_faults(built(draft), car("hatchback"))
    run = autopilot_run(built(draft), car("hatchback"))
    assert "gap is too long" in fault.text and abs(fault.place[0] - 80) < 15
    assert not run.seconds and len(run.failures) == 1 and abs(run.failures[0].place[0] - 110) < 45


def test_a_landmark_is_solid_in_open_country_and_left_out_if_it_is_on_the_road():
    draft = opened('name = "L"\nclosed = false\nedges = "none"\npoints = [{x=0,y=0}, {x=450,y=0}]')
    for y in (1, 22):
        draft = edits.added(draft, "landmarks", Landmark("lighthouse", 200, y))
    solid = built(draft).meshes[-1].triangles.reshape(-1, 3)
    assert [np.hypot(*(solid[:, :2] - (200, y)).T).min() < 5 for y in (1, 22)] == [False, True]
    assert [fault.place[:2] for fault in find_faults(built(draft), car("rally"))] == [(200, 1)]


@given(pitch=st.floats(0.6, 1.57), heading=st.floats(-4, 4), x=st.floats(0, 1280), y=st.floats(0, 720))
@settings(max_examples=25, derandomize=True)
def test_the_ground_under_the_pointer_is_drawn_there_and_stays_as_the_view_zooms(pitch, heading, x, y):
    eye = OrbitCamera((50.0, -20.0, 9.0), 400.0, heading, pitch, shift=-0.1)
    place = eye.ground((x, y), 9.0)
    assert eye.project(place) == pytest.approx((x, y), abs=0.01) == eye.zoomed(2.0, (x, y)).project(place)


def test_every_slope_that_is_too_steep_is_blamed():
    points = tuple(ControlPoint(0, 100 * index, z) for index, z in enumerate((0, 0, 60, 60, 60, 0, 0)))
    with pytest.raises(RoadError, match="steeper") as refusal:
        Circuit(Source("hill.toml", track_text(TrackFile(name="Hill", closed=False, points=points))))
    assert refusal.value.points == (1, 4)
