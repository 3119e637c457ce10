"""Where saved data goes. Writes are atomic, and happen off the frame's path."""

import os
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Event
from time import perf_counter
from uuid import uuid4

import platformdirs

WORK, REST = 0.003, 0.009  # s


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
