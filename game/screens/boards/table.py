"""A page of a board, drawn as a table in a panel."""

from collections.abc import Sequence
from typing import NamedTuple

from game.online.protocol.boards import BoardEntry, BoardPage
from game.race.laps import clock_text
from game.ui.canvas import Pen
from game.ui.cards import MEDAL_COLOURS
from game.ui.palette import ACCENT, COOL, FAINT, INK, MUTED, PANEL, WHITE

# All of these are in canvas units.
MAX_WIDTH = 620.0
MARGIN = 40.0  # from the window's edge
TOP = 56.0
PADDING = 22.0
HEADING_HEIGHT = 86.0
ROW_HEIGHT = 34.0
BREAK_HEIGHT = 16.0  # between the leaders and a page from further down
FOOT_HEIGHT = 52.0
RANK_RIGHT = 92.0
TIME_WIDTH = 104.0
GAP_WIDTH = 92.0
ARROW_WIDTH = 70.0  # of the area that takes a click
MIN_ROWS = 4  # for which there is room, so that an empty board has somewhere to say so

PODIUM = ("gold", "silver", "bronze")

Area = tuple[float, float, float, float]  # x, y, width and height


class TableAreas(NamedTuple):
    entries: list[Area]
    arrows: dict[int, Area]  # by the pages that each turns


class BoardTable:
    def __init__(self, pen: Pen, least_left: float) -> None:
        """It is on the right of the window, and no further left than `least_left`."""
        self._width = min(MAX_WIDTH, pen.width - MARGIN - least_left)
        self._left = pen.width - MARGIN - self._width
        self._pen = pen.group(self._left, TOP)

    def draw_message(self, heading: str, subheading: str, message: str) -> None:
        self._draw_panel(heading, subheading, HEADING_HEIGHT + MIN_ROWS * ROW_HEIGHT)
        y = HEADING_HEIGHT + ROW_HEIGHT
        self._pen.text(message, PADDING, y, 19, WHITE, weight="Medium", wrap=self._width - 2 * PADDING)

    def draw(
        self, heading: str, subheading: str, page: BoardPage, focus: int | None, turns: Sequence[int]
    ) -> TableAreas:
        """`focus` is an index into `page.shown`. `turns` has -1, 1 or both, for the ways that there are pages."""
        entries = page.shown
        has_break = bool(page.leaders and page.entries) and page.leaders[-1].rank + 1 < page.entries[0].rank
        # A board of several pages keeps one height, so that its arrows stay under the pointer.
        room = len(entries) * ROW_HEIGHT + (BREAK_HEIGHT if turns else 0.0)
        self._draw_panel(heading, subheading, HEADING_HEIGHT + room + FOOT_HEIGHT)
        areas = []
        y = HEADING_HEIGHT
        for index, entry in enumerate(entries):
            if has_break and index == len(page.leaders):
                self._pen.box(PADDING, y + BREAK_HEIGHT / 2 - 2, self._width - 2 * PADDING, 2, FAINT, 1)
                y += BREAK_HEIGHT
            self._draw_entry(entry, y, entries[0].time, is_own=entry == page.own, is_focused=index == focus)
            areas.append((self._left, TOP + y, self._width, ROW_HEIGHT))
            y += ROW_HEIGHT
        return TableAreas(areas, self._draw_foot(page, HEADING_HEIGHT + room, turns))

    def _draw_panel(self, heading: str, subheading: str, height: float) -> None:
        room = self._width - 2 * PADDING
        self._pen.box(0, 0, self._width, height, PANEL, 14)
        self._pen.text(heading, PADDING, 40, 24, weight="BlackItalic", fit=room)
        self._pen.text(subheading, PADDING, 66, 16, MUTED, weight="Medium", fit=room)

    def _draw_entry(self, entry: BoardEntry, y: float, best_time: int, is_own: bool, is_focused: bool) -> None:
        pen = self._pen
        if is_focused or is_own:
            pen.box(10, y, self._width - 20, ROW_HEIGHT - 2, ACCENT if is_focused else FAINT, 8)
        colour = COOL if is_own else WHITE
        colour, detail_colour = (INK, INK) if is_focused else (colour, MUTED)
        middle = y + ROW_HEIGHT / 2 - 1
        baseline = middle + 6
        if entry.rank <= len(PODIUM):
            pen.disc(PADDING + 12, middle, 9, INK)  # Without an outline, gold would vanish on the focused row.
            pen.disc(PADDING + 12, middle, 7, MEDAL_COLOURS[PODIUM[entry.rank - 1]])
        pen.text(f"{entry.rank:,}", RANK_RIGHT, baseline, 18, colour, "right", "Black")
        time_right = self._width - PADDING - GAP_WIDTH
        name = f"{entry.name} (you)" if is_own else entry.name
        pen.text(name, RANK_RIGHT + 18, baseline, 18, colour, fit=time_right - TIME_WIDTH - RANK_RIGHT - 18)
        pen.text(clock_text(entry.time / 1000), time_right, baseline, 18, colour, "right")
        if entry.rank > 1:
            gap = f"+{(entry.time - best_time) / 1000:.3f}"
            pen.text(gap, self._width - PADDING, baseline, 16, detail_colour, "right", "Medium")

    def _draw_foot(self, page: BoardPage, y: float, turns: Sequence[int]) -> dict[int, Area]:
        middle = y + FOOT_HEIGHT / 2
        self._pen.text(_foot_text(page), self._width / 2, middle + 5, 15, MUTED, "centre", "Medium")
        arrows = {}
        for way in turns:
            x = self._width / 2 + way * (self._width - ARROW_WIDTH) / 2
            self._pen.shape(
                [(x + 6 * way, middle), (x - 6 * way, middle + 9 * way), (x - 6 * way, middle - 9 * way)], WHITE
            )
            arrows[way] = (self._left + x - ARROW_WIDTH / 2, TOP + y, ARROW_WIDTH, FOOT_HEIGHT)
        return arrows


def _foot_text(page: BoardPage) -> str:
    if page.size == 1:
        return "The only lap so far"
    drivers = f"{page.size:,} drivers"
    return f"You are number {page.own.rank:,} of {drivers}" if page.own else drivers
