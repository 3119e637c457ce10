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
from .edits import height, on_the_map, with_radii_fitted

STRAIGHT_BEYOND, ANCHOR, TURNING_ROOM = 12.0, 36.0, 120.0  # m past its ends: two points in line, and then none


def with_room_for_its_stunt(draft: Draft) -> Draft:
    """For the selected point. Where the road is too short for that, or it would cost another stunt its room, it is left
    for the mistake to be marked."""
    index, points = draft.point, draft.file.points
    if index is None or not (point := points[index]).stunt or _fits(draft, index):
        return draft
    back, on = stunt_shape(point.stunt, point.size, 1.0, point.width or draft.settings.width).points[[0, -1], 1]
    along = curves.distances(draft.places[:, :2])
    along, total = along[:-1] - along[index], along[-1 if draft.settings.closed else -2] - along[index]
    if along[0] > back - TURNING_ROOM or total < on + TURNING_ROOM:
        return draft
    first, last = (
        np.array([np.interp(metres, along, axis) for axis in draft.places.T]) for metres in (back - ANCHOR, on + ANCHOR)
    )
    if (span := float(np.linalg.norm((last - first)[:2]))) < 1.0:
        return draft
    way = (last - first) / span
    middle = 0.5 * (first + last) - way * 0.5 * (back + on)

    def at(metres: float) -> DraftItem:
        x, y, z = middle + way * metres
        placed = replace(point, x=on_the_map(x), y=on_the_map(y), z=height(z), radius=None, bank=0.0)
        if not metres:
            return draft.entries["points"][index]._replace(item=placed)
        return DraftItem(replace(placed, stunt=None, size=None, turn="left", jump=0.0, boost=False, checkpoint=False))

    entries = draft.entries["points"]
    before = [entry for entry, metres in zip(entries, along, strict=True) if metres <= back - TURNING_ROOM]
    after = [entry for entry, metres in zip(entries, along, strict=True) if metres >= on + TURNING_ROOM]
    straight = map(at, (back - ANCHOR, back - STRAIGHT_BEYOND, 0.0, on + STRAIGHT_BEYOND, on + ANCHOR))
    roomy = draft.with_entries("points", [*before, *straight, *after]).selecting("points", [len(before) + 2])
    roomy = with_radii_fitted(roomy)
    if len(roomy.file.points) > MAX_POINTS or _spoils_a_stunt(draft, roomy):
        return draft
    return roomy


def _spoils_a_stunt(draft: Draft, roomy: Draft) -> bool:
    """Whether one has gone, or the one on either side of the selected one fitted and no longer does."""
    old, new = ([index for index, point in enumerate(each.file.points) if point.stunt] for each in (draft, roomy))
    if len(new) < len(old):
        return True
    assert draft.point is not None
    own = old.index(draft.point)
    neighbours = {(own - 1) % len(old), (own + 1) % len(old)} - {own}
    return any(not _fits(roomy, new[other]) and _fits(draft, old[other]) for other in neighbours)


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
