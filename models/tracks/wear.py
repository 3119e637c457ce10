"""What years of driving leave on a road: a rubbered line, patches, ruts, and grime at the foot of its walls."""

import numpy as np

from models.geometry import curves
from models.geometry.mesh import OPACITY, Array, Mesh, graded_sheet, rgb, sheet
from physics.tyres import ASPHALT, GRAVEL, SNOW, SURFACES

from .road import LEFT, RIGHT, SIGNS, Edge, Road
from .track import Route

# In these cross-sections, each pair is metres to the left of the racing line and how worn it is there, from 0 to 1.
RUBBER_PROFILE = ((2.1, 0.0), (0.8, 1.0), (0.0, 0.55), (-0.8, 1.0), (-2.1, 0.0))
RUT_PROFILE = ((1.25, 0.0), (0.8, 1.0), (0.35, 0.0), (-0.35, 0.0), (-0.8, 1.0), (-1.25, 0.0))
MEAN_PATCH_SPACING = 55.0  # m
GRIME_WIDTH = 1.3  # m from a wall


def road_wear(route: Route) -> list[Mesh]:
    road = route.road
    line = route.line
    plain = ~(road.gap | road.boost | road.curling)
    cornering = curves.blur(np.minimum(1.0, 90.0 * np.abs(line.curvature)), 6.0)
    worn = [
        _strip(road, line.lateral, profile, rgb(code), opacity, plain & (road.surface == SURFACES.index(surface)))
        for surface, profile, code, opacity in (
            (ASPHALT, RUBBER_PROFILE, "#05050a", 0.13 + 0.24 * cornering),
            (GRAVEL, RUT_PROFILE, "#1c1008", 0.24 + 0.1 * cornering),
            (SNOW, RUT_PROFILE, "#0c1630", 0.26 + 0.1 * cornering),
        )
    ]
    for side in (LEFT, RIGHT):
        sign = SIGNS[side, 0]
        profile: tuple[tuple[float, float], ...] = (
            (0.0, 1.0),
            (-0.3 * sign * GRIME_WIDTH, 0.35),
            (-sign * GRIME_WIDTH, 0.0),
        )
        if side == RIGHT:
            profile = profile[::-1]
        walled = plain & (road.sides[side] == Edge.WALL)
        worn.append(_strip(road, sign * road.barrier[side], profile, rgb("#080a14"), 0.36, walled))
    return [*worn, _patches(road, plain & (road.surface == SURFACES.index(ASPHALT)))]


def _strip(
    road: Road,
    lateral: Array,
    profile: tuple[tuple[float, float], ...],
    colour: Array,
    opacity: Array | float,
    where: Array,
) -> Mesh:
    offsets, strength = np.array(profile).T
    grid = road.points(lateral + offsets[:, None]).transpose(1, 0, 2)
    colours = np.tile(colour, (*grid.shape[:2], 1))
    colours[..., OPACITY] = np.reshape(opacity, (-1, 1)) * strength
    return graded_sheet(curves.closed(grid), curves.closed(colours), np.outer(where, strength[1:] + strength[:-1] > 0))


def _patches(road: Road, paved: Array) -> Mesh:
    """Squares of newer asphalt."""
    rng = np.random.default_rng(len(road))
    count = round(road.length / MEAN_PATCH_SPACING)
    samples = rng.integers(0, len(road), count)
    lateral = rng.uniform(-0.62, 0.62, count) * road.edge[:, samples].min(axis=0)
    along = samples[:, None] * road.spacing + rng.uniform(1.5, 6.0, (count, 1)) * (0.0, 0.5, 1.0)
    grid = road.at(along[..., None], (lateral[:, None] + rng.uniform(0.5, 1.3, (count, 1)) * (1, -1))[:, None])
    # All the patches make one sheet. The quads that would join each patch to the next are left out.
    keep = np.outer(curves.lowest_within(paved, 3)[samples], (True, True, False)).ravel()[:-1]
    return sheet(grid.reshape(-1, 2, 3), rgb("#05050a", opacity=0.17), keep[:, None])
