"""A car's proportions, from its size and style. Z = 0 is the road, and Y = 0 is amidships."""

from dataclasses import dataclass, replace

import numpy as np

from models.geometry.material import Material
from models.geometry.mesh import Array, rgb

from .spec import Car, Livery

PAINT = rgb("#ff00ff", Material.PAINT)  # stands in for the paint until `painted`
GLASS, RUBBER, PLASTIC = rgb("#141c2b", Material.GLASS), rgb("#2b2c32", Material.RUBBER), rgb("#2c2e36")
ALLOY, HEADLAMP, TAIL_LAMP = (
    rgb("#d5d9e2", Material.METAL),
    rgb("#fff6d8", Material.LAMP),
    rgb("#ff2a20", Material.LAMP),
)

ARCH_GAP = 0.055  # m
TYRE_WIDTH, ARCH_FLARE = 0.33, 0.06  # m; the second is how much narrower the body is than its arches

Silhouette = tuple[tuple[float, float], ...]  # along the car from -1 at the tail to 1 at the nose


@dataclass(frozen=True)
class Style:
    deck: Silhouette  # height of the bonnet and waist, over the roof's
    plan: Silhouette  # width, over the widest
    cabin: tuple[float, float, float, float]  # foot of the rear glass, roof's tail, roof's front, foot of the screen
    cabin_width: tuple[float, float]  # at the waist and at the roof
    sill: float  # m
    stripes: tuple[bool, bool]  # trim colour: down the middle, either side of it
    side_band: bool
    trim_roof: bool = False
    side_glass: float = 1.12  # the row of the cabin at which it begins
    wing: tuple[float, float] | None = None  # height over the roof's, and span
    caged: bool = False  # open wheels, and a roll cage in place of a cabin


STYLES = {
    "hatchback": Style(
        ((-1, 0.6), (-0.96, 0.66), (-0.8, 0.67), (0.42, 0.63), (0.78, 0.58), (0.94, 0.51), (1, 0.42)),
        ((-1, 0.84), (-0.9, 0.94), (-0.7, 1), (0.7, 1), (0.9, 0.93), (1, 0.76)),
        (-0.93, -0.72, 0.08, 0.46), (0.86, 0.7), 0.2, (False, True), False, trim_roof=True, side_glass=1.0,
    ),
    "rally": Style(
        ((-1, 0.63), (-0.96, 0.69), (-0.66, 0.69), (0.4, 0.64), (0.8, 0.6), (0.96, 0.53), (1, 0.44)),
        ((-1, 0.84), (-0.85, 0.95), (-0.6, 1.02), (-0.3, 0.96), (0.3, 0.96), (0.6, 1.02), (0.88, 0.97), (1, 0.82)),
        (-0.68, -0.42, 0.1, 0.42), (0.82, 0.66), 0.25, (False, False), True, wing=(0.93, 0.88),
    ),
    "muscle": Style(
        ((-1, 0.72), (-0.97, 0.76), (-0.88, 0.72), (-0.55, 0.72), (0.2, 0.69), (0.85, 0.66), (0.99, 0.62), (1, 0.56)),
        ((-1, 0.85), (-0.85, 0.95), (-0.55, 1.02), (-0.1, 0.96), (0.6, 1), (0.92, 0.97), (1, 0.9)),
        (-0.78, -0.36, 0.0, 0.24), (0.82, 0.66), 0.2, (False, True), False,
    ),
    "racer": Style(
        ((-1, 0.66), (-0.9, 0.68), (-0.4, 0.68), (0.1, 0.6), (0.5, 0.54), (0.85, 0.38), (1, 0.24)),
        ((-1, 0.88), (-0.8, 0.98), (-0.4, 1), (0.15, 0.92), (0.5, 1), (0.85, 0.98), (1, 0.8)),
        (-0.88, -0.22, 0.14, 0.52), (0.56, 0.38), 0.11, (True, True), True, wing=(1.02, 0.97), side_glass=1.43,
    ),
    "sports": Style(
        ((-1, 0.72), (-0.96, 0.77), (-0.82, 0.74), (-0.3, 0.72), (0.5, 0.62), (0.85, 0.5), (1, 0.38)),
        ((-1, 0.86), (-0.85, 0.98), (-0.55, 1.03), (0.0, 0.94), (0.6, 0.99), (0.88, 0.92), (1, 0.68)),
        (-0.74, -0.24, 0.14, 0.6), (0.8, 0.56), 0.15, (False, False), False, trim_roof=True,
    ),
    "buggy": Style(
        ((-1, 0.56), (-0.9, 0.62), (-0.5, 0.6), (0.3, 0.6), (0.75, 0.54), (1, 0.42)),
        ((-1, 0.56), (-0.6, 0.62), (-0.25, 0.8), (0.25, 0.78), (0.6, 0.58), (1, 0.48)),
        (-0.9, -0.36, 0.1, 0.46), (0.9, 0.52), 0.3, (True, True), False, caged=True,
    ),
    "kart": Style(
        ((-1, 0.5), (-0.9, 0.54), (-0.4, 0.5), (0.35, 0.52), (0.75, 0.44), (1, 0.32)),
        ((-1, 0.56), (-0.6, 0.56), (-0.35, 1.0), (0.3, 1.0), (0.52, 0.54), (1, 0.52)),
        (-0.85, -0.42, 0.2, 0.5), (0.8, 0.42), 0.12, (True, False), True, wing=(0.8, 0.8), caged=True,
    ),
    "pickup": Style(
        ((-1, 0.62), (-0.3, 0.62), (0.42, 0.64), (0.9, 0.63), (0.98, 0.6), (1, 0.55)),
        ((-1, 0.95), (-0.9, 0.99), (0.8, 1), (0.96, 0.97), (1, 0.9)),
        (-0.24, -0.19, 0.22, 0.44), (0.9, 0.78), 0.36, (False, False), True, side_glass=1.0,
    ),
}  # fmt: skip

