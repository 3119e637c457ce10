"""What a timed challenge asks, in an arena."""

from typing import NamedTuple

from models.geometry.mesh import Point

KEEP_OUT = 8.0  # m


class Challenge(NamedTuple):
    kind: str
    seconds: float
    gates: tuple[Point, ...] = ()  # to be passed in order
    gate_radius: float = 0.0  # m
    keep_out: tuple[Point, ...] = ()  # the middles of circles
    on_foot: bool = False
