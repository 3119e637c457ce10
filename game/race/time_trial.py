"""One timed lap with no window, by a computer driver or a stand-in for a person. Medals are set by these."""

from collections.abc import Callable
from contextlib import closing
from math import inf
from typing import NamedTuple

from game.drivers.key_driver import CAUTIOUS, KeyDriver
from game.drivers.skill import Skill
from input.controls import Controls
from models.cars.spec import Car
from models.tracks.track import Route, Track

from .config import Entrant, RaceConfig
from .laps import lap_times
from .modes import TIME_TRIAL
from .race import SLOWEST_PACE, Race
from .racer import RoadRacer

Hands = Callable[[], Controls]
"""Called once for each tick."""
Person = Callable[[RoadRacer, Route], Hands]

KEY_PACES = (CAUTIOUS, 0.78, 0.85, 0.92)  # the best of these is the key driver at its best


def on_keys(pace: float = CAUTIOUS) -> Person:
    return lambda racer, route: KeyDriver(racer, route, pace).controls


class Lap(NamedTuple):
    seconds: float  # inf if it was given up on
    wall_hits: int
    resets: int
    off_road: float  # s with more than half of the car beyond the road and its kerbs

    @property
    def clean(self) -> bool:
        return not (self.wall_hits or self.resets or self.off_road)


def time_trial(track: Track, entrant: Entrant, rolling: bool = True) -> RaceConfig:
    return RaceConfig(track, [entrant], TIME_TRIAL, laps=1, countdown=TIME_TRIAL.countdown * rolling)


def drive_lap(
    track: Track, car: Car, driver: Person | Skill, rolling: bool = True, give_up: float | None = None
) -> Lap:
    """One lap of a time trial or, if not `rolling`, from rest as in `simulate`."""
    assert track.route
    give_up = give_up or track.length / SLOWEST_PACE
    entrant = Entrant("Tester", car, car.body.paint, skill=driver if isinstance(driver, Skill) else None)
    with closing(Race(time_trial(track, entrant, rolling))) as race:
        (racer,) = race.on_road
        while race.time < 0.0:
            race.tick()
        hands = None if isinstance(driver, Skill) else driver(racer, track.route)
        while not racer.finish and race.time < give_up:
            race.tick([hands()] if hands else ())
    return Lap(min(lap_times(racer.splits), default=inf) / 1000, racer.wall_hits, racer.resets, racer.off_road)


def best_on_keys(track: Track, car: Car) -> Person:
    """At the pace of its quickest clean lap."""
    laps = {pace: drive_lap(track, car, on_keys(pace)) for pace in KEY_PACES}
    return on_keys(min(laps, key=lambda pace: (not laps[pace].clean, laps[pace].seconds)))
