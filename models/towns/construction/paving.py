"""Divides the whole of a town's ground into triangles, seen from above, each of which has one cover.

All the outlines are cut where they cross, so neighbouring triangles share whole edges and the ground has no cracks.
"""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from models.geometry.mesh import Array
from models.towns.ground import GRID_CELL, TILE_SIZE, Cover
from models.towns.street import StreetKind

from .land_use import LandUse
from .network import Link, Taper, find_tapers
from .outlines import corners, merged, strips, widenings
from .triangles import MAX_EDGE_LENGTH, THREADS, triangulate

CORNER_RADII = {  # m, of the kerb
    StreetKind.MOTORWAY: 8.0,
    StreetKind.MAIN: 8.0,
    StreetKind.SECONDARY: 7.0,
    StreetKind.RESIDENTIAL: 5.5,
    StreetKind.SERVICE: 3.5,
    StreetKind.TRACK: 4.0,
    StreetKind.RAILWAY: 0.0,
}
SIDE_STEP = 1e-4  # m from an edge to the places that tell what is on each side of it


class StreetOutlines(NamedTuple):
    carriageway: BaseGeometry
    pavements: BaseGeometry  # with the carriageway between them
    ballast: BaseGeometry


class Paving(NamedTuple):
    xy: Array  # (v, 2)
    triangles: Array  # (n, 3)
    covers: Array  # (n,); any carriageway is ASPHALT

    @property
    def centres(self) -> Array:
        return np.asarray(self.xy[self.triangles].mean(axis=1))


def street_outlines(links: Sequence[Link]) -> StreetOutlines:
    """Of the links on the ground."""
    on_ground = [link for link in links if not link.style.layer]
    streets = [link for link in on_ground if link.style.kind != StreetKind.RAILWAY]
    railways = [link for link in on_ground if link.style.kind == StreetKind.RAILWAY]
    with_pavements = [link for link in streets if link.style.pavement]
    with ThreadPoolExecutor(THREADS) as pool:
        return StreetOutlines(
            *pool.map(partial(_outline, find_tapers(links)), (streets, with_pavements, railways), (0.0, 1.0, 0.0))
        )


def _outline(tapers: Sequence[Taper], links: Sequence[Link], pavement_share: float) -> BaseGeometry:
    def half_width(link: Link) -> float:
        return 0.5 * link.style.width + pavement_share * link.style.pavement

    def radius(link: Link) -> float:
        return CORNER_RADII[link.style.kind] - pavement_share * link.style.pavement

    along = strips([link.points for link in links], [half_width(link) for link in links])
    chosen = set(links)
    own_tapers = [taper for taper in tapers if taper.link in chosen]
    outline = merged(along, corners(links, half_width, radius), widenings(own_tapers, half_width))
    shapely.prepare(outline)
    return outline


def pave(outlines: StreetOutlines, structures: Sequence[BaseGeometry], land_use: LandUse, reach: float) -> Paving:
    """Out to `reach` m from the origin. No triangle off the carriageway straddles the edge of one of `structures`."""
    along_streets = shapely.segmentize(shapely.boundary(np.array([*outlines, *structures], object)), MAX_EDGE_LENGTH)
    lines = np.arange(-reach, reach + 1.0, GRID_CELL)
    grid = [[(line, -reach), (line, reach)] for line in lines] + [[(-reach, line), (reach, line)] for line in lines]
    linework = shapely.get_parts([*along_streets, *shapely.boundary(land_use.polygons), *shapely.linestrings(grid)])
    edges = shapely.get_parts(shapely.union_all(linework))
    faces = shapely.get_parts(shapely.polygonize(_needed(edges, outlines.carriageway, reach)))

    inner = shapely.get_coordinates(shapely.point_on_surface(faces))
    # Faces that are near each other on the ground then are so in the file, which packs them into less.
    order = np.lexsort((*(inner // GRID_CELL).T, *(inner // TILE_SIZE).T))
    faces, inner = faces[order], inner[order]
    within = [
        shapely.contains_xy(outline, inner) for outline in (outlines.carriageway, outlines.ballast, outlines.pavements)
    ]
    covers = np.select(within, [Cover.ASPHALT, Cover.BALLAST, Cover.PAVEMENT], land_use.covers_at(inner))
    xy, triangles, face = triangulate(faces)
    return Paving(xy, triangles, covers[face])


def _needed(edges: Array, carriageway: BaseGeometry, reach: float) -> Array:
    """Without those beyond the ground's edge, or those that would only cut the carriageway into slivers."""
    places, owner = shapely.get_coordinates(edges, return_index=True)
    firsts = np.searchsorted(owner, np.arange(len(edges)))
    middles = 0.5 * (places[firsts] + places[firsts + 1])
    along = places[firsts + 1] - places[firsts]
    aside = SIDE_STEP * along[:, ::-1] * (-1, 1) / (np.hypot(along[:, :1], along[:, 1:]) + 1e-12)
    crossing = shapely.contains_xy(carriageway, middles + aside)
    crossing[crossing] = shapely.contains_xy(carriageway, (middles - aside)[crossing])
    between_tiles = (np.abs(middles - TILE_SIZE * np.rint(middles / TILE_SIZE)) < 1e-6).any(axis=1)
    inside = np.abs(middles).max(axis=1) < reach + 1e-6
    return np.concatenate(
        [edges[inside & ~crossing], shapely.segmentize(edges[crossing & between_tiles], MAX_EDGE_LENGTH)]
    )
