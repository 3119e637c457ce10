"""What a tick costs in cities of 1, 3 and 4 km, which differ only in size, and on Harbour Lights.

python -m benchmarks.towns.ticks
"""

import json
import tempfile
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from time import thread_time

import numpy as np

from game.race.race import Race
from game.towns.making import import_town
from game.towns.orders import ImportFile
from models.catalogue import build_track, load_track
from models.formats.files import Source
from models.towns.finding import town_variant
from models.towns.map import MAX_SIZE
from models.tracks.track import Track
from physics.settings import TICK_RATE

from ..harness import Report, autopilot_race
from .dense_maps import CENTRE, City, write_map
from .traffic import drive_by_the_rules, roaming

SIZES = (1000.0, 3000.0, MAX_SIZE)  # m
SECONDS = 40  # simulated, in each run
FULL_FIELD = 8  # cars, as many as roam a town with traffic


def tick_costs(race: Race) -> Report:
    """In the processor's time, so that other programs do not count."""
    clock = [thread_time()]
    for _ in range(SECONDS * TICK_RATE):
        race.tick()
        clock.append(thread_time())
    costs = 1e6 * np.diff(clock)
    return {"mean_us": round(costs.mean()), "p99_us": round(np.percentile(costs, 99)), "worst_us": round(costs.max())}


def racing(track: Track, cars: int) -> Report:
    with closing(Race(replace(autopilot_race(track, cars), countdown=0))) as race:
        return tick_costs(race)


def roamed(track: Track, traffic: bool) -> Report:
    with closing(Race(roaming(track, traffic))) as race:
        drive_by_the_rules(race)
        return tick_costs(race)


def city(size: float) -> Source:
    with tempfile.TemporaryDirectory() as folder:
        path = write_map(Path(folder, "city.osm.pbf"), City(size))
        return import_town(ImportFile(str(path), CENTRE, size), lambda doing, share: None)[1]


def races_on(track: Track) -> Report:
    return {"racing alone": racing(track, 1), f"racing, {FULL_FIELD} cars": racing(track, FULL_FIELD)}


def run() -> Report:
    report = {"Harbour Lights": races_on(load_track("harbour"))}
    for size in SIZES:
        town = city(size)
        track = build_track(town)
        roams = {"roaming alone": roamed(track, traffic=False), "roaming in traffic": roamed(track, traffic=True)}
        report[f"{size / 1000:g} km"] = roams | races_on(build_track(town_variant(town, "1", False, {})))
    return report


if __name__ == "__main__":
    for place, runs in run().items():
        for name, costs in runs.items():
            print(f"{place}, {name}", json.dumps(costs))
