"""Straightens the road round a point, so that a stunt can be put anywhere."""

from contextlib import suppress

import numpy as np
from msgspec.structs import replace

from models.geometry import curves
from models.tracks.centre_line import LayoutError, trace
from models.tracks.schema import MAX_POINTS
from models.tracks.splice import find_stunts
from models.tracks.stunts import stunt_shape

from .draft import Draft, DraftItem
from .edits import fit_coordinate, fit_height, with_radii_fitted

# Two points in line beyond each end of a stunt hold the road straight.
INNER_POINT_DISTANCE = 12.0  # m past the stunt's end
OUTER_POINT_DISTANCE = 36.0  # m past the stunt's end
# Other points this close are removed, so that the road has room to turn onto the straight.
CLEARED_DISTANCE = 120.0  # m past the stunt's end


def with_room_for_its_stunt(draft: Draft) -> Draft:
    """Straightens the road for the selected point's stunt.

    If the road is too short for that, or another stunt would lose its room, the draft is returned unchanged and the
    editor marks the fault.
    """
    index = draft.selected_point
    if index is None or not (point := draft.file.points[index]).stunt or _fits(draft, index):
        return draft
    # All distances are along the road from the selected point, and negative behind it.
    shape = stunt_shape(point.stunt, point.size, 1.0, point.width or draft.settings.width)
    start, end = shape.points[[0, -1], 1]
    distances = curves.distances(draft.places[:, :2])
    along = distances[:-1] - distances[index]
    road_end = distances[-1 if draft.settings.closed else -2] - distances[index]
    if along[0] > start - CLEARED_DISTANCE or road_end < end + CLEARED_DISTANCE:
        return draft
    first, last = (
        np.array([np.interp(metres, along, axis) for axis in draft.places.T])
        for metres in (start - OUTER_POINT_DISTANCE, end + OUTER_POINT_DISTANCE)
    )
    if (span := float(np.linalg.norm((last - first)[:2]))) < 1.0:
        return draft
    direction = (last - first) / span
    origin = 0.5 * (first + last) - direction * 0.5 * (start + end)

    def point_at(metres: float) -> DraftItem:
        x, y, z = origin + direction * metres
        placed = replace(point, x=fit_coordinate(x), y=fit_coordinate(y), z=fit_height(z), radius=None, bank=0.0)
        if not metres:
            return draft.entries["points"][index]._replace(item=placed)
        return DraftItem(replace(placed, stunt=None, size=None, turn="left", jump=0.0, boost=False, checkpoint=False))

    entries = draft.entries["points"]
    before = [entry for entry, metres in zip(entries, along, strict=True) if metres <= start - CLEARED_DISTANCE]
    after = [entry for entry, metres in zip(entries, along, strict=True) if metres >= end + CLEARED_DISTANCE]
    before += [point_at(start - OUTER_POINT_DISTANCE), point_at(start - INNER_POINT_DISTANCE)]
    after = [point_at(end + INNER_POINT_DISTANCE), point_at(end + OUTER_POINT_DISTANCE), *after]
    straightened = draft.with_entries("points", [*before, point_at(0.0), *after]).selecting("points", [len(before)])
    straightened = with_radii_fitted(straightened)
    if len(straightened.file.points) > MAX_POINTS or _spoils_a_stunt(draft, straightened):
        return draft
    return straightened


def _spoils_a_stunt(draft: Draft, straightened: Draft) -> bool:
    """Whether straightening removed a stunt, or the stunt before or after the selected one no longer fits."""
    old, new = (
        [index for index, point in enumerate(each.file.points) if point.stunt] for each in (draft, straightened)
    )
    if len(new) < len(old):
        return True
    assert draft.selected_point is not None
    own = old.index(draft.selected_point)
    neighbours = {(own - 1) % len(old), (own + 1) % len(old)} - {own}
    return any(not _fits(straightened, new[other]) and _fits(draft, old[other]) for other in neighbours)


def _fits(draft: Draft, index: int) -> bool:
    """Whether the stunt at `index` has room. Also true if some other fault in the layout makes that unknowable."""
    points = tuple(
        replace(point, stunt=None) if point.stunt and at != index else point
        for at, point in enumerate(draft.file.points)
    )
    file = replace(draft.file, points=points)
    with suppress(LayoutError):
        line = trace(file)
        try:
            find_stunts(line, float(np.median(curves.chords(line.xy))), file)
        except LayoutError:
            return False
    return True
