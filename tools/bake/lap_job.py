"""Makes the practised line and the medal times of one road in one car."""

from math import inf
from pathlib import Path
from typing import NamedTuple

from game.drivers.practice import PractisedLine, line_key, using_lines
from game.drivers.skill import AUTOPILOT, FLAT_OUT
from game.medals.times import medals_from
from game.race.time_trial import Lap, drive_lap
from game.saves.records import record_key
from models.cars.spec import Car, load_car
from models.catalogue import load_track
from models.tracks.track import Track

from . import line_search
from .job import COMPUTER, LINES, MEDALS, BakeError, Tables
from .logbook import Logbook
from .search_lap import SearchLap, drive_line


class LoggedLap(NamedTuple):
    seconds: float | None  # None if it was given up on, since JSON has no infinity
    wall_hits: int
    resets: int
    off_road: float


class LapJob(NamedTuple):
    road: str  # a built-in name, or a path
    car: str

    @property
    def name(self) -> str:
        return f"{Path(self.road).stem} in {Path(self.car).stem}"

    def make(self, log: Logbook) -> Tables:
        track, car = load_track(self.road), load_car(self.car)
        assert track.route
        laps = _Laps(track, car, log)
        for first_guess in line_search.FIRST_GUESSES:
            found = line_search.search(len(track.route.apexes), laps.of_line, first_guess)
            if found and found.result.lap.seconds <= laps.by_autopilot(found.line).seconds:
                break
        else:
            raise BakeError("no line was found that is clean and as quick as the autopilot")
        line = found.line
        computer = laps.of_line(line, vital=True).lap, laps.by_autopilot(line)
        medals = medals_from(computer)
        return {LINES: {line_key(track, car): line}, MEDALS: {record_key(track, car): medals}}


class _Laps:
    """Every lap depends on the practised line, since the rolling start follows it."""

    def __init__(self, track: Track, car: Car, log: Logbook) -> None:
        self._track = track
        self._car = car
        self._log = log
        self._key = line_key(track, car)

    def of_line(self, line: PractisedLine, vital: bool = False) -> SearchLap:
        request = "search", self._key, line, FLAT_OUT
        return self._log.drive(COMPUTER, request, lambda: drive_line(self._track, self._car, line), SearchLap, vital)

    def by_autopilot(self, line: PractisedLine) -> Lap:
        def drive() -> LoggedLap:
            with using_lines({self._key: line}):
                lap = drive_lap(self._track, self._car, AUTOPILOT)
            seconds = lap.seconds if lap.seconds < inf else None
            return LoggedLap(seconds, lap.wall_hits, lap.resets, round(lap.off_road, 3))

        request = self._key, line, AUTOPILOT
        seconds, wall_hits, resets, off_road = self._log.drive(COMPUTER, request, drive, LoggedLap)
        return Lap(seconds or inf, wall_hits, resets, off_road)
