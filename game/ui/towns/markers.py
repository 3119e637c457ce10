"""What stands on the map. Each marker is drawn at the pen's origin."""

import numpy as np

from game.ui.canvas import Pen
from game.ui.palette import ACCENT, COOL, INK, MUTED, WHITE, Rgba
from models.geometry import curves
from models.geometry.mesh import Array

ROUTE_COLOUR = ACCENT
WAY_COLOUR = COOL  # of the way to a delivery, and of its pin
WAY_WIDTH = 7.0  # canvas units
CHEVRON_SPACING = 70.0  # canvas units
CHEVRON = np.array([(6.0, 0.0), (-4.0, 4.5), (-4.0, -4.5)])  # canvas units, ahead and aside


def draw_way(pen: Pen, spots: Array, colour: Rgba) -> None:
    """A line through those spots, with arrowheads that show which way it runs."""
    along = curves.distances(spots)[:-1]
    pen.line(spots[np.unique(along, return_index=True)[1]] if along[-1] else spots, WAY_WIDTH, colour, edge=INK)
    at = np.arange(0.5 * CHEVRON_SPACING, along[-1] - 2.0, CHEVRON_SPACING)
    places, ahead = (np.interp(at + step, along, spots @ (1.0, 1j)) for step in (0.0, 2.0))
    corners = places[:, None] + (CHEVRON @ (1.0, 1j)) * np.exp(1j * np.angle(ahead - places))[:, None]
    if len(corners):
        pen.triangles(np.stack([corners.real, corners.imag], axis=-1), np.tile(INK, (len(corners), 1)))


def draw_arrow(pen: Pen, colour: Rgba) -> None:
    """A player's own car, pointing up."""
    for size, shade in ((1.5, INK), (1.2, WHITE), (0.75, colour)):
        pen.shape([(0, -11 * size), (7.5 * size, 7 * size), (0, 4.5 * size)], shade)
        pen.shape([(0, -11 * size), (0.5, 4.5 * size), (-7.5 * size, 7 * size)], shade)
    pen.path.flatten_strong()


def draw_car_dot(pen: Pen, colour: Rgba) -> None:
    for radius, shade in ((7.0, INK), (5.6, WHITE), (4.2, colour)):
        pen.disc(0, 0, radius, shade)
    pen.path.flatten_strong()


def draw_traffic_dot(pen: Pen) -> None:
    pen.disc(0, 0, 4.0, INK)
    pen.disc(0, 0, 2.6, MUTED)
    pen.path.flatten_strong()


def draw_pin(pen: Pen, colour: Rgba) -> None:
    """Its tip is at the origin."""
    for grown, shade in ((2.0, INK), (0.0, colour)):
        pen.shape([(-7 - grown, -12), (7 + grown, -12), (0, 1.5 * grown)], shade)
        pen.disc(0, -17, 8.5 + grown, shade)
    pen.disc(0, -17, 3.5, INK)
    pen.path.flatten_strong()


def draw_finish(pen: Pen) -> None:
    pen.box(-9, -9, 18, 18, INK, 4)
    for column, row in ((0, 0), (2, 0), (1, 1), (0, 2), (2, 2)):
        pen.box(-6.75 + 4.5 * column, -6.75 + 4.5 * row, 4.5, 4.5, WHITE, 0)
    pen.path.flatten_strong()
