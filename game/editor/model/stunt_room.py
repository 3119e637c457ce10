"""Reshapes a stretch of road to make room for a stunt: a straight, or a wall ride's bend.

There are many ways to do that near any one place. They are ranked by how little they disturb the road, so that a
caller can take the first that builds.
"""

from cmath import phase, rect
from collections.abc import Iterator
from contextlib import suppress
from itertools import product
from math import acos, atan2, copysign, cos, hypot, radians, sin, tan
from typing import Any, NamedTuple

import numpy as np
from msgspec.structs import replace

from models.geometry import curves
from models.geometry.mesh import Array
from models.imports.smoothing import resampled
from models.tracks.centre_line import LayoutError, trace
from models.tracks.schema import MAX_POINTS, ControlPoint
from models.tracks.splice import GRID_LENGTH, MAX_CURVATURE_UNDER_STUNT, find_stunts

from . import edits
from .along_road import with_point_along
from .draft import Draft
from .edits import INNER_HOLD_DISTANCE, OUTER_HOLD_DISTANCE
from .features import features_of, straight_needed
from .joining import bend_between, few_places, point_like, spliced
from .pieces import WALL_RIDE
from .road_path import RoadPath

# The old road turns onto the new stretch over one of these lengths.
JOIN_LENGTHS = (24.0, 50.0, 90.0, 150.0)  # m
# A straight across a bend lies one of these shares of the way from the bend's chord to its apex.
BULGE_SHARES = (0.0, 0.4)
# A stunt may slide along the road by these distances, to a place that suits it better.
SLIDES = (0.0, -20.0, 20.0, -45.0, 45.0, -80.0, 80.0, -130.0, 130.0)  # m
MAX_STRAY = 70.0  # m outside a free stretch of road, from which a stunt is still moved on to it
# Each of these adds 1 to a plan's cost.
COSTLY_SLIDE = 30.0  # m
COSTLY_JOIN_LENGTH = 100.0  # m
COSTLY_JOIN_RADIUS = 45.0  # m
MAX_TRIES = 8
NEW_ROAD_SPARE = 30.0  # m more than a stunt needs, when a stage is carried on for it

WALL_RIDE_RADIUS = 42.0  # m
WALL_RIDE_APPROACH = 55.0  # m of straight, at least, into and out of its bend
WALL_RIDE_MIN_TURN = radians(95.0)
# A wall ride replaces one of these lengths of road each side of its middle.
WALL_RIDE_REACHES = (65.0, 85.0, 110.0)  # m


class Knot(NamedTuple):
    """A point of the new stretch."""

    xy: complex
    along: float  # m along the old road of the place whose height and surface it takes
    settings: dict[str, Any]  # empty unless it carries the stunt


Stretch = list[Knot]


class Join(NamedTuple):
    cost: float
    meets: float  # m along the old road
    line: Array  # from the new stretch outwards: x, y, and the distance along the old road that each stands in for


class Plan(NamedTuple):
    cost: float
    way_in: Join
    stretch: Stretch
    way_out: Join


def road_needed(draft: Draft, settings: dict[str, Any]) -> float:
    """The metres of free road that a stunt with these settings takes up."""
    start, end = _extent(draft, settings)
    return end - start + 2.0 * JOIN_LENGTHS[0]


def rooms_for(draft: Draft, along: float, settings: dict[str, Any]) -> Iterator[Draft]:
    """Drafts with a stunt near that distance along the road, the best first. Any of them may fail to build.

    `settings` are those of the stunt's points, which each draft has selected.
    """
    road = RoadPath(draft)
    spans = _free_spans(draft, road)
    start, end = _extent(draft, settings)
    if WALL_RIDE.key not in settings and _is_straight(road, spans, along + start, along + end):
        held = draft
        for metres in _straight_offsets(start, end):
            held = with_point_along(held, along + metres)
        yield edits.changed(with_point_along(held, along), **settings)
    places = set()
    for low, high in spans:
        first, last = low + JOIN_LENGTHS[0] - start, high - JOIN_LENGTHS[0] - end
        nearest = min(max(along, first), last)
        if first <= last and low - MAX_STRAY < along < high + MAX_STRAY:
            places |= {(min(max(nearest + slide, first), last), low, high) for slide in SLIDES}
    plans = []
    for at, low, high in sorted(places):
        for stretch in (
            _bends(road, at, settings) if WALL_RIDE.key in settings else _straights(draft, road, at, settings)
        ):
            if plan := _joined(road, stretch, low, high):
                plans.append(plan._replace(cost=plan.cost + abs(at - along) / COSTLY_SLIDE))
    for plan in sorted(plans, key=lambda plan: plan.cost)[:MAX_TRIES]:
        if len((room := _carried_out(road, plan)).places) <= MAX_POINTS:
            yield room


