"""Copy and paste: of props or landmarks, or of a stretch of road with its stunts."""

from collections.abc import Iterator, Sequence
from math import hypot
from typing import Any, NamedTuple

import numpy as np
from msgspec.structs import replace

from models.geometry.mesh import Array
from models.imports.smoothing import resampled
from models.tracks.schema import MAX_ITEMS, ControlPoint

from .draft import Draft, DraftItem, Part
from .edits import fit_coordinate, fit_height
from .joining import GUARD_DISTANCE, MIN_GAP, bend_between, few_places, first_that_builds, point_like, spliced
from .road_path import STUNT_MARGIN, RoadPath

DEFAULT_REACH = 40.0  # m
END_GAP = 20.0  # m of straight between an open road's end and what is pasted there
# The road bends to meet a pasted stretch over this length, and over more for each radian between them.
MIN_JOIN_LENGTH = 25.0  # m
JOIN_LENGTH_PER_RADIAN = 60.0  # m
SEARCH_STEP = 20.0  # m between the places that are tried for a stretch
MAX_SEARCH_DISTANCE = 400.0  # m along the road from the pointer


class Clip(NamedTuple):
    part: Part
    items: tuple[Any, ...]  # where they were copied from; points are in driving order
    # For points: the directions in which the road enters and leaves them, as complex numbers of length 1.
    entering: complex = 1j
    leaving: complex = 1j


def copied(draft: Draft) -> Clip | None:
    """The selection, or None if there is none. Of points, it is all the road from the first selected to the last."""
    if not draft.selected:
        return None
    if draft.part != "points":
        return Clip(draft.part, tuple(draft.selected_items))
    if len(draft.places) < 2:
        return Clip("points", draft.file.points)
    road = RoadPath(draft)
    run = _run_through(sorted(draft.selected), len(road.points), road.closed)
    laps = road.laps_to(road.anchors[run[0]] - 0.01)[run]
    spans = road.spans[run] + laps[:, None]
    start, end = float(spans[:, 0].min()), float(spans[:, 1].max())
    points = [road.points[index] for index in run]
    # An arc or a stunt at either end needs the straight that leads into it.
    anchors, margins = road.anchors[run] + laps, road.margins[run]
    lead_in = _straight(road, start, -1.0, points[0]) if (spans[:, 0] - margins).min() < anchors[0] else []
    lead_out = _straight(road, end, 1.0, points[-1]) if (spans[:, 1] + margins).max() > anchors[-1] else []
    items = (*lead_in[::-1], *points, *lead_out)
    return Clip("points", items, complex(*road.direction(start)), complex(*road.direction(end)))


def pasted(draft: Draft, clip: Clip, at: Sequence[float] | Array, reach: float = DEFAULT_REACH) -> Draft:
    """The draft with the clip in it and selected, or else the very same draft if there is no room for it.

    Props and landmarks are centred on `at`, which is an x and a y. Points are fitted into the road nearest to `at`,
    clear of its stunts and its start line. They continue an open road instead, if `at` is at its end or over `reach`
    metres from it, or if they fit nowhere near.
    """
    if len(draft.entries[clip.part]) + len(clip.items) > MAX_ITEMS[clip.part]:
        return draft
    if clip.part != "points" or len(draft.places) < 2:
        return _placed(draft, clip, complex(at[0], at[1]))
    road = RoadPath(draft)
    along, apart = road.nearest(at[:2])
    continues = not road.closed and (apart > reach or along > road.length - reach)
    if not continues and (fitted := first_that_builds(_fittings(road, clip, along))):
        return fitted
    return draft if road.closed else first_that_builds([_continued(road, clip)]) or draft


def _run_through(selected: list[int], count: int, closed: bool) -> list[int]:
    """The indices of the shortest run of points that has all the selected ones."""
    if not closed:
        return list(range(selected[0], selected[-1] + 1))
    widest_gap = int(np.diff(selected, prepend=selected[-1] - count).argmax())
    first, last = selected[widest_gap], selected[widest_gap - 1]
    return [(first + step) % count for step in range((last - first) % count + 1)]


def _straight(road: RoadPath, along: float, outward: float, model: ControlPoint) -> list[ControlPoint]:
    direction = outward * np.append(road.direction(along), 0.0)
    points = (point_like(model, road.at(along) + direction * metres) for metres in (1.0, GUARD_DISTANCE, STUNT_MARGIN))
    return [point for point in points if hypot(point.x - model.x, point.y - model.y) > MIN_GAP]


def _places(clip: Clip) -> Array:
    return np.array([complex(item.x, item.y) for item in clip.items])


