"""From control points to an evenly sampled, smooth centre line."""

from collections.abc import Sequence
from itertools import pairwise
from math import ceil, dist, radians, tan
from typing import NamedTuple

import numpy as np
from msgspec.structs import fields, replace

from models.geometry import curves
from models.geometry.mesh import Array

from .schema import ControlPoint, TrackFile

SPACING = 3.0  # m between samples, roughly
SAMPLE_BLOCK = 8  # the count is a multiple of this, for the racing line's coarse passes
# The limits on length apply to straight lines from point to point. Rounded corners make the lap itself shorter.
MIN_LENGTH = 400.0  # m
MAX_LENGTH = 30_000.0  # m
REPEAT_DISTANCE = 0.05  # m; a point this near the next is a repeat of it
THINNED_STEP = 1.0  # m between the points that are kept from a long run of repeats
MIN_RADIUS = 10.0  # m; tighter corners are eased to this
MIN_EASED_RADIUS = 5.5  # m; a corner that cannot be eased even this far is refused
MAX_EASING_PASSES = 60
KNOT_SPACING = 8.0  # m between the spline's knots on arcs and straights
LEAD_IN = 96.0  # m of road before an open road's start, which holds the grid
RUN_OUT = 180.0  # m of road after an open road's finish
# A lead-in or a run-out takes the first of these curvatures that keeps it clear of the rest of the road.
EXTENSION_CURVATURES = (0.0, 1 / 260, -1 / 260, 1 / 110, -1 / 110, 1 / 55, -1 / 55)  # 1/m
EXTENSION_CLEARANCE = 28.0  # m between a lead-in or a run-out and the rest of the road
WALL_RIDE_BANK = radians(30.01)  # rad; a bank beyond this is a wall ride
HEIGHT_BLUR = 8.0  # samples
# A wall ride's path and its roll are blurred by the same amount, so that the bend and the bank build up together.
WALL_RIDE_BLUR = 7.0  # samples


class LayoutError(ValueError):
    """The points make no drivable road. `points` holds the index of the control point nearest to each fault."""

    def __init__(self, problem: str, *points: int) -> None:
        super().__init__(problem)
        self.points = tuple(dict.fromkeys(map(int, points)))


class CentreLine(NamedTuple):
    """One row for each sample. An open road's centre line includes its lead-in and its run-out."""

    xy: Array
    z: Array
    width: Array
    bank: Array  # rad; positive lifts the right edge
    roll: Array  # rad of a wall ride's bank; positive lifts the right edge
    corner: Array  # index into `points` of the one whose arc the sample is on, or -1
    passed: Array  # index into `points` of the last one passed
    anchors: Array  # for each of `points`, the sample at the middle of its corner
    points: list[ControlPoint]  # without repeats
    point: Array  # for each sample, the index in the file of the last point passed


