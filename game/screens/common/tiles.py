"""A menu's choice shown again beside it, as a row of drawings to click on."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Generic, NamedTuple, TypeVar

from game.ui.canvas import Pen
from game.ui.icons import Icon
from game.ui.palette import ACCENT, FAINT, INK, MUTED, PANEL, WHITE

from .menu import Menu, Row, choice

T = TypeVar("T")
WIDTH = 400.0  # canvas units, of a panel
HEIGHT = 172.0  # canvas units, of a panel
HEADING_HEIGHT = 42.0  # canvas units
TOP = 72.0  # canvas units, of the first panel
GAP = 12.0  # canvas units
TILE_HEIGHT = HEIGHT - HEADING_HEIGHT - GAP  # canvas units
MARGIN = 40.0  # canvas units, from the window's edge


class Tile(NamedTuple, Generic[T]):
    value: T
    caption: str
    icon: Icon
    note: str = ""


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

    def draw(self, menu: Menu, pen: Pen, place: int) -> None:
        areas = draw_tiles(pen, place, self.label, self.tiles, self.current)
        for tile, area in zip(self.tiles, areas, strict=True):
            menu.hotspot(*area, partial(self._pick, menu, tile.value))

    def _pick(self, menu: Menu, value: T) -> None:
        menu.ui.mixer.play("move")
        self.choose(value)
        menu.ui.screens.redraw()


def draw_panel(pen: Pen, place: int, heading: str) -> Pen:
    """Panels are stacked down the right of the window, from `place` 0. Returns a pen at this one's corner."""
    panel = pen.group(*_corner(pen, place))
    panel.box(0, 0, WIDTH, HEIGHT, PANEL, 14)
    panel.text(heading, GAP + 4, 29, 17, weight="BlackItalic", fit=WIDTH - 3 * GAP)
    return panel


def draw_tiles(
    pen: Pen, place: int, heading: str, tiles: Sequence[Tile[T]], chosen: T
) -> list[tuple[float, float, float, float]]:
    """Returns each tile's x, y, width and height."""
    draw_panel(pen, place, heading)
    left, top = _corner(pen, place)
    width = (WIDTH - GAP) / len(tiles) - GAP
    areas = [
        (left + GAP + index * (width + GAP), top + HEADING_HEIGHT, width, TILE_HEIGHT) for index in range(len(tiles))
    ]
    for tile, (x, y, _, _) in zip(tiles, areas, strict=True):
        is_chosen = tile.value == chosen
        pen.box(x, y, width, TILE_HEIGHT, ACCENT if is_chosen else FAINT, 8)
        tile.icon(pen.group(x + width / 2, y + 46), INK if is_chosen else MUTED)
        colour = INK if is_chosen else WHITE
        pen.text(tile.caption, x + width / 2, y + TILE_HEIGHT - 15, 16, colour, "centre", fit=width - 8)
    return areas


def _corner(pen: Pen, place: int) -> tuple[float, float]:
    return pen.width - MARGIN - WIDTH, TOP + place * (HEIGHT + GAP)
