"""Looks for the quickest lap by any means: lines, braking points and the handbrake, with walls and verges allowed.

`python -m benchmarks.lap_search [TRACK ...] [--car C] [--rounds N]` carries on from the lessons that the game has,
and saves the clean ones that beat them. Expert rivals and the medals use those, so afterwards raise
PHYSICS_VERSION and run `python -m benchmarks.laps`.
"""

import argparse
import json
from contextlib import closing
from functools import partial
from math import copysign, inf
from multiprocessing import Pool
from random import Random
from typing import NamedTuple

import numpy as np

from game.drivers import practice
from game.drivers.practice import CornerTuning, PractisedLine
from game.drivers.skill import FLAT_OUT
from game.race.config import RaceConfig
from game.race.entrant import Entrant
from game.race.laps import lap_times
from game.race.modes import TIME_TRIAL
from game.race.race import TURNS, Race
from game.race.racer import RoadRacer
from game.race.time_trial import Lap
from models.cars.spec import CARS, Car, load_car
from models.catalogue import ROADS, load_track
from models.tracks.road import KERB_WIDTH
from models.tracks.track import Track

RUN_OUT = 100.0  # m past the line that count too, so that the last corner leads on to another lap
MARGIN = 0.12  # m from a wall, or from leaving the road, that a saved lesson keeps
EASING = 8  # laps spent finding that margin
AT_ONCE = 3  # every third corner is changed in one lap, and judged between its neighbours' apexes
STEPS = CornerTuning(inside=0.7, outside=0.7, later=3.5, grip=0.06, braking=0.1, handbrake=0.0)
LOWEST = CornerTuning(inside=-4.0, outside=-6.0, later=-15.0, grip=0.6, braking=0.5, handbrake=0.0)
CHEATING = 0.2  # share of the changes that are a leap at a trick, rather than a small step
EVERYWHERE = {
    "braking": (1.1, 1.2),
    "grip": (1.04, 1.08),
    "inside": (-0.5, 0.5),
    "outside": (-0.6, 0.5),
    "later": (3, 6),
}


class SearchLap(NamedTuple):
    lesson: PractisedLine
    lap: Lap
    marks: list[float]  # s at the line, at each apex, and at the end of the run-out
    close_calls: set[tuple[int, str]]  # corners, and the side of each, where it all but left the road or touched a wall


class SearchResult(NamedTuple):
    quickest: SearchLap
    clean: SearchLap | None  # the quickest that was, with a margin that lets it be repeated
    tried: int
    dirty: int  # of those tried


def attempt(track: Track, car: Car, lesson: PractisedLine, give_up: float = 400.0) -> SearchLap:
    assert track.route
    entrant = Entrant("Search", car, car.body.paint, skill=FLAT_OUT, line=lesson)
    gates, marks = (
        [*(track.route.apexes * track.route.road.spacing), track.length + RUN_OUT * track.route.road.closed],
        [0.0],
    )
    close_calls = set()
    with closing(Race(RaceConfig(track, [entrant], TIME_TRIAL, countdown=TIME_TRIAL.countdown))) as race:
        (racer,) = race.on_road
        for gate in gates:
            while racer.distance < gate and race.time < give_up:
                for _ in range(TURNS):
                    race.tick()
                if side := _close_call(racer):
                    corner = int(np.abs(track.route.apexes * track.route.road.spacing - racer.distance).argmin())
                    inward = side * track.route.road.curvature[track.route.apexes[corner]] > 0.0
                    close_calls.add((corner, "inside" if inward else "outside"))
            marks.append(race.time - (racer.distance - gate) / max(racer.road_speed, 1.0))
    seconds = min(lap_times(racer.splits), default=inf) / 1000
    return SearchLap(lesson, Lap(seconds, racer.wall_hits, racer.resets, racer.off_road), marks, close_calls)


def _close_call(racer: RoadRacer) -> float:
    """1 on the left, -1 on the right, or 0."""
    here, lateral = racer.progress.sample, racer.progress.lateral
    beyond = abs(lateral) - (here.left_edge if lateral > 0.0 else here.right_edge) - KERB_WIDTH
    close, racer.nearest_wall = racer.nearest_wall < racer.car.settings.walls.standoff + MARGIN or beyond > -MARGIN, inf
    return copysign(close and racer.distance > 0.0, lateral)


