"""A track being edited and its file. Whatever is not saved is kept as a draft, which outlasts a crash."""

from collections.abc import Callable
from pathlib import Path
from typing import Self

from game.saves.storage import Storage, real_path
from models.catalogue import FOLDER, find_road
from models.formats.files import FileError, Source
from models.tracks.reading import parse_track
from models.tracks.schema import TrackFile

from .draft import PARTS, Draft, UndoHistory
from .draft_file import DraftFile, StoredDraft, is_open, path_from, read_draft, stored_path
from .saved_track import SavedTrack, save_track
from .writing import Template, draft_text

BLANK_TRACK = TrackFile(name="My track", points=())


def drafts_folder(storage: Storage) -> Path:
    return storage.data / "drafts"


def read_unsaved(path: Path) -> StoredDraft:
    """A draft that may be carried on with. Raises FileError."""
    if is_open(path):
        raise FileError("That track is being edited in another copy of the game.")
    return read_draft(path)


class TrackDocument:
    """All its writing is done on the saving thread, in the order that it was asked for. Always `close` it."""

    def __init__(
        self, storage: Storage, file: TrackFile = BLANK_TRACK, template: str = "", path: Path | None = None
    ) -> None:
        """`template` is the text that `file` came from, and `path` is where it may be saved."""
        self.history = UndoHistory(Draft.of(file))
        self._storage, self._template = storage, Template(file, template)
        self._draft_file = DraftFile(drafts_folder(storage))
        self._to_autosave = self.draft
        self._discarded = False
        self._saves_requested = 0

        # Once it is open, only the saving thread changes these.
        self._on_disk = SavedTrack(path, template)
        self._saved: TrackFile | None = file
        self._autosaved: TrackFile | None = None
        self._saves_tried = 0
        self._saves_finished = 0  # a failed one of these is not tried again, as it would undo what came after

    @classmethod
    def open(cls, storage: Storage, name: str) -> Self:
        """Anything but the player's own track file is opened as a copy. Raises FileError."""
        storage.wait()  # it may have only just been saved
        source, file = find_road(name)
        path = Path(source.name)
        if real_path(path).parent == real_path(FOLDER):
            document = cls(storage, file, source.text)
            document.history = UndoHistory(document.draft.with_settings(name=f"My {file.name}"[:40]))
            document._saved = document.draft.file
            return document
        return cls(storage, file, source.text, path.absolute() if path == Path(name) and path.is_file() else None)

    @classmethod
    def recover(cls, storage: Storage, draft_path: Path) -> Self:
        """Raises FileError."""
        storage.wait()  # its last change may still be on the way
        unsaved = read_unsaved(draft_path)
        before = parse_track(Source("track.toml", unsaved.template))[0] if unsaved.template else BLANK_TRACK
        for part in PARTS:
            origins = unsaved.origins.get(part, [-1])
            known = range(len(getattr(before, part)))
            if len(origins) != len(getattr(unsaved.file, part)) or any(at not in known for at in set(origins) - {None}):
                raise FileError(f"{draft_path}: damaged")
        document = cls(storage, before, unsaved.template)
        document.history = UndoHistory(Draft.of(unsaved.file, unsaved.origins))
        document._on_disk = SavedTrack(path_from(unsaved.path) if unsaved.path else None, unsaved.on_disk)
        try:
            document._draft_file.take_over(draft_path)
        except OSError as error:
            raise FileError(f"{draft_path}: {error.strerror}") from error
        document._saved, document._autosaved, document._to_autosave = None, document.draft.file, document.draft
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
        """Call it after each change."""
        before, self._to_autosave = self._to_autosave, self.draft
        if self.draft.file != before.file:
            self._update_draft()

    def save(self, as_a_copy: bool = False, then: Callable[[Path], None] = lambda path: None) -> None:
        """The player is told how it went. If it goes well, `then` is given the file, on the saving thread."""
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
        self._update_draft()  # in case that fails

    def discard(self) -> None:
        """All that is not saved. Only `close` may follow."""

        def give_up_saving() -> None:
            self._saves_finished = self._saves_requested

        self._discarded = True
        self._storage.in_background("the track", give_up_saving)
        self._update_draft()

    def close(self) -> None:
        """Its draft, if it has one, is offered from now on."""
        self._to_autosave = self.draft
        self._update_draft()
        self._draft_file.disown()

    def _write_track(self, draft: Draft, as_a_copy: bool) -> None:
        old = self._on_disk._replace(path=None) if as_a_copy else self._on_disk
        self._on_disk, notice = save_track(self._storage, old, draft.settings.name, draft_text(draft, self._template))
        self._saved, self._autosaved = draft.file, None  # a draft of later changes must now name the new text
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
