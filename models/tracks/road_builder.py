"""From a track file to its road."""

from collections.abc import Callable
from dataclasses import replace
from typing import get_args

import numpy as np

from models.geometry import curves
from models.geometry.mesh import Array
from physics.tyres import ASPHALT, SURFACES

from .centre_line import CentreLine, LayoutError, trace
from .crossings import find_room, separate_crossings
from .road import BARRIER_THICKNESS, KERB_WIDTH, LEAD_IN_SAMPLES, SIGNS, Edge, Road, level_axes
from .schema import ControlPoint, EdgeName, TrackFile
from .splice import find_stunts, with_stunts

MAX_GRADE = 0.3
MIN_HALF_WIDTH = 2.4  # m
DECK_VERGE = 1.5  # m
TRAP_DEPTH, TRAP_SPREAD = 17.0, 9  # m; samples beyond each end of its corner
BOOST_LENGTH = 4  # samples
KICKER_RISE, KICKER_FALL = 9, 9  # samples


def build_road(file: TrackFile) -> Road:
    """Raises LayoutError."""
    line, closed = trace(file), file.closed
    if file.reverse:
        line = _reversed(line, closed)
    count = len(line.xy)
    spacing = curves.distances(line.xy)[-1] / count if closed else curves.chords(line.xy)[:-1].mean()
    ahead = curves.tangents(line.xy, closed)
    left = ahead[:, ::-1] * (-1, 1)
    stunts = find_stunts(line, spacing, file)

    def held(setting: Callable[[ControlPoint], object]) -> Array:
        return np.asarray(np.array([setting(point) for point in line.points])[line.passed])

    verge = held(lambda point: point.verge or file.verge)
    z, crossing = separate_crossings(line, ahead, spacing, verge.max(), closed)
    if (steep := (np.abs(curves.following(z) - z) > MAX_GRADE * spacing)[: None if closed else -1]).any():
        raise LayoutError(
            f"the road is steeper than {MAX_GRADE:.0%} after this point", *line.point[curves.middles(steep)]
        )

    raised = held(lambda point: file.raised if point.raised is None else point.raised) | (np.abs(line.roll) > 0.01)
    for stunt in stunts:
        raised[stunt.first : stunt.last + 1] = True
    room, bridge = find_room(line.xy, z, left, crossing | raised, 0.5 * line.width + verge)
    curvature = curves.curvature(line.xy, closed)
    deck, trap = bridge | raised, _traps(line, curvature) & ~curves.any_within(bridge | raised, 6)
    verge = np.where(curves.any_within(deck, 6), DECK_VERGE, np.where(trap, np.maximum(verge, TRAP_DEPTH), verge))
    # On the high side of a banking the wall stands at the road's edge.
    verge = verge + (DECK_VERGE - verge) * curves.smoothstep(0.05, 0.15, -SIGNS * line.bank)
    wanted = np.minimum(0.5 * line.width + verge, room - BARRIER_THICKNESS - 0.1)
    barrier = np.array([curves.smooth_below(side, 6) for side in wanted])
    edge = np.minimum(0.5 * line.width, barrier - KERB_WIDTH - 0.2)
    if (narrow := edge.min(axis=0) < MIN_HALF_WIDTH).any():
        tightest = room.min(axis=0)
        worst = [min(np.arange(*run) % count, key=tightest.__getitem__) for run in curves.runs(narrow)]
        worst.sort(key=tightest.__getitem__)
        raise LayoutError("the road overlaps another part of itself here", *line.point[worst])

    names, kinds = [surface.name for surface in SURFACES], get_args(EdgeName)
    surface = held(lambda point: names.index(point.surface or file.surface))
    sides = np.array(
        [held(lambda point: kinds.index(point.left or point.edges or file.edges)),
         held(lambda point: kinds.index(point.right or point.edges or file.edges))]
    )[:: -1 if file.reverse else 1]  # fmt: skip
    tunnel = held(lambda point: point.tunnel)
    sides = np.where(tunnel, Edge.WALL, np.where(bridge & ~raised, np.minimum(sides, Edge.RAIL), sides))
    bend = curves.blur(curvature, 2.0) * SIGNS
    inside, exits = bend > 1 / 130, np.roll(bend < -1 / 90, 5, axis=1)
    kerb = np.array([curves.any_within(side, 2) for side in inside | exits])
    kerb &= (surface == SURFACES.index(ASPHALT)) & (np.abs(line.bank) < 0.15) & ~raised
    kicker, boost = _kickers(_marked(line, lambda point: point.jump)), _marked(line, lambda point: point.boost) > 0
    road = Road(
        centre=np.column_stack([line.xy, z + kicker]),
        axes=level_axes(ahead),
        left=left,
        curvature=curvature,
        tilt=-np.tan(line.bank),
        dish=np.zeros(count),
        edge=edge,
        barrier=barrier,
        room=room,
        sides=sides,
        kerb=kerb,
        trap=trap,
        surface=surface,
        kicker=kicker,
        bridge=deck,
        raised=raised,
        tunnel=tunnel,
        boost=np.max([curves.following(boost, -back) for back in range(BOOST_LENGTH)], axis=0),
        checkpoint=_marked(line, lambda point: point.checkpoint) > 0,
        stunt=np.zeros(count, int),
        gap=np.zeros(count, bool),
        length=float(spacing * count),
        closed=closed,
    )
    if stunts or line.roll.any():
        road = with_stunts(road, stunts, line)
    return road if closed else _from_its_start_line(road)


