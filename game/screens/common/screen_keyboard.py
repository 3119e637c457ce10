"""A keyboard on the screen, for a player with only a pad or a mouse."""

from collections.abc import Iterator
from typing import NamedTuple

from game.ui.canvas import Pen
from game.ui.palette import ACCENT, FAINT, INK, PANEL, WHITE

COLUMNS = 10
KEY_HEIGHT = 42.0  # canvas units, with the gap
KEY_GAP = 5.0  # canvas units
PADDING = 8.0  # canvas units
_LETTERS = ("1234567890", "qwertyuiop", "asdfghjkl-", "zxcvbnm,.?")
_SHIFTED = ("!@#+%&*:()", "QWERTYUIOP", "ASDFGHJKL_", "ZXCVBNM'/=")
_BOTTOM_ROW = (("Shift", 1), ("Paste", 1), ("Space", 3), ("Delete", 1), ("Cancel", 2), ("Done", 2))  # with their spans
ROWS = len(_LETTERS) + 1
HEIGHT = ROWS * KEY_HEIGHT - KEY_GAP + 2 * PADDING  # canvas units


class Key(NamedTuple):
    label: str  # a letter, or a word from the bottom row
    row: int
    column: int
    span: int = 1  # columns


class ScreenKeyboard:
    def __init__(self) -> None:
        self.shifted = False
        self._row = 1
        self._column = 0

    @property
    def keys(self) -> Iterator[Key]:
        for row, letters in enumerate(_SHIFTED if self.shifted else _LETTERS):
            yield from (Key(letter, row, column) for column, letter in enumerate(letters))
        column = 0
        for label, span in _BOTTOM_ROW:
            yield Key(label, ROWS - 1, column, span)
            column += span

    @property
    def focus(self) -> Key:
        return next(key for key in self.keys if key.row == self._row and self._column < key.column + key.span)

    def move(self, direction: str) -> None:
        """It wraps round at every edge."""
        if direction in ("up", "down"):
            self._row = (self._row + (1 if direction == "down" else -1)) % ROWS
        elif direction == "left":
            self._column = (self.focus.column - 1) % COLUMNS
        else:
            self._column = (self.focus.column + self.focus.span) % COLUMNS

    def point_at(self, x: float, y: float, width: float) -> bool:
        """Focus on the key there, measuring from the keyboard's corner. Returns False if there is none."""
        row = int((y - PADDING + KEY_GAP / 2) // KEY_HEIGHT)
        column = int((x - PADDING + KEY_GAP / 2) // _column_width(width))
        is_on_a_key = 0 <= row < ROWS and 0 <= column < COLUMNS
        if is_on_a_key:
            self._row = row
            self._column = column
        return is_on_a_key

    def draw(self, pen: Pen, width: float, shows_focus: bool) -> None:
        pen.box(0, 0, width, HEIGHT, PANEL, 12)
        focus = self.focus if shows_focus else None
        for key in self.keys:
            x, y, key_width, key_height = key_area(key, width)
            pen.box(x, y, key_width, key_height, ACCENT if key == focus else FAINT, 6)
            size = 19 if len(key.label) == 1 else 14
            colour = INK if key == focus else WHITE
            pen.text(key.label, x + key_width / 2, y + key_height / 2 + 0.35 * size, size, colour, "centre")


def key_area(key: Key, width: float) -> tuple[float, float, float, float]:
    """Its x, y, width and height, in a keyboard of that width."""
    step = _column_width(width)
    return PADDING + key.column * step, PADDING + key.row * KEY_HEIGHT, key.span * step - KEY_GAP, KEY_HEIGHT - KEY_GAP


def _column_width(width: float) -> float:
    return (width - 2 * PADDING + KEY_GAP) / COLUMNS
