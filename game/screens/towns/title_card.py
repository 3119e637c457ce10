"""The towns' card on the title screen."""

from collections.abc import Callable
from functools import partial

from game.screens.common.menu import Menu, Row
from game.screens.daily.cards import MARGIN, PADDING, WIDTH, draw_panel
from game.screens.daily.title_card import BUTTON_HEIGHT, draw_buttons
from game.ui import icons
from game.ui.canvas import Pen
from game.ui.palette import ACCENT, MUTED

BUTTONS_TOP = 106.0  # canvas units, within the card
HEIGHT = BUTTONS_TOP + BUTTON_HEIGHT + PADDING  # canvas units


class TownsCard:
    def __init__(self, find: Callable[[], None], pick: Callable[[], None]) -> None:
        self.buttons = (Row("Find your town", find), Row("All towns", pick))

    def draw(self, menu: Menu, pen: Pen, top: float, focus: int | None, focus_on: Callable[[int], None]) -> None:
        """`focus` is the index of the focused button, if any is."""
        left = pen.width - MARGIN - WIDTH
        card = draw_panel(pen, top, HEIGHT)
        card.text("ANYWHERE ON EARTH", PADDING, 30, 13, ACCENT, weight="Black")
        card.text("Drive your own town", PADDING, 62, 28, weight="BlackItalic")
        card.text("Type where you live, and race there.", PADDING, 87, 16, MUTED, weight="Medium")
        icons.magnifier(card.group(WIDTH - PADDING - 28, 54, 0.9), ACCENT)
        menu.hotspot(left, top, WIDTH, BUTTONS_TOP, partial(menu.move, "accept"), partial(focus_on, 0))
        draw_buttons(menu, pen, left, top + BUTTONS_TOP, self.buttons, focus, focus_on)
