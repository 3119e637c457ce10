"""Short messages across the top of the window, one at a time."""

from collections import deque

from .canvas import Pen
from .palette import ACCENT, PANEL


class Notices:
    def __init__(self, waiting: deque[str]) -> None:
        self._waiting = waiting
        self._message, self._left = "", 0.0

    def build(self, pen: Pen) -> None:
        self._pen = pen.group(0.5 * pen.width, 84)
        self._draw()

    def update(self, dt: float) -> None:
        self._left -= dt
        while self._waiting and self._waiting[0] == self._message:
            self._waiting.popleft()
        if self._left < 0.0 and (self._waiting or self._message):
            self._message = self._waiting.popleft() if self._waiting else ""
            self._left = min(10.0, 1.5 + 0.05 * len(self._message)) * bool(self._message)
            self._draw()

    def _draw(self) -> None:
        self._pen.clear()
        if self._message:
            behind = self._pen.group()
            width, height = self._pen.text(
                self._message[:600], 0, 29, 17, align="centre", weight="Medium", wrap=470
            ).size
            behind.box(-0.5 * width - 22, 0, width + 44, height + 26, PANEL)
            behind.box(-0.5 * width - 12, 10, 3, height + 6, ACCENT, 1)
