"""The wait for a game to let the player in, and the page that says why it did not, or why it ended."""

from collections.abc import Callable
from math import sin, tau

from game.screens.common.explained_menu import ExplainedMenu
from game.screens.common.menu import LEFT, TOP, Menu, Row
from game.shell.screen import Ui
from game.ui import icons
from game.ui.canvas import Pen
from game.ui.palette import ACCENT, WHITE

DOTS = 7
PULSE_PERIOD = 1.2  # s


class ConnectingScreen(Menu):
    top = TOP + 170
    interruptible = False  # It must be on top when the game answers.

    def __init__(self, ui: Ui, title: str, note: str, cancel: Callable[[], None]) -> None:
        super().__init__(ui)
        self.title = title
        self._note = note
        self._cancel = cancel
        self._clock = 0.0
        self._dots: list[Pen] = []

    def rows(self) -> list[Row]:
        return [Row("Cancel", self._cancel, note=self._note)]

    def back(self) -> None:
        self._cancel()

    def decorate(self, pen: Pen) -> None:
        y = TOP + 70
        icons.house(pen.group(LEFT + 50, y), WHITE)
        icons.flag(pen.group(LEFT + self.width - 50, y), WHITE)
        self._dots = [pen.group(LEFT + self.width / 2 + 28 * (dot - DOTS // 2), y) for dot in range(DOTS)]
        for dot in self._dots:
            dot.disc(0, 0, 5, ACCENT)

    def animate(self, dt: float) -> None:
        self._clock += dt
        for index, dot in enumerate(self._dots):
            dot.path.set_alpha_scale(0.6 + 0.4 * sin(tau * (self._clock / PULSE_PERIOD - index / DOTS)))


class PartingScreen(ExplainedMenu):
    def __init__(self, ui: Ui, title: str, text: str, retry: Row | None) -> None:
        super().__init__(ui, text)
        self.title = title
        self._retry = retry

    def rows(self) -> list[Row]:
        return [*filter(None, [self._retry]), Row("Back", self.back)]
