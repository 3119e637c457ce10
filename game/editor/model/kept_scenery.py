"""Keeps a track's scenery where it is, by recording the road that it was laid out for as the first edit is made."""

from itertools import pairwise
from math import dist

import numpy as np

from models.tracks.landscape import original_landscape
from models.tracks.schema import MAX_ORIGINAL_POINTS, OriginalRoad, TrackFile

MAX_RIDE_SPACING = 40.0  # m between points; an imported ride never has more, and a drawn road mostly does
MIN_CLOSE_SHARE = 0.9  # of a ride's points, since an earlier edit may have left gaps
MAX_RIDE_SHIFT = 100.0  # m


def original_after_edit(before: TrackFile, after: TrackFile) -> OriginalRoad | None:
    """What the `original` of a track should be after an edit."""
    old, new = OriginalRoad.of(before), OriginalRoad.of(after)
    if old == new:
        return after.original
    if _places(old).isdisjoint(_places(new)):  # It is another road altogether.
        return None
    if _has_lost_part_of_a_ride(before.original or old, new):
        return None
    if before.original:
        # A road that has been put back as it was is the track that it was, with its records.
        return None if before.original == new else before.original
    return old if len(old.points) <= MAX_ORIGINAL_POINTS and original_landscape(old, after.theme) else None


def _has_lost_part_of_a_ride(original: OriginalRoad, road: OriginalRoad) -> bool:
    """Whether part of a recorded ride has been cut away, which may be someone's way home.

    The file must not go on holding that. A file does not say that it was recorded, so it is judged by its points.
    """
    ride = [(point.x, point.y) for point in original.points]
    if len(ride) < 2 or np.mean([dist(*pair) <= MAX_RIDE_SPACING for pair in pairwise(ride)]) < MIN_CLOSE_SHARE:
        return False
    kept = _places(road)
    places = np.array(list(kept))
    return any(np.hypot(*(places - gone).T).min() > MAX_RIDE_SHIFT for gone in set(ride) - kept)


def _places(road: OriginalRoad) -> set[tuple[float, float]]:
    return {(point.x, point.y) for point in road.points}
