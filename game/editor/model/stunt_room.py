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

INNER_POINT_DISTANCE, OUTER_POINT_DISTANCE, CLEARED_DISTANCE = (
    12.0,
    36.0,
    120.0,
)  # m past its ends: two points in line, and then none


def with_room_for_its_stunt(draft: Draft) -> Draft:
    """For the selected point. Where the road is too short for that, or it would cost another stunt its room, it is left
    for the mistake to be marked."""
    index, points = draft.selected_point, draft.file.points
    if index is None or not (point := points[index]).stunt or _fits(draft, index):
        return draft
    back, on = stunt_shape(point.stunt, point.size, 1.0, point.width or draft.settings.width).points[[0, -1], 1]
    along = curves.distances(draft.places[:, :2])
    along, total = along[:-1] - along[index], along[-1 if draft.settings.closed else -2] - along[index]
    if along[0] > back - CLEARED_DISTANCE or total < on + CLEARED_DISTANCE:
        return draft
    first, last = (
        np.array([np.interp(metres, along, axis) for axis in draft.places.T])
        for metres in (back - OUTER_POINT_DISTANCE, on + OUTER_POINT_DISTANCE)
    )
    if (span := float(np.linalg.norm((last - first)[:2]))) < 1.0:
        return draft
    way = (last - first) / span
    middle = 0.5 * (first + last) - way * 0.5 * (back + on)

    def at(metres: float) -> DraftItem:
        x, y, z = middle + way * metres
        placed = replace(point, x=fit_coordinate(x), y=fit_coordinate(y), z=fit_height(z), radius=None, bank=0.0)
        if not metres:
            return draft.entries["points"][index]._replace(item=placed)
        return DraftItem(replace(placed, stunt=None, size=None, turn="left", jump=0.0, boost=False, checkpoint=False))

    entries = draft.entries["points"]
    before = [entry for entry, metres in zip(entries, along, strict=True) if metres <= back - CLEARED_DISTANCE]
    after = [entry for entry, metres in zip(entries, along, strict=True) if metres >= on + CLEARED_DISTANCE]
    straight = map(
        at,
        (
            back - OUTER_POINT_DISTANCE,
            back - INNER_POINT_DISTANCE,
            0.0,
            on + INNER_POINT_DISTANCE,
            on + OUTER_POINT_DISTANCE,
        ),
    )
    straightened = draft.with_entries("points", [*before, *straight, *after]).selecting("points", [len(before) + 2])
    straightened = with_radii_fitted(straightened)
    if len(straightened.file.points) > MAX_POINTS or _spoils_a_stunt(draft, straightened):
        return draft
    return straightened


def _spoils_a_stunt(draft: Draft, straightened: Draft) -> bool:
    """Whether one has gone, or the one on either side of the selected one fitted and no longer does."""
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
    """Or else another mistake hides whether it does."""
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
