"""Nudges what has just been dragged or added into line with what is near it."""

from collections.abc import Iterator
from math import pi
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from models.geometry.mesh import Array

from .draft import Draft
from .edits import fit_coordinate, fit_height, with_radii_fitted
from .road_path import RoadPath

ROUND_ANGLE = pi / 4  # rad; a road snaps to multiples of this, from north and from the road before it
GRID_STEPS = (1.0, 2.0, 5.0, 10.0, 20.0, 50.0, 100.0, 200.0, 500.0, 1000.0)  # m
MIN_GRID_REACHES = 7.0  # the grid is at least this many reaches wide, which leaves room between its lines
GRID_PULL = 0.6  # the share of the reach within which a grid line pulls
# A round angle is not offered nearer to its point than this many reaches, where its lines are too crowded to avoid.
MIN_ANGLE_REACHES = 4.0
MIN_CROSSING_SINE = 0.3  # two lines that meet at a shallower angle give no sure place
GUIDE_OVERRUN_REACHES = 5.0  # how far a guide is drawn beyond what it joins
GUIDE_SAMPLES = 9  # along a guide that follows the road


class Snap(NamedTuple):
    draft: Draft  # with its selection snapped
    place: Array  # the x, y and z of the item that was selected last; a prop's z is that of the road, or else 0
    guides: tuple[Array, ...]  # lines to draw, each of shape (n, 3); none if nothing snapped


class _Line(NamedTuple):
    """Places on the map are complex numbers here."""

    through: complex
    direction: complex  # of length 1
    pull: float  # m within which it snaps
    also_through: complex | None = None  # another point that its guide should show

    def offset_of(self, place: complex) -> float:
        return ((place - self.through) / self.direction).imag

    def nearest_to(self, place: complex) -> complex:
        return place - 1j * self.direction * self.offset_of(place)

    def crossing(self, other: "_Line") -> complex | None:
        sine = (self.direction / other.direction).imag
        if abs(sine) < MIN_CROSSING_SINE:
            return None
        return self.through - self.direction * other.offset_of(self.through) / sine


def snapped(draft: Draft, reach: float) -> Snap:
    """Moves the selection by at most `reach` metres, so that the item selected last is in line with something.

    Call it on the result of a move or an addition. A point lines up with its neighbours, or else at a round angle
    from one. A prop goes to the road's middle or its edge. Anything else goes to the grid.
    """
    if not draft.selected:
        return Snap(draft, np.zeros(3), ())
    item = draft.selected_items[-1]
    place, z = complex(item.x, item.y), getattr(item, "z", 0.0)
    if draft.part == "props" and len(draft.places) > 1 and (snap := _onto_the_road(draft, place, reach)):
        return snap
    tiers = [*(_lines_from_neighbours(draft, place, reach) if draft.part == "points" else ()), _grid(place, reach)]
    near = [
        line
        for tier in tiers
        for line in sorted(tier, key=lambda line: abs(line.offset_of(place)))
        if abs(line.offset_of(place)) < line.pull
    ]
    if not near:
        return Snap(draft, np.array([item.x, item.y, z]), ())
    target, used = near[0].nearest_to(place), near[:1]
    for other in near[1:]:
        if (crossing := near[0].crossing(other)) is not None and abs(crossing - place) <= reach:
            target, used = crossing, [near[0], other]
            break
    return _moved_to(draft, target, z, tuple(_guide(line, target, z, reach) for line in used))


def snapped_height(draft: Draft, reach: float) -> Snap:
    """Raises the selected points by at most `reach` metres, so that the last is level with a neighbour, or with 0."""
    index = draft.selected_point
    if index is None:
        return Snap(draft, np.zeros(3), ())
    place = draft.places[index]
    levels = [draft.places[run[0]] for run in _neighbours(draft) if run]
    levels.sort(key=lambda other: abs(other[2] - place[2]))
    for other in (*levels, place * (1, 1, 0)):
        if abs(rise := other[2] - place[2]) < reach:
            entries = list(draft.entries["points"])
            for each, point in zip(draft.selected, draft.selected_items, strict=True):
                entries[each] = entries[each]._replace(item=replace(point, z=fit_height(point.z + rise)))
            level = draft.with_entries("points", entries)
            return Snap(level, level.places[index], (np.array([other, level.places[index]]),))
    return Snap(draft, place, ())


