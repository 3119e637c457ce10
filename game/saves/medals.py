"""Medal times, cached. The laps that set them are driven in another process, so they never cost a frame."""

import json
from functools import partial
from typing import Self

from msgspec.structs import replace

from game.background import BackgroundProcess
from game.medals.physics_2 import physics_2_times
from game.medals.times import MEDALS, built_in_times, medal_times
from models.cars.spec import Car
from models.tracks.track import Track

from .document import Document
from .json_file import Versioned
from .physics_1 import earned_medal
from .records import Record, physics_of, record_key
from .storage import Storage

AWAITED_NICENESS = 5  # so that the laps get on even while drawing keeps every core busy


class MedalCache(Versioned, frozen=True, kw_only=True):
    seconds: dict[str, float] = {}  # noqa: RUF012 (msgspec copies it)

    def merged(self, later: Self) -> Self:
        return replace(self, seconds=later.seconds | self.seconds)


def medal_won(times: dict[str, float], lap: float) -> str | None:
    return next((medal for medal, limit in times.items() if 0 < lap <= limit), None)


class Medals:
    def __init__(self, storage: Storage) -> None:
        self._cache = Document(storage, storage.cache / "medals.json", MedalCache)
        self._background = BackgroundProcess(medal_times.__module__)
        self._awaited = BackgroundProcess(medal_times.__module__, AWAITED_NICENESS)

    @property
    def seconds(self) -> dict[str, float]:
        """Medal times, keyed "<record key>-<medal>". A cache from physics version 1 holds the autopilot's laps."""
        return self._cache.value.seconds

    def known(self, key: str) -> dict[str, float]:
        """The times for a record key, the best medal first. It is empty if the laps have not been driven yet."""
        built_in = physics_2_times() if physics_of(key) == 2 else built_in_times()
        if key in built_in:
            return built_in[key]
        times = {medal: self.seconds.get(f"{key}-{medal}", 0.0) for medal in MEDALS}
        return times if all(times.values()) else {}

    def won(self, key: str, record: Record) -> str:
        """The record's medal, or "", by the times of its own physics. Where those are gone, it is the stored one."""
        if physics_of(key) == 1:
            return earned_medal(key, record.lap_ms, self.seconds) or record.medal
        return medal_won(self.known(key), record.lap_ms / 1000) or record.medal

    def times(self, track: Track, car: Car, is_awaited: bool = False) -> dict[str, float]:
        """Like `known`, but starts driving the laps in the background if the times are missing.

        With `is_awaited` they get more of the processor, until `stop_waiting`. That is for a menu, never for a drive.
        """
        key = record_key(track, car)
        if not (times := self.known(key)):
            process = self._awaited if is_awaited else self._background
            process.ask((track.source, car.source), partial(self._store, key))
        return times

    def stop_waiting(self) -> None:
        self._awaited.abandon()

    def _store(self, key: str, answer: str) -> None:
        found = {f"{key}-{medal}": seconds for medal, seconds in json.loads(answer).items()}
        self._cache.change(lambda cache: replace(cache, seconds=cache.seconds | found))

    def close(self) -> None:
        self._background.close()
        self._awaited.close()
