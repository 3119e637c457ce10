"""A theme at another time of day, or in the rain."""

from dataclasses import replace
from typing import Literal

import numpy as np

from models.geometry.mesh import mix, rgb

from .themes import Theme, TimeOfDay

Weather = Literal["dry", "rain"]
# The colours of the sky and of the haze in the rain.
OVERCAST = {"day": ("#66748a", "#aeb9c4"), "dusk": ("#45465f", "#9a8a92"), "night": ("#0b101c", "#1f2838")}


def in_conditions(theme: Theme, weather: Weather, time: TimeOfDay | None) -> Theme:
    """With no `time`, the theme keeps its own time of day."""
    theme = _at_time(theme, time) if time and time != theme.time else theme
    return _in_rain(theme) if weather == "rain" else theme


def _at_time(theme: Theme, time: TimeOfDay) -> Theme:
    bearing = theme.sun[0]
    if time == "day":
        return replace(
            theme, time=time, sky="#3b86dc", haze="#dbe7f0", cloud="#ffffff", sun=(bearing, 42),
            sunlight=(0.68, 0.62, 0.48), skylight=(0.58, 0.63, 0.72), saturation=1.0,
        )  # fmt: skip
    if time == "dusk":
        return replace(
            theme, time=time, sky=_blended(theme.sky, "#3a3380", 0.75), haze="#f5a574", cloud="#ffb996",
            sun=(bearing - 60, 12), visibility=0.8 * theme.visibility,
            sunlight=(1.12, 0.62, 0.27), skylight=(0.57, 0.54, 0.68), shadow_tint=(0.035, 0.0, 0.07),
        )  # fmt: skip
    return replace(
        theme, time=time, sky="#060b22", haze="#1b2a52", cloud="#2c3a63", sun=(bearing - 90, 21),
        sunlight=(0.14, 0.19, 0.3), skylight=(0.24, 0.28, 0.43), shadow_tint=(0.0, 0.012, 0.05), saturation=0.88,
        visibility=0.6 * theme.visibility,
    )  # fmt: skip


def _in_rain(theme: Theme) -> Theme:
    sky, haze = OVERCAST[theme.time]
    # The clouds spread the sun's light over the whole sky.
    spread = np.array(theme.skylight) + 0.2 * np.mean(theme.sunlight)
    red, green, blue = mix(spread, spread.mean(), 0.4).tolist()
    return replace(
        theme, raining=True, sky=sky, haze=haze, cloud=_blended(sky, haze, 0.55), skylight=(red, green, blue),
        sunlight=(0.2 * theme.sunlight[0], 0.22 * theme.sunlight[1], 0.26 * theme.sunlight[2]),
        visibility=0.26 * theme.visibility, saturation=0.86 * theme.saturation,
    )  # fmt: skip


def _blended(first: str, second: str, share: float) -> str:
    return "#" + bytes(np.rint(255 * mix(rgb(first), rgb(second), share)[:3]).astype(np.uint8)).hex()
