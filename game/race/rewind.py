"""The last half minute of a race, and a playhead that runs back through it."""

from collections import deque
from typing import Generic, TypeVar

from physics.settings import TICK_RATE

SAVE_EVERY, SECONDS = 32, 30  # ticks; s
FIRST_SPEED, TOP_SPEED, SPEEDING_UP = 1.0, 5.0, 1.5  # times real time; and more for each second that it is held

T = TypeVar("T")


class History(Generic[T]):
    def __init__(self) -> None:
        self._moments: deque[T] = deque(maxlen=SECONDS * TICK_RATE // SAVE_EVERY + 1)
        self._held_for, self._back = 0, 0.0  # ticks; and moments before the latest

    @property
    def rewinding(self) -> bool:
        return self._held_for > 0

    def keep(self, moment: T) -> None:
        self._moments.append(moment)

    def step_back(self) -> bool:
        """For one tick. Returns whether there is anything to go back to."""
        if self._moments:
            speed = min(TOP_SPEED, FIRST_SPEED + SPEEDING_UP * self._held_for / TICK_RATE)
            self._held_for, self._back = (
                self._held_for + 1,
                min(len(self._moments) - 1, self._back + speed / SAVE_EVERY),
            )
        return self.rewinding

    def playhead(self) -> tuple[T, T, float]:
        """The moments either side of it, and how far it is from the earlier to the later."""
        later = len(self._moments) - 1 - int(self._back)
        return self._moments[max(0, later - 1)], self._moments[later], 1.0 - self._back % 1.0

    def let_go(self) -> T:
        """The moment nearest the playhead. All that came after it is forgotten."""
        for _ in range(round(self._back)):
            self._moments.pop()
        self._held_for, self._back = 0, 0.0
        return self._moments[-1]
