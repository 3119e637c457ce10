"""Best laps, their ghosts, and best scores.

They belong to the content of a track and a car, not to file names, and to one version of the physics.
"""

import re
from collections.abc import Callable
from contextlib import suppress
from copy import copy
from datetime import date
from functools import cache
from pathlib import Path
from typing import Annotated, Self

from msgspec import Meta, Struct
from msgspec.structs import replace

from game.race.modes import FREE_DRIVE, DeliveriesMode, Mode
from game.replay.contents import PHYSICS_VERSION
from game.replay.file import SUFFIX, encode, load_run
from game.replay.kept_towns import kept_town_path, with_town_apart
from game.replay.making import make_replay
from game.replay.playback import Ghost, Playback
from game.replay.recording import Recording
from models.cars.spec import Car
from models.formats.files import FileError
from models.tracks.track import Track

from .document import Document
from .json_file import Versioned
from .storage import Storage, write_atomically

Count = Annotated[int, Meta(ge=0)]


class Record(Struct, frozen=True):
    track: str
    car: str
    lap_ms: Count = 0  # 0 for none
    lap_date: date | None = None
    score: Count = 0
    delivery_score: Count = 0
    medal: str = ""  # as of the last time that the game was opened or closed; see `Medals.won`

    def merged(self, other: "Record") -> "Record":
        """Keeps the better lap and the better scores of the two."""
        faster = other if other.lap_ms and not 0 < self.lap_ms <= other.lap_ms else self
        return replace(
            faster,
            score=max(self.score, other.score),
            delivery_score=max(self.delivery_score, other.delivery_score),
            medal=faster.medal or self.medal or other.medal,
        )


MedalOf = Callable[[str, Record], str]
"""Given a record's key and the record, gives its medal, or "" for none."""


class RecordBook(Versioned, frozen=True, kw_only=True):
    format: int = 2  # format 1 held only physics 1, whose keys are the same here
    records: dict[str, Record] = {}  # noqa: RUF012 (msgspec copies it)
    """By `record_key`."""

    def merged(self, later: Self) -> Self:
        best = {key: self.records.get(key, record).merged(record) for key, record in later.records.items()}
        return replace(self, records=self.records | best)

    def with_medals(self, medal_of: MedalOf) -> Self:
        awarded = {key: replace(record, medal=medal_of(key, record)) for key, record in self.records.items()}
        return replace(self, records=awarded)


def record_key(track: Track, car: Car) -> str:
    """The key of a record, its ghosts and its medal times."""
    return key_of_digests(track.digest, car.digest)


def key_of_digests(track: str, car: str) -> str:
    return f"{track}-{car}-v{PHYSICS_VERSION}"


def physics_of(key: str) -> int:
    """The physics version in a record's key. Keys from version 1 have no version in them."""
    named = re.search(r"-v([0-9]{1,9})$", key)
    return int(named[1]) if named else 1


def ghost_ms(path: Path) -> int:
    """The lap time of one of `Records.ghost_files`."""
    return int(path.stem.rpartition("-")[2])


def is_solo_ghost(path: Path) -> bool:
    """Whether the file can be read, and its lap was driven with no other car on the road."""
    try:
        return load_run(path).slots == 1
    except FileError:
        return False


