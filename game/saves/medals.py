"""Medal times, from real autopilot laps. They are driven in another process, so they never cost a frame."""

import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path
from typing import Self

from msgspec.structs import replace

from game.race.ai.skill import AUTOPILOT
from game.race.config import Entrant, RaceConfig
from game.race.laps import lap_times
from game.race.race import SLOWEST_PACE, Race
from game.race.rules import TIME_TRIAL
from models.cars.spec import Car, parse_car
from models.formats.files import Source
from models.tracks.circuit import Circuit
from models.tracks.track import Track

from .document import Document
from .json_file import Versioned
from .records import pairing
from .storage import Storage

MEDALS = {"gold": 1.03, "silver": 1.11, "bronze": 1.24}  # times the autopilot's flying lap


class AutopilotLaps(Versioned, frozen=True, kw_only=True):
    seconds: dict[str, float] = {}  # noqa: RUF012 (msgspec copies it)

    def merged(self, later: Self) -> Self:
        return replace(self, seconds=later.seconds | self.seconds)


def medal_won(times: dict[str, float], lap: float) -> str | None:
    return next((medal for medal, limit in times.items() if 0 < lap <= limit), None)


class Medals:
    def __init__(self, storage: Storage) -> None:
        self._laps = Document(storage, storage.cache / "medals.json", AutopilotLaps)
        self._worker = ThreadPoolExecutor(1, "medals")
        self._wanted: str | None = None
        self._process: subprocess.Popen[str] | None = None

    @property
    def autopilot_laps(self) -> dict[str, float]:
        """Seconds, for every version of the physics."""
        return self._laps.value.seconds

    def known(self, key: str) -> dict[str, float]:
        """Gold first; empty if not driven yet."""
        lap = self.autopilot_laps.get(key)
        return {medal: round(lap * factor, 1) for medal, factor in MEDALS.items()} if lap else {}

    def times(self, track: Track, car: Car) -> dict[str, float]:
        """Like `known`, and sets about finding them."""
        key = pairing(track, car)
        if not (times := self.known(key)) and key != self._wanted:
            self._wanted = key
            self._abandon()
            self._worker.submit(self._drive, key, json.dumps([track.source, car.source]))
        return times

    def _drive(self, key: str, request: str) -> None:
        if key != self._wanted:
            return
        home = Path(__file__).parents[2]
        pipe, nowhere = subprocess.PIPE, subprocess.DEVNULL
        with subprocess.Popen(
            [sys.executable, "-m", __name__],
            cwd=home,
            stdin=pipe,
            stdout=pipe,
            stderr=nowhere,
            text=True,
            creationflags=getattr(subprocess, "IDLE_PRIORITY_CLASS", 0),
        ) as process:
            self._process = process
            if sys.platform != "win32":
                with suppress(OSError):  # it may have ended already
                    os.setpriority(os.PRIO_PROCESS, process.pid, 19)
            if key != self._wanted:
                process.kill()
            answer = process.communicate(request)[0]
        if process.returncode == 0:
            found = {key: float(answer)}
            self._laps.change(lambda laps: replace(laps, seconds=laps.seconds | found))

    def _abandon(self) -> None:
        if self._process:
            self._process.kill()

    def close(self) -> None:
        self._wanted = None
        self._abandon()
        self._worker.shutdown()


def autopilot_lap(track: Track, car: Car) -> float:
    """Its best of two, or 0 if it cannot get round."""
    config = RaceConfig(track, [Entrant("Autopilot", car, car.body.paint, skill=AUTOPILOT)], TIME_TRIAL, laps=2)
    with closing(Race(config)) as race:
        (racer,) = race.racers
        while not racer.finish and race.time < 2 * track.length / SLOWEST_PACE:
            race.tick()
    return min(lap_times(racer.splits), default=0) / 1000


if __name__ == "__main__":
    track_source, car_source = (Source(*source) for source in json.load(sys.stdin))
    print(autopilot_lap(Circuit(track_source), parse_car(car_source)))
