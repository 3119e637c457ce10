"""Looks for a lap that beats the practised line by any means, with walls, verges and the handbrake allowed.

It saves nothing. The long tests use it to show that such tricks gain little.
"""

from random import Random

from game.drivers.practice import CornerTuning, PractisedLine
from models.cars.spec import Car
from models.tracks.track import Track
from tools.bake.line_search import Trial
from tools.bake.search_lap import SearchLap, drive_line

CORNER_STRIDE = 3  # Every third corner is changed in one lap, so that each can be judged alone.
TRICK_SHARE = 0.2  # of the changes, that are a leap at a trick and not a small step
STEPS = CornerTuning(inside=0.7, outside=0.7, later=3.5, grip=0.06, braking=0.1, handbrake=0.0)
LOWEST = CornerTuning(inside=-4.0, outside=-6.0, later=-15.0, grip=0.6, braking=0.5, handbrake=0.0)


def quickest_by_any_means(track: Track, car: Car, start: PractisedLine, rounds: int, seed: int) -> Trial:
    """It keeps whatever is quicker, clean or not."""
    chance, corners = Random(seed), range(len(start))
    trials = []

    def try_out(line: PractisedLine) -> Trial:
        trials.append(Trial(line, drive_line(track, car, line)))
        return trials[-1]

    best = try_out(start)
    for turn in range(rounds):
        chosen = corners[turn % CORNER_STRIDE :: CORNER_STRIDE]
        trial = try_out(tuple(_changed(old, chance) if at in chosen else old for at, old in enumerate(best.line)))
        gained = [
            at for at in chosen if _time(trial.result, corners[at : at + 2]) < _time(best.result, corners[at : at + 2])
        ]
        if 0 < len(gained) < len(chosen):
            try_out(tuple((trial if at in gained else best).line[at] for at in corners))
        best = min(trials, key=lambda each: _time(each.result, corners))
    return best


def _time(result: SearchLap, corners: range) -> float:
    """ms through those corners' sectors."""
    return sum(result.sector_ms[at] for at in corners) if corners[-1] < len(result.sector_ms) else float("inf")


def _changed(corner: CornerTuning, chance: Random) -> CornerTuning:
    if chance.random() < TRICK_SHARE:
        tricks = [
            corner._replace(inside=chance.uniform(2.5, 9.0)),  # across the verge
            corner._replace(outside=chance.uniform(2.5, 7.0), grip=corner.grip * 1.1),  # out over it, or to the wall
            corner._replace(grip=chance.uniform(1.2, 2.0)),  # lean on the wall
            corner._replace(braking=chance.uniform(1.5, 5.0)),  # let the wall do the braking
            corner._replace(handbrake=0.0 if corner.handbrake else chance.uniform(0.1, 0.5)),
        ]
        corner = chance.choice(tricks)
    else:
        corner = CornerTuning._make(_nudged(value, step, chance) for value, step in zip(corner, STEPS, strict=True))
    return CornerTuning._make(round(max(value, lowest), 2) for value, lowest in zip(corner, LOWEST, strict=True))


def _nudged(value: float, step: float, chance: Random) -> float:
    """Half of the values are left alone."""
    change = chance.gauss(0.0, step)
    return value + change if chance.random() < 0.5 else value
