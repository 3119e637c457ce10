"""Ghosts are saved unasked, one for each route and car, so those in one town share a single copy of it.

That copy is in a folder beside them, named by its hash, and is never changed or removed. So a ghost does not depend on
the town's own file. In place of a track, such a ghost has the town file's heading, under the name of that copy.
"""

import re
from pathlib import Path

from msgspec.structs import replace

from models.formats.files import FileError, Source, read_bytes
from models.towns.file import MAX_TOWN_BYTES, is_town
from models.towns.parts import TownParts, data_digest, town_parts

from .contents import EmbeddedFile, Replay

FOLDER = "towns"
SUFFIX = ".towndata"
_NAME = re.compile(rf"[0-9a-f]{{64}}{re.escape(SUFFIX)}")


def has_town_apart(track: EmbeddedFile) -> bool:
    return bool(_NAME.fullmatch(track.name))


def with_town_apart(replay: Replay) -> tuple[Replay, bytes | None]:
    """The replay without its town, and the town's data. Any other replay is unchanged. Raises FileError."""
    source = Source(replay.track.name, replay.track.text)
    if not is_town(source):
        return replay, None
    heading, data = town_parts(source)
    return replace(replay, track=EmbeddedFile(name=_file_name(data), text=heading)), data


def kept_town_path(ghost_folder: Path, data: bytes) -> Path:
    return ghost_folder / FOLDER / _file_name(data)


def with_kept_town(replay: Replay, path: Path) -> Replay:
    """The whole of the replay that was read from `path`. Raises FileError."""
    if not has_town_apart(replay.track):
        return replay
    try:
        data = read_bytes(path.parent / FOLDER / replay.track.name, MAX_TOWN_BYTES)
    except FileError:
        data = b""
    if _file_name(data) != replay.track.name:
        raise FileError(f"{path}: this ghost's town is missing from the folder '{FOLDER}' beside it, or is damaged")
    source = TownParts(replay.track.text, data).source()
    return replace(replay, track=EmbeddedFile(name=source.name, text=source.text))


def _file_name(data: bytes) -> str:
    return data_digest(data).hex() + SUFFIX
