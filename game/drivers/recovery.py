"""Gets a computer driver going again: it backs away from whatever stops it and, as a last resort, resets."""

from physics.saving import Saveable

from .view import RacerView

CRAWLING = 1.0  # m/s
GAINING = 0.15  # m/s more than before; a heavy car on a hill is slow, not stuck
STUCK_AFTER, WAITING_AFTER = 1.0, 4.0  # s: pushing at something, and queueing behind someone
BACKING_FOR = 1.5  # s
ROOM_BEHIND = 1.5  # m
ALONG_THE_ROAD = 0.7  # cosine of its heading to the road's
HEADWAY = 8.0  # m that count as having got away
ATTEMPTS, PATIENCE = 6, 40.0  # backings, or s, with no headway


class Recovery(Saveable):
    VALUES = ("resets", "_attempts", "_stuck_for", "_backing_for", "_stalled_for", "_best_speed", "_farthest")

    def __init__(self, racer: RacerView) -> None:
        self._racer = racer
        self.resets = self._attempts = 0
        self._stuck_for = self._backing_for = self._stalled_for = self._best_speed = 0.0
        self._farthest = racer.distance

    def is_backing(self, waiting: bool, dt: float) -> bool:
        racer, speed = self._racer, self._racer.car.speed
        self._stalled_for += dt
        if racer.distance > self._farthest + HEADWAY:
            self._farthest, self._stalled_for, self._attempts = racer.distance, 0.0, 0
        elif self._attempts > ATTEMPTS or self._stalled_for > PATIENCE:
            self.resets += 1
            self._farthest, self._stalled_for, self._backing_for, self._attempts = racer.distance, 0.0, 0.0, 0
        if self._backing_for > 0.0:
            self._backing_for = 0.0 if self._is_hemmed_in() else self._backing_for - dt
            self._best_speed = -CRAWLING
        elif speed > CRAWLING or speed > self._best_speed + GAINING:
            self._stuck_for, self._best_speed = 0.0, min(speed, CRAWLING)
        else:
            self._stuck_for += dt
            if self._stuck_for > (WAITING_AFTER if waiting else STUCK_AFTER):
                self._stuck_for, self._backing_for = 0.0, BACKING_FOR
                self._attempts += not waiting
        return self._backing_for > 0.0

    def _is_hemmed_in(self) -> bool:
        racer = self._racer
        return racer.facing > ALONG_THE_ROAD and any(
            0.0 < -racer.lead_of(other) < racer.half_along + other.half_along + ROOM_BEHIND
            and abs(other.progress.lateral - racer.progress.lateral) < racer.half_across + other.half_across
            for other in racer.neighbours
        )
