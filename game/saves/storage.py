"""Where saved data goes. Writes are atomic, happen off the frame's path, and are tried again if they fail."""

import logging
import os
import shutil
import time
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import datetime
from itertools import count
from pathlib import Path
from threading import Event, Timer
from time import perf_counter
from typing import TypeVar
from uuid import uuid4

import platformdirs
from filelock import FileLock

# A long job works in slices with pauses between them. On few cores, doing it in one go would cost a frame.
WORK_SLICE_SECONDS = 0.003
PAUSE_SECONDS = 0.009
PARTIAL_FILE_PATTERN = f".{'[0-9a-f]' * 32}.partial"
# A partial file that is younger than this may belong to another running copy of the game.
ABANDONED_AFTER_SECONDS = 60.0
RETRY_WAIT_SECONDS = (0.02, 0.08, 0.3)  # between the attempts of `with_retries`
RETRY_INTERVAL_SECONDS = 5.0  # between the attempts at a job that raised OSError
# Another copy of the game may hold the lock while it writes a new file.
NEW_FILE_LOCK_TIMEOUT_SECONDS = 2.0
FOLDERS = platformdirs.PlatformDirs("tandem-drive", appauthor=False)

T = TypeVar("T")
Job = Callable[[], object]

log = logging.getLogger("tandem.saves")


def with_retries(act: Callable[[], T]) -> T:
    """Calls `act`, and tries again a few times if it raises PermissionError.

    Windows refuses a file for as long as a virus scanner, a backup or another copy of the game has it open.
    """
    for wait in RETRY_WAIT_SECONDS:
        with suppress(PermissionError):
            return act()
        time.sleep(wait)
    return act()


def real_path(path: Path) -> Path:
    """Follows any symbolic links. Unlike `Path.resolve`, it raises nothing for a loop of them."""
    return Path(os.path.realpath(path))


