"""A town's light and palette, chosen from where it lies."""

from dataclasses import replace

import numpy as np

from models.scenery.themes import Theme

from ..streetscape.climate import Climate, climate_at
from ..town import Town

MOUNTAIN_RELIEF = 400.0  # m from the lowest land to the highest, for the sky to have mountains of full height
MIN_SKYLINE = 0.2  # share of that height, on a plain

_TEMPERATE = Theme(
    sky="#3a8be4", haze="#d8ebf2", sunlight=(0.54, 0.5, 0.39), skylight=(0.66, 0.68, 0.73), sun=(150, 47),
    land=("#74b350", "#9cc458"), rock="#a9a08e", verge="#7db655", barrier=("#f6f1e7", "#e8452c"), scenery=(),
    visibility=1500.0, asphalt="#585c68", gravel="#bba07a", woods=("#3f9a4d", "#62b04a", "#2f8552"), lamps=True,
    shadow_tint=(0.01, 0.025, 0.05),
)  # fmt: skip
THEMES = {
    Climate.TEMPERATE: _TEMPERATE,
    Climate.COLD: replace(
        _TEMPERATE, land=("#6aa757", "#8fb85e"), verge="#74ab59", rock="#a0989a", sun=(150, 42),
        woods=("#3c8f52", "#6bab4c", "#2f7a55"),
    ),
    Climate.WARM: replace(
        _TEMPERATE, land=("#8fb256", "#b9bd66"), verge="#93b45a", rock="#c9b79a", sun=(150, 53), sky="#2e8be6",
        sunlight=(0.56, 0.5, 0.38), woods=("#4a9448", "#74a847", "#3a7d4c"),
    ),
}  # fmt: skip
SEA = ("#3cc2cf", "#1677c2")  # shallow and deep


def town_theme(town: Town) -> Theme:
    """By day, in dry weather."""
    land, sea_level = town.site.land, town.site.sea_level
    theme = THEMES[climate_at(town.centre)]
    if town.centre and town.centre[0] < 0.0:
        bearing, height = theme.sun
        theme = replace(theme, sun=(180 - bearing, height))
    relief = float(np.ptp(land.heights if sea_level is None else land.heights.clip(sea_level)))
    theme = replace(theme, skyline=min(1.0, MIN_SKYLINE + relief / MOUNTAIN_RELIEF))
    if sea_level is None:
        return theme
    dry = land.heights > sea_level
    inland = np.arctan2(dry.sum(axis=0) @ land.lines, dry.sum(axis=1) @ land.lines)
    return replace(theme, water=SEA, inland=float(inland))