def _neighbours(draft: Draft) -> Iterator[list[int]]:
    """Behind the point selected last, and then ahead of it: the nearest two points that are not selected."""
    count = len(draft.places)
    selected = set(draft.selected)
    for step in (-1, 1):
        run: list[int] = []
        for index in range(draft.selected[-1] + step, draft.selected[-1] + step * count, step):
            if len(run) == 2 or not (draft.settings.closed or 0 <= index < count):
                break
            if index % count not in selected:
                run.append(index % count)
        yield run


def _lines_from_neighbours(draft: Draft, place: complex, reach: float) -> tuple[list[_Line], list[_Line]]:
    """The lines that would make the road straight, and those at round angles."""
    behind, ahead = ([complex(*draft.places[index, :2]) for index in run] for run in _neighbours(draft))
    pairs = [pair for pair in (behind[:1] + ahead[:1], behind, ahead) if len(pair) == 2 and pair[0] != pair[1]]
    straight = [_Line(near, (near - far) / abs(near - far), reach, far) for near, far in pairs]
    angled = []
    for run in (behind, ahead):
        if run and abs(place - run[0]) > MIN_ANGLE_REACHES * reach:
            for base in (0.0, *(np.angle(run[0] - far) for far in run[1:])):
                angle = base + ROUND_ANGLE * round((np.angle(place - run[0]) - base) / ROUND_ANGLE)
                angled.append(_Line(run[0], complex(np.exp(1j * angle)), reach))
    return straight, angled


def _grid(place: complex, reach: float) -> list[_Line]:
    step = next((step for step in GRID_STEPS if step >= MIN_GRID_REACHES * reach), GRID_STEPS[-1])
    return [
        _Line(complex(step * round(place.real / step), place.imag), 1j, GRID_PULL * reach),
        _Line(complex(place.real, step * round(place.imag / step)), 1, GRID_PULL * reach),
    ]


def _guide(line: _Line, place: complex, z: float, reach: float) -> Array:
    shown = [place, line.through] if line.also_through is None else [place, line.through, line.also_through]
    along = [((each - place) / line.direction).real for each in shown]
    overrun = GUIDE_OVERRUN_REACHES * reach
    ends = place + line.direction * np.array([min(along) - overrun, max(along) + overrun])
    return np.column_stack([ends.real, ends.imag, (z, z)])


def _onto_the_road(draft: Draft, place: complex, reach: float) -> Snap | None:
    road = RoadPath(draft)
    along, _ = road.nearest((place.real, place.imag))
    half_width = 0.5 * float(np.interp(along, road.outline.along, road.outline.width))

    def beside(metres: float, left: float) -> Array:
        east, north = road.direction(metres)
        return np.add(road.at(metres), (-left * north, left * east, 0.0))

    left = min((0.0, half_width, -half_width), key=lambda left: abs(complex(*beside(along, left)[:2]) - place))
    x, y, z = beside(along, left)
    if abs(complex(x, y) - place) >= reach:
        return None
    marks = along + GUIDE_OVERRUN_REACHES * reach * np.linspace(-1.0, 1.0, GUIDE_SAMPLES)
    guide = np.array([beside(metres, left) for metres in (marks if road.closed else marks.clip(0.0, road.length))])
    return _moved_to(draft, complex(x, y), z, (guide,))


def _moved_to(draft: Draft, target: complex, z: float, guides: tuple[Array, ...]) -> Snap:
    """Unlike a drag, this moves the selection alone, or its neighbours would carry their lines away with them."""
    last = draft.selected_items[-1]
    x, y = fit_coordinate(target.real), fit_coordinate(target.imag)
    entries = list(draft.entries[draft.part])
    for index, item in zip(draft.selected, draft.selected_items, strict=True):
        moved = replace(item, x=fit_coordinate(item.x + x - last.x), y=fit_coordinate(item.y + y - last.y))
        entries[index] = entries[index]._replace(item=moved)
    return Snap(with_radii_fitted(draft.with_entries(draft.part, entries)), np.array([x, y, z]), guides)
