"""Lofts a car's body from its size and style. Built with Z = 0 on the road and Y = 0 amidships."""

from dataclasses import dataclass
from math import pi
from typing import NamedTuple

import numpy as np

from .car import Car
from .mesh import Array, Mesh, beam, box, lathe, merge, mix, polygon, rgb, shade, sheet

GLOSS = -1.0  # a negative glow shines
PAINT = rgb("#ff00ff", GLOSS)  # stands in for the paint until `painted`
GLASS, RUBBER, PLASTIC = rgb("#1d2a3f", GLOSS), rgb("#24252b"), rgb("#2c2e36")
ALLOY, HEADLAMP, TAIL_LAMP = rgb("#d5d9e2", -0.6), rgb("#fff6d8", 1.0), rgb("#ff2a20", 1.0)
ARCH_GAP = 0.065  # m
TYRE_WIDTH = 0.27  # m

Outline = tuple[tuple[float, float], ...]  # along the car from -1 at the tail to 1 at the nose


@dataclass(frozen=True)
class Style:
    deck: Outline  # height of the bonnet and waist, over the roof's
    plan: Outline  # width, over the widest
    cabin: tuple[float, float, float, float]  # foot of the rear glass, roof's tail, roof's front, foot of the screen
    cabin_width: tuple[float, float]  # at the waist and at the roof
    sill: float  # m
    stripes: tuple[bool, bool]  # trim colour: down the middle, either side of it
    side_band: bool
    trim_roof: bool = False
    wing: tuple[float, float] | None = None  # height over the roof's, and span


STYLES = {
    "hatchback": Style(
        ((-1, 0.52), (-0.96, 0.63), (-0.8, 0.66), (0.42, 0.63), (0.78, 0.58), (0.94, 0.51), (1, 0.42)),
        ((-1, 0.86), (-0.9, 0.96), (-0.7, 1), (0.7, 1), (0.9, 0.93), (1, 0.76)),
        (-0.93, -0.72, 0.08, 0.46), (0.86, 0.7), 0.2, (False, True), False, trim_roof=True,
    ),
    "rally": Style(
        ((-1, 0.58), (-0.96, 0.68), (-0.66, 0.68), (0.4, 0.64), (0.8, 0.6), (0.96, 0.53), (1, 0.44)),
        ((-1, 0.88), (-0.85, 0.98), (-0.6, 1.02), (-0.3, 0.96), (0.3, 0.96), (0.6, 1.02), (0.88, 0.97), (1, 0.82)),
        (-0.68, -0.42, 0.1, 0.42), (0.82, 0.66), 0.25, (False, False), True, wing=(0.93, 0.88),
    ),
    "muscle": Style(
        ((-1, 0.66), (-0.97, 0.75), (-0.88, 0.71), (-0.55, 0.72), (0.2, 0.69), (0.85, 0.66), (0.99, 0.62), (1, 0.56)),
        ((-1, 0.9), (-0.85, 0.98), (-0.55, 1.02), (-0.1, 0.96), (0.6, 1), (0.92, 0.97), (1, 0.9)),
        (-0.78, -0.36, 0.0, 0.24), (0.82, 0.66), 0.2, (False, True), False,
    ),
    "racer": Style(
        ((-1, 0.56), (-0.9, 0.62), (-0.4, 0.66), (0.1, 0.6), (0.5, 0.54), (0.85, 0.38), (1, 0.24)),
        ((-1, 0.94), (-0.8, 1), (-0.4, 1), (0.15, 0.92), (0.5, 1), (0.85, 0.98), (1, 0.8)),
        (-0.88, -0.22, 0.14, 0.52), (0.56, 0.38), 0.11, (True, True), True, wing=(1.02, 0.97),
    ),
}  # fmt: skip


class CarModel(NamedTuple):
    shell: Mesh
    cabin: Mesh  # hidden from the driver's seat
    tail_lamps: Mesh
    wheel: Mesh  # a right-hand one, about the origin
    middling: Mesh  # the whole car but its tail lamps, in a few hundred triangles
    distant: Mesh  # and in about a hundred


