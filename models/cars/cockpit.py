"""The view from the driver's seat, in the frame of a `CarShape`."""

from math import pi
from typing import NamedTuple

import numpy as np

from models.geometry.material import Material
from models.geometry.mesh import Mesh, beam, box, lathe, merge, polygon, rgb, shade, sheet

from .shape import PAINT, PLASTIC, CarShape

LINING = rgb("#343846", Material.CABIN)
DASH = rgb("#474b5c", Material.CABIN)
GRIP = rgb("#1d1f28", Material.CABIN)
ACCENT = rgb("#ffb627", Material.CABIN)
GLOVE = rgb("#e9e6de", Material.CABIN)
SUIT = rgb("#262b3d", Material.CABIN)
DIAL_FACE = rgb("#10131c", Material.TUNNEL)
DIAL_MARKS = rgb("#dfe6f2", Material.TUNNEL)
DIAL_RED = rgb("#ff4a36", Material.TUNNEL)

STEERING_WHEEL_RADIUS = 0.15  # m
DIAL_RADIUS = 0.046  # m
DIAL_SWEEP = 4.4  # rad
# Seen from inside, the roof is raised by this much, since at its true height it leaves only a slit to see through.
HEADROOM = 0.07  # m

CockpitPoint = tuple[float, float, float]


class Cockpit(NamedTuple):
    interior: Mesh
    wheel: Mesh  # with the driver's hands, about the origin, turning round Y
    wheel_at: CockpitPoint
    needle: Mesh  # about the origin, turning round Y; it points up at the middle of its sweep
    needles_at: tuple[CockpitPoint, CockpitPoint]  # for the revs, and the speed
    eye: CockpitPoint
    bonnet_eye: CockpitPoint


def _dial(marks: int, red_from: float) -> Mesh:
    """About the origin, facing the driver."""
    disc = lathe(
        [(1.12 * DIAL_RADIUS, -0.03), (1.12 * DIAL_RADIUS, 0.002), (DIAL_RADIUS, 0), (0, 0)],
        20,
        [GRIP, DASH, DIAL_FACE],
    )
    ticks: list[Mesh] = []
    for share in np.linspace(0.0, 1.0, 2 * marks + 1).tolist():
        inner, half = (0.66, 0.035) if len(ticks) % 2 == 0 else (0.8, 0.02)
        corners = np.array([(-half, inner, 0.02), (half, inner, 0.02), (half, 0.94, 0.02), (-half, 0.94, 0.02)])
        ticks.append(
            polygon(corners * DIAL_RADIUS, DIAL_RED if share > red_from else DIAL_MARKS).turned(
                (0.5 - share) * DIAL_SWEEP
            )
        )
    return merge([*ticks, disc]).turned(pi / 2, "x")


def _hand() -> Mesh:
    """The right hand, at two o'clock, in the frame of a steering wheel that lies flat."""
    fist = lathe([(0, -0.04), (0.024, -0.032), (0.03, 0), (0.025, 0.032), (0, 0.04)], 8, GLOVE).turned(pi / 2, "x")
    thumb = beam((-0.01, -0.01, 0.02), (-0.04, 0.012, 0.016), 0.018, GLOVE)
    wrist = beam((0.005, -0.008, 0.01), (0.018, -0.06, 0.08), 0.042, GLOVE)
    sleeve = beam((0.016, -0.052, 0.07), (-0.07, -0.3, 0.2), 0.052, SUIT)
    cuff = beam((0.016, -0.05, 0.069), (0.006, -0.078, 0.084), 0.058, PAINT)
    return merge([fist, thumb, wrist, cuff, sleeve]).moved(STEERING_WHEEL_RADIUS).turned(0.42)


def driver_eye(car: CarShape) -> CockpitPoint:
    seat_x = 0.0 if car.kind == "racer" or car.style.caged else -0.36 * car.width
    waist = _waist(car)
    return seat_x, float(car.cabin_y[2]) - 0.42, waist + 0.66 * (car.height - waist)


def _waist(car: CarShape) -> float:
    """Z of the top of the dashboard, where it meets the windscreen."""
    return float(car.cabin_frame()[0][3, 2]) + 0.06


