"""What is bolted to a car's body: lamps, bumpers, wings and wheels."""

from math import pi

import numpy as np

from models.geometry.material import Material
from models.geometry.mesh import Mesh, beam, box, lathe, merge, polygon, rgb, shade

from .shape import ALLOY, HEADLAMP, PAINT, PLASTIC, RUBBER, TAIL_LAMP, CarShape

TYRE_WIDTH = 0.27  # m


def face(car: CarShape) -> Mesh:
    nose, top, half = car.end, float(car.deck(car.end)), float(car.side(car.end))
    if car.kind == "racer":
        lamp = (
            box((0.24, 0.2, 0.1), (0, 0, 0), HEADLAMP)
            .turned(-0.7, "x")
            .moved(half - 0.08, nose - 0.42, 0.5 * car.height - 0.04)
        )
        return merge([lamp.mirrored(), box((2 * car.width - 0.1, 0.5, 0.03), (0, nose - 0.16, 0.08), PLASTIC)])
    parts = [
        box((2 * half + 0.06, 0.2, 0.1), (0, nose - 0.06, car.style.sill + 0.03), PLASTIC),
        box((1.0 * half, 0.06, 0.15), (0, nose - 0.015, top - 0.2), PLASTIC),
    ]
    if car.kind == "muscle":
        parts.append(box((2 * half - 0.14, 0.05, 0.24), (0, nose - 0.015, top - 0.28), PLASTIC))
        parts += [_round_lamp(0.08).moved(x * half, nose, top - 0.16).mirrored() for x in (0.56, 0.79)]
    else:
        parts.append(box((0.3, 0.14, 0.12), (half - 0.17, nose - 0.05, top - 0.12), HEADLAMP).mirrored())
    if car.kind == "rally":
        parts += [_round_lamp(0.1).moved(x, nose + 0.03, top + 0.03).mirrored() for x in (0.12, 0.35)]
    return merge(parts)


def tail(car: CarShape) -> Mesh:
    end, top, half, sill = -car.end, float(car.deck(-car.end)), float(car.side(-car.end)), car.style.sill
    pipe = lathe([(0.055, 0), (0.055, 0.2), (0.04, 0.2), (0, 0.19)], 6, [ALLOY, ALLOY, RUBBER]).turned(pi / 2, "x")
    return merge([
        box((2 * half + 0.05, 0.22, 0.15), (0, end + 0.07, sill + 0.03), PLASTIC),
        box((2 * half - 0.12, 0.04, 0.17), (0, end + 0.012, top - 0.205), PLASTIC),
        box((0.42, 0.04, 0.1), (0, end - 0.005, top - 0.17), rgb("#f3efe2")),
        pipe.moved(0.55 * half, end + 0.1, sill + 0.07).mirrored(),
    ])  # fmt: skip


def tail_lamps(car: CarShape) -> Mesh:
    top, half = float(car.deck(-car.end)), float(car.side(-car.end))
    count, width, height = {"muscle": (3, 0.14, 0.12), "racer": (1, 0.5, 0.06)}.get(car.kind, (1, 0.36, 0.12))
    places = [(half - 0.09 - (width + 0.03) * index - 0.5 * width, -car.end, top - 0.18) for index in range(count)]
    return box((width, 0.05, height), (0, 0, 0), TAIL_LAMP).copies(np.array(places)).mirrored()


def extras(car: CarShape) -> Mesh:
    parts, axle = [], 0.5 * car.settings.wheelbase
    if car.style.wing:
        height, span = car.style.wing[0] * car.height, car.style.wing[1] * car.width
        y = 0.24 - car.end
        parts += [
            box((2 * span, 0.36, 0.035), (0, 0, 0), car.trim).turned(-0.16, "x").moved(0, y, height),
            box((0.03, 0.44, 0.2), (span, y, height - 0.1), PAINT).mirrored(),
            beam((0.5 * span, y + 0.14, float(car.deck(y)) - 0.03), (0.5 * span, y, height), 0.05, PLASTIC).mirrored(),
        ]
    if car.kind == "hatchback":
        parts.append(box((1.36 * car.width, 0.26, 0.04), (0, car.cabin_y[1] - 0.08, car.height - 0.05), car.trim))
    if car.kind in ("rally", "muscle"):
        y = car.cabin_y[3] + 0.36 * (car.end - car.cabin_y[3])
        scoop = box((0.5, 0.55, 0.09), (0, y, float(car.deck(y))), car.trim, 0.7)
        scoop.colours[scoop.normals()[:, 1] > 0.5] = RUBBER
        parts.append(scoop)
    if car.kind == "rally":
        behind = car.settings.wheel_radius + 0.12
        parts += [
            box((0.28, 0.02, 0.26), (0.5 * car.settings.track, y - behind, 0.09), car.trim).mirrored()
            for y in (-axle, axle)
        ]
    if car.kind == "racer":
        deck = float(car.deck(-0.8 * car.end))
        fin = [(0, car.cabin_y[1], car.height), (0, 0.3 - car.end, car.height), (0, 0.3 - car.end, deck)]
        parts.append(polygon(fin, car.trim).two_sided())
    if car.style.side_band:
        roundel = lathe([(0.17, 0), (0.17, 0.03), (0, 0.03)], 12, rgb("#f6f3ec")).turned(pi / 2, "y")
        parts.append(roundel.moved(float(car.side(0.0)) - 0.015, 0, 0.36 * car.height).mirrored())
    return merge(parts)


def wheel(car: CarShape) -> Mesh:
    radius, half = car.settings.wheel_radius, 0.5 * TYRE_WIDTH
    rim = {"rally": rgb("#f2c84b", Material.METAL), "racer": rgb("#565b69", Material.METAL)}.get(car.kind, ALLOY)
    profile = [
        (0, -half),
        (radius, -half),
        (radius, half - 0.04),
        (0.7 * radius, half + 0.01),
        (0.62 * radius, half),
        (0.2 * radius, half - 0.02),
        (0, half + 0.01),
    ]
    mesh = lathe(profile, 15, [RUBBER, RUBBER, shade(RUBBER, 1.35), rim, rim, rim])
    centres = mesh.centres()
    out = np.hypot(centres[:, 0], centres[:, 1]) / radius
    sector = np.round(np.arctan2(centres[:, 1], centres[:, 0]) / (2 * pi / 15))
    mesh.colours[(out > 0.2) & (out < 0.6) & (centres[:, 2] > 0) & (sector % 3 == 0)] = RUBBER
    return mesh.turned(pi / 2, "y")


def plain_wheels(car: CarShape, sides: int) -> Mesh:
    radius, axle = car.settings.wheel_radius, 0.5 * car.settings.wheelbase
    tread = lathe([(radius, -0.14), (radius, 0.17)], sides, RUBBER)
    angle = (np.arange(sides) + 0.5) * 2 * pi / sides
    side = polygon(np.column_stack([radius * np.cos(angle), radius * np.sin(angle), 0 * angle + 0.17]), RUBBER)
    hub = Mesh(side.triangles, side.colours * 0 + shade(ALLOY, 0.75)).scaled(0.62, 0.62, 1.06)
    one = merge([tread, side, *[hub] * (sides > 4)]).turned(pi / sides).turned(pi / 2, "y")
    return one.copies(np.array([(0.5 * car.settings.track, y, radius) for y in (-axle, axle)])).mirrored()


def _round_lamp(radius: float) -> Mesh:
    profile = [(0, -0.08), (radius, -0.03), (radius, 0.03), (0, 0.04)]
    return lathe(profile, 8, [PLASTIC, PLASTIC, HEADLAMP]).turned(-pi / 2, "x")
