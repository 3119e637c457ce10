"""Best laps, their ghosts, and best scores. They belong to the content of a track and a car, not to file names."""

from collections.abc import Callable
from datetime import date, datetime
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from game.replay.file import SUFFIX, encode, load_replay, make_replay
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


class RecordBook(Versioned, frozen=True, kw_only=True):
    records: dict[str, Record] = {}  # noqa: RUF012 (msgspec copies it)


def pairing(track: Track, car: Car) -> str:
    return f"{track.digest}-{car.digest}"


class Records:
    def __init__(self, storage: Storage) -> None:
        self._storage = storage
        self._book = Document(storage, storage.data / "records.json", RecordBook)
        self.replay_folder, self._ghost_folder = storage.replays, storage.ghosts

    @property
    def all(self) -> dict[str, Record]:
        return self._book.value.records

    def get(self, track: Track, car: Car) -> Record:
        return self.all.get(pairing(track, car)) or Record(track.name, car.name)

    def offer_lap(self, track: Track, car: Car, milliseconds: int) -> bool:
        """Returns whether it is a record."""
        today = date.today()
        return self._improve(
            track,
            car,
            lambda old: old if 0 < old.lap_ms <= milliseconds else replace(old, lap_ms=milliseconds, lap_date=today),
        )

    def offer_score(self, track: Track, car: Car, score: int) -> bool:
        return self._improve(track, car, lambda old: replace(old, score=max(old.score, score)))

    def _improve(self, track: Track, car: Car, better: Callable[[Record], Record]) -> bool:
        key, current, blank = pairing(track, car), self.get(track, car), Record(track.name, car.name)
        if better(current) == current:
            return False
        self._book.change(
            lambda book: replace(book, records=book.records | {key: better(book.records.get(key, blank))})
        )
        return True

    def ghost_files(self, key: str) -> list[Path]:
        """The fastest first. Each has its time in its name, so a slower one can never replace a faster."""
        return sorted(path for path in self._ghost_folder.glob(f"*{SUFFIX}") if path.name.startswith(f"{key}-"))

    def find_ghost(self, track: Track, car: Car, deliver: Callable[[Ghost], None]) -> None:
        """`deliver` is called on the saving thread, if there is one to read."""

        def find() -> None:
            for path in self.ghost_files(pairing(track, car)):
                if ghost := self._read_ghost(path, track):
                    return deliver(ghost)
            return None

        self._storage.in_background("the ghost", find)

    def _read_ghost(self, path: Path, track: Track) -> Ghost | None:
        try:
            replay = load_replay(path)
            return Ghost(Playback(replay, replay.config(track)))
        except (FileError, ValueError) as error:
            self._storage.notices.append(f"A ghost cannot be read, and is kept as it is: {error}")
            return None

    def keep_ghost(self, recording: Recording, lap: int, deliver: Callable[[Ghost], None]) -> None:
        config, rest = recording.config, self._storage.rest

        def keep() -> None:
            replay = make_replay(recording, lap, rest)
            rest()
            ghost = Ghost(Playback(replay, config))
            key = pairing(config.track, ghost.entrant.car)
            deliver(ghost)
            path = self._ghost_folder / f"{key}-{round(1000 * ghost.lap_time):08d}{SUFFIX}"
            if not path.exists():
                write_atomically(path, encode(replay, rest))
            for slower in self.ghost_files(key):
                rest()
                if slower.name > path.name and self._read_ghost(slower, config.track):
                    slower.unlink(missing_ok=True)

        self._storage.in_background("the ghost", keep)

    def save_replay(self, recording: Recording, lap: int | None = None) -> None:
        """Of the whole run so far, or of one lap."""
        config = recording.config

        def save() -> None:
            title = "".join(letter if letter.isalnum() else "-" for letter in config.track.name.lower())
            stem = f"{datetime.now():%Y-%m-%d-%H%M%S}-{title}-{config.rules.mode if lap is None else 'lap'}"
            path = self.replay_folder / f"{stem}{SUFFIX}"
            while path.exists():
                path = path.with_stem(path.stem + "+")
            rest = self._storage.rest
            write_atomically(path, encode(make_replay(recording, lap, rest), rest))
            self._storage.notices.append(f"Saved {path}")

        self._storage.in_background("the replay", save)
