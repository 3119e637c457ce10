"""A server's tracks, checked before anyone joins."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from game.online.protocol.content import built_in_tracks, track_digest
from game.online.protocol.messages import MAX_TRACKS
from models.catalogue import ARENAS, ROADS, TrackChoice, build_track, find_track
from models.formats.files import MAX_TITLE_LENGTH, FileError, Source, one_line
from models.towns.file import SUFFIX as TOWN_SUFFIX
from models.towns.file import is_town, parse_town
from models.towns.finding import TOWN
from models.tracks.circuit import road_name
from models.tracks.reading import parse_track

ROUTE_SEEDS = ("1", "2", "3")  # for a town that is given with no route


def relative_to(folder: Path, choice: TrackChoice) -> TrackChoice:
    """If it is a file, its path then starts from `folder`."""
    path = folder / choice.name
    exists = os.path.isfile(path)  # noqa: PTH113 - `Path.is_file` raises for a name that is too long.
    is_file = exists or (path.suffix and ":" not in choice.name)  # A seed comes after a colon.
    return choice._replace(name=str(path)) if is_file and choice.name.lower() not in (*ROADS, TOWN) else choice


def load_rotation(choices: Sequence[TrackChoice]) -> list[tuple[str, Source]]:
    """Each track with its title. A town with no route gives a few, as far as there is room. Raises FileError."""
    if not 1 <= len(choices) <= MAX_TRACKS:
        raise FileError(f"a server needs from 1 to {MAX_TRACKS} tracks, and was given {len(choices)}")
    rotation: list[tuple[str, Source]] = []
    for done, choice in enumerate(choices, 1):
        room = MAX_TRACKS - len(rotation) - (len(choices) - done)
        source = find_to_host(choice)
        if is_town(source) and not parse_town(source).route:
            rotation += [checked(find_to_host(choice._replace(route=seed))) for seed in ROUTE_SEEDS[:room]]
        else:
            rotation.append(checked(source))
    return rotation


def find_to_host(choice: TrackChoice) -> Source:
    """Raises FileError."""
    try:
        return find_track(*choice)
    except OSError as error:
        raise FileError(f"{choice.name}: {error.strerror}") from error


def town_files(choices: Sequence[TrackChoice]) -> Iterator[Source]:
    """Only these can be real places. Each is given once. Raises FileError."""
    names = dict.fromkeys(choice.name for choice in choices if choice.name.lower().endswith(TOWN_SUFFIX))
    return (find_to_host(TrackChoice(name)) for name in names)


def checked(source: Source) -> tuple[str, Source]:
    """With its title. Raises FileError."""
    if source.name in ARENAS:
        raise FileError(f"{source.name} is an arena, and has no road to race on")
    if is_town(source):
        return _route_title(build_track(source).name, parse_town(source).name), source
    if track_digest(source) not in built_in_tracks():
        build_track(source)  # Some faults show only when the road is built.
    return one_line(road_name(parse_track(source)[0]), MAX_TITLE_LENGTH) or "Track", source


def _route_title(whole: str, town: str) -> str:
    """Where it is too long, the town's name gives way, since the rest tells one route from another."""
    title = whole if len(whole) <= MAX_TITLE_LENGTH else whole.removeprefix(f"{town}, ")
    return one_line(title, MAX_TITLE_LENGTH) or "Route"
