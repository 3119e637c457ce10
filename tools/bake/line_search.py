"""Finds a practised line in a fixed number of laps, with no chance in it.

Each lap tries one kind of change at every corner at once, and each corner keeps its change if its own sector was
safe and quicker. So a lap is as many experiments as the road has corners.
"""

from collections.abc import Callable
from typing import NamedTuple

from game.drivers.practice import CornerTuning, PractisedLine

from .search_lap import SearchLap

DriveLine = Callable[[PractisedLine], SearchLap]

# The first suits nearly every road. On one that is flat out, only an earlier or a shorter line beats the autopilot.
FIRST_GUESSES = (
    CornerTuning(inside=0.8, outside=0.5, braking=1.1),
    CornerTuning(later=-2.0),
    CornerTuning(outside=-3.0),
)
WIDTH = "width"  # the experiment of using more of the road on both sides
EXPERIMENTS = (WIDTH, "braking", "grip", "later", "grip", "braking", "later")  # a lap for each
FIRST_STEPS = {"braking": 0.15, "grip": 0.04, "later": 3.0}  # in the units of a CornerTuning
REVERSAL = -0.7  # times a step that failed, for the next of its kind
SPEED_VALUE = 0.05  # s that each m/s more at the end of a sector is taken to save after it
MIN_CLEARANCE = 0.15  # m from a wall or the verge, so that the lap can be repeated
WANTED_CLEARANCE = 0.35  # m
WIDENING_SHARE = 0.7  # of the clearance to spare, by which the line is moved at once
# A slower rival keeps to the line more exactly than the search's driver, so the line itself must stay on the road.
MAX_INSIDE = 1.9  # m
MAX_OUTSIDE = 1.6  # m
EASING_LAPS = 3  # at most, and only for a line that ends up too close to an edge
EASING_DISTANCE = 0.25  # m
EASING_GRIP = 0.015  # share of the usual
EASING_BRAKING = 0.05  # share of the usual


class Trial(NamedTuple):
    line: PractisedLine
    result: SearchLap


def search(corner_count: int, drive: DriveLine, first_guess: CornerTuning) -> Trial | None:
    """The quickest repeatable lap of those that it tries, if any is."""
    trials = []

    def try_out(line: PractisedLine) -> Trial:
        trials.append(Trial(line, drive(line)))
        return trials[-1]

    first = try_out((first_guess,) * corner_count)
    corners = [_Corner(number, first) for number in range(corner_count)]
    for experiment in EXPERIMENTS:
        trial = try_out(tuple(corner.changed(experiment) for corner in corners))
        for corner in corners:
            corner.learn(experiment, trial)
    trial = try_out(tuple(corner.tuning for corner in corners))
    for _ in range(EASING_LAPS):
        if not is_repeatable(trial.result):
            trial = try_out(tuple(_eased(trial, number) for number in range(corner_count)))
    repeatable = [trial for trial in trials if is_repeatable(trial.result)]
    return min(repeatable, key=lambda trial: sum(trial.result.sector_ms), default=None)


def is_repeatable(result: SearchLap) -> bool:
    return result.lap.clean and all(_is_safe(result, corner) for corner in range(len(result.inside_cm)))


class _Corner:
    """The best way round one corner so far, and which way to change it next."""

    def __init__(self, number: int, first: Trial) -> None:
        self._number = number
        self._steps = dict(FIRST_STEPS)
        self._best = first

    @property
    def tuning(self) -> CornerTuning:
        return _eased(self._best, self._number)

    def changed(self, experiment: str) -> CornerTuning:
        """Until it has been taken safely, it is only eased."""
        tuning, result = self.tuning, self._best.result
        if not _is_safe(result, self._number):
            return tuning
        if experiment == WIDTH:
            inside, outside = (max(0.0, each - WANTED_CLEARANCE) for each in _clearances(result, self._number))
            changes = {
                "inside": min(MAX_INSIDE, tuning.inside + WIDENING_SHARE * inside),
                "outside": min(MAX_OUTSIDE, tuning.outside + WIDENING_SHARE * outside),
            }
        else:
            changes = {experiment: getattr(tuning, experiment) + self._steps[experiment]}
        return _rounded(tuning._replace(**changes))

    def learn(self, experiment: str, trial: Trial) -> None:
        number, best, result = self._number, self._best.result, trial.result
        if number >= len(result.sector_ms):
            return
        if not _is_safe(best, number) or (_is_safe(result, number) and _cost(result, number) < _cost(best, number)):
            self._best = trial
        elif experiment in self._steps and (number == 0 or _is_safe(result, number - 1)):
            # After trouble at the corner before, a slow sector would say nothing about this one's change.
            self._steps[experiment] *= REVERSAL


def _clearances(result: SearchLap, corner: int) -> tuple[float, float]:
    """m on the inside, and on the outside."""
    return result.inside_cm[corner] / 100, result.outside_cm[corner] / 100


def _is_safe(result: SearchLap, corner: int) -> bool:
    return corner < len(result.sector_ms) and min(_clearances(result, corner)) >= MIN_CLEARANCE


def _cost(result: SearchLap, corner: int) -> float:
    """The sector's seconds, allowing for the speed that it was given and the speed that it hands on."""
    gained = result.exit_speeds[corner] - (result.exit_speeds[corner - 1] if corner else 0)
    return result.sector_ms[corner] / 1000 - SPEED_VALUE * gained / 100


def _eased(trial: Trial, corner: int) -> CornerTuning:
    """The trial's way round that corner, drawn back from any edge that it came too close to."""
    tuning = trial.line[corner]
    inside, outside = _clearances(trial.result, corner)
    if inside < MIN_CLEARANCE:
        tuning = tuning._replace(inside=tuning.inside - EASING_DISTANCE)
    if outside < MIN_CLEARANCE:
        tuning = tuning._replace(
            outside=tuning.outside - EASING_DISTANCE,
            grip=tuning.grip - EASING_GRIP,
            braking=tuning.braking - EASING_BRAKING,
        )
    return _rounded(tuning)


def _rounded(tuning: CornerTuning) -> CornerTuning:
    # Adding zero turns -0.0 into 0.0, which a digest would otherwise tell apart.
    return CornerTuning._make(round(value, 2) + 0.0 for value in tuning)
