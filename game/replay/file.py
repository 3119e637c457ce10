"""The replay file: a line of text, then one zlib stream of MessagePack. See docs/formats.md."""

import re
import zlib
from functools import lru_cache
from pathlib import Path

import msgspec
from msgspec.structs import replace

from game.race.config import MAX_CARS
from models.cars.spec import shared_car_text
from models.formats.files import (
    FileError,
    Source,
    check_complexity,
    read_bytes,
    within_limit,
)
from models.towns.file import is_town
from models.towns.parts import town_parts
from models.tracks.reading import parse_track
from models.tracks.schema import shared_track_text

from .contents import MAX_SLOT_CHANGES, EmbeddedFile, Replay
from .kept_towns import has_town_apart, with_kept_town
from .making import Rest, never_rest

FORMAT = 3
SUFFIX = ".tandem"
MAGIC = b"Tandem replay "
MAX_HEADING_BYTES = 40
MAX_FILE_BYTES = 60_000_000
MAX_UNPACKED_BYTES = 200_000_000
CHUNK_BYTES = 32_768  # compressed at a time


class DamagedReplayError(FileError):
    """It began as a replay, but does not hold together."""


def encode(replay: Replay, rest: Rest = never_rest) -> bytes:
    """The file, which is made to be shared. Raises FileError if it would be too large to open."""
    if len(replay.cars) > MAX_CARS or len(replay.slot_changes) > MAX_SLOT_CHANGES:
        raise FileError("too many cars came and went for a replay")
    shared = replace(replay, track=_shared_track(replay.track), cars=list(map(_shared_car, replay.cars)))
    try:
        packed = _compressed(within_limit(msgspec.msgpack.encode(shared), MAX_UNPACKED_BYTES), rest)
        return b"%s%d\n" % (MAGIC, FORMAT) + within_limit(packed, MAX_FILE_BYTES)
    except FileError as error:
        raise FileError(f"the run is too long for a replay: {error}") from error


def _compressed(whole: bytes, rest: Rest) -> bytes:
    content = memoryview(whole)
    stream = zlib.compressobj()
    parts = []
    for start in range(0, len(content), CHUNK_BYTES):
        rest()
        parts.append(stream.compress(content[start : start + CHUNK_BYTES]))
    return b"".join([*parts, stream.flush()])


def load_replay(path: Path) -> Replay:
    """Raises FileError."""
    return with_kept_town(load_run(path), path)


def load_run(path: Path) -> Replay:
    """Like `load_replay`, for a caller that has the track or needs none. A ghost's town is not read."""
    try:
        with path.open("rb") as file:
            content = file.read(MAX_HEADING_BYTES + MAX_FILE_BYTES + 1)
    except OSError as error:
        raise FileError(f"{path}: {error.strerror}") from error
    return decode(content, str(path))


def file_to_share(path: Path) -> bytes:
    """The replay or ghost at `path`, with its town in it if it has one. Raises FileError."""
    content = read_bytes(path, MAX_HEADING_BYTES + MAX_FILE_BYTES)
    try:
        replay = decode(content, str(path))
    except FileError:
        return content  # Whoever gets it is the judge of that.
    return encode(with_kept_town(replay, path)) if has_town_apart(replay.track) else content


def decode(content: bytes, name: str, max_unpacked_bytes: int | None = None) -> Replay:
    """A file's content, which is called `name` in any complaint. The limit can only be lowered. Raises FileError."""
    if not (heading := re.match(MAGIC + rb"(\d+)\n", content[:MAX_HEADING_BYTES])):
        raise FileError(f"{name}: not a Tandem replay")
    if not 1 <= int(heading[1]) <= FORMAT:
        raise FileError(f"{name}: replay format {int(heading[1])} needs a newer version of Tandem")
    packed = memoryview(content)[heading.end() :]
    if len(packed) > MAX_FILE_BYTES:
        raise FileError(f"{name}: larger than the limit of {MAX_FILE_BYTES // 10**6} MB")
    limit = min(max_unpacked_bytes or MAX_UNPACKED_BYTES, MAX_UNPACKED_BYTES)
    stream = zlib.decompressobj()
    try:
        unpacked = stream.decompress(packed, limit)
        if stream.unconsumed_tail:
            raise FileError(f"{name}: unpacks to more than the limit of {limit / 10**6:g} MB")
        if not stream.eof or stream.unused_data:
            raise DamagedReplayError(f"{name}: the replay is cut short or damaged")
        return _upgraded(msgspec.msgpack.decode(unpacked, type=Replay))
    except (zlib.error, msgspec.DecodeError, UnicodeDecodeError) as error:
        raise DamagedReplayError(f"{name}: the replay is damaged or was edited ({str(error)[:100]!a})") from error


def _upgraded(replay: Replay) -> Replay:
    return replace(replay, cameras=tuple(range(replay.players)), players=None) if replay.players else replay


@lru_cache(maxsize=1)
def _shared_track(track: EmbeddedFile) -> EmbeddedFile:
    """Written afresh, so that no comment, unused column or file name goes with it, nor a road's map coordinates."""
    source = Source(track.name, track.text)
    if has_town_apart(track):
        return track
    if is_town(source):
        shared = town_parts(source).source()
        return EmbeddedFile(name=shared.name, text=shared.text)
    text = shared_track_text(parse_track(source)[0])
    check_complexity(Source("the track", text))
    return EmbeddedFile(name="track.toml", text=text)


def _shared_car(car: EmbeddedFile) -> EmbeddedFile:
    return EmbeddedFile(name="car.toml", text=shared_car_text(Source(car.name, car.text)))
