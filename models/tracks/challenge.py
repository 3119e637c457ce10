"""The rules of a timed challenge in an arena."""

from typing import NamedTuple

from models.geometry.mesh import Point

KEEP_OUT_RADIUS = 8.0  # m, the radius of each circle in `Challenge.keep_out`


class Challenge(NamedTuple):
    kind: str
    seconds: float
    gates: tuple[Point, ...] = ()  # to be passed in order
    gate_radius: float = 0.0  # m
    keep_out: tuple[Point, ...] = ()  # the centres of circles that the player must not enter
    on_foot: bool = False
    reset_seconds: float = 0.0  # taken off the clock for a reset, where the start is worth jumping back to
