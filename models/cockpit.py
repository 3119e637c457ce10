"""The view from the driver's seat, in the frame of `car_body`."""

from math import pi
from typing import NamedTuple

import numpy as np

from .car_body import PAINT, PLASTIC, Coachwork
from .mesh import Mesh, beam, box, lathe, merge, polygon, rgb, shade, sheet

LINING, DASH = rgb("#4a4d5a", 0.35), rgb("#30323c", 0.25)
WHEEL_RADIUS = 0.17  # m


class Cockpit(NamedTuple):
    interior: Mesh
    wheel: Mesh  # about the origin, turning round Y
    wheel_at: tuple[float, float, float]
    eye: tuple[float, float, float]
    bonnet_eye: tuple[float, float, float]


def build_cockpit(car: Coachwork) -> Cockpit:
    lower, upper = car.cabin_frame()
    seat_x = 0.0 if car.kind == "racer" else -0.4 * car.width
    scuttle, waist = float(lower[3, 1]), float(lower[3, 2]) + 0.06
    eye = (seat_x, float(upper[2, 1]) - 0.52, waist + 0.56 * (car.height - waist))
    edge, half = eye[1] + 0.72, float(lower[2, 0])

    profile = [
        (edge - 0.1, 0.2),
        (edge - 0.02, waist - 0.16),
        (edge, waist - 0.03),
        (edge + 0.1, waist),
        (scuttle + 0.03, waist),
    ]
    dash = sheet([[(-half, y, z), (half, y, z)] for y, z in profile], shade(DASH, [0.7, 1.25, 1.1, 1.0])[:, None])
    doors = sheet(
        np.stack([lower * (1, 1, 0) + (0, 0, 0.2), lower + np.array([0, 0, 0.04])], axis=1), LINING
    ).mirrored()
    frame = [
        beam(lower[3], upper[2], 0.06, LINING),
        beam(upper[2], upper[1], 0.06, LINING),
        beam(upper[1], lower[0], 0.08, LINING),
    ]
    roof = polygon([upper[1], upper[1] * (-1, 1, 1), upper[2] * (-1, 1, 1), upper[2]], LINING)
    dial = lathe([(0.052, 0), (0.044, 0.002), (0, 0.002)], 12, [rgb("#ffb627", 1.0), rgb("#14161d", 1.0)]).turned(
        pi / 2, "x"
    )
    binnacle = merge(
        [box((0.34, 0.2, 0.15), (0, 0.1, -0.09), DASH, 0.85), dial.moved(0.065, -0.004, -0.015).mirrored()]
    )
    interior = merge([dash, doors, merge(frame).mirrored(), roof, binnacle.moved(seat_x, edge - 0.04, waist - 0.03)])

    tube = np.linspace(-pi, pi, 6)
    rim = lathe(
        list(zip(WHEEL_RADIUS + 0.016 * np.cos(tube), 0.016 * np.sin(tube), strict=True)), 20, shade(LINING, 0.55)
    )
    rim.colours[rim.centres()[:, 1] > 0.985 * WHEEL_RADIUS * np.cos(pi / 10)] = rgb("#ffb627", 0.6)
    spokes = [
        beam((0, 0, -0.01), (x * WHEEL_RADIUS, y * WHEEL_RADIUS, 0), 0.026, LINING)
        for x, y in ((1, 0), (-1, 0), (0, -1))
    ]
    hub = lathe([(0.05, -0.02), (0.045, 0.02), (0.02, 0.022), (0, 0.022)], 10, [PLASTIC, PLASTIC, PAINT])
    wheel = merge([rim, *spokes, hub]).turned(pi / 2, "x")
    return Cockpit(interior, wheel, (seat_x, edge - 0.17, waist - 0.12), eye, (0.0, scuttle - 0.05, waist + 0.3))
