"""One timed lap with no window. Medals are set by these."""

from contextlib import closing
from math import inf
from typing import NamedTuple

from game.drivers.driver import MakeDriver
from game.drivers.key_driver import KEY_PACES, on_keys
from game.drivers.skill import Skill
from models.cars.spec import Car
from models.tracks.track import Track

from .config import RaceConfig
from .entrant import Entrant
from .headless import run
from .modes import TIME_TRIAL
from .penalties import counted_laps, total_penalty
from .race import Race


class Lap(NamedTuple):
    seconds: float  # with any penalty; inf if it was given up on
    wall_hits: int
    resets: int
    off_road: float  # s with more than half of the car beyond the road and its kerbs
    penalty: int = 0  # s for short cuts and wall rides

    @property
    def clean(self) -> bool:
        return not (self.wall_hits or self.resets or self.off_road)


def time_trial(track: Track, entrant: Entrant, rolling: bool = True) -> RaceConfig:
    return RaceConfig(track, [entrant], TIME_TRIAL, laps=1, countdown=TIME_TRIAL.countdown if rolling else 0)


def drive_lap(
    track: Track, car: Car, driver: MakeDriver | Skill, rolling: bool = True, give_up: float | None = None
) -> Lap:
    """One lap of a time trial or, if not `rolling`, from rest as in `simulate`. `give_up` is in s from the start."""
    entrant = Entrant("Tester", car, car.body.paint, skill=driver if isinstance(driver, Skill) else None)
    with closing(Race(time_trial(track, entrant, rolling))) as race:
        racer = race.on_road[0]
        if not isinstance(driver, Skill):
            race.set_driver(0, driver(racer))
        run(race, give_up and give_up - race.time, until=lambda: racer.finish)
    seconds = counted_laps(racer.splits, racer.offences, laps=1).get(0, inf) / 1000
    return Lap(seconds, racer.wall_hits, racer.resets, racer.off_road, total_penalty(racer.offences))


def best_on_keys(track: Track, car: Car) -> MakeDriver:
    """The key driver at the pace of its quickest clean lap."""
    laps = {pace: drive_lap(track, car, on_keys(pace)) for pace in KEY_PACES}
    return on_keys(min(laps, key=lambda pace: (not laps[pace].clean, laps[pace].seconds)))
