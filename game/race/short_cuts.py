"""Notices short cuts.

Each time that a car leaves the road, the way that it takes is compared with the road. It is a short cut only if it is
both shorter and quicker, so running wide, spinning and crawling back are never one.
"""

from math import hypot

from game.course.progress import Progress
from game.drivers.view import RacerView
from models.tracks.road import KERB_WIDTH
from physics.impacts import ImpactSensor
from physics.saving import Saveable
from physics.settings import TICK_RATE

from .par import Par

MIN_SAVING = 1.5  # m less than the way along the road's edge
MIN_GAIN = 0.4  # s less than the par time
SETTLE_SECONDS = 1.0  # back on the road before the verdict, so that a clumsy return counts in the car's favour
# A car was pushed off if another was right beside it, or if it had just taken a blow with another close behind.
CROWDING_GAP = 1.0  # m between the two
SHOVE_TICKS = 2 * TICK_RATE  # since the blow
SHOVE_RANGE = 25.0  # m along the road


class ShortCutWatch(Saveable):
    """An excursion lasts from leaving the road until the car has settled on it again."""

    VALUES = ("watching", "_saving", "_gain", "_distance", "_on_road_for", "_excused")

    def __init__(self, par: Par, sensor: ImpactSensor) -> None:
        self._par = par
        self._sensor = sensor
        self.watching = False
        """Whether an excursion is under way."""
        self._saving = 0.0  # m so far in this excursion
        self._gain = 0.0  # s so far in this excursion
        self._distance = 0.0  # m along the road at the last update
        self._on_road_for = 0.0  # s
        self._excused = False  # until it is back on the road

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

    def take_unfair_gain(self) -> float:
        """s that the car has gained by a short cut since the last call, or 0."""
        gain = self._gain if self._saving > MIN_SAVING and self._gain > MIN_GAIN else 0.0
        self._saving = 0.0
        self._gain = 0.0
        return gain

    def _has_excuse(self, racer: RacerView) -> bool:
        """Whether it has just left the road at a stunt, or because of another car."""
        return racer.progress.sample.risky or is_pushed(racer, self._sensor)


def is_pushed(racer: RacerView, sensor: ImpactSensor) -> bool:
    """Whether another car is crowding it, or has just shoved it."""
    just_hit = sensor.crashes and sensor.ticks_since_blow < SHOVE_TICKS
    # Running into the car ahead is no excuse, so the other car must be beside or behind.
    if just_hit and any(-SHOVE_RANGE < racer.lead_of(other) < racer.half_along for other in racer.neighbours):
        return True
    return any(is_crowding(racer, other) for other in racer.neighbours)


def _along_the_edge(progress: Progress, advance: float) -> float:
    """The m along the outside of the kerb nearest to the car, for `advance` m along the centre line."""
    here = progress.sample
    lateral = here.left_edge + KERB_WIDTH if progress.lateral > 0.0 else -here.right_edge - KERB_WIDTH
    return advance * (1.0 - here.curvature * lateral)


def is_crowding(racer: RacerView, other: RacerView) -> bool:
    """Whether `other` is touching it or nearly so, from beside it or from behind."""
    sideways = abs(other.progress.lateral - racer.progress.lateral) - racer.half_across - other.half_across
    length = racer.half_along + other.half_along
    return sideways < CROWDING_GAP and -length - CROWDING_GAP < racer.lead_of(other) < length
