"""The player's own music files, in a shuffled order, less those that have proved unplayable."""

import logging
import os
import random
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path

from models.formats.files import one_line

SUFFIXES = (".ogg", ".opus", ".mp3", ".flac", ".wav", ".m4a")
MAX_FOLDER_DEPTH = 30  # On Windows, a junction can make folders nest without end.
MAX_NAMES_PER_NOTICE = 3
MAX_NAME_LENGTH = 60  # characters

log = logging.getLogger("tandem.music")


class Playlist:
    """It reads the disk, so keep it off the main task. `notify` is called on whichever thread calls `report`."""

    def __init__(self, folder: Path, notify: Callable[[str], None]) -> None:
        self._folder = folder
        self._notify = notify
        self._queue: dict[Path, None] = {}  # an ordered set
        self._unplayable: dict[Path, tuple[int, int] | None] = {}  # each file's size and time when it was tried
        self._unreported: list[tuple[Path, str]] = []

    def upcoming(self, count: int) -> list[Path]:
        """Once every file has had its turn, the folder is read again."""
        if not self._queue:
            paths = [path for path in music_files(self._folder) if not self._is_unplayable(path)]
            random.shuffle(paths)
            self._queue = dict.fromkeys(paths)
        return list(islice(self._queue, count))

    def mark_played(self, path: Path) -> None:
        self._queue.pop(path, None)

    def skip(self, path: Path, reason: str) -> None:
        """The file is not tried again unless it changes, which it will if it is still being copied in."""
        self._queue.pop(path, None)
        self._unplayable[path] = _version(path)
        self._unreported.append((path, reason))

    def report(self) -> None:
        """Gives one notice for all the files that have been skipped since the last report."""
        failures = self._unreported
        self._unreported = []
        if not failures:
            return
        for path, reason in failures[:MAX_NAMES_PER_NOTICE]:
            log.info("%r cannot be played: %s", str(path), reason)
        names = ", ".join(one_line(path.name, MAX_NAME_LENGTH) for path, _ in failures[:MAX_NAMES_PER_NOTICE])
        if len(failures) > MAX_NAMES_PER_NOTICE:
            names += f" and {len(failures) - MAX_NAMES_PER_NOTICE:,} more"
        self._notify(f"{names} in your music folder cannot be played.")

    def _is_unplayable(self, path: Path) -> bool:
        return path in self._unplayable and self._unplayable[path] == _version(path)


def music_files(folder: Path) -> Iterator[Path]:
    """Hidden files are left out, such as the `._` ones that macOS puts beside each song on a memory stick."""
    for parent, subfolders, names in os.walk(folder):
        if len(Path(parent).parts) - len(folder.parts) >= MAX_FOLDER_DEPTH:
            subfolders.clear()
        yield from (Path(parent, name) for name in names if name.lower().endswith(SUFFIXES) and name[0] != ".")


def _version(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns
