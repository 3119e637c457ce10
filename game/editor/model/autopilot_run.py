"""The autopilot's run over a track: its line, its speeds and where it failed. It runs in a `BackgroundProcess`."""

import json
import sys
from contextlib import closing
from typing import NamedTuple

import msgspec

from game.drivers.skill import AUTOPILOT
from game.race.entrant import Entrant
from game.race.headless import run
from game.race.race import Race
from game.race.time_trial import time_trial
from models.cars.spec import Car, parse_car
from models.formats.files import Source
from models.tracks.circuit import Circuit
from models.tracks.track import Track
from physics.saving import plain_vector
from physics.settings import TICK_RATE

from .faults import TrackFault

SAMPLE_TICKS = TICK_RATE // 10
SAME_PLACE = 60.0  # m along the road within which two failures count as one
MAX_RESETS = 3


class AutopilotRun(NamedTuple):
    seconds: float  # 0 if it did not finish
    trace: list[tuple[float, float, float, float]]  # x, y, z and m/s
    failures: list[TrackFault]


class _Observer:
    def __init__(self, race: Race) -> None:
        self._race = race
        self._racer = race.on_road[0]
        self.trace: list[tuple[float, float, float, float]] = []
        self.failures: list[TrackFault] = []
        self._failure_distances: list[float] = []
        self._remember()

    def sample(self) -> None:
        racer = self._racer
        if self._race.time > 0.0:
            self.trace.append((*plain_vector(racer.car.position), abs(racer.car.speed)))
        if racer.resets > self._resets:
            self._fail("The autopilot could not go on here.")
        elif racer.wall_hits > self._wall_hits:
            self._fail("The autopilot hit the barrier here.")
        self._remember()

    def _remember(self) -> None:
        """A failure is marked where the car was last on the course."""
        racer = self._racer
        self._resets, self._wall_hits = racer.resets, racer.wall_hits
        if racer.progress.on_course:
            self._place, self._distance = plain_vector(racer.car.position), racer.distance

    def _fail(self, message: str) -> None:
        if all(abs(self._distance - earlier) > SAME_PLACE for earlier in self._failure_distances):
            self.failures.append(TrackFault(message, self._place))
            self._failure_distances.append(self._distance)


def autopilot_run(track: Track, car: Car) -> AutopilotRun:
    with closing(Race(time_trial(track, Entrant("Autopilot", car, car.body.paint, skill=AUTOPILOT)))) as race:
        racer, observer = race.on_road[0], _Observer(race)
        run(race, until=lambda: racer.finish or racer.resets >= MAX_RESETS, watch=observer.sample, every=SAMPLE_TICKS)
    return AutopilotRun(racer.finish, observer.trace, observer.failures)


if __name__ == "__main__":
    track_source, car_source = msgspec.convert(json.load(sys.stdin), tuple[Source, Source])
    print(msgspec.json.encode(autopilot_run(Circuit(track_source), parse_car(car_source))).decode())