def _reversed(line: CentreLine, closed: bool) -> CentreLine:
    count = len(line.xy)
    order = -np.arange(count) % count if closed else np.arange(count)[::-1]
    return line._replace(
        **{name: getattr(line, name)[order] for name in ("xy", "z", "width", "corner", "passed", "point")},
        bank=-line.bank[order],
        roll=-line.roll[order],
        anchors=order[line.anchors],
    )


def _from_its_start_line(road: Road) -> Road:
    """Paves and walls in an open road's two ends, and moves its lead-in round to the end of the arrays."""
    metres = np.arange(len(road)) * road.spacing
    beyond = metres > LEAD_IN_SAMPLES * road.spacing + road.finish + 2.0 * road.spacing
    ends = beyond | (metres < (LEAD_IN_SAMPLES - 4) * road.spacing)
    road = replace(
        road,
        surface=np.where(beyond, SURFACES.index(ASPHALT), road.surface),
        sides=np.where(ends, np.minimum(road.sides, Edge.RAIL), road.sides),
        gap=road.gap | (metres == metres[-1]),
    )
    return road.at_samples((np.arange(len(road)) + LEAD_IN_SAMPLES) % len(road))


def _marked(line: CentreLine, setting: Callable[[ControlPoint], float]) -> Array:
    """Each point's setting at its own sample, and 0 elsewhere."""
    marks = np.zeros(len(line.xy))
    np.maximum.at(marks, line.anchors, [float(setting(point)) for point in line.points])
    return marks


def _traps(line: CentreLine, curvature: Array) -> Array:
    trap = np.zeros((2, len(line.xy)), bool)
    for index in (index for index, point in enumerate(line.points) if point.trap):
        corner = (line.corner == index) | (np.arange(len(line.xy)) == line.anchors[index])
        trap[int(curvature[line.anchors[index]] > 0.0)] |= curves.any_within(corner, TRAP_SPREAD)
    return trap


def _kickers(jump: Array) -> Array:
    heights = np.zeros(len(jump))
    steps = np.arange(-KICKER_RISE, KICKER_FALL + 1)
    shape = np.where(steps <= 0, (1 + steps / KICKER_RISE) ** 1.7, curves.smoothstep(KICKER_FALL, 0, steps))
    for lip in np.flatnonzero(jump):
        np.maximum.at(heights, (lip + steps) % len(jump), jump[lip] * shape)
    return heights
