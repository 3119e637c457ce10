"""The ground that streets cover, seen from above, with the corners of their junctions rounded."""

from cmath import phase, rect
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise
from math import cos, pi, radians, sin, tan
from typing import NamedTuple, Self

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from models.geometry.mesh import Array

from .network import Link, Taper, ends_by_junction

STRAIGHTNESS = 0.04  # m that an outline may stray from the true curve
QUARTER_CIRCLE_STEPS = 3
MIN_ISLAND_AREA = 8.0  # m²; a smaller gap between streets is paved over
# A corner is rounded if the angle between its two streets is within these.
MIN_CORNER_ANGLE = radians(20)
MAX_CORNER_ANGLE = radians(155)
MAX_CORNER_REACH = 20.0  # m from a junction to where its rounding ends
MAX_TANGENT_LENGTH = 1.4  # times a corner's radius
DIRECTION_DISTANCE = 8.0  # m along a street to the point that gives its direction from a junction
ROUND_END_ANGLES = [radians(degrees) for degrees in (120, 150, 180, 210, 240)]
CURVE_SHARES = (0.0, 0.25, 0.5, 0.75, 1.0)
EDGE_OVERLAP = 0.06  # m by which a corner reaches into its streets, so that no sliver is left between them


class Arm(NamedTuple):
    """A street as it leaves a junction. Places are complex numbers."""

    points: Array
    spacing: float
    half_width: float

    @classmethod
    def of(cls, link: Link, at_its_start: bool, half_width: float) -> Self:
        spacing = abs(complex(*(link.points[1] - link.points[0]))) + 1e-9
        return cls(link.points if at_its_start else link.points[::-1], spacing, half_width - EDGE_OVERLAP)

    def at(self, distance: float) -> tuple[complex, complex]:
        """The place that far along or else at its far end, and the unit direction there."""
        position = min(distance / self.spacing, len(self.points) - 1.0001)
        before, after = (complex(*self.points[int(position) + step]) for step in (0, 1))
        return before + (after - before) * (position % 1.0), (after - before) / (abs(after - before) + 1e-9)

    @property
    def direction(self) -> complex:
        return self.at(DIRECTION_DISTANCE)[0] - self.at(0.0)[0]


def strips(lines: Sequence[Array], half_widths: Sequence[float], round_ends: bool = True) -> Array:
    """A polygon along each line of (n, 2) points."""
    if not lines:
        return np.zeros(0, object)
    owners = np.repeat(np.arange(len(lines)), [len(line) for line in lines])
    simple = shapely.simplify(shapely.linestrings(np.concatenate(lines), indices=owners), STRAIGHTNESS)
    return np.asarray(
        shapely.buffer(simple, half_widths, quad_segs=QUARTER_CIRCLE_STEPS, cap_style="round" if round_ends else "flat")
    )


def corners(links: Sequence[Link], half_width: Callable[[Link], float], radius: Callable[[Link], float]) -> Array:
    """A polygon that fills in each corner between two links. It has the smaller of their radii."""
    return _polygons(list(_corner_rings(links, half_width, radius)))


def widenings(tapers: Iterable[Taper], half_width: Callable[[Link], float]) -> Array:
    """A polygon for each taper."""
    rings = []
    for taper in tapers:
        arm = Arm.of(taper.link, taper.at_its_start, half_width(taper.link))
        places = [
            (*arm.at(share * taper.length), arm.half_width + (1.0 - share) * taper.step) for share in CURVE_SHARES
        ]
        left, right = ([middle + side * direction * reach for middle, direction, reach in places] for side in (1j, -1j))
        middle, direction, reach = places[0]
        round_end = [middle + direction * reach * rect(1.0, angle) for angle in ROUND_END_ANGLES]
        rings.append(right + left[::-1] + round_end)
    return _polygons(rings)


def _polygons(rings: Sequence[list[complex]]) -> Array:
    """The rings must all have as many points."""
    if not rings:
        return np.zeros(0, object)
    places = np.array(rings)
    polygons = shapely.polygons(np.stack([places.real, places.imag], axis=-1))
    return np.asarray(shapely.make_valid(polygons, method="structure", keep_collapsed=False))


def merged(*polygons: Array) -> BaseGeometry:
    """Their union, without tiny holes."""
    parts = shapely.get_parts(shapely.union_all(np.concatenate(polygons)))
    filled = []
    for part in parts[shapely.area(parts) > 0.0]:
        rings = shapely.get_rings(part)
        holes = [ring for ring in rings[1:] if shapely.Polygon(ring).area > MIN_ISLAND_AREA]
        filled.append(shapely.Polygon(rings[0], holes))
    return shapely.simplify(shapely.MultiPolygon(filled), STRAIGHTNESS)


def _corner_rings(
    links: Sequence[Link], half_width: Callable[[Link], float], radius: Callable[[Link], float]
) -> Iterator[list[complex]]:
    for ends in ends_by_junction(links).values():
        if len(ends) < 2:
            continue
        arms = []
        for link, starts in ends:
            arm = Arm.of(link, starts, half_width(link))
            arms.append((phase(arm.direction), radius(link), arm))
        arms.sort(key=lambda each: each[0])
        for (right_bearing, right_radius, right), (left_bearing, left_radius, left) in pairwise([*arms, arms[0]]):
            angle = (left_bearing - right_bearing) % (2.0 * pi)
            if MIN_CORNER_ANGLE < angle < MAX_CORNER_ANGLE:
                yield _corner(right, left, angle, min(right_radius, left_radius))


def _corner(right: Arm, left: Arm, angle: float, radius: float) -> list[complex]:
    """`left` leaves the junction `angle` rad anticlockwise from `right`."""
    tangent = radius * min(1.0 / tan(0.5 * angle), MAX_TANGENT_LENGTH)
    sides = []
    for arm, other, side in ((right, left, 1j), (left, right, -1j)):
        edges_meet = (other.half_width + arm.half_width * cos(angle)) / sin(angle)  # m along the arm
        middle, direction = arm.at(min(max(edges_meet, 0.0) + tangent, MAX_CORNER_REACH))
        sides.append((middle, middle + side * direction * arm.half_width, direction))
    (right_middle, start, right_direction), (left_middle, end, left_direction) = sides
    # A Bézier curve leaves each edge along it.
    pull = 0.55 * min(tangent, abs(end - start))
    second, third = start - pull * right_direction, end - pull * left_direction
    curve = [
        (1 - t) ** 3 * start + 3 * t * (1 - t) ** 2 * second + 3 * t**2 * (1 - t) * third + t**3 * end
        for t in CURVE_SHARES
    ]
    return [right.at(0.0)[0], right_middle, *curve, left_middle]
