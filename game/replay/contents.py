"""What a replay holds, and its limits. See docs/formats.md."""

import dataclasses
import itertools
from collections.abc import Sequence
from typing import Annotated

import msgspec
import numpy as np

from game.checks.evidence import BARE_WINDOW_BYTES
from game.drivers.skill import Skill
from game.race.config import MAX_CARS, MAX_LAPS, MAX_PLAYERS, DamageMode, RaceConfig
from game.race.entrant import Entrant
from game.race.field import SlotChange
from game.race.laps import lap_times
from game.race.modes import COUNTDOWN, MODES, TIME_ATTACK, TIME_TRIAL, EliminationMode, Mode, ModeName
from game.race.penalties import Offence, marked_laps
from input.controls import MAX_OFF_BITS
from models.cars.setup import STOCK, Setup
from models.cars.spec import MAX_CAR_BYTES, Car, Livery, parse_car
from models.catalogue import build_track
from models.formats.files import (
    MAX_BYTES,
    Colour,
    FileError,
    Source,
    Table,
    Title,
    between,
)
from models.geometry.mesh import Array
from models.towns.file import MAX_TOWN_BYTES, is_town
from models.tracks.circuit import Circuit
from models.tracks.reading import TABLE_SUFFIXES
from models.tracks.track import Track
from physics.settings import DT, TICK_RATE

from .damage import FRAME_COLUMNS, MAX_CHANGES, MAX_FRAMES, DamageChange
from .evidence import CHANGE_COLUMNS
from .packing import unpack
from .props import COLUMNS as PROP_COLUMNS
from .recording import CHANNELS, CONTROL_COLUMNS, MAX_MINUTES, POSE_EVERY, max_ticks

# Raise it with any change to what the same controls do. Lap times belong to one version, so this retires them all.
PHYSICS_VERSION = 3
MAX_SLOT_CHANGES = 1000
MAX_TIMES = 10_000  # splits of one car, and likewise offences
MAX_MILLISECONDS = 10**8  # since the start
MAX_TRACK_TEXT = MAX_BYTES + 3_000_000  # a track that is written afresh may gain spaces, up to 90 for each point
MAX_TABLE_TEXT = 40_000_000  # up to release 0.3.0, a replay on a centre line held its whole table
# These channels change smoothly, so they are stored as accelerations, which are small.
SMOOTH = np.array([name in ("x", "y", "z", "qw", "qz", "distance") for name in CHANNELS])

CarIndex = Annotated[int, between(0, MAX_CARS - 1)]
Tick = Annotated[int, between(0, MAX_MINUTES * 60 * TICK_RATE)]


class EmbeddedFile(Table, frozen=True):
    name: Annotated[str, msgspec.Meta(max_length=255)]
    text: str


def _max_text_length(track: EmbeddedFile) -> int:
    if is_town(Source(track.name, track.text)):
        return MAX_TOWN_BYTES
    return MAX_TABLE_TEXT if track.name.lower().endswith(TABLE_SUFFIXES) else MAX_TRACK_TEXT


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
    traffic: bool = False  # It is one of a town's own cars.

    def entrant(self, cars: Sequence[Car]) -> Entrant:
        car = dataclasses.replace(cars[self.car], livery=self.livery)
        return Entrant(
            self.name,
            car,
            self.paint,
            self.slot,
            self.skill,
            self.assists_off,
            setup=self.setup,
            remote=self.remote,
            traffic=self.traffic,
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
    windows: bytes = b""  # of evidence, as are the changes
    window_changes: bytes = b""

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
            or len(self.windows) % BARE_WINDOW_BYTES
            or len(self.window_changes) % (4 * CHANGE_COLUMNS)
            or any(change.slot >= self.slots for change in self.damage_changes)
            or max(*self.cameras, (self.players or 1) - 1) >= len(self.drivers)
            or any(
                driver.car >= len(self.cars) or driver.splits != sorted(set(driver.splits)) for driver in self.everyone
            )
            or any(driver.traffic and not driver.skill for driver in self.drivers)
            or any(driver.traffic for driver in self.everyone[len(self.drivers) :])
            or any(len(driver.controls) % (4 * CONTROL_COLUMNS) for driver in self.everyone)
            or any(len(driver.controls) > 4 * CONTROL_COLUMNS * self.last_tick for driver in self.everyone)
            or not self._slot_changes_are_possible()
            or (not self.online and (self.countdown < 0 or any(driver.remote for driver in self.everyone)))
        ):
            raise ValueError("its parts do not match")
        if len(self.track.text) > _max_text_length(self.track) or any(
            len(car.text) > MAX_CAR_BYTES for car in self.cars
        ):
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

    def ghost_lap(self) -> int | None:
        """The featured car's best lap, from 0, among those whose poses it holds. One with no offence comes first."""
        driver = self.drivers[self.cameras[0]]
        times, marked = lap_times(driver.splits), marked_laps(driver.offences)
        first_pose = (self.first_tick - self.countdown) * DT
        starts = itertools.accumulate(times, initial=0)
        whole = [lap for lap, start in zip(range(len(times)), starts, strict=False) if start / 1000 >= first_pose]
        return min(whole, key=lambda lap: (lap in marked, times[lap]), default=None)

    def config(self, track: Track | None = None) -> RaceConfig:
        """On its own track, or on `track` if the caller already has it. Raises FileError."""
        cars = self._parsed_cars()
        source = Source("".join(filter(str.isprintable, self.track.name)), self.track.text)
        config = RaceConfig(
            track or (build_track(source) if is_town(source) else Circuit(source)),
            [driver.entrant(cars) for driver in self.drivers],
            self._mode(),
            self.laps,
            self.countdown,
            spare_slots=self.spare_slots,
            damage=self.damage,
            traffic=any(driver.traffic for driver in self.drivers),
        )
        try:
            if config.slots != self.slots:
                raise ValueError("it has traffic where there can be none")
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
