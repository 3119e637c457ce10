"""The autopilot drives 20 picked routes in each town, in each car in turn, and every third one in reverse.

python -m benchmarks.towns.routes [TOWN ...] [--seeds N] [--routes N]
"""

from contextlib import closing
from typing import NamedTuple

from game.drivers.skill import AUTOPILOT
from game.race import headless
from game.race.config import RaceConfig
from game.race.entrant import Entrant
from game.race.modes import RACE
from game.race.race import UPDATE_SECONDS, Race
from models.cars.spec import CARS, load_car
from models.catalogue import build_track
from models.formats.files import Source
from models.towns.finding import town_variant
from models.tracks.track import Track
from physics.settings import GRAVITY, UPDATE_TICKS

from ..harness import Report
from .choosing import made_up_towns, measure_routes_as_asked

DEFAULT_SEEDS = 3
ROUTES = 20
SETTLING_SECONDS = 0.5  # after the start, in which a car drops on to its springs

Spot = tuple[int, int]  # (x, y)


class Drive(NamedTuple):
    finished: bool
    resets: int
    wall_touches: int
    blows: int  # from anything, so a snag on the ground is one
    airborne: float  # s with no wheel on the ground
    jolt: float  # g: the greatest acceleration between two updates
    jolt_at: Spot
    trouble_at: list[Spot]  # of each reset, wall touch and blow

    @property
    def is_clean(self) -> bool:
        return self.finished and not self.trouble_at


def drive(track: Track, car_name: str) -> Drive:
    """One lap from the grid."""
    spec = load_car(car_name)
    config = RaceConfig(track, [Entrant("Autopilot", spec, spec.body.paint, skill=AUTOPILOT)], RACE, 1)
    with closing(Race(config)) as race:
        racer, sensor = race.on_road[0], race.simulation.impact_sensor(0)
        car, airborne, worst, troubles = racer.car, 0.0, (0.0, (0, 0)), 0
        trouble_at: list[Spot] = []
        headless.run(race, SETTLING_SECONDS)
        velocity = car.velocity * 1.0

        def watch() -> None:
            nonlocal airborne, worst, velocity, troubles
            spot = round(car.position[0]), round(car.position[1])
            if not car.grounded:
                airborne += UPDATE_SECONDS
            worst = max(worst, ((car.velocity - velocity).length() / UPDATE_SECONDS / GRAVITY, spot))
            velocity = car.velocity * 1.0
            if troubles < (so_far := racer.resets + racer.wall_hits + sensor.crashes):
                troubles = so_far
                trouble_at.append(spot)

        finished = headless.run(race, until=lambda: racer.finish, watch=watch, every=UPDATE_TICKS)
        return Drive(finished, racer.resets, racer.wall_hits, sensor.crashes, airborne, *worst, trouble_at)


def picked_route(town: Source, number: int) -> tuple[Track, str]:
    """With the car that drives it."""
    return build_track(town_variant(town, str(number), number % 3 == 2, {})), CARS[number % len(CARS)]


def measure(town: Source, routes: int = ROUTES) -> Report:
    drives, metres = [], 0.0
    for number in range(routes):
        track, car_name = picked_route(town, number)
        drives.append(drive(track, car_name))
        metres += track.length
    roughest = max(drives, key=lambda each: each.jolt)
    return {
        "finished_with_no_reset": f"{sum(each.finished and not each.resets for each in drives)}/{routes}",
        "km": round(metres / 1000, 1),
        "resets": sum(each.resets for each in drives),
        "wall_touches": sum(each.wall_touches for each in drives),
        "blows": sum(each.blows for each in drives),
        "airborne_s": round(sum(each.airborne for each in drives), 1),
        "worst_jolt_g": round(roughest.jolt, 1),
        "worst_jolt_at": roughest.jolt_at,
        "trouble": [(number, each.trouble_at[:3]) for number, each in enumerate(drives) if not each.is_clean],
    }


def run() -> Report:
    return {name: measure(town) for name, town in made_up_towns(DEFAULT_SEEDS)}


if __name__ == "__main__":
    measure_routes_as_asked("routes", __doc__, measure, ROUTES, DEFAULT_SEEDS)
