"""The view from the driver's seat, in the frame of `car_shape`."""

from math import pi
from typing import NamedTuple

import numpy as np

from models.geometry.material import Material
from models.geometry.mesh import Mesh, beam, box, lathe, merge, polygon, rgb, shade, sheet

from .shape import PAINT, PLASTIC, CarShape

LINING, DASH, GRIP = rgb("#343846", Material.CABIN), rgb("#474b5c", Material.CABIN), rgb("#1d1f28", Material.CABIN)
ACCENT = rgb("#ffb627", Material.CABIN)
WHEEL_RADIUS = 0.15  # m
HEADROOM = 0.07  # m that the roof is raised from inside: a true one leaves a slit to drive through


class Cockpit(NamedTuple):
    interior: Mesh
    wheel: Mesh  # about the origin, turning round Y
    wheel_at: tuple[float, float, float]
    eye: tuple[float, float, float]
    bonnet_eye: tuple[float, float, float]


def build_cockpit(car: CarShape) -> Cockpit:
    lower, upper = car.cabin_frame()
    upper[1:3] += (0.05, 0.0, HEADROOM)
    seat_x = 0.0 if car.kind == "racer" else -0.36 * car.width
    scuttle, waist = float(lower[3, 1]), float(lower[3, 2]) + 0.06
    eye = (seat_x, float(upper[2, 1]) - 0.42, waist + 0.66 * (car.height - waist))
    edge, half, level = eye[1] + 0.76, float(lower[2, 0]), eye[2] - 0.235

    profile = [
        (edge - 0.1, 0.2),
        (edge - 0.03, level - 0.07),
        (edge - 0.025, level - 0.05),
        (edge, level),
        (scuttle + 0.04, waist),
    ]
    bands = np.array([shade(DASH, 0.6), PAINT, shade(DASH, 0.8), DASH])[:, None]
    dash = sheet([[(-half, y, z), (half, y, z)] for y, z in profile], bands)
    ledge = np.column_stack([lower[:, :2], np.maximum(level, lower[:, 2] + 0.08)])
    section = [
        ledge * (1, 1, 0) + (-0.22, 0, 0.2),
        ledge - (0.22, 0, 0.03),
        ledge - (0.17, 0, 0),
        ledge + np.array([0.04, 0, 0]),
    ]
    doors = sheet(np.stack(section, axis=1), DASH).two_sided().mirrored()
    frame = [beam(lower[start], upper[end], 0.04, LINING) for start, end in ((3, 2), (0, 1))]
    roof = polygon([upper[1], upper[1] * (-1, 1, 1), upper[2] * (-1, 1, 1), upper[2]], LINING)
    vents = box((0.13, 0.04, 0.028), (0, 0, 0), GRIP).copies(
        np.array([(x, edge - 0.015, level - 0.04) for x in (0.3, 0.46)])
    )
    binnacle = box((0.26, 0.16, 0.085), (0, edge, level - 0.05), GRIP, 0.8)
    interior = merge([dash, doors, merge(frame).mirrored(), roof, merge([vents, binnacle]).moved(seat_x)])

    tube = np.linspace(-pi, pi, 6)
    grip = list(zip(WHEEL_RADIUS + 0.014 * np.cos(tube), 0.014 * np.sin(tube), strict=True))
    rim = lathe(grip, 26, rgb("#c9ccd6", Material.CABIN))
    x, y, _ = rim.centres().T
    rim.colours[(np.abs(x) < 0.016) & (y > 0)] = ACCENT
    rim.colours[np.abs(y) < 0.62 * WHEEL_RADIUS] = GRIP
    spokes = [
        beam((0, 0, -0.01), (x * WHEEL_RADIUS, y * WHEEL_RADIUS, 0), 0.024, DASH) for x, y in ((1, 0), (-1, 0), (0, -1))
    ]
    hub = lathe([(0.045, -0.02), (0.04, 0.02), (0.02, 0.022), (0, 0.022)], 10, [PLASTIC, PLASTIC, PAINT])
    wheel = merge([rim, *spokes, hub]).turned(pi / 2, "x")
    return Cockpit(interior, wheel, (seat_x, eye[1] + 0.6, eye[2] - 0.27), eye, (0.0, scuttle - 0.25, waist + 0.27))