def painted(mesh: Mesh, paint: str) -> Mesh:
    return Mesh(
        mesh.triangles, np.where((mesh.colours == PAINT).all(axis=-1)[..., None], rgb(paint, GLOSS), mesh.colours)
    )


class Coachwork:
    """One car's dimensions, and the parts that follow from them."""

    def __init__(self, car: Car) -> None:
        self.settings, self.kind, self.style = car.settings, car.body.style, STYLES[car.body.style]
        self.width, self.end, self.height = 0.5 * car.body.width_m, 0.5 * car.body.length_m, car.body.height_m
        self.trim = rgb(car.body.trim, GLOSS)
        self.cabin_y = np.array(self.style.cabin) * self.end

    def deck(self, y: Array | float) -> Array:
        return np.asarray(np.interp(y / self.end, *np.transpose(self.style.deck)) * self.height)

    def side(self, y: Array | float) -> Array:
        return np.asarray(np.interp(y / self.end, *np.transpose(self.style.plan)) * self.width)

    def model(self) -> CarModel:
        arch, axle = self.settings.wheel_radius + ARCH_GAP, 0.5 * self.settings.wheelbase
        outline = np.array([share for share, _ in (*self.style.deck, *self.style.plan)]) * self.end
        arches = np.add.outer((-axle, axle), arch * np.array([-1.03, -0.97, -0.7, -0.25, 0.25, 0.7, 0.97, 1.03]))
        outline = outline[np.abs(outline[:, None] - arches.ravel()).min(axis=1) > 0.07]
        stations = np.unique(
            np.concatenate([outline, arches.ravel(), self.cabin_y[[0, 3]], (-self.end, self.end)])
            .clip(-self.end, self.end)
            .round(3)
        )
        cabin, lamps = self._cabin(), self._tail_lamps()
        inner = self.settings.track - TYRE_WIDTH - 0.12
        wells = [
            box((inner, 2 * arch + 0.1, float(self.deck(y + arch)) - 0.3), (0, y, 0.2), RUBBER) for y in (-axle, axle)
        ]
        floor = box((2 * self.width - 0.2, 2 * (axle - arch), 0.1), (0, 0, self.style.sill), RUBBER)
        # Shadows are cast by the faces turned from the sun, so an open underside would leave holes in them.
        half, reach = 0.5 * inner + 0.12, self.end - 0.1
        underside = polygon(
            [(x * half, y * reach, self.style.sill + 0.08) for x, y in ((-1, -1), (-1, 1), (1, 1), (1, -1))], RUBBER
        )
        details = merge([self._face(), self._tail(), self._extras()])
        shell = merge([details.last_first(), self._loft(stations), floor, *wells, underside])

        rough = self._loft(np.array([-1, -0.92, -0.6, 0.55, 0.9, 1]) * self.end, rough=True)
        spans = np.ptp(details.triangles, axis=1)
        telling = details.only((np.median(spans, axis=1) > 0.085) & (details.normals()[:, 2] > -0.9))
        middling = merge([telling.last_first(), self._cabin(rough=True), rough, self._plain_wheels(8)])
        blunt = self._loft(np.array([-1, -0.7, 0.7, 1]) * self.end, rough=True)
        distant = merge([blunt, self._cabin(rough=True), self._plain_wheels(4)])
        return CarModel(shell, cabin, lamps, self._wheel(), middling, distant)

    def _plain_wheels(self, sides: int) -> Mesh:
        radius, axle = self.settings.wheel_radius, 0.5 * self.settings.wheelbase
        tread = lathe([(radius, -0.14), (radius, 0.17)], sides, RUBBER)
        angle = (np.arange(sides) + 0.5) * 2 * pi / sides
        face = polygon(np.column_stack([radius * np.cos(angle), radius * np.sin(angle), 0 * angle + 0.17]), RUBBER)
        hub = Mesh(face.triangles, face.colours * 0 + shade(ALLOY, 0.75)).scaled(0.62, 0.62, 1.06)
        wheel = merge([tread, face, *[hub] * (sides > 4)]).turned(pi / sides).turned(pi / 2, "y")
        return wheel.copies(np.array([(0.5 * self.settings.track, y, radius) for y in (-axle, axle)])).mirrored()

    def _loft(self, y: Array, rough: bool = False) -> Mesh:
        style, radius = self.style, self.settings.wheel_radius
        side, deck = self.side(y), self.deck(y)
        from_axle, arch = np.abs(np.abs(y) - 0.5 * self.settings.wheelbase), radius + ARCH_GAP
        overhang = np.maximum(np.abs(y) / self.end - 0.85, 0.0) * (0.1 if self.kind == "racer" else 0.5)
        cut = (from_axle < arch) & (not rough)
        low = np.where(cut, radius + np.sqrt(np.maximum(arch**2 - from_axle**2, 0.0)), style.sill + overhang)
        # Where the deck is lower than the wheels, the wings rise over them.
        wing = np.maximum(deck - 0.02, radius + arch + 0.09 - 0.62 * from_axle**2)
        shoulder = np.maximum(wing - 0.09, low + 0.05)
        band_low, band_high = (np.clip(share * self.height, low + 0.05, shoulder) for share in (0.3, 0.43))
        section = [
            (0 * y, deck + 0.045), (0 * y + 0.07, deck + 0.045), (0 * y + 0.27, deck + 0.038),
            (0.5 * side, deck + 0.025), (side - 0.36, np.maximum(wing, deck + 0.015)),
            (side - 0.13, wing), (side - 0.025, shoulder),
            (side, band_high), (side, band_low), (side, low + 0.045), (side - 0.03, low),
        ]  # fmt: skip
        middle, stripe, band = (self.trim if on else PAINT for on in (*style.stripes, style.side_band))
        colours = np.array([middle, stripe, PAINT, PAINT, PAINT, PAINT, PAINT, band, PAINT, PLASTIC])
        grid = np.stack([np.stack([x, y, z], axis=-1) for x, z in section], axis=1)
        if rough:
            grid, colours = grid[:, [0, 5, 7, 10]], colours[[2, 2, 2]]
        within = (y[:-1] > self.cabin_y[0] - 0.01) & (y[1:] < self.cabin_y[3] + 0.01) & (not rough)
        opening = within[:, None] & (grid[:-1, 1:, 0] < style.cabin_width[0] * self.width - 0.03)
        ends = [
            sheet(np.stack([grid[row] * (0, 1, 1), grid[row]])[::direction], PAINT)
            for row, direction in ((0, 1), (-1, -1))
        ]
        return merge([sheet(grid, colours, ~opening), *ends]).mirrored()

    def cabin_frame(self) -> tuple[Array, Array]:
        """Right-hand corners, tail first: four along the waist and four along the top."""
        y, (waist, roof) = self.cabin_y, self.style.cabin_width
        lower = np.column_stack(
            [waist * np.minimum(self.side(y), self.width) * (0.95, 1, 1, 0.95), y, self.deck(y) - 0.015]
        )
        upper = np.column_stack([np.full(4, roof * self.width), y, np.full(4, self.height - 0.04)])
        upper[[0, 3]] = lower[[0, 3]]
        return lower, upper

    def _cabin(self, rough: bool = False) -> Mesh:
        lower, upper = self.cabin_frame()
        across = np.stack([upper * (-1, 1, 1), upper], axis=1)
        if rough:
            top = sheet(across, np.array([GLASS, self.trim if self.style.trim_roof else PAINT, GLASS])[:, None])
            return merge([top, sheet(np.stack([upper, lower], axis=1), GLASS).mirrored()])
        roof_colours = [
            self.trim if on or self.style.trim_roof else PAINT for on in (*self.style.stripes, False, False)
        ]
        x, crown = np.array([0, 0.07, 0.27, upper[1, 0] - 0.08, upper[1, 0]]), np.array([0.04, 0.04, 0.036, 0.028, 0])
        rows = np.array([upper[1, 1], upper[1, 1] + 0.12, upper[2, 1] - 0.12, upper[2, 1]])[:, None]
        roof = np.stack(np.broadcast_arrays(x, rows, upper[1, 2] + crown * np.array([0, 1, 1, 0])[:, None]), axis=-1)
        pillar_low, pillar_high = mix(lower[1], lower[2], 0.36), mix(upper[1], upper[2], 0.36)
        closed_tail = self.kind == "racer"
        sides = [
            _window([pillar_low, lower[3], upper[2], pillar_high], 0.11),
            _window(
                [lower[0], pillar_low, pillar_high, upper[1]], 0.2 if self.kind == "hatchback" else 0.3, closed_tail
            ),
            sheet(roof, np.array(roof_colours)),
        ]
        screen = _window([across[3, 1], across[3, 0], across[2, 0], across[2, 1]], 0.09)
        rear = _window([across[0, 0], across[0, 1], across[1, 1], across[1, 0]], 0.2, closed_tail)
        mirror = box(
            (0.2, 0.09, 0.11),
            lower[3] + (0.16, -0.3, 0.07 + 0.12 * closed_tail),
            self.trim if closed_tail else PAINT,
            0.85,
        )
        return merge([merge([*sides, mirror]).mirrored(), screen, rear])

    def _face(self) -> Mesh:
        nose, top, half = self.end, float(self.deck(self.end)), float(self.side(self.end))
        if self.kind == "racer":
            lamp = (
                box((0.24, 0.2, 0.1), (0, 0, 0), HEADLAMP)
                .turned(-0.7, "x")
                .moved(half - 0.08, nose - 0.42, 0.5 * self.height - 0.04)
            )
            return merge([lamp.mirrored(), box((2 * self.width - 0.1, 0.5, 0.03), (0, nose - 0.16, 0.08), PLASTIC)])
        parts = [
            box((2 * half + 0.06, 0.2, 0.1), (0, nose - 0.06, self.style.sill + 0.03), PLASTIC),
            box((1.0 * half, 0.06, 0.15), (0, nose - 0.015, top - 0.2), PLASTIC),
        ]
        if self.kind == "muscle":
            parts.append(box((2 * half - 0.14, 0.05, 0.24), (0, nose - 0.015, top - 0.28), PLASTIC))
            parts += [_round_lamp(0.08).moved(x * half, nose, top - 0.16).mirrored() for x in (0.56, 0.79)]
        else:
            parts.append(box((0.3, 0.14, 0.12), (half - 0.17, nose - 0.05, top - 0.12), HEADLAMP).mirrored())
        if self.kind == "rally":
            parts += [_round_lamp(0.1).moved(x, nose + 0.03, top + 0.03).mirrored() for x in (0.12, 0.35)]
        return merge(parts)

    def _tail(self) -> Mesh:
        tail, top, half, sill = -self.end, float(self.deck(-self.end)), float(self.side(-self.end)), self.style.sill
        pipe = lathe([(0.055, 0), (0.055, 0.2), (0.04, 0.2), (0, 0.19)], 6, [ALLOY, ALLOY, RUBBER]).turned(pi / 2, "x")
        return merge([
            box((2 * half + 0.05, 0.22, 0.15), (0, tail + 0.07, sill + 0.03), PLASTIC),
            box((2 * half - 0.12, 0.04, 0.17), (0, tail + 0.012, top - 0.205), PLASTIC),
            box((0.42, 0.04, 0.1), (0, tail - 0.005, top - 0.17), rgb("#f3efe2")),
            pipe.moved(0.55 * half, tail + 0.1, sill + 0.07).mirrored(),
        ])  # fmt: skip

    def _tail_lamps(self) -> Mesh:
        top, half = float(self.deck(-self.end)), float(self.side(-self.end))
        count, width, height = {"muscle": (3, 0.14, 0.12), "racer": (1, 0.5, 0.06)}.get(self.kind, (1, 0.36, 0.12))
        places = [(half - 0.09 - (width + 0.03) * index - 0.5 * width, -self.end, top - 0.18) for index in range(count)]
        return box((width, 0.05, height), (0, 0, 0), TAIL_LAMP).copies(np.array(places)).mirrored()

    def _extras(self) -> Mesh:
        parts, axle = [], 0.5 * self.settings.wheelbase
        if self.style.wing:
            height, span = self.style.wing[0] * self.height, self.style.wing[1] * self.width
            y = 0.24 - self.end
            parts += [
                box((2 * span, 0.36, 0.035), (0, 0, 0), self.trim).turned(-0.16, "x").moved(0, y, height),
                box((0.03, 0.44, 0.2), (span, y, height - 0.1), PAINT).mirrored(),
                beam(
                    (0.5 * span, y + 0.14, float(self.deck(y)) - 0.03), (0.5 * span, y, height), 0.05, PLASTIC
                ).mirrored(),
            ]
        if self.kind == "hatchback":
            parts.append(
                box((1.36 * self.width, 0.26, 0.04), (0, self.cabin_y[1] - 0.08, self.height - 0.05), self.trim)
            )
        if self.kind in ("rally", "muscle"):
            y = self.cabin_y[3] + 0.36 * (self.end - self.cabin_y[3])
            parts.append(box((0.5, 0.55, 0.1), (0, y, float(self.deck(y))), PLASTIC, 0.8))
        if self.kind == "rally":
            behind = self.settings.wheel_radius + 0.12
            parts += [
                box((0.28, 0.02, 0.26), (0.5 * self.settings.track, y - behind, 0.09), self.trim).mirrored()
                for y in (-axle, axle)
            ]
        if self.kind == "racer":
            deck = float(self.deck(-0.8 * self.end))
            fin = [(0, self.cabin_y[1], self.height), (0, 0.3 - self.end, self.height), (0, 0.3 - self.end, deck)]
            parts.append(polygon(fin, self.trim).two_sided())
        if self.style.side_band:
            roundel = lathe([(0.17, 0), (0.17, 0.03), (0, 0.03)], 12, rgb("#f6f3ec")).turned(pi / 2, "y")
            parts.append(roundel.moved(float(self.side(0.0)) - 0.015, 0, 0.36 * self.height).mirrored())
        return merge(parts)

    def _wheel(self) -> Mesh:
        radius, half = self.settings.wheel_radius, 0.5 * TYRE_WIDTH
        rim = {"rally": rgb("#f2c84b", -0.5), "racer": rgb("#565b69", -0.6)}.get(self.kind, ALLOY)
        profile = [
            (0, -half),
            (radius, -half),
            (radius, half - 0.04),
            (0.7 * radius, half + 0.01),
            (0.62 * radius, half),
            (0.2 * radius, half - 0.02),
            (0, half + 0.01),
        ]
        wheel = lathe(profile, 15, [RUBBER, RUBBER, shade(RUBBER, 1.35), rim, rim, rim])
        centres = wheel.centres()
        out = np.hypot(centres[:, 0], centres[:, 1]) / radius
        sector = np.round(np.arctan2(centres[:, 1], centres[:, 0]) / (2 * pi / 15))
        wheel.colours[(out > 0.2) & (out < 0.6) & (centres[:, 2] > 0) & (sector % 3 == 0)] = RUBBER
        return wheel.turned(pi / 2, "y")


def _window(corners: list[Array], border: float, blind: bool = False) -> Mesh:
    """A painted frame round a pane. Corners are anticlockwise from outside."""
    outer = np.array([*corners, corners[0]])
    inner = mix(outer, outer[:4].mean(axis=0), border)
    return merge([sheet([outer, inner], PAINT), polygon(inner[:4], PAINT if blind else GLASS)])


def _round_lamp(radius: float) -> Mesh:
    return lathe([(0, -0.08), (radius, -0.03), (radius, 0.03), (0, 0.04)], 8, [PLASTIC, PLASTIC, HEADLAMP]).turned(
        -pi / 2, "x"
    )
