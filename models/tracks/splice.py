"""Puts stunts into a plain road, and samples the result evenly again."""

from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from models.geometry import curves
from models.geometry.mesh import Array

from .centre_line import LEAD_IN, RUN_OUT, CentreLine, LayoutError, sample_count
from .road import ACROSS, AHEAD, UP, Road, Stunt, level_axes
from .schema import TrackFile
from .stunts import STEP, Shape, stunt_shape

MAX_CURVATURE_UNDER_STUNT = 1 / 350  # 1/m
GRID_LENGTH = 60.0  # m behind a circuit's start line that must be free of stunts
NEIGHBOUR_SAMPLES = 14  # samples before and after a stunt, which may touch it because they lead into it
MIN_VERTICAL_CLEARANCE = 5.0  # m between a stunt and any road that passes above or below it
VERTICAL = np.array([0.0, 0.0, 1.0])


class PlacedStunt(NamedTuple):
    kind: Stunt
    shape: Shape
    at: Array  # the plain road's fractional sample under each of the shape's points
    point: int  # the index in the file of its control point

    @property
    def first(self) -> int:
        return int(np.floor(self.at[0]))

    @property
    def last(self) -> int:
        return int(np.ceil(self.at[-1]))


def find_stunts(line: CentreLine, spacing: float, file: TrackFile) -> list[PlacedStunt]:
    """Raises LayoutError if one has no room."""
    placed = []
    bend = np.abs(curves.curvature(line.xy, file.closed))
    before, after = (0.0, GRID_LENGTH) if file.closed else (LEAD_IN, RUN_OUT)
    for point, anchor in zip(line.points, line.anchors.tolist(), strict=True):
        if not point.stunt:
            continue
        shape = stunt_shape(point.stunt, point.size, 1.0 if point.turn == "left" else -1.0, point.width or file.width)
        at = anchor + shape.points[:, 1] / spacing
        stunt = PlacedStunt(Stunt[point.stunt.upper()], shape, at, int(line.point[min(anchor + 1, len(bend) - 1)]))
        if file.reverse:
            raise LayoutError(f"a {point.stunt} cannot be driven in reverse", stunt.point)
        inside = before < stunt.first * spacing and stunt.last * spacing < len(bend) * spacing - after
        if not inside or (bend + np.abs(line.roll))[stunt.first : stunt.last].max() > MAX_CURVATURE_UNDER_STUNT:
            behind, beyond = np.abs(shape.points[[0, -1], 1])
            raise LayoutError(
                f"a {point.stunt} needs {behind:.0f} m of straight before this point and {beyond:.0f} m after it, "
                "clear of the start and the finish",
                stunt.point,
            )
        placed.append(stunt)
    for earlier, later in pairwise(placed):
        if (overlap := (earlier.at[-1] - later.at[0]) * spacing) > -STEP:
            raise LayoutError(f"this stunt is {overlap + 1:.0f} m too near the one before", later.point)
    return placed


