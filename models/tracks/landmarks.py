"""Scenery that a track file puts in a place of its choosing."""

from collections.abc import Sequence
from math import atan2, radians

import numpy as np

from models.scenery.kit import KINDS
from models.scenery.scattering import Planting
from models.scenery.themes import THEMES, Scatter, Theme

from .road import Road
from .schema import Landmark
from .site import RoadSite


def in_the_way(landmarks: Sequence[Landmark], road: Road) -> list[Landmark]:
    if not landmarks:
        return []
    outside = road.locate(np.array([(mark.x, mark.y) for mark in landmarks]))[1]
    return [mark for mark, metres in zip(landmarks, outside, strict=True) if metres < 0.5 * KINDS[mark.kind].radius]


def planted_landmarks(landmarks: Sequence[Landmark], road: Road, site: RoadSite, theme: Theme) -> list[Planting]:
    """Each faces the road."""
    left_out = in_the_way(landmarks, road)
    spots: dict[str, list[tuple[float, ...]]] = {}
    for mark in (mark for mark in landmarks if mark not in left_out):
        to_road = road.centre[:, :2] - (mark.x, mark.y)
        east, north = to_road[np.hypot(*to_road.T).argmin()]
        spots.setdefault(mark.kind, []).append((mark.x, mark.y, 0.0, atan2(north, east) + radians(mark.heading), 1.0))
    planted = []
    for kind, rows in spots.items():
        table = np.array(rows)
        table[:, 2] = site.ground(table[:, :2])
        planted.append(Planting(Scatter(kind, 0.0, 0.0, 0.0, landmark_colours(kind, theme)), table))
    return planted


def landmark_colours(kind: str, theme: Theme) -> tuple[str, ...]:
    """Those of that kind in `theme`, or else in the first theme with that kind."""
    return next(each.colours for other in (theme, *THEMES.values()) for each in other.scenery if each.kind == kind)
