"""No work is lost, and no file is overwritten that should not be."""

import errno
import os
from contextlib import closing
from threading import Event

import pytest

from game.editor.model import edits, saved_track
from game.editor.model.document import TrackDocument, drafts_folder, read_unsaved
from game.saves.storage import Storage
from models.catalogue import FOLDER, find_road, load_track
from models.formats.files import MAX_BYTES, FileError
from models.tracks.schema import MAX_POINTS, ControlPoint, inline_table
from tests.helpers import FAULTS, SAMPLES, TINY
from tests.saves.runs import full_disk


@pytest.fixture
def storage():
    with closing(Storage()) as opened:
        yield opened


@pytest.fixture
def own(tmp_path):
    (tmp_path / "own.toml").write_text("# mine\n" + TINY, encoding="utf-8-sig")
    return tmp_path / "own.toml"


def saved(document, storage):
    """Saves the document, and returns what the player is told."""
    document.save()
    storage.wait()
    storage.wait()  # the save queues an update of the draft file
    told = " ".join(storage.notices)
    storage.notices.clear()
    return told


def drafts(storage):
    storage.wait()
    return list(drafts_folder(storage).glob("*.json"))


def edited(document):
    document.history.commit(edits.raised(document.draft.selecting("points", [1]), 2))
    document.autosave()
    return document


@pytest.mark.parametrize("name", ["coast", str(FOLDER / "coast.toml"), "stage:4", str(FAULTS / "oval.gpx")])
def test_anything_but_your_own_track_is_saved_as_a_copy_among_your_own(storage, name):
    before = load_track(name).digest
    document = edited(TrackDocument.open(storage, name))
    saved(document, storage)
    assert document.path.parent == storage.data / "tracks"
    assert load_track(name).digest == before != load_track(str(document.path)).digest


def test_your_own_is_saved_in_place_unless_it_changed_meanwhile(storage, own):
    document = edited(TrackDocument.open(storage, str(own)))
    saved(document, storage)
    assert document.path == own and "# mine" in own.read_text() and "z = 2" in own.read_text()
    own.write_text("# somebody else's\n" + TINY)
    assert "left alone" in saved(edited(document), storage)
    assert "somebody" in own.read_text() and "z = 4" in document.path.read_text()


@pytest.mark.parametrize(
    ("name", "file"), [("My track", "my-track"), ("../Zoë?", "zoë"), ("NUL", "track"), ("!", "track")]
)
def test_new_tracks_get_safe_names_and_never_share_one(storage, name, file):
    for ending in ("", "-2"):
        document = TrackDocument(storage)
        document.history.commit(document.draft.with_settings(name=name))
        saved(document, storage)  # with no road at all
        assert document.path == storage.data / "tracks" / f"{file}{ending}.toml"
        assert TrackDocument.open(storage, str(document.path)).draft.settings.name == name


def test_unsaved_work_is_there_next_time_with_its_file_and_its_comments(own):
    with closing(Storage()) as first:
        lost = edited(TrackDocument.open(first, str(own)))
        lost.close()
    with closing(Storage()) as second:
        (path,) = drafts_folder(second).iterdir()
        found = TrackDocument.recover(second, path)
        assert found.draft.file == lost.draft.file and not found.is_saved
        found.save()
    assert "# mine" in own.read_text() and "z = 2" in own.read_text() and not list(drafts_folder(second).iterdir())


def test_a_draft_of_format_1_opens_and_a_damaged_one_is_left_alone(storage):
    drafts_folder(storage).mkdir(parents=True)
    path = drafts_folder(storage) / "a.json"
    text = (SAMPLES / "format-2" / "draft.json").read_text("utf-8")
    path.write_text(text.replace('"points":[0,', '"points":[99,'))
    with pytest.raises(FileError, match="damaged"):
        TrackDocument.recover(storage, path)
    path.write_text(text)
    assert TrackDocument.recover(storage, path).draft.file.points[1].z == 2


def test_undoing_back_to_what_is_saved_leaves_no_draft(own):
    with closing(Storage()) as storage:
        document = edited(TrackDocument.open(storage, str(own)))
        document.history.undo()
        document.autosave()
    assert not list(storage.data.rglob("*.json"))


def test_a_time_of_day_goes_back_to_the_themes_from_a_recovered_draft(storage, own):
    own.write_bytes((FAULTS / "night.toml").read_bytes())
    with closing(TrackDocument.open(storage, str(own))) as document:
        document.history.commit(document.draft.with_settings(time=None))
    assert saved(TrackDocument.recover(storage, *drafts(storage)), storage) == f"Saved as {own}"
    assert "time" not in own.read_text() and load_track(str(own)).theme.time == "day"


