"""What is bolted to a car's body: lamps, bumpers, wings and wheels."""

from math import pi

import numpy as np

from models.geometry.material import Material
from models.geometry.mesh import EMPTY, Mesh, beam, box, lathe, merge, polygon, rgb, shade

from .shape import ALLOY, HEADLAMP, PAINT, PLASTIC, RUBBER, TAIL_LAMP, TYRE_WIDTH, CarShape

SPOKES = 5


def front_bumper(car: CarShape) -> Mesh:
    """A racer has a splitter in its place."""
    nose = car.end + 0.02
    if car.kind == "racer":
        return box((2 * car.width - 0.1, 0.5, 0.03), (0, nose - 0.16, 0.08), PLASTIC)
    return box((2 * float(car.side(car.end)) + 0.06, 0.2, 0.1), (0, nose - 0.06, car.style.sill + 0.03), PLASTIC)


def rear_bumper(car: CarShape) -> Mesh:
    end = -car.end - 0.02
    low = float(car.underside(np.array(end)))
    return box((2 * float(car.side(-car.end)) + 0.02, 0.16, 0.075), (0, end + 0.05, low - 0.01), PLASTIC)


def rear_wing(car: CarShape) -> Mesh:
    """A wing or a spoiler. It is empty for a style that has neither."""
    if car.style.wing:
        height, span = car.style.wing[0] * car.height, car.style.wing[1] * car.width
        y = 0.24 - car.end
        return merge([
            box((2 * span, 0.36, 0.035), (0, 0, 0), car.trim).turned(-0.16, "x").moved(0, y, height),
            box((0.03, 0.44, 0.2), (span, y, height - 0.1), PAINT).mirrored(),
            beam((0.5 * span, y + 0.14, float(car.deck(y)) - 0.03), (0.5 * span, y, height), 0.05, PLASTIC).mirrored(),
        ])  # fmt: skip
    if car.kind == "hatchback":
        return box((1.36 * car.width, 0.26, 0.04), (0, car.cabin_y[1] - 0.08, car.height - 0.05), car.trim)
    if car.kind == "sports":
        y = 0.12 - car.end
        return box((1.5 * car.width, 0.2, 0.05), (0, y, float(car.deck(y)) + 0.03), car.trim)
    return EMPTY


def front_end(car: CarShape) -> Mesh:
    """The front bumper, the grille and the headlamps."""
    nose = car.end + 0.02
    top = float(car.deck(car.end))
    half = float(car.side(car.end))
    if car.kind == "racer":
        y = nose - 0.3
        lamp = box((0.2, 0.26, 0.05), (0, 0, 0), HEADLAMP, 0.8).turned(-0.62, "x")
        lamp = lamp.moved(float(car.side(y)) - 0.2, y, float(car.wing(np.array(y))) - 0.025)
        return merge([lamp.mirrored(), front_bumper(car)])
    parts = [front_bumper(car), box((1.0 * half, 0.06, 0.15), (0, nose - 0.015, top - 0.2), PLASTIC)]
    if car.style.caged:
        return merge([*parts, _round_lamp(0.08).moved(0.7 * half, nose - 0.08, top + 0.09).mirrored()])
    if car.kind in ("muscle", "pickup"):
        parts.append(box((2 * half - 0.14, 0.05, 0.24), (0, nose - 0.015, top - 0.28), PLASTIC))
        parts += [_round_lamp(0.08).moved(x * half, nose, top - 0.16).mirrored() for x in (0.56, 0.79)]
    else:
        parts.append(box((0.3, 0.14, 0.12), (half - 0.17, nose - 0.05, top - 0.12), HEADLAMP).mirrored())
    if car.kind == "rally":
        parts += [_round_lamp(0.1).moved(x, nose + 0.03, top + 0.03).mirrored() for x in (0.12, 0.35)]
    return merge(parts)