def trace(file: TrackFile) -> CentreLine:
    """Raises LayoutError."""
    closed = file.closed
    given = np.array([(point.x, point.y) for point in file.points])
    if len(given) < 2:
        raise LayoutError("a road needs at least 2 points")
    length = curves.distances(given)[-1 if closed else -2]
    if not MIN_LENGTH <= length <= MAX_LENGTH:
        raise LayoutError(
            f"straight lines through the points come to {int(length)} m; "
            f"that must be {MIN_LENGTH:.0f} to {MAX_LENGTH:.0f} m"
        )
    distinct = _distinct(given, closed)
    if closed and len(distinct) < 3:
        raise LayoutError("a circuit needs points in at least 3 different places")
    points = _merge_repeats(file.points, distinct)
    corners = given[distinct]
    radii = [point.radius if closed or 0 < index < len(points) - 1 else None for index, point in enumerate(points)]
    try:
        knots, owner, on_corner = round_corners(corners, radii, distinct)
    except LayoutError:
        # A radius that was merged in from a repeat may not fit. Such files must still load, so those radii are dropped.
        own_radii = [radius and file.points[index].radius for radius, index in zip(radii, distinct, strict=True)]
        knots, owner, on_corner = round_corners(corners, own_radii, distinct)
    dense, knot_distance = spline(knots) if closed else _open_spline(knots, file.reverse)

    known = curves.distances(dense)
    total = known[-1 if closed else -2]
    count = sample_count(total, closed)
    at = np.linspace(0.0, total, count, endpoint=not closed)
    period = total if closed else None
    xy = curves.blur(curves.resample(dense, at, known), 1.2, closed)

    # Each control point's values apply at the middle of its corner.
    counts = np.bincount(owner[on_corner])
    apex = np.bincount(owner[on_corner], knot_distance[on_corner]) / counts
    z = np.interp(at, apex, [point.z for point in points], period=period)
    width = np.interp(at, apex, [point.width or file.width for point in points], period=period)
    banks = np.sign(curves.turns(corners)) * [radians(point.bank) for point in points]
    if not closed:
        banks[[0, -1]] = 0.0
    bank, roll = (
        np.interp(at, knot_distance, (banks * chosen)[owner] * on_corner, period=period)
        for chosen in (np.abs(banks) <= WALL_RIDE_BANK, np.abs(banks) > WALL_RIDE_BANK)
    )
    passed = np.searchsorted(apex, at, side="right") - 1
    passed = passed % len(points) if closed else passed.clip(0, len(points) - 2)
    knot = np.searchsorted(knot_distance, at, side="right") - 1
    on_arc = on_corner & curves.following(on_corner) & (owner == curves.following(owner))
    if roll.any():
        near_wall_ride = curves.blur(curves.any_within(roll != 0.0, round(4 * WALL_RIDE_BLUR)).astype(float), 3.0)
        xy += (curves.blur(xy, WALL_RIDE_BLUR, closed) - xy) * near_wall_ride[:, None]

    smooth = _ease_corners(xy, closed)
    if (kinks := np.abs(curves.curvature(smooth, closed)) > 1.0 / MIN_EASED_RADIUS).any():
        raise LayoutError("the road doubles back too sharply here", *distinct[passed[curves.middles(kinks)]])
    return CentreLine(
        xy=smooth,
        z=curves.blur(z, HEIGHT_BLUR, closed),
        width=curves.blur(width, 3.0, closed),
        bank=curves.blur(bank, 9.0),
        roll=curves.blur(roll, WALL_RIDE_BLUR),
        corner=np.where(on_arc[knot], owner[knot], -1),
        passed=passed,
        anchors=np.searchsorted(at, apex) % count,
        points=points,
        point=distinct[passed],
    )


def sample_count(metres: float, closed: bool) -> int:
    # An open road takes a larger block, so that its seam falls between two of the stretches that it is drawn in.
    block = SAMPLE_BLOCK if closed else 2 * SAMPLE_BLOCK
    return block * round(metres / SPACING / block)


def _distinct(given: Array, closed: bool) -> Array:
    """The indices of the points that are not repeats. In a circuit, a last point may repeat the first."""
    keep = curves.chords(given) > REPEAT_DISTANCE
    if not keep.any():
        keep[0] = True
    if not closed:
        keep[-1] = True
    # A long run of repeats still covers ground, so some of its points are kept.
    places = given.tolist()
    kept_ahead = places[0]
    for index in reversed(range(len(places))):
        if keep[index] or dist(places[index], kept_ahead) > THINNED_STEP:
            keep[index] = True
            kept_ahead = places[index]
    return np.flatnonzero(keep)


def _merge_repeats(points: Sequence[ControlPoint], distinct: Array) -> list[ControlPoint]:
    """The distinct points. Any setting that one leaves at its default is taken from its repeats."""
    defaults = {field.name: field.default for field in fields(ControlPoint) if not field.required}
    merged = []
    for before, index in pairwise([distinct[-1] - len(points), *distinct]):
        point = points[index]
        for repeat in range(index - 1, before, -1):
            unset = [name for name, default in defaults.items() if getattr(point, name) == default]
            point = replace(point, **{name: getattr(points[repeat], name) for name in unset})
        merged.append(point)
    return merged


