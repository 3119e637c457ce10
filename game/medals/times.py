"""Sets the four medals by driving real laps, so that they suit any track and any car.

Those of the built-in circuits and cars are kept in a file, so that they show at once and are the same for everyone.
`python -m tools.bake` writes it.
"""

import json
import sys
from collections.abc import Callable, Sequence
from functools import cache
from math import ceil, inf
from pathlib import Path

import msgspec

from game.drivers.key_driver import KEY_PACES, on_keys
from game.drivers.skill import AUTOPILOT, FLAT_OUT
from game.race.time_trial import Lap, drive_lap
from models.cars.spec import Car, parse_car
from models.formats.files import Source
from models.tracks.circuit import Circuit
from models.tracks.track import Track

BUILT_IN = Path(__file__).with_suffix(".json")
MEDALS = ("platinum", "gold", "silver", "bronze")
GOLD = 1.04  # times the best lap known
MAX_GOLD_SHARE = 0.5  # of the way from the best lap known to the best on keys
SILVER = 1.01  # times the best lap on keys
BRONZE = 1.03  # times a cautious lap on keys
SLOWEST = 1.4  # times the best lap known; a lap on keys that is worse than this went wrong, and says nothing


@cache
def built_in_times() -> dict[str, dict[str, float]]:
    """By the key of a record."""
    return msgspec.json.decode(BUILT_IN.read_bytes(), type=dict[str, dict[str, float]])


def honest_times(best: float, keys: list[float]) -> tuple[float, float, float]:
    """Gold, silver and bronze, from the best time known and those on keys, the cautious one first."""
    return min(GOLD * best, best + MAX_GOLD_SHARE * (min(keys) - best)), SILVER * min(keys), BRONZE * keys[0]


def medal_times(track: Track, car: Car) -> dict[str, float]:
    """Seconds, in tenths, the best medal first. Empty if the car cannot get round."""
    computer = [drive_lap(track, car, skill) for skill in (FLAT_OUT, AUTOPILOT)]
    return medals_from(computer, lambda pace, give_up: drive_lap(track, car, on_keys(pace), give_up=give_up))


def medals_from(computer: Sequence[Lap], lap_on_keys: Callable[[float, float], Lap]) -> dict[str, float]:
    """Like `medal_times`, given the computer's laps. `lap_on_keys` takes a pace, and the s at which to give up."""
    best = min(computer, key=lambda lap: (not lap.clean, lap.seconds)).seconds
    if best == inf:
        return {}
    slowest = SLOWEST * best
    keys = [min(slowest, lap_on_keys(pace, slowest).seconds) for pace in KEY_PACES]
    best = min(best, *keys)
    times, tenths = {}, 0
    for medal, seconds in zip(MEDALS, (best, *honest_times(best, keys)), strict=True):
        tenths = max(tenths + 1, ceil(10.0 * seconds))
        times[medal] = tenths / 10
    return times


if __name__ == "__main__":
    track_source, car_source = (Source(*source) for source in json.load(sys.stdin))
    print(json.dumps(medal_times(Circuit(track_source), parse_car(car_source))))
