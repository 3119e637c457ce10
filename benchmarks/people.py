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
        self._time = 0.0  # s; the two below are times too
        self._mood_ends = 0.0
        self._lapse_ends = 0.0
        self._attentive = True
        self._wander = 0.0  # m left of where it means to aim

    def _decide(self, seen: Observation) -> Controls:
        self._time += DECISION_SECONDS
        self._drift()
        limit = seen.speed_limit if self._attentive else inf
        keys = super()._decide(seen._replace(offset=seen.offset + self._wander, speed_limit=limit))
        return self._keys._replace(resets=keys.resets) if self._time < self._lapse_ends else keys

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


def casual(seed: int) -> MakeDriver:
    return partial(ClumsyDriver, clumsiness=CASUAL, seed=seed)


def novice(seed: int) -> MakeDriver:
    return partial(ClumsyDriver, clumsiness=NOVICE, seed=seed)
