"""A server's tracks, checked before anyone joins."""

import os
from collections.abc import Sequence
from pathlib import Path

from game.online.protocol.content import built_in_tracks, track_digest
from game.online.protocol.messages import MAX_TRACKS
from models.catalogue import ARENAS, ROADS, TrackChoice, build_track, find_track
from models.formats.files import MAX_TITLE_LENGTH, FileError, Source, one_line
from models.tracks.circuit import road_name
from models.tracks.reading import parse_track


def relative_to(folder: Path, choice: TrackChoice) -> TrackChoice:
    """If it is a file, its path then starts from `folder`."""
    path = folder / choice.name
    exists = os.path.isfile(path)  # noqa: PTH113 - `Path.is_file` raises for a name that is too long.
    is_file = exists or (path.suffix and ":" not in choice.name)  # A seed comes after a colon.
    return choice._replace(name=str(path)) if is_file and choice.name.lower() not in ROADS else choice


def load_rotation(choices: Sequence[TrackChoice]) -> list[tuple[str, Source]]:
    """Each track with its title. Raises FileError."""
    if not 1 <= len(choices) <= MAX_TRACKS:
        raise FileError(f"a server needs from 1 to {MAX_TRACKS} tracks, and was given {len(choices)}")
    return [_load(choice) for choice in choices]


def _load(choice: TrackChoice) -> tuple[str, Source]:
    try:
        source = find_track(*choice)
    except OSError as error:
        raise FileError(f"{choice.name}: {error.strerror}") from error
    if source.name in ARENAS:
        raise FileError(f"{source.name} is an arena, and has no road to race on")
    if track_digest(source) not in built_in_tracks():
        build_track(source)  # Some faults show only when the road is built.
    return one_line(road_name(parse_track(source)[0]), MAX_TITLE_LENGTH) or "Track", source
