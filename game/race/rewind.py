"""The last half minute of a race, and a playhead that runs back through it."""

from collections import deque
from typing import Generic, TypeVar

from physics.settings import TICK_RATE

SAVE_TICKS = 32  # between saved moments
HISTORY_SECONDS = 30
FIRST_SPEED = 1.0  # times real time, as the key is pressed
SPEED_GAIN = 1.5  # times real time more, for each second that the key is held
MAX_SPEED = 5.0  # times real time

T = TypeVar("T")


class History(Generic[T]):
    def __init__(self) -> None:
        self._moments: deque[T] = deque(maxlen=HISTORY_SECONDS * TICK_RATE // SAVE_TICKS + 1)
        self._ticks_held = 0
        self._moments_back = 0.0  # from the latest to the playhead

    @property
    def rewinding(self) -> bool:
        return self._ticks_held > 0

    def keep(self, moment: T) -> None:
        self._moments.append(moment)

    def step_back(self) -> bool:
        """Move the playhead for one tick. Returns whether there is anything to go back to."""
        if self._moments:
            speed = min(MAX_SPEED, FIRST_SPEED + SPEED_GAIN * self._ticks_held / TICK_RATE)
            self._ticks_held += 1
            self._moments_back = min(len(self._moments) - 1, self._moments_back + speed / SAVE_TICKS)
        return self.rewinding

    def playhead(self) -> tuple[T, T, float]:
        """The moments on each side of it, and how far it is from the earlier to the later."""
        later = len(self._moments) - 1 - int(self._moments_back)
        return self._moments[max(0, later - 1)], self._moments[later], 1.0 - self._moments_back % 1.0

    def let_go(self) -> T:
        """The moment nearest the playhead. All that came after it is forgotten."""
        for _ in range(round(self._moments_back)):
            self._moments.pop()
        self._ticks_held = 0
        self._moments_back = 0.0
        return self._moments[-1]
