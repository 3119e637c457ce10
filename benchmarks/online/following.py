"""How far another player's car is from where its owner has it, on the same tick of the shared clock."""

from contextlib import closing
from math import dist

import numpy as np

from benchmarks.harness import Report
from benchmarks.people import casual
from game.drivers.skill import AUTOPILOT
from game.online.client.run import OWN_SLOT
from game.online.protocol.messages import CarChoice, Rules
from physics.saving import plain_vector

from .game import Seat, SimulatedGame
from .network import Conditions

DELAYS = (0.05, 0.1, 0.15)  # s from a car's owner to its viewer
JITTER = 0.2  # share of the delay, either way
LOSS = 0.05
SECONDS = 60.0  # of each race
OTHER_SLOT = 1
# Every kind of road and of car, the quickest included.
ROADS = (("coast", "hatchback"), ("harbour", "racer"), ("ridges", "rally"), ("canyon", "kart"), ("alpine", "muscle"))
STUNTS = (("launch", "pickup"), ("leaps", "buggy"), ("walls", "rally"), ("twister", "sports"), ("skyway", "racer"))
Path = dict[int, tuple[float, float, float]]  # by shared tick


def conditions_at(delay: float) -> Conditions:
    return Conditions.end_to_end(delay, JITTER * delay, LOSS)


def errors(track: str, car: str, delay: float, seconds: float = SECONDS) -> dict[str, np.ndarray]:
    """m on each tick, for a car that is driven on keys and for one on the computer's smooth controls."""
    with closing(SimulatedGame(Rules(laps=9, contact=False), (track,), wait_for=2)) as game:
        choice, conditions = CarChoice(car), conditions_at(delay)
        keys = game.add_player("Keys", conditions, 17.3, make_driver=casual(1), car=choice)
        pad = game.add_player("Pad", conditions, -4000.0, AUTOPILOT, car=choice)
        paths: dict[tuple[Seat, int], Path] = {(seat, slot): {} for seat in (keys, pad) for slot in (0, 1)}

        def watch() -> bool:
            for (seat, slot), path in paths.items():
                if (run := seat.player and seat.player.run) and run.shared and (race := run.shared.race).time > 0.0:
                    if race.time > seconds or any(racer.finish for racer in race.racers.values()):
                        return True
                    if run.shared.tick not in path:
                        path[run.shared.tick] = plain_vector(race.simulation.motion(slot).position)
            return False

        if not game.run(seconds + 60.0, watch):
            raise RuntimeError("the race did not run")
    return {
        "keys": _distances(paths[keys, OWN_SLOT], paths[pad, OTHER_SLOT]),
        "pad": _distances(paths[pad, OWN_SLOT], paths[keys, OTHER_SLOT]),
    }


def _distances(real: Path, seen: Path) -> np.ndarray:
    return np.array([dist(real[tick], seen[tick]) for tick in real if tick in seen])


def run() -> Report:
    """The 99th percentile in cm: over all the drives of a kind together, and in the worst of them."""
    report: Report = {}
    for delay in DELAYS:
        report[f"{1000 * delay:.0f} ms"] = rows = {}
        for kind, cases in (("roads", ROADS), ("stunts", STUNTS)):
            drives = {f"{track} {car}": errors(track, car, delay) for track, car in cases}
            for controls in ("keys", "pad"):
                each = {name: _p99(found[controls]) for name, found in drives.items()}
                worst = max(each, key=each.__getitem__)
                together = _p99(np.concatenate([found[controls] for found in drives.values()]))
                rows[f"{kind}, {controls}"] = {"p99_cm": together, "worst_p99_cm": each[worst], "on": worst}
    return report


def _p99(metres: np.ndarray) -> float:
    return round(100.0 * float(np.percentile(metres, 99)), 1)
