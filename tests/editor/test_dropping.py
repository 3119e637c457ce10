"""Dropping the palette's pieces on the road, painting along it, and taking them off again."""

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from benchmarks.people import novice
from game.drivers.skill import AUTOPILOT
from game.editor.model import edits
from game.editor.model.dropping import beside_the_road, dropped
from game.editor.model.faults import find_faults
from game.editor.model.features import features_of, without
from game.editor.model.painting import painted, painted_all_over
from game.editor.model.pieces import BOOST_PAD, CHECKPOINT, CORKSCREW, GAP, JUMP, LOOP, SHELVES, TUNNEL, WALL_RIDE
from game.editor.model.road_path import RoadPath
from game.editor.model.sketch import sketched
from game.editor.model.stunt_room import with_room_for_every_stunt
from game.editor.view.piece_pictures import piece_picture
from game.race.time_trial import drive_lap
from models.tracks.landmarks import in_the_way
from models.tracks.outline import outline
from models.tracks.road import Edge, Stunt
from models.tracks.schema import Landmark, track_text
from physics.tyres import GRAVEL, SURFACES
from tests.helpers import car

from .hands import draft_of, drawn, strays
from .test_editing import EDITS, built, opened
from .test_stepping import AWKWARD

STUNTS = (LOOP, CORKSCREW, GAP, JUMP, WALL_RIDE)
PAINTS = {piece.name: piece for piece in SHELVES["road"]}


def doodle(seed):
    """A wobbly circuit of about 1.7 km or, for every third seed, a stage."""
    rng = np.random.default_rng(seed)
    turn = np.linspace(0, 2 * np.pi * (0.98 if seed % 3 else 0.7), 200)
    radius = rng.uniform(200, 300) * (
        1 + sum(rng.uniform(0, 0.22) * np.cos(k * turn + rng.uniform(0, 6)) for k in (2, 3, 4))
    )
    return sketched(drawn(), np.column_stack([1.4 * radius * np.cos(turn), radius * np.sin(turn)]))


def drop(draft, piece, along, car_name="hatchback"):
    return dropped(draft, piece, along, car(car_name))


def features(draft):
    return features_of(draft.file, outline(draft.file))


def pieces(draft):
    return [feature.piece for feature in features(draft)]


@settings(max_examples=8)
@given(st.integers(0, 99), st.sampled_from(STUNTS), st.floats(0, 1))
def test_a_stunt_dropped_anywhere_builds_near_there_and_leaves_the_far_road_alone(seed, piece, share):
    before = doodle(seed)
    length = RoadPath(before).length
    after = drop(before, piece, share * length).draft
    (stunt,) = (feature for feature in features(after) if feature.piece == piece)
    assert stunt.points == after.selected and not find_faults(built(after), car("hatchback"))
    assert np.hypot(*(RoadPath(after).at(stunt.middle) - RoadPath(before).at(share * length))[:2]) < 400
    opposite = (share + 0.5) % 1 * length
    if length > 1500:
        assert strays(before, after, opposite - 20, opposite + 20) < 2


def test_on_a_straight_a_loop_goes_just_where_it_was_dropped():
    after = drop(drawn((0, 0), (900, 0)), LOOP, 517).draft
    assert (
        after.places[after.selected[0]] == pytest.approx((517, 0, 0), abs=0.2) and Stunt.LOOP in built(after).road.stunt
    )


def test_a_stunt_with_too_little_run_up_gets_a_boost_pad_which_leaves_with_it():
    near, far = (drop(drawn((0, 0), (900, 0)), GAP, along) for along in (90, 600))
    assert pieces(near.draft) == [BOOST_PAD, GAP] and "boost pad" in near.note
    assert pieces(far.draft) == [GAP] and not far.note
    assert not pieces(without(near.draft, features(near.draft)[1], features(near.draft)))


def test_a_stunt_dropped_on_the_finish_carries_the_stage_on():
    draft = first = drawn((0, 0), (300, 0), (420, 60))
    for piece in STUNTS:
        draft = drop(draft, piece, RoadPath(draft).length).draft
    assert tuple(piece for piece in pieces(draft) if piece != BOOST_PAD) == STUNTS
    assert strays(first, draft, 0, 400) < 3 and not find_faults(built(draft), car("hatchback"))


@pytest.mark.parametrize("edit", [edits.reversed_points, lambda draft: edits.scaled(draft, 0.8)])
def test_stunts_get_their_room_back_after_the_whole_road_changes(edit):
    draft = drop(drop(doodle(1), GAP, 500).draft, LOOP, 1200).draft
    assert {Stunt.GAP, Stunt.LOOP} < set(built(with_room_for_every_stunt(edit(draft))).road.stunt)


