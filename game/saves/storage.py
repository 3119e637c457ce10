"""Saved data. Writes are atomic, happen off the frame's path, and never replace a file that cannot be read."""

import os
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path
from threading import Event
from time import perf_counter
from typing import Generic, TypeVar
from uuid import uuid4

import msgspec
import platformdirs
from filelock import FileLock

from models.formats.files import FileError, read_source

MAX_BYTES = 20_000_000
WORK, REST = 0.003, 0.009  # s
LOCK_WAIT = 0.7  # s; another copy of the game holds the lock only for one write


class Versioned(msgspec.Struct, frozen=True, kw_only=True):
    format: int = 1


T = TypeVar("T", bound=Versioned)


def write_atomically(path: Path, content: bytes) -> None:
    """A kill or a full disk leaves the old file whole. Raises OSError."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{uuid4().hex}.partial")
    try:
        with partial.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


class Storage:
    def __init__(self) -> None:
        home = os.environ.get("TANDEM_HOME")
        folders = platformdirs.PlatformDirs("tandem-drive", appauthor=False)
        self.config = Path(home) if home else folders.user_config_path
        self.data = Path(home) if home else folders.user_data_path
        self.cache = Path(home) if home else folders.user_cache_path
        self.notices: deque[str] = deque()
        """Messages for the player, from any thread."""
        self._writer = ThreadPoolExecutor(1, "saving")
        self._closing, self._rested_at = Event(), 0.0

    def in_background(self, what: str, job: Callable[[], object]) -> None:
        """Jobs run in order. One that fails is reported, and play goes on."""

        def attempt() -> None:
            self._rested_at = perf_counter()
            try:
                job()
            except Exception as error:
                self.notices.append(f"Could not save {what}: {getattr(error, 'strerror', None) or error}")

        self._writer.submit(attempt)

    def rest(self) -> None:
        """For a long job to call often. On a machine with few cores, its work done in one go would cost a frame."""
        if perf_counter() - self._rested_at > WORK:
            self._closing.wait(REST)
            self._rested_at = perf_counter()

    def close(self) -> None:
        """Waits for what is still to be written."""
        self._closing.set()
        self._writer.shutdown()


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
        with FileLock(self._path.with_suffix(".lock"), timeout=LOCK_WAIT):
            path, value, _ = self._read()
            for change in changes:
                value = change(value)
            write_atomically(path, msgspec.json.format(msgspec.json.encode(value)) + b"\n")
        for _ in changes:
            self._unsaved.popleft()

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
