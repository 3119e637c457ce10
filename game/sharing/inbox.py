"""The codes that the player has been sent. They have a folder of their own, so none can replace the player's tracks."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit
from urllib.request import url2pathname

from game.saves.ride_files import entries_in
from game.saves.storage import Storage, write_atomically
from models.code_contents import contents_of
from models.formats.codes import SUFFIX, read_code_file
from models.formats.files import MAX_TITLE_LENGTH, FileError, digest, one_line
from models.tracks.track import Track

from .shared_track import SharedTrack, TimeToBeat, time_in

MAX_LISTED = 200
_KEPT_NAME = re.compile(r".*-(?P<track>[0-9a-f]{16})-[0-9a-f]{16}")


class Received(NamedTuple):
    path: Path
    name: str  # of the track
    time: TimeToBeat | None = None
    track_digest: str = ""  # It is empty for a download that has never been opened.
    problem: str = ""


def file_stem(track: Track) -> str:
    """A name that every system accepts, whatever the track is called."""
    return "-".join(re.findall("[a-z0-9]+", track.name.lower())) or "track"


def pasted_code(text: str) -> str:
    """The text itself or, if it is a code file that was copied in a file manager, what that holds. Raises FileError."""
    name = text.strip().strip("\"'")
    if "\n" in name or not name.lower().endswith(SUFFIX):
        return text
    return read_code_file(Path(url2pathname(urlsplit(name).path) if name.startswith("file:") else name))


class Inbox:
    def __init__(self, storage: Storage) -> None:
        self._storage = storage
        self._folder = storage.data / "received"

    def keep(self, shared: SharedTrack, track: Track) -> None:
        """Only the code is kept, without any message that was pasted with it. The same code is kept once."""

        def write() -> None:
            code = shared.code()
            path = self._folder / f"{file_stem(track)}-{track.digest}-{digest(code)}{SUFFIX}"
            write_atomically(path, f"{code}\n".encode())

        self._storage.in_background("the code", write)

    def remove(self, received: Received) -> None:
        self._storage.in_background("the list of codes", lambda: received.path.unlink(missing_ok=True))

    def tracks(self) -> list[Path]:
        """One file for each track, the latest first."""
        by_track: dict[str, Path] = {}
        for path in _code_files(self._folder):
            by_track.setdefault(_track_digest(path) or path.name, path)
        return list(by_track.values())

    def listed(self) -> list[Received]:
        """Code files among the downloads that are still to be opened, and then those kept. The latest come first."""
        self._storage.wait()
        kept = [_summary(path, _track_digest(path)) for path in _code_files(self._folder)[:MAX_LISTED]]
        downloads = map(_summary, _code_files(self._storage.downloads)[:MAX_LISTED])
        return [*_not_among(downloads, kept), *kept]


def _not_among(downloads: Iterator[Received], kept: list[Received]) -> list[Received]:
    return [new for new in downloads if not any((new.name, new.time) == (old.name, old.time) for old in kept)]


def _code_files(folder: Path) -> list[Path]:
    entries = [entry for entry in entries_in(folder) if not entry.is_folder and entry.path.suffix.lower() == SUFFIX]
    return [entry.path for entry in sorted(entries, key=lambda entry: (-entry.modified, entry.path))]


def _track_digest(path: Path) -> str:
    named = _KEPT_NAME.fullmatch(path.stem)
    return named["track"] if named else ""


def _summary(path: Path, track_digest: str = "") -> Received:
    """The track is left packed, since a long one takes seconds to read."""
    try:
        contents = contents_of(read_code_file(path))
        name = one_line(contents.track.title, MAX_TITLE_LENGTH)
        return Received(path, name, time_in(contents), track_digest)
    except FileError as error:
        return Received(path, path.name, None, track_digest, str(error))
