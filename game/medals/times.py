"""Sets the four medals by driving real laps, so that they suit any track and any car.

Those of the built-in circuits and cars are kept in a file, so that they show at once and are the same for everyone.
`python -m tools.bake` writes it.
"""

import json
import sys
from collections.abc import Sequence
from functools import cache
from math import ceil, inf
from pathlib import Path

import msgspec

from game.drivers.skill import AUTOPILOT, FLAT_OUT
from game.race.time_trial import Lap, drive_lap
from models.cars.spec import Car, parse_car
from models.catalogue import build_track
from models.formats.files import Source
from models.tracks.track import Track

BUILT_IN = Path(__file__).with_suffix(".json")
# Each medal's time, as a multiple of the reference lap: the best that a computer driver has done.
MEDAL_SHARES = {"platinum": 1.0, "gold": 1.05, "silver": 1.12, "bronze": 1.25}
MEDALS = tuple(MEDAL_SHARES)


@cache
def built_in_times() -> dict[str, dict[str, float]]:
    """By the key of a record."""
    return msgspec.json.decode(BUILT_IN.read_bytes(), type=dict[str, dict[str, float]])


def target_time(reference: float, share: float) -> float:
    """Rounded up to a tenth of a second."""
    return ceil(10.0 * share * reference) / 10


def medal_times(track: Track, car: Car) -> dict[str, float]:
    """Seconds, the best medal first. Empty if the car cannot get round."""
    return medals_from([drive_lap(track, car, skill) for skill in (FLAT_OUT, AUTOPILOT)])


def medals_from(laps: Sequence[Lap]) -> dict[str, float]:
    """Like `medal_times`, given the computer's laps. The quickest clean one is the reference."""
    reference = min(laps, key=lambda lap: (not lap.clean, lap.seconds)).seconds
    if reference == inf:
        return {}
    return {medal: target_time(reference, share) for medal, share in MEDAL_SHARES.items()}


if __name__ == "__main__":
    track_source, car_source = msgspec.convert(json.load(sys.stdin), tuple[Source, Source])
    print(json.dumps(medal_times(build_track(track_source), parse_car(car_source))))
