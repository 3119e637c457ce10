"""Turns scroll events into notches of a wheel.

On macOS and Windows, Panda3D reports the least movement on a trackpad as a whole notch, and drops how far it was. A
swipe can be told from a wheel only by its pace: 60 or 120 events a second, for longer than a finger can spin a wheel.
"""

import sys
from collections import deque

SWIPE_WINDOW = 0.22  # s over which events are counted
MAX_WHEEL_EVENTS = 10  # Any more within SWIPE_WINDOW are taken to be a swipe.
SWIPE_TIMEOUT = 0.15  # s with no event, after which a swipe has ended
SWIPE_NOTCH_INTERVAL = 0.35  # s
# Quicker notches of a wheel wait their turn, so that those which prove to be the start of a swipe can be dropped.
WHEEL_NOTCH_INTERVAL = 0.04  # s


class Scroll:
    def __init__(self, system: str = sys.platform) -> None:
        self._whole_notches = system not in ("darwin", "win32")  # X11 adds up a trackpad's movement by itself
        self._now = 0.0
        self._next_notch = 0.0
        self._last_event = 0.0
        self._recent: deque[float] = deque(maxlen=MAX_WHEEL_EVENTS + 1)
        self._waiting: deque[str] = deque()
        self._swiping = False

    def notches(self, events: list[str], dt: float) -> list[str]:
        """Call once a frame with its "wheel_up" and "wheel_down" events. Returns those to act on."""
        if self._whole_notches:
            return events
        self._detect_swipe(len(events), dt)
        if self._swiping:
            self._waiting = deque(events[-1:])
            return self._take(SWIPE_NOTCH_INTERVAL, dt)
        self._waiting.extend(events)
        return self._take(WHEEL_NOTCH_INTERVAL, dt)

    def _detect_swipe(self, count: int, dt: float) -> None:
        # Events have no times of their own, so a frame's are taken to be spread over it.
        self._recent.extend(self._now + dt * (index + 1) / count for index in range(count))
        self._now += dt
        if count:
            self._last_event = self._now
            if len(self._recent) > MAX_WHEEL_EVENTS and self._now - self._recent[0] < SWIPE_WINDOW:
                self._swiping = True
        elif self._swiping and self._now - self._last_event > SWIPE_TIMEOUT:
            self._swiping = False
            self._waiting.clear()
            self._next_notch = self._now

    def _take(self, interval: float, dt: float) -> list[str]:
        taken = []
        self._next_notch = max(self._next_notch, self._now - dt)
        while self._waiting and self._next_notch <= self._now:
            taken.append(self._waiting.popleft())
            self._next_notch += interval
        return taken
