"""The edits to a draft. Each returns a new draft that is a valid track file, though its road may not build."""

from collections.abc import Sequence
from math import floor, hypot, pi, tan
from typing import Any

import numpy as np
from msgspec.structs import replace

from models.geometry import curves
from models.tracks.centre_line import MIN_RADIUS
from models.tracks.schema import HEIGHT_RANGE, MAX_COORDINATE, MAX_ITEMS, ControlPoint

from .draft import PARTS, Draft, DraftItem, Part
from .features import straight_needed

# Points near a dragged one follow it part of the way, so that the road bends and does not spike.
MOVE_FALLOFF = 2.0  # m of road that follow, for each m that a point is moved
RAISE_FALLOFF = 9.0  # m of road that follow, for each m that a point is raised
# This is below 1, which is the weight that marks a selected item.
MAX_FOLLOWER_WEIGHT = 0.999
# Turns are capped short of a half turn, where an arc would need endless room.
MAX_ARC_TURN = 3.1  # rad
# Two points in line beyond each end of a stunt hold the road straight.
INNER_HOLD_DISTANCE = 12.0  # m past the stunt's end
OUTER_HOLD_DISTANCE = 32.0  # m past the stunt's end
MAX_HOLD_OFFSET = 0.5  # m out of line that such a point may be
# These settings of a point apply to the road from there to the next point.
SEGMENT_FIELDS = ("surface", "edges", "left", "right", "verge", "raised", "tunnel")


def fit_coordinate(metres: float) -> float:
    """Clamps an x or a y to the map and rounds it to 0.1 m. Adding 0.0 turns -0.0 into 0.0."""
    return round(max(-MAX_COORDINATE, min(MAX_COORDINATE, float(metres))), 1) + 0.0


def fit_height(metres: float) -> float:
    """Like `fit_coordinate`, for a height."""
    return round(max(HEIGHT_RANGE[0], min(HEIGHT_RANGE[1], float(metres))), 1) + 0.0


def fit_heading(degrees: float) -> float:
    return (degrees + 180.0) % 360.0 - 180.0


def _segment_settings(point: ControlPoint) -> dict[str, Any]:
    return {name: getattr(point, name) for name in SEGMENT_FIELDS}


def _with_selection_replaced(draft: Draft, items: Sequence[Any]) -> Draft:
    entries = list(draft.entries[draft.part])
    for index, item in zip(draft.selected, items, strict=True):
        entries[index] = entries[index]._replace(item=item)
    return draft.with_entries(draft.part, entries)


def changed(draft: Draft, **settings: Any) -> Draft:
    """Changes settings of the selected items, or of the track if nothing is selected."""
    if not draft.selected:
        return draft.with_settings(**settings)
    return _with_selection_replaced(draft, [replace(item, **settings) for item in draft.selected_items])


def moved(draft: Draft, east: float, north: float) -> Draft:
    weights = _falloff_weights(draft, MOVE_FALLOFF * hypot(east, north))
    entries = list(draft.entries[draft.part])
    straights = stunt_straights(draft) if draft.part == "points" else []
    in_a_stunt = {index for straight in straights for index in straight}
    for index, weight in weights.items():
        item, origin = entries[index]
        # A point with a radius or in a stunt's straight was placed exactly, so it moves only if it is selected.
        if weight == 1.0 or not (item.radius or index in in_a_stunt):
            x, y = fit_coordinate(item.x + weight * east), fit_coordinate(item.y + weight * north)
            entries[index] = DraftItem(replace(item, x=x, y=y), origin)
    return with_radii_fitted(draft.with_entries(draft.part, entries))


def with_whole_stunts_selected(draft: Draft) -> Draft:
    """Widens the selection to all of any stunt's straight that it touches, so that moving it spoils no stunt."""
    selected = set(draft.selected if draft.part == "points" else ())
    touched = (straight for straight in stunt_straights(draft) if selected.intersection(straight))
    more = [index for straight in touched for index in straight if index not in selected]
    return draft.selecting(draft.part, [*more, *draft.selected]) if more else draft


def stunt_straights(draft: Draft) -> list[range]:
    """For each stunt or jump, the points that hold its road straight."""
    stunts = [index for index, point in enumerate(draft.file.points) if point.stunt or point.jump]
    if not stunts:
        return []
    xy = draft.places[:, :2]
    along = curves.distances(xy)[:-1]
    reach = OUTER_HOLD_DISTANCE + 1.0
    straights = []
    for index in stunts:
        start, end = straight_needed(draft.file.points[index], draft.settings.width)
        first, after = np.searchsorted(along, along[index] + np.array([start - reach, end + reach])).tolist()
        chord = xy[after - 1] - xy[first]
        if np.abs(curves.cross(xy[first:after] - xy[first], chord)).max() <= MAX_HOLD_OFFSET * hypot(*chord):
            straights.append(range(first, after))
    return straights


def raised(draft: Draft, metres: float) -> Draft:
    if draft.part != "points":
        return draft
    entries = list(draft.entries["points"])
    for index, weight in _falloff_weights(draft, RAISE_FALLOFF * abs(metres)).items():
        point, origin = entries[index]
        entries[index] = DraftItem(replace(point, z=fit_height(point.z + weight * metres)), origin)
    return draft.with_entries("points", entries)


