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

STRAIGHT = 1 / 350  # 1/m; the most that the road may bend under a stunt
GRID = 60.0  # m behind a circuit's start line that must be plain
PASSING = 14  # samples; parts of a road that are further apart along it must not touch
CLEAR = 5.0  # m above or below
VERTICAL = np.array([0.0, 0.0, 1.0])


class Placed(NamedTuple):
    kind: Stunt
    shape: Shape
    at: Array  # the plain road's fractional sample under each of the shape's points
    point: int  # in the file

    @property
    def first(self) -> int:
        return int(np.floor(self.at[0]))

    @property
    def last(self) -> int:
        return int(np.ceil(self.at[-1]))


def find_stunts(line: CentreLine, spacing: float, file: TrackFile) -> list[Placed]:
    """Raises LayoutError if one has no room."""
    placed, bend = [], np.abs(curves.curvature(line.xy, file.closed))
    before, after = (0.0, GRID) if file.closed else (LEAD_IN, RUN_OUT)
    for point, anchor in zip(line.points, line.anchors.tolist(), strict=True):
        if not point.stunt:
            continue
        shape = stunt_shape(point.stunt, point.size, 1.0 if point.turn == "left" else -1.0, point.width or file.width)
        at = anchor + shape.points[:, 1] / spacing
        stunt = Placed(Stunt[point.stunt.upper()], shape, at, int(line.point[min(anchor + 1, len(bend) - 1)]))
        if file.reverse:
            raise LayoutError(f"a {point.stunt} cannot be driven in reverse", stunt.point)
        inside = before < stunt.first * spacing and stunt.last * spacing < len(bend) * spacing - after
        if not inside or (bend + np.abs(line.roll))[stunt.first : stunt.last].max() > STRAIGHT:
            back, on = np.abs(shape.points[[0, -1], 1])
            raise LayoutError(
                f"a {point.stunt} needs {back:.0f} m of straight before this point and {on:.0f} m after it, "
                "clear of the start and the finish",
                stunt.point,
            )
        placed.append(stunt)
    for earlier, later in pairwise(placed):
        if (overlap := (earlier.at[-1] - later.at[0]) * spacing) > -STEP:
            raise LayoutError(f"this stunt is {overlap + 1:.0f} m too near the one before", later.point)
    return placed


def with_stunts(road: Road, stunts: list[Placed], line: CentreLine) -> Road:
    """Raises LayoutError. An open `road` must still begin with its lead-in."""
    at, offsets, ups, kinds, core, dish = _laid_end_to_end(road, stunts)
    ahead, roll = _smoothly(road.ahead, at, road.closed), _smoothly(line.roll, at, road.closed)
    frames = level_axes(ahead / np.linalg.norm(ahead, axis=1, keepdims=True))[:, (ACROSS, AHEAD, UP)]
    ups = np.where(kinds[:, None], ups, np.column_stack([np.sin(roll), 0.0 * roll, np.cos(roll)]))
    kinds = np.where(kinds, kinds, Stunt.WALL_RIDE * (np.abs(roll) > 0.002))
    points = _smoothly(road.centre, at, road.closed) + np.einsum("na,nak->nk", offsets, frames)

    known = curves.distances(points)[:-1]
    count = sample_count(known[-1], road.closed)
    metres = np.linspace(0.0, known[-1], count, endpoint=not road.closed)
    dense = np.interp(metres, known, np.arange(len(known)))
    nearest = np.rint(dense).astype(int)

    def sampled(values: Array) -> Array:
        return _smoothly(values, dense, closed=False)

    forward = _unit(sampled(np.gradient(points, known, axis=0)))
    across = _unit(np.cross(sampled(np.einsum("na,nak->nk", ups, frames)), forward))
    level, kind = level_axes(_unit(sampled(ahead))), kinds[nearest]
    under = sampled(at)
    plain = np.rint(under).astype(int) % len(road)
    new = replace(
        road.at_samples(plain),
        centre=sampled(points),
        axes=np.where(kind[:, None, None], np.stack([forward, across, np.cross(forward, across)], axis=1), level),
        left=level[:, ACROSS, :2],
        edge=_smoothly(road.edge.T, under, road.closed).T,
        barrier=_smoothly(road.barrier.T, under, road.closed).T,
        tilt=_smoothly(road.tilt, under, road.closed),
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


def _laid_end_to_end(road: Road, stunts: list[Placed]) -> list[Array]:
    """Every STEP along the new road: the plain road's sample, the offset from it, up, Stunt, core and dish."""
    parts, reached, step = [], 0.0, STEP / road.spacing

    def plain(start: float, end: float) -> tuple[Array, ...]:
        at = np.linspace(start, end, max(1, round((end - start) / step) + 1))
        return at, np.zeros((len(at), 3)), np.tile(VERTICAL, (len(at), 1)), np.zeros(len(at), int), at < 0.0, 0.0 * at

    for stunt in stunts:
        shape = stunt.shape
        parts.append(plain(reached, stunt.at[0] - step))
        parts.append(
            (stunt.at, shape.points * (1, 0, 1), shape.up, np.full(len(stunt.at), stunt.kind), shape.core, shape.dish)
        )
        reached = stunt.at[-1] + step
    parts.append(plain(reached, len(road) - (not road.closed)))
    return [np.concatenate(column) for column in zip(*parts, strict=True)]


def _smoothly(values: Array, at: Array, closed: bool) -> Array:
    if not closed:  # carried on straight, after the last and, by wrapping round, before the first
        beyond = 2.0 * values[[-1, -1, 0]] - values[[-2, -2, 1]]
        values = np.concatenate([values, beyond])
    return curves.cubic(values, at)


def _unit(vectors: Array) -> Array:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))


def _check_clear(road: Road, point: Array) -> None:
    curling = np.flatnonzero(np.isin(road.stunt, (Stunt.LOOP, Stunt.CORKSCREW)))
    for first, last in curves.runs(np.isin(np.arange(len(road)), curling)):
        others = np.r_[: max(0, first - PASSING), last + PASSING : len(road)]
        apart = road.centre[first:last, None] - road.centre[others]
        reach = road.barrier.max(axis=0)[first:last, None] + road.barrier.max(axis=0)[others]
        if (hits := (np.hypot(apart[..., 0], apart[..., 1]) < reach) & (np.abs(apart[..., 2]) < CLEAR)).any():
            raise LayoutError("the stunt runs into another part of the road", point[first + hits.any(axis=1).argmax()])
