"""Short messages across the top of the window, one at a time."""

from collections import deque

from .canvas import Pen
from .palette import ACCENT, PANEL

# A longer message stays for longer, so that there is time to read it.
BASE_SECONDS = 1.5
SECONDS_PER_CHARACTER = 0.05
MAX_SECONDS = 10.0
MAX_CHARACTERS = 600


class Notices:
    def __init__(self, queue: deque[str]) -> None:
        self._queue = queue
        self._message = ""
        self._time_left = 0.0

    def build(self, pen: Pen) -> None:
        self._pen = pen.group(0.5 * pen.width, 84)
        self._draw()

    def update(self, dt: float) -> None:
        self._time_left -= dt
        while self._queue and self._queue[0] == self._message:
            self._queue.popleft()
        if self._time_left < 0.0 and (self._queue or self._message):
            self._message = self._queue.popleft() if self._queue else ""
            reading_time = min(MAX_SECONDS, BASE_SECONDS + SECONDS_PER_CHARACTER * len(self._message))
            self._time_left = reading_time if self._message else 0.0
            self._draw()

    def _draw(self) -> None:
        self._pen.clear()
        if self._message:
            behind = self._pen.group()
            label = self._pen.text(self._message[:MAX_CHARACTERS], 0, 29, 17, align="centre", weight="Medium", wrap=470)
            width, height = label.size
            # Without the border, a notice would merge with any panel that it covers.
            behind.box(-0.5 * width - 24, -2, width + 48, height + 30, ACCENT, 12)
            behind.box(-0.5 * width - 22, 0, width + 44, height + 26, PANEL)
