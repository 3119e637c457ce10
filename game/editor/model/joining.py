"""Puts a new stretch of road in place of an old one, and leaves the rest of the road as it was."""

from collections.abc import Iterable, Sequence
from itertools import islice
from math import ceil, dist

import numpy as np
from msgspec.structs import replace

from models.geometry import curves
from models.geometry.mesh import Array
from models.imports.smoothing import SAMPLE_SPACING, metres_in, thinned
from models.tracks.centre_line import MAX_LENGTH, LayoutError
from models.tracks.road_builder import build_road
from models.tracks.schema import MAX_POINTS, ControlPoint

from .draft import Draft, DraftItem
from .edits import SEGMENT_FIELDS, fit_coordinate, fit_height, with_radii_fitted
from .road_path import RoadPath

TURN_PER_POINT = 0.45  # rad
MIN_POINT_SPACING = 15.0  # m
MAX_POINT_SPACING = 90.0  # m
# A new point nearer than this to its neighbour is left out, since rounding its coordinates would kink the road.
MIN_GAP = 5.0  # m
# A guard is a second point this far from a first. The pair keeps a bend on one side from reaching the other.
GUARD_DISTANCE = 14.0  # m
MAX_BUILDS = 4  # how many ways to make one edit are tried


def bend_between(start: Array, leaving: Array, end: Array, arriving: Array) -> Array:
    """A smooth line from `start` to `end`, which has those unit directions there."""
    chord = dist(start, end)
    t = np.linspace(0.0, 1.0, max(4, ceil(chord)))[:, None]
    # The sharper the turn, the further the line keeps to each direction, which brings it close to an arc.
    carry = chord / (0.5 + 0.25 * float(np.linalg.norm(leaving + arriving)))
    swing = carry * t * (1.0 - t) * ((1.0 - t) * leaving - t * arriving)
    return np.asarray(start + (end - start) * t * t * (3.0 - 2.0 * t) + swing)


def few_places(line: Array) -> Array:
    """Enough of an evenly sampled line's samples to keep its shape, with its first and its last."""
    chosen = thinned(line, False, TURN_PER_POINT, MIN_POINT_SPACING, MAX_POINT_SPACING)
    return np.vstack([line[:1], chosen[1:-1], line[-1:]])


def point_like(model: ControlPoint, place: Iterable[float]) -> ControlPoint:
    """A plain point at that x, y and z, with the width, surface and edges of `model`."""
    x, y, z = place
    settings = {name: getattr(model, name) for name in SEGMENT_FIELDS}
    return ControlPoint(x=fit_coordinate(x), y=fit_coordinate(y), z=fit_height(z), width=model.width, **settings)


def spliced(road: RoadPath, leaves: float | None, rejoins: float | None, stretch: Sequence[ControlPoint]) -> Draft:
    """The draft with `stretch` in place of its road from `leaves` to `rejoins`, and with the stretch selected.

    With no `leaves` the stretch is an open road's new beginning, and with no `rejoins` its new ending. An open road
    that is left at its end and rejoined at its start becomes a circuit.
    """
    if road.closed:
        assert leaves is not None
        assert rejoins is not None
        return _in_circuit(road, leaves, rejoins, stretch)
    new = [DraftItem(point) for point in stretch]
    if leaves is not None and rejoins is not None and rejoins < leaves:
        return _finished(road.draft.with_settings(closed=True), _kept(road, rejoins, leaves), new, [])
    before = [] if leaves is None else _kept(road, 0.0, leaves)
    after = [] if rejoins is None else _kept(road, rejoins, road.length)
    return _finished(road.draft.with_settings(closed=False), before, new, after)


def first_that_builds(drafts: Iterable[Draft]) -> Draft | None:
    """The first of a few ways to make an edit whose road builds. Failing that, the first, whose fault will be marked.

    A draft that is past a track's limits is never returned.
    """
    tried = []
    for draft in islice(drafts, MAX_BUILDS):
        if len(draft.places) <= MAX_POINTS and metres_in(draft.places, draft.settings.closed) <= MAX_LENGTH:
            tried.append(draft)
            try:
                build_road(draft.file)
            except LayoutError:
                continue
            return draft
    return tried[0] if tried else None


def _in_circuit(road: RoadPath, leaves: float, rejoins: float, stretch: Sequence[ControlPoint]) -> Draft:
    kept = _kept(road, rejoins, leaves + road.length)
    draft = _finished(road.draft, kept, [DraftItem(point) for point in stretch], [])
    entries = list(draft.entries["points"])
    old_start = road.draft.entries["points"][0]
    # If the start line was on the old stretch, it moves to the nearest new point, and its comments go with it.
    start = next((index for index, entry in enumerate(kept) if entry is old_start), None)
    if start is None:
        old = set(road.draft.entries["points"])
        new = [index for index, entry in enumerate([*kept, *stretch]) if entry not in old]
        start = new[int(np.hypot(*(draft.places[new] - road.at(road.anchors[0]))[:, :2].T).argmin())]
        entries[start] = entries[start]._replace(origin=old_start.origin)
    selected = [(index - start) % len(entries) for index in draft.selected]
    return draft.with_entries("points", entries[start:] + entries[:start]).selecting("points", selected)