def write_atomically(path: Path, content: bytes, *, private: bool = False) -> None:
    """A kill or a full disk leaves the old file whole. A symbolic link is written through. Raises OSError.

    A new file that is `private` can be read only by its owner.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    path = real_path(path)
    clear_partial_files(path.parent)
    try:
        _write_and_rename(path, content, private)
    except FileNotFoundError:
        # If the computer slept in mid-write, another copy of the game may have removed the partial file as abandoned.
        _write_and_rename(path, content, private)


def _write_and_rename(path: Path, content: bytes, private: bool) -> None:
    partial = path.with_name(f".{uuid4().hex}.partial")
    try:
        if private:
            partial.touch(0o600, exist_ok=False)
        with partial.open("wb" if private else "xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        with suppress(OSError):  # there may be no old file, or a disk with no permissions
            shutil.copymode(path, partial)
        with_retries(lambda: partial.replace(path))
    finally:
        partial.unlink(missing_ok=True)


def clear_partial_files(folder: Path) -> None:
    """Removes what killed writes left behind. A file that cannot be removed is left for next time."""
    with suppress(OSError):
        for partial in folder.glob(PARTIAL_FILE_PATTERN):
            with suppress(OSError):
                if time.time() - partial.stat().st_mtime > ABANDONED_AFTER_SECONDS:
                    partial.unlink()


def log_folder() -> Path:
    return Path(home) if (home := os.environ.get("TANDEM_HOME")) else FOLDERS.user_log_path


def data_folder() -> Path:
    return Path(home) if (home := os.environ.get("TANDEM_HOME")) else FOLDERS.user_data_path


class Storage:
    def __init__(self) -> None:
        home = os.environ.get("TANDEM_HOME")
        self.config = Path(home) if home else FOLDERS.user_config_path
        self.data = data_folder()
        self.cache = Path(home) if home else FOLDERS.user_cache_path
        self.downloads = Path(home) / "downloads" if home else FOLDERS.user_downloads_path
        self.replays = self.data / "replays"
        self.ghosts = self.data / "ghosts"
        self.notices: deque[str] = deque()
        """Messages for the player, from any thread."""
        self._writer = ThreadPoolExecutor(1, "saving")
        self._closing = Event()
        self._slice_started_at = 0.0
        self._last_jobs: list[tuple[str, Job]] = []
        # Only the saving thread touches these two.
        self._failed_jobs: dict[Job, str] = {}
        self._next_retry: Timer | None = None
        for folder in {self.config, self.data, self.cache, self.replays, self.ghosts}:
            self._writer.submit(clear_partial_files, folder)

    def in_background(self, what: str, job: Job) -> None:
        """Queues `job` on the saving thread. Jobs run in order. A failure is reported as a failure to save `what`.

        A job that raises OSError is run again every few seconds and on closing, until it or an equal job succeeds.
        """
        self._writer.submit(self._attempt, what, job)

    def retry(self) -> None:
        """Runs the jobs that raised OSError again, without waiting for the retry timer."""
        with suppress(RuntimeError):  # the saving thread has shut down
            self._writer.submit(self._attempt_failed_jobs)

    def wait(self) -> None:
        """Blocks until every queued job has been tried."""
        self._writer.submit(lambda: None).result()

    def save_new(self, folder: Path, ending: str, content: bytes) -> None:
        """Saves a new file named by the date and time, and tells the player where. Call it on the saving thread."""
        first = folder / f"{datetime.now():%Y-%m-%d-%H%M%S}{ending}"
        path = self.write_new((first.with_stem(first.stem + "+" * taken) for taken in count()), content)
        self.notices.append(f"Saved {path}")

    def write_new(self, paths: Iterable[Path], content: bytes) -> Path:
        """Writes atomically to the first of `paths` that is free, and returns it. Raises OSError."""
        self.data.mkdir(parents=True, exist_ok=True)
        with FileLock(self.data / "new-file.lock", timeout=NEW_FILE_LOCK_TIMEOUT_SECONDS):
            path = next(path for path in paths if not os.path.lexists(path))
            write_atomically(path, content)
        return path

    def at_close(self, what: str, job: Job) -> None:
        """Like `in_background`, but the job runs on closing, after every other job."""
        self._last_jobs.append((what, job))

    def pause_if_due(self) -> None:
        """Pauses if the current job has used up its slice of time. A long job should call this often."""
        if perf_counter() - self._slice_started_at > WORK_SLICE_SECONDS:
            self._closing.wait(PAUSE_SECONDS)
            self._slice_started_at = perf_counter()

    def close(self) -> None:
        """Waits for what is still to be written."""
        if self._closing.is_set():
            return
        self._closing.set()
        self.retry()
        self.wait()  # a job may queue another
        while self._last_jobs:
            self.in_background(*self._last_jobs.pop())
        self._writer.shutdown()
        if self._next_retry:
            self._next_retry.cancel()

    def _attempt(self, what: str, job: Job, quietly: bool = False) -> None:
        self._slice_started_at = perf_counter()
        self._failed_jobs.pop(job, None)
        try:
            job()
        except OSError as error:
            self._failed_jobs[job] = what
            self._retry_later()
            if not quietly:
                self._report(f"Could not save {what}: {error.strerror or error}. It is tried again until you quit.")
        except Exception as error:
            self._report(f"Could not save {what}: {error}")

    def _attempt_failed_jobs(self) -> None:
        if self._next_retry:
            self._next_retry.cancel()
            self._next_retry = None
        for job, what in list(self._failed_jobs.items()):
            self._attempt(what, job, quietly=True)

    def _retry_later(self) -> None:
        if not self._next_retry:
            self._next_retry = Timer(RETRY_INTERVAL_SECONDS, self.retry)
            self._next_retry.daemon = True
            self._next_retry.start()

    def _report(self, notice: str) -> None:
        log.info("%s", notice)
        self.notices.append(notice)
