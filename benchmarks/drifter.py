"""A driver who holds a slide at a chosen angle, and sees the car only after a person's delay."""

from collections import deque
from collections.abc import Callable
from math import copysign

from input import steering
from input.controls import Controls
from physics.settings import TICK_RATE
from physics.vehicle import Vehicle

DELAY = 0.2  # s
BEAT = 0.05  # s between changes of the controls
FORESIGHT = 0.7  # s ahead that it judges the slide, which covers its delay and the steering's
STEERING_GAIN = 0.45  # rad of wheel for each rad that the slide is too wide
THROTTLE_GAIN = 0.9  # for each rad that it is too narrow
LEAN = 2.0  # locks into the turn from along the slide
HELPED_LEAN, HELPED_GAIN = 0.7, 3.5  # the same two with counter-steer help, as shares of the travel
THROTTLE = 1.05  # with the slide as it wants it


class Drifter:
    """A script for `manoeuvres.drive`. `angle` gives the slide wanted at each time: rad, left turns positive."""

    def __init__(self, angle: Callable[[float], float], keys: bool) -> None:
        self._angle, self._keys = angle, keys
        self._seen: deque[tuple[float, float]] = deque(maxlen=round(DELAY * TICK_RATE))
        self._controls, self._ticks = Controls(), 0
        self._last_slide = self._steer_owed = self._throttle_owed = 0.0

    def __call__(self, time: float, car: Vehicle) -> Controls:
        self._seen.append((-car.slip, (-car.slip - self._last_slide) * TICK_RATE))
        self._last_slide = -car.slip
        if self._ticks % round(BEAT * TICK_RATE) == 0:
            self._controls = self._decide(self._angle(time), car)
        self._ticks += 1
        return self._controls

    def _decide(self, wanted: float, car: Vehicle) -> Controls:
        slide, rate = self._seen[0]
        coming = slide + FORESIGHT * rate
        side, lock = copysign(1.0, wanted or slide), car.steering.lock(car.speed)
        throttle = THROTTLE * bool(wanted) + THROTTLE_GAIN * side * (wanted - coming)
        if car.assists.switches.counter_steer:
            steer = HELPED_LEAN * side * bool(wanted) + HELPED_GAIN * (wanted - coming)
        else:
            # Along the slide, a little into the turn, and then as much as it takes to mend the angle.
            wheel = LEAN * lock * side * bool(wanted) - (slide + DELAY * rate) + STEERING_GAIN * (wanted - coming)
            if self._keys:
                keys = {key: steering.advance(car.steer, key, BEAT, lock, car.assists.slide) for key in (0, 1, -1)}
                steer = min(keys, key=lambda key: abs(keys[key] - wheel))
            else:
                steer = wheel / (lock + steering.MAX_ANGLE * (wheel * slide < 0.0))
        steer, throttle = max(-1.0, min(1.0, steer)), max(0.0, min(1.0, throttle))
        if not self._keys:
            return Controls(throttle, 0.0, steer)
        # Taps that come to the same on average.
        steer, throttle = steer + self._steer_owed, throttle + self._throttle_owed
        pressed = Controls(round(throttle), 0.0, round(steer))
        self._steer_owed, self._throttle_owed = steer - pressed.steer, throttle - pressed.throttle
        return pressed
