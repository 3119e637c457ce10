"""A driver who holds a slide at a chosen angle, and sees the car only after a person's delay."""

from collections import deque
from collections.abc import Callable
from math import copysign

from input import steering
from input.controls import Controls
from physics.settings import TICK_RATE
from physics.vehicle import Vehicle

DELAY = 0.2  # s from seeing to acting
DECISION_SECONDS = 0.05  # between changes of the controls
FORESIGHT = 0.7  # s ahead that it judges the slide, which covers its delay and the steering's
THROTTLE = 1.05  # of the pedal's travel, while the slide is as it wants it
THROTTLE_GAIN = 0.9  # of the pedal's travel, for each rad that the slide is too narrow
LEAN = 2.0  # times the steering lock that it turns in by, from pointing the wheels along the slide
STEERING_GAIN = 0.45  # rad of wheel for each rad that the slide is too wide
ASSISTED_LEAN = 0.7  # of the steering's travel that it turns in by, with the counter-steer assist
ASSISTED_GAIN = 3.5  # of the steering's travel for each rad that the slide is too wide, with that assist


class Drifter:
    """A script for `manoeuvres.drive`. `angle` gives the slide wanted at each time: rad, left turns positive."""

    def __init__(self, angle: Callable[[float], float], keys: bool) -> None:
        self._angle = angle
        self._keys = keys
        self._seen: deque[tuple[float, float]] = deque(maxlen=round(DELAY * TICK_RATE))  # the slide and its rate
        self._controls = Controls()
        self._ticks = 0
        self._last_slide = 0.0  # rad
        self._steer_owed = 0.0  # by which its taps have fallen short of what it wanted
        self._throttle_owed = 0.0

    def __call__(self, time: float, car: Vehicle) -> Controls:
        self._seen.append((-car.slip, (-car.slip - self._last_slide) * TICK_RATE))
        self._last_slide = -car.slip
        if self._ticks % round(DECISION_SECONDS * TICK_RATE) == 0:
            self._controls = self._decide(self._angle(time), car)
        self._ticks += 1
        return self._controls

    def _decide(self, wanted: float, car: Vehicle) -> Controls:
        slide, rate = self._seen[0]
        coming = slide + FORESIGHT * rate
        side, lock = copysign(1.0, wanted or slide), car.steering.lock(car.speed)
        error = wanted - coming
        # When it wants no slide, it lifts off and does not lean into either turn.
        throttle = (THROTTLE if wanted else 0.0) + THROTTLE_GAIN * side * error
        turn = side if wanted else 0.0
        if car.assists.switches.counter_steer:
            steer = ASSISTED_LEAN * turn + ASSISTED_GAIN * error
        else:
            # It points the wheels along the slide, leans them into the turn, and corrects for the error.
            wheel = LEAN * lock * turn - (slide + DELAY * rate) + STEERING_GAIN * error
            if self._keys:
                keys = {
                    key: steering.advance(car.steer, key, DECISION_SECONDS, lock, car.assists.slide)
                    for key in (0, 1, -1)
                }
                steer = min(keys, key=lambda key: abs(keys[key] - wheel))
            elif wheel * slide < 0.0:
                # Counter-steering may go beyond the usual lock.
                steer = wheel / (lock + steering.MAX_ANGLE)
            else:
                steer = wheel / lock
        steer, throttle = max(-1.0, min(1.0, steer)), max(0.0, min(1.0, throttle))
        if not self._keys:
            return Controls(throttle, 0.0, steer)
        # A key is on or off, so it taps to get the same on average.
        steer, throttle = steer + self._steer_owed, throttle + self._throttle_owed
        pressed = Controls(round(throttle), 0.0, round(steer))
        self._steer_owed, self._throttle_owed = steer - pressed.steer, throttle - pressed.throttle
        return pressed
