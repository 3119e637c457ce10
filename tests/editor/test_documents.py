"""No work is lost, and no file is overwritten that should not be."""

from contextlib import closing

import pytest

from game.editor.model import edits
from game.editor.model.document import Document, drafts_folder
from game.saves.storage import Storage
from models.catalogue import FOLDER, load_track
from models.formats.files import FileError
from tests.helpers import FAULTS, SAMPLES, TINY


@pytest.fixture
def storage():
    with closing(Storage()) as opened:
        yield opened


@pytest.fixture
def own(tmp_path):
    (tmp_path / "own.toml").write_text("# mine\n" + TINY, encoding="utf-8-sig")
    return tmp_path / "own.toml"


def edited(document):
    document.history.commit(edits.raised(document.draft.selecting("points", [1]), 2))
    document.keep()
    return document


@pytest.mark.parametrize("name", ["coast", str(FOLDER / "coast.toml"), "stage:4", str(FAULTS / "oval.gpx")])
def test_anything_but_your_own_track_is_saved_as_a_copy_among_your_own(storage, name):
    before, document = load_track(name).digest, edited(Document.open(storage, name))
    document.save()
    assert document.path.parent == storage.data / "tracks"
    assert load_track(name).digest == before != load_track(str(document.path)).digest


def test_your_own_is_saved_in_place_unless_it_changed_meanwhile(storage, own):
    document = edited(Document.open(storage, str(own)))
    document.save()
    assert document.path == own and "# mine" in own.read_text() and "z = 2" in own.read_text()
    own.write_text("# somebody else's\n" + TINY)
    assert "left alone" in edited(document).save()
    assert "somebody" in own.read_text() and "z = 4" in document.path.read_text()


@pytest.mark.parametrize(
    ("name", "file"), [("My track", "my-track"), ("../Zoë?", "zoë"), ("NUL", "track"), ("!", "track")]
)
def test_new_tracks_get_safe_names_and_never_share_one(storage, name, file):
    for ending in ("", "-2"):
        document = Document(storage)
        document.history.commit(document.draft.with_settings(name=name))
        document.save()  # with no road at all
        assert document.path == storage.data / "tracks" / f"{file}{ending}.toml"
        assert Document.open(storage, str(document.path)).draft.settings.name == name


def test_unsaved_work_is_there_next_time_with_its_file_and_its_comments(own):
    with closing(Storage()) as first:
        lost = edited(Document.open(first, str(own)))
    with closing(Storage()) as second:
        (path,) = drafts_folder(second).iterdir()
        found = Document.recover(second, path)
        assert found.draft.file == lost.draft.file and not found.is_saved
        found.save()
    assert "# mine" in own.read_text() and "z = 2" in own.read_text() and not list(drafts_folder(second).iterdir())


def test_a_draft_of_format_1_opens_and_a_damaged_one_is_left_alone(storage):
    drafts_folder(storage).mkdir(parents=True)
    path, text = drafts_folder(storage) / "a.json", (SAMPLES / "format-2" / "draft.json").read_text("utf-8")
    path.write_text(text.replace('"points":[0,', '"points":[99,'))
    with pytest.raises(FileError, match="damaged"):
        Document.recover(storage, path)
    path.write_text(text)
    assert Document.recover(storage, path).draft.file.points[1].z == 2


def test_undoing_back_to_what_is_saved_leaves_no_draft(own):
    with closing(Storage()) as storage:
        document = edited(Document.open(storage, str(own)))
        document.history.undo()
        document.keep()
    assert not list(storage.data.rglob("*.json"))
