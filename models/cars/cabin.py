"""A car's roof, pillars and glass."""

import numpy as np

from models.geometry.material import Material
from models.geometry.mesh import Mesh, beam, box, lathe, merge, mix, rgb, sheet

from .shape import GLASS, PAINT, PLASTIC, CarShape

ROOF_CROWN = 0.05  # m that the roof rises from its edges to its middle
MIN_ROOF_CAGE_HEIGHT = 1.2  # m; a lower car's cage has no bars over the driver
SCREEN_BULGE = 0.09  # m that the middle of a screen stands out from its edges
HELMET_RADIUS = 0.16  # m


def helmet_centre(car: CarShape) -> tuple[float, float, float]:
    """Of the driver in a roll cage."""
    return 0.0, float(car.cabin_y[1]) + 0.32, car.height - 0.23


def _cage(car: CarShape, sides: int) -> Mesh:
    """A roll cage with the driver in it. A low car has only the hoop behind the driver."""
    lower, upper = car.cabin_frame()
    other = upper * (-1, 1, 1)
    bars = [(lower[0], upper[1]), (lower[1], upper[1]), (upper[1], other[1])]
    if car.height > MIN_ROOF_CAGE_HEIGHT:
        bars += [(upper[1], upper[2]), (upper[2], lower[3]), (upper[2], other[2])]
    _, y, head = helmet_centre(car)
    waist = float(lower[1, 2])
    angle = np.linspace(0.0, np.pi, sides // 2 + 2)
    ball = list(zip(HELMET_RADIUS * np.sin(angle), -HELMET_RADIUS * np.cos(angle), strict=True))
    helmet = lathe(ball, sides, rgb("#f6f3ec", Material.PAINT))
    centres = helmet.centres()
    visor = (centres[:, 1] > 0.06) & (np.abs(centres[:, 2]) < 0.07)
    helmet.colours[visor] = GLASS
    chin = head - 0.15
    return merge([
        merge(beam(start, end, 0.055, car.trim) for start, end in bars).mirrored(),
        helmet.moved(0.0, y, head),
        box((0.5, 0.3, chin - waist + 0.02), (0.0, y - 0.03, waist), PAINT, 0.8),
        box((0.62, 0.9, 0.08), (0.0, y + 0.22, waist), PLASTIC),
    ])  # fmt: skip


def rough_cabin(car: CarShape) -> Mesh:
    if car.style.caged:
        return _cage(car, 5)
    lower, upper = car.cabin_frame()
    roof = car.trim if car.style.trim_roof else PAINT
    top = sheet(np.stack([upper * (-1, 1, 1), upper], axis=1), np.array([GLASS, roof, GLASS])[:, None])
    return merge([top, sheet(np.stack([upper, lower], axis=1), GLASS).mirrored()])


def build_cabin(car: CarShape, fine: bool) -> Mesh:
    """One skin, whose rows are numbered from 0 at the foot of the rear glass to 3 at the foot of the screen."""
    if car.style.caged:
        return _cage(car, 12)
    style = car.style
    lower, upper = car.cabin_frame()
    middles = (0.55, 1.7, 2.5) if fine else ()
    at = np.sort([0.0, 0.14, 0.88, 1.0, 1.12, 1.36, 1.43, 1.92, 2.0, 2.09, 2.9, 3.0, *middles])
    waist, rail = (np.column_stack([np.interp(at, range(4), axis) for axis in frame.T]) for frame in (lower, upper))
    tall = np.interp(at, range(4), (0, 1, 1, 0))
    rail[:, 2] += 0.03 * np.sin(np.pi * (at % 1.0)) - 0.025 * np.isin(at, (1.0, 2.0)) - 0.015 * tall
    bow = SCREEN_BULGE * np.interp(at, range(4), (-0.6, -0.5, 0.7, 1.0))

    def over_the_top(x: np.ndarray | float) -> np.ndarray:
        rise = 1.0 - (x / rail[:, 0]) ** 2
        return np.column_stack(np.broadcast_arrays(x, rail[:, 1] + bow * rise, rail[:, 2] + ROOF_CROWN * rise))

    top = [over_the_top(x) for x in (0.0, 0.07, np.minimum(0.27, 0.7 * rail[:, 0]), rail[:, 0] - 0.07)]
    glass = [np.add(mix(rail, waist, down), (bulge, 0.0, 0.0)) for down, bulge in ((0.13, 0.018), (0.9, 0.01))]
    grid = np.stack([*top, rail, *glass, waist], axis=1)
    rows = 0.5 * (at[1:] + at[:-1])
    racer = car.kind == "racer"
    colours = np.tile(PAINT, (len(rows), grid.shape[1] - 1, 1))
    roof = (rows > 1.0) & (rows < 2.0)
    colours[roof, :4] = [car.trim if on or style.trim_roof else PAINT for on in (*style.stripes, False, False)]
    windscreen = (rows > 2.09) & (rows < 2.9)
    rear_window = (rows > 0.14) & (rows < 0.88)
    side_windows = (rows > style.side_glass) & (rows < 2.9)
    door_pillar = (rows > max(1.36, style.side_glass)) & (rows < 1.43)
    colours[windscreen, :3] = GLASS
    colours[rear_window, :3] = [car.trim, car.trim, PAINT] if racer else GLASS
    colours[side_windows, 5] = GLASS
    colours[door_pillar, 5] = PLASTIC
    return merge([mirror(car), sheet(grid, colours)]).mirrored()


def mirror(car: CarShape) -> Mesh:
    """The right-hand one."""
    racer = car.kind == "racer"
    place = car.cabin_frame()[0][3] + (0.14, -0.3, 0.19 if racer else 0.07)
    return box((0.2, 0.09, 0.11), place, car.trim if racer else PAINT, 0.85)
