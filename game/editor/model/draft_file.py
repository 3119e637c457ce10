"""A draft on disk. The editor that has it open holds a lock, which the system releases if the game is killed."""

import os
import threading
from contextlib import suppress
from pathlib import Path
from typing import Annotated
from uuid import uuid4

import msgspec
from filelock import FileLock, Timeout

from game.saves.storage import write_atomically
from models.formats.files import FileError, Table, between, read_source, within_limit
from models.tracks.schema import TrackFile

from .draft import Part

FORMAT = 2  # It adds the track's `original`.
MAX_DRAFT_BYTES = 40_000_000

StoredPath = str | list[Annotated[int, between(1, 255)]]
"""A path as text, or as a list of bytes if it is not printable, as when it is not valid UTF-8."""


class StoredDraft(Table, frozen=True, kw_only=True):
    format: Annotated[int, between(1, FORMAT)] = FORMAT
    file: TrackFile
    origins: dict[Part, list[int | None]]
    template: str  # the track's text when it was opened
    path: StoredPath | None
    on_disk: str  # the track file's text when it was last read or written


def stored_path(path: Path) -> StoredPath:
    return str(path) if str(path).isprintable() else list(os.fsencode(path))


def path_from(stored: StoredPath) -> Path:
    return Path(stored if isinstance(stored, str) else os.fsdecode(bytes(stored)))


def read_draft(path: Path) -> StoredDraft:
    """Raises FileError."""
    try:
        return msgspec.json.decode(read_source(path, MAX_DRAFT_BYTES).text, type=StoredDraft)
    except msgspec.DecodeError as error:
        raise FileError(f"{path}: damaged, or from a newer version of Tandem") from error


def is_open(path: Path) -> bool:
    """Whether an editor is working on that draft just now."""
    try:
        if _lock_path(path).exists():
            with FileLock(_lock_path(path), timeout=0):
                pass
    except OSError as error:
        return isinstance(error, Timeout)
    return False


def _lock_path(path: Path) -> Path:
    return path.with_suffix(".lock")


class DraftFile:
    """The draft file of one open editor. Every method but `disown` may raise OSError."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / f"{uuid4().hex}.json"
        self._lock = FileLock(_lock_path(self.path), timeout=0, thread_local=False)
        self._owned = True
        self._ownership = threading.Lock()  # the main task may disown the file while the saving thread writes

    def write(self, unsaved: StoredDraft) -> None:
        content = within_limit(msgspec.json.encode(unsaved), MAX_DRAFT_BYTES)
        self._acquire()
        write_atomically(self.path, content)

    def take_over(self, abandoned: Path) -> None:
        """Claims an abandoned draft by renaming it, so that two copies of the game cannot both claim it."""
        self._acquire()
        try:
            abandoned.replace(self.path)
        except OSError:
            self._release()
            raise
        with suppress(OSError):
            _lock_path(abandoned).unlink()

    def delete(self) -> None:
        self.path.unlink(missing_ok=True)
        self._release()

    def disown(self) -> None:
        """Lets any editor take the draft over from now on. A write that is still queued is made all the same."""
        self._owned = False
        self._release()

    def _acquire(self) -> None:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with self._ownership:
            if self._owned and not self._lock.is_locked:
                self._lock.acquire()

    def _release(self) -> None:
        with self._ownership, suppress(OSError):
            self._lock.release()
            _lock_path(self.path).unlink()