def _finished(draft: Draft, before: list[DraftItem], new: list[DraftItem], after: list[DraftItem]) -> Draft:
    joined = draft.with_entries("points", [*before, *new, *after])
    return with_radii_fitted(joined.selecting("points", range(len(before), len(before) + len(new))))


def _kept(road: RoadPath, start: float, end: float) -> list[DraftItem]:
    """The points that make the road from `start` to `end`: its own, and new ones that hold its shape up to each cut."""
    laps = road.laps_to(start - 0.01)
    anchors, spans = road.anchors + laps, road.spans + laps[:, None]
    inside = np.flatnonzero((spans[:, 0] >= start - 0.01) & (spans[:, 1] <= end + 0.01))
    if not len(inside):
        return _traced(road, _marks(road, start, end))
    inside = inside[np.argsort(anchors[inside], kind="stable")]
    entries = [road.draft.entries["points"][index] for index in inside]
    if not road.closed:
        entries = [_as_an_inner_point(road, int(index), entry) for index, entry in zip(inside, entries, strict=True)]
    head = _marks_to_a_cut(road, anchors[inside[0]], spans[inside, 0].min(), start)
    tail = _marks_to_a_cut(road, anchors[inside[-1]], spans[inside, 1].max(), end)
    # A plain point that is close to a cut has no room for a guard before the cut, so it gets one behind it.
    if len(inside) > 2:
        for outer, inner, cut, place in ((inside[-1], inside[-2], end, -1), (inside[0], inside[1], start, 1)):
            is_open_end = not road.closed and outer in (0, len(road.points) - 1)
            is_close = abs(cut - anchors[outer]) < 3.0 * GUARD_DISTANCE and not np.ptp(spans[outer])
            if is_close and not is_open_end and np.abs(spans[inner] - anchors[outer]).min() > 4.0 * GUARD_DISTANCE:
                entries.insert(place, *_traced(road, [anchors[outer] + 2.0 * place * GUARD_DISTANCE]))
    return [*_traced(road, head[::-1]), *entries, *_traced(road, tail)]


def _as_an_inner_point(road: RoadPath, index: int, entry: DraftItem) -> DraftItem:
    """An open road's last point governs no road. Once it does, that road should be like the road before it."""
    if index < len(road.points) - 1:
        return entry
    before = road.points[-2]
    unset = {name: getattr(before, name) for name in SEGMENT_FIELDS if getattr(entry.item, name) is None}
    return entry._replace(item=replace(entry.item, **unset))


def _marks_to_a_cut(road: RoadPath, anchor: float, shaped_to: float, cut: float) -> list[float]:
    """Distances for new points, in order from the outermost kept point at `anchor` to the `cut`."""
    outward = 1.0 if cut > anchor else -1.0
    guards = [shaped_to, shaped_to + outward * GUARD_DISTANCE] if shaped_to != anchor else []
    guards = [guard for guard in guards if outward * (cut - guard) > MIN_GAP]
    wanted = [*guards, *_marks(road, guards[-1] if guards else anchor, cut)[1:]]
    if abs(cut - [anchor, *wanted][-2]) > 2.0 * GUARD_DISTANCE:
        wanted.insert(-1, cut - outward * GUARD_DISTANCE)
    marks = [anchor]
    for mark in wanted:
        if abs(mark - marks[-1]) > MIN_GAP:
            marks.append(mark)
    return marks[1:]


def _marks(road: RoadPath, start: float, end: float) -> list[float]:
    """Distances from `start` to `end`, either way, at which points would keep the road's shape."""
    along = np.linspace(start, end, max(3, round(abs(end - start) / SAMPLE_SPACING)))
    return list(few_places(np.column_stack([road.at(along)[:, :2], along]))[:, 2])


def _traced(road: RoadPath, marks: Sequence[float]) -> list[DraftItem]:
    points = (replace(point_like(road.point_before(mark), road.at(mark)), bank=road.bank_at(mark)) for mark in marks)
    return [DraftItem(point) for point in points]


def shares_along(places: Array) -> Array:
    """How far along a line each of its places is, from 0 to 1."""
    along = curves.distances(places[:, :2])[:-1]
    return np.asarray(along / (along[-1] + 1e-9))