def rooms_beyond_the_finish(draft: Draft, along: float, settings: dict[str, Any]) -> Iterator[Draft]:
    """Like `rooms_for`, on new road that carries a stage on. There are none unless `along` is near its finish."""
    road = RoadPath(draft)
    needed = road_needed(draft, settings)
    if road.closed or along < road.length - needed:
        return
    onward = np.append(road.direction(road.length), 0.0)
    places = (road.at(road.length) + onward * metres for metres in (JOIN_LENGTHS[0], needed + NEW_ROAD_SPARE))
    longer = spliced(road, road.length, None, [point_like(road.point_before(road.length), place) for place in places])
    yield from rooms_for(
        longer, road.length + 0.5 * NEW_ROAD_SPARE + JOIN_LENGTHS[0] - _extent(draft, settings)[0], settings
    )


def with_room_for_its_stunt(draft: Draft) -> Draft:
    """Straightens the road for the selected point's stunt.

    If there is no room near it, the draft is returned unchanged and the editor marks the fault.
    """
    index = draft.selected_point
    if index is None or not (point := draft.file.points[index]).stunt or _fits(draft, index):
        return draft
    settings = {"stunt": point.stunt, "size": point.size, "turn": point.turn}
    plain = edits.changed(draft.selecting("points", [index]), stunt=None, size=None, turn="left")
    rooms = rooms_for(plain, RoadPath(draft).anchors[index], settings)
    return next((room for room in rooms if _fits(room, room.selected[0])), draft)


def with_room_for_every_stunt(draft: Draft) -> Draft:
    """Straightens the road again for any stunt that an edit to the whole of it has left without room."""
    for number in range(sum(1 for point in draft.file.points if point.stunt)):
        stunts = [index for index, point in enumerate(draft.file.points) if point.stunt]
        draft = with_room_for_its_stunt(draft.selecting("points", [stunts[number]]))
    return draft.selecting("points", ())


def _place(road: RoadPath, along: float) -> complex:
    """Places on the map are x + iy here, so that multiplying turns them."""
    return complex(*road.at(along)[:2])


def _extent(draft: Draft, settings: dict[str, Any]) -> tuple[float, float]:
    """Where the stretch that is replaced starts and ends, in metres after the stunt's point."""
    if WALL_RIDE.key in settings:
        return -WALL_RIDE_REACHES[0], WALL_RIDE_REACHES[0]
    start, end = straight_needed(ControlPoint(0.0, 0.0, **settings), draft.settings.width)
    return start - OUTER_HOLD_DISTANCE, end + OUTER_HOLD_DISTANCE


def _free_spans(draft: Draft, road: RoadPath) -> list[tuple[float, float]]:
    """The stretches that may be reshaped, which are clear of the grid and of every stunt."""
    spans = []
    low = float(road.anchors[0])
    for feature in features_of(draft.file, road.outline):
        if feature.piece.placing == "stunt":
            spans.append((low, feature.start - OUTER_HOLD_DISTANCE))
            low = max(low, feature.end + OUTER_HOLD_DISTANCE)
    return [*spans, (low, road.length - (GRID_LENGTH if draft.settings.closed else 0.0))]


def _is_straight(road: RoadPath, spans: list[tuple[float, float]], start: float, end: float) -> bool:
    if not any(low <= start and end <= high for low, high in spans):
        return False
    bends = curves.curvature(road.at(np.linspace(start, end, 30))[:, :2], closed=False)
    return bool(np.abs(bends).max() < 0.25 * MAX_CURVATURE_UNDER_STUNT)


def _straight_offsets(start: float, end: float) -> tuple[float, ...]:
    """Of the stunt's point, and of two more in line beyond each end of it, which hold the road straight."""
    inward = OUTER_HOLD_DISTANCE - INNER_HOLD_DISTANCE
    return start, start + inward, 0.0, end - inward, end


def _straights(draft: Draft, road: RoadPath, at: float, settings: dict[str, Any]) -> Iterator[Stretch]:
    start, end = _extent(draft, settings)
    first, middle, last = (_place(road, at + metres) for metres in (start, 0.5 * (start + end), end))
    direction = rect(1.0, phase(last - first))
    offsets = _straight_offsets(start, end)
    for share in BULGE_SHARES:
        origin = (1.0 - share) * 0.5 * (first + last) + share * middle - direction * 0.5 * (start + end)
        knots = [Knot(origin + direction * metres, at + metres, {} if metres else settings) for metres in offsets]
        yield knots


