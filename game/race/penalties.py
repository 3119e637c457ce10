"""The rule against short cuts. It acts on the clock and the records, and never on the car.

Each time that a car leaves the road, the way that it takes is compared with the road. It is a short cut only if it is
both shorter and quicker, so running wide, spinning and crawling back are never one.
"""

from collections.abc import Sequence
from functools import lru_cache
from math import ceil, hypot
from typing import Annotated, NamedTuple

import numpy as np

from game.course.progress import Progress
from game.drivers.view import RacerView
from models.formats.files import between
from models.tracks.road import KERB_WIDTH
from models.tracks.speeds import expected_speeds, speed_profile
from models.tracks.track import Route
from physics.impacts import ImpactSensor
from physics.saving import Saveable, Saved
from physics.settings import TICK_RATE, VehicleSettings

from .laps import lap_times

MIN_SAVING = 1.5  # m less than the way along the road's edge
MIN_GAIN = 0.4  # s less than the par time
PAR_PACE = 0.85  # share of the grip that the par time allows for, which is that of a tidy lap
SETTLE_SECONDS = 1.0  # back on the road before the verdict, so that a clumsy return counts in the car's favour
# A cut also spares braking before it and accelerating after it, so its penalty is more than the gain that was measured.
PENALTY_FACTOR = 1.5  # times the gain
PENALTY_MARGIN = 1.0  # s on top, before rounding up to whole seconds
RUN_UP_SECONDS = 8.0  # after a cut, during which its speed may still carry into the next lap
# A car was pushed off if another was right beside it, or if it had just taken a blow with another near.
CROWDING_GAP = 1.0  # m between the two
SHOVE_TICKS = 2 * TICK_RATE  # since the blow
SHOVE_RANGE = 25.0  # m along the road


class Cut(NamedTuple):
    time: Annotated[int, between(0, 10**8)]  # ms since the start
    lap: Annotated[int, between(0, 10**4)]  # from 0
    penalty: Annotated[int, between(0, 10**5)]  # s added to the result; 0 if it only marks the lap
    setback: Annotated[int, between(0, 10**7)]  # m of road that the penalty is worth, for the order during a race


def cut_laps(cuts: Sequence[Cut]) -> set[int]:
    return {cut.lap for cut in cuts}


def total_penalty(cuts: Sequence[Cut]) -> int:
    """In seconds."""
    return sum(cut.penalty for cut in cuts)


def counted_laps(splits: list[int], cuts: Sequence[Cut], laps: int | None) -> dict[int, int]:
    """The ms of each lap that can be a best lap or a record, by its number, in a drive of `laps`.

    A lap with a cut is left out. A single run has no next lap to try again on, so it counts, with its penalty.
    """
    times = dict(enumerate(lap_times(splits)))
    if laps == 1:
        return {lap: time + 1000 * total_penalty(cuts) for lap, time in times.items()}
    marked = cut_laps(cuts)
    return {lap: time for lap, time in times.items() if lap not in marked}


class Par:
    """How long a car takes along each part of a road when it is driven tidily."""

    def __init__(self, route: Route, car: VehicleSettings) -> None:
        road, line = route.road, route.line
        speeds = expected_speeds(road, line, speed_profile(road, line, car, PAR_PACE), car)
        self._spacing = road.spacing
        self._samples = len(road)
        self._seconds: list[float] = np.pad(np.cumsum(line.chords / speeds), (1, 0)).tolist()
        self.mean_speed = road.finish / self.seconds_to(road.finish)  # m/s
        self.best_speed_at_line = float(expected_speeds(road, line, speed_profile(road, line, car), car)[0])  # m/s

    def seconds_to(self, distance: float) -> float:
        """From the start line, over any number of laps."""
        steps, share = divmod(distance / self._spacing, 1.0)
        laps, sample = divmod(int(steps), self._samples)
        before, after = self._seconds[sample : sample + 2]
        return laps * self._seconds[-1] + before + share * (after - before)


par_for = lru_cache(maxsize=16)(Par)


