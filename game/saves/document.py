"""One saved document, such as records.json.

A file that cannot be read is never replaced. Changes go to a stand-in, records-2.json and so on, which is merged back
as soon as the file can be read again.
"""

import re
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial, reduce
from itertools import count
from pathlib import Path
from threading import Lock
from typing import Generic, TypeVar

from filelock import BaseFileLock, FileLock

from models.formats.files import FileError

from .json_file import JsonFile, Versioned
from .storage import Storage, real_path, with_retries

# Another copy of the game holds the lock only for one write, so a short wait is enough.
LOCK_TIMEOUT_SECONDS = 0.7

T = TypeVar("T", bound=Versioned)


@dataclass
class FilesOnDisk(Generic[T]):
    """What is on disk of a document and its stand-ins."""

    readable: list[JsonFile[T]] = field(default_factory=list)  # the oldest first
    damaged: dict[Path, FileError] = field(default_factory=dict)  # or from a newer version
    # These are locked or out of reach for now, and their content may be perfectly good.
    locked: dict[Path, OSError] = field(default_factory=dict)


class Document(Generic[T]):
    """A saved value. Each change is a function that is applied again to the latest value on disk when it is saved.

    That lets two running copies of the game share the file.
    """

    def __init__(self, storage: Storage, path: Path, schema: type[T]) -> None:
        self._storage = storage
        self._path = path
        self._schema = schema
        self._unsaved: deque[Callable[[T], T]] = deque()
        self._value_lock = Lock()
        found = self._find()
        self.value = self._merged(found)
        self._incomplete = bool(found.locked)
        self._report(found)
        if not found.locked and self._unneeded_stand_ins(found):
            self.change(lambda value: value)  # forces a save, which merges them
        storage.at_close(path.name, partial(self._save, last_chance=True))

    def change(self, change: Callable[[T], T]) -> None:
        with self._value_lock:
            self.value = change(self.value)
            self._unsaved.append(change)
        self._storage.in_background(self._path.name, self._save)

    def _save(self, last_chance: bool = False) -> None:
        """With `last_chance`, when the game is closing, a locked file's changes go to a stand-in."""
        if not (changes := list(self._unsaved.copy())):
            return
        self._path.parent.mkdir(parents=True, exist_ok=True)
        with self._file_lock():
            found = self._find()
            if self._path in found.locked and not last_chance:
                raise found.locked[self._path]
            target = self._target(found)
            value = _changed(self._merged(found), changes)
            file = found.readable[0] if found.readable else JsonFile(target, self._schema())
            try:
                file.write(target, value)
            except PermissionError as error:  # a lock may let others read, but not write
                if not last_chance:
                    raise
                found.locked[target] = error
                file.write(self._target(found), value)
                return
            with self._value_lock:
                for _ in changes:
                    self._unsaved.popleft()
                if self._incomplete and not found.locked:
                    self.value = _changed(value, list(self._unsaved))
                    self._incomplete = False
            # This comes last, so that if the game is killed, the stand-ins are simply merged again.
            for path in self._unneeded_stand_ins(found):
                self._retire(path, target)

    def _file_lock(self) -> BaseFileLock:
        # The lock is beside the real file, so that two profiles that link to that file take turns.
        beside = self._path
        with suppress(OSError):
            beside = real_path(beside) if beside.is_file() else beside
        return FileLock(beside.with_suffix(".lock"), timeout=LOCK_TIMEOUT_SECONDS)

    def _numbered(self, number: int) -> Path:
        return self._path.with_stem(f"{self._path.stem}-{number}") if number > 1 else self._path

    def _find(self) -> FilesOnDisk[T]:
        numbers = {1}
        stand_in = re.compile(rf"{re.escape(self._path.stem)}-([1-9][0-9]?)\.json")
        with suppress(OSError):  # a folder that cannot be listed is reported with its first file
            numbers |= {
                int(named[1]) for path in self._path.parent.iterdir() if (named := stand_in.fullmatch(path.name))
            }
        found = FilesOnDisk[T]()
        for path in map(self._numbered, sorted(numbers)):
            try:
                found.readable.append(with_retries(partial(JsonFile.read, path, self._schema)))
            except FileError as error:
                found.damaged[path] = error
            except (FileNotFoundError, NotADirectoryError) as error:
                # A link into a missing folder may lead to a drive that is not plugged in.
                if path.is_symlink() and not real_path(path).parent.is_dir():
                    found.locked[path] = error
            except OSError as error:
                found.locked[path] = error
        return found

    def _merged(self, found: FilesOnDisk[T]) -> T:
        values = [file.value for file in found.readable] or [self._schema()]
        return reduce(lambda earlier, later: earlier.merged(later), values)

    def _target(self, found: FilesOnDisk[T]) -> Path:
        """The file to save to: the first numbered name that is readable or free."""
        return next(path for path in map(self._numbered, count(1)) if path not in found.damaged | found.locked)

    def _unneeded_stand_ins(self, found: FilesOnDisk[T]) -> list[Path]:
        return [file.path for file in found.readable if file.path != self._target(found)]

    def _retire(self, path: Path, target: Path) -> None:
        """Renames a merged stand-in. It is not deleted, since it may hold unknown keys or be the player's backup."""
        kept = path.with_name(f"{path.name}.merged")
        while kept.exists():
            kept = kept.with_stem(kept.stem + "+")
        with_retries(partial(path.rename, kept))
        self._storage.notices.append(f"{path.name} has been merged into {target.name}.")

    def _report(self, found: FilesOnDisk[T]) -> None:
        notices = self._storage.notices
        used = self._target(found).name
        notices += [f"{error}. It is kept as it is, and {used} is used instead." for error in found.damaged.values()]
        notices += [
            f"{path} cannot be opened just now ({error.strerror}). It is kept as it is, and will be tried again."
            for path, error in found.locked.items()
        ]
        notices += [notice for file in found.readable for notice in file.notices]


def _changed(value: T, changes: list[Callable[[T], T]]) -> T:
    for change in changes:
        value = change(value)
    return value
