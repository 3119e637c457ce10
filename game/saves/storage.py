"""Where saved data goes. Writes are atomic, and happen off the frame's path."""

import os
import shutil
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from threading import Event
from time import perf_counter
from typing import TypeVar
from uuid import uuid4

import platformdirs

WORK, REST = 0.003, 0.009  # s
PARTIAL_FILES = f".{'[0-9a-f]' * 32}.partial"
ABANDONED_AFTER = 60.0  # s untouched; a younger partial file may be another running copy's
RETRY_WAITS = (0.02, 0.08, 0.3)  # s
FOLDERS = platformdirs.PlatformDirs("tandem-drive", appauthor=False)

T = TypeVar("T")


def patiently(act: Callable[[], T]) -> T:
    """On Windows a file is refused for as long as a virus scanner, a backup or another copy has it open."""
    for wait in RETRY_WAITS:
        with suppress(PermissionError):
            return act()
        time.sleep(wait)
    return act()


def real_path(path: Path) -> Path:
    """Past any symbolic links. Unlike `Path.resolve`, it raises nothing for a loop of them."""
    return Path(os.path.realpath(path))


def write_atomically(path: Path, content: bytes) -> None:
    """A kill or a full disk leaves the old file whole. A symbolic link is written through. Raises OSError."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path = real_path(path)
    clear_partial_files(path.parent)
    try:
        _write_and_rename(path, content)
    except FileNotFoundError:  # the computer slept in mid-write, and another copy took the file for abandoned
        _write_and_rename(path, content)


def _write_and_rename(path: Path, content: bytes) -> None:
    partial = path.with_name(f".{uuid4().hex}.partial")
    try:
        with partial.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        with suppress(OSError):  # there may be no old file, or a disk with no permissions
            shutil.copymode(path, partial)
        patiently(lambda: partial.replace(path))
    finally:
        partial.unlink(missing_ok=True)


def clear_partial_files(folder: Path) -> None:
    """Remove what killed writes left behind. One that will not go is left for next time."""
    with suppress(OSError):
        for partial in folder.glob(PARTIAL_FILES):
            with suppress(OSError):
                if time.time() - partial.stat().st_mtime > ABANDONED_AFTER:
                    partial.unlink()


def log_folder() -> Path:
    return Path(home) if (home := os.environ.get("TANDEM_HOME")) else FOLDERS.user_log_path


class Storage:
    def __init__(self) -> None:
        home = os.environ.get("TANDEM_HOME")
        self.config = Path(home) if home else FOLDERS.user_config_path
        self.data = Path(home) if home else FOLDERS.user_data_path
        self.cache = Path(home) if home else FOLDERS.user_cache_path
        self.replays, self.ghosts = self.data / "replays", self.data / "ghosts"
        self.notices: deque[str] = deque()
        """Messages for the player, from any thread."""
        self._writer = ThreadPoolExecutor(1, "saving")
        self._closing, self._rested_at = Event(), 0.0
        self._last_jobs: list[tuple[str, Callable[[], object]]] = []
        for folder in {self.config, self.data, self.cache, self.replays, self.ghosts}:
            self._writer.submit(clear_partial_files, folder)

    def in_background(self, what: str, job: Callable[[], object]) -> None:
        """Jobs run in order. One that fails is reported, and play goes on."""

        def attempt() -> None:
            self._rested_at = perf_counter()
            try:
                job()
            except Exception as error:
                self.notices.append(f"Could not save {what}: {getattr(error, 'strerror', None) or error}")

        self._writer.submit(attempt)

    def save_new(self, folder: Path, ending: str, content: bytes) -> None:
        """Under the date and time, and over no other file. The player is told where. Call it in the background."""
        path = folder / f"{datetime.now():%Y-%m-%d-%H%M%S}{ending}"
        while path.exists():
            path = path.with_stem(path.stem + "+")
        write_atomically(path, content)
        self.notices.append(f"Saved {path}")

    def at_close(self, what: str, job: Callable[[], object]) -> None:
        """Like `in_background`, but after every other job."""
        self._last_jobs.append((what, job))

    def rest(self) -> None:
        """For a long job to call often. On a machine with few cores, its work done in one go would cost a frame."""
        if perf_counter() - self._rested_at > WORK:
            self._closing.wait(REST)
            self._rested_at = perf_counter()

    def close(self) -> None:
        """Waits for what is still to be written."""
        self._closing.set()
        while self._last_jobs:
            self.in_background(*self._last_jobs.pop())
        self._writer.shutdown()
