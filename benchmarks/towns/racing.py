"""Races on picked routes: a field of eight, and then the casual and the novice driver alone against the medals.

python -m benchmarks.towns.racing [TOWN ...] [--seeds N] [--routes N]
"""

from collections import Counter

from game.drivers.skill import AUTOPILOT
from game.medals.times import medal_times
from game.race.time_trial import drive_lap
from game.saves.medals import medal_won
from models.cars.spec import load_car
from models.formats.files import Source

from ..harness import Report
from ..people import casual, novice
from ..races import field, run_race
from .choosing import made_up_towns, measure_routes_as_asked
from .routes import picked_route

DEFAULT_SEEDS = 2
ROUTES = 4
PEOPLE = {"casual": casual, "novice": novice}


def measure(town: Source, routes: int = ROUTES) -> Report:
    """Every race and every run is one lap."""
    races, metres = [], 0.0
    people: dict[str, Counter[str]] = {name: Counter() for name in PEOPLE}
    for number in range(routes):
        track, car_name = picked_route(town, number)
        car = load_car(car_name)
        metres += track.length
        races.append(run_race(field(track, car, AUTOPILOT, "hard", laps=1, seed=number)))
        medals = medal_times(track, car)
        for name, person in PEOPLE.items():
            lap = drive_lap(track, car, person(number))
            people[name].update(wall_touches=lap.wall_hits, resets=lap.resets)
            people[name][medal_won(medals, lap.seconds) or "no_medal"] += 1
    rivals = {each: [getattr(race, each) for race in races] for each in ("hard_contacts", "wall_hits", "resets")}
    return {"km": round(metres / 1000, 1), "field": rivals, **{name: dict(counts) for name, counts in people.items()}}


def run() -> Report:
    return {name: measure(town) for name, town in made_up_towns(DEFAULT_SEEDS)}


if __name__ == "__main__":
    measure_routes_as_asked("racing", __doc__, measure, ROUTES, DEFAULT_SEEDS)
