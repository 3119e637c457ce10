"""Small drawings that stand for a choice. Each is about 64 canvas units across, with its middle at the pen's origin."""

from collections.abc import Callable
from itertools import pairwise, product

import numpy as np

from .canvas import Pen
from .palette import Rgba

Icon = Callable[[Pen, Rgba], None]

STROKE = 3.0  # canvas units


def flag(pen: Pen, colour: Rgba) -> None:
    pen.box(-27, -28, 4, 58, colour, 1.5)
    _strokes(pen, colour, (-24, -26), (27, -26), (27, 10), (-24, 10))
    for column, row in product(range(4), range(3)):
        if (column + row) % 2 == 0:
            pen.box(-22 + 12 * column, -26 + 12 * row, 12, 12, colour, 1)


def stopwatch(pen: Pen, colour: Rgba) -> None:
    _ring(pen, colour, 24, 24, y=5)
    pen.box(-8, -30, 16, 5, colour, 2)
    _strokes(pen, colour, (0, -26), (0, -19))
    _strokes(pen, colour, (0, 5), (10, -8))
    pen.disc(0, 5, 4, colour)


def envelope(pen: Pen, colour: Rgba) -> None:
    _strokes(pen, colour, (-28, -19), (28, -19), (28, 19), (-28, 19), (-28, -19), (0, 4), (28, -19))


def house(pen: Pen, colour: Rgba) -> None:
    _strokes(pen, colour, (-29, 0), (0, -26), (29, 0))
    _strokes(pen, colour, (-21, -6), (-21, 25), (21, 25), (21, -6))
    pen.box(-6, 6, 12, 19, colour, 1)


def globe(pen: Pen, colour: Rgba) -> None:
    _ring(pen, colour, 27, 27)
    _ring(pen, colour, 12, 27)
    for y in (-9, 9):
        _strokes(pen, colour, (-25, y), (25, y))


def people(pen: Pen, colour: Rgba) -> None:
    turns = np.linspace(np.pi, 2 * np.pi, 16)
    for x, y, size in ((-24, 16, 10), (24, 16, 10), (0, 20, 13)):
        pen.disc(x, y - 2.3 * size, 0.7 * size, colour)
        pen.shape(np.column_stack([x + size * np.cos(turns), y + 1.35 * size * np.sin(turns)]), colour)


def clipboard(pen: Pen, colour: Rgba) -> None:
    _strokes(pen, colour, (-21, -23), (21, -23), (21, 28), (-21, 28), (-21, -23))
    pen.box(-10, -29, 20, 11, colour, 3)
    for y, right in ((-6, 11), (4, 11), (14, 2)):
        _strokes(pen, colour, (-11, y), (right, y))


def keyboard(pen: Pen, colour: Rgba) -> None:
    _strokes(pen, colour, (-31, -19), (31, -19), (31, 19), (-31, 19), (-31, -19))
    for column, row in product(range(5), range(2)):
        pen.box(-23 + 10 * column, -12 + 9 * row, 6, 5, colour, 1)
    pen.box(-15, 7, 30, 5, colour, 1)


def signpost(pen: Pen, colour: Rgba) -> None:
    pen.box(-2, -29, 4, 59, colour, 1.5)
    pen.shape([(-16, -24), (18, -24), (27, -16), (18, -8), (-16, -8)], colour)
    pen.shape([(16, -3), (16, 13), (-18, 13), (-27, 5), (-18, -3)], colour)


def parcel(pen: Pen, colour: Rgba) -> None:
    _strokes(pen, colour, (0, -1), (-25, -14), (0, -27), (25, -14), (0, -1), (0, 29))
    _strokes(pen, colour, (-25, -14), (-25, 16), (0, 29), (25, 16), (25, -14))
    _strokes(pen, colour, (-12, -20), (13, -7), (13, 4))


def magnifier(pen: Pen, colour: Rgba) -> None:
    lens = pen.group(-6, -6)
    _ring(lens, colour, 22, 22)
    house(lens.group(zoom=0.45), colour)
    pen.line([(10, 10), (28, 28)], 2 * STROKE, colour)
    pen.disc(28, 28, STROKE, colour)


def folded_map(pen: Pen, colour: Rgba) -> None:
    _strokes(pen, colour, (-29, -18), (-10, -25), (10, -18), (29, -25), (29, 18), (10, 25), (-10, 18), (-29, 25))
    for x, top in ((-29, -18), (-10, -25), (10, -18)):
        _strokes(pen, colour, (x, top), (x, top + 43))


def die(pen: Pen, colour: Rgba) -> None:
    pen.line(pen.box_outline(-24, -24, 48, 48, 8), STROKE, colour, closed=True)
    for x, y in ((-12, -12), (12, -12), (0, 0), (-12, 12), (12, 12)):
        pen.disc(x, y, 4, colour)


def square_of(share: float) -> Icon:
    """A square of streets, that share of the largest along each side."""

    def draw(pen: Pen, colour: Rgba) -> None:
        half = 29 * share
        _strokes(pen, colour, (-half, -half), (half, -half), (half, half), (-half, half), (-half, -half))
        for at in np.arange(-half, half - 1, 14.5)[1:].tolist():
            pen.line([(at, -half), (at, half)], 1.2, colour)
            pen.line([(-half, at), (half, at)], 1.2, colour)

    return draw


def _ring(pen: Pen, colour: Rgba, across: float, up: float, y: float = 0.0) -> None:
    turns = np.linspace(0.0, 2 * np.pi, 48, endpoint=False)
    pen.line(np.column_stack([across * np.cos(turns), y + up * np.sin(turns)]), STROKE, colour, closed=True)


def _strokes(pen: Pen, colour: Rgba, *corners: tuple[float, float]) -> None:
    """Each side is drawn by itself, since a smooth line thins at a sharp corner."""
    for side in pairwise(corners):
        pen.line(side, STROKE, colour)
    for x, y in corners:
        pen.disc(x, y, STROKE / 2, colour)
