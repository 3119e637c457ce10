"""One saved JSON file. One that cannot be read is never replaced."""

import os
from collections import deque
from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import Generic, TypeVar

import msgspec
from filelock import BaseFileLock, FileLock

from models.formats.files import FileError, read_source

from .storage import Storage, real_path, write_atomically

MAX_BYTES = 20_000_000
LOCK_WAIT = 0.7  # s; another copy of the game holds the lock only for one write


class Versioned(msgspec.Struct, frozen=True, kw_only=True):
    format: int = 1


T = TypeVar("T", bound=Versioned)


class Document(Generic[T]):
    """One JSON file. Changes are functions, replayed on the latest saved value, so two games can share it."""

    def __init__(self, storage: Storage, path: Path, schema: type[T]) -> None:
        self._storage, self._path, self._schema = storage, path, schema
        self._unsaved: deque[Callable[[T], T]] = deque()
        used, self.value, problems = self._read()
        storage.notices += [f"{problem} It is kept as it is, and {used.name} is used instead." for problem in problems]

    def change(self, change: Callable[[T], T]) -> None:
        self.value = change(self.value)
        self._unsaved.append(change)
        self._storage.in_background(self._path.name, self._save)

    def _save(self) -> None:
        # What a failed save left behind goes out with the next.
        if not (changes := list(self._unsaved.copy())):
            return
        self._path.parent.mkdir(parents=True, exist_ok=True)
        with self._file_lock():
            path, value, _ = self._read()
            for change in changes:
                value = change(value)
            write_atomically(path, msgspec.json.format(msgspec.json.encode(value)) + b"\n")
        for _ in changes:
            self._unsaved.popleft()

    def _file_lock(self) -> BaseFileLock:
        # Beside the real file, so that two profiles that link to it take turns.
        real = real_path(self._path)
        return FileLock((real if real.is_file() else self._path).with_suffix(".lock"), timeout=LOCK_WAIT)

    def _read(self) -> tuple[Path, T, list[str]]:
        """The first readable of name.json, name-2.json and so on; failing that, the first that is free."""
        problems: list[str] = []
        free = None
        for number in count(1):
            path = self._path.with_stem(f"{self._path.stem}-{number}") if number > 1 else self._path
            if os.path.lexists(path):
                try:
                    return path, self._decode(path), problems
                except FileError as error:
                    problems.append(f"{error}.")
            elif free:
                break
            else:
                free = path
        assert free
        return free, self._schema(), problems

    def _decode(self, path: Path) -> T:
        text = read_source(path, MAX_BYTES).text
        try:
            if msgspec.json.decode(text, type=Versioned).format > self._schema().format:
                raise FileError(f"{path} is from a newer version of Tandem")
            return msgspec.json.decode(text, type=self._schema)
        except (msgspec.DecodeError, RecursionError) as error:
            raise FileError(f"{path} is damaged ({error})") from error
