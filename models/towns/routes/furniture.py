"""What shows the way through a town: barriers, arches, chevrons, and arrows on the street before each turn."""

import numpy as np

from models.geometry import curves
from models.geometry.material import Material
from models.geometry.mesh import Array, Mesh, made_of, merge, sheet
from models.scenery.themes import Theme
from models.scenery.visuals import TrackVisuals
from models.towns.probe import GroundProbe
from models.tracks.furniture import (
    ACCENT,
    CHEVRON_CURVATURE,
    add_arches,
    add_braking_boards,
    add_chevrons,
    add_rail_posts,
    start_paint,
)
from models.tracks.road import LEFT, RIGHT, SIGNS, Road
from models.tracks.road_mesh import barriers, end_walls
from models.tracks.stretches import near_and_far
from models.tracks.track import Route

CHEVRON_GAP = 4.5  # m along the barrier
ARROW_PAINT = made_of(ACCENT, Material.ASPHALT)
ARROW_TURN = 0.7  # rad; a corner that turns further has arrows before it
ARROW_DISTANCES = (12.0, 40.0)  # m before the corner
ARROW_CLEARANCE = 10.0  # m that an arrow keeps from the corner before, and from the start line
# An arrow that bends left, as pairs of points along its two sides: (m ahead, m to the left). Paint is seen at a
# glancing angle, so it is drawn long.
ARROW = np.array(
    [
        [(-6.0, -0.25), (-6.0, -0.75)],
        [(-2.2, -0.25), (-0.9, -0.75)],
        [(-1.2, 0.2), (0.6, 0.0)],
        [(-3.2, 0.3), (2.0, -0.1)],
        [(0.6, 1.25), (0.6, 1.25)],
    ]
)


def add_route_furniture(
    visuals: TrackVisuals, route: Route, theme: Theme, probe: GroundProbe, title: str, sectors: int
) -> None:
    road = route.road
    drawn, _ = barriers(road, theme)
    visuals.road, visuals.far_road = near_and_far(road, drawn, all_rows(road))
    visuals.landmarks += [*(ribbon.caps() for ribbon in drawn), end_walls(road, theme)]
    add_arches(visuals, route, theme, title, sectors)
    add_rail_posts(visuals, road)
    add_braking_boards(visuals, road, route.line)
    for side in (LEFT, RIGHT):
        add_chevrons(visuals, road, side, _chevron_samples(road, side))
    visuals.markings.append(_laid_on(probe, merge([*start_paint(road), *_turn_arrows(road)])))


def all_rows(road: Road) -> Array:
    """A barrier that skipped samples, as `Road.rows` do, might pass behind what it guards."""
    return np.arange(len(road) + 1)


def _chevron_samples(road: Road, side: int) -> Array:
    """Evenly along the barrier, on the outside of each corner."""
    bend = -SIGNS[side] * road.curvature
    metres = np.cumsum(road.spacing * (1.0 + bend * road.barrier[side]))
    return np.flatnonzero((bend > CHEVRON_CURVATURE) & (np.diff(metres // CHEVRON_GAP, prepend=0.0) > 0.0))


def _turn_arrows(road: Road) -> list[Mesh]:
    arrows = []
    turning = np.abs(road.curvature) > CHEVRON_CURVATURE
    corners = [
        (first, angle)
        for sign in (1.0, -1.0)
        for first, end in curves.runs(turning & (sign * road.curvature > 0.0))
        if abs(angle := road.turns.take(range(first, end), mode="wrap").sum()) > ARROW_TURN
    ]
    for first, angle in corners:
        for before in ARROW_DISTANCES:
            distance = first * road.spacing - before
            turned = road.turns.take(range(round((distance - ARROW_CLEARANCE) / road.spacing), first), mode="wrap")
            # In a bend the other way, it would contradict that bend's chevrons.
            is_misleading = (-np.sign(angle) * turned > CHEVRON_CURVATURE * road.spacing).any()
            is_on_the_approach = np.abs(turned).sum() < ARROW_TURN and not is_misleading
            if is_on_the_approach and ARROW_CLEARANCE < distance % road.length < road.finish:
                shape = ARROW if angle > 0.0 else ARROW[:, ::-1] * (1.0, -1.0)
                arrows.append(sheet(road.at(distance + shape[..., 0], shape[..., 1]), ARROW_PAINT))
    return arrows


def _laid_on(probe: GroundProbe, paint: Mesh) -> Mesh:
    """The road is only a smooth likeness of the ground, which would hide some of the paint."""
    corners = paint.triangles.reshape(-1, 3).copy()
    heights = probe.at(corners).heights
    corners[:, 2] = np.where(np.isnan(heights), corners[:, 2], heights)
    return paint._replace(triangles=corners.reshape(-1, 3, 3))