def eased(lesson: PractisedLine, close_calls: set[tuple[int, str]]) -> PractisedLine:
    corners = list(lesson)
    for at, side in sorted(close_calls):
        corner = corners[at]._replace(grip=round(corners[at].grip - 0.005 * (side == "outside"), 3))
        corners[at] = corner._replace(**{side: round(getattr(corner, side) - MARGIN, 2)})
    return tuple(corners)


def changed(corner: CornerTuning, chance: Random) -> CornerTuning:
    if chance.random() < CHEATING:
        tricks = [
            corner._replace(inside=chance.uniform(2.5, 9.0)),  # across the verge
            corner._replace(outside=chance.uniform(2.5, 7.0), grip=corner.grip * 1.1),  # out over it, or to the wall
            corner._replace(grip=chance.uniform(1.2, 2.0)),  # lean on the wall
            corner._replace(braking=chance.uniform(1.5, 5.0)),  # let the wall do the braking
            corner._replace(handbrake=0.0 if corner.handbrake else chance.uniform(0.1, 0.5)),
        ]
        corner = chance.choice(tricks)
    else:
        corner = CornerTuning._make(
            value + chance.gauss(0.0, step) * (chance.random() < 0.5) for value, step in zip(corner, STEPS, strict=True)
        )
    return CornerTuning._make(round(max(value, lowest), 2) for value, lowest in zip(corner, LOWEST, strict=True))


def search(track: Track, car: Car, rounds: int, start: PractisedLine | None = None, seed: int = 0) -> SearchResult:
    """It keeps whatever is quicker, clean or not."""
    assert track.route
    chance, count = Random(seed), len(track.route.apexes)
    best = attempt(track, car, start or (CornerTuning(),) * count)
    attempts = [best]

    def try_out(lesson: PractisedLine) -> SearchLap:
        nonlocal best
        attempts.append(attempt(track, car, lesson, 1.4 * best.marks[-1]))
        best = min(best, attempts[-1], key=lambda each: each.marks[-1])
        return attempts[-1]

    for name, values in () if start else EVERYWHERE.items():
        for value in values:
            try_out(tuple(corner._replace(**{name: value}) for corner in best.lesson))
    for turn in range(rounds):
        base, chosen = best, range(turn % AT_ONCE, count, AT_ONCE)
        trial = try_out(tuple(changed(old, chance) if at in chosen else old for at, old in enumerate(base.lesson)))
        gained = [at for at in chosen if trial.marks[at + 2] - trial.marks[at] < base.marks[at + 2] - base.marks[at]]
        if 0 < len(gained) < len(chosen):
            try_out(tuple((trial if at in gained else base).lesson[at] for at in range(count)))
    latest = best
    for _ in range(EASING):
        if latest.close_calls:
            latest = try_out(eased(latest.lesson, latest.close_calls))
    clean = [each for each in attempts if each.lap.clean]
    return SearchResult(
        quickest=best,
        clean=min((each for each in clean if not each.close_calls), key=lambda each: each.marks[-1], default=None),
        tried=len(attempts),
        dirty=len(attempts) - len(clean),
    )


def _study(names: tuple[str, str], rounds: int, seed: int) -> tuple[str, PractisedLine | None]:
    track, car = load_track(names[0]), load_car(names[1])
    found = search(track, car, rounds, practice.find_practised_line(track, car), seed)
    clean = found.clean.lap.seconds if found.clean else None
    print(*names, f"{found.tried} laps, {found.dirty} dirty; clean {clean}; quickest {found.quickest.lap}", flush=True)
    return practice.line_key(track, car), found.clean.lesson if found.clean else None


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.lap_search")
    parser.add_argument("tracks", nargs="*", default=ROADS)
    parser.add_argument("--car", action="append")
    parser.add_argument("--rounds", type=int, default=60)
    parser.add_argument("--seed", type=int, default=0)
    options, known = parser.parse_args(), dict(practice.practised_lines())
    pairs = [(track, car) for track in options.tracks for car in options.car or CARS]
    with Pool() as pool:
        for key, lesson in pool.imap_unordered(partial(_study, rounds=options.rounds, seed=options.seed), pairs):
            known |= {key: lesson} if lesson else {}
    rows = (f'"{key}": {json.dumps(lesson, separators=(",", ":"))}' for key, lesson in sorted(known.items()))
    practice.FILE.write_text("{\n" + ",\n".join(rows) + "\n}\n", "utf-8")


if __name__ == "__main__":
    main()
