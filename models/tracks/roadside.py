"""The loose things beside a road: fences, boards on the outside of corners, and bales or cones on the inside."""

from collections.abc import Callable, Sequence
from math import pi, radians

import numpy as np

from models.geometry import curves
from models.geometry.mesh import Array
from physics.props import BOX_PROPORTIONS
from physics.settings import Prop

from .road import KERB_WIDTH, LEFT, RIGHT, SIGNS, Edge, Road
from .road_changes import Stations
from .schema import PlacedProp, PropName

SIZE_AND_MASS: dict[PropName, tuple[float, float]] = {  # m and kg
    "cone": (0.75, 3.0), "bale": (1.3, 22.0), "board": (1.5, 9.0), "fence": (2.75, 12.0),
    "crate": (1.0, 9.0), "ball": (1.2, 4.0),
}  # fmt: skip
MAX_FENCE_PANELS = 4000
TIGHT_CURVATURE = 1 / 72  # 1/m; a tighter corner gets boards outside it, and cones at its apex
BALE_CURVATURE = 1 / 40  # 1/m; a tighter corner gets bales in place of cones
BOARD_INTERVAL = 4  # samples
APEX_GAP = 1.2  # m from the kerb


def _standing(kind: PropName, feet: Array, headings: Array) -> list[Prop]:
    size, mass = SIZE_AND_MASS[kind]
    half_height = 0.5 * size * BOX_PROPORTIONS.get(kind, (1.0, 1.0, 1.0))[2]
    centres = np.add(feet, (0.0, 0.0, half_height + 0.01))
    return [
        Prop(kind, size, mass, tuple(at), heading)
        for at, heading in zip(centres.tolist(), headings.tolist(), strict=True)
    ]


def roadside_props(road: Road, stations: Sequence[Stations] = ()) -> list[Prop]:
    """With no `stations`, they are all along the road."""
    props = []
    for side, sign in ((LEFT, 1), (RIGHT, -1)):
        # Panels stand end to end, though samples are closer together on the inside of a bend.
        panels = np.floor(np.cumsum(1.0 - sign * road.curvature * road.barrier[side]).clip(0.0))
        fenced = np.flatnonzero(_is_plain(road) & (road.sides[side] == Edge.FENCE) & (np.diff(panels, prepend=-1) > 0))
        props += _standing("fence", road.beside(side, 0.2, samples=fenced), road.heading[fenced] + 0.5 * pi)
        for each in stations or [Stations.all_along(road)]:
            props += _corner_props(each, side, sign)
    return props


def _is_plain(road: Road) -> Array:
    return np.asarray(~road.stunt.astype(bool) & ~road.gap)


def _corner_props(stations: Stations, side: int, sign: int) -> list[Prop]:
    road, numbers, furnished = stations
    props = []
    is_open = furnished & _is_plain(road) & ~road.walled[side] & ~road.bridge
    bend = sign * road.curvature  # positive where this side is the inside
    boards = np.flatnonzero(is_open & (bend < -TIGHT_CURVATURE) & (numbers % BOARD_INTERVAL == 0))
    headings = road.heading[boards] + sign * 0.8
    if side == LEFT:
        headings += pi
    props += _standing("board", road.beside(side, -0.7, samples=boards), headings)
    for first, last in curves.runs(bend > TIGHT_CURVATURE):
        apex = (first + last) // 2
        around = (apex + np.arange(-1, 2)) % len(road)
        around = around[is_open[around]]
        lateral = SIGNS[side] * np.minimum(
            road.edge[side, around] + KERB_WIDTH + APEX_GAP, road.barrier[side, around] - 0.4
        )
        kind: PropName = "bale" if bend[apex % len(road)] > BALE_CURVATURE else "cone"
        props += _standing(kind, road.points(lateral, around), road.heading[around] + 0.5 * pi)
    return props


def placed_props(placed: Sequence[PlacedProp], ground: Callable[[Array], Array]) -> list[Prop]:
    """The props that a track file lists. Several in one place make a stack."""
    props: list[Prop] = []
    tops: dict[tuple[float, float], float] = {}
    for prop, z in zip(placed, ground(np.array([(prop.x, prop.y) for prop in placed])).tolist(), strict=True):
        foot = tops.get((prop.x, prop.y), z)
        props += _standing(prop.kind, np.array([(prop.x, prop.y, foot)]), np.array([radians(prop.heading)]))
        tops[prop.x, prop.y] = 2.0 * props[-1].position[2] - foot
    return props
