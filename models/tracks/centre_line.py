"""From control points to an evenly sampled, smooth centre line."""

from collections.abc import Sequence
from itertools import pairwise
from math import ceil, dist, radians, tan
from typing import NamedTuple

import numpy as np
from msgspec.structs import fields, replace

from models.geometry import curves
from models.geometry.mesh import Array
from physics.tyres import SURFACES

from .schema import ControlPoint, TrackFile

SPACING = 3.0  # m between samples, roughly
SAMPLE_BLOCK = 8  # the count is a multiple of this, for the racing line's coarse passes
MIN_LENGTH, MAX_LENGTH = 400.0, 30_000.0  # m of straight lines from point to point; rounded corners make a lap shorter
SAME_PLACE = 0.05  # m; a point this near the next is a repeat of it
THINNED_STEP = 1.0  # m between those that are kept of a long run of such points
MIN_RADIUS = 10.0  # m; tighter corners are eased to this
SHARPEST = 5.5  # m; a corner that cannot be eased even this far is refused
ARC_STEP = 8.0  # m


class LayoutError(ValueError):
    """The points make no drivable road. `point` is the nearest one's index, if one is to blame."""

    def __init__(self, problem: str, point: int | None = None) -> None:
        super().__init__(problem)
        self.point = point


class CentreLine(NamedTuple):
    xy: Array
    z: Array
    width: Array
    bank: Array  # rad; positive lifts the right edge
    surface: Array  # index into SURFACES
    jump: Array  # m of kicker whose lip is at this sample
    point: Array  # index of the last control point passed


def trace(file: TrackFile) -> CentreLine:
    """Raises LayoutError."""
    given = np.array([(point.x, point.y) for point in file.points])
    length = curves.chords(given).sum()
    if not MIN_LENGTH <= length <= MAX_LENGTH:
        raise LayoutError(
            f"straight lines through them come to {int(length)} m; that must be {MIN_LENGTH:.0f} to {MAX_LENGTH:.0f} m"
        )
    distinct = _distinct(given)
    if len(distinct) < 3:
        raise LayoutError("a circuit needs points in at least 3 different places")
    points = _merge_repeats(file.points, distinct)
    try:
        knots, owner, on_corner = _round_corners(given[distinct], [point.radius for point in points], distinct)
    except LayoutError:
        # Files of format 1 have always loaded with no room for the radius of a point that the next one repeats.
        own_radii = [file.points[index].radius for index in distinct]
        knots, owner, on_corner = _round_corners(given[distinct], own_radii, distinct)
    dense, knot_distance = _spline(knots)

    known = curves.distances(dense)
    count = SAMPLE_BLOCK * round(known[-1] / SPACING / SAMPLE_BLOCK)
    at = np.linspace(0.0, known[-1], count, endpoint=False)
    xy = curves.resample(dense, at, known)

    # Each control point's values apply at the middle of its corner.
    counts = np.bincount(owner[on_corner])
    apex = np.bincount(owner[on_corner], knot_distance[on_corner]) / counts
    z = np.interp(at, apex, [point.z for point in points], period=known[-1])
    width = np.interp(at, apex, [point.width or file.width for point in points], period=known[-1])
    banks = np.sign(curves.turns(given[distinct])) * [radians(point.bank) for point in points]
    bank = np.interp(at, knot_distance, banks[owner] * on_corner, period=known[-1])
    passed = np.searchsorted(apex, at, side="right") - 1
    names = [surface.name for surface in SURFACES]
    surface = np.array([names.index(point.surface or file.surface) for point in points])[passed]
    jump = np.zeros(count)
    np.maximum.at(jump, np.searchsorted(at, apex) % count, [point.jump for point in points])

    smooth = _ease_corners(curves.blur(xy, 1.2))
    if (kinks := np.abs(curves.curvature(smooth)) > 1.0 / SHARPEST).any():
        raise LayoutError("the road doubles back too sharply here", distinct[passed[kinks.argmax()]])
    return CentreLine(
        smooth, curves.blur(z, 8.0), curves.blur(width, 3.0), curves.blur(bank, 9.0), surface, jump, distinct[passed]
    )


def _distinct(given: Array) -> Array:
    """The indices of the points that are not repeats. A last point may repeat the first."""
    keep, places = curves.chords(given) > SAME_PLACE, given.tolist()
    keep[0] |= not keep.any()
    kept_ahead = places[0]
    for index in reversed(range(len(places))):
        if keep[index] or dist(places[index], kept_ahead) > THINNED_STEP:
            keep[index], kept_ahead = True, places[index]
    return np.flatnonzero(keep)


