"""The shapes of loops, corkscrews and gap jumps, each as a departure from a straight and level road.

A loop and a corkscrew are one thing: a straight line across a rolled-up sheet, taken nearly square or at a slant. So a
car follows either with its wheels straight. Each comes out to one side, which a gentle bend at both ends makes up for.
"""

from functools import cache
from math import asin, atan2, cos, pi, radians, sin
from typing import NamedTuple

import numpy as np

from models.geometry import curves
from models.geometry.mesh import Array

from .schema import StuntName

STEP = 0.5  # m
USUAL_SIZES: dict[StuntName, float] = {"loop": 13.0, "corkscrew": 9.0, "gap": 24.0}
LARGEST_RADIUS = 20.0  # m
EASING = 2.0  # radii over which the sheet's curl comes on, and goes off
CORKSCREW_SLANT = radians(54.0)
CENTRING = 0.035  # 1/m of dish beyond the sheet's own, so that a car off the middle runs back to it
ELBOW = 3.5  # m between the way into a loop and the way out
BEND, SLANTED_BEND, SETTLE = 55.0, 80.0, 14.0  # m at each end: turning towards the way through, then straight
RAMP, LIP, RAMP_SLOPE = 26.0, 9.0, 0.17  # m curving up, then m straight, at this slope
LANDING, LANDING_DROP = 60.0, 0.9  # m long; and m that it begins below the lip


class Shape(NamedTuple):
    """Columns are to the left, along the road and up, from the middle of the stretch that it takes."""

    points: Array
    up: Array
    core: Array  # bool: the curl, or the gap
    dish: Array  # 1/m that it curves up from the middle to each side

    @property
    def length(self) -> float:
        """m of straight road that it takes."""
        return float(self.points[-1, 1] - self.points[0, 1])


@cache
def stunt_shape(name: StuntName, size: float | None, side: float, width: float) -> Shape:
    """`side` is 1 to wind to the left, and -1 to the right."""
    size = size or USUAL_SIZES[name]
    if name == "gap":
        return _gap(size)
    shape = _curl(min(size, LARGEST_RADIUS), width, slanted=name == "corkscrew")
    return shape._replace(points=shape.points * (side, 1, 1), up=shape.up * (side, 1, 1))


def _curl(radius: float, width: float, slanted: bool) -> Shape:
    # The sheet seen end on: how far it has turned at each step along it.
    easing = EASING * radius
    girth = 2.0 * pi * radius + easing
    round_it = np.arange(0.5 * STEP, girth, STEP)
    curl = curves.smoothstep(0.0, easing, round_it) * curves.smoothstep(girth, girth - easing, round_it)
    pitch = 2.0 * pi * (np.cumsum(curl) - 0.5 * curl) / curl.sum()
    slant = (
        CORKSCREW_SLANT if slanted else asin(min(0.6, (width + ELBOW) / (girth - STEP * np.cos(pitch).sum()) * 1.25))
    )

    # In the frame of the way in, which crosses the sheet at that slant.
    across, axis = np.array([-sin(slant), cos(slant), 0.0]), np.array([cos(slant), sin(slant), 0.0])
    vertical = np.array([0.0, 0.0, 1.0])
    steps = STEP * (np.outer(np.cos(pitch), across) + np.outer(np.sin(pitch), vertical) + axis * np.tan(slant))
    up = np.outer(-np.sin(pitch), across) + np.outer(np.cos(pitch), vertical)

    bend = SLANTED_BEND if slanted else BEND
    flat = np.arange(0.5 * STEP, bend + SETTLE, STEP)
    turned = np.concatenate(
        [0.5 * (curves.smoothstep(0.0, bend, flat) + np.minimum(flat / bend, 1.0)), np.ones(len(steps))]
    )
    turned = np.concatenate([turned, turned[len(flat) - 1 :: -1]])
    ends = [(len(flat), len(flat)), (0, 0)]
    steps, up = np.pad(steps, ends), np.pad(up, ends)
    core = np.pad(np.ones(len(pitch), bool), len(flat))
    steps[~core], up[~core] = (0.0, STEP, 0.0), vertical
    yaw = 0.0
    for _ in range(12):
        sideways, onward, _ = _yawed(steps, yaw * turned).sum(axis=0)
        yaw -= atan2(sideways, onward)
    steps = _yawed(steps, yaw * turned)
    points = np.cumsum(steps, axis=0) - 0.5 * steps
    points[:, 1] -= 0.5 * steps[:, 1].sum()
    return Shape(
        points, _yawed(up, yaw * turned), core, np.pad(curl, len(flat)) * (sin(slant) ** 2 / radius + CENTRING)
    )


def _yawed(vectors: Array, angle: Array) -> Array:
    """To the left."""
    level = (vectors[:, 1] + 1j * vectors[:, 0]) * np.exp(1j * angle)
    return np.column_stack([level.imag, level.real, vectors[:, 2]])


def _gap(length: float) -> Shape:
    """Its point is the middle of the gap. Through the air, the road's line is an arch that nothing is built on."""
    along = np.arange(-RAMP - LIP, length + LANDING, STEP)
    rises = STEP * RAMP_SLOPE * curves.smoothstep(-RAMP - LIP, -LIP, along) * (along < 0.0)
    ramp = np.cumsum(rises) - rises
    top, share = ramp[-1] - LANDING_DROP, np.clip(along / length, 0.0, 1.0)
    landing = top * (1.0 - np.clip((along - length) / LANDING, 0.0, 1.0)) ** 2
    last_slope = -2.0 * top / LANDING
    arch = ramp[-1] - LANDING_DROP * curves.smoothstep(0.0, 1.0, share)
    arch += length * share * (1.0 - share) * (RAMP_SLOPE * (1.0 - share) - last_slope * share)
    height = np.select([along < 0.0, along < length], [ramp, arch], landing)
    points = np.column_stack([0.0 * along, along - 0.5 * length, height])
    return Shape(points, np.tile((0.0, 0.0, 1.0), (len(along), 1)), (along >= 0.0) & (along < length), 0.0 * along)
