"""Shadows for things that move, which need no shadow map. Each lies in its node's plane Z = 0."""

from math import pi

import numpy as np
from panda3d.core import NodePath

from models.cars.shape import CarShape
from models.geometry.mesh import Array, graded_sheet, merge, polygon, rgb, sheet

from .geometry import coloured, make_node
from .shaders import use_program

SHADOW_COLOUR = "#0c1020"


def soft_shadow(half_width: float, half_length: float) -> NodePath:
    """A soft-edged dark patch to go directly underneath something."""
    rings = [_rounded_ring(half_width + grow, -half_length - grow, half_length + grow, 0.0) for grow in (-0.22, 0.2)]
    opacity = np.array([rgb(SHADOW_COLOUR, opacity=share) for share in (0.62, 0.0)])[:, None]
    mesh = merge([polygon(rings[0][:0:-1], opacity[0, 0]), graded_sheet(rings, opacity)])
    return NodePath(make_node(coloured(*mesh)))


def sun_shadow(car: CarShape, opacity: float) -> NodePath:
    """A convex hull, which the shader flattens along the sunlight. The faces left facing up never overlap."""
    roof = _rounded_ring(car.style.cabin_width[1] * car.width, car.cabin_y[1], car.cabin_y[2], car.height)
    body = [_rounded_ring(car.width, -car.end, car.end, z) for z in (0.8 * float(car.deck(0.0)), 0.0)]
    colour = rgb(SHADOW_COLOUR, opacity=opacity)
    path = NodePath(make_node(coloured(*merge([polygon(roof[:0:-1], colour), sheet([roof, *body], colour)]))))
    use_program(path, "film FLATTENED")
    return path


def _rounded_ring(half_width: float, tail: float, nose: float, z: float) -> Array:
    """The closed outline of a rounded rectangle, clockwise from above."""
    angle = np.linspace(2 * pi, 0, 13) + pi / 12
    x, y = (np.sign(wave) * np.abs(wave) ** 0.4 for wave in (np.cos(angle), np.sin(angle)))
    return np.column_stack([x * half_width, tail + 0.5 * (1.0 + y) * (nose - tail), np.full(len(x), z)])
