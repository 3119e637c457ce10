"""Clockwise outlines for a pen. Each has enough points to look round at `scale` pixels to the canvas unit."""

from math import ceil, pi, sqrt

import numpy as np

from models.geometry.mesh import Array

MAX_CURVE_ERROR = 0.25  # pixels between a straight side and the true curve


def arc(x: float, y: float, radius: float, start: float, end: float, scale: float) -> Array:
    """Angles are in radians, clockwise from three o'clock."""
    sides = ceil((end - start) * sqrt(max(0.5, radius * scale / (8.0 * MAX_CURVE_ERROR))))
    angle = np.linspace(start, end, sides + 1)
    return np.column_stack([x + radius * np.cos(angle), y + radius * np.sin(angle)])


def circle(x: float, y: float, radius: float, scale: float) -> Array:
    return arc(x, y, radius, 0.0, 2.0 * pi, scale)[:-1]


def rounded_box(x: float, y: float, width: float, height: float, radius: float, scale: float) -> Array:
    radius = max(0.5, min(radius, 0.5 * width - 0.01, 0.5 * height - 0.01))
    left, right, top, bottom = x + radius, x + width - radius, y + radius, y + height - radius
    corners = ((right, bottom), (left, bottom), (left, top), (right, top))
    return np.concatenate(
        [arc(*corner, radius, turn * pi / 2, (turn + 1) * pi / 2, scale) for turn, corner in enumerate(corners)]
    )
