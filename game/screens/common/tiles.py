"""A menu's choice shown again beside it, as a row of drawings to click on."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Generic, NamedTuple, TypeVar

from game.ui.canvas import Pen
from game.ui.icons import Icon
from game.ui.palette import ACCENT, INK, MUTED, PANEL, WHITE

from .menu import Menu, Row, choice

T = TypeVar("T")
WIDTH = 400.0  # canvas units, of a whole row
HEIGHT = 132.0  # canvas units
GAP = 12.0  # canvas units
MARGIN = 40.0  # canvas units, from the window's edge


class Tile(NamedTuple, Generic[T]):
    value: T
    caption: str
    icon: Icon
    note: str


class TileChoice(NamedTuple, Generic[T]):
    label: str
    tiles: Sequence[Tile[T]]
    current: T
    choose: Callable[[T], object]

    @property
    def row(self) -> Row:
        chosen = next(tile for tile in self.tiles if tile.value == self.current)
        values = [tile.value for tile in self.tiles]
        return choice(self.label, values, self.current, self.choose, chosen.caption, chosen.note)

    def draw(self, menu: Menu, pen: Pen, y: float) -> None:
        width = (WIDTH + GAP) / len(self.tiles) - GAP
        for index, tile in enumerate(self.tiles):
            x = tiles_left(pen) + index * (width + GAP)
            is_chosen = tile.value == self.current
            pen.box(x, y, width, HEIGHT, ACCENT if is_chosen else PANEL, 14)
            tile.icon(pen.group(x + width / 2, y + 52), INK if is_chosen else MUTED)
            colour = INK if is_chosen else WHITE
            pen.text(tile.caption, x + width / 2, y + HEIGHT - 18, 16, colour, "centre", fit=width - 8)
            menu.hotspot(x, y, width, HEIGHT, partial(self._pick, menu, tile.value))

    def _pick(self, menu: Menu, value: T) -> None:
        menu.ui.mixer.play("move")
        self.choose(value)
        menu.ui.screens.redraw()


def tiles_left(pen: Pen) -> float:
    return pen.width - MARGIN - WIDTH
