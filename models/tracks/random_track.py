"""Generates a circuit from a seed, as the text of an ordinary track file."""

from itertools import combinations
from math import dist, pi, tan

import numpy as np

from models.formats.files import Source
from models.geometry import curves
from models.geometry.mesh import Array

from .generating import seeded_random

# Each style is a theme, a surface, and roughly how many metres the road rises and falls.
STYLES = (
    ("coast", "asphalt", 12),
    ("forest", "gravel", 16),
    ("alpine", "snow", 22),
    ("canyon", "gravel", 14),
    ("harbour", "asphalt", 4),
    ("parkland", "asphalt", 12),
)
CLEARANCE = 55.0  # m from any corner to any other straight
MIN_START_STRAIGHT = 280.0  # m
START_LINE_SHARE = 0.62  # share of the way along that straight
MIN_RADIUS = 14.0  # m
MAX_RADIUS = 220.0  # m
MAX_ARC_SHARE = 0.45  # share of a side's length that the arc at either end may take


def generate(seed: str) -> Source:
    random = seeded_random(f"tandem:{seed}")
    theme, surface, relief = STYLES[int(random() * len(STYLES))]
    while True:
        corners = _tour([(640 * random(), 460 * random()) for _ in range(10 + int(4 * random()))])
        if _is_good(corners):
            break
    if random() >= 0.5:
        corners = corners[::-1]
    # The longest side, which gets the start line, is made the one from the last corner to the first.
    corners = curves.following(corners, int(curves.chords(corners).argmax()) + 1)
    lengths = curves.chords(corners)
    turns = np.abs(curves.turns(corners))
    phase = 2 * pi * random()
    along = 2 * pi * curves.distances(corners)[:-1] / lengths.sum()
    heights = 0.35 * relief * np.sin(along + phase) + 0.2 * relief * np.sin(3 * along + 2 * phase)

    start = corners[-1] + START_LINE_SHARE * (corners[0] - corners[-1])
    start_height = heights[-1] + START_LINE_SHARE * (heights[0] - heights[-1])
    rows = [f"x = {start[0]:.1f}, y = {start[1]:.1f}, z = {start_height:.1f}"]
    for index, (x, y) in enumerate(corners):
        space = min(MAX_ARC_SHARE * lengths[index - 1], MAX_ARC_SHARE * lengths[index], 90.0)
        largest_radius = min(space / tan(turns[index] / 2 + 0.01), MAX_RADIUS)
        radius = max(MIN_RADIUS, largest_radius * (0.5 + 0.48 * random()))
        rows.append(f"x = {x:.1f}, y = {y:.1f}, z = {heights[index]:.1f}, radius = {radius:.1f}")
    title = "".join(letter for letter in seed if letter.isalnum())[:24]
    head = f'format = 1\nname = "Random {title}"\ntheme = "{theme}"\nsurface = "{surface}"\nwidth = 13\n'
    return Source("random.toml", head + "points = [\n" + "".join(f"  {{ {row} }},\n" for row in rows) + "]\n")


def _tour(points: list[tuple[float, float]]) -> Array:
    """Orders the points into a loop by 2-opt. A tour that no such swap shortens cannot cross itself."""
    improved = True
    while improved:
        improved = False
        for i, j in combinations(range(len(points)), 2):
            a, b, c, d = points[i], points[i + 1], points[j], points[(j + 1) % len(points)]
            if dist(a, c) + dist(b, d) < dist(a, b) + dist(c, d) - 1e-6:
                points[i + 1 : j + 1] = points[j:i:-1]
                improved = True
    return np.array(points).round(1)


def _is_good(corners: Array) -> bool:
    """Whether the layout has a long straight, a slow corner, bends both ways, and space between its stretches."""
    lengths = curves.chords(corners)
    turns = curves.turns(corners)
    if lengths.max() < MIN_START_STRAIGHT or lengths.min() < 60 or not 1700 < lengths.sum() < 2500:
        return False
    if not 1.8 < np.abs(turns).max() < 2.5 or min((turns > 0.4).sum(), (turns < -0.4).sum()) < 2:
        return False
    tightest_setback = MIN_RADIUS * np.tan(np.abs(turns) / 2)
    if (tightest_setback > MAX_ARC_SHARE * np.minimum(lengths, curves.following(lengths, -1))).any():
        return False
    sides = curves.following(corners) - corners
    apart = corners[:, None] - corners
    share = np.clip((apart * sides).sum(axis=2) / lengths**2, 0, 1)
    gaps = np.linalg.norm(apart - sides * share[..., None], axis=2)
    return bool((gaps < CLEARANCE).sum() == 2 * len(corners))  # each corner touches its own two sides
