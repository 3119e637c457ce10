"""The land and the sea beyond a town's ground, out into the haze."""

import numpy as np

from models.geometry.curves import smoothstep
from models.geometry.material import Material
from models.geometry.mesh import Array, Mesh, blend, graded_sheet, merge, rgb, shade, sheet
from models.scenery.kit.nature import far_pine
from models.scenery.terrain import APRON, UNPAINTED
from models.scenery.themes import Theme

from ..ground import TILE_SIZE, Cover
from ..heights import HeightGrid
from ..map import HORIZON_MARGIN
from ..site import Site
from .ground import flat_shaded
from .palette import Palette, scatter
from .plants import FINE_DENSITY

SECTORS = 8  # It is drawn in this many wedges, so that those behind the camera are culled.
DEEP_SEA_DISTANCE = 900.0  # m beyond the ground, by which the sea has its deep colour
MIN_FIELD_UPRIGHT = 0.993  # the Z of a normal; steeper land is not farmed
FIELD_SHARE = 0.55  # of the level land
WOOD_SHARE = 0.2
WOODS_REACH = 900.0  # m beyond the ground
TREES_PER_WOOD = 5  # at a density of 1
TREE_SCALES = (1.1, 1.8)


def horizon(site: Site, inner: HeightGrid, palette: Palette, theme: Theme, density: float) -> list[Mesh]:
    """`inner` has the heights of the town's own ground, which the land meets at its edge."""
    half_width = float(inner.lines[-1])
    cell = TILE_SIZE if density >= FINE_DENSITY else 2.0 * TILE_SIZE
    outward = np.union1d(np.arange(0.0, half_width, cell), half_width + np.arange(0.0, HORIZON_MARGIN + 1.0, cell))
    outward = np.concatenate([outward, outward[-1] + np.array(APRON)])
    lines = np.concatenate([-outward[:0:-1], outward])
    xy = np.dstack(np.meshgrid(lines, lines))
    beyond = np.abs(xy).max(axis=2) - half_width
    heights = np.where(beyond < 1.0, inner.at(xy), site.land.at(xy))
    outside = np.maximum(beyond[1:, 1:], beyond[:-1, :-1]) > 1.0
    outside |= np.maximum(beyond[1:, :-1], beyond[:-1, 1:]) > 1.0
    sea_level = -np.inf if site.sea_level is None else site.sea_level
    heights[(beyond < 1.0) & (heights < sea_level + 0.1)] -= 2.0  # The ground's own water is no shore.

    land = sheet(np.dstack([xy, heights]), UNPAINTED, outside)
    land = land.only(land.triangles[..., 2].max(axis=1) > sea_level)
    centres, upright = land.centres(), land.normals()[:, 2]
    cells = np.searchsorted(lines, centres[:, :2])
    luck = scatter(*cells.T)
    covers = np.select(
        [luck < WOOD_SHARE, (luck > 1.0 - FIELD_SHARE) & (upright > MIN_FIELD_UPRIGHT)],
        [Cover.WOOD, Cover.FIELD],
        Cover.GRASS,
    )
    covers[np.abs(centres[:, :2]).max(axis=1) > half_width + HORIZON_MARGIN] = Cover.GRASS
    middles = 0.5 * (lines[cells - 1] + lines[cells])
    parts = [flat_shaded(land.triangles, palette.of_land(covers, middles, upright))]
    wooded = (covers == Cover.WOOD) & (np.abs(middles).max(axis=1) < half_width + WOODS_REACH)
    parts.append(_woods(land.triangles[wooded], sea_level, theme, density))
    if theme.water:
        lowest = np.minimum.reduce([heights[1:, 1:], heights[1:, :-1], heights[:-1, 1:], heights[:-1, :-1]])
        depth = smoothstep(0.0, DEEP_SEA_DISTANCE, beyond)
        tint = blend(palette.by_cover[Cover.WATER], rgb(theme.water[1], Material.WATER), depth)
        parts.append(
            graded_sheet(np.dstack([xy, np.full_like(heights, sea_level)]), tint, outside & (lowest < sea_level))
        )
    whole = merge(parts)
    x, y, _ = whole.centres().T
    sectors = np.floor(np.arctan2(y, x) * SECTORS / (2.0 * np.pi)) % SECTORS
    return [whole.only(sectors == sector) for sector in range(SECTORS)]


def _woods(facets: Array, sea_level: float, theme: Theme, density: float) -> Mesh:
    rng = np.random.default_rng(0)
    facets = facets.repeat(round(TREES_PER_WOOD * density), axis=0)
    feet = np.einsum("nc,nck->nk", rng.dirichlet(np.ones(3), len(facets)), facets)
    feet = feet[feet[:, 2] > sea_level + 1.0]
    copses = []
    for index, code in enumerate(theme.woods):
        places = feet[index :: len(theme.woods)]
        tree = far_pine(shade(rgb(code), 0.9)).scaled(2.6, 2.6, 1.0)
        copses.append(tree.copies(places, places[:, 0], rng.uniform(*TREE_SCALES, len(places))))
    return merge(copses)