def _placed(draft: Draft, clip: Clip, middle: complex) -> Draft:
    places = _places(clip)
    # The shift is rounded once for all, so that a stack stays a stack.
    places += np.round(middle - places.mean(), 1)
    old = draft.entries[clip.part]
    new = [
        DraftItem(replace(item, x=fit_coordinate(place.real), y=fit_coordinate(place.imag)))
        for item, place in zip(clip.items, places, strict=True)
    ]
    if clip.part == "points":
        draft = draft.with_settings(closed=False, reverse=False)
    return draft.with_entries(clip.part, [*old, *new]).selecting(clip.part, range(len(old), len(old) + len(new)))


def _laid(clip: Clip, start: complex, turn: complex, heights: Array) -> list[ControlPoint]:
    """The clip's points, turned by multiplying by `turn`, with the first at `start`."""
    places = _places(clip)
    return [
        replace(point, x=fit_coordinate(place.real), y=fit_coordinate(place.imag), z=fit_height(z))
        for point, place, z in zip(clip.items, start + (places - places[0]) * turn, heights, strict=True)
    ]


def _continued(road: RoadPath, clip: Clip) -> Draft:
    x, y, z = road.at(road.length)
    onward = complex(*road.direction(road.length))
    heights = np.array([point.z for point in clip.items])
    points = _laid(clip, complex(x, y) + END_GAP * onward, onward / clip.entering, heights - heights[0] + z)
    return spliced(road, road.length, None, points)


def _fittings(road: RoadPath, clip: Clip, along: float) -> Iterator[Draft]:
    """The draft with the clip in place of as much road, at each free place, starting with the nearest to `along`."""
    places = _places(clip)
    chord = places[-1] - places[0]
    axis = chord / abs(chord) if chord else clip.entering
    swing = max(abs(np.angle(clip.entering / axis)), abs(np.angle(clip.leaving / axis)))
    half = 0.5 * abs(chord) + MIN_JOIN_LENGTH + JOIN_LENGTH_PER_RADIAN * swing
    for shift in sorted(np.arange(-MAX_SEARCH_DISTANCE, MAX_SEARCH_DISTANCE + 1.0, SEARCH_STEP), key=abs):
        if stretch := _free_stretch(road, along + shift, half):
            yield _fitted(road, clip, axis, *stretch)


def _free_stretch(road: RoadPath, middle: float, half: float) -> tuple[float, float] | None:
    """The stretch about `middle` whose ends are twice `half` metres apart, if it holds nothing that must stay."""
    for reach in np.arange(half, 2.0 * half, 0.25 * SEARCH_STEP):
        leaves, rejoins = middle - reach, middle + reach
        if np.hypot(*(road.at(rejoins) - road.at(leaves))[:2]) >= 2.0 * half - 1.0:
            break
    else:
        return None
    if not road.closed and (leaves < 0.0 or rejoins > road.length):
        return None
    spans = road.spans + road.laps_to(middle - 0.5 * road.length)[:, None] + np.outer(road.margins, (-1.0, 1.0))
    in_the_way = road.fixed & (spans[:, 0] < rejoins) & (spans[:, 1] > leaves)
    return None if in_the_way.any() else (leaves, rejoins)


def _fitted(road: RoadPath, clip: Clip, axis: complex, leaves: float, rejoins: float) -> Draft:
    start, end = road.at([leaves, rejoins])
    across = complex(*(end - start)[:2])
    turn = across / abs(across) / axis
    places = _places(clip)
    chord = abs(places[-1] - places[0])
    first = complex(*start[:2]) + 0.5 * across * (1.0 - chord / abs(across))

    # The clip is tilted, so that each of its ends is on the slope between the two ends of the road.
    lengths = np.cumsum(np.abs(np.diff(places, prepend=places[0])))
    heights = np.array([point.z for point in clip.items])
    wanted = np.interp((-chord, chord), (-abs(across), abs(across)), (start[2], end[2]))
    heights += np.interp(lengths, (0.0, lengths[-1]), wanted - heights[[0, -1]])
    points = _laid(clip, first, turn, heights)

    def xyz(point: ControlPoint) -> Array:
        return np.array([point.x, point.y, point.z])

    def xy(direction: complex) -> Array:
        return np.array([direction.real, direction.imag])

    way_in = _link(start, road.direction(leaves), xyz(points[0]), xy(clip.entering * turn))
    way_out = _link(xyz(points[-1]), xy(clip.leaving * turn), end, road.direction(rejoins))
    before = [point_like(road.point_before(leaves), place) for place in way_in]
    after = [point_like(road.point_before(rejoins), place) for place in way_out]
    draft = spliced(road, leaves, rejoins, [*before, *points, *after])
    return draft.selecting("points", draft.selected[len(before) : len(before) + len(points)])


def _link(start: Array, leaving: Array, end: Array, arriving: Array) -> Array:
    """The places of the points of a bend, between its two ends."""
    bend = bend_between(start[:2], leaving, end[:2], arriving)
    line = resampled(np.column_stack([bend, np.linspace(start[2], end[2], len(bend))]), closed=False)
    return few_places(line)[1:-1]
