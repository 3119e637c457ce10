"""A town's map, its sources, and what could not be built. It is shown when a town arrives, and from its page."""

from collections.abc import Sequence
from concurrent.futures import Future
from typing import NamedTuple

from game.screens.common.menu import LEFT, ListScreen, Row
from game.shell.screen import Ui
from game.ui.canvas import Pen
from game.ui.legible import legible
from game.ui.palette import PANEL
from game.ui.ride_card import draw_notes_card
from models.towns.town import Town

from .card import MapCard

MARGIN = 40.0  # canvas units
MAX_WIDTH = 640.0  # canvas units
MAP_HEIGHT = 270.0  # canvas units
NOTES_ON_A_PAGE = 5


class Page(NamedTuple):
    heading: str
    notes: Sequence[str]


def _in_pages(heading: str, lines: Sequence[str]) -> list[Page]:
    notes = [note for note in map(legible, lines) if note]
    return [Page(heading, notes[first : first + NOTES_ON_A_PAGE]) for first in range(0, len(notes), NOTES_ON_A_PAGE)]


class AboutTownScreen(ListScreen):
    width = 440.0

    def __init__(self, ui: Ui, title: str, left_out: Sequence[str], town: Future[Town], rows: list[Row]) -> None:
        super().__init__(ui, title, rows)
        self._left_out = left_out
        self._opening = town
        self._town: Town | None = None
        self._card = MapCard()
        self._page = 0

    @property
    def credits(self) -> Sequence[str]:
        return self._town.credits if self._town else ()

    def rows(self) -> list[Row]:
        pages = len(self._pages)

        def turn(step: int) -> None:
            self._page = (self._page + step) % pages

        more = Row("Notes and sources", value=f"Page {self._page + 1} of {pages}", adjust=turn)
        return [*super().rows(), *([more] if pages > 1 else [])]

    def decorate(self, pen: Pen) -> None:
        width = min(MAX_WIDTH, pen.width - LEFT - self.width - 2 * MARGIN)
        pen = pen.group(pen.width - MARGIN - width, MARGIN)
        pen.box(0, 0, width, MAP_HEIGHT + 24, PANEL, 14)
        self._card.draw(pen.group(12, 12), width - 24, MAP_HEIGHT, self._town)
        heading, notes = self._pages[self._page]
        draw_notes_card(pen.group(0, MAP_HEIGHT + 36), heading, notes, width, pen.height - MAP_HEIGHT - 3 * MARGIN)

    def animate(self, dt: float) -> None:
        if not self._town and self._opening.done() and not self._opening.exception():
            self._town = self._opening.result()
            self.ui.screens.redraw()
        if self._card.update():
            self.ui.screens.redraw()

    @property
    def _pages(self) -> list[Page]:
        left_out = _in_pages("Left out or guessed", self._left_out) or [Page("Nothing was left out", [])]
        return [*left_out, *_in_pages("Sources", self.credits)]
