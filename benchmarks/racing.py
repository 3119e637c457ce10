"""Three-lap races of eight mixed cars at each level, with a driver on keys starting last."""

from multiprocessing import Pool
from statistics import mean

from game.drivers.key_driver import on_keys
from game.drivers.skill import LEVELS, Level
from game.race.time_trial import best_on_keys
from models.cars.spec import CARS, load_car
from models.catalogue import CIRCUITS, load_track

from .harness import Report
from .races import RaceReport, field, run_race


def race(level: Level, number: int) -> RaceReport:
    """The cautious driver on easy and medium; the same at its best above."""
    track, car = load_track(CIRCUITS[number]), load_car(CARS[number % len(CARS)])
    driver = on_keys() if level in ("easy", "medium") else best_on_keys(track, car)
    return run_race(field(track, car, None, level, seed=number), driver)


def run() -> Report:
    report: Report = {}
    with Pool() as pool:
        for level in LEVELS:
            races = pool.starmap(race, [(level, number) for number in range(len(CIRCUITS))])
            report[level] = {
                "passes_a_lap": round(mean(each.passes for each in races), 1),
                "hard_contacts_a_race": round(mean(each.hard_contacts for each in races), 1),
                "resets": sum(each.resets for each in races),
                "places": [each.order.index(0) + 1 for each in races],
                "close_racing": round(mean(each.close_racing for each in races), 2),
            }
    return report