class CutJudge(Saveable):
    """Judges one car. An excursion lasts from leaving the road until the car has settled on it again."""

    VALUES = ("watching", "_plain_cuts", "_saving", "_gain", "_distance", "_on_road_for", "_excused")

    def __init__(self, par: Par, sensor: ImpactSensor, adds_seconds: bool) -> None:
        self._par = par
        self._sensor = sensor
        self._adds_seconds = adds_seconds
        self.cuts: list[Cut] = []
        """It is only ever appended to, so other threads may read it. A lap's cuts are in it before that lap ends."""
        self.watching = False
        """Whether an excursion is under way."""
        self._saving = 0.0  # m so far in this excursion
        self._gain = 0.0  # s so far in this excursion
        self._distance = 0.0  # m along the road at the last update
        self._on_road_for = 0.0  # s
        self._excused = False  # until it is back on the road

    @property
    def _plain_cuts(self) -> Saved:
        return tuple(map(tuple, self.cuts))

    @_plain_cuts.setter
    def _plain_cuts(self, cuts: Saved) -> None:
        self.cuts = list(map(Cut._make, cuts))

    def follow(self, racer: RacerView, off_road: bool, dt: float) -> bool:
        """At each update while the car is off the road or `watching` is set. Returns whether a verdict is due."""
        progress = racer.progress
        if not self.watching:
            self.watching = True
            self._distance = progress.distance
            self._excused = self._has_excuse(racer)
            self._on_road_for = 0.0
            return False
        if off_road and self._on_road_for:
            self._excused = self._has_excuse(racer)
        self._on_road_for = 0.0 if off_road else self._on_road_for + dt
        if not self._excused:
            self._gain += self._par.seconds_to(progress.distance) - self._par.seconds_to(self._distance) - dt
            if off_road:
                velocity = racer.car.velocity
                driven = hypot(velocity[0], velocity[1]) * dt
                self._saving += _along_the_edge(progress, progress.distance - self._distance) - driven
        self._distance = progress.distance
        self.watching = self._on_road_for < SETTLE_SECONDS
        return not self.watching

    def give_verdict(self, time: float, lap: int) -> None:
        """On what the car has saved since the last verdict."""
        if self._saving > MIN_SAVING and self._gain > MIN_GAIN:
            penalty = ceil(PENALTY_FACTOR * self._gain + PENALTY_MARGIN) if self._adds_seconds else 0
            self.cuts.append(Cut(round(1000.0 * time), lap, penalty, round(penalty * self._par.mean_speed)))
        self._saving = 0.0
        self._gain = 0.0

    def begin_lap(self, time: float, lap: int, speed: float) -> None:
        """Mark this lap too, if a cut at the end of the last has brought the car to the line too fast for the road."""
        just_cut = self.cuts and time - self.cuts[-1].time / 1000 < RUN_UP_SECONDS
        if just_cut and speed > self._par.best_speed_at_line:
            self.cuts.append(Cut(round(1000.0 * time), lap, penalty=0, setback=0))

    def _has_excuse(self, racer: RacerView) -> bool:
        """Whether it has just left the road at a stunt, or because of another car."""
        if racer.progress.sample.risky:
            return True
        if self._sensor.ticks_since_blow < SHOVE_TICKS:
            return any(abs(racer.lead_of(other)) < SHOVE_RANGE for other in racer.neighbours)
        return any(_is_crowding(racer, other) for other in racer.neighbours)


def _along_the_edge(progress: Progress, advance: float) -> float:
    """The m along the outside of the kerb nearest to the car, for `advance` m along the centre line."""
    here = progress.sample
    lateral = here.left_edge + KERB_WIDTH if progress.lateral > 0.0 else -here.right_edge - KERB_WIDTH
    return advance * (1.0 - here.curvature * lateral)


def _is_crowding(racer: RacerView, other: RacerView) -> bool:
    """Whether `other` is touching it or nearly so, from beside it or from behind."""
    sideways = abs(other.progress.lateral - racer.progress.lateral) - racer.half_across - other.half_across
    length = racer.half_along + other.half_along
    return sideways < CROWDING_GAP and -length - CROWDING_GAP < racer.lead_of(other) < length
