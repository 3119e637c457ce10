"""Notices a player whose car is getting nowhere. It only reads snapshots, so it is no part of the race."""

from math import dist, hypot

from game.race.racer import RacerState
from input.controls import Controls
from physics.snapshot import CarState

FIRM_PRESS = 0.5  # share of a pedal's travel, or of the handbrake's
CRAWLING_SPEED = 3.0  # m/s; only time below it counts as getting nowhere
MOVING_ON_SPEED = 8.0  # m/s forwards, at which a car is plainly free
# A car is held fast, as by a wall, if this long on a pedal has not moved it this far.
HELD_SECONDS = 1.5
HELD_DISTANCE = 1.0  # m
# It is bogged down, or shuffling to and fro, likewise.
BOGGED_SECONDS = 5.0
BOGGED_DISTANCE = 8.0  # m
PARKED_SECONDS = 4.0  # off the pedals, after which a car is only parked. It is long enough to read the hint.


class _Struggle:
    """Counts how long a car has tried to get `distance` m from one spot."""

    def __init__(self, distance: float) -> None:
        self._distance = distance
        self._spot = (0.0, 0.0)
        self.seconds = 0.0

    def update(self, place: tuple[float, float], trying_for: float, may_end: bool = True) -> None:
        if not self.seconds or (may_end and dist(place, self._spot) > self._distance):
            self._spot = place
            self.seconds = 0.0
        self.seconds += trying_for


class StuckWatch:
    def __init__(self) -> None:
        self._held = _Struggle(HELD_DISTANCE)
        self._bogged = _Struggle(BOGGED_DISTANCE)
        self._idle_for = 0.0  # s
        self._time = 0.0  # s since the start, at the last update
        self._teleports = 0.0

    def is_stuck(self, car: CarState, racer: RacerState, controls: Controls, time: float) -> bool:
        """Call it for every snapshot, with what the player is pressing."""
        dt = max(0.0, time - self._time)  # After a late tick, a frame's time may step back a little.
        self._time = time
        was_reset = car.teleports != self._teleports
        self._teleports = car.teleports
        if car.speed > MOVING_ON_SPEED or was_reset or time < 0.0 or racer.finish:
            self._forget()
            return False
        trying = abs(controls.throttle - controls.brake) > FIRM_PRESS and controls.handbrake < FIRM_PRESS
        self._idle_for = 0.0 if trying else self._idle_for + dt
        if self._idle_for > PARKED_SECONDS:
            self._forget()
        speed = hypot(car.vx, car.vy, car.vz)
        crawling = speed < CRAWLING_SPEED
        trying_for = dt if trying and crawling else 0.0
        self._held.update((car.x, car.y), trying_for)
        # A bogged car may crawl on a long way, and is no less bogged for it.
        self._bogged.update((car.x, car.y), trying_for, may_end=not crawling or self._bogged.seconds <= BOGGED_SECONDS)
        stranded = bool(racer.straying) and crawling  # overturned, or at rest off the course
        return stranded or self._held.seconds > HELD_SECONDS or self._bogged.seconds > BOGGED_SECONDS

    def _forget(self) -> None:
        self._held.seconds = 0.0
        self._bogged.seconds = 0.0
