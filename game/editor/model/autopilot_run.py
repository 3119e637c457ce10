"""The autopilot's run over a track: its line, its speeds and where it failed. It runs in a `BackgroundProcess`."""

import json
import sys
from contextlib import closing
from typing import NamedTuple

import msgspec

from game.drivers.skill import AUTOPILOT
from game.race.config import Entrant
from game.race.race import SLOWEST_PACE, Race
from game.race.time_trial import time_trial
from models.cars.spec import Car, parse_car
from models.formats.files import Source
from models.tracks.circuit import Circuit
from models.tracks.track import Track
from physics.settings import TICK_RATE

from .faults import TrackFault

LOOK_EVERY = TICK_RATE // 10  # ticks
SAME_PLACE = 60.0  # m along the road
MOST_RESETS = 3


class Run(NamedTuple):
    seconds: float  # 0 if it did not finish
    trace: list[tuple[float, float, float, float]]  # x, y, z and m/s
    failures: list[TrackFault]


def autopilot_run(track: Track, car: Car) -> Run:
    trace, failures, failed_at = [], [], list[float]()
    with closing(Race(time_trial(track, Entrant("Autopilot", car, car.body.paint, skill=AUTOPILOT)))) as race:
        (racer,) = race.on_road
        place, distance = tuple(racer.car.position), racer.distance
        while not racer.finish and racer.resets < MOST_RESETS and race.time < track.length / SLOWEST_PACE:
            resets, hits = racer.resets, racer.wall_hits
            if racer.progress.on_course:
                place, distance = tuple(racer.car.position), racer.distance
            for _ in range(LOOK_EVERY):
                race.tick()
            x, y, z = racer.car.position
            trace += [(x, y, z, abs(racer.car.speed))] * (race.time > 0.0)
            what = "could not go on" if racer.resets > resets else "hit the barrier" * (racer.wall_hits > hits)
            if what and all(abs(distance - earlier) > SAME_PLACE for earlier in failed_at):
                failures.append(TrackFault(f"The autopilot {what} here.", (place[0], place[1], place[2])))
                failed_at.append(distance)
    return Run(racer.finish, trace, failures)


if __name__ == "__main__":
    track_source, car_source = (Source(*source) for source in json.load(sys.stdin))
    print(msgspec.json.encode(autopilot_run(Circuit(track_source), parse_car(car_source))).decode())
