"""Stand-ins for people: the driver on keys, with seeded mistakes. Their figures are guesses, not measurements."""

from functools import partial
from math import exp, inf, sqrt
from random import Random
from typing import NamedTuple

from game.drivers.driver import MakeDriver
from game.drivers.key_driver import DECISION_SECONDS, KeyDriver, Observation
from game.drivers.plan import Lane, Waypoint
from game.drivers.view import RacerView
from input.controls import Controls

USUAL_PACE = 0.76  # share of the grip
MIN_PACE = 0.3
MOOD_SECONDS = (3.0, 6.0)  # the least and the most that pass before its pace and its attention are drawn afresh
WANDER_SECONDS = 1.5  # over which its aim drifts across the road
LAPSE_SECONDS = (0.1, 0.4)  # the least and the most that its keys stay frozen
STOPPED_SPEED = 1.0  # m/s
BACK_OUT_AFTER = 1.2  # s stopped
BACK_OUT_SECONDS = 1.5
PROGRESS = 5.0  # m along the road that count as getting somewhere
RESET_AFTER = 6.0  # s without progress


class Clumsiness(NamedTuple):
    pace_spread: float  # standard deviation of its share of the grip
    wander: float  # m: standard deviation of its aim across the road
    late_braking: float  # s
    lapses: float  # a minute
    attention: float  # share of the time that it allows for the car ahead


CASUAL = Clumsiness(pace_spread=0.09, wander=1.1, late_braking=0.15, lapses=3, attention=0.6)
NOVICE = Clumsiness(pace_spread=0.13, wander=1.8, late_braking=0.3, lapses=6, attention=0.4)


class ClumsyDriver(KeyDriver):
    """It is for whole runs: a saved race does not hold its mistakes."""

    def __init__(self, racer: RacerView, clumsiness: Clumsiness, seed: int) -> None:
        super().__init__(racer, USUAL_PACE)
        self._clumsiness = clumsiness
        self._random = Random(seed)
        self._time = 0.0  # s; the four below are times too
        self._mood_ends = 0.0
        self._lapse_ends = 0.0
        self._backing_out_ends = 0.0
        self._last_moving = 0.0
        self._attentive = True
        self._wander = 0.0  # m left of where it means to aim
        self._milestone = racer.distance, 0.0  # m and s of its latest progress
        self._times_put_back = 0
        self._reset_presses = 0

    def _decide(self, seen: Observation) -> Controls:
        self._time += DECISION_SECONDS
        self._drift()
        limit = seen.speed_limit if self._attentive else inf
        keys = super()._decide(seen._replace(offset=seen.offset + self._wander, speed_limit=limit))
        if self._is_backing_out(seen.speed):
            keys = Controls(brake=1.0, steer=-keys.steer)
        if self._time < self._lapse_ends:
            keys = self._keys
        self._reset_if_stuck()
        return keys._replace(resets=self._reset_presses)

    def _waypoint_for_pedals(self, lane: Lane, distance: float, speed: float) -> Waypoint:
        """Where the road asks it to slow down, it goes by the place where it was a moment ago."""
        on_time = super()._waypoint_for_pedals(lane, distance, speed)
        late = super()._waypoint_for_pedals(lane, distance - self._clumsiness.late_braking * speed, speed)
        return late if late.speed > on_time.speed else on_time

    def _drift(self) -> None:
        random, clumsiness = self._random, self._clumsiness
        if self._time >= self._mood_ends:
            self._mood_ends = self._time + random.uniform(*MOOD_SECONDS)
            self._pace = max(MIN_PACE, random.gauss(USUAL_PACE, clumsiness.pace_spread))
            self._attentive = random.random() < clumsiness.attention
        kept = exp(-DECISION_SECONDS / WANDER_SECONDS)
        self._wander = kept * self._wander + random.gauss(0.0, clumsiness.wander * sqrt(1.0 - kept * kept))
        if random.random() < clumsiness.lapses / 60.0 * DECISION_SECONDS:
            self._lapse_ends = self._time + random.uniform(*LAPSE_SECONDS)

    def _is_backing_out(self, speed: float) -> bool:
        if abs(speed) > STOPPED_SPEED or self._time < self._backing_out_ends:
            self._last_moving = self._time
        elif self._time > self._last_moving + BACK_OUT_AFTER:
            self._backing_out_ends = self._time + BACK_OUT_SECONDS
        return self._time < self._backing_out_ends

    def _reset_if_stuck(self) -> None:
        racer, (farthest, reached_at) = self._racer, self._milestone
        if racer.resets != self._times_put_back or racer.distance > farthest + PROGRESS:
            self._times_put_back = racer.resets
            self._milestone = racer.distance, self._time
        elif self._time > reached_at + RESET_AFTER:
            self._reset_presses += 1


def casual(seed: int) -> MakeDriver:
    return partial(ClumsyDriver, clumsiness=CASUAL, seed=seed)


def novice(seed: int) -> MakeDriver:
    return partial(ClumsyDriver, clumsiness=NOVICE, seed=seed)
