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
from .road import BARRIER_THICKNESS, KERB_WIDTH, LEAD_IN_SAMPLES, LEFT, RIGHT, SIGNS, Edge, Road, level_axes
from .schema import ControlPoint, EdgeName, TrackFile
from .splice import find_stunts, with_stunts

MAX_GRADE = 0.3
MIN_HALF_WIDTH = 2.4  # m
DECK_VERGE = 1.5  # m
TRAP_DEPTH = 17.0  # m from the road's edge to the barrier
TRAP_MARGIN_SAMPLES = 9  # samples that a gravel trap runs on beyond each end of its corner
BOOST_PAD_SAMPLES = 4
KICKER_RISE_SAMPLES = 9
KICKER_FALL_SAMPLES = 9
# An asphalt corner gets a kerb on its inside, and another outside its exit, if it is tighter than these.
INSIDE_KERB_CURVATURE = 1 / 130  # 1/m
EXIT_KERB_CURVATURE = 1 / 90  # 1/m


def build_road(file: TrackFile) -> Road:
    """Raises LayoutError."""
    line = trace(file)
    closed = file.closed
    if file.reverse:
        line = _reversed(line, closed)
    count = len(line.xy)
    spacing = curves.distances(line.xy)[-1] / count if closed else curves.chords(line.xy)[:-1].mean()
    ahead = curves.tangents(line.xy, closed)
    left = ahead[:, ::-1] * (-1, 1)
    stunts = find_stunts(line, spacing, file)

    def per_sample(setting: Callable[[ControlPoint], object]) -> Array:
        """For each sample, that setting of the last control point passed."""
        return np.asarray(np.array([setting(point) for point in line.points])[line.passed])

    verge = per_sample(lambda point: point.verge or file.verge)
    z, crossing = separate_crossings(line, ahead, spacing, verge.max(), closed)
    steep = np.abs(curves.following(z) - z) > MAX_GRADE * spacing
    if not closed:
        steep = steep[:-1]
    if steep.any():
        raise LayoutError(
            f"the road is steeper than {MAX_GRADE:.0%} after this point", *line.point[curves.middles(steep)]
        )

    raised = per_sample(lambda point: file.raised if point.raised is None else point.raised)
    raised |= np.abs(line.roll) > 0.01  # a wall ride is always a deck
    for stunt in stunts:
        raised[stunt.first : stunt.last + 1] = True
    room, bridge = find_room(line.xy, z, left, crossing | raised, 0.5 * line.width + verge)
    curvature = curves.curvature(line.xy, closed)
    deck = bridge | raised
    trap = _traps(line, curvature) & ~curves.any_within(deck, 6)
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

    surface_names = [surface.name for surface in SURFACES]
    surface = per_sample(lambda point: surface_names.index(point.surface or file.surface))
    edge_names = get_args(EdgeName)
    left_edge = per_sample(lambda point: edge_names.index(point.left or point.edges or file.edges))
    right_edge = per_sample(lambda point: edge_names.index(point.right or point.edges or file.edges))
    sides = np.array([right_edge, left_edge] if file.reverse else [left_edge, right_edge])
    tunnel = per_sample(lambda point: point.tunnel)
    # A tunnel always has walls, and a bridge over another road has at least rails.
    sides = np.where(tunnel, Edge.WALL, np.where(bridge & ~raised, np.minimum(sides, Edge.RAIL), sides))
    bend = curves.blur(curvature, 2.0) * SIGNS
    inside = bend > INSIDE_KERB_CURVATURE
    exits = np.roll(bend < -EXIT_KERB_CURVATURE, 5, axis=1)
    kerb = np.array([curves.any_within(side, 2) for side in inside | exits])
    kerb &= (surface == SURFACES.index(ASPHALT)) & (np.abs(line.bank) < 0.15) & ~raised
    kicker = _kickers(_marked(line, lambda point: point.jump))
    boost = _marked(line, lambda point: point.boost) > 0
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
        boost=np.max([curves.following(boost, -back) for back in range(BOOST_PAD_SAMPLES)], axis=0),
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
    """Paves an open road's run-out, puts barriers along both its ends, and moves its lead-in to the arrays' end."""
    metres = np.arange(len(road)) * road.spacing
    beyond = metres > LEAD_IN_SAMPLES * road.spacing + road.finish + 2.0 * road.spacing
    ends = beyond | (metres < (LEAD_IN_SAMPLES - 4) * road.spacing)
    road = replace(
        road,
        surface=np.where(beyond, SURFACES.index(ASPHALT), road.surface),
        sides=np.where(ends, np.minimum(road.sides, Edge.RAIL), road.sides),
    )
    return road.opened()


def _marked(line: CentreLine, setting: Callable[[ControlPoint], float]) -> Array:
    """Each point's setting at its own sample, and 0 elsewhere."""
    marks = np.zeros(len(line.xy))
    np.maximum.at(marks, line.anchors, [float(setting(point)) for point in line.points])
    return marks


def _traps(line: CentreLine, curvature: Array) -> Array:
    trap = np.zeros((2, len(line.xy)), bool)
    for index in (index for index, point in enumerate(line.points) if point.trap):
        corner = (line.corner == index) | (np.arange(len(line.xy)) == line.anchors[index])
        outside = RIGHT if curvature[line.anchors[index]] > 0.0 else LEFT
        trap[outside] |= curves.any_within(corner, TRAP_MARGIN_SAMPLES)
    return trap


def _kickers(jump: Array) -> Array:
    """The height that jump ramps add at each sample, given the height of each lip at its own."""
    heights = np.zeros(len(jump))
    steps = np.arange(-KICKER_RISE_SAMPLES, KICKER_FALL_SAMPLES + 1)
    rise = (1 + steps / KICKER_RISE_SAMPLES) ** 1.7
    fall = curves.smoothstep(KICKER_FALL_SAMPLES, 0, steps)
    shape = np.where(steps <= 0, rise, fall)
    for lip in np.flatnonzero(jump):
        np.maximum.at(heights, (lip + steps) % len(jump), jump[lip] * shape)
    return heights