def _bends(road: RoadPath, at: float, settings: dict[str, Any]) -> Iterator[Stretch]:
    """Bends of the one radius that suits a wall ride, each with a straight in and out. They bulge to either side."""
    for reach, side in product(WALL_RIDE_REACHES, (1.0, -1.0)):
        first, last = (_place(road, at + metres) for metres in (-reach, reach))
        half_chord = 0.5 * abs(last - first)
        # The chord is spanned by two straights and the arc, so the nearer its ends are, the further the arc turns.
        widest = hypot(WALL_RIDE_RADIUS, WALL_RIDE_APPROACH)
        half_turn = atan2(WALL_RIDE_RADIUS, WALL_RIDE_APPROACH) + acos(min(1.0, half_chord / widest))
        approach = WALL_RIDE_APPROACH
        if half_turn < 0.5 * WALL_RIDE_MIN_TURN:
            half_turn = 0.5 * WALL_RIDE_MIN_TURN
            approach = (half_chord - WALL_RIDE_RADIUS * sin(half_turn)) / cos(half_turn)
        leg = approach + WALL_RIDE_RADIUS * tan(0.5 * half_turn)
        heading = phase(last - first)
        # The radius is a little less than planned for, so that the two arcs still fit once their points are rounded.
        wall = settings | {"radius": WALL_RIDE_RADIUS - 1.0}
        knots = [
            Knot(first, at - reach, {}),
            Knot(first + rect(leg, heading + copysign(half_turn, side)), at - 0.2 * reach, wall),
            Knot(last - rect(leg, heading - copysign(half_turn, side)), at + 0.2 * reach, wall),
            Knot(last, at + reach, {}),
        ]
        yield knots


def _joined(road: RoadPath, stretch: Stretch, low: float, high: float) -> Plan | None:
    """The best way to join a stretch to the old road, between the distances `low` and `high`."""
    first, second, *_, last_but_one, last = stretch
    if min(first.along - low, high - last.along) < JOIN_LENGTHS[0] - 1.0:
        return None
    starts = {max(low, first.along - length) for length in JOIN_LENGTHS}
    ends = {min(high, last.along + length) for length in JOIN_LENGTHS}
    way_in = min(_join(road, first, first.xy - second.xy, start) for start in starts)
    way_out = min(_join(road, last, last.xy - last_but_one.xy, end) for end in ends)
    return Plan(way_in.cost + way_out.cost, way_in, stretch, way_out)


def _join(road: RoadPath, knot: Knot, heading: complex, meets: float) -> Join:
    """The bend that leaves `knot` along `heading`, and runs into the old road at the distance `meets`."""
    start, leaving = np.array([knot.xy, heading / abs(heading)]).view(float).reshape(2, 2)
    line = bend_between(start, leaving, road.at(meets)[:2], copysign(1.0, meets - knot.along) * road.direction(meets))
    steps = np.diff(line @ (1, 1j))
    curvature = (np.abs(np.angle(steps[1:] * steps[:-1].conj())) / (np.abs(steps[1:]) + 1e-6)).max()
    cost = float(COSTLY_JOIN_RADIUS * curvature) ** 2 + abs(meets - knot.along) / COSTLY_JOIN_LENGTH
    return Join(cost, meets, np.column_stack([line, np.linspace(knot.along, meets, len(line))]))


def _carried_out(road: RoadPath, plan: Plan) -> Draft:
    """The draft with the new stretch in it, and the stunt's own points selected."""
    way_in, way_out = (_points_of(road, join) for join in (plan.way_in, plan.way_out))
    # The road slopes evenly from one end of the stunt to the other.
    ends = plan.stretch[0].along, plan.stretch[-1].along
    heights = np.interp([knot.along for knot in plan.stretch], ends, road.at(ends)[:, 2])
    points = [
        replace(point_like(road.point_before(knot.along), (knot.xy.real, knot.xy.imag, z)), **knot.settings)
        for knot, z in zip(plan.stretch, heights, strict=True)
    ]
    points[:-1] = [replace(point, tunnel=False) for point in points[:-1]]
    # Pads and checkpoints on the old stretch move to the nearer end of the new one.
    for feature in features_of(road.draft.file, road.outline):
        if feature.piece.placing == "mark" and plan.way_in.meets < feature.middle < plan.way_out.meets:
            end = 0 if feature.middle < np.mean(ends) else -1
            points[end] = replace(points[end], **{feature.piece.key: True})
    draft = spliced(road, plan.way_in.meets, plan.way_out.meets, [*way_in[::-1], *points, *way_out])
    own = (draft.selected[len(way_in) + index] for index, knot in enumerate(plan.stretch) if knot.settings)
    return draft.selecting("points", own)


def _points_of(road: RoadPath, join: Join) -> list[ControlPoint]:
    """The points between the two ends of a join."""
    places = few_places(resampled(join.line, closed=False))[1:-1]
    return [point_like(road.point_before(along), (x, y, road.at(along)[2])) for x, y, along in places]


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
