"""Each track's theme: its light, its palette, the lie of the land and what stands on it."""

from dataclasses import dataclass
from math import cos, radians, sin
from typing import Literal, NamedTuple

import numpy as np

from models.geometry.material import Material
from models.geometry.mesh import Array
from physics.tyres import COBBLES, DEEP_SNOW, GRASS, SAND, Surface

TimeOfDay = Literal["day", "dusk", "night"]


class Scatter(NamedTuple):
    """One kind of scenery, strewn beside the road."""

    kind: str  # a key of kit.KINDS
    per_km: float  # of road, at normal density
    nearest: float  # m outside the barrier
    farthest: float  # m outside the barrier
    colours: tuple[str, ...]


@dataclass(frozen=True)
class Theme:
    sky: str
    haze: str  # the horizon, and what distance fades to
    sunlight: tuple[float, float, float]
    skylight: tuple[float, float, float]
    sun: tuple[float, float]  # degrees: bearing left of +Y, and height
    land: tuple[str, str]
    rock: str
    verge: str
    barrier: tuple[str, str]
    scenery: tuple[Scatter, ...]
    visibility: float = 1500.0  # m at which haze hides half
    verge_surface: Surface = GRASS
    asphalt: str = "#565a66"
    gravel: str = "#b8966a"
    kerb: tuple[str, str] = ("#e8452c", "#f6f1e7")
    cloud: str = "#ffffff"
    hills: float = 30.0  # m
    mountains: float = 130.0  # m
    rock_from: float = 0.86  # ground whose normal has less Z than this is bare
    peaks: str | None = None  # the colour of high ground
    lots: tuple[str, ...] = ()  # colours of the squares that a town's ground is laid out in
    terraced: bool = False
    water: tuple[str, str] | None = None  # shallow and deep; the sea lies towards -Y
    shore: str = "#f3dfa8"
    inland: float = 0.0  # rad right of +Y; where there is water, the mountains on the sky lie this way
    skyline: float = 1.0  # a factor on the height of those mountains
    woods: tuple[str, ...] = ()  # colours of the distant trees
    lamps: bool = False
    ground: Material = Material.GRASS  # of the land and the verges
    flowers: tuple[str, ...] = ()
    shadow_tint: tuple[float, float, float] = (0.0, 0.012, 0.05)  # what colour grading adds to black
    saturation: float = 1.0  # of the colour grading; 1 changes nothing
    time: TimeOfDay = "day"
    raining: bool = False

    @property
    def shadow_opacity(self) -> float:
        """The opacity of a shadow that is painted on the ground. The weaker the sun, the fainter it is."""
        return 0.7 * sum(self.sunlight) / (sum(self.sunlight) + sum(self.skylight))

    @property
    def painted_shadow(self) -> Array:
        """The colour of such a shadow."""
        return np.array([*0.22 * np.array(self.skylight) ** 2, self.shadow_opacity, Material.MATTE], np.float32)

    @property
    def to_sun(self) -> Array:
        bearing, height = map(radians, self.sun)
        return np.array([-sin(bearing) * cos(height), cos(bearing) * cos(height), sin(height)], np.float32)


_GREENS = ("#3f9a4d", "#62b04a", "#2f8552")
_AUTUMN = ("#e8792b", "#f2a72e", "#cf4a2a", "#e8c23c")
_FIRS = ("#27614f", "#2f7159")
_CITY = ("#8d86b3", "#b58ca4", "#6f7fae", "#c7a394")
_CARGO = ("#e0593b", "#2f8fb5", "#e8b23a", "#4aa383")

