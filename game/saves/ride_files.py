"""Finds the player's recordings: where browsers put downloads, and on a watch or a bicycle computer plugged in."""

import os
import string
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import platformdirs

from models.imports.importer import SUFFIXES
from models.imports.recognising import looks_like_a_road

MOUNT_PATTERNS = ("Volumes/*", "media/*/*", "run/media/*/*")  # where macOS and Linux mount drives
DEVICE_FOLDERS = ("Garmin/Activities", "GARMIN/ACTIVITY", "Garmin/Courses", "Garmin/GPX", "exports")
MAX_FOLDER_ENTRIES = 20_000
MAX_RECENT_RIDES = 200
SYSTEM_FILES = ("thumbs.db", "desktop.ini")


class FolderEntry(NamedTuple):
    path: Path
    modified: float  # s since 1970
    is_folder: bool


def entries_in(folder: Path) -> Iterator[FolderEntry]:
    """Yields the folder's files and folders, except hidden ones. Yields nothing if it cannot be read."""
    with suppress(OSError), os.scandir(folder) as found:
        for entry in islice(found, MAX_FOLDER_ENTRIES):
            if not entry.name.startswith(".") and entry.name.lower() not in SYSTEM_FILES:
                with suppress(OSError):
                    if entry.is_dir() or entry.is_file():  # opening a pipe would wait for ever
                        yield FolderEntry(Path(entry.path), entry.stat().st_mtime, entry.is_dir())


def drives() -> list[Path]:
    if sys.platform == "win32":
        return [Path(f"{letter}:/") for letter in string.ascii_uppercase[2:] if os.path.isdir(f"{letter}:/")]  # noqa: PTH112
    return [drive for pattern in MOUNT_PATTERNS for drive in Path("/").glob(pattern) if os.path.ismount(drive)]


def recent_rides(own_tracks: Path) -> list[FolderEntry]:
    """The recordings found, the latest first.

    Those in the `own_tracks` folder are included, so that the player can choose a part of one.
    """
    folders = [*_usual_folders(), *(drive / inside for drive in drives() for inside in DEVICE_FOLDERS)]
    found = {entry for folder in folders for entry in entries_in(folder)}
    found |= {entry for entry in entries_in(own_tracks) if entry.path.suffix.lower() != ".toml"}
    return list(islice(filter(_looks_like_a_road, sorted(found, key=_latest_first)), MAX_RECENT_RIDES))


def recent_downloads(is_wanted: Callable[[Path], bool]) -> list[FolderEntry]:
    """The latest first."""
    found = {entry for folder in _usual_folders() for entry in entries_in(folder) if not entry.is_folder}
    return sorted((entry for entry in found if is_wanted(entry.path)), key=_latest_first)


def may_be_a_ride(path: Path) -> bool:
    return path.suffix.lower() in SUFFIXES


def browse(folder: Path, is_wanted: Callable[[Path], bool] = may_be_a_ride) -> list[FolderEntry]:
    """The folder's wanted files, the latest first, and then its subfolders by name."""
    entries = list(entries_in(folder))
    files = [entry for entry in entries if not entry.is_folder and is_wanted(entry.path)]
    folders = [entry for entry in entries if entry.is_folder]
    return sorted(files, key=_latest_first) + sorted(folders, key=lambda entry: entry.path.name.casefold())


def _usual_folders() -> list[Path]:
    return [platformdirs.user_downloads_path(), platformdirs.user_desktop_path(), platformdirs.user_documents_path()]


def _latest_first(entry: FolderEntry) -> tuple[float, Path]:
    return -entry.modified, entry.path


@lru_cache(maxsize=4096)
def _looks_like_a_road(entry: FolderEntry) -> bool:
    """This is cached because the folders are scanned every few seconds. Each version of a file is opened once."""
    return not entry.is_folder and looks_like_a_road(entry.path)