def test_a_read_only_track_is_saved_as_a_copy(storage, own):
    own.chmod(0o444)
    document = edited(TrackDocument.open(storage, str(own)))
    assert "own.toml is read-only" in saved(document, storage)
    assert "z = 2" not in own.read_text() and "z = 2" in document.path.read_text()


@pytest.mark.parametrize("refusal", [errno.EACCES, errno.EROFS])
def test_a_track_in_a_read_only_folder_is_saved_as_a_copy(storage, own, monkeypatch, refusal):
    def refuse(*_):
        raise OSError(refusal, os.strerror(refusal))

    document = edited(TrackDocument.open(storage, str(own)))
    monkeypatch.setattr(saved_track, "write_atomically", refuse)
    assert "own.toml cannot be written" in saved(document, storage) and "z = 2" in document.path.read_text()


def test_a_draft_is_offered_only_once_its_editor_has_closed(storage, own):
    with closing(edited(TrackDocument.open(storage, str(own)))), closing(Storage()) as other_copy:
        (path,) = drafts(storage)
        for attempt in (read_unsaved, lambda path: TrackDocument.recover(other_copy, path)):
            with pytest.raises(FileError, match="another copy"):
                attempt(path)
    with closing(TrackDocument.recover(storage, path)), pytest.raises(FileError, match="another copy"):
        read_unsaved(*drafts(storage))
    assert [read_unsaved(path).file.points[1].z for path in drafts_folder(storage).iterdir()] == [2]


def test_a_draft_that_has_been_deleted_is_written_again_on_leaving(storage, own):
    with closing(edited(TrackDocument.open(storage, str(own)))):
        drafts(storage)[0].unlink()
    assert len(drafts(storage)) == 1


@pytest.mark.parametrize("leaving", [True, False])
def test_changes_on_a_full_disk_are_not_said_to_be_on_disk_until_they_are(storage, own, leaving):
    document = edited(TrackDocument.open(storage, str(own)))
    storage.wait()
    with full_disk():
        edited(document)
        storage.wait()
        assert not document.is_on_disk and "Could not save the draft" in storage.notices[0]
    if leaving:
        document.close()
    else:
        storage.retry()
    (path,) = drafts(storage)
    assert document.is_on_disk and '"z":4.0' in path.read_text()


@pytest.mark.parametrize(("next_step", "height"), [("nothing", 2), ("save again", 4), ("discard", 0)])
def test_a_save_on_a_full_disk_is_tried_again_unless_that_would_undo_something(storage, own, next_step, height):
    document = edited(TrackDocument.open(storage, str(own)))
    with full_disk():
        assert "Could not save the track" in saved(document, storage)
        assert not document.is_saved and not document.is_saving
    if next_step == "save again":
        saved(edited(document), storage)
    elif next_step == "discard":
        document.discard()
    storage.close()
    assert find_road(str(own))[1].points[1].z == height and not list(drafts_folder(storage).iterdir())


def test_editing_goes_on_during_a_save_and_what_came_after_it_is_kept(storage, own):
    document = edited(TrackDocument.open(storage, str(own)))
    slow_disk = Event()
    storage.in_background("something else", slow_disk.wait)
    document.save()
    was_saving = edited(document).is_saving
    slow_disk.set()
    storage.wait()
    assert was_saving and "z = 2" in own.read_text() and not document.is_saved
    storage.notices.clear()
    document.close()
    assert saved(TrackDocument.recover(storage, *drafts(storage)), storage) == f"Saved as {own}"
    assert "z = 4" in own.read_text()


@pytest.mark.soak
def test_the_most_points_are_saved_with_a_surface_and_a_width_on_each_and_open_again(storage, own):
    rows = "".join(f"{{x={step / 7:.3f},y={step / -9:.3f},z=1.25}}," for step in range(MAX_POINTS))
    own.write_text(f'name = "Long"\npoints = [{rows}]')
    document = TrackDocument.open(storage, str(own))
    everything = document.draft.selecting("points", range(MAX_POINTS))
    document.history.commit(edits.changed(everything, surface="gravel", width=13.0))
    assert saved(document, storage) == f"Saved as {own}"
    assert own.stat().st_size > 2_000_000 and find_road(str(own))[1] == document.draft.file


def test_the_size_limit_has_room_for_the_most_points_with_their_settings():
    point = ControlPoint(-12345.678, -12345.678, 1234.56, width=12.5, bank=-2.5, surface="gravel", edges="fence")
    assert MAX_POINTS * len(f"  {inline_table(point)},\n") < MAX_BYTES


def test_a_track_too_large_to_open_again_is_refused_and_nothing_is_lost(storage, own, monkeypatch):
    before = own.read_bytes()
    monkeypatch.setattr(saved_track, "MAX_BYTES", len(before))
    document = edited(TrackDocument.open(storage, str(own)))
    assert "Take out some points" in saved(document, storage)
    assert own.read_bytes() == before and len(drafts(storage)) == 1 and not document.is_saved
