"""A list of people that changes as it is watched. Its text is set in place, so that a change costs a frame little."""

from collections.abc import Sequence
from typing import NamedTuple

from .canvas import Pen
from .palette import ACCENT, COOL, MUTED, PANEL, WHITE, from_code
from .text import Label

ROW_HEIGHT = 23.0  # canvas units
HEAD_HEIGHT = 38.0  # canvas units, with the margins
PADDING = 14.0  # canvas units
PLACE_WIDTH = 24.0  # canvas units
TEXT_SIZE = 15.0  # canvas units


class Column(NamedTuple):
    heading: str
    width: float  # canvas units
    stands_out: bool = False


class BoardRow(NamedTuple):
    name: str
    paint: str
    cells: tuple[str, ...]
    place: str = ""
    is_you: bool = False


def rows_that_fit(rows: Sequence[BoardRow], room: int) -> list[BoardRow]:
    """The first ones. If the player is further down, the last two are the one just above them, and their own."""
    own = next((index for index, row in enumerate(rows) if row.is_you), 0)
    return list(rows[:room]) if own < room else [*rows[: room - 2], *rows[own - 1 : own + 1]]


class _Line(NamedTuple):
    pen: Pen
    dot: Pen
    place: Label
    name: Label
    cells: list[Label]


class Board:
    def __init__(self, pen: Pen, width: float, columns: Sequence[Column], max_rows: int, ranked: bool = False) -> None:
        self.height = 0.0
        self._pen = pen
        self._width = width
        self._columns = columns
        self._max_rows = max_rows
        self._name_x = PADDING + (PLACE_WIDTH + 18 if ranked else 18)
        self._name_width = width - PADDING - sum(column.width for column in columns) - self._name_x
        self._edges = [width - PADDING - sum(each.width for each in columns[at + 1 :]) for at in range(len(columns))]
        self._background = pen.group()
        self._heading = pen.text("", PADDING, 22, 12, MUTED)
        for column, edge in zip(columns, self._edges, strict=True):
            pen.text(column.heading, edge, 22, 12, MUTED, "right")
        self._lines: list[_Line] = []
        self._shown: list[BoardRow] = []

    def show(self, heading: str, rows: Sequence[BoardRow]) -> None:
        self._heading.set(heading)
        shown = rows_that_fit(rows, self._max_rows)
        if (height := HEAD_HEIGHT + ROW_HEIGHT * len(shown)) != self.height:
            self.height = height
            self._background.clear()
            self._background.box(0, 0, self._width, height, PANEL)
        while len(self._lines) < len(shown):
            self._lines.append(self._new_line(len(self._lines)))
        for index, line in enumerate(self._lines):
            line.pen.show(index < len(shown))
            if index < len(shown) and shown[index] not in self._shown[index : index + 1]:
                self._fill(line, shown[index])
        self._shown = shown

    def _new_line(self, index: int) -> _Line:
        pen = self._pen.group(0, HEAD_HEIGHT + 7 + ROW_HEIGHT * index)
        pen.disc(self._name_x - 12, -5, 6.2, MUTED)  # A dark paint would not show on the panel.
        dot = pen.group()
        dot.disc(self._name_x - 12, -5, 5.2, WHITE)
        place = pen.text("", PADDING + PLACE_WIDTH - 7, 0, TEXT_SIZE, align="right")
        cells = [pen.text("", edge, 0, TEXT_SIZE, align="right", weight="Medium") for edge in self._edges]
        return _Line(pen, dot, place, pen.text("", self._name_x, 0, TEXT_SIZE), cells)

    def _fill(self, line: _Line, row: BoardRow) -> None:
        colour = ACCENT if row.is_you else WHITE
        line.dot.path.set_color_scale(from_code(row.paint))
        line.place.set(row.place)
        line.place.tint(colour)
        line.name.set(row.name, self._name_width)
        line.name.tint(colour)
        for label, text, column in zip(line.cells, row.cells, self._columns, strict=True):
            label.set(text, column.width - 4)
            label.tint(COOL if column.stands_out else colour)
