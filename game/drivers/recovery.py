"""Gets a computer driver going again: it backs away from whatever stops it and, as a last resort, resets."""

from physics.saving import Saveable

from .view import RacerView

CRAWL_SPEED = 1.0  # m/s, above which it is not stuck
MIN_SPEED_GAIN = 0.15  # m/s; a heavy car that gains this much on a hill is slow, not stuck
STUCK_SECONDS = 1.0  # of pushing at something, before it reverses
QUEUEING_SECONDS = 4.0  # of waiting behind another car, before it reverses
REVERSE_SECONDS = 1.5
REAR_CLEARANCE = 1.5  # m
MIN_ALIGNED_FACING = 0.7  # cosine of its heading to the road's
ESCAPE_DISTANCE = 8.0  # m along the road that count as having got away
MAX_ATTEMPTS = 6  # at reversing without getting away, before it resets
MAX_STALLED_SECONDS = 40.0  # without getting away, before it resets


class Recovery(Saveable):
    VALUES = ("resets", "_attempts", "_stuck_for", "_reverse_time_left", "_stalled_for", "_best_speed", "_farthest")

    def __init__(self, racer: RacerView) -> None:
        self._racer = racer
        self.resets = 0
        self._attempts = 0
        self._stuck_for = 0.0  # s since it last moved or gained speed
        self._reverse_time_left = 0.0  # s
        self._stalled_for = 0.0  # s since it last got further along the road
        self._best_speed = 0.0  # m/s
        self._farthest = racer.distance

    def should_reverse(self, queueing: bool, dt: float) -> bool:
        """Advances its timers by `dt`. `queueing` says that the driver has stopped on purpose."""
        racer = self._racer
        speed = racer.car.speed
        self._stalled_for += dt
        if racer.distance > self._farthest + ESCAPE_DISTANCE:
            self._restart_stall_timer()
        elif self._attempts > MAX_ATTEMPTS or self._stalled_for > MAX_STALLED_SECONDS:
            self.resets += 1
            self._reverse_time_left = 0.0
            self._restart_stall_timer()
        if self._reverse_time_left > 0.0:
            self._reverse_time_left = 0.0 if self._is_blocked_behind() else self._reverse_time_left - dt
            self._best_speed = -CRAWL_SPEED
        elif speed > CRAWL_SPEED or speed > self._best_speed + MIN_SPEED_GAIN:
            self._stuck_for = 0.0
            self._best_speed = min(speed, CRAWL_SPEED)
        else:
            self._stuck_for += dt
            if self._stuck_for > (QUEUEING_SECONDS if queueing else STUCK_SECONDS):
                self._stuck_for = 0.0
                self._reverse_time_left = REVERSE_SECONDS
                if not queueing:
                    self._attempts += 1
        return self._reverse_time_left > 0.0

    def _restart_stall_timer(self) -> None:
        self._farthest = self._racer.distance
        self._stalled_for = 0.0
        self._attempts = 0

    def _is_blocked_behind(self) -> bool:
        racer = self._racer
        return racer.facing > MIN_ALIGNED_FACING and any(
            0.0 < -racer.lead_of(other) < racer.half_along + other.half_along + REAR_CLEARANCE
            and abs(other.progress.lateral - racer.progress.lateral) < racer.half_across + other.half_across
            for other in racer.neighbours
        )
