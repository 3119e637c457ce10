"""The title menu."""

from game.screens.common.demo import Demo
from game.screens.common.menu import LEFT, Menu, Row
from game.shell.screen import Status, Ui
from game.ui.canvas import Pen
from game.ui.palette import ACCENT, MUTED


class TitleScreen(Menu):
    width = 330.0
    top = 180.0
    can_go_back = False

    def __init__(self, ui: Ui, demo: Demo, rows: list[Row]) -> None:
        super().__init__(ui)
        self._demo = demo
        self._choices = rows

    def rows(self) -> list[Row]:
        return self._choices

    def decorate(self, pen: Pen) -> None:
        pen.text("TANDEM", LEFT + 10, 128, 78, weight="BlackItalic")
        for x, width, colour in ((LEFT + 14, 220, ACCENT), (LEFT + 246, 80, MUTED)):
            pen.shape([(x + 3, 144), (x + width + 3, 144), (x + width, 153), (x, 153)], colour)

    def animate(self, dt: float) -> None:
        self._demo.update(dt, 0.2)

    def status(self) -> Status:
        followed = self._demo.followed
        return super().status() | {"demo_car": followed.car.name if followed else None}

    def close(self) -> None:
        self._demo.close()