def _falloff_weights(draft: Draft, reach: float) -> dict[int, float]:
    """The share of a move that each item makes, by index.

    Selected items make all of it, and points within `reach` m of them along the road make part of it.
    """
    weights = {}
    if draft.part == "points" and draft.selected and reach:
        *along, lap = curves.distances(draft.places[:, :2])
        selected_along = np.sort(np.take(along, draft.selected))
        if draft.settings.closed:  # the nearest selected point may be across the start line
            selected_along = np.concatenate([selected_along[-1:] - lap, selected_along, selected_along[:1] + lap])
        after = np.searchsorted(selected_along, along)
        to_previous = np.abs(selected_along.take(after - 1, mode="clip") - along)
        to_next = np.abs(selected_along.take(after, mode="clip") - along)
        apart = np.minimum(to_previous, to_next)
        near = np.flatnonzero(apart < reach)
        falloff = MAX_FOLLOWER_WEIGHT * np.cos(0.5 * pi * apart[near] / reach) ** 2
        weights = dict(zip(near.tolist(), falloff.tolist(), strict=True))
    return weights | dict.fromkeys(draft.selected, 1.0)


def added(draft: Draft, part: Part, item: Any, index: int | None = None) -> Draft:
    """Inserts `item`, by default at the end, and selects it."""
    entries = draft.entries[part]
    if len(entries) >= MAX_ITEMS[part]:
        return draft
    index = len(entries) if index is None else index
    return draft.with_entries(part, (*entries[:index], DraftItem(item), *entries[index:])).selecting(part, [index])


def with_point(draft: Draft, index: int, x: float, y: float, z: float) -> Draft:
    """Inserts a point at `index`. It copies the point before it, so that the road keeps its width and settings."""
    point = ControlPoint(x=fit_coordinate(x), y=fit_coordinate(y), z=fit_height(z))
    points = draft.file.points
    if points:
        before = points[index - 1 if index or draft.settings.closed else 0]
        point = replace(point, width=before.width, **_segment_settings(before))
    return with_radii_fitted(added(draft, "points", point, index))


def turned(draft: Draft, degrees: float) -> Draft:
    """Turns each selected prop or landmark to the left."""
    items = [replace(item, heading=fit_heading(item.heading + degrees)) for item in draft.selected_items]
    return _with_selection_replaced(draft, items)


def deleted(draft: Draft) -> Draft:
    gone = set(draft.selected)
    kept = (entry for index, entry in enumerate(draft.entries[draft.part]) if index not in gone)
    return with_radii_fitted(draft.with_entries(draft.part, kept).selecting(draft.part, ()))


def cleared(draft: Draft) -> Draft:
    """Takes away the road and all that was placed by it. The track's settings stay."""
    for part in PARTS:
        draft = draft.with_entries(part, ())
    return draft.selecting("points", ())


def scaled(draft: Draft, times: float) -> Draft:
    """Scales the whole layout about its centre. Heights do not change."""
    x, y, _ = draft.places.mean(axis=0) * (1.0 - times)
    for part in PARTS:
        entries = (
            DraftItem(replace(item, x=fit_coordinate(x + times * item.x), y=fit_coordinate(y + times * item.y)), origin)
            for item, origin in draft.entries[part]
        )
        draft = draft.with_entries(part, entries)
    return with_radii_fitted(draft)


def started_at(draft: Draft, index: int) -> Draft:
    entries = draft.entries["points"]
    return draft.with_entries("points", entries[index:] + entries[:index]).selecting("points", [0])


def reversed_points(draft: Draft) -> Draft:
    """Reverses the road by reordering its points. Unlike the file's `reverse` flag, this works with stunts."""
    if draft.settings.reverse:
        return draft.with_settings(reverse=False)
    entries = draft.entries["points"]
    reordered = []
    for index, (point, origin) in enumerate(entries):
        stretch = _segment_settings(entries[index - 1].item)
        stretch["left"], stretch["right"] = stretch["right"], stretch["left"]
        reordered.append(DraftItem(replace(point, **stretch), origin))
    order = reordered[:1] + reordered[:0:-1] if draft.settings.closed else reordered[::-1]
    return draft.with_entries("points", order).selecting("points", ())


def with_radii_fitted(draft: Draft) -> Draft:
    """Shrinks the radii of neighbouring points whose arcs would overlap."""
    points = draft.file.points
    if len(points) < 3 or not any(point.radius for point in points):
        return draft
    xy = draft.places[:, :2]
    radii = np.array([point.radius or 0.0 for point in points])
    # A setback is the distance from a point to where its arc meets the straight.
    setbacks = radii * [tan(0.5 * min(abs(turn), MAX_ARC_TURN)) for turn in curves.turns(xy).tolist()]
    if not draft.settings.closed:
        setbacks[[0, -1]] = 0.0
    segment_scale = (curves.chords(xy) + 0.01) / (setbacks + curves.following(setbacks) + 1e-9)
    scale = np.minimum(segment_scale, curves.following(segment_scale, -1))
    entries = list(draft.entries["points"])
    for index in np.flatnonzero((scale < 1.0) & (setbacks > 0.0)).tolist():
        radius = float(floor(radii[index] * scale[index]))
        fitted = replace(points[index], radius=radius if radius >= MIN_RADIUS else None)
        entries[index] = entries[index]._replace(item=fitted)
    return draft.with_entries("points", entries)
