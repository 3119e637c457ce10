"""Saves an edited track. If its file must not be overwritten, the track goes to a new file instead."""

import errno
import os
import re
import stat
from collections.abc import Iterator
from contextlib import suppress
from itertools import count, takewhile
from pathlib import Path
from typing import NamedTuple

from game.saves.storage import Storage, write_atomically
from models.formats.files import MAX_BYTES, FileError, Source, check_complexity, read_source, within_limit

RESERVED_FILE_NAMES = re.compile(r"(?i)con|prn|aux|nul|(com|lpt)\d")  # on Windows, these are devices


class SavedTrack(NamedTuple):
    path: Path | None  # None until it has a file that may be saved over
    text: str  # as it was last read or written


def save_track(storage: Storage, old: SavedTrack, name: str, text: str) -> tuple[SavedTrack, str]:
    """Returns what is now on disk, and a notice for the player.

    Raises OSError, or FileError if the track would be too large to open again.
    """
    try:
        content = within_limit(text.encode(), MAX_BYTES)
        check_complexity(Source(name, text))
    except FileError as error:
        raise FileError(f"{error}. Take out some points, or some of their settings.") from error
    warning = ""
    if old.path:
        if not (obstacle := _write_in_place(old.path, old.text, content)):
            return SavedTrack(old.path, text), f"Saved as {old.path}"
        warning = f"{old.path.name} {obstacle}, so it is left alone. "
    path = storage.write_new(_paths_for(storage.data / "tracks", name), content)
    return SavedTrack(path, text), f"{warning}Saved as {path}"


def add_track(storage: Storage, name: str, text: str) -> Path:
    """Adds a track to the player's own, unless an identical one is there. Returns its path. Raises OSError."""
    folder = storage.data / "tracks"
    for path in takewhile(Path.exists, _paths_for(folder, name)):
        if not _has_changed(path, text):
            return path
    return storage.write_new(_paths_for(folder, name), text.encode())


def _write_in_place(path: Path, expected: str, content: bytes) -> str | None:
    """Overwrites `path` and returns None, or returns the reason why it must not be overwritten. Raises OSError."""
    if _has_changed(path, expected):
        return "was changed by something else"
    # Saving by a rename needs only the folder's permission, so the file's own is checked here.
    if path.exists() and not (path.stat().st_mode & stat.S_IWUSR and os.access(path, os.W_OK)):
        return "is read-only"
    try:
        write_atomically(path, content)
    except OSError as error:
        if error.errno in (errno.EACCES, errno.EPERM, errno.EROFS):
            return "cannot be written"
        raise
    return None


def _has_changed(path: Path, expected: str) -> bool:
    with suppress(FileError):
        return read_source(path).text != expected
    return path.exists()


def _paths_for(folder: Path, name: str) -> Iterator[Path]:
    stem = "-".join(re.findall(r"\w+", name.lower()))
    stem = stem if stem and not RESERVED_FILE_NAMES.fullmatch(stem) else "track"
    yield folder / f"{stem}.toml"
    for number in count(2):
        yield folder / f"{stem}-{number}.toml"
