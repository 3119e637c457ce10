"""Turns one stroke of the pointer into a road with few enough points to edit."""

import numpy as np

from models.geometry import curves
from models.geometry.mesh import Array
from models.imports.smoothing import SAMPLE_SPACING, bends, resampled, thinned
from models.imports.spacing import with_room
from models.tracks.centre_line import MAX_LENGTH
from models.tracks.schema import ControlPoint

from .draft import Draft, DraftItem
from .edits import fit_coordinate

# A stroke that is shorter or longer than these limits is scaled to fit.
MIN_ROAD_LENGTH = 700.0  # m
MAX_ROAD_LENGTH = 0.8 * MAX_LENGTH  # m
# A stroke becomes a circuit if its ends come within this share of its length of each other.
MAX_CIRCUIT_GAP_SHARE = 0.1
# A hand's tremor is smoothed away over this share of the stroke's length.
SMOOTHING_SHARE = 1 / 110
MAX_SMOOTHING_LENGTH = 30.0  # m
TURN_PER_POINT = 0.6  # rad
MIN_POINT_SPACING = 24.0  # m
MAX_POINT_SPACING = 120.0  # m
# A circuit starts on its straightest stretch of this length.
START_STRAIGHT_LENGTH = 100.0  # m


def sketched(draft: Draft, stroke: Array) -> Draft:
    """Replaces the draft's points with a road along `stroke`, which has shape (n, 2) and a length above zero."""
    length = curves.distances(stroke)[-2]
    middle = stroke.mean(axis=0)
    road_length = np.clip(length, MIN_ROAD_LENGTH, MAX_ROAD_LENGTH)
    scaled = middle + (stroke - middle) * road_length / length
    xy, closed = _without_overlap(resampled(scaled, closed=False))
    smoothing_length = min(SMOOTHING_SHARE * road_length, MAX_SMOOTHING_LENGTH)
    xy = curves.blur(resampled(xy, closed), smoothing_length / SAMPLE_SPACING, closed)
    xy = with_room(resampled(xy, closed), closed).line
    if closed:
        straightest = curves.blur(bends(xy, closed), 0.5 * START_STRAIGHT_LENGTH / SAMPLE_SPACING).argmin()
        xy = np.roll(xy, -straightest, axis=0)
    chosen = thinned(xy, closed, TURN_PER_POINT, MIN_POINT_SPACING, MAX_POINT_SPACING)
    points = (DraftItem(ControlPoint(x=fit_coordinate(x), y=fit_coordinate(y))) for x, y in chosen.tolist())
    return draft.with_entries("points", points).with_settings(closed=closed, reverse=False).selecting("points", ())


def _without_overlap(xy: Array) -> tuple[Array, bool]:
    """Returns the line, cut where its ends meet, and whether they do meet to make a circuit.

    People draw on past where they began, or stop a little short.
    """
    stride = len(xy) // 400 + 1
    head = np.arange(0, len(xy) // 6, stride)
    tail = np.arange(len(xy) * 3 // 4, len(xy), stride)
    apart = np.linalg.norm(xy[head, None] - xy[tail], axis=2)
    first, last = np.unravel_index(apart.argmin(), apart.shape)
    if apart.min() > MAX_CIRCUIT_GAP_SHARE * len(xy) * SAMPLE_SPACING:
        return xy, False
    spare = len(xy) // 50  # left out at each end, so that the join is a curve and not a step
    return xy[head[first] + spare : tail[last] - spare], True
