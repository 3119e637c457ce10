"""Stars, trophies, the podium and its confetti."""

from collections.abc import Sequence
from math import pi, sin
from random import Random
from threading import Thread

import numpy as np

from game.race.config import Entrant

from .canvas import Pen
from .cards import MEDAL_COLOURS
from .palette import ACCENT, ALARM, COOL, FAINT, INK, PANEL, WHITE, Rgba
from .pictures import car_picture

STEP_WIDTH, PODIUM_HEIGHT = 164.0, 250.0
STEPS = ((1, 84.0, "gold"), (0, 62.0, "silver"), (2, 46.0, "bronze"))  # by place: its column, height and metal
PAINT_FROM_FRAME = 4  # the first few have the rest of the screen to draw
CONFETTI = 46


def draw_star(pen: Pen, x: float, y: float, radius: float, colour: Rgba) -> None:
    turns = np.arange(10) * pi / 5
    corners = np.column_stack([np.sin(turns), -np.cos(turns)]) * np.tile((radius, 0.46 * radius), 5)[:, None] + (x, y)
    fan = np.stack([corners, np.roll(corners, 1, axis=0), np.broadcast_to((x, y), corners.shape)], axis=1)
    pen.triangles(fan, np.tile(colour, (10, 1)))


def draw_stars(pen: Pen, x: float, y: float, radius: float, won: int, colour: Rgba = ACCENT) -> None:
    """Three, round `x`."""
    for index in range(3):
        draw_star(pen, x + 2.25 * radius * (index - 1), y, radius, colour if index < won else FAINT)


def draw_trophy(pen: Pen, x: float, y: float, height: float, colour: Rgba) -> None:
    """Standing on (x, y)."""
    cup = pen.group(x, y, height / 100)
    cup.shape([(-30, -100), (30, -100), (26, -66), (14, -48), (-14, -48), (-26, -66)], colour)
    cup.box(-5, -50, 10, 36, colour, 1)
    cup.box(-22, -16, 44, 16, colour, 4)
    for side in (-1, 1):
        cup.line([(side * across, up) for across, up in ((28, -90), (43, -88), (42, -73), (22, -60))], 6.0, colour)


class Podium:
    """Three steps wide. Its pictures take several frames, so another thread makes them, and then it appears."""

    def __init__(self, best: Sequence[Entrant]) -> None:
        self._best, self._frames = best, 0
        self._undrawn: Pen | None = None
        self._painter = Thread(target=lambda: [car_picture(each.car, each.paint) for each in best], name="podium")

    def build(self, pen: Pen) -> None:
        """In the bottom right corner."""
        self._undrawn = pen.group(pen.width - 40 - 3 * STEP_WIDTH, pen.height - 24 - PODIUM_HEIGHT)

    def update(self) -> None:
        self._frames += 1
        if self._frames == PAINT_FROM_FRAME:
            self._painter.start()
        elif self._undrawn and self._frames > PAINT_FROM_FRAME and not self._painter.is_alive():
            self._draw(self._undrawn)
            self._undrawn = None

    def _draw(self, pen: Pen) -> None:
        for place, (entrant, (column, height, metal)) in enumerate(zip(self._best, STEPS, strict=False), 1):
            x, top, label = column * STEP_WIDTH, PODIUM_HEIGHT - height, f"{place}  {entrant.name}"
            pen.box(x + 2, top - 92, STEP_WIDTH - 4, height + 92, PANEL, 8)
            pen.picture(car_picture(entrant.car, entrant.paint), x + 7, top - 87, STEP_WIDTH - 14, 84)
            pen.box(x + 2, top, STEP_WIDTH - 4, height, MEDAL_COLOURS[metal], 8)
            pen.text(label, x + 0.5 * STEP_WIDTH, top + 31, 22, INK, "centre", "BlackItalic", fit=150)
        draw_trophy(pen, 1.5 * STEP_WIDTH, PODIUM_HEIGHT - STEPS[0][1] - 94, 62, MEDAL_COLOURS["gold"])


class Confetti:
    """It falls once, over the whole of the pen."""

    def __init__(self) -> None:
        self._clock = 0.0
        self._scraps: list[tuple[Pen, float, float, float]] = []

    def build(self, pen: Pen) -> None:
        chance, self._scraps = Random(1).random, []
        for index in range(CONFETTI):
            scrap = pen.group()
            scrap.triangles(
                np.array([[(-7, -5), (8, -3), (0, 7)]]), np.array([(ACCENT, COOL, ALARM, WHITE)[index % 4]])
            )
            self._scraps.append((scrap, chance() * pen.width, -20.0 - 700.0 * chance(), 170.0 + 130.0 * chance()))
        self.update(0.0)

    def update(self, dt: float) -> None:
        self._clock += dt
        for scrap, x, y, speed in self._scraps:
            scrap.move(x + 26.0 * sin(0.015 * speed * self._clock + x), y + speed * self._clock)
            scrap.path.set_r(speed * self._clock + x)
