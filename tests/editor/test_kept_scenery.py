"""Scenery away from an edit stays where it was, and the scenery near it makes way for the road."""

from contextlib import closing

import numpy as np
import pytest
from msgspec.structs import replace

from benchmarks.scenery import EDITS, before_and_after, built, far_change
from game.editor.model import edits
from game.editor.model.document import TrackDocument
from game.editor.model.draft import Draft, UndoHistory
from game.editor.model.writing import Template, draft_text
from game.saves.storage import Storage
from game.sharing.shared_track import SharedTrack, read_shared
from models.catalogue import build_track, find_road, load_track
from models.formats.files import Source
from models.scenery.kit import KINDS
from models.scenery.themes import THEMES
from models.tracks.circuit import track_digest
from models.tracks.reading import parse_track
from models.tracks.schema import ControlPoint, OriginalRoad, PlacedProp, track_text
from tests.editor.hands import draft_of, drawn
from tests.helpers import SAMPLES

SOURCE, COAST = find_road("coast")
# A road that is laid through a mountain brings it down, so these edits reach further than the others.
THROUGH_MOUNTAINS = {"extend by 1.2 km": (0.05, 0.13), "move a point of an extension": (0.02, 0.02)}
QUICK = [("move a point", "harbour"), ("move the start line", "coast")]


def after(*steps, start=None):
    history = UndoHistory(start or Draft.of(COAST))
    for step in steps:
        history.commit(step(history.committed))
    return history.committed


def nudge(metres, index=4):
    return lambda draft: edits.moved(draft.selecting("points", [index]), metres, 0.0)


def read(text):
    return parse_track(Source("a.toml", text))[0]


def check_far_change(edit, theme):
    change = far_change(*before_and_after(edit, theme))
    things, land = THROUGH_MOUNTAINS.get(edit, (0.01, 0.005))
    assert change.moved < things
    assert change.land_moved < land
    assert change.land < 2.0 or edit in THROUGH_MOUNTAINS


@pytest.mark.parametrize(("edit", "theme"), QUICK)
def test_even_the_first_edit_leaves_far_scenery_alone(edit, theme):
    check_far_change(edit, theme)


@pytest.mark.soak
@pytest.mark.parametrize("theme", THEMES)
@pytest.mark.parametrize("edit", EDITS)
def test_every_kind_of_edit_leaves_far_scenery_alone_in_every_theme(edit, theme):
    check_far_change(edit, theme)


def test_without_its_original_the_same_edit_moves_nearly_everything():
    before, edited = before_and_after("move a point", "canyon")
    assert far_change(before, replace(edited, original=None)).moved > 0.9


@pytest.mark.parametrize("theme", ["alpine", *(pytest.param(theme, marks=pytest.mark.soak) for theme in THEMES)])
def test_new_road_is_as_well_planted_as_any_and_nothing_is_in_its_way(theme):
    edited = before_and_after("extend by 1.2 km", theme)[1]
    track, afresh = built(edited), built(replace(edited, original=None))
    road, site = track.road, track.landscape.site
    for side in (0, 1):
        edge = road.beside(side)[~road.gap]
        assert (track.terrain.height(edge[:, :2]) < edge[:, 2]).all()
    for (scatter, spots), (_, solid) in zip(track.landscape.dressed(2.2), track.landscape.planted, strict=True):
        assert (site.clearance(spots[:, :2]) > KINDS[scatter.kind].radius * spots[:, 4]).all()
        if KINDS[scatter.kind].solid:
            assert np.array_equal(*(each[site.within_reach(each[:, :2]), :5] for each in (spots, solid)))

    def near_the_extension(each):
        places = np.concatenate([spots[:, :2] for _, spots in each.landscape.planted])
        samples, outside = road.locate(places)
        return ((outside < 20.0) & (np.abs(samples * road.spacing - road.finish + 500.0) < 500.0)).sum()

    assert near_the_extension(track) == pytest.approx(near_the_extension(afresh), rel=0.45)


def test_the_sea_sinks_only_for_a_road_that_would_be_under_it():
    sea = built(COAST).terrain.sea_level
    lowest = int(Draft.of(COAST).places[:, 2].argmin())
    lifted, sunk = (
        built(after(lambda d, by=by: edits.raised(d.selecting("points", [lowest]), by)).file) for by in (5, -8)
    )
    assert lifted.terrain.sea_level == sea
    assert sunk.terrain.sea_level < sunk.road.centre[:, 2].min() - 1.0 < sea
    assert (sunk.terrain.heights < sunk.terrain.sea_level).mean() == pytest.approx(
        (lifted.terrain.heights < sea).mean(), abs=0.02
    )


