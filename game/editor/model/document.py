"""A track being edited, and its file. Unsaved changes are autosaved to a draft file, which survives a crash."""

from collections.abc import Callable
from pathlib import Path
from typing import Self

from game.saves.storage import Storage, real_path
from models.catalogue import FOLDER, find_road
from models.formats.files import FileError, Source
from models.tracks.reading import parse_track
from models.tracks.schema import MAX_TEXT_LENGTH, TrackFile

from .draft import PARTS, Draft, UndoHistory
from .draft_file import DraftFile, StoredDraft, is_open, path_from, read_draft, stored_path
from .saved_track import SavedTrack, save_track
from .writing import Template, draft_text

BLANK_TRACK = TrackFile(name="My track", points=())


def drafts_folder(storage: Storage) -> Path:
    return storage.data / "drafts"


def read_unsaved(path: Path) -> StoredDraft:
    """Reads a draft that no editor has open. Raises FileError."""
    if is_open(path):
        raise FileError("That track is being edited in another copy of the game.")
    return read_draft(path)


class TrackDocument:
    """All writing is done on the saving thread, in the order that it was requested. Always `close` the document."""

    def __init__(
        self, storage: Storage, file: TrackFile = BLANK_TRACK, template: str = "", path: Path | None = None
    ) -> None:
        """`template` is the text that `file` came from, and `path` is where it may be saved."""
        self.history = UndoHistory(Draft.of(file))
        self._storage = storage
        self._template = Template(file, template)
        self._draft_file = DraftFile(drafts_folder(storage))
        self._to_autosave = self.draft
        self._discarded = False
        self._saves_requested = 0

        # Once the document is open, only the saving thread changes these.
        self._on_disk = SavedTrack(path, template)
        self._saved: TrackFile | None = file
        self._autosaved: TrackFile | None = None
        self._saves_tried = 0
        # Saves are numbered. A failed one up to this number is not retried, since that would undo what came after it.
        self._saves_finished = 0

    @classmethod
    def open(cls, storage: Storage, name: str) -> Self:
        """Opens the player's own track file in place, and anything else as a copy. Raises FileError."""
        storage.wait()  # a save of this track may still be queued
        source, file = find_road(name)
        path = Path(source.name)
        if real_path(path).parent == real_path(FOLDER):
            document = cls(storage, file, source.text)
            copy_name = f"My {file.name}"[: MAX_TEXT_LENGTH["name"]]
            document.history = UndoHistory(document.draft.with_settings(name=copy_name))
            document._saved = document.draft.file
            return document
        is_own_file = path == Path(name) and path.is_file()
        return cls(storage, file, source.text, path.absolute() if is_own_file else None)

    @classmethod
    def recover(cls, storage: Storage, draft_path: Path) -> Self:
        """Reopens the unsaved changes in a draft file. Raises FileError."""
        storage.wait()  # the draft's last write may still be queued
        unsaved = read_unsaved(draft_path)
        before = parse_track(Source("track.toml", unsaved.template))[0] if unsaved.template else BLANK_TRACK
        for part in PARTS:
            origins = unsaved.origins.get(part, [-1])  # a missing part fails the check below
            valid = range(len(getattr(before, part)))
            has_bad_origin = any(origin is not None and origin not in valid for origin in origins)
            if has_bad_origin or len(origins) != len(getattr(unsaved.file, part)):
                raise FileError(f"{draft_path}: damaged")
        document = cls(storage, before, unsaved.template)
        document.history = UndoHistory(Draft.of(unsaved.file, unsaved.origins))
        document._on_disk = SavedTrack(path_from(unsaved.path) if unsaved.path else None, unsaved.on_disk)
        try:
            document._draft_file.take_over(draft_path)
        except OSError as error:
            raise FileError(f"{draft_path}: {error.strerror}") from error
        document._saved = None
        document._autosaved = document.draft.file
        document._to_autosave = document.draft
        return document

    @property
    def draft(self) -> Draft:
        return self.history.committed

    @property
    def path(self) -> Path | None:
        return self._on_disk.path

    @property
    def is_saved(self) -> bool:
        return self.draft.file == self._saved

    @property
    def is_saving(self) -> bool:
        return self._saves_tried < self._saves_requested

    @property
    def is_on_disk(self) -> bool:
        """Whether every change has reached the disk, in the track's file or in a draft."""
        return self.is_saved or self.draft.file == self._autosaved

    def autosave(self) -> None:
        """Queues a write of the draft file if the track has changed. Call it after each edit."""
        before = self._to_autosave
        self._to_autosave = self.draft
        if self.draft.file != before.file:
            self._update_draft()

    def save(self, as_a_copy: bool = False, then: Callable[[Path], None] = lambda path: None) -> None:
        """Queues a save, whose result becomes a notice. On success, `then` gets the path on the saving thread."""
        self._saves_requested += 1
        self._to_autosave = draft = self.draft
        number = self._saves_requested

        def write() -> None:
            try:
                if number > self._saves_finished:
                    self._write_track(draft, as_a_copy)
                    self._saves_finished = number
                    assert self.path
                    then(self.path)
            finally:
                self._saves_tried = max(self._saves_tried, number)

        self._storage.in_background("the track", write)
        self._update_draft()  # in case the save fails

    def discard(self) -> None:
        """Throws away every unsaved change. Only `close` may be called afterwards."""

        def give_up_saving() -> None:
            self._saves_finished = self._saves_requested

        self._discarded = True
        self._storage.in_background("the track", give_up_saving)
        self._update_draft()

    def close(self) -> None:
        """Leaves any unsaved changes in the draft file, for any editor to recover."""
        self._to_autosave = self.draft
        self._update_draft()
        self._draft_file.disown()

    def _write_track(self, draft: Draft, as_a_copy: bool) -> None:
        old = self._on_disk._replace(path=None) if as_a_copy else self._on_disk
        self._on_disk, notice = save_track(self._storage, old, draft.settings.name, draft_text(draft, self._template))
        self._saved = draft.file
        # A draft of later changes records the saved file's path and text, so it must be written again.
        self._autosaved = None
        self._update_draft()
        self._storage.notices.append(notice)

    def _update_draft(self) -> None:
        self._storage.in_background("the draft", self._write_draft)

    def _write_draft(self) -> None:
        draft = self._to_autosave
        if self._discarded or draft.file == self._saved:
            self._autosaved = None
            self._draft_file.delete()
        elif draft.file != self._autosaved or not self._draft_file.path.exists():
            self._draft_file.write(
                StoredDraft(
                    file=draft.file,
                    origins={part: [entry.origin for entry in draft.entries[part]] for part in PARTS},
                    template=self._template.text,
                    path=stored_path(self.path) if self.path else None,
                    on_disk=self._on_disk.text,
                )
            )
            self._autosaved = draft.file
