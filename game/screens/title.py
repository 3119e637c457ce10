"""The title menu, with today's road and the towns beside it."""

from math import exp

from game.screens.common.demo import Demo
from game.screens.common.menu import LEFT, Menu, Row
from game.screens.daily.calendar import CalendarScreen
from game.screens.daily.cards import MARGIN
from game.screens.daily.title_card import HEIGHT as DAILY_HEIGHT
from game.screens.daily.title_card import TitleCard
from game.screens.towns.page import TownScreen
from game.screens.towns.title_card import TownsCard
from game.shell.screen import Status, Ui
from game.ui.canvas import Pen
from game.ui.palette import ACCENT, MUTED

# The demo's car is moved this far to the right, to be clear of a menu. The daily road's cards are there, though.
DEMO_SHIFT = 0.2
DEMO_SHIFT_BESIDE_CARD = 0.0
SHIFT_TIME_CONSTANT = 0.15  # s
TOWNS_TOP = MARGIN + DAILY_HEIGHT + 16.0  # canvas units


class TitleScreen(Menu):
    width = 330.0
    top = 180.0
    row_height = 38.0
    can_go_back = False

    def __init__(self, ui: Ui, demo: Demo, rows: list[Row], card: TitleCard, towns: TownsCard) -> None:
        super().__init__(ui)
        self._demo = demo
        self._choices = rows
        self._card = card
        self._towns = towns
        self._buttons = (*card.buttons, *towns.buttons)
        self._shift = DEMO_SHIFT_BESIDE_CARD
        self._button = 0  # the cards' one that has the focus if the rows do not

    def rows(self) -> list[Row]:
        return self._choices

    def prompts(self) -> list[tuple[str, str]]:
        return [*super().prompts(), ("right", "Daily road, your town") if self.rows_have_focus else ("back", "Menu")]

    def move(self, move: str) -> None:
        buttons = self._buttons
        per_card = len(self._card.buttons)
        if self.rows_have_focus:
            if move == "right":
                self._focus_on_button(0)
            else:
                super().move(move)
        elif move in ("accept", "start") and (accept := buttons[self._button].accept):
            self.ui.mixer.play("accept")
            accept()
        elif move == "right":
            self._focus_on_button(self._button + 1 if (self._button + 1) % per_card else self._button)
        elif move == "left" and self._button % per_card:
            self._focus_on_button(self._button - 1)
        elif move == "down" and self._button < per_card:
            self._focus_on_button(self._button + per_card)
        elif move == "up" and self._button >= per_card:
            self._focus_on_button(self._button - per_card)
        elif move in ("left", "back", "up", "down"):
            self._focus_on(self.focus)

    def decorate(self, pen: Pen) -> None:
        pen.text("TANDEM", LEFT + 10, 128, 78, weight="BlackItalic")
        for x, width, colour in ((LEFT + 14, 220, ACCENT), (LEFT + 246, 80, MUTED)):
            pen.shape([(x + 3, 144), (x + width + 3, 144), (x + width, 153), (x, 153)], colour)
        self._card.draw(self, pen, None if self.rows_have_focus else self._button, self._focus_on_button)
        first = len(self._card.buttons)
        focus = None if self.rows_have_focus else self._button - first
        self._towns.draw(self, pen, TOWNS_TOP, focus, lambda index: self._focus_on_button(first + index))

    def ease(self, dt: float) -> None:
        super().ease(dt)
        # The card's road is loaded after the one behind the menu, so that it does not delay that.
        if self._demo.followed and self._card.update():
            self.ui.screens.redraw()

    def animate(self, dt: float) -> None:
        has_tall_card = isinstance(self.ui.screens.top, TitleScreen | CalendarScreen | TownScreen)
        shift = DEMO_SHIFT_BESIDE_CARD if has_tall_card and not self._demo.close_up else DEMO_SHIFT
        self._shift = shift + (self._shift - shift) * exp(-dt / SHIFT_TIME_CONSTANT)
        self._demo.update(dt, self._shift)

    def status(self) -> Status:
        followed = self._demo.followed
        button = None if self.rows_have_focus else self._buttons[self._button].label
        return super().status() | {"demo_car": followed.car.name if followed else None, "daily_button": button}

    def close(self) -> None:
        self._card.close()
        self._demo.close()

    def _focus_on(self, index: int) -> None:
        if not self.rows_have_focus:
            self.rows_have_focus = True
            self.focus = index
            self._note_move()
        super()._focus_on(index)

    def _focus_on_button(self, index: int) -> None:
        if self.rows_have_focus or index != self._button:
            self.rows_have_focus = False
            self._button = index
            self._note_move()

    def _note_move(self) -> None:
        self.ui.mixer.play("move", 0.6)
        self.ui.screens.redraw()
