"""The palette's grid of pictures. They are made on another thread, and appear as they are ready."""

from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from math import ceil
from typing import NamedTuple

from game.editor.model.pieces import SHELVES, Piece, Shelf, shelf_of
from game.ui.canvas import Pen
from game.ui.palette import ACCENT, FAINT, INK, WHITE
from models.geometry.mesh import Array

from .chrome import ClickArea
from .piece_pictures import piece_picture
from .workbench import Workbench

TILE_GAP = 6.0  # canvas units
# Pictures are made at a multiple of this many pixels for each canvas unit, so that a resize seldom remakes them.
SCALE_STEP = 0.5


class Grid(NamedTuple):
    columns: int
    picture_height: float  # canvas units
    caption_size: float  # canvas units


ROOMY_GRID = Grid(2, 58.0, 13.0)
DENSE_GRID = Grid(4, 46.0, 10.0)
MAX_ROOMY_PIECES = 8


def grid_of(shelf: Shelf) -> Grid:
    return ROOMY_GRID if len(SHELVES[shelf]) <= MAX_ROOMY_PIECES else DENSE_GRID


def neighbour(piece: Piece, right: int, down: int) -> Piece:
    """The piece that an arrow leads to. Going past the top or the bottom of a shelf leads to the next shelf."""
    shelf = shelf_of(piece)
    pieces = SHELVES[shelf]
    index = pieces.index(piece) + right + down * grid_of(shelf).columns
    if 0 <= index < len(pieces):
        return pieces[index]
    shelves = list(SHELVES)
    if index < 0:
        return SHELVES[shelves[shelves.index(shelf) - 1]][-1]
    return SHELVES[shelves[(shelves.index(shelf) + 1) % len(shelves)]][0]


class Shelves:
    """It owns a thread, so always `close` it."""

    def __init__(self, bench: Workbench) -> None:
        self._bench = bench
        self._worker = ThreadPoolExecutor(1, "palette")
        self._pictures: dict[tuple[Piece, tuple[int, int]], Future[Array]] = {}
        self._waiting: list[tuple[Future[Array], Pen]] = []
        self._drawn: tuple[object, Pen, list[ClickArea]] | None = None
        self._tile_size = (0.0, 0.0)

    def draw(self, pen: Pen, hotspots: list[ClickArea], left: float, top: float, width: float) -> float:
        """Draws the open shelf, adds its tiles to `hotspots`, and returns the y at which it ends.

        The last drawing is reused if it can be, since the panel is redrawn after every edit.
        """
        behind = pen.group()
        key = (self._bench.shelf, left, top, pen.scale)
        if self._drawn and self._drawn[0] == key:
            self._drawn[1].path.reparent_to(pen.path)
        else:
            group = pen.group()
            self._drawn = key, group, self._draw_tiles(group, left, top, width)
        tiles = self._drawn[2]
        for tile in tiles:
            if tile.piece == self._bench.held:
                behind.box(tile.x - 3, tile.y - 3, tile.width + 6, tile.height + 6, ACCENT, 5)
        hotspots += tiles
        return tiles[-1].y + tiles[-1].height + TILE_GAP

    def draw_picture(self, pen: Pen, piece: Piece, x: float, y: float) -> None:
        """Draws a piece of the open shelf, now or once its picture is ready."""
        width, height = self._tile_size
        scale = SCALE_STEP * ceil(pen.scale / SCALE_STEP)
        key = piece, (round(width * scale), round(height * scale))
        if key not in self._pictures:
            self._pictures[key] = self._worker.submit(piece_picture, *key)
        self._waiting.append((self._pictures[key], pen.group(x, y, size=self._tile_size)))

    def show_new_pictures(self) -> None:
        waiting = []
        for future, pen in self._waiting:
            if future.done():
                pen.picture(future.result(), 0, 0, pen.width, pen.height)
            else:
                waiting.append((future, pen))
        self._waiting = waiting

    def close(self) -> None:
        self._worker.shutdown(wait=False, cancel_futures=True)

    def _draw_tiles(self, pen: Pen, left: float, top: float, width: float) -> list[ClickArea]:
        columns, picture_height, caption_size = grid_of(self._bench.shelf)
        tile_width = (width + TILE_GAP) / columns - TILE_GAP
        tile_height = picture_height + caption_size + 5
        self._tile_size = tile_width, picture_height
        self._waiting = []
        tiles = []
        for index, piece in enumerate(SHELVES[self._bench.shelf]):
            row, column = divmod(index, columns)
            x, y = left + column * (tile_width + TILE_GAP), top + row * (tile_height + TILE_GAP)
            for colour in (INK, FAINT):
                pen.box(x, y, tile_width, tile_height, colour, 3)
            self.draw_picture(pen, piece, x, y)
            middle, baseline = x + 0.5 * tile_width, y + tile_height - 5
            pen.text(piece.label, middle, baseline, caption_size, WHITE, "centre", fit=tile_width + TILE_GAP)
            pick_up = partial(self._bench.pick_up, piece)
            tiles.append(ClickArea(piece.label, x, y, tile_width, tile_height, pick_up, piece))
        return tiles
