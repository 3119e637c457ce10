"""Stars, trophies, the podium and its confetti."""

from collections.abc import Sequence
from math import pi, sin
from random import Random
from threading import Thread
from typing import NamedTuple

import numpy as np

from game.race.entrant import Entrant

from .canvas import Pen
from .cards import MEDAL_COLOURS
from .palette import ACCENT, ALARM, COOL, FAINT, INK, PANEL, WHITE, Rgba
from .pictures import car_picture


class PodiumStep(NamedTuple):
    column: int  # counted from the left
    height: float  # canvas units
    medal: str


PODIUM_STEPS = (PodiumStep(1, 84.0, "gold"), PodiumStep(0, 62.0, "silver"), PodiumStep(2, 46.0, "bronze"))
PODIUM_STEP_WIDTH = 164.0  # canvas units
PODIUM_HEIGHT = 250.0  # canvas units
# The cars' pictures are not started at once, because the first few frames are busy drawing the rest of the screen.
PAINT_FROM_FRAME = 4
CONFETTI_PIECES = 46
CONFETTI_COLOURS = (ACCENT, COOL, ALARM, WHITE)


def draw_star(pen: Pen, x: float, y: float, radius: float, colour: Rgba) -> None:
    angles = np.arange(10) * pi / 5
    radii = np.tile((radius, 0.46 * radius), 5)
    corners = np.column_stack([np.sin(angles), -np.cos(angles)]) * radii[:, None] + (x, y)
    fan = np.stack([corners, np.roll(corners, 1, axis=0), np.broadcast_to((x, y), corners.shape)], axis=1)
    pen.triangles(fan, np.tile(colour, (10, 1)))


def draw_stars(pen: Pen, x: float, y: float, radius: float, won: int, colour: Rgba = ACCENT) -> None:
    """Draw three stars centred on `x`, with the first `won` of them lit."""
    for index in range(3):
        draw_star(pen, x + 2.25 * radius * (index - 1), y, radius, colour if index < won else FAINT)


def draw_trophy(pen: Pen, x: float, y: float, height: float, colour: Rgba) -> None:
    """(x, y) is the middle of its base."""
    cup = pen.group(x, y, height / 100)
    cup.shape([(-30, -100), (30, -100), (26, -66), (14, -48), (-14, -48), (-26, -66)], colour)
    cup.box(-5, -50, 10, 36, colour, 1)
    cup.box(-22, -16, 44, 16, colour, 4)
    for side in (-1, 1):
        cup.line([(side * across, up) for across, up in ((28, -90), (43, -88), (42, -73), (22, -60))], 6.0, colour)


class Podium:
    """The top three cars. It appears once another thread has made their pictures, which takes several frames."""

    def __init__(self, top_three: Sequence[Entrant]) -> None:
        self._top_three = top_three
        self._frames = 0
        self._pending_pen: Pen | None = None
        self._painter = Thread(target=self._cache_pictures, name="podium")

    def build(self, pen: Pen) -> None:
        """Reserve the bottom right corner, where `update` draws the podium."""
        self._pending_pen = pen.group(pen.width - 40 - 3 * PODIUM_STEP_WIDTH, pen.height - 24 - PODIUM_HEIGHT)

    def update(self) -> None:
        self._frames += 1
        if self._frames == PAINT_FROM_FRAME:
            self._painter.start()
        elif self._pending_pen and self._frames > PAINT_FROM_FRAME and not self._painter.is_alive():
            self._draw(self._pending_pen)
            self._pending_pen = None

    def _cache_pictures(self) -> None:
        for entrant in self._top_three:
            car_picture(entrant.car, entrant.paint)

    def _draw(self, pen: Pen) -> None:
        for place, (entrant, (column, height, medal)) in enumerate(zip(self._top_three, PODIUM_STEPS, strict=False), 1):
            x = column * PODIUM_STEP_WIDTH
            top = PODIUM_HEIGHT - height
            label = f"{place}  {entrant.name}"
            pen.box(x + 2, top - 92, PODIUM_STEP_WIDTH - 4, height + 92, PANEL, 8)
            pen.picture(car_picture(entrant.car, entrant.paint), x + 7, top - 87, PODIUM_STEP_WIDTH - 14, 84)
            pen.box(x + 2, top, PODIUM_STEP_WIDTH - 4, height, MEDAL_COLOURS[medal], 8)
            pen.text(label, x + 0.5 * PODIUM_STEP_WIDTH, top + 31, 22, INK, "centre", "BlackItalic", fit=150)
        draw_trophy(
            pen, 1.5 * PODIUM_STEP_WIDTH, PODIUM_HEIGHT - PODIUM_STEPS[0].height - 94, 62, MEDAL_COLOURS["gold"]
        )


class Confetti:
    """Confetti that falls once, across the whole width of the pen."""

    def __init__(self) -> None:
        self._clock = 0.0
        self._pieces: list[tuple[Pen, float, float, float]] = []  # each with its first x and y, and its speed

    def build(self, pen: Pen) -> None:
        rng = Random(1)
        self._pieces = []
        for index in range(CONFETTI_PIECES):
            piece = pen.group()
            colour = CONFETTI_COLOURS[index % len(CONFETTI_COLOURS)]
            piece.triangles(np.array([[(-7, -5), (8, -3), (0, 7)]]), np.array([colour]))
            x = rng.random() * pen.width
            y = -20.0 - 700.0 * rng.random()
            speed = 170.0 + 130.0 * rng.random()
            self._pieces.append((piece, x, y, speed))
        self.update(0.0)

    def update(self, dt: float) -> None:
        self._clock += dt
        for piece, x, y, speed in self._pieces:
            piece.move(x + 26.0 * sin(0.015 * speed * self._clock + x), y + speed * self._clock)
            piece.path.set_r(speed * self._clock + x)
