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
LEFT, TOP, ROW = 56.0, 150.0, 42.0
SLIDE, ENTRANCE, GLIDE = 70.0, 0.07, 0.03  # units that a menu slides in; and the time constants of that and of its bar


class Row(NamedTuple):
    label: str
    accept: Callable[[], object] | None = None
    value: str = ""
    adjust: Callable[[int], object] | None = None  # by -1 or 1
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
    """Numbers that are not among the `options`, from a hand-edited file, step to the nearest."""

    def adjust(step: int) -> None:
        known: Sequence[Any] = options
        if current in options:
            index = options.index(current) + step
        else:
            index = sum(option < current for option in known) - (step < 0) if isinstance(current, int | float) else 0
        choose(options[index % len(options) if wrap else max(0, min(len(options) - 1, index))])

    return Row(label, None, text, adjust, note)


class Hotspot(NamedTuple):
    x: float
    y: float
    width: float
    height: float
    hover: Callable[[], object] | None
    click: Callable[[], object]


class Menu(Screen):
    title = ""
    width = 400.0
    top = TOP
    row_height = ROW
    can_go_back = interruptible = True

    def __init__(self, ui: Ui) -> None:
        self.ui = ui
        self.focus = self._first = 0
        self._rows: list[Row] = []
        self._hotspots: list[Hotspot] = []
        self._pointer = ui.window.pointer
        self._arriving, self._bar_y = 1.0, 0.0
        self._moving: tuple[Pen, Pen, Pen, float] | None = (
            None  # the rows, the bar, all beside them, and the bar's place
        )

    def rows(self) -> list[Row]:
        raise NotImplementedError

    def decorate(self, pen: Pen) -> None:
        """Draw whatever goes beside the rows."""

    def marks_whole_row(self) -> bool:
        return True

    def back(self) -> None:
        self.ui.screens.pop()

    def prompts(self) -> list[tuple[str, str]]:
        row = self._rows[self.focus]
        return [("adjust", "Change") if row.adjust else ("accept", "Select"), *[("back", "Back")] * self.can_go_back]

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
        self._rows, self._hotspots = self.rows(), []
        self.focus = min(self.focus, len(self._rows) - 1)
        edge = LEFT + self.width
        pen.wash([(0, PANEL), (edge, PANEL), (edge + 70, (*INK[:3], 0.55)), (edge + 190, (*INK[:3], 0.0))])
        pen, beside = pen.group(), pen.group()
        bar = pen.group()
        bar.box(LEFT, 0, self.width, self.row_height - 4, ACCENT, 8)
        bar.show(self.marks_whole_row())
        pen.text(self.title, LEFT + 14, 104, 44, weight="BlackItalic", fit=self.width + 60)
        fitting = int((pen.height - self.top - 112) / self.row_height)
        self._first = max(0, min(max(self._first, self.focus - fitting + 1), self.focus, len(self._rows) - fitting))
        shown = range(self._first, min(len(self._rows), self._first + fitting))
        for index in shown:
            self.draw_row(pen, index, self._rows[index], self.top + (index - self._first) * self.row_height)
        if len(self._rows) > fitting:
            step = fitting * self.row_height / len(self._rows)
            pen.box(LEFT - 14, self.top, 4, fitting * self.row_height, FAINT, 2)
            pen.box(LEFT - 14, self.top + self._first * step, 4, fitting * step, MUTED, 2)
        note_y = self.top + len(shown) * self.row_height + 28
        pen.text(self._rows[self.focus].note, LEFT + 14, note_y, 16, MUTED, weight="Medium", wrap=self.width - 20)
        self.draw_prompts(pen, LEFT + 14, pen.height - 30)
        self.decorate(beside)
        target = self.top + (self.focus - self._first) * self.row_height
        self._bar_y, self._moving = self._bar_y or target, (pen, bar, beside, target)
        self.ease(0.0)

    def ease(self, dt: float) -> None:
        """Each part eases to its place, and ends exactly on it, where its text is sharp."""
        if self._moving:
            rows, bar, beside, target = self._moving
            self._arriving *= exp(-dt / ENTRANCE) * (self._arriving > 0.005)
            self._bar_y = target + (self._bar_y - target) * exp(-dt / GLIDE) * (abs(self._bar_y - target) > 0.3)
            rows.move(-SLIDE * self._arriving, 0.0)
            beside.move(SLIDE * self._arriving, 0.0)
            bar.move(0.0, self._bar_y)

    def draw_row(self, pen: Pen, index: int, row: Row, y: float) -> None:
        focused, edge, height = index == self.focus, LEFT + self.width, self.row_height - 4
        colour, baseline = INK if focused else WHITE, y + 0.5 * height + 7
        pen.text(
            row.label,
            LEFT + 14,
            baseline,
            20,
            colour,
            fit=self.width - (225 if row.adjust and row.accept else 130 if row.value else 40),
        )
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
        self.hotspot(edge - 225, y, 60, self.row_height, lambda: self.move("left"), lambda: self._focus_on(index))

    def handle(self, dt: float) -> None:
        ui = self.ui
        clicks: dict[str, Move] = {"mouse3": "back", "wheel_up": "up", "wheel_down": "down"}
        for move in [*ui.devices.moves, *(clicks[click] for click in ui.window.clicks if click in clicks)]:
            if ui.screens.top is self:
                self.move(move)
        pointer, clicked = ui.window.pointer, "mouse1" in ui.window.clicks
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
        row, play = self._rows[self.focus], self.ui.mixer.play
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
        return {
            "rows": [row.label for row in self.rows()],
            "focus": self.focus,
            "ready": not self.ui.devices.ignoring_driving,
        }

    def _focus_on(self, index: int) -> None:
        if index != self.focus:
            self.focus = index
            self.ui.mixer.play("move", 0.6)
            self.ui.screens.redraw()


class ListScreen(Menu):
    """Rows that only lead elsewhere."""

    def __init__(self, ui: Ui, title: str, rows: list[Row]) -> None:
        super().__init__(ui)
        self.title, self._choices = title, rows

    def rows(self) -> list[Row]:
        return self._choices


def draw_table(
    pen: Pen, heading: str, columns: Sequence[tuple[str, float]], rows: Sequence[Sequence[str]], own: Sequence[int] = ()
) -> None:
    """A panel on the right. `columns` are names with their right edges; the first two cells are a place and a name."""
    width = columns[-1][1] + 22
    pen = pen.group(pen.width - width - 40, 110)
    pen.box(0, 0, width, 84 + 30 * len(rows), PANEL, 14)
    pen.text(heading, 22, 38, 22, weight="BlackItalic", fit=width - 44)
    for name, edge in columns:
        pen.text(name, edge, 62, 13, MUTED, "right")
    for index, (place, name, *cells) in enumerate(rows):
        y, colour = 90 + 30 * index, ACCENT if index in own else WHITE
        pen.text(place, 44, y, 18, colour, "right", "Black")
        pen.text(name, 58, y, 18, colour, fit=columns[0][1] - 150)
        for cell, (_, edge) in zip(cells, columns, strict=True):
            pen.text(cell, edge, y, 17, colour, "right", "Medium")
