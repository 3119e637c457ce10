"""The replay file: a line of text, then one zlib stream of MessagePack. See docs/formats.md."""

import dataclasses
import itertools
import re
import zlib
from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Annotated

import msgspec
import numpy as np
from msgspec.structs import replace

from game.drivers.skill import Skill
from game.drivers.version import DRIVERS_VERSION
from game.race.config import MAX_CARS, MAX_LAPS, MAX_PLAYERS, DamageMode, RaceConfig
from game.race.entrant import Entrant
from game.race.field import SlotChange
from game.race.laps import SECTORS
from game.race.modes import COUNTDOWN, MODES, ROLLING_START, TIME_ATTACK, TIME_TRIAL, EliminationMode, Mode, ModeName
from game.race.penalties import Offence
from input.controls import MAX_OFF_BITS
from models.cars.setup import STOCK, Setup
from models.cars.spec import MAX_CAR_BYTES, Car, Livery, parse_car, shared_car_text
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

from .damage import FRAME_COLUMNS, MAX_CHANGES, MAX_FRAMES, DamageChange
from .fingerprint import this_platform
from .packing import pack, unpack
from .props import COLUMNS as PROP_COLUMNS
from .props import pack_props
from .recording import CHANNELS, CONTROL_COLUMNS, MAX_MINUTES, POSE_EVERY, Recording, max_ticks

FORMAT = 3
# Raise it with any change to what the same controls do. Lap times belong to one version, so this retires them all.
PHYSICS_VERSION = 3
SUFFIX = ".tandem"
MAGIC = b"Tandem replay "
MAX_FILE_BYTES = 60_000_000
MAX_UNPACKED_BYTES = 200_000_000
MAX_SLOT_CHANGES = 1000
MAX_TIMES = 10_000  # splits of one car, and likewise offences
MAX_MILLISECONDS = 10**8  # since the start
MAX_TRACK_TEXT = MAX_BYTES + 3_000_000  # a track that is written afresh may gain spaces, up to 90 for each point
MAX_TABLE_TEXT = 40_000_000  # up to release 0.3.0, a replay on a centre line held its whole table
CHUNK_BYTES = 32_768  # compressed at a time
# These channels change smoothly, so they are stored as accelerations, which are small.
SMOOTH = np.array([name in ("x", "y", "z", "qw", "qz", "distance") for name in CHANNELS])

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
    slot: CarIndex  # on the grid
    skill: Skill | None
    splits: Annotated[list[Annotated[int, between(0, MAX_MILLISECONDS)]], msgspec.Meta(max_length=MAX_TIMES)]  # ms
    offences: Annotated[tuple[Offence, ...], msgspec.Meta(max_length=MAX_TIMES)] = ()
    controls: bytes = b""  # a person's
    assists_off: Annotated[int, between(0, MAX_OFF_BITS)] = 0  # a computer driver's
    setup: Setup = STOCK
    livery: Livery = "factory"
    remote: bool = False  # It was driven on another machine.

    def entrant(self, cars: Sequence[Car]) -> Entrant:
        car = dataclasses.replace(cars[self.car], livery=self.livery)
        return Entrant(
            self.name, car, self.paint, self.slot, self.skill, self.assists_off, setup=self.setup, remote=self.remote
        )

    def control_changes(self) -> Array:
        """Rows of a tick, then Controls in CONTROL_STEPS."""
        return unpack(self.controls, CONTROL_COLUMNS)


class ReplaySlotChange(Table, frozen=True):
    tick: Tick
    slot: CarIndex  # in the race
    driver: ReplayEntrant | None  # who joins; None when the car there leaves