def tail(car: CarShape) -> Mesh:
    """The diffuser, the rear bumper, the number plate and the exhausts."""
    end = -car.end - 0.02
    top = float(car.deck(-car.end))
    half = float(car.side(-car.end))
    low = float(car.underside(np.array(end)))
    inner = car.wheel_x - 0.5 * TYRE_WIDTH - 0.14
    pipe = lathe([(0.055, 0), (0.055, 0.2), (0.04, 0.2), (0, 0.19)], 8, [ALLOY, ALLOY, RUBBER]).turned(pi / 2, "x")
    overhang = car.end - 0.5 * car.settings.wheelbase
    return merge([
        box((2 * inner, overhang, 0.19), (0, end + 0.05 + 0.5 * overhang, low - 0.17), PLASTIC, 1.08),
        rear_bumper(car),
        box((2 * half - 0.16, 0.04, 0.14), (0, end + 0.012, top - 0.175), PLASTIC),
        box((0.38, 0.04, 0.09), (0, end - 0.005, top - 0.15), rgb("#f3efe2")),
        pipe.moved(0.7 * inner, end + 0.17, low - 0.08).mirrored(),
    ])  # fmt: skip


def tail_lamps(car: CarShape) -> Mesh:
    top = float(car.deck(-car.end))
    half = float(car.side(-car.end))
    single_lamp = (1, 0.1 if car.style.caged else 0.32, 0.1)
    by_kind = {"muscle": (3, 0.13, 0.1), "racer": (1, 0.48, 0.05), "sports": (2, 0.12, 0.1)}
    count, width, height = by_kind.get(car.kind, single_lamp)
    places = [
        (half - 0.1 - (width + 0.03) * index - 0.5 * width, -car.end - 0.02, top - 0.155) for index in range(count)
    ]
    return box((width, 0.05, height), (0, 0, 0), TAIL_LAMP).copies(np.array(places)).mirrored()


def extras(car: CarShape) -> Mesh:
    """The parts that only some styles have, such as wings, scoops and mud flaps."""
    parts = [rear_wing(car)]
    axle = 0.5 * car.settings.wheelbase
    if car.kind in ("rally", "muscle"):
        y = car.cabin_y[3] + 0.36 * (car.end - car.cabin_y[3])
        scoop = box((0.5, 0.55, 0.09), (0, y, float(car.deck(y))), car.trim, 0.7)
        scoop.colours[scoop.normals()[:, 1] > 0.5] = RUBBER
        parts.append(scoop)
    if car.kind == "rally":
        behind = car.settings.wheel_radius + 0.12
        parts.append(box((0.28, 0.02, 0.26), (car.wheel_x, axle - behind, 0.09), car.trim).mirrored())
    if car.kind == "racer":
        deck = float(car.deck(-0.8 * car.end))
        fin = [(0, car.cabin_y[1], car.height), (0, 0.3 - car.end, car.height), (0, 0.3 - car.end, deck)]
        parts.append(polygon(fin, car.trim).two_sided())
    if car.kind == "pickup":
        parts.append(_load_bed(car))
    if car.kind == "sports":
        intake = box((0.05, 0.4, 0.2), (float(car.side(-0.45)) - 0.01, -0.45, 0.36 * car.height), RUBBER, 0.7)
        parts.append(intake.mirrored())
    if car.style.caged:
        y = -0.68 * car.end
        parts.append(box((0.46, 0.42, 0.17), (0, y, float(car.deck(y))), ALLOY, 0.85))  # the engine
    if car.style.side_band:
        roundel = lathe([(0.17, 0), (0.17, 0.03), (0, 0.03)], 12, rgb("#f6f3ec")).turned(pi / 2, "y")
        parts.append(roundel.moved(float(car.side(0.0)) - 0.015, 0, 0.36 * car.height).mirrored())
    return merge(parts)