def _merge_repeats(points: Sequence[ControlPoint], distinct: Array) -> list[ControlPoint]:
    """The distinct points, each with the settings that it leaves at their defaults taken from its repeats."""
    defaults = {field.name: field.default for field in fields(ControlPoint) if not field.required}
    merged = []
    for before, index in pairwise([distinct[-1] - len(points), *distinct]):
        point = points[index]
        for repeat in range(index - 1, before, -1):
            unset = [name for name, default in defaults.items() if getattr(point, name) == default]
            point = replace(point, **{name: getattr(points[repeat], name) for name in unset})
        merged.append(point)
    return merged


def _round_corners(given: Array, radii: list[float | None], numbers: Array) -> tuple[Array, Array, Array]:
    """Swap each point that has a radius for an arc, joined by straights.

    Returns the knots, the point each came from, and whether it is on that point's corner.
    """
    turns, lengths = curves.turns(given), curves.chords(given)
    leaving = (curves.following(given) - given) / lengths[:, None]
    setback = np.array([(radius or 0.0) * tan(abs(turn) / 2) for radius, turn in zip(radii, turns, strict=True)])
    straight = lengths - setback - curves.following(setback)
    knots: list[tuple[float, float, int, bool]] = []
    for index, radius in enumerate(radii):
        if straight[index] < -0.01:
            short = -straight[index]
            raise LayoutError(f"{short:.0f} m too near the next point for their radius", numbers[index])
        corner = given[index : index + 1]
        if radius and setback[index] > 1.0:
            arriving = complex(*leaving[index - 1])
            to_centre = arriving * 1j * np.sign(turns[index]) * radius
            steps = ceil(abs(turns[index]) * max(radius / ARC_STEP, 5.0))
            swept = np.exp(1j * np.linspace(0.0, turns[index], steps + 1))
            arc = complex(*given[index]) - arriving * setback[index] + to_centre * (1.0 - swept)
            corner = np.column_stack([arc.real, arc.imag])[: None if straight[index] > 0.5 else -1]
        knots += [(x, y, index, True) for x, y in corner.tolist()]
        if radius or radii[(index + 1) % len(radii)]:
            along = np.linspace(0.0, straight[index], ceil(straight[index] / ARC_STEP) + 1)[1:-1] + setback[index]
            knots += [(x, y, index, False) for x, y in (given[index] + leaving[index] * along[:, None]).tolist()]
    table = np.array(knots)
    return table[:, :2], table[:, 2].astype(int), table[:, 3].astype(bool)


def _spline(knots: Array) -> tuple[Array, Array]:
    """A centripetal Catmull-Rom curve at about a metre's spacing, and how far along it each knot is."""
    lengths = curves.chords(knots) + 1e-9
    span = np.sqrt(lengths)[:, None]
    slope = (curves.following(knots) - knots) / span
    span_before = curves.following(span, -1)
    velocity = (curves.following(slope, -1) * span + slope * span_before) / (span + span_before)
    pieces = np.ceil(lengths).astype(int)
    first = np.cumsum(pieces) - pieces
    segment = np.repeat(np.arange(len(knots)), pieces)
    t = ((np.arange(len(segment)) - first[segment]) / pieces[segment])[:, None]
    start, end = velocity[segment], curves.following(velocity)[segment]
    bend = t * (1 - t) * ((1 - t) * (start - slope[segment]) - t * (end - slope[segment]))
    dense = knots[segment] + span[segment] * (t * slope[segment] + bend)
    return dense, curves.distances(dense)[first]


def _ease_corners(xy: Array) -> Array:
    """Open out what is tighter than MIN_RADIUS, in place: smoothing would make a hairpin retreat instead."""
    for _ in range(60):
        known = curves.distances(xy)
        xy = curves.resample(xy, np.linspace(0.0, known[-1], len(xy), endpoint=False), known)
        if np.abs(curves.curvature(xy)).max() < 1.0 / MIN_RADIUS:
            break
        push = np.zeros_like(xy)
        for apart in (2, 4, 6, 9):
            # On a wide enough curve, samples this far apart are at least a circle's chord from each other.
            chord = curves.following(xy, apart) - xy
            length = np.hypot(*chord.T)[:, None] + 1e-9
            radius = 1.1 * MIN_RADIUS
            short = np.maximum(2.0 * radius * np.sin(0.5 * apart * known[-1] / len(xy) / radius) - length, 0.0)
            push += curves.following(chord * short / length, -apart) - chord * short / length
        rough = (np.abs(curves.curvature(xy)) > 1.0 / MIN_RADIUS)[:, None]
        xy = xy + 0.25 * curves.blur(push, 1.5) + 0.4 * curves.blur((curves.blur(xy, 1.0) - xy) * rough, 0.7)
    return xy
