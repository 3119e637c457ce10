"""The replay file: a line of text, then one zlib stream of MessagePack. See docs/formats.md."""

import dataclasses
import re
import zlib
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import Annotated

import msgspec
import numpy as np
from msgspec.structs import replace

from game.drivers.skill import Skill
from game.race.config import MAX_CARS, MAX_LAPS, MAX_PLAYERS, Entrant, RaceConfig
from game.race.laps import SECTORS
from game.race.modes import COUNTDOWN, MODES, ROLLING_START, ModeName
from input.controls import Controls
from models.cars.setup import STOCK, Setup
from models.cars.spec import MAX_CAR_BYTES, Livery, parse_car, shared_car_text
from models.formats.files import (
    MAX_BYTES,
    Colour,
    FileError,
    Source,
    Table,
    Title,
    between,
    check_complexity,
    within_limit,
)
from models.geometry.mesh import Array
from models.tracks.circuit import Circuit
from models.tracks.reading import TABLE_SUFFIXES, parse_track
from models.tracks.schema import shared_track_text
from models.tracks.track import Track
from physics.settings import TICK_RATE

from .fingerprint import this_platform
from .packing import pack, unpack
from .props import COLUMNS as PROP_COLUMNS
from .props import pack_props
from .recording import CHANNELS, MAX_MINUTES, POSE_EVERY, Recording, most_ticks

FORMAT = 2
PHYSICS_VERSION = 2  # raise it with any change that alters a run: a test holds one to say when
SUFFIX = ".tandem"
MAGIC = b"Tandem replay "
MAX_FILE_BYTES, MAX_UNPACKED_BYTES = 60_000_000, 200_000_000
MAX_TRACK_TEXT = MAX_BYTES + 3_000_000  # a track that is written afresh may gain spaces, up to 90 for each point
MAX_TABLE_TEXT = 40_000_000  # up to release 0.3.0, a replay on a centre line held its whole table
SLICE = 32_768  # bytes compressed at a time
SMOOTH = np.array([name in ("x", "y", "z", "qw", "qz", "distance") for name in CHANNELS])  # stored as accelerations
CONTROL_COLUMNS = 1 + len(Controls._fields)

CarIndex = Annotated[int, between(0, MAX_CARS - 1)]
Tick = Annotated[int, between(0, MAX_MINUTES * 60 * TICK_RATE)]


Rest = Callable[[], object]
"""Called between short stretches of work, so that a caller beside the game can spread it over several frames."""


def never_rest() -> None:
    pass


class DamagedReplayError(FileError):
    """It began as a replay, but does not hold together."""


class EmbeddedFile(Table, frozen=True):
    name: Annotated[str, msgspec.Meta(max_length=255)]
    text: str


class ReplayEntrant(Table, frozen=True, kw_only=True):
    name: Title
    car: CarIndex  # index into `cars`
    paint: Colour
    slot: CarIndex
    skill: Skill | None
    splits: Annotated[list[Annotated[int, between(0, 10**8)]], msgspec.Meta(max_length=10_000)]  # ms
    controls: bytes = b""  # a person's
    assists_off: Annotated[int, between(0, 15)] = 0  # a computer driver's
    setup: Setup = STOCK
    livery: Livery = "factory"