def _load_bed(car: CarShape) -> Mesh:
    """A pickup's load bed, with a spare wheel in it and a bar of lamps over it."""
    front = float(car.cabin_y[0]) - 0.12
    deck = float(car.deck(-0.6 * car.end))
    length = front + car.end - 0.1
    half = float(car.side(-0.6 * car.end)) - 0.1
    middle = front - 0.5 * length
    top = car.height + 0.02
    hoop = [((half - 0.08, front, deck), (0.7 * half, front, top)), ((0.7 * half, front, top), (0, front, top))]
    hoop.append(((0.7 * half, front, top), (half - 0.08, middle, deck)))
    side = [
        box((0.1, length, 0.17), (half - 0.03, middle, deck - 0.03), PAINT),
        *(beam(*bar, 0.07, ALLOY) for bar in hoop),
    ]
    spare = lathe([(0.38, 0), (0.38, 0.2), (0.22, 0.22), (0, 0.14)], 12, [RUBBER, RUBBER, ALLOY])
    return merge([
        merge([*side, _round_lamp(0.08).moved(0.4 * half, front, top + 0.1)]).mirrored(),
        box((2 * half, 0.08, 0.17), (0, front - length, deck - 0.03), PAINT),
        box((2 * half - 0.1, length, 0.06), (0, middle, deck), RUBBER),
        spare.moved(0, middle, deck + 0.05),
    ])  # fmt: skip


def wishbones(car: CarShape) -> Mesh:
    """The suspension arms that open wheels hang from."""
    hub = car.settings.wheel_radius
    axle = 0.5 * car.settings.wheelbase
    arms = [((0.2, y + spread, hub + 0.08), (car.wheel_x, y, hub)) for y in (-axle, axle) for spread in (-0.25, 0.25)]
    return merge(beam(*arm, 0.05, PLASTIC) for arm in arms).mirrored()


def wheel(car: CarShape, sides: int) -> Mesh:
    """`sides` must be a multiple of SPOKES."""
    radius = car.settings.wheel_radius
    half = 0.5 * TYRE_WIDTH
    rim = {"rally": rgb("#f2c84b", Material.METAL), "racer": rgb("#565b69", Material.METAL)}.get(car.kind, ALLOY)
    tread, groove = shade(RUBBER, 1.6), shade(RUBBER, 0.75)
    bands = [  # where each band ends, as a share of the radius and m across the tyre, and its colour
        (0.0, -half, RUBBER), (0.92, -half, RUBBER), (1.0, 0.04 - half, RUBBER), (1.0, -0.015, tread),
        (1.0, 0.015, groove), (1.0, half - 0.045, tread), (0.93, half - 0.01, RUBBER), (0.7, half, RUBBER),
        (0.63, half - 0.005, rim), (0.2, half - 0.035, rim), (0.0, half - 0.01, rim),
    ]  # fmt: skip
    if sides < 20:
        bands = [bands[index] for index in (0, 2, 5, 7, 8, 9, 10)]
    mesh = lathe([(share * radius, x) for share, x, _ in bands], sides, [colour for _, _, colour in bands[1:]])
    centres = mesh.centres()
    out = np.hypot(centres[:, 0], centres[:, 1]) / radius
    sector = np.round(np.arctan2(centres[:, 1], centres[:, 0]) / (2 * pi / sides)) % (sides // SPOKES)
    between_spokes = (out > 0.2) & (out < 0.62) & (centres[:, 2] > 0) & (sector < sides // 8)
    mesh.colours[between_spokes] = shade(RUBBER, 0.5)
    return mesh.turned(pi / 2, "y")


def plain_wheels(car: CarShape, sides: int) -> Mesh:
    """All four wheels, for the lower levels of detail."""
    radius = car.settings.wheel_radius
    axle = 0.5 * car.settings.wheelbase
    tread = lathe([(radius, -0.17), (radius, 0.17)], sides, shade(RUBBER, 1.3))
    angle = (np.arange(sides) + 0.5) * 2 * pi / sides
    side = polygon(np.column_stack([radius * np.cos(angle), radius * np.sin(angle), 0 * angle + 0.17]), RUBBER)
    parts = [tread, side]
    if sides > 4:
        hub = Mesh(side.triangles, side.colours * 0 + shade(ALLOY, 0.75)).scaled(0.62, 0.62, 1.06)
        parts.append(hub)
    one = merge(parts).turned(pi / sides).turned(pi / 2, "y")
    return one.copies(np.array([(car.wheel_x, y, radius) for y in (-axle, axle)])).mirrored()


def _round_lamp(radius: float) -> Mesh:
    profile = [(0, -0.08), (radius, -0.03), (radius, 0.03), (0, 0.04)]
    return lathe(profile, 8, [PLASTIC, PLASTIC, HEADLAMP]).turned(-pi / 2, "x")