THEMES = {
    "coast": Theme(
        sky="#2e8be6", haze="#cfeaf5", sunlight=(0.66, 0.6, 0.46), skylight=(0.54, 0.62, 0.74), sun=(140, 40),
        land=("#7cbf4e", "#aed05a"), rock="#c9b79a", verge="#86c452", barrier=("#f6f1e7", "#1f8fd6"),
        hills=34, mountains=150, water=("#45d6cf", "#1274c4"), woods=_GREENS,
        flowers=("#ffffff", "#ffe14d", "#f58fb4"), shadow_tint=(0.0, 0.03, 0.07), saturation=1.03,
        scenery=(
            Scatter("lighthouse", 0.6, 22, 50, ("#e8452c",)),
            Scatter("house", 16, 12, 75, ("#fbf3e2", "#f9dfb0", "#f7c9b4")),
            Scatter("bleachers", 2.5, 5, 6, ("#1f8fd6", "#e8452c")),
            Scatter("hoarding", 3, 3, 4, ("#e8452c", "#1f6fe0")),
            Scatter("palm", 75, 2, 22, ("#3aa356", "#5cb84c")),
            Scatter("tree", 105, 8, 110, _GREENS),
            Scatter("cypress", 35, 3, 60, ("#276b48",)),
            Scatter("bush", 70, 1, 14, ("#4aa24e", "#f0719b", "#5fae49")),
            Scatter("rock", 16, 3, 70, ("#cfc2ab",)),
            Scatter("boat", 22, 60, 330, ("#e8452c", "#ffd23f", "#ffffff")),
            Scatter("balloon", 1.5, 90, 260, ("#e8452c", "#ffd23f")),
        ),
    ),
    "forest": Theme(
        sky="#5aa3dd", haze="#f7deb4", sunlight=(0.8, 0.66, 0.42), skylight=(0.64, 0.65, 0.72), sun=(150, 33),
        land=("#93ad48", "#d8ac45"), rock="#93806c", verge="#8fab47", barrier=("#b07c4c", "#ecd9b4"),
        visibility=900, gravel="#b8a48b", cloud="#fff3dd", hills=42, mountains=190, woods=(*_AUTUMN, "#40684a"),
        flowers=("#e8792b", "#e8c23c"), shadow_tint=(0.06, 0.015, 0.04), saturation=1.02,
        scenery=(
            Scatter("house", 3, 10, 40, ("#a8402f",)),
            Scatter("bleachers", 1.5, 5, 6, ("#a8402f", "#35634a")),
            Scatter("tent", 4, 4, 12, ("#2e8be6", "#f6f1e7")),
            Scatter("hoarding", 2, 3, 4, ("#35634a",)),
            Scatter("tree", 270, 2, 60, _AUTUMN),
            Scatter("pine", 100, 3, 75, ("#35634a", "#47734a")),
            Scatter("logs", 7, 2, 8, ("#7d5436",)),
            Scatter("bush", 70, 1, 10, ("#b5512b", "#8c8f35")),
            Scatter("rock", 25, 1, 30, ("#9a9186",)),
        ),
    ),
    "alpine": Theme(
        sky="#2a6fd1", haze="#d9e8f8", sunlight=(0.6, 0.52, 0.38), skylight=(0.58, 0.67, 0.86), sun=(130, 30),
        land=("#f4f7fc", "#e3ecf8"), rock="#737c94", verge="#f3f7fd", barrier=("#e8452c", "#f6f1e7"),
        visibility=1700, verge_surface=DEEP_SNOW, asphalt="#5b6273", hills=55, mountains=430,
        rock_from=0.74, ground=Material.SNOW, shadow_tint=(0.0, 0.02, 0.09),
        woods=_FIRS,
        scenery=(
            Scatter("chalet", 7, 9, 55, ("#8a5433", "#a8402f")),
            Scatter("bleachers", 1.5, 5, 6, ("#e8452c", "#24408f")),
            Scatter("hoarding", 2.5, 3, 4, ("#24408f", "#e8452c")),
            Scatter("snowy pine", 300, 2, 95, _FIRS),
            Scatter("rock", 35, 1, 50, ("#7d869c",)),
            Scatter("balloon", 1.4, 90, 220, ("#ffd23f", "#e8452c")),
        ),
    ),
    "canyon": Theme(
        sky="#2f9bc4", haze="#fbd9ae", sunlight=(0.68, 0.6, 0.44), skylight=(0.58, 0.58, 0.68), sun=(160, 36),
        land=("#e3bd85", "#d9a56c"), rock="#b85f45", verge="#e6c48e", barrier=("#f3e3c8", "#2a9d9a"),
        visibility=1300, verge_surface=SAND, asphalt="#655a5c", gravel="#96705c",
        cloud="#fff1de", hills=62, mountains=150, terraced=True,
        ground=Material.SAND, shadow_tint=(0.06, 0.0, 0.07), saturation=1.05,
        scenery=(
            Scatter("butte", 13, 18, 120, ("#b85f45", "#c67550")),
            Scatter("water tower", 1.2, 6, 20, ("#2a9d9a",)),
            Scatter("bleachers", 1.2, 5, 6, ("#2a9d9a",)),
            Scatter("camper", 3, 4, 14, ("#2a9d9a", "#f2a72e")),
            Scatter("hoarding", 2.5, 3, 4, ("#2a9d9a", "#33334a")),
            Scatter("cactus", 85, 1, 45, ("#4f9558", "#69a25a")),
            Scatter("rock", 85, 1, 60, ("#b0634a", "#c98a5e")),
            Scatter("bush", 70, 1, 40, ("#a3a259", "#8f9655")),
        ),
    ),
    "speedway": Theme(
        sky="#3577dd", haze="#dcebf3", sunlight=(0.62, 0.58, 0.48), skylight=(0.54, 0.6, 0.7), sun=(200, 48),
        land=("#6fb851", "#c5c95a"), rock="#a79c86", verge="#5fb04e", barrier=("#f6f1e7", "#24408f"),
        asphalt="#50535e", kerb=("#ffd23f", "#24408f"), hills=12, mountains=90, woods=_GREENS, lamps=True,
        shadow_tint=(0.0, 0.015, 0.04), saturation=0.96,
        scenery=(
            Scatter("grandstand", 9, 9, 12, ("#e8452c", "#24408f")),
            Scatter("hoarding", 9, 3, 4, ("#e8452c", "#24408f", "#2a9d9a")),
            Scatter("turbine", 4, 110, 260, ("#f6f6f2",)),
            Scatter("tent", 26, 6, 45, ("#e8452c", "#ffd23f", "#2e8be6")),
            Scatter("camper", 26, 6, 45, ("#e8452c", "#2a9d9a", "#f2a72e")),
            Scatter("tree", 70, 22, 120, _GREENS),
            Scatter("flag", 30, 1, 2, ("#e8452c", "#ffd23f", "#2e8be6")),
            Scatter("balloon", 2.5, 60, 240, ("#e8452c", "#ffd23f", "#9b5de5")),
        ),
    ),
    "harbour": Theme(
        sky="#2b2a6e", haze="#f29b7c", sunlight=(1.0, 0.56, 0.3), skylight=(0.56, 0.57, 0.8), sun=(120, 13),
        land=("#77768c", "#6d7086"), rock="#6a6680", verge="#9a94a6", barrier=("#d9d4de", "#ffb627"),
        visibility=1500, verge_surface=COBBLES, asphalt="#5c5e74", kerb=("#ffb627", "#33334a"), cloud="#ffb79a",
        hills=0, mountains=110, peaks="#3f6070", water=("#5a6fae", "#35468f"), shore="#8b869c", lamps=True,
        woods=("#35566a",), lots=("#8f8ba1", "#a39aab", "#77768c", "#5d9271", "#b08e8c"),
        ground=Material.CONCRETE, time="dusk", shadow_tint=(0.03, 0.0, 0.08), saturation=1.08,
        scenery=(
            Scatter("crane", 3, 16, 32, ("#e0593b",)),
            Scatter("bleachers", 2, 5, 6, ("#ffb627", "#2f8fb5")),
            Scatter("hoarding", 3.5, 3, 4, ("#e0457b", "#2f8fb5", "#7a4fd6")),
            Scatter("block", 48, 13, 34, _CITY),
            Scatter("tower", 26, 45, 210, _CITY),
            Scatter("containers", 26, 5, 26, _CARGO),
            Scatter("tree", 30, 2, 5, ("#3f8a68", "#e58aa8")),
            Scatter("ship", 5, 110, 330, ("#b5402f", "#2b4a7a")),
            Scatter("boat", 10, 60, 200, ("#ffffff",)),
        ),
    ),
    "parkland": Theme(
        sky="#3f8ce0", haze="#dcecec", sunlight=(0.68, 0.61, 0.45), skylight=(0.53, 0.6, 0.7), sun=(150, 38),
        land=("#69ad4b", "#9cc352"), rock="#a79c86", verge="#72b84e", barrier=("#f6f1e7", "#e8452c"),
        hills=24, mountains=160, woods=_GREENS,
        flowers=("#ffffff", "#c9a7ff", "#ffe14d"), shadow_tint=(0.01, 0.03, 0.045), saturation=0.97,
        scenery=(
            Scatter("grandstand", 1.6, 9, 12, ("#e8452c", "#24408f")),
            Scatter("hoarding", 3, 3, 4, ("#e8452c", "#24408f", "#2a9d9a")),
            Scatter("house", 3, 25, 80, ("#fbf3e2", "#f9dfb0")),
            Scatter("tent", 6, 5, 25, ("#e8452c", "#ffd23f", "#2e8be6")),
            Scatter("tree", 170, 4, 90, _GREENS),
            Scatter("cypress", 30, 3, 40, ("#276b48",)),
            Scatter("bush", 35, 1, 12, ("#4aa24e", "#5fae49")),
            Scatter("flag", 8, 1, 2, ("#e8452c", "#ffd23f", "#2e8be6")),
            Scatter("balloon", 0.8, 90, 260, ("#e8452c", "#ffd23f")),
        ),
    ),
}  # fmt: skip
