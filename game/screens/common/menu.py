"""A column of rows that works by keyboard, pad or mouse."""

from collections.abc import Callable, Sequence
from functools import partial
from math import exp
from typing import Any, NamedTuple, TypeVar

from game.shell.screen import Screen, Status, Ui
from game.ui.canvas import Pen
from game.ui.palette import ACCENT, FAINT, INK, MUTED, PANEL, WHITE
from game.ui.prompts import draw_prompts, menu_key
from input.devices import Move

T = TypeVar("T")
LEFT = 56.0  # canvas units
TOP = 150.0  # canvas units
ROW_HEIGHT = 42.0  # canvas units
# A menu slides in from the sides when it opens.
SLIDE_DISTANCE = 70.0  # canvas units
SLIDE_TIME_CONSTANT = 0.07  # s
SLIDE_SNAP_SHARE = 0.005  # of the slide's distance
# The highlight glides from one row to the next.
HIGHLIGHT_TIME_CONSTANT = 0.03  # s
HIGHLIGHT_SNAP_DISTANCE = 0.3  # canvas units


class Row(NamedTuple):
    label: str
    accept: Callable[[], object] | None = None
    value: str = ""
    adjust: Callable[[int], object] | None = None  # It is given -1 for left and 1 for right.
    note: str = ""


def choice(
    label: str,
    options: Sequence[T],
    current: T,
    choose: Callable[[T], object],
    text: str,
    note: str = "",
    wrap: bool = True,
) -> Row:
    """A row that steps through `options`. From an unlisted number, as in a hand-edited file, it steps to the next."""

    def adjust(step: int) -> None:
        known: Sequence[Any] = options
        if current in options:
            index = options.index(current) + step
        elif isinstance(current, int | float):
            next_higher = sum(option < current for option in known)
            index = next_higher - 1 if step < 0 else next_higher
        else:
            index = 0
        index = index % len(options) if wrap else max(0, min(len(options) - 1, index))
        choose(options[index])

    return Row(label, None, text, adjust, note)


class Hotspot(NamedTuple):
    x: float
    y: float
    width: float
    height: float
    hover: Callable[[], object] | None
    click: Callable[[], object]


class _AnimatedParts(NamedTuple):
    rows: Pen
    highlight: Pen
    decoration: Pen
    highlight_target_y: float


