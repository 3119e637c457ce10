"""Turns one stroke of the pointer into a road with few enough points to edit."""

import numpy as np

from models.geometry import curves
from models.geometry.mesh import Array
from models.imports.smoothing import STEP, bends, resampled, thinned
from models.imports.spacing import with_room
from models.tracks.centre_line import MAX_LENGTH
from models.tracks.schema import ControlPoint

from .draft import Draft, DraftItem
from .edits import fit_coordinate

MIN_ROAD_LENGTH, MAX_ROAD_LENGTH = 700.0, 0.8 * MAX_LENGTH  # m; a stroke is scaled to within these
MAX_CIRCUIT_GAP_SHARE = 0.1  # share of its length between its ends, within which it is a circuit
SMOOTHING_SHARE = 1 / 110  # share of its length over which a hand's tremor is smoothed away
TURN_PER_POINT, MIN_POINT_SPACING, MAX_POINT_SPACING = 0.6, 24.0, 120.0  # rad; m; m
START_STRAIGHT_LENGTH = 100.0  # m of the straightest road, for the start


def sketched(draft: Draft, stroke: Array) -> Draft:
    """In place of its points. `stroke` is (n, 2), with some length."""
    length = curves.distances(stroke)[-2]
    middle, wanted = stroke.mean(axis=0), np.clip(length, MIN_ROAD_LENGTH, MAX_ROAD_LENGTH)
    xy, closed = _without_overlap(resampled(middle + (stroke - middle) * wanted / length, closed=False))
    xy = curves.blur(resampled(xy, closed), min(SMOOTHING_SHARE * wanted, 30.0) / STEP, closed)
    xy = with_room(resampled(xy, closed), closed).line
    if closed:
        xy = np.roll(xy, -curves.blur(bends(xy, closed), 0.5 * START_STRAIGHT_LENGTH / STEP).argmin(), axis=0)
    chosen = thinned(xy, closed, TURN_PER_POINT, MIN_POINT_SPACING, MAX_POINT_SPACING)
    points = (DraftItem(ControlPoint(x=fit_coordinate(x), y=fit_coordinate(y))) for x, y in chosen.tolist())
    return draft.with_entries("points", points).with_settings(closed=closed, reverse=False).selecting("points", ())


def _without_overlap(xy: Array) -> tuple[Array, bool]:
    """And whether it is a circuit. People draw on past where they began, or stop a little short."""
    stride = len(xy) // 400 + 1
    head, tail = np.arange(0, len(xy) // 6, stride), np.arange(len(xy) * 3 // 4, len(xy), stride)
    apart = np.linalg.norm(xy[head, None] - xy[tail], axis=2)
    first, last = np.unravel_index(apart.argmin(), apart.shape)
    if apart.min() > MAX_CIRCUIT_GAP_SHARE * len(xy) * STEP:
        return xy, False
    spare = len(xy) // 50  # left out at each end, so that the join is a curve and not a step
    return xy[head[first] + spare : tail[last] - spare], True