def round_corners(given: Array, radii: list[float | None], numbers: Array) -> tuple[Array, Array, Array]:
    """Swap each point that has a radius for an arc, joined by straights.

    `numbers` are the points' indices in the file, for a LayoutError to name.
    Returns the knots, the point each came from, and whether it is on that point's corner.
    """
    turns, lengths = curves.turns(given), curves.chords(given)
    leaving = (curves.following(given) - given) / np.maximum(lengths, 1e-9)[:, None]
    # An arc begins this far before its point, and ends this far after it.
    setback = np.array([(radius or 0.0) * tan(abs(turn) / 2) for radius, turn in zip(radii, turns, strict=True)])
    straight = lengths - setback - curves.following(setback)
    knots: list[tuple[float, float, int, bool]] = []
    for index, radius in enumerate(radii):
        if straight[index] < -0.01:
            short = -straight[index]
            raise LayoutError(f"this is {short:.0f} m too near the next point for their radius", numbers[index])
        corner = given[index : index + 1]
        if radius and setback[index] > 1.0:
            arriving = complex(*leaving[index - 1])
            to_centre = arriving * 1j * np.sign(turns[index]) * radius
            steps = ceil(abs(turns[index]) * max(radius / KNOT_SPACING, 5.0))
            swept = np.exp(1j * np.linspace(0.0, turns[index], steps + 1))
            arc = complex(*given[index]) - arriving * setback[index] + to_centre * (1.0 - swept)
            corner = np.column_stack([arc.real, arc.imag])
            if straight[index] <= 0.5:  # the next corner's first knot stands in for this one's last
                corner = corner[:-1]
        knots += [(x, y, index, True) for x, y in corner.tolist()]
        if radius or radii[(index + 1) % len(radii)]:
            along = np.linspace(0.0, straight[index], ceil(straight[index] / KNOT_SPACING) + 1)[1:-1] + setback[index]
            knots += [(x, y, index, False) for x, y in (given[index] + leaving[index] * along[:, None]).tolist()]
    table = np.array(knots)
    return table[:, :2], table[:, 2].astype(int), table[:, 3].astype(bool)


def spline(knots: Array) -> tuple[Array, Array]:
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


def _open_spline(knots: Array, reverse: bool) -> tuple[Array, Array]:
    """Like `spline`, with a lead-in and a run-out."""
    before, after = (RUN_OUT, LEAD_IN) if reverse else (LEAD_IN, RUN_OUT)
    course = curves.evenly(knots, ceil(curves.distances(knots)[-2] / KNOT_SPACING), closed=False)
    head = _extension(course[::-1], knots[0] - knots[1], before)[::-1]
    tail = _extension(np.concatenate([head, course]), knots[-1] - knots[-2], after)
    dense, knot_distance = spline(np.concatenate([head, knots, tail]))
    # The outermost knots only keep the ends straight.
    first, last = np.searchsorted(curves.distances(dense), knot_distance[[1, -2]])
    return dense[first : last + 1], knot_distance[len(head) : -len(tail)] - knot_distance[1]


def _extension(course: Array, direction: Array, metres: float) -> Array:
    """Knots that extend `course` by `metres`: straight on or, if the rest of it is in the way, curving clear."""
    steps = ceil(metres / KNOT_SPACING)
    along = np.arange(steps + 1) * metres / steps
    heading = complex(*direction) / np.hypot(*direction)
    rest = course[: -ceil(2.0 * EXTENSION_CLEARANCE / KNOT_SPACING)] @ (1, 1j)
    candidates = []
    for curvature in EXTENSION_CURVATURES:
        path = complex(*course[-1]) + np.cumsum(heading * np.exp(1j * curvature * along)) * metres / steps
        clearance = min(EXTENSION_CLEARANCE, np.abs(path[:, None] - rest).min())
        candidates.append((clearance, path))
    _, best = max(candidates, key=lambda candidate: candidate[0])
    return np.column_stack([best.real, best.imag])


def _ease_corners(xy: Array, closed: bool) -> Array:
    """Widens corners tighter than MIN_RADIUS where they stand. Plain smoothing would shorten a hairpin instead."""
    for _ in range(MAX_EASING_PASSES):
        step = curves.distances(xy)[-1] / len(xy) if closed else curves.chords(xy)[:-1].mean()
        xy = curves.evenly(xy, len(xy), closed)
        too_tight = (np.abs(curves.curvature(xy, closed)) > 1.0 / MIN_RADIUS)[:, None]
        if not too_tight.any():
            break
        xy = widen_corners(xy, step, too_tight, closed)
    return xy


def widen_corners(xy: Array, step: float, too_tight: Array, closed: bool) -> Array:
    """One step towards wider corners, for samples `step` m apart. `too_tight` is a column of flags, one a sample."""
    push = np.zeros_like(xy)
    for apart in (2, 4, 6, 9):
        # On a wide enough curve, samples this far apart are at least a circle's chord from each other.
        chord = curves.following(xy, apart) - xy
        length = np.hypot(*chord.T)[:, None] + 1e-9
        radius = 1.1 * MIN_RADIUS
        short = np.maximum(2.0 * radius * np.sin(0.5 * apart * step / radius) - length, 0.0)
        push += curves.following(chord * short / length, -apart) - chord * short / length
    smoothing = (curves.blur(xy, 1.0, closed) - xy) * too_tight
    return xy + 0.25 * curves.blur(push, 1.5) + 0.4 * curves.blur(smoothing, 0.7)
