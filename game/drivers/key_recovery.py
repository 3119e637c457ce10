"""How the driver on keys gets out of trouble, as a person would: it backs out, and then presses reset."""

from input.controls import Controls
from physics.saving import Saveable

from .view import RacerView

STOPPED_SPEED = 1.0  # m/s
BACK_OUT_AFTER = 1.2  # s stopped
BACK_OUT_SECONDS = 1.5
PROGRESS = 5.0  # m along the road that count as getting somewhere
RESET_AFTER = 6.0  # s without progress


class KeyRecovery(Saveable):
    VALUES = ("_time", "_backing_out_ends", "_last_moving", "_milestone", "_times_put_back", "_reset_presses")

    def __init__(self, racer: RacerView) -> None:
        self._racer = racer
        self._time = 0.0  # s
        self._backing_out_ends = 0.0  # s
        self._last_moving = 0.0  # s
        self._milestone = racer.distance, 0.0  # m and s of its latest progress
        self._times_put_back = 0
        self._reset_presses = 0

    def override(self, keys: Controls, speed: float, dt: float) -> Controls:
        """The keys to press in place of those for driving on."""
        self._time += dt
        if self._is_backing_out(speed):
            keys = Controls(brake=1.0, steer=-keys.steer)
        self._reset_if_stuck()
        return keys._replace(resets=self._reset_presses)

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