class Replay(Table, frozen=True, kw_only=True):
    physics: int
    platform: Annotated[str, msgspec.Meta(max_length=120, pattern=r"^[ -~]*\Z")]
    track: EmbeddedFile
    cars: Annotated[list[EmbeddedFile], msgspec.Meta(min_length=1, max_length=MAX_CARS)]
    mode: ModeName
    laps: Annotated[int, between(1, MAX_LAPS)] | None
    countdown: Annotated[int, between(0, COUNTDOWN)]
    cameras: Annotated[tuple[CarIndex, ...], msgspec.Meta(min_length=1, max_length=MAX_PLAYERS)] = (0,)
    """The cars that were watched. The first is the featured one."""
    players: Annotated[int, between(1, MAX_PLAYERS)] | None = None  # format 1's way to say that: the first so many
    drivers: Annotated[list[ReplayEntrant], msgspec.Meta(min_length=1, max_length=MAX_CARS)]
    first_tick: Tick  # of the poses; the controls always start at 0
    last_tick: Tick
    poses: bytes
    props: bytes = b""
    rewinds: Annotated[tuple[Tick, ...], msgspec.Meta(max_length=100_000)] = ()
    eliminate_every: Annotated[int, between(0, 3600)] = 0

    def __post_init__(self) -> None:
        count, odd = divmod(self.last_tick - self.first_tick, POSE_EVERY)
        if (
            odd
            or count < 1
            or self.first_tick % POSE_EVERY
            or self.last_tick > most_ticks(len(self.drivers))
            or len(self.poses) != 4 * len(CHANNELS) * len(self.drivers) * (count + 1)
            or len(self.props) % (4 * PROP_COLUMNS)
            or max(*self.cameras, (self.players or 1) - 1) >= len(self.drivers)
            or any(
                driver.car >= len(self.cars) or driver.splits != sorted(set(driver.splits)) for driver in self.drivers
            )
            or any(len(driver.controls) % (4 * CONTROL_COLUMNS) for driver in self.drivers)
            or any(len(driver.controls) > 4 * CONTROL_COLUMNS * self.last_tick for driver in self.drivers)
        ):
            raise ValueError("its parts do not match")
        longest = MAX_TABLE_TEXT if self.track.name.lower().endswith(TABLE_SUFFIXES) else MAX_TRACK_TEXT
        if len(self.track.text) > longest or any(len(car.text) > MAX_CAR_BYTES for car in self.cars):
            raise ValueError("its track or one of its cars is over the size limit")

    def config(self, track: Track | None = None) -> RaceConfig:
        """On its own track, or on `track` if the caller already has it. Raises FileError."""
        cars = [parse_car(Source("the replay's car", car.text)) for car in self.cars]
        entrants = [
            Entrant(
                driver.name,
                dataclasses.replace(cars[driver.car], livery=driver.livery),
                driver.paint,
                driver.slot,
                driver.skill,
                driver.assists_off,
                setup=driver.setup,
            )
            for driver in self.drivers
        ]
        name = "".join(filter(str.isprintable, self.track.name))
        return RaceConfig(
            track or Circuit(Source(name, self.track.text)),
            entrants,
            MODES[self.mode],
            self.laps,
            self.countdown,
            eliminate_every=self.eliminate_every,
        )

    def pose_array(self) -> Array:
        """(samples, cars, CHANNELS)"""
        steps = unpack(self.poses, len(self.drivers) * len(CHANNELS)).reshape(-1, len(self.drivers), len(CHANNELS))
        steps[..., SMOOTH] = steps[..., SMOOTH].cumsum(axis=0, dtype=np.int32)
        return np.multiply(steps, np.array(list(CHANNELS.values()), np.float32), dtype=np.float32)

    def control_changes(self, car: int) -> Array:
        """Rows of a tick, then Controls in CONTROL_STEPS."""
        return unpack(self.drivers[car].controls, CONTROL_COLUMNS)


