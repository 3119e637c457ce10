"""A track being edited and its file. Whatever is not saved is kept as a draft, which outlasts a crash."""

import os
import re
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Annotated, Self
from uuid import uuid4

import msgspec

from game.saves.storage import Storage, real_path, write_atomically
from models.catalogue import FOLDER, find_road
from models.formats.files import FileError, Source, Table, between, read_source
from models.tracks.reading import TABLE_SUFFIXES, parse_track
from models.tracks.schema import TrackFile, track_text

from .draft import PARTS, Draft, History, Part
from .writing import Template, draft_text

BLANK = TrackFile(name="My track", points=())
MAX_DRAFT_BYTES = 40_000_000
RESERVED = re.compile(r"(?i)con|prn|aux|nul|(com|lpt)\d")  # on Windows, these are devices


class Unsaved(Table, frozen=True, kw_only=True):
    format: Annotated[int, between(1, 1)] = 1
    file: TrackFile
    origins: dict[Part, list[int | None]]
    template: str
    path: str | list[int] | None  # its bytes, if it is not UTF-8
    on_disk: str


def _stored_path(path: Path) -> str | list[int]:
    return str(path) if str(path).isprintable() else list(os.fsencode(path))


def _path_from(stored: str | list[int]) -> Path:
    return Path(stored if isinstance(stored, str) else os.fsdecode(bytes(stored)))


def drafts_folder(storage: Storage) -> Path:
    return storage.data / "drafts"


def read_unsaved(path: Path) -> Unsaved:
    """Raises FileError."""
    try:
        return msgspec.json.decode(read_source(path, MAX_DRAFT_BYTES).text, type=Unsaved)
    except msgspec.DecodeError as error:
        raise FileError(f"{path}: damaged, or from a newer version of Tandem") from error


class Document:
    def __init__(self, storage: Storage, file: TrackFile = BLANK, template: str = "", path: Path | None = None) -> None:
        """`template` is the text that `file` came from, and `path` is where it may be saved."""
        self.history, self.path = History(Draft.of(file)), path
        self._storage, self._template, self._on_disk = storage, Template(file, template), template
        self._saved: TrackFile | None = file
        self._kept: TrackFile | None = None
        self._draft_path = drafts_folder(storage) / f"{uuid4().hex}.json"

    @classmethod
    def open(cls, storage: Storage, name: str) -> Self:
        """Anything but the player's own track file is opened as a copy. Raises FileError."""
        source, file = find_road(name)
        path = Path(source.name)
        if path.suffix.lower() in TABLE_SUFFIXES:
            return cls(storage, file, track_text(file, source.notes))
        if real_path(path).parent == real_path(FOLDER):
            document = cls(storage, file, source.text)
            document.history = History(document.draft.with_settings(name=f"My {file.name}"[:40]))
            document._saved = document.draft.file
            return document
        return cls(storage, file, source.text, path.absolute() if path == Path(name) and path.is_file() else None)

    @classmethod
    def recover(cls, storage: Storage, draft_path: Path) -> Self:
        """Raises FileError."""
        unsaved = read_unsaved(draft_path)
        before = parse_track(Source("track.toml", unsaved.template))[0] if unsaved.template else BLANK
        for part in PARTS:
            origins = unsaved.origins.get(part, [-1])
            known = range(len(getattr(before, part)))
            if len(origins) != len(getattr(unsaved.file, part)) or any(at not in known for at in set(origins) - {None}):
                raise FileError(f"{draft_path}: damaged")
        document = cls(storage, before, unsaved.template, _path_from(unsaved.path) if unsaved.path else None)
        document.history = History(Draft.of(unsaved.file, unsaved.origins))
        document._on_disk, document._saved = unsaved.on_disk, None
        # Under a new name, in case another copy of the game is still writing the old one.
        try:
            draft_path.replace(document._draft_path)
        except OSError as error:
            raise FileError(f"{draft_path}: {error.strerror}") from error
        document._kept = document.draft.file
        return document

    @property
    def draft(self) -> Draft:
        return self.history.settled

    @property
    def is_saved(self) -> bool:
        return self.draft.file == self._saved

    def keep(self) -> None:
        """Call it after each change."""
        draft = self.draft
        if (file := None if self.is_saved else draft.file) == self._kept:
            return
        self._kept, path, on_disk = file, _stored_path(self.path) if self.path else None, self._on_disk

        def write() -> None:
            if self._kept is not file:
                return  # a later one is waiting
            if not file:
                self._draft_path.unlink(missing_ok=True)
                return
            origins = {part: [entry.origin for entry in draft.entries[part]] for part in PARTS}
            unsaved = Unsaved(file=file, origins=origins, template=self._template.text, path=path, on_disk=on_disk)
            write_atomically(self._draft_path, msgspec.json.encode(unsaved))

        self._storage.in_background("the draft", write)

    def discard(self) -> None:
        self._saved = self.draft.file
        self.keep()

    def save(self, as_a_copy: bool = False) -> str:
        """Returns what to tell the player. Raises OSError."""
        text, warning = draft_text(self.draft, self._template), ""
        path = None if as_a_copy else self.path
        if path and self._changed_on_disk(path):
            warning, path = f"{path.name} was changed by something else, so it is left alone. ", None
        if path:
            write_atomically(path, text.encode())
        else:
            path = self._write_new_file(text)
        self.path, self._on_disk, self._saved = path, text, self.draft.file
        self.keep()
        return f"{warning}Saved as {path}"

    def _changed_on_disk(self, path: Path) -> bool:
        with suppress(FileError):
            return read_source(path).text != self._on_disk
        return path.exists()

    def _write_new_file(self, text: str) -> Path:
        folder, stem = self._storage.data / "tracks", "-".join(re.findall(r"\w+", self.draft.settings.name.lower()))
        stem = stem if stem and not RESERVED.fullmatch(stem) else "track"
        folder.mkdir(parents=True, exist_ok=True)
        for number in count(1):
            path = folder / f"{stem}{f'-{number}' * (number > 1)}.toml"
            with suppress(FileExistsError):
                path.touch(exist_ok=False)
                break
        try:
            write_atomically(path, text.encode())
        except OSError:
            path.unlink()
            raise
        return path
