"""A road's outline, with a dot for each car."""

from collections.abc import Sequence

import numpy as np

from models.geometry import curves
from models.tracks.road import Road
from physics.snapshot import CarState

from .canvas import Pen
from .palette import ACCENT, COOL, INK, WHITE, from_code


class Minimap:
    def __init__(self, pen: Pen, road: Road, width: float, height: float, player: int = 0) -> None:
        xy = road.centre[road.timed, :2] * (1, -1)
        low = xy.min(axis=0)
        extent = np.ptp(xy, axis=0) + 1.0
        self._scale = float(min(width / extent[0], height / extent[1]))
        self._x, self._y = (0.5 * ((width, height) - extent * self._scale) - low * self._scale).tolist()
        points = xy * self._scale + (self._x, self._y)
        # A point is kept for every 0.2 rad of turning, and a dozen more along the road, so straights need few.
        turned = np.cumsum(np.abs(road.curvature[road.timed]) * road.spacing / 0.2 + 12.0 / len(xy)).astype(int)
        kept = np.unique(turned, return_index=True)[1]
        if not road.closed:
            kept = np.union1d(kept, [len(xy) - 1])
        pen.line(points[kept], 4.0, WHITE, road.closed, INK)
        # A dot marks the middle of each stunt.
        for first, end in curves.runs((road.curling | road.jump_gap) & road.timed):
            x, y = points[(first + end) // 2 % len(xy)]
            pen.disc(x, y, 3.5, COOL)
        if not road.closed:
            pen.disc(points[0, 0], points[0, 1], 4.5, WHITE)
        finish = 0 if road.closed else len(xy) - 1
        across = road.left[finish] * (7, -7)
        pen.line([points[finish] - across, points[finish] + across], 3.5, ACCENT)
        self._player = player
        self._dots: dict[int, Pen] = {}
        self._rivals_pen = pen.group()
        self._player_pen = pen.group()  # It is drawn last, so that the player's dot is on top.

    def set_slot(self, slot: int, paint: str | None) -> None:
        """`paint` is None for an empty one."""
        if slot in self._dots:
            self._dots.pop(slot).path.remove_node()
        if paint is None:
            return
        is_player = slot == self._player
        self._dots[slot] = dot = (self._player_pen if is_player else self._rivals_pen).group()
        radius = 5.5 if is_player else 4.6
        if is_player:
            dot.disc(0, 0, radius + 3.5, INK)
            dot.disc(0, 0, radius + 2.0, WHITE)
        dot.disc(0, 0, radius, from_code(paint))
        dot.path.flatten_strong()

    def update(self, cars: Sequence[CarState]) -> None:
        for index, dot in self._dots.items():
            dot.move(self._x + cars[index].x * self._scale, self._y - cars[index].y * self._scale)