def make_replay(recording: Recording, lap: int | None = None, rest: Rest = never_rest) -> Replay:
    """Of all that is recorded so far, or with poses for only the featured car's `lap` (from 0)."""
    config, first, last = recording.config, 0, recording.ticks
    if lap is not None:
        start, end = [0, *recording.splits[recording.featured][SECTORS - 1 :: SECTORS]][lap : lap + 2]
        first, last = (config.countdown + milliseconds * TICK_RATE // 1000 for milliseconds in (start, end))
        first = max(0, first - ROLLING_START)  # so that its ghost can come up to the line too
        first, last = first - first % POSE_EVERY, min(recording.ticks, last - last % POSE_EVERY + 2 * POSE_EVERY)
    # A sector is noticed a few ticks after it ends, so one that ends in the last moment is left out.
    latest = (last - config.countdown - POSE_EVERY // 2) * 1000 / TICK_RATE
    sources = list(dict.fromkeys(entrant.car.source for entrant in config.entrants))
    drivers = []
    for index, entrant in enumerate(config.entrants):
        recorded = recording.changes[index][:] if index in recording.changes else []
        changes = np.array(recorded, np.int32).reshape(-1, CONTROL_COLUMNS)
        drivers.append(
            ReplayEntrant(
                name=entrant.name,
                car=sources.index(entrant.car.source),
                paint=entrant.paint,
                slot=entrant.grid_slot,
                skill=entrant.skill,
                splits=[split for split in recording.splits[index] if split <= latest],
                controls=pack(changes[changes[:, 0] < last]),
                assists_off=entrant.assists_off,
                setup=entrant.setup,
                livery=entrant.car.livery,
            )
        )
    return Replay(
        physics=PHYSICS_VERSION,
        platform=this_platform(),
        track=_embed(config.track.source),
        cars=[_embed(source) for source in sources],
        mode=config.mode.mode,
        laps=config.laps,
        countdown=config.countdown,
        cameras=tuple(recording.cameras),
        drivers=drivers,
        first_tick=first,
        last_tick=last,
        poses=pack_poses(recording, first, last, rest),
        props=pack_props(recording.props[:], last // POSE_EVERY),
        rewinds=tuple(tick for tick in recording.rewinds if tick < last),
        eliminate_every=config.eliminate_every,
    )


def pack_poses(recording: Recording, first_tick: int, last_tick: int, rest: Rest = never_rest) -> bytes:
    cars = len(recording.splits)
    width = cars * len(CHANNELS)
    kept = recording.poses[first_tick // POSE_EVERY * width : (last_tick // POSE_EVERY + 1) * width]
    poses = np.frombuffer(kept, np.float32).reshape(-1, cars, len(CHANNELS))
    planes = np.empty((4, cars, len(CHANNELS) * len(poses)), np.uint8)
    for car in range(cars):
        rest()
        steps = np.round(poses[:, car] / np.array(list(CHANNELS.values()))).astype(np.int32)
        # q and -q are one rotation; keeping to one of them lets neighbours be blended.
        turns = steps[:, 3:7]
        turns[1:] *= np.where((turns[1:] * turns[:-1]).sum(axis=1) < 0, -1, 1).cumprod()[:, None].astype(np.int32)
        steps[:, SMOOTH] = np.diff(steps[:, SMOOTH], axis=0, prepend=0)
        planes[:, car] = np.frombuffer(pack(steps), np.uint8).reshape(4, -1)
    return planes.tobytes()


def encode(replay: Replay, rest: Rest = never_rest) -> bytes:
    """The file, which is made to be shared. Raises FileError if it would be too large to open."""
    shared = replace(replay, track=_shared_track(replay.track), cars=list(map(_shared_car, replay.cars)))
    try:
        packed = _compressed(within_limit(msgspec.msgpack.encode(shared), MAX_UNPACKED_BYTES), rest)
        return b"%s%d\n" % (MAGIC, FORMAT) + within_limit(packed, MAX_FILE_BYTES)
    except FileError as error:
        raise FileError(f"the run is too long for a replay: {error}") from error


def _compressed(whole: bytes, rest: Rest) -> bytes:
    content, stream, parts = memoryview(whole), zlib.compressobj(), []
    for start in range(0, len(content), SLICE):
        rest()
        parts.append(stream.compress(content[start : start + SLICE]))
    return b"".join([*parts, stream.flush()])


def load_replay(path: Path) -> Replay:
    """Raises FileError."""
    try:
        with path.open("rb") as file:
            heading, packed = file.readline(40), file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise FileError(f"{path}: {error.strerror}") from error
    if not (version := re.fullmatch(MAGIC + rb"(\d+)\n", heading)):
        raise FileError(f"{path}: not a Tandem replay")
    if not 1 <= int(version[1]) <= FORMAT:
        raise FileError(f"{path}: replay format {int(version[1])} needs a newer version of Tandem")
    if len(packed) > MAX_FILE_BYTES:
        raise FileError(f"{path}: larger than the limit of {MAX_FILE_BYTES // 10**6} MB")
    stream = zlib.decompressobj()
    try:
        content = stream.decompress(packed, MAX_UNPACKED_BYTES)
        if stream.unconsumed_tail:
            raise FileError(f"{path}: unpacks to more than the limit of {MAX_UNPACKED_BYTES // 10**6} MB")
        if not stream.eof or stream.unused_data:
            raise DamagedReplayError(f"{path}: the replay is cut short or damaged")
        return _upgraded(msgspec.msgpack.decode(content, type=Replay))
    except (zlib.error, msgspec.DecodeError, UnicodeDecodeError) as error:
        raise DamagedReplayError(f"{path}: the replay is damaged or was edited ({str(error)[:100]!a})") from error


def _upgraded(replay: Replay) -> Replay:
    return replace(replay, cameras=tuple(range(replay.players)), players=None) if replay.players else replay


def _embed(source: Source) -> EmbeddedFile:
    """As it is, since reading a long track again would hold up a frame. `encode` leaves out what is private."""
    return EmbeddedFile(name=source.name, text=source.text)


@lru_cache(maxsize=1)
def _shared_track(track: EmbeddedFile) -> EmbeddedFile:
    """Written afresh, so that no comment, unused column, map coordinate or file name goes with it."""
    text = shared_track_text(parse_track(Source(track.name, track.text))[0])
    check_complexity(Source("the track", text))
    return EmbeddedFile(name="track.toml", text=text)


def _shared_car(car: EmbeddedFile) -> EmbeddedFile:
    return EmbeddedFile(name="car.toml", text=shared_car_text(Source(car.name, car.text)))
