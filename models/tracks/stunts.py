"""The shapes of loops, corkscrews and gap jumps, each as a departure from a straight and level road.

A loop and a corkscrew are the same shape: a straight line across a rolled-up sheet. A loop crosses the sheet nearly
square, and a corkscrew at a slant. So a car follows either with its wheels straight. Each comes out to one side of
where it went in, which a gentle bend at both ends makes up for.
"""

from functools import cache
from math import asin, atan2, cos, pi, radians, sin
from typing import NamedTuple

import numpy as np

from models.geometry import curves
from models.geometry.mesh import Array

from .schema import StuntName

STEP = 0.5  # m between a shape's points
DEFAULT_SIZES: dict[StuntName, float] = {"loop": 13.0, "corkscrew": 9.0, "gap": 24.0}  # m
MAX_RADIUS = 20.0  # m
EASING_RADII = 2.0  # the length over which the sheet's curl builds up, and dies away, in multiples of its radius
CORKSCREW_SLANT = radians(54.0)
CENTRING_DISH = 0.035  # 1/m of dish beyond the sheet's own, so that a car off the middle runs back to it
LOOP_CLEARANCE = 3.5  # m between the way into a loop and the way out
# A loop or a corkscrew is entered and left by a gentle bend, with a short straight between that and the curl.
LOOP_BEND_LENGTH = 55.0  # m
CORKSCREW_BEND_LENGTH = 80.0  # m
SETTLING_LENGTH = 14.0  # m
# A gap's ramp curves upwards, and then runs straight to its lip.
RAMP_CURVE_LENGTH = 26.0  # m
RAMP_STRAIGHT_LENGTH = 9.0  # m
RAMP_SLOPE = 0.17  # rise for each metre, at the lip
LANDING_LENGTH = 60.0  # m
LANDING_DROP = 0.9  # m below the lip at which the landing begins


class Shape(NamedTuple):
    """A stunt's centre line. Its vectors are (left, along the road, up), with the origin at its control point."""

    points: Array
    up: Array
    core: Array  # bool: in the curl or the gap itself, rather than on the way in or out
    dish: Array  # 1/m that it curves up from the middle to each side

    @property
    def length(self) -> float:
        """The length of straight road that it replaces, in metres."""
        return float(self.points[-1, 1] - self.points[0, 1])


@cache
def stunt_shape(name: StuntName, size: float | None, side: float, width: float) -> Shape:
    """`side` is 1 to wind to the left, and -1 to the right."""
    size = size or DEFAULT_SIZES[name]
    if name == "gap":
        return _gap(size)
    shape = _curl(min(size, MAX_RADIUS), width, slanted=name == "corkscrew")
    return shape._replace(points=shape.points * (side, 1, 1), up=shape.up * (side, 1, 1))


def _curl(radius: float, width: float, slanted: bool) -> Shape:
    # The sheet is seen end on here. `pitch` is how far it has rolled at each step along it.
    easing = EASING_RADII * radius
    girth = 2.0 * pi * radius + easing
    along_sheet = np.arange(0.5 * STEP, girth, STEP)
    curl = curves.smoothstep(0.0, easing, along_sheet) * curves.smoothstep(girth, girth - easing, along_sheet)
    pitch = 2.0 * pi * (np.cumsum(curl) - 0.5 * curl) / curl.sum()
    if slanted:
        slant = CORKSCREW_SLANT
    else:
        # A loop slants just enough for the way out to pass beside the way in.
        slant = asin(min(0.6, (width + LOOP_CLEARANCE) / (girth - STEP * np.cos(pitch).sum()) * 1.25))

    # These vectors are in the frame of the way in, which crosses the sheet at that slant.
    across = np.array([-sin(slant), cos(slant), 0.0])
    axis = np.array([cos(slant), sin(slant), 0.0])
    vertical = np.array([0.0, 0.0, 1.0])
    steps = STEP * (np.outer(np.cos(pitch), across) + np.outer(np.sin(pitch), vertical) + axis * np.tan(slant))
    up = np.outer(-np.sin(pitch), across) + np.outer(np.cos(pitch), vertical)

    bend = CORKSCREW_BEND_LENGTH if slanted else LOOP_BEND_LENGTH
    flat = np.arange(0.5 * STEP, bend + SETTLING_LENGTH, STEP)
    # `turned` is the share of the bends' whole angle by which each step is yawed.
    way_in = 0.5 * (curves.smoothstep(0.0, bend, flat) + np.minimum(flat / bend, 1.0))
    turned = np.concatenate([way_in, np.ones(len(steps)), way_in[::-1]])
    ends = [(len(flat), len(flat)), (0, 0)]
    steps, up = np.pad(steps, ends), np.pad(up, ends)
    core = np.pad(np.ones(len(pitch), bool), len(flat))
    steps[~core] = (0.0, STEP, 0.0)
    up[~core] = vertical
    # The bends are tightened until the way out is in line with the way in.
    yaw = 0.0
    for _ in range(12):
        sideways, onward, _ = _yawed(steps, yaw * turned).sum(axis=0)
        yaw -= atan2(sideways, onward)
    steps = _yawed(steps, yaw * turned)
    points = np.cumsum(steps, axis=0) - 0.5 * steps
    points[:, 1] -= 0.5 * steps[:, 1].sum()
    dish = np.pad(curl, len(flat)) * (sin(slant) ** 2 / radius + CENTRING_DISH)
    return Shape(points, _yawed(up, yaw * turned), core, dish)


def _yawed(vectors: Array, angle: Array) -> Array:
    """Each vector turned left by its `angle`, about the vertical."""
    level = (vectors[:, 1] + 1j * vectors[:, 0]) * np.exp(1j * angle)
    return np.column_stack([level.imag, level.real, vectors[:, 2]])


def _gap(length: float) -> Shape:
    """The control point is in the gap's middle. The centre line arches through the air there, and nothing is built."""
    ramp_start = -RAMP_CURVE_LENGTH - RAMP_STRAIGHT_LENGTH
    along = np.arange(ramp_start, length + LANDING_LENGTH, STEP)
    steepening = curves.smoothstep(ramp_start, -RAMP_STRAIGHT_LENGTH, along)
    rises = np.where(along < 0.0, STEP * RAMP_SLOPE * steepening, 0.0)
    ramp = np.cumsum(rises) - rises
    top = ramp[-1] - LANDING_DROP
    share = np.clip(along / length, 0.0, 1.0)
    landing = top * (1.0 - np.clip((along - length) / LANDING_LENGTH, 0.0, 1.0)) ** 2
    last_slope = -2.0 * top / LANDING_LENGTH
    arch = ramp[-1] - LANDING_DROP * curves.smoothstep(0.0, 1.0, share)
    arch += length * share * (1.0 - share) * (RAMP_SLOPE * (1.0 - share) - last_slope * share)
    height = np.select([along < 0.0, along < length], [ramp, arch], landing)
    points = np.column_stack([0.0 * along, along - 0.5 * length, height])
    in_gap = (along >= 0.0) & (along < length)
    return Shape(points, np.tile((0.0, 0.0, 1.0), (len(along), 1)), in_gap, 0.0 * along)
