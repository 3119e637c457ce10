"""One saved JSON file. Nothing in it is thrown away for not being understood."""

import os
from collections import deque
from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import Generic, TypeVar

from filelock import BaseFileLock, FileLock

from models.formats.files import FileError

from .json_file import JsonFile, Versioned
from .storage import Storage, real_path

LOCK_WAIT = 0.7  # s; another copy of the game holds the lock only for one write

T = TypeVar("T", bound=Versioned)


class Document(Generic[T]):
    """Changes are functions, replayed on the latest saved value, so two games can share it."""

    def __init__(self, storage: Storage, path: Path, schema: type[T]) -> None:
        self._storage, self._path, self._schema = storage, path, schema
        self._unsaved: deque[Callable[[T], T]] = deque()
        file, problems = self._read()
        self.value = file.value
        storage.notices += [f"{text} It is kept as it is, and {file.path.name} is used instead." for text in problems]
        storage.notices += file.notices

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
            file, _ = self._read()
            value = file.value
            for change in changes:
                value = change(value)
            file.write(file.path, value)
        for _ in changes:
            self._unsaved.popleft()

    def _file_lock(self) -> BaseFileLock:
        # Beside the real file, so that two profiles that link to it take turns.
        real = real_path(self._path)
        return FileLock((real if real.is_file() else self._path).with_suffix(".lock"), timeout=LOCK_WAIT)

    def _read(self) -> tuple[JsonFile[T], list[str]]:
        """The first readable of name.json, name-2.json and so on; failing that, the first that is free."""
        problems: list[str] = []
        free = None
        for number in count(1):
            path = self._path.with_stem(f"{self._path.stem}-{number}") if number > 1 else self._path
            if os.path.lexists(path):
                try:
                    return JsonFile.read(path, self._schema), problems
                except FileError as error:
                    problems.append(f"{error}.")
            elif free:
                break
            else:
                free = path
        assert free
        return JsonFile(free, self._schema()), problems
