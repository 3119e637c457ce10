"""A car's proportions, from its size and style. Z = 0 is the road, and Y = 0 is midway between the axles."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from models.geometry.material import Material
from models.geometry.mesh import Array, rgb

from .spec import Car, Livery

PAINT = rgb("#ff00ff", Material.PAINT)  # a placeholder, which `body.painted` replaces with the car's colour
GLASS = rgb("#141c2b", Material.GLASS)
RUBBER = rgb("#2b2c32", Material.RUBBER)
PLASTIC = rgb("#2c2e36")
ALLOY = rgb("#d5d9e2", Material.METAL)
HEADLAMP = rgb("#fff6d8", Material.LAMP)
TAIL_LAMP = rgb("#ff2a20", Material.LAMP)

ARCH_GAP = 0.055  # m between a tyre and its wheel arch
ARCH_FLARE = 0.06  # m that a wheel arch stands out from the side of the body
TYRE_WIDTH = 0.33  # m

Silhouette = tuple[tuple[float, float], ...]
"""Pairs of a position along the car, from -1 at the tail to 1 at the nose, and the value there."""


@dataclass(frozen=True)
class Style:
    deck: Silhouette  # height of the bonnet and waist, as a share of the car's height
    plan: Silhouette  # width, as a share of the car's width
    # The positions of the foot of the rear glass, the roof's tail, the roof's front and the foot of the windscreen.
    cabin: tuple[float, float, float, float]
    cabin_width: tuple[float, float]  # share of the width, at the waist and at the roof
    sill: float  # m above the road
    stripes: tuple[bool, bool]  # whether there is a stripe down the middle, and one on either side of it
    side_band: bool
    trim_roof: bool = False
    side_glass: float = 1.12  # the row at which the side windows begin, as `build_cabin` numbers them
    wing: tuple[float, float] | None = None  # a rear wing's height and span, as shares of the car's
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


class LiveryStyle(NamedTuple):
    """A trim colour, and what it overrides in a `Style`."""

    trim: str
    stripes: tuple[bool, bool]
    side_band: bool
    trim_roof: bool


LIVERIES: dict[Livery, LiveryStyle] = {
    "stripes": LiveryStyle("#f6f3ec", stripes=(False, True), side_band=False, trim_roof=False),
    "two-tone": LiveryStyle("#1c1c22", stripes=(False, False), side_band=True, trim_roof=True),
    "works": LiveryStyle("#ff5a1f", stripes=(True, True), side_band=True, trim_roof=False),
    "champion": LiveryStyle("#e8bd4a", stripes=(True, False), side_band=True, trim_roof=True),
}


class CarShape:
    def __init__(self, car: Car) -> None:
        self.settings = car.settings
        self.kind = car.body.style
        self.style = STYLES[car.body.style]
        self.width = 0.5 * car.body.width_m  # m from the middle to either side
        self.end = 0.5 * car.body.length_m  # m from the middle to either end
        self.height = car.body.height_m
        trim = car.body.trim
        if car.livery in LIVERIES:
            trim, stripes, side_band, trim_roof = LIVERIES[car.livery]
            self.style = replace(self.style, stripes=stripes, side_band=side_band, trim_roof=trim_roof)
        self.trim = rgb(trim, Material.PAINT)
        self.cabin_y = np.array(self.style.cabin) * self.end

    def deck(self, y: Array | float) -> Array:
        """The height of the bonnet, the waist or the boot at `y`."""
        return self._eased(self.style.deck, y) * self.height

    def side(self, y: Array | float) -> Array:
        """Half the body's width at `y`."""
        return self._eased(self.style.plan, y) * (self.width - ARCH_FLARE)

    def _eased(self, outline: Silhouette, y: Array | float) -> Array:
        """The outline's value at `y`, averaged over a short way to round its corners."""
        share = np.asarray(y / self.end)[..., None]
        around = share + np.minimum(0.09, 1.0 - np.abs(share)) * np.linspace(-1.0, 1.0, 5)
        return np.asarray(np.interp(around, *np.transpose(outline)).mean(axis=-1))

    @property
    def wheel_x(self) -> float:
        """X of the middle of a tyre as it is drawn. It stands out from the body, so that it shows from behind."""
        return self.width + 0.03 - 0.5 * TYRE_WIDTH

    def wing(self, y: Array) -> Array:
        """The height of the body's outer edge. Where the deck is lower than a wheel, the edge rises over the wheel."""
        deck_edge = self.deck(y) - 0.02
        if self.style.caged:
            return np.asarray(deck_edge)
        from_axle = np.abs(y) - 0.5 * self.settings.wheelbase
        over_wheel = 2.0 * self.settings.wheel_radius + ARCH_GAP + 0.08 - 0.62 * from_axle**2
        return np.asarray(np.maximum(deck_edge, over_wheel))

    def underside(self, y: Array) -> Array:
        """The height of the body's lower edge. It is high at the tail, so that a chase camera sees the treads."""
        radius = self.settings.wheel_radius
        axle = 0.5 * self.settings.wheelbase
        nose = np.maximum(y / self.end - 0.85, 0.0) * (0.1 if self.kind == "racer" else 0.5)
        tail = min(radius + 0.15, float(self.deck(-self.end)) - 0.2)
        return np.where(y < -axle, tail, self.style.sill + nose)

    def cabin_frame(self) -> tuple[Array, Array]:
        """Right-hand corners, tail first: four along the waist and four along the top."""
        y = self.cabin_y
        waist, roof = self.style.cabin_width
        waist_x = waist * np.minimum(self.side(y), self.width) * (0.95, 1, 1, 0.95)
        lower = np.column_stack([waist_x, y, self.deck(y) - 0.015])
        upper = np.column_stack([np.full(4, roof * self.width), y, np.full(4, self.height - 0.04)])
        upper[[0, 3]] = lower[[0, 3]]
        return lower, upper