def build_cockpit(car: CarShape) -> Cockpit:
    lower, upper = car.cabin_frame()
    upper[1:3] += (0.05, 0.0, HEADROOM)
    scuttle = float(lower[3, 1])  # Y of the foot of the windscreen
    waist = _waist(car)
    eye = driver_eye(car)
    seat_x = eye[0]
    edge = eye[1] + 0.76  # Y of the dashboard's top edge
    level = eye[2] - 0.235  # Z of that edge
    half_width = float(lower[2, 0])

    profile = [
        (edge - 0.1, 0.2),
        (edge - 0.03, level - 0.07),
        (edge - 0.025, level - 0.05),
        (edge, level),
        (scuttle + 0.04, waist),
    ]
    bands = np.array([shade(DASH, 0.6), PAINT, shade(DASH, 0.8), DASH])[:, None]
    dash = sheet([[(-half_width, y, z), (half_width, y, z)] for y, z in profile], bands)
    ledge = np.column_stack([lower[:, :2], np.maximum(level, lower[:, 2] + 0.08)])
    section = [
        ledge * (1, 1, 0) + (-0.08, 0, 0.2),
        ledge - (0.08, 0, 0.03),
        ledge - (0.05, 0, 0),
        ledge + np.array([0.04, 0, 0]),
    ]
    doors = sheet(np.stack(section, axis=1), DASH).two_sided().mirrored()
    frame = [beam(lower[start], upper[end], 0.028, LINING) for start, end in ((3, 2), (0, 1))]
    roof = polygon([upper[1], upper[1] * (-1, 1, 1), upper[2] * (-1, 1, 1), upper[2]], LINING)
    vents = box((0.13, 0.04, 0.028), (0, 0, 0), GRIP).copies(
        np.array([(x, edge - 0.015, level - 0.04) for x in (0.3, 0.46)])
    )
    binnacle = box((0.27, 0.13, 0.115), (0, edge + 0.01, level - 0.05), GRIP, 0.9)
    revs_at, speed_at = ((seat_x + x, edge - 0.07, level + 0.012) for x in (-0.056, 0.056))
    dials = [_dial(8, 0.86).moved(*revs_at), _dial(6, 1.0).moved(*speed_at)]
    needle = polygon([(-0.003, -0.003, -0.008), (0.003, -0.003, -0.008), (0, -0.003, 0.92 * DIAL_RADIUS)], DIAL_RED)
    overhead = [merge(frame).mirrored()]
    if not car.style.caged:
        overhead.append(roof)
    interior = merge([*dials, dash, doors, *overhead, merge([vents, binnacle]).moved(seat_x)])

    tube = np.linspace(-pi, pi, 6)
    grip = list(zip(STEERING_WHEEL_RADIUS + 0.014 * np.cos(tube), 0.014 * np.sin(tube), strict=True))
    rim = lathe(grip, 26, rgb("#c9ccd6", Material.CABIN))
    x, y, _ = rim.centres().T
    rim.colours[(np.abs(x) < 0.016) & (y > 0)] = ACCENT
    rim.colours[np.abs(y) < 0.62 * STEERING_WHEEL_RADIUS] = GRIP
    spokes = [
        beam((0, 0, -0.01), (x * STEERING_WHEEL_RADIUS, y * STEERING_WHEEL_RADIUS, 0), 0.024, DASH)
        for x, y in ((1, 0), (-1, 0), (0, -1))
    ]
    hub = lathe([(0.045, -0.02), (0.04, 0.02), (0.02, 0.022), (0, 0.022)], 10, [PLASTIC, PLASTIC, PAINT])
    wheel = merge([_hand().mirrored(), rim, *spokes, hub]).turned(pi / 2, "x")
    wheel_at = (seat_x, eye[1] + 0.58, eye[2] - 0.245)
    bonnet_eye = (0.0, scuttle - 0.25, waist + 0.27)
    return Cockpit(interior, wheel, wheel_at, needle, (revs_at, speed_at), eye, bonnet_eye)
