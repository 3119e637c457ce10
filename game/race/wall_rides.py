"""Notices wall rides.

A smooth wall holds a car in a bend better than its tyres can, and slows it sooner than its brakes. Using one is a wall
ride only if the car hits it hard and still gains time, so a scrape or a crash that costs time is never one.
"""

from game.drivers.view import RacerView
from physics.saving import Saveable

from .par import Par
from .short_cuts import is_crowding

MIN_PUSH = 15.0  # m/s that walls must have turned the car's velocity by
MIN_GAIN = 0.2  # s less than the par time
SETTLE_SECONDS = 1.0  # clear of the wall before the verdict, so that a slow exit counts in the car's favour
# Most of the gain comes from not braking, so it is measured from a few seconds before the first touch.
MARK_SECONDS = 0.5  # between notes of the car's lead over par
MARKS = 7


class WallRideWatch(Saveable):
    """A ride lasts from the first touch until the car has been clear of the wall for a moment."""

    VALUES = ("watching", "_leads", "_next_mark", "_lead_before", "_pushed_before", "_last_touch", "_excused")

    def __init__(self, par: Par) -> None:
        self._par = par
        self.watching = False
        """Whether a ride is under way."""
        self._leads: tuple[float, ...] = ()  # s ahead of par at each recent mark, the oldest first
        self._next_mark = 0.0  # s
        self._lead_before = 0.0  # s ahead of par, on the way to the wall
        self._pushed_before = 0.0  # m/s: `WallGuard.pushed` before the first touch
        self._last_touch = 0.0  # s
        self._excused = False

    def follow(self, racer: RacerView, time: float) -> bool:
        """At every update after the start. Returns whether a verdict is due."""
        if time >= self._next_mark:
            self._next_mark = time + MARK_SECONDS
            self._leads = (*self._leads, self._par.lead(racer.distance, time))[-MARKS:]
        guard = racer.car.wall_guard
        if guard.touching_for:
            if not self.watching:
                self.watching = True
                self._lead_before = self._leads[0]
                self._excused = any(is_crowding(racer, other) for other in racer.neighbours)
            self._last_touch = time
        elif self.watching:
            self.watching = time < self._last_touch + SETTLE_SECONDS
            return not self.watching
        return False

    def take_unfair_gain(self, racer: RacerView, time: float) -> float:
        """s that the car has gained by a wall ride since the last call, or 0."""
        lead, pushed = self._par.lead(racer.distance, time), racer.car.wall_guard.pushed
        gain, push = lead - self._lead_before, pushed - self._pushed_before
        self._lead_before = lead
        self._pushed_before = pushed
        if self._excused or push < MIN_PUSH or gain < MIN_GAIN:
            return 0.0
        self._leads = (lead,)  # so that the next ride is not charged for this gain too
        return gain