class Records:
    def __init__(self, storage: Storage) -> None:
        self._storage = storage
        self._book = Document(storage, storage.data / "records.json", RecordBook)
        self.replay_folder = storage.replays
        self._ghost_folder = storage.ghosts
        self._reported: set[Path] = set()  # unreadable ghosts that the player has been told about

    @property
    def all(self) -> dict[str, Record]:
        """The records of every version of the physics, by key."""
        return self._book.value.records

    def get(self, track: Track, car: Car) -> Record:
        return self.all.get(record_key(track, car)) or Record(track.name, car.name)

    def keep_medals(self, medal_of: MedalOf) -> None:
        """Writes each record's medal into it, since a later physics cannot drive the laps that set the medal times."""
        if self._book.value.with_medals(medal_of) != self._book.value:
            self._book.change(lambda book: book.with_medals(medal_of))

    def offer_lap(self, track: Track, car: Car, milliseconds: int) -> bool:
        """Saves the lap if it is a record, and returns whether it is."""
        today = date.today()
        return self._improve(
            track,
            car,
            lambda old: old if 0 < old.lap_ms <= milliseconds else replace(old, lap_ms=milliseconds, lap_date=today),
        )

    def best_score(self, track: Track, car: Car, mode: Mode) -> int:
        record = self.get(track, car)
        return record.delivery_score if isinstance(mode, DeliveriesMode) else record.score

    def offer_score(self, track: Track, car: Car, score: int, mode: Mode = FREE_DRIVE) -> bool:
        """Saves the score if it is a record, and returns whether it is."""
        if isinstance(mode, DeliveriesMode):
            return self._improve(track, car, lambda old: replace(old, delivery_score=max(old.delivery_score, score)))
        return self._improve(track, car, lambda old: replace(old, score=max(old.score, score)))

    def _improve(self, track: Track, car: Car, better: Callable[[Record], Record]) -> bool:
        key = record_key(track, car)
        current = self.get(track, car)
        blank = Record(track.name, car.name)
        if better(current) == current:
            return False
        self._book.change(
            lambda book: replace(book, records=book.records | {key: better(book.records.get(key, blank))})
        )
        return True

    def ghost_files(self, key: str) -> list[Path]:
        """The ghosts of a record, the fastest first. A file's name has its time, so a slower lap never replaces it."""
        name = re.compile(rf"{re.escape(key)}-[0-9]{{8}}")
        return sorted(path for path in self._ghost_folder.glob(f"*{SUFFIX}") if name.fullmatch(path.stem))

    def watchable_ghost(self, key: str) -> Path | None:
        """The fastest ghost file that can be read."""
        for path in self.ghost_files(key):
            with suppress(FileError):
                load_run(path)
                return path
        return None

    def find_ghost(self, track: Track, car: Car, deliver: Callable[[Ghost], None]) -> None:
        """Calls `deliver` on the saving thread with the fastest ghost that can be read, if there is one."""

        def find() -> None:
            if ghost := self.best_ghost(track, car):
                deliver(ghost)

        self._storage.in_background("the ghost", find)

    def best_ghost(self, track: Track, car: Car) -> Ghost | None:
        """The fastest ghost that can be read. It reads files, so keep it off the main task."""
        ghosts = (self._read_ghost(path, track) for path in self.ghost_files(record_key(track, car)))
        return next(filter(None, ghosts), None)

    def _read_ghost(self, path: Path, track: Track) -> Ghost | None:
        try:
            replay = load_run(path)
            return Ghost(Playback(replay, replay.config(track)))
        except (FileError, ValueError) as error:
            if path not in self._reported:
                self._reported.add(path)
                self._storage.notices.append(f"A ghost cannot be read, and is kept as it is: {error}")
            return None

    def keep_ghost(self, recording: Recording, lap: int, deliver: Callable[[Ghost], None]) -> None:
        """Make that lap the ghost and `deliver` it, on the saving thread, unless a file holds one as fast.

        The best lap driven alone is kept beside a faster one from a race, which a leaderboard may be unable to check.
        """
        config = recording.config
        milliseconds = recording.whole_laps()[lap]
        pause_if_due = self._storage.pause_if_due
        key = record_key(config.track, config.entrants[recording.featured].car)

        def readable(path: Path) -> bool:
            pause_if_due()
            return self._read_ghost(path, config.track) is not None

        is_solo = config.slots == 1

        def makes_this_needless(file: Path) -> bool:
            return ghost_ms(file) <= milliseconds and readable(file) and (not is_solo or is_solo_ghost(file))

        def is_made_needless(file: Path) -> bool:
            return ghost_ms(file) > milliseconds and readable(file) and (is_solo or not is_solo_ghost(file))

        @cache  # so that retries on a full disk do not pack the ghost again
        def delivered_and_packed() -> tuple[bytes, bytes | None]:
            replay = make_replay(recording, lap, pause_if_due)
            pause_if_due()
            deliver(Ghost(Playback(replay, config)))
            ghost, town = with_town_apart(replay)
            return encode(ghost, pause_if_due), town

        def keep() -> None:
            files = self.ghost_files(key)
            if any(map(makes_this_needless, files)):
                return
            content, town = delivered_and_packed()
            path = self._ghost_folder / f"{key}-{milliseconds:08d}{SUFFIX}"
            if path in files:  # that file is unreadable or just as fast, and is never replaced
                return
            if town:
                self._keep_town(town)
            write_atomically(path, content)
            for file in filter(is_made_needless, files):
                file.unlink(missing_ok=True)

        self._storage.in_background("the ghost", keep)

    def _keep_town(self, data: bytes) -> None:
        """A copy that has been damaged is mended, and with it the earlier ghosts. Raises OSError."""
        path = kept_town_path(self._ghost_folder, data)
        if not (path.is_file() and path.read_bytes() == data):
            write_atomically(path, data)

    def save_replay(self, recording: Recording, lap: int | None = None) -> None:
        """Saves a replay of one lap, or of the whole run so far if `lap` is None."""
        config = recording.config
        recording = copy(recording)
        pause_if_due = self._storage.pause_if_due
        title = "".join(letter if letter.isalnum() else "-" for letter in config.track.name.lower())
        kind = config.mode.name if lap is None else "lap"
        ending = f"-{title}-{'online' if recording.online else kind}{SUFFIX}"
        packed = cache(lambda: encode(make_replay(recording, lap, pause_if_due), pause_if_due))
        self._storage.in_background("the replay", lambda: self._storage.save_new(self.replay_folder, ending, packed()))
