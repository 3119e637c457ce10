"""A quick centre line that any points at all can make, for the editor to draw while they are dragged."""

from typing import NamedTuple

import numpy as np

from models.geometry import curves
from models.geometry.mesh import Array

from .centre_line import LayoutError, round_corners, spline
from .schema import TrackFile

MIN_SPACING = 4.0  # m between samples
MAX_SAMPLES = 8000


class Outline(NamedTuple):
    centre: Array  # (samples, 3); on a circuit, the last sample repeats the first
    width: Array  # m
    along: Array  # m from the start to each sample
    passed: Array  # for each sample, the index of the last control point passed
    anchors: Array  # m from the start to each control point


def outline(file: TrackFile) -> Outline:
    count = len(file.points)
    given = np.array([(point.x, point.y) for point in file.points]).reshape(-1, 2)
    if count < 2:
        return Outline(np.zeros((0, 3)), np.zeros(0), np.zeros(0), np.zeros(0, int), np.zeros(count))
    closed = file.closed and count > 2
    numbers = np.arange(count)
    given += 1e-4 * numbers[:, None]  # so that no two are in one place
    knots, owner, on_corner = given, numbers, np.ones(count, bool)
    radii = [point.radius if closed or 0 < index < count - 1 else None for index, point in enumerate(file.points)]
    if any(radii):
        try:
            knots, owner, on_corner = round_corners(given, radii, numbers)
        except LayoutError:
            radii = []
    if not closed:  # the spline is a loop, so give it knots that keep the two ends straight
        last = np.flatnonzero(on_corner)[-1] + 1
        knots, owner, on_corner = knots[:last], owner[:last], on_corner[:last]
        knots = np.vstack([2.0 * knots[0] - knots[1], knots, 2.0 * knots[-1] - knots[-2]])
    step = max(MIN_SPACING, curves.distances(knots)[-1] / MAX_SAMPLES)
    dense, at_knot = spline(knots / step)
    dense, at_knot = curves.closed(dense) * step, at_knot * step
    along = curves.distances(dense)[:-1]
    if not closed:
        inside = (along > at_knot[1] - 1e-6) & (along < at_knot[-2] + 1e-6)
        dense, along, at_knot = dense[inside], along[inside] - at_knot[1], at_knot[1:-1] - at_knot[1]
    knots_per_corner = np.bincount(owner[on_corner], None, count).clip(1)
    anchors = np.bincount(owner[on_corner], at_knot[on_corner], count) / knots_per_corner
    z, width = (
        np.interp(along, anchors, values, period=along[-1] if closed else None)
        for values in ([point.z for point in file.points], [point.width or file.width for point in file.points])
    )
    passed = np.searchsorted(anchors, along, side="right") - 1
    passed = passed % count if closed else passed.clip(0, count - 2)
    return Outline(np.column_stack([dense, z]), width, along, passed, anchors)