class Menu(Screen):
    title = ""
    width = 400.0
    top = TOP
    row_height = ROW_HEIGHT
    can_go_back = True
    interruptible = True
    rows_have_focus = True  # or else something beside them has it

    def __init__(self, ui: Ui) -> None:
        self.ui = ui
        self.focus = 0
        self._first_visible = 0
        self._rows: list[Row] = []
        self._hotspots: list[Hotspot] = []
        self._pointer = ui.window.pointer
        self._slide_share = 1.0
        self._highlight_y = 0.0
        self._animated: _AnimatedParts | None = None

    def rows(self) -> list[Row]:
        raise NotImplementedError

    def decorate(self, pen: Pen) -> None:
        """Draw whatever goes beside the rows."""

    def highlights_whole_row(self) -> bool:
        return True

    def back(self) -> None:
        self.ui.screens.pop()

    def prompts(self) -> list[tuple[str, str]]:
        row = self._rows[self.focus]
        prompts = [("adjust", "Change") if row.adjust else ("accept", "Select")]
        if self.can_go_back:
            prompts.append(("back", "Back"))
        return prompts

    def draw_prompts(self, pen: Pen, x: float, y: float) -> None:
        for move, meaning in self.prompts():
            end = draw_prompts(pen, x, y, [(menu_key(move, self.ui.devices.last_pad), meaning)])
            self.hotspot(x, y - 22, end - x, 34, partial(self.move, move))
            x = end + 22

    def hotspot(
        self,
        x: float,
        y: float,
        width: float,
        height: float,
        click: Callable[[], object],
        hover: Callable[[], object] | None = None,
    ) -> None:
        self._hotspots.append(Hotspot(x, y, width, height, hover, click))

    def build(self, pen: Pen) -> None:
        self._rows = self.rows()
        self._hotspots = []
        self.focus = min(self.focus, len(self._rows) - 1)
        draw_backdrop(pen, self.width)
        root = pen
        pen = root.group()
        decoration = root.group()
        highlight = pen.group()
        highlight.box(LEFT, 0, self.width, self.row_height - 4, ACCENT, 8)
        highlight.show(self.rows_have_focus and self.highlights_whole_row())
        draw_title(pen, self.title, self.width)
        max_visible = int((pen.height - self.top - 112) / self.row_height)
        # The list scrolls only as far as is needed to keep the focus in view.
        first = max(self._first_visible, self.focus - max_visible + 1)
        self._first_visible = max(0, min(first, self.focus, len(self._rows) - max_visible))
        shown = range(self._first_visible, min(len(self._rows), self._first_visible + max_visible))
        for index in shown:
            self.draw_row(pen, index, self._rows[index], self.top + (index - self._first_visible) * self.row_height)
        if len(self._rows) > max_visible:
            step = max_visible * self.row_height / len(self._rows)
            pen.box(LEFT - 14, self.top, 4, max_visible * self.row_height, FAINT, 2)
            pen.box(LEFT - 14, self.top + self._first_visible * step, 4, max_visible * step, MUTED, 2)
        note_y = self.top + len(shown) * self.row_height + 28
        note = self._rows[self.focus].note if self.rows_have_focus else ""
        pen.text(note, LEFT + 14, note_y, 16, MUTED, weight="Medium", wrap=self.width - 20)
        self.draw_prompts(pen, LEFT + 14, pen.height - 30)
        self.decorate(decoration)
        target = self.top + (self.focus - self._first_visible) * self.row_height
        self._highlight_y = self._highlight_y or target
        self._animated = _AnimatedParts(pen, highlight, decoration, target)
        self.ease(0.0)

    def ease(self, dt: float) -> None:
        """Ease each part towards its place, and snap it there at the end, since text is sharp only on whole pixels."""
        if self._animated:
            rows, highlight, decoration, target = self._animated
            if self._slide_share > SLIDE_SNAP_SHARE:
                self._slide_share *= exp(-dt / SLIDE_TIME_CONSTANT)
            else:
                self._slide_share = 0.0
            if abs(self._highlight_y - target) > HIGHLIGHT_SNAP_DISTANCE:
                self._highlight_y = target + (self._highlight_y - target) * exp(-dt / HIGHLIGHT_TIME_CONSTANT)
            else:
                self._highlight_y = target
            rows.move(-SLIDE_DISTANCE * self._slide_share, 0.0)
            decoration.move(SLIDE_DISTANCE * self._slide_share, 0.0)
            highlight.move(0.0, self._highlight_y)

    def draw_row(self, pen: Pen, index: int, row: Row, y: float) -> None:
        focused = self.rows_have_focus and index == self.focus and self.highlights_whole_row()
        edge = LEFT + self.width
        height = self.row_height - 4
        colour = INK if focused else WHITE
        baseline = y + 0.5 * height + 7
        if row.adjust and row.accept:
            reserved_width = 225
        elif row.value:
            reserved_width = 130
        else:
            reserved_width = 40
        pen.text(row.label, LEFT + 14, baseline, 20, colour, fit=self.width - reserved_width)
        self.hotspot(LEFT, y, self.width, self.row_height, lambda: self.move("accept"), lambda: self._focus_on(index))
        if not row.adjust:
            pen.text(row.value, edge - 14, baseline, 17, INK if focused else MUTED, "right", "Medium")
            return
        pen.text(row.value, edge - 110, baseline - 1, 18, colour, "centre", fit=160)
        middle = y + 0.5 * height
        for x, step in ((edge - 202, -1), (edge - 18, 1)):
            pen.shape(
                [(x + 4 * step, middle), (x - 4 * step, middle + 7 * step), (x - 4 * step, middle - 7 * step)],
                INK if focused else MUTED,
            )
        for x, width, move in ((edge - 225, 60, "left"), (edge - 36, 36, "right")):
            self.hotspot(x, y, width, self.row_height, partial(self.move, move), partial(self._focus_on, index))

    def handle(self, dt: float) -> None:
        ui = self.ui
        clicks: dict[str, Move] = {"mouse3": "back", "wheel_up": "up", "wheel_down": "down"}
        for move in [*ui.devices.moves, *(clicks[click] for click in ui.window.clicks if click in clicks)]:
            if ui.screens.top is self:
                self.move(move)
        pointer = ui.window.pointer
        clicked = "mouse1" in ui.window.clicks
        if pointer and (clicked or pointer != self._pointer) and ui.screens.top is self:
            x, y = (value / ui.canvas.scale for value in pointer)
            under = [spot for spot in self._hotspots if 0 <= x - spot.x < spot.width and 0 <= y - spot.y < spot.height]
            if under and under[-1].hover:
                under[-1].hover()
            if under and clicked:
                under[-1].click()
        self._pointer = pointer

    def move(self, move: str) -> None:
        self._rows = self.rows()
        self.focus = min(self.focus, len(self._rows) - 1)
        row = self._rows[self.focus]
        play = self.ui.mixer.play
        self.ui.screens.redraw()
        if move in ("up", "down"):
            self._focus_on((self.focus + (1 if move == "down" else -1)) % len(self._rows))
        elif move in ("accept", "start") and row.accept:
            play("accept")
            row.accept()
        elif move in ("left", "right", "accept", "adjust") and row.adjust:
            play("move")
            row.adjust(-1 if move == "left" else 1)
        elif move == "back" and self.can_go_back:
            play("back")
            self.back()

    def status(self) -> Status:
        rows = self.rows()
        return {
            "rows": [row.label for row in rows],
            "focus": self.focus,
            "row_spots": [self._row_spot(index) for index in range(len(rows))],
            "ready": not self.ui.devices.ignoring_driving,
        }

    def _row_spot(self, index: int) -> tuple[float, float]:
        """Where to click on it, in pixels. A row that has scrolled out of sight is beyond the list's ends."""
        y = self.top + (index - self._first_visible + 0.5) * self.row_height
        return (LEFT + 60) * self.ui.canvas.scale, y * self.ui.canvas.scale

    def _focus_on(self, index: int) -> None:
        if index != self.focus:
            self.focus = index
            self.ui.mixer.play("move", 0.6)
            self.ui.screens.redraw()