def test_only_an_edit_that_would_move_scenery_makes_a_track_format_3():
    looks = after(
        lambda draft: draft.with_settings(name="Mine", time="night", surface="gravel"),
        lambda draft: edits.added(draft, "props", PlacedProp("cone", 0.0, 0.0)),
    )
    template = Template(COAST, SOURCE.text)
    assert read(draft_text(looks, template)) == replace(looks.file, format=2, original=None)
    moved = after(nudge(20), nudge(5, index=2))
    assert read(draft_text(moved, template)) == replace(moved.file, format=3, original=OriginalRoad.of(COAST))


def test_a_road_that_is_put_back_has_its_records_again():
    assert track_digest(after(nudge(3)).file) != track_digest(COAST)
    assert track_digest(after(nudge(3), nudge(-3)).file) == track_digest(COAST)


def test_opening_and_saving_keeps_a_tracks_records():
    with closing(Storage()) as storage:
        document = TrackDocument.open(storage, "coast")
        document.save()
        storage.wait()
        document.close()
    assert build_track(Source("a.toml", document.path.read_text("utf-8"))).digest == track_digest(COAST)


@pytest.mark.parametrize(
    "text", [SOURCE.text, "name = 'No format'\n" + track_text(COAST).partition("\n\n")[2] + "# End\n"]
)
def test_the_original_is_written_kept_and_taken_out_again(text):
    first = draft_text(after(nudge(20), start=Draft.of(read(text))), Template(read(text), text))
    template = Template(read(first), first)
    second = draft_text(after(nudge(5, index=2), start=Draft.of(template.file)), template)
    assert (read(second).format, read(second).original) == (3, OriginalRoad.of(read(text)))
    assert second.partition("[original]")[1:] == first.partition("[original]")[1:]
    afresh = draft_text(after(lambda draft: draft.with_original(None), start=Draft.of(template.file)), template)
    assert (read(afresh).format, read(afresh).original) == (2, None)
    assert afresh.count("#") == text.count("#")


@pytest.mark.parametrize(
    "original",
    [
        "original = { points = [{ x = 0, y = 0 }, { x = 500, y = 0 }], closed = false }",
        "original.points = [{ x = 0, y = 0 }, { x = 500, y = 0 }]",
        "[[original.points]]\nx = 0\ny = 0\n[[original.points]]\nx = 500\ny = 0",
        "[Original]\npoints = [{ x = 0, y = 0 }]\n[[props]]\nkind = 'cone'\nx = 0\ny = 0",
    ],
)
def test_an_original_that_was_written_by_hand_survives_an_edit(original):
    text = f"{track_text(drawn((0, 0), (250, 9), (500, 0)).file)}{original}\n"
    edited = after(nudge(5, index=1), start=Draft.of(read(text)))
    assert read(draft_text(edited, Template(read(text), text))) == replace(edited.file, format=3)
    assert edited.file.original == read(text).original
    assert built(edited.file).length == pytest.approx(500, abs=2)


def test_a_code_carries_the_original():
    text = track_text(after(nudge(20)).file)
    assert read(read_shared(SharedTrack(Source("a.toml", text)).code()).source.text).original == read(text).original


def test_another_road_altogether_gets_scenery_of_its_own():
    assert after(nudge(20), lambda draft: edits.scaled(draft, 1.3)).file.original is None


def test_a_ride_does_not_keep_an_end_that_was_cut_off():
    ride = drawn(*((30 * step, step % 2) for step in range(30)))
    trim = lambda draft: edits.deleted(draft.selecting("points", range(6)))  # noqa: E731
    assert after(nudge(5), start=ride).file.original
    assert after(nudge(5), trim, start=ride).file.original is None
    assert after(trim, start=draft_of("meadow")).file.original


def test_a_ride_keeps_no_middle_part_that_was_cut_out_either():
    ride = drawn(*((30 * step, step % 2) for step in range(60)))
    first, second = (
        lambda draft, start=start: edits.deleted(draft.selecting("points", range(start, start + 9)))
        for start in (40, 10)
    )
    assert after(nudge(5), first, start=ride).file.original is None
    assert after(first, nudge(5), start=ride).file.original
    assert after(first, nudge(5), second, start=ride).file.original is None


def test_a_road_that_outgrows_its_land_is_laid_out_afresh():
    short = drawn((0, 0), (300, 300)).file
    long = replace(short, points=(*short.points, ControlPoint(9000.0, 9000.0)))
    edited = built(replace(long, original=OriginalRoad.of(short)))
    assert np.array_equal(edited.terrain.heights, built(long).terrain.heights)


def test_a_track_of_format_3_opens():
    track = load_track(str(SAMPLES / "format-3" / "track.toml"))
    assert track.terrain.original is not None
    assert track.digest == "49302591db97fe1a"
