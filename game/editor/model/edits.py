"""What can be done to a draft. Each gives a new one that is still a valid file, though perhaps not yet a road."""

from collections.abc import Sequence
from math import floor, hypot, pi, tan
from typing import Any

import numpy as np
from msgspec.structs import replace

from models.geometry import curves
from models.tracks.centre_line import MIN_RADIUS
from models.tracks.schema import HEIGHTS, MAX_COORDINATE, MOST, ControlPoint

from .draft import PARTS, Draft, DraftItem, Part

MOVE_FALLOFF, RAISE_FALLOFF = 2.0, 9.0  # m of road that follow for each m that a point is moved, and raised
SEGMENT_FIELDS = ("surface", "edges", "left", "right", "verge", "raised", "tunnel")  # as far as the next point


def fit_coordinate(metres: float) -> float:
    return round(max(-MAX_COORDINATE, min(MAX_COORDINATE, float(metres))), 1) + 0.0


def fit_height(metres: float) -> float:
    return round(max(HEIGHTS[0], min(HEIGHTS[1], float(metres))), 1) + 0.0


def _segment_settings(point: ControlPoint) -> dict[str, Any]:
    return {name: getattr(point, name) for name in SEGMENT_FIELDS}


def _with_selection_replaced(draft: Draft, items: Sequence[Any]) -> Draft:
    """In place of the selected ones."""
    entries = list(draft.entries[draft.part])
    for index, item in zip(draft.selected, items, strict=True):
        entries[index] = entries[index]._replace(item=item)
    return draft.with_entries(draft.part, entries)


def changed(draft: Draft, **settings: Any) -> Draft:
    """Those of the selection or, with none, of the track."""
    if not draft.selected:
        return draft.with_settings(**settings)
    return _with_selection_replaced(draft, [replace(item, **settings) for item in draft.selected_items])


def moved(draft: Draft, east: float, north: float) -> Draft:
    shares = _falloff_weights(draft, MOVE_FALLOFF * hypot(east, north))
    entries = list(draft.entries[draft.part])
    for index, share in shares.items():
        item, origin = entries[index]
        if share == 1.0 or not item.radius:  # one with a radius was put just there
            x, y = fit_coordinate(item.x + share * east), fit_coordinate(item.y + share * north)
            entries[index] = DraftItem(replace(item, x=x, y=y), origin)
    return with_radii_fitted(draft.with_entries(draft.part, entries))


def raised(draft: Draft, metres: float) -> Draft:
    if draft.part != "points":
        return draft
    entries = list(draft.entries["points"])
    for index, share in _falloff_weights(draft, RAISE_FALLOFF * abs(metres)).items():
        point, origin = entries[index]
        entries[index] = DraftItem(replace(point, z=fit_height(point.z + share * metres)), origin)
    return draft.with_entries("points", entries)


def _falloff_weights(draft: Draft, reach: float) -> dict[int, float]:
    """How much of a move each makes. Points within `reach` m along the road come some of the way, or it would spike."""
    shares = {}
    if draft.part == "points" and draft.selected and reach:
        *along, lap = curves.distances(draft.places[:, :2])
        held = np.sort(np.take(along, draft.selected))
        held = np.concatenate([held[-1:] - lap, held, held[:1] + lap]) if draft.settings.closed else held
        after = np.searchsorted(held, along)
        apart = np.minimum(*(np.abs(held.take(each, mode="clip") - along) for each in (after - 1, after)))
        near = np.flatnonzero(apart < reach)
        shares = dict(zip(near.tolist(), (0.999 * np.cos(0.5 * pi * apart[near] / reach) ** 2).tolist(), strict=True))
    return shares | dict.fromkeys(draft.selected, 1.0)


def added(draft: Draft, part: Part, item: Any, index: int | None = None) -> Draft:
    """And selected."""
    entries = draft.entries[part]
    if len(entries) >= MOST[part]:
        return draft
    index = len(entries) if index is None else index
    return draft.with_entries(part, (*entries[:index], DraftItem(item), *entries[index:])).selecting(part, [index])


def with_point(draft: Draft, index: int, x: float, y: float, z: float) -> Draft:
    """It takes that place in the order, and the road there carries on as it was."""
    point, points = ControlPoint(x=fit_coordinate(x), y=fit_coordinate(y), z=fit_height(z)), draft.file.points
    if points:
        before = points[index - 1 if index or draft.settings.closed else 0]
        point = replace(point, width=before.width, **_segment_settings(before))
    return with_radii_fitted(added(draft, "points", point, index))


def deleted(draft: Draft) -> Draft:
    gone = set(draft.selected)
    kept = (entry for index, entry in enumerate(draft.entries[draft.part]) if index not in gone)
    return with_radii_fitted(draft.with_entries(draft.part, kept).selecting(draft.part, ()))


def scaled(draft: Draft, times: float) -> Draft:
    """The whole plan, about its middle. Heights stay."""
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
    """The points themselves, so that stunts can be turned round too."""
    if draft.settings.reverse:
        return draft.with_settings(reverse=False)
    entries, turned = draft.entries["points"], []
    for index, (point, origin) in enumerate(entries):
        stretch = _segment_settings(entries[index - 1].item)
        stretch["left"], stretch["right"] = stretch["right"], stretch["left"]
        turned.append(DraftItem(replace(point, **stretch), origin))
    order = turned[:1] + turned[:0:-1] if draft.settings.closed else turned[::-1]
    return draft.with_entries("points", order).selecting("points", ())


def with_radii_fitted(draft: Draft) -> Draft:
    """Shrinks any two that have no room between their points."""
    points = draft.file.points
    if len(points) < 3 or not any(point.radius for point in points):
        return draft
    xy, radii = draft.places[:, :2], np.array([point.radius or 0.0 for point in points])
    setbacks = radii * [tan(0.5 * min(abs(turn), 3.1)) for turn in curves.turns(xy).tolist()]
    if not draft.settings.closed:
        setbacks[[0, -1]] = 0.0
    room = (curves.chords(xy) + 0.01) / (setbacks + curves.following(setbacks) + 1e-9)
    share, entries = np.minimum(room, curves.following(room, -1)), list(draft.entries["points"])
    for index in np.flatnonzero((share < 1.0) & (setbacks > 0.0)).tolist():
        radius = float(floor(radii[index] * share[index]))
        entries[index] = entries[index]._replace(
            item=replace(points[index], radius=radius if radius >= MIN_RADIUS else None)
        )
    return draft.with_entries("points", entries)