# The trim's colour; its stripes; and whether it is along the sides, and on the roof.
LIVERIES: dict[Livery, tuple[str, tuple[bool, bool], bool, bool]] = {
    "stripes": ("#f6f3ec", (False, True), False, False),
    "two-tone": ("#1c1c22", (False, False), True, True),
    "works": ("#ff5a1f", (True, True), True, False),
    "champion": ("#e8bd4a", (True, False), True, True),
}


class CarShape:
    def __init__(self, car: Car) -> None:
        self.settings, self.kind, self.style = car.settings, car.body.style, STYLES[car.body.style]
        self.width, self.end, self.height = 0.5 * car.body.width_m, 0.5 * car.body.length_m, car.body.height_m
        trim = car.body.trim
        if car.livery in LIVERIES:
            trim, stripes, side_band, trim_roof = LIVERIES[car.livery]
            self.style = replace(self.style, stripes=stripes, side_band=side_band, trim_roof=trim_roof)
        self.trim = rgb(trim, Material.PAINT)
        self.cabin_y = np.array(self.style.cabin) * self.end

    def deck(self, y: Array | float) -> Array:
        return self._eased(self.style.deck, y) * self.height

    def side(self, y: Array | float) -> Array:
        return self._eased(self.style.plan, y) * (self.width - ARCH_FLARE)

    def _eased(self, outline: Silhouette, y: Array | float) -> Array:
        share = np.asarray(y / self.end)[..., None]
        around = share + np.minimum(0.09, 1.0 - np.abs(share)) * np.linspace(-1.0, 1.0, 5)
        return np.asarray(np.interp(around, *np.transpose(outline)).mean(axis=-1))

    @property
    def wheel_x(self) -> float:
        """Of the middle of a tyre as it is drawn: proud of the body, so that it shows from behind."""
        return self.width + 0.03 - 0.5 * TYRE_WIDTH

    def wing(self, y: Array) -> Array:
        """Where the deck is lower than the wheels, the wings rise over them."""
        from_axle = np.abs(y) - 0.5 * self.settings.wheelbase
        over_wheel = 2.0 * self.settings.wheel_radius + ARCH_GAP + 0.08 - 0.62 * from_axle**2
        return np.asarray(np.maximum(self.deck(y) - 0.02, over_wheel * (not self.style.caged)))

    def underside(self, y: Array) -> Array:
        """Behind the rear wheels it is cut up high, which shows their treads to a chase camera."""
        radius, axle = self.settings.wheel_radius, 0.5 * self.settings.wheelbase
        nose = np.maximum(y / self.end - 0.85, 0.0) * (0.1 if self.kind == "racer" else 0.5)
        tail = min(radius + 0.15, float(self.deck(-self.end)) - 0.2)
        return np.where(y < -axle, tail, self.style.sill + nose)

    def cabin_frame(self) -> tuple[Array, Array]:
        """Right-hand corners, tail first: four along the waist and four along the top."""
        y, (waist, roof) = self.cabin_y, self.style.cabin_width
        lower = np.column_stack(
            [waist * np.minimum(self.side(y), self.width) * (0.95, 1, 1, 0.95), y, self.deck(y) - 0.015]
        )
        upper = np.column_stack([np.full(4, roof * self.width), y, np.full(4, self.height - 0.04)])
        upper[[0, 3]] = lower[[0, 3]]
        return lower, upper
