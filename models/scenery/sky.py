"""The sky, as layers on spheres of radius 1, 2 and so on. Behind them all is the haze, which shows through."""

from math import atan, pi, radians

import numpy as np

from models.geometry import curves
from models.geometry.material import Material
from models.geometry.mesh import OPACITY, Array, Mesh, blend, graded_sheet, merge, rgb, shade

from .terrain import APRON
from .themes import Theme

CLOUD_COUNT = 13  # in dry weather
STAR_COUNT = 420
# The dome has a ring at each of these angles above the horizon. The land hides what is lower, except from high up.
RING_ELEVATIONS = np.radians([-3, 0, 5, 12, 24, 45, 90])
# How much of the haze the sky's own colour covers at each ring.
RING_OPACITIES = 1.0 - np.exp(-np.maximum(RING_ELEVATIONS, 0.0) / 0.2)


def _directions(bearing: Array, height: Array) -> Array:
    """Increasing `bearing` goes left to right across the view."""
    return np.stack(
        np.broadcast_arrays(np.sin(bearing) * np.cos(height), np.cos(bearing) * np.cos(height), np.sin(height)), -1
    )


def _air(theme: Theme, opacity: Array) -> Array:
    return blend(rgb(theme.sky, Material.AIR, 0.0), rgb(theme.sky, Material.AIR), opacity)


def sky_mesh(theme: Theme, climb: float) -> Mesh:
    """`climb` is how many metres a camera may be above the far land."""
    rng = np.random.default_rng(len(theme.scenery))
    heights = RING_ELEVATIONS[:, None].copy()
    heights[0] = min(RING_ELEVATIONS[0], -atan(climb / APRON[-1]) - 0.02)
    dome = graded_sheet(_directions(np.linspace(0, 2 * pi, 21), heights), _air(theme, RING_OPACITIES[:, None]))
    cloud_count = 2 * CLOUD_COUNT if theme.raining else CLOUD_COUNT
    clouds = merge(_cloud(theme, index, rng) for index in range(cloud_count))
    lights = []
    if not theme.raining:
        lights.append(_sun(theme))
        stars = _stars(rng)  # They are made by day too, so that `rng` gives the same mountains at any hour.
        if theme.time == "night":
            lights.append(stars)
    layers = [*_mountain_ranges(theme, rng), clouds, merge(lights), dome]
    return merge(layer.scaled(radius, radius, radius) for radius, layer in enumerate(layers, 1))


def _sun(theme: Theme) -> Mesh:
    """The sun, or at night the moon."""
    night = theme.time == "night"
    around = np.linspace(2 * pi, 0, 25)
    radius = np.array([0.0, 0.036, 0.04, 0.075])[:, None] * (0.6 if night else 1.0)
    bearing, height = -radians(theme.sun[0]), radians(theme.sun[1])
    rings = _directions(bearing + radius * np.cos(around) / np.cos(height), height + radius * np.sin(around))
    colours = np.tile(rgb("#dfe8ff" if night else "#fffbe8", Material.LAMP), (*rings.shape[:2], 1))
    colours[3] = _air(theme, np.interp(np.arcsin(rings[3, :, 2]), RING_ELEVATIONS, RING_OPACITIES))
    colours[2] = blend(colours[3], colours[2], 0.15 if night else 0.45)
    return graded_sheet(rings, colours)


def _stars(rng: np.random.Generator) -> Mesh:
    bearing = rng.uniform(0, 2 * pi, (STAR_COUNT, 1))
    height = np.arcsin(rng.uniform(0.1, 0.95, (STAR_COUNT, 1)))
    size = rng.uniform(0.0009, 0.002, (STAR_COUNT, 1))
    corners = _directions(bearing + size * (-1, 1, 0) / np.cos(height), height + size * (-0.6, -0.6, 1.1))
    colours = shade(rgb("#e6edff"), rng.uniform(0.45, 1.0, (STAR_COUNT, 1))).repeat(3, axis=1)
    return Mesh(corners.astype(np.float32), colours)


def _cloud(theme: Theme, index: int, rng: np.random.Generator) -> Mesh:
    """Flat underneath, with a row of round tops."""
    base = rng.uniform(0.09, 0.36)
    width = rng.uniform(0.08, 0.17)
    if theme.raining:
        width *= 2.0
    along = np.linspace(-1, 1, 19)
    puffs = [
        (-0.72, 0.28),
        (rng.uniform(-0.4, -0.2), rng.uniform(0.35, 0.5)),
        (rng.uniform(0.1, 0.35), rng.uniform(0.4, 0.62)),
        (0.7, 0.3),
    ]
    top = np.max([np.sqrt(np.maximum(radius**2 - (along - middle) ** 2, 0.0)) for middle, radius in puffs], axis=0)
    bearing = (index + rng.uniform(-0.3, 0.3)) * 2 * pi / CLOUD_COUNT + width * along
    lit = rgb(theme.cloud, opacity=1.0 - float(np.exp(-base / 0.14)))
    under = blend(lit, rgb(theme.sky, opacity=lit[OPACITY]), 0.2)
    colours = np.stack([np.tile(under, (len(top), 1)), blend(under, lit, np.minimum(1, 3 * top))])
    cloud = graded_sheet(_directions(bearing, base + np.outer((0, 0.62 * width), top)), colours)
    distance = 1.0 + 0.008 * index  # Each cloud has its own, since two that overlap would otherwise flicker.
    return cloud.scaled(distance, distance, distance)


def _mountain_ranges(theme: Theme, rng: np.random.Generator) -> list[Mesh]:
    """Two lines of far mountains, sinking where the sea is."""
    bearing = np.linspace(0, 2 * pi, 64, endpoint=False)
    inland = curves.smoothstep(-0.35, 0.25, np.cos(bearing - theme.inland)) if theme.water else 1.0
    tint = blend(rgb(theme.sky), shade(rgb(theme.rock), min(1.0, 1.7 * theme.skylight[1])), 0.45)
    ranges = []
    for tallest, opacity in ((0.085, 0.34), (0.13, 0.22)):
        skyline = np.clip(0.5 + 1.7 * curves.blur(rng.uniform(-0.5, 0.5, len(bearing)), 0.9), 0.05, 1.0) * inland
        grid = _directions(curves.closed(bearing), np.outer((0, tallest * theme.skyline), curves.closed(skyline)))
        colours = np.tile(tint, (2, 1, 1))
        colours[:, 0, OPACITY] = 0.0, opacity
        ranges.append(graded_sheet(grid, colours))
    return ranges
