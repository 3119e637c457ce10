"""Today's road on the title screen, with a button to drive it and one for the calendar."""

from collections.abc import Callable, Sequence
from datetime import date
from functools import partial

from game.saves.profile import Profile
from game.screens.common.menu import Menu, Row
from game.ui.canvas import Pen
from game.ui.palette import ACCENT, FAINT, INK, WHITE
from models.tracks.daily.schedule import utc_now

from .cards import MARGIN, PADDING, ROAD_HEIGHT, STREAK_HEIGHT, WIDTH, draw_panel, draw_road, draw_streak
from .preview import DayPreview
from .words import countdown_text

BUTTON_HEIGHT = 38.0  # canvas units
BUTTON_WIDTHS = (224.0, 124.0)  # canvas units
BUTTON_GAP = 12.0  # canvas units
BUTTONS_TOP = ROAD_HEIGHT + STREAK_HEIGHT + 8.0  # canvas units, within the card
HEIGHT = BUTTONS_TOP + BUTTON_HEIGHT + PADDING  # canvas units


def draw_buttons(
    menu: Menu,
    pen: Pen,
    left: float,
    top: float,
    buttons: Sequence[Row],
    focus: int | None,
    focus_on: Callable[[int], None],
) -> None:
    """A card's two buttons. `left` is the card's edge."""
    x = left + PADDING
    for index, (button, width) in enumerate(zip(buttons, BUTTON_WIDTHS, strict=True)):
        pen.box(x, top, width, BUTTON_HEIGHT, ACCENT if index == focus else FAINT, 8)
        pen.text(button.label, x + width / 2, top + 26, 19, INK if index == focus else WHITE, "centre")
        menu.hotspot(x, top, width, BUTTON_HEIGHT, partial(menu.move, "accept"), partial(focus_on, index))
        x += width + BUTTON_GAP


class TitleCard:
    """Always `close` it."""

    def __init__(self, profile: Profile, drive: Callable[[date], None], show_calendar: Callable[[], None]) -> None:
        self._profile = profile
        self._preview = DayPreview(profile, utc_now().date())
        self._countdown = countdown_text(utc_now())
        self.buttons = (
            Row("Drive today's road", lambda: drive(utc_now().date())),
            Row("Calendar", show_calendar),
        )

    def update(self) -> bool:
        """Returns whether it must be drawn again."""
        now = utc_now()
        shown = (self._countdown, self._preview.plan.day)
        self._countdown = countdown_text(now)
        if now.date() != self._preview.plan.day:
            self._preview.show(now.date())
        return self._preview.update() or shown != (self._countdown, now.date())

    def draw(self, menu: Menu, pen: Pen, focus: int | None, focus_on: Callable[[int], None]) -> None:
        """`focus` is the index of the focused button, if any is."""
        left = pen.width - MARGIN - WIDTH
        top = MARGIN
        card = draw_panel(pen, top, HEIGHT)
        draw_road(card, self._preview, self._countdown, self._profile.settings.value.miles)
        draw_streak(card.group(0, ROAD_HEIGHT), self._profile.daily.value, self._preview.plan.day)
        press = partial(menu.move, "accept")
        menu.hotspot(left, top, WIDTH, ROAD_HEIGHT, press, partial(focus_on, 0))
        menu.hotspot(left, top + ROAD_HEIGHT, WIDTH, STREAK_HEIGHT, press, partial(focus_on, 1))
        draw_buttons(menu, pen, left, top + BUTTONS_TOP, self.buttons, focus, focus_on)

    def close(self) -> None:
        self._preview.close()
