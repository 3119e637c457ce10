"""Adds a point anywhere along the road, without changing its shape."""

import numpy as np

from . import edits
from .draft import Draft
from .features import arc_reaches
from .road_path import RoadPath

# A point this near is used in place of a new one, since points that are close together put a kink in the road.
NEAR_POINT_DISTANCE = 9.0  # m


def with_point_along(draft: Draft, along: float) -> Draft:
    """Selects a point at that distance, which is added unless one is near.

    An arc cannot be split, so anywhere on one gives the arc's own point.
    """
    road = RoadPath(draft)
    shape = road.outline
    apart = np.abs(shape.anchors - along)
    if draft.settings.closed:
        apart = np.minimum(apart, shape.along[-1] - apart)
    apart -= arc_reaches(draft.file)
    if apart.min() < NEAR_POINT_DISTANCE:
        return draft.selecting("points", [int(apart.argmin())])
    index = int(np.searchsorted(shape.anchors, along))
    points = draft.file.points
    before, after = points[index - 1], points[index % len(points)]
    with_point = edits.with_point(draft, index or len(points), *road.at(along))
    if len(with_point.places) == len(points):  # the track has all the points that it may
        return draft.selecting("points", [int(apart.argmin())])
    between = {}
    if before.width != after.width:
        between["width"] = round(float(np.interp(along, shape.along, shape.width)), 1)
    if not (before.radius or after.radius):
        banks = [each.bank for each in points]
        between["bank"] = float(round(np.interp(along, shape.anchors, banks, period=shape.along[-1])))
    return edits.changed(with_point, **between)