def with_stunts(road: Road, stunts: list[PlacedStunt], line: CentreLine) -> Road:
    """Raises LayoutError. An open `road` must still begin with its lead-in."""
    at, offsets, ups, kinds, core, dish = _laid_end_to_end(road, stunts)
    ahead = _interpolate(road.ahead, at, road.closed)
    roll = _interpolate(line.roll, at, road.closed)
    frames = level_axes(ahead / np.linalg.norm(ahead, axis=1, keepdims=True))[:, (ACROSS, AHEAD, UP)]
    ups = np.where(kinds[:, None], ups, np.column_stack([np.sin(roll), 0.0 * roll, np.cos(roll)]))
    kinds = np.where((kinds == Stunt.NONE) & (np.abs(roll) > 0.002), Stunt.WALL_RIDE, kinds)
    points = _interpolate(road.centre, at, road.closed) + np.einsum("na,nak->nk", offsets, frames)

    known = curves.distances(points)[:-1]
    count = sample_count(known[-1], road.closed)
    metres = np.linspace(0.0, known[-1], count, endpoint=not road.closed)
    dense = np.interp(metres, known, np.arange(len(known)))
    nearest = np.rint(dense).astype(int)

    def sampled(values: Array) -> Array:
        return _interpolate(values, dense, closed=False)

    forward = _unit(sampled(np.gradient(points, known, axis=0)))
    across = _unit(np.cross(sampled(np.einsum("na,nak->nk", ups, frames)), forward))
    level = level_axes(_unit(sampled(ahead)))
    kind = kinds[nearest]
    under = sampled(at)
    plain = np.rint(under).astype(int) % len(road)
    new = replace(
        road.at_samples(plain),
        centre=sampled(points),
        axes=np.where(kind[:, None, None], np.stack([forward, across, np.cross(forward, across)], axis=1), level),
        left=level[:, ACROSS, :2],
        edge=_interpolate(road.edge.T, under, road.closed).T,
        barrier=_interpolate(road.barrier.T, under, road.closed).T,
        tilt=_interpolate(road.tilt, under, road.closed),
        dish=sampled(dish),
        stunt=kind,
        gap=(kind == Stunt.GAP) & core[nearest] & curves.following(core[nearest]),
        length=float(metres[1] * count),
    )
    _check_clear(new, line.point[plain])
    turns = new.turns if road.closed else _turns_before_the_seam_is_moved(new)
    return replace(new, curvature=0.5 * (turns + curves.following(turns, -1)) / new.spacing)


def _turns_before_the_seam_is_moved(road: Road) -> Array:
    return np.append(replace(road, closed=True).turns[:-1], 0.0)


def _laid_end_to_end(road: Road, stunts: list[PlacedStunt]) -> list[Array]:
    """Columns with a row for every STEP along the new road.

    They are the plain road's fractional sample, the offset from it, the up vector, the Stunt, and as in a Shape,
    `core` and `dish`.
    """
    parts = []
    reached = 0.0
    step = STEP / road.spacing

    def plain(start: float, end: float) -> tuple[Array, ...]:
        at = np.linspace(start, end, max(1, round((end - start) / step) + 1))
        count = len(at)
        offsets = np.zeros((count, 3))
        ups = np.tile(VERTICAL, (count, 1))
        return at, offsets, ups, np.full(count, Stunt.NONE), np.zeros(count, bool), np.zeros(count)

    for stunt in stunts:
        shape = stunt.shape
        parts.append(plain(reached, stunt.at[0] - step))
        parts.append(
            (stunt.at, shape.points * (1, 0, 1), shape.up, np.full(len(stunt.at), stunt.kind), shape.core, shape.dish)
        )
        reached = stunt.at[-1] + step
    parts.append(plain(reached, len(road) if road.closed else len(road) - 1))
    return [np.concatenate(column) for column in zip(*parts, strict=True)]


def _interpolate(values: Array, at: Array, closed: bool) -> Array:
    if not closed:
        # The curve wraps round, so the last value added here extends it straight back from its first.
        beyond = 2.0 * values[[-1, -1, 0]] - values[[-2, -2, 1]]
        values = np.concatenate([values, beyond])
    return curves.cubic(values, at)


def _unit(vectors: Array) -> Array:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))


def _check_clear(road: Road, point: Array) -> None:
    """Raises LayoutError if a loop or a corkscrew hits other road. `point` has each sample's control point."""
    for first, last in curves.runs(np.isin(road.stunt, (Stunt.LOOP, Stunt.CORKSCREW))):
        others = np.r_[: max(0, first - NEIGHBOUR_SAMPLES), last + NEIGHBOUR_SAMPLES : len(road)]
        apart = road.centre[first:last, None] - road.centre[others]
        reach = road.barrier.max(axis=0)[first:last, None] + road.barrier.max(axis=0)[others]
        hits = (np.hypot(apart[..., 0], apart[..., 1]) < reach) & (np.abs(apart[..., 2]) < MIN_VERTICAL_CLEARANCE)
        if hits.any():
            raise LayoutError("the stunt runs into another part of the road", point[first + hits.any(axis=1).argmax()])
