"""A time-trial lap of each built-in road, in each car in turn, by every kind of driver."""

from itertools import cycle
from multiprocessing import Pool

from game.drivers.key_driver import KEY_PACES, on_keys
from game.drivers.skill import AUTOPILOT, FLAT_OUT
from game.medals.times import built_in_times
from game.race.time_trial import drive_lap
from game.saves.records import record_key
from models.cars.spec import CARS, load_car
from models.catalogue import ROADS, load_track

from . import cheats
from .harness import Report

GIVE_UP = 4.0  # times the autopilot's lap


def measure(circuit: str, name: str) -> Report:
    track, car = load_track(circuit), load_car(name)
    autopilot = drive_lap(track, car, AUTOPILOT).seconds
    keys = [drive_lap(track, car, on_keys(pace)).seconds for pace in KEY_PACES]
    tricks = {"never_lifting": cheats.never_lifting(), "throttle_alone": cheats.throttle_alone}
    cheated = {
        label: drive_lap(track, car, cheat, give_up=GIVE_UP * autopilot).seconds for label, cheat in tricks.items()
    }
    laps = {"best": drive_lap(track, car, FLAT_OUT).seconds, "autopilot": autopilot}
    laps |= {"keys_best": min(keys), "keys_cautious": keys[0], **cheated}
    finished = {label: round(seconds, 1) for label, seconds in laps.items() if seconds < float("inf")}
    return finished | built_in_times()[record_key(track, car)]


def run() -> Report:
    pairs = list(zip(ROADS, cycle(CARS)))
    with Pool() as pool:
        return {" ".join(pair): row for pair, row in zip(pairs, pool.starmap(measure, pairs), strict=True)}
