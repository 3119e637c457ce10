"""The sky, as layers on spheres of radius 1, 2 and so on. The fourth channel is how much haze covers it."""

from math import atan, pi, radians

import numpy as np

from models.geometry import curves
from models.geometry.mesh import Array, Mesh, graded_sheet, merge, mix, rgb

from .terrain import APRON
from .themes import Theme

CLOUDS = 13
HEIGHTS = np.radians([-3, 0, 5, 12, 24, 45, 90])  # the land covers all below these, unless seen from high up
HAZE = np.exp(-np.maximum(HEIGHTS, 0.0) / 0.2)


def _directions(bearing: Array, height: Array) -> Array:
    """Increasing `bearing` goes left to right across the view."""
    return np.stack(
        np.broadcast_arrays(np.sin(bearing) * np.cos(height), np.cos(bearing) * np.cos(height), np.sin(height)), -1
    )


def sky_mesh(theme: Theme, climb: float) -> Mesh:
    """`climb` is how many metres a camera may be above the far land."""
    rng = np.random.default_rng(len(theme.scenery))
    heights, haze = HEIGHTS[:, None].copy(), HAZE[:, None]
    heights[0] = min(HEIGHTS[0], -atan(climb / APRON[-1]) - 0.02)
    dome = graded_sheet(
        _directions(np.linspace(0, 2 * pi, 21), heights), mix(rgb(theme.sky), rgb(theme.sky, 1.0), haze)
    )
    layers = [*_ranges(theme, rng), merge(_cloud(theme, index, rng) for index in range(CLOUDS)), _sun(theme), dome]
    return merge(layer.scaled(radius, radius, radius) for radius, layer in enumerate(layers, 1))


def _sun(theme: Theme) -> Mesh:
    around = np.linspace(2 * pi, 0, 25)
    radius = np.array([0.0, 0.036, 0.04, 0.075])[:, None]
    bearing, height = -radians(theme.sun[0]), radians(theme.sun[1])
    rings = _directions(bearing + radius * np.cos(around) / np.cos(height), height + radius * np.sin(around))
    colours = np.broadcast_to(rgb("#fffbe8"), (*rings.shape[:2], 4)).copy()
    colours[3] = mix(rgb(theme.sky), rgb(theme.sky, 1.0), np.interp(np.arcsin(rings[3, :, 2]), HEIGHTS, HAZE))
    colours[2] = mix(colours[3], colours[2], 0.45)
    return graded_sheet(rings, colours)


def _cloud(theme: Theme, index: int, rng: np.random.Generator) -> Mesh:
    """Flat underneath, with a row of round tops."""
    base, width = rng.uniform(0.09, 0.36), rng.uniform(0.08, 0.17)
    along = np.linspace(-1, 1, 19)
    puffs = [
        (-0.72, 0.28),
        (rng.uniform(-0.4, -0.2), rng.uniform(0.35, 0.5)),
        (rng.uniform(0.1, 0.35), rng.uniform(0.4, 0.62)),
        (0.7, 0.3),
    ]
    top = np.max([np.sqrt(np.maximum(radius**2 - (along - middle) ** 2, 0.0)) for middle, radius in puffs], axis=0)
    bearing = (index + rng.uniform(-0.3, 0.3)) * 2 * pi / CLOUDS + width * along
    haze = float(np.exp(-base / 0.14))
    under = mix(rgb(theme.cloud, haze), rgb(theme.sky, haze), 0.2)
    colours = np.stack(
        [np.broadcast_to(under, (len(top), 4)), mix(under, rgb(theme.cloud, haze), np.minimum(1, 3 * top))]
    )
    return graded_sheet(_directions(bearing, base + np.outer((0, 0.62 * width), top)), colours)


def _ranges(theme: Theme, rng: np.random.Generator) -> list[Mesh]:
    """Two lines of far mountains, sinking where the sea is."""
    bearing = np.linspace(0, 2 * pi, 64, endpoint=False)
    inland = curves.smoothstep(-0.35, 0.25, np.cos(bearing)) if theme.water else 1.0
    tint = mix(rgb(theme.sky), rgb(theme.rock), 0.45)
    ranges = []
    for tallest, haze in ((0.085, 0.66), (0.13, 0.78)):
        skyline = np.clip(0.5 + 1.7 * curves.blur(rng.uniform(-0.5, 0.5, len(bearing)), 0.9), 0.05, 1.0) * inland
        grid = _directions(curves.closed(bearing), np.outer((0, tallest), curves.closed(skyline)))
        ranges.append(graded_sheet(grid, np.array([[[*tint[:3], 1.0]], [[*tint[:3], haze]]])))
    return ranges