class Replay(Table, frozen=True, kw_only=True):
    physics: int
    drivers_version: int = 1
    platform: Annotated[str, msgspec.Meta(max_length=120, pattern=r"^[ -~]*\Z")]
    track: EmbeddedFile
    cars: Annotated[list[EmbeddedFile], msgspec.Meta(min_length=1, max_length=MAX_CARS)]
    mode: ModeName
    laps: Annotated[int, between(1, MAX_LAPS)] | None
    online: bool = False  # An online time trial is a time attack.
    # It is negative for someone who came to watch an online race that was under way.
    countdown: Annotated[int, between(-MAX_MILLISECONDS * TICK_RATE // 1000, COUNTDOWN)]
    cameras: Annotated[tuple[CarIndex, ...], msgspec.Meta(min_length=1, max_length=MAX_PLAYERS)] = (0,)
    """The cars that were watched. The first is the featured one."""
    players: Annotated[int, between(1, MAX_PLAYERS)] | None = None  # format 1's way to say that: the first so many
    drivers: Annotated[list[ReplayEntrant], msgspec.Meta(min_length=1, max_length=MAX_CARS)]  # at the start
    spare_slots: CarIndex = 0
    slot_changes: Annotated[tuple[ReplaySlotChange, ...], msgspec.Meta(max_length=MAX_SLOT_CHANGES)] = ()
    first_tick: Tick  # of the poses; the controls always start at 0
    last_tick: Tick
    poses: bytes
    props: bytes = b""
    rewinds: Annotated[tuple[Tick, ...], msgspec.Meta(max_length=100_000)] = ()
    eliminate_every: Annotated[int, between(0, 3600)] = 0  # s; 0 unless it is an elimination race
    damage: DamageMode = "off"  # as it was in formats 1 and 2
    damage_changes: Annotated[tuple[DamageChange, ...], msgspec.Meta(max_length=MAX_CHANGES + MAX_CARS)] = ()
    debris: Annotated[bytes, msgspec.Meta(max_length=4 * FRAME_COLUMNS * MAX_FRAMES)] = b""

    def __post_init__(self) -> None:
        count, odd = divmod(self.last_tick - self.first_tick, POSE_EVERY)
        if (
            odd
            or count < 1
            or self.first_tick % POSE_EVERY
            or self.slots > MAX_CARS
            or self.last_tick > max_ticks(self.slots)
            or len(self.poses) != 4 * len(CHANNELS) * self.slots * (count + 1)
            or len(self.props) % (4 * PROP_COLUMNS)
            or len(self.debris) % (4 * FRAME_COLUMNS)
            or any(change.slot >= self.slots for change in self.damage_changes)
            or max(*self.cameras, (self.players or 1) - 1) >= len(self.drivers)
            or any(
                driver.car >= len(self.cars) or driver.splits != sorted(set(driver.splits)) for driver in self.everyone
            )
            or any(len(driver.controls) % (4 * CONTROL_COLUMNS) for driver in self.everyone)
            or any(len(driver.controls) > 4 * CONTROL_COLUMNS * self.last_tick for driver in self.everyone)
            or not self._slot_changes_are_possible()
            or (not self.online and (self.countdown < 0 or any(driver.remote for driver in self.everyone)))
        ):
            raise ValueError("its parts do not match")
        longest = MAX_TABLE_TEXT if self.track.name.lower().endswith(TABLE_SUFFIXES) else MAX_TRACK_TEXT
        if len(self.track.text) > longest or any(len(car.text) > MAX_CAR_BYTES for car in self.cars):
            raise ValueError("its track or one of its cars is over the size limit")

    def _slot_changes_are_possible(self) -> bool:
        occupied = set(range(len(self.drivers)))
        previous_tick = 0
        for change in self.slot_changes:
            joining = change.driver is not None
            in_order = previous_tick <= change.tick < self.last_tick
            if not in_order or change.slot >= self.slots or joining == (change.slot in occupied):
                return False
            occupied ^= {change.slot}
            previous_tick = change.tick
        return True

    @property
    def slots(self) -> int:
        return len(self.drivers) + self.spare_slots

    @property
    def everyone(self) -> list[ReplayEntrant]:
        """By number: those who start, and then those who join."""
        return [*self.drivers, *(change.driver for change in self.slot_changes if change.driver)]

    def config(self, track: Track | None = None) -> RaceConfig:
        """On its own track, or on `track` if the caller already has it. Raises FileError."""
        cars = self._parsed_cars()
        name = "".join(filter(str.isprintable, self.track.name))
        config = RaceConfig(
            track or Circuit(Source(name, self.track.text)),
            [driver.entrant(cars) for driver in self.drivers],
            self._mode(),
            self.laps,
            self.countdown,
            spare_slots=self.spare_slots,
            damage=self.damage,
        )
        try:
            for latecomer in self.everyone[len(self.drivers) :]:
                config.check_joining(latecomer.slot)
        except ValueError as error:
            raise FileError(f"the replay is damaged or was edited: {error}") from error
        return config

    def _mode(self) -> Mode:
        if self.eliminate_every:
            return EliminationMode(self.eliminate_every)
        return TIME_ATTACK if self.online and self.mode == TIME_TRIAL.name else MODES[self.mode]

    def all_slot_changes(self) -> list[SlotChange]:
        """Raises FileError."""
        cars = self._parsed_cars() if self.slot_changes else []
        return [
            SlotChange(change.tick, change.slot, change.driver.entrant(cars) if change.driver else None)
            for change in self.slot_changes
        ]

    def _parsed_cars(self) -> list[Car]:
        return [parse_car(Source("the replay's car", car.text)) for car in self.cars]

    def pose_array(self) -> Array:
        """(samples, slots, CHANNELS)"""
        steps = unpack(self.poses, self.slots * len(CHANNELS)).reshape(-1, self.slots, len(CHANNELS))
        steps[..., SMOOTH] = steps[..., SMOOTH].cumsum(axis=0, dtype=np.int32)
        return np.multiply(steps, np.array(list(CHANNELS.values()), np.float32), dtype=np.float32)


def make_replay(recording: Recording, lap: int | None = None, rest: Rest = never_rest) -> Replay:
    """A replay of all that is recorded so far or, given a `lap` (from 0), with poses for only that lap."""
    config = recording.config
    first, last = 0, recording.ticks
    if lap is not None:
        start, end = [0, *recording.splits[recording.featured][SECTORS - 1 :: SECTORS]][lap : lap + 2]
        first, last = (config.countdown + milliseconds * TICK_RATE // 1000 for milliseconds in (start, end))
        first = max(0, first - ROLLING_START)  # so that its ghost can come up to the line too
        first, last = first - first % POSE_EVERY, min(recording.ticks, last - last % POSE_EVERY + 2 * POSE_EVERY)
    # A sector is noticed a few ticks after it ends, so one that ends in the last moment is left out.
    latest = (last - config.countdown - POSE_EVERY // 2) * 1000 / TICK_RATE
    slot_changes = [change for change in recording.slot_changes if change.tick < last]
    entrants = dict(enumerate([*config.entrants, *(change.entrant for change in slot_changes if change.entrant)]))
    if recording.online:
        entrants, slot_changes = _those_that_fit(config.entrants, slot_changes)
    sources = list(dict.fromkeys(entrant.car.source for entrant in entrants.values()))
    drivers = []
    for index, entrant in entrants.items():
        recorded = recording.changes[index][:] if index in recording.changes else []
        changes = np.array(recorded, np.int32).reshape(-1, CONTROL_COLUMNS)
        drivers.append(
            ReplayEntrant(
                name=entrant.name,
                car=sources.index(entrant.car.source),
                paint=entrant.paint,
                slot=entrant.grid_slot,
                skill=entrant.skill,
                # A remote car's are whatever the server said.
                splits=sorted({split for split in recording.splits[index][:MAX_TIMES] if split <= latest}),
                offences=tuple(offence for offence in recording.offences[index][:MAX_TIMES] if offence.time <= latest),
                controls=pack(changes[changes[:, 0] < last]),
                assists_off=entrant.assists_off,
                setup=entrant.setup,
                livery=entrant.car.livery,
                remote=entrant.remote,
            )
        )
    latecomers = iter(drivers[len(config.entrants) :])
    damage = recording.damage.until(last)
    return Replay(
        physics=PHYSICS_VERSION,
        drivers_version=DRIVERS_VERSION,
        platform=this_platform(),
        track=_embed(config.track.source),
        cars=[_embed(source) for source in sources],
        mode=config.mode.name,
        laps=config.laps,
        online=recording.online,
        countdown=config.countdown,
        cameras=tuple(recording.cameras),
        drivers=drivers[: len(config.entrants)],
        spare_slots=config.spare_slots,
        slot_changes=tuple(
            ReplaySlotChange(change.tick, change.slot, next(latecomers) if change.entrant else None)
            for change in slot_changes
        ),
        first_tick=first,
        last_tick=last,
        poses=pack_poses(recording, first, last, rest),
        props=pack_props(recording.props[:], last // POSE_EVERY),
        rewinds=tuple(tick for tick in recording.rewinds if tick < last),
        eliminate_every=config.mode.interval if isinstance(config.mode, EliminationMode) else 0,
        damage=config.damage,
        damage_changes=tuple(damage.changes),
        debris=damage.packed_frames(first),
    )


def _those_that_fit(
    starters: Sequence[Entrant], changes: Sequence[SlotChange]
) -> tuple[dict[int, Entrant], list[SlotChange]]:
    """The entrants by number, and their changes. One who joins past the format's limits is left out."""
    entrants = dict(enumerate(starters))
    cars = {entrant.car.source for entrant in starters}
    occupied = set(entrants)
    numbers = itertools.count(len(starters))
    kept = []
    for change in changes:
        if change.entrant:
            number, car = next(numbers), change.entrant.car.source
            # Each entrant takes two changes: one to join, and one to leave.
            if 2 * (len(entrants) + 1) > MAX_SLOT_CHANGES or len(cars | {car}) > MAX_CARS:
                continue
            entrants[number] = change.entrant
            cars.add(car)
        elif change.slot not in occupied:
            continue
        occupied ^= {change.slot}
        kept.append(change)
    return entrants, kept


def pack_poses(recording: Recording, first_tick: int, last_tick: int, rest: Rest = never_rest) -> bytes:
    cars = recording.config.slots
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
