"""A car's roof, pillars and glass."""

import numpy as np

from models.geometry.mesh import Mesh, box, merge, mix, sheet

from .shape import GLASS, PAINT, PLASTIC, CarShape

CROWN = 0.05  # m that the roof rises from its edges to its middle
BOW = 0.09  # m that the middle of a screen stands out from its edges


def rough_cabin(car: CarShape) -> Mesh:
    lower, upper = car.cabin_frame()
    roof = car.trim if car.style.trim_roof else PAINT
    top = sheet(np.stack([upper * (-1, 1, 1), upper], axis=1), np.array([GLASS, roof, GLASS])[:, None])
    return merge([top, sheet(np.stack([upper, lower], axis=1), GLASS).mirrored()])


def build_cabin(car: CarShape, fine: bool) -> Mesh:
    """One skin, whose rows are numbered from 0 at the foot of the rear glass to 3 at the foot of the screen."""
    style, (lower, upper) = car.style, car.cabin_frame()
    middles = (0.55, 1.7, 2.5) if fine else ()
    at = np.sort([0.0, 0.14, 0.88, 1.0, 1.12, 1.36, 1.43, 1.92, 2.0, 2.09, 2.9, 3.0, *middles])
    waist, rail = (np.column_stack([np.interp(at, range(4), axis) for axis in frame.T]) for frame in (lower, upper))
    tall = np.interp(at, range(4), (0, 1, 1, 0))
    rail[:, 2] += 0.03 * np.sin(np.pi * (at % 1.0)) - 0.025 * np.isin(at, (1.0, 2.0)) - 0.015 * tall
    bow = BOW * np.interp(at, range(4), (-0.6, -0.5, 0.7, 1.0))

    def over_the_top(x: np.ndarray | float) -> np.ndarray:
        rise = 1.0 - (x / rail[:, 0]) ** 2
        return np.column_stack(np.broadcast_arrays(x, rail[:, 1] + bow * rise, rail[:, 2] + CROWN * rise))

    top = [over_the_top(x) for x in (0.0, 0.07, np.minimum(0.27, 0.7 * rail[:, 0]), rail[:, 0] - 0.07)]
    glass = [np.add(mix(rail, waist, down), (bulge, 0.0, 0.0)) for down, bulge in ((0.13, 0.018), (0.9, 0.01))]
    grid = np.stack([*top, rail, *glass, waist], axis=1)
    rows, racer = 0.5 * (at[1:] + at[:-1]), car.kind == "racer"
    colours = np.tile(PAINT, (len(rows), grid.shape[1] - 1, 1))
    roof = (rows > 1.0) & (rows < 2.0)
    colours[roof, :4] = [car.trim if on or style.trim_roof else PAINT for on in (*style.stripes, False, False)]
    colours[(rows > 2.09) & (rows < 2.9), :3] = GLASS
    colours[(rows > 0.14) & (rows < 0.88), :3] = [car.trim, car.trim, PAINT] if racer else GLASS
    colours[(rows > style.side_glass) & (rows < 2.9), 5] = GLASS
    colours[(rows > max(1.36, style.side_glass)) & (rows < 1.43), 5] = PLASTIC
    mirror = box((0.2, 0.09, 0.11), lower[3] + (0.14, -0.3, 0.07 + 0.12 * racer), car.trim if racer else PAINT, 0.85)
    return merge([mirror, sheet(grid, colours)]).mirrored()
