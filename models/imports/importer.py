"""Opens any kind of track file. A recording or a survey becomes the text of an ordinary one.

So a replay of somebody's street carries only its shape, and never where on Earth it is.
"""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from threading import Lock

from models.formats.archives import ARCHIVE_SUFFIXES, unpacked
from models.formats.files import FileError, Source, read_bytes, read_source
from models.tracks.reading import TABLE_SUFFIXES
from models.tracks.schema import track_text

from .fit import read_fit
from .geojson import read_geojson
from .gpx import read_gpx
from .kml import read_kml
from .laying import lay_road
from .ride import Ride, ride_in
from .survey import Survey
from .tables import read_centre_line
from .tcx import read_tcx

MAX_BYTES = 40_000_000
READERS: dict[str, Callable[[str, bytes], Survey]] = {
    ".gpx": read_gpx,
    ".fit": read_fit,
    ".tcx": read_tcx,
    ".kml": read_kml,
    ".geojson": read_geojson,
    ".json": read_geojson,
    **dict.fromkeys(TABLE_SUFFIXES, read_centre_line),
}
RECORDING_SUFFIXES = (*READERS, *ARCHIVE_SUFFIXES)
SUFFIXES = (".toml", *RECORDING_SUFFIXES)

_IMPORT_LOCK = Lock()  # so that two threads that want one file do not both do the work


def open_track_file(path: Path, scale: float = 1.0, start: float = 0.0) -> Source:
    """A recording's road starts `start` metres along it. Raises FileError."""
    if path.suffix.lower() not in RECORDING_SUFFIXES:
        source = _toml(path)
        if scale != 1.0 or start:
            option = "--from" if start else "--scale"
            raise FileError(f"{path}: is already a track file, and {option} is for a recording, a map or a table")
        return source
    try:
        status = path.stat()
    except OSError as error:
        raise FileError(f"{path}: {error.strerror}") from error
    with _IMPORT_LOCK:
        return _imported(path, scale, start, (status.st_mtime_ns, status.st_size))


@lru_cache(maxsize=16)
def _imported(path: Path, scale: float, start: float, _version: tuple[int, int]) -> Source:
    """Cached, since the menus open a track for its picture, its preview and the drive. `_version` is only a key."""
    road = lay_road(read_ride(path, scale), start)
    return Source(f"{path} (as imported)", track_text(road.file, road.notes), road.notes)


def read_ride(path: Path, scale: float = 1.0) -> Ride:
    """Raises FileError."""
    name = str(path)
    suffix = path.suffix.lower()
    content = read_bytes(path, MAX_BYTES)
    if suffix in ARCHIVE_SUFFIXES:
        suffix, content = unpacked(name, content, READERS, MAX_BYTES)
    return ride_in(name, READERS[suffix](name, content), scale)


def _toml(path: Path) -> Source:
    if path.suffix.lower() == ".toml" or not path.is_file():
        return read_source(path)
    # Under any other name it is a track file if it looks like one.
    with suppress(FileError):
        if re.search(r"(?im)^\W*points\W*(=|\]\])", (source := read_source(path)).text):
            return source
    raise FileError(f"{path}: not a kind of track file that Tandem knows; those are {', '.join(SUFFIXES)}")