class ListScreen(Menu):
    """A menu whose rows never change."""

    def __init__(self, ui: Ui, title: str, rows: list[Row]) -> None:
        super().__init__(ui)
        self.title = title
        self._choices = rows

    def rows(self) -> list[Row]:
        return self._choices


def draw_backdrop(pen: Pen, width: float) -> None:
    """Draw the panel behind a column of that width, which fades into the scene beside it."""
    edge = LEFT + width
    pen.gradient([(0, PANEL), (edge, PANEL), (edge + 70, (*INK[:3], 0.55)), (edge + 190, (*INK[:3], 0.0))])


def draw_title(pen: Pen, title: str, width: float) -> None:
    pen.text(title, LEFT + 14, 104, 44, weight="BlackItalic", fit=width + 60)


def draw_table(
    pen: Pen,
    heading: str,
    columns: Sequence[tuple[str, float]],
    rows: Sequence[Sequence[str]],
    highlighted: Sequence[int] = (),
) -> None:
    """Draw a table in a panel on the right of the screen.

    Each row starts with a place and a name. `columns` has the heading and the right edge of each cell after those.
    """
    width = columns[-1][1] + 22
    pen = pen.group(pen.width - width - 40, 110)
    pen.box(0, 0, width, 84 + 30 * len(rows), PANEL, 14)
    pen.text(heading, 22, 38, 22, weight="BlackItalic", fit=width - 44)
    for name, edge in columns:
        pen.text(name, edge, 62, 13, MUTED, "right")
    for index, (place, name, *cells) in enumerate(rows):
        y = 90 + 30 * index
        colour = ACCENT if index in highlighted else WHITE
        pen.text(place, 44, y, 18, colour, "right", "Black")
        pen.text(name, 58, y, 18, colour, fit=columns[0][1] - 150)
        for cell, (_, edge) in zip(cells, columns, strict=True):
            pen.text(cell, edge, y, 17, colour, "right", "Medium")
