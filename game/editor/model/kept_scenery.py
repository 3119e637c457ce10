"""Keeps a track's scenery where it is, by recording the road that it was laid out for as the first edit is made."""

from itertools import pairwise
from math import dist

from models.tracks.landscape import original_landscape
from models.tracks.schema import MAX_ORIGINAL_POINTS, OriginalRoad, TrackFile

MAX_RIDE_SPACING = 40.0  # m between points; an imported ride never has more, and a drawn road nearly always does
MAX_END_SHIFT = 100.0  # m


def original_after_edit(before: TrackFile, after: TrackFile) -> OriginalRoad | None:
    """What the `original` of a track should be after an edit."""
    old, new = OriginalRoad.of(before), OriginalRoad.of(after)
    if old == new:
        return after.original
    if _places(old).isdisjoint(_places(new)):  # It is another road altogether.
        return None
    if _has_lost_an_end(before.original or old, new):
        return None
    if before.original:
        # A road that has been put back as it was is the track that it was, with its records.
        return None if before.original == new else before.original
    return old if len(old.points) <= MAX_ORIGINAL_POINTS and original_landscape(old, after.theme) else None


def _has_lost_an_end(original: OriginalRoad, road: OriginalRoad) -> bool:
    """Whether a recorded ride has had its start or its finish cut away, which may be someone's way home.

    The file must not go on holding that. A file does not say that it was recorded, so it is judged by its points.
    """
    ride = [(point.x, point.y) for point in original.points]
    if len(ride) < 2 or any(dist(*pair) > MAX_RIDE_SPACING for pair in pairwise(ride)):
        return False
    return any(all(dist(end, place) > MAX_END_SHIFT for place in _places(road)) for end in (ride[0], ride[-1]))


def _places(road: OriginalRoad) -> set[tuple[float, float]]:
    return {(point.x, point.y) for point in road.points}
