"""The clock that everyone shares, as the server keeps it."""

from collections.abc import Callable

from physics.settings import TICK_RATE


class ServerClock:
    """It stands still between calls of `read`, so that all parts of the server see one time."""

    def __init__(self, source: Callable[[], float]) -> None:
        self._source = source
        self._started = source()
        self.now = 0.0  # s since the server started
        self.tick = 0

    def read(self) -> float:
        self.now = self._source() - self._started
        self.tick = int(self.now * TICK_RATE)
        return self.now

    def tick_in(self, seconds: float) -> int:
        return self.tick + round(seconds * TICK_RATE)