def test_what_does_not_fit_says_why():
    looped = drop(drawn((0, 0), (420, 0)), LOOP, 210).draft
    assert drop(looped, BOOST_PAD, 230) == (None, "There is a loop here.", None)
    assert "needs 400 m of road" in drop(looped, CORKSCREW, 10).note
    assert "Mend" in drop(drawn((0, 0), (900, 0), (950, 0, 90)), LOOP, 400).note


def test_a_road_takes_stunt_after_stunt_and_keeps_its_pads_checkpoints_and_surface():
    draft = painted_all_over(doodle(4), PAINTS["rail"])
    draft = drop(drop(draft, CHECKPOINT, 420).draft, BOOST_PAD, 380).draft
    for piece, along in ((LOOP, 400), (WALL_RIDE, 750), (GAP, 1150), (JUMP, 1500)):
        draft = drop(draft, piece, along).draft
    road = built(draft).road
    assert set(pieces(draft)) == {CHECKPOINT, BOOST_PAD, LOOP, WALL_RIDE, GAP, JUMP}
    assert {Stunt.LOOP, Stunt.WALL_RIDE, Stunt.GAP} < set(road.stunt) and (road.sides == Edge.RAIL).all()


@pytest.mark.parametrize(("start", "end"), [(300, 520), (-130, 90)])
def test_paint_covers_its_stretch_even_across_the_start_line_and_moves_no_road(start, end):
    before = doodle(1)
    after = painted(before, PAINTS["gravel"], start, end)
    road = built(after).road
    metres = (np.flatnonzero(road.surface == SURFACES.index(GRAVEL)) * road.spacing - start + 50) % road.length - 50
    assert (metres.min(), metres.max()) == pytest.approx((0, end - start), abs=13)
    assert strays(before, after, 0, road.length) < 2.5
    assert painted(before, PAINTS["asphalt"], start, end) == before


def test_a_tunnel_stops_short_of_a_stunt_and_can_be_taken_away():
    draft = painted(drop(drawn((0, 0), (200, 0), (500, 90), (900, 0)), LOOP, 520).draft, TUNNEL, 100, 560)
    road = built(draft).road
    assert road.tunnel.any() and not road.tunnel[road.stunt == Stunt.LOOP].any()
    assert pieces(without(draft, features(draft)[0], features(draft))) == [LOOP]


@pytest.mark.parametrize("road", [doodle(1), drawn((0, 0), (200, 0), (1000, 0))], ids=["bend", "straight"])
def test_dragging_a_stunt_or_the_road_beside_it_keeps_it_whole(road):
    draft = drop(road, LOOP, 600).draft
    for index in range(draft.selected[0] - 4, draft.selected[0] + 1):
        pulled = edits.moved(edits.with_whole_stunts_selected(draft.selecting("points", [index])), 12, -9)
        assert Stunt.LOOP in built(pulled).road.stunt


@pytest.mark.parametrize("side", [1, -1])
def test_a_landmark_dropped_on_the_road_steps_aside(side):
    road = built(drawn((0, 0), (900, 0))).road
    moved = beside_the_road(Landmark("grandstand", 300, 2 * side), road)
    assert not in_the_way([moved], road) and abs(moved.x - 300) < 3 and 12 < moved.y * side < 45


def test_every_piece_has_a_picture_of_its_own():
    pictures = [piece_picture(piece, (30, 20)) for shelf in SHELVES.values() for piece in shelf]
    assert len({picture.tobytes() for picture in pictures}) == len(pictures)
    assert all(np.ptp(picture, axis=1).max() > 0.1 for picture in pictures)  # the backdrop is even along each row


@pytest.mark.soak
@settings(max_examples=150)
@given(
    st.lists(EDITS, max_size=6), st.sampled_from(SHELVES["stunts"] + SHELVES["road"]), st.floats(0, 1), st.booleans()
)
def test_no_road_however_mangled_makes_a_drop_fail_without_a_reason(changes, piece, share, closed):
    draft = opened(AWKWARD).with_settings(closed=closed)
    for change in changes:
        draft = change(draft)
    assume(len(draft.places) > 1)
    along = share * RoadPath(draft).length
    if piece.placing == "paint":
        after = painted(draft, piece, along - 60, along + 60)
    else:
        after, note, _ = drop(draft, piece, along)
        assert piece in pieces(after) if after else note
    assert not after or opened(track_text(after.file)).file == after.file


@pytest.mark.soak
@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("piece", STUNTS, ids=lambda piece: piece.name)
def test_dropped_stunts_can_be_driven_by_the_autopilot_and_by_a_novice(piece, seed):
    draft = doodle(seed) if seed else draft_of("park")
    for share in (0.1, 0.45, 0.75):
        draft = drop(draft, piece, share * RoadPath(draft).length).draft or draft
    assert piece in pieces(draft)
    best, worst = (drive_lap(built(draft), car("hatchback"), who, False, 240) for who in (AUTOPILOT, novice(seed)))
    assert not best.resets and best.seconds < worst.seconds < 240
