"""Gives the paving its heights: sinks the streets between kerbs, lets in the water, and opens the tunnels' mouths."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import shapely

from models.geometry.curves import cross
from models.geometry.mesh import Array, at_height
from models.towns.ground import KERB_HEIGHT, Cover, Storey

from .graphs import Graph
from .land import BANK_WIDTH, SEA_LEVEL, Earthworks
from .paving import Paving
from .structures import ROOF_TOP, Structure
from .surface import StreetSurface
from .triangles import GroundBuilder, edges_of, leftward_at_vertices, triangles_across

KERB_WIDTH = 0.3  # m; a kerb is a bevel, which a car rides up at any speed
UNDER_FLOOR = 0.08  # m that the land keeps below the floor of a bridge
EARTH_COVER = 0.5  # m that the land is heaped over a tunnel's roof, where no street is in the way
FREEBOARD = 1.5  # m from a lake or a river up to the land beside it
MAX_FREEBOARD = 4.0  # m; a river that would need more runs downhill instead
WATER_GRADE = 0.002
WATER_DEPTH = 1.6  # m
BEACH_TOP = 0.05  # m over the water
# Land of these kinds slopes down to the water. Any other ends in a quay.
NATURAL = (Cover.GRASS, Cover.GARDEN, Cover.PARK, Cover.WOOD, Cover.FIELD, Cover.SAND, Cover.ROCK, Cover.WATER)


class StreetEdges(NamedTuple):
    """Where the streets, with their pavements, meet the land. Each edge has the street on its left."""

    vertices: Array  # (v, 3)
    starts: Array  # indices into `vertices`
    ends: Array
    is_pavement: Array


class Relief:
    def __init__(self, paving: Paving, surface: StreetSurface, earthworks: Earthworks) -> None:
        self._xy, self._triangles, self._covers = paving.xy, paving.triangles, paving.covers.copy()
        self._centres = paving.centres
        self._across = triangles_across(paving.triangles)
        self._is_street = self._covers == Cover.ASPHALT
        self._is_water = self._covers == Cover.WATER
        self._is_hole = np.zeros(len(self._covers), bool)
        self._is_over_tunnel = np.zeros(len(self._covers), bool)
        self._land, self._gaps = earthworks.heights(self._xy)
        self._street = self._land - KERB_HEIGHT
        self._water = self._land.copy()
        on_street = np.unique(self._triangles[self._is_street | (self._covers == Cover.PAVEMENT)])
        self._street[on_street] = surface.height_on(self._xy[on_street], earthworks.street_rows)
        self._land[on_street] = self._street[on_street] + KERB_HEIGHT
        self._gaps[on_street] = 0.0
        nearest, _ = surface.nearest(self._centres[self._is_street], earthworks.street_rows)
        self._covers[self._is_street] = surface.covers[nearest]

    def build(self, builder: GroundBuilder, structures: Sequence[Structure], sea: shapely.Geometry | None) -> None:
        self._let_in_water(sea)
        self._make_way(builder, structures)
        triangles = self._triangles
        kinds = [self._is_street[:, None], self._is_water[:, None]]
        heights = np.select(kinds, [self._street[triangles], self._water[triangles]], self._land[triangles])
        corners = at_height(self._xy[triangles], heights)
        builder.add(corners[~self._is_hole], self._covers[~self._is_hole], Storey.LAND)
        builder.add(corners[self._is_water & ~self._is_hole] - (0.0, 0.0, WATER_DEPTH), Cover.BED, Storey.LAND)
        self._add_quays(builder)
        self._add_kerbs(builder)

    def street_edges(self) -> StreetEdges:
        """Call it once it is built."""
        is_pavement = (self._covers == Cover.PAVEMENT) & ~self._is_hole
        is_land = ~(self._is_street | is_pavement | self._is_hole)
        bare, paved = (np.array(self._border(inside, is_land)[:2]) for inside in (self._is_street, is_pavement))
        starts, ends = np.hstack([bare, paved])
        return StreetEdges(at_height(self._xy, self._land), starts, ends, np.arange(len(starts)) >= bare.shape[1])

    def _border(self, left: Array, right: Array) -> tuple[Array, Array, Array]:
        """The starts and the ends of the edges between two sets of triangles, and the triangles on their right."""
        chosen = left[:, None] & (self._across >= 0) & right[self._across]
        return *edges_of(self._triangles, chosen), self._across[chosen]

    def _let_in_water(self, sea: shapely.Geometry | None) -> None:
        wet = self._triangles[self._is_water]
        starts, ends = wet.ravel(), wet[:, (1, 2, 0)].ravel()
        falls = WATER_GRADE * np.hypot(*(self._xy[starts] - self._xy[ends]).T)
        level = -Graph(len(self._xy), starts, ends).envelope(FREEBOARD - self._land, falls)
        self._water = np.maximum(level, self._land - MAX_FREEBOARD)
        if sea is not None:
            shapely.prepare(sea)
            self._water = np.maximum(self._water, np.minimum(SEA_LEVEL, self._land - FREEBOARD))
            self._water[wet[shapely.contains_xy(sea, self._centres[self._is_water])]] = SEA_LEVEL
        beach = np.setdiff1d(starts, self._triangles[~np.isin(self._covers, NATURAL)])
        beach = beach[self._gaps[beach] > 0.5 * BANK_WIDTH]
        self._land[beach] = self._water[beach] + BEACH_TOP

    def _make_way(self, builder: GroundBuilder, structures: Sequence[Structure]) -> None:
        """Holds the land down under each bridge, heaps it over each tunnel, and takes out what would be inside one."""
        footprints = np.array([structure.footprint for structure in structures], object)
        off_street = np.flatnonzero(~self._is_street)
        by_x = off_street[np.argsort(self._centres[off_street, 0])]
        sorted_x = self._centres[by_x, 0]
        is_wet = np.isin(np.arange(len(self._xy)), self._triangles[self._is_water])
        roofs = np.full(len(self._xy), np.inf)
        # Bridges come first, since land that has been held down may be in a tunnel's way.
        for index in sorted(range(len(structures)), key=lambda index: structures[index].storey):
            structure, footprint = structures[index], footprints[index]
            shapely.prepare(footprint)
            near = by_x[slice(*np.searchsorted(sorted_x, footprint.bounds[::2]))]
            covered = near[shapely.contains_xy(footprint, self._centres[near])]
            vertices, corners = np.unique(self._triangles[covered], return_inverse=True)
            floor = structure.floor_heights(self._xy[vertices])
            if structure.storey == Storey.BRIDGE:
                self._land[vertices] = np.minimum(self._land[vertices], floor - UNDER_FLOOR)
                self._water[vertices] = np.minimum(self._water[vertices], floor - FREEBOARD)
                continue
            buried = (
                (self._gaps[vertices] > 0.5 * BANK_WIDTH)
                & ~is_wet[vertices]
                & structure.is_enclosed(self._xy[vertices])
            )
            self._land[vertices] = np.maximum(
                self._land[vertices], np.where(buried, floor + ROOF_TOP + EARTH_COVER, floor)
            )
            self._is_over_tunnel[covered] = True
            corners = corners.reshape(-1, 3)
            lowest = np.where(
                self._is_water[covered, None],
                (self._water - WATER_DEPTH)[vertices[corners]],
                self._land[vertices[corners]],
            )
            in_the_way = (lowest < floor[corners] + ROOF_TOP).any(axis=1)
            self._is_hole[covered[in_the_way]] = True
            np.minimum.at(roofs, vertices[corners[in_the_way]], floor[corners[in_the_way]] + ROOF_TOP)
        ends = np.array(self._border(self._is_hole, ~self._is_hole)[:2])
        builder.add_walls(self._xy[ends], roofs[ends], np.maximum(self._land, roofs)[ends], Cover.WALL, Storey.LAND)

    def _add_quays(self, builder: GroundBuilder) -> None:
        """A street may dip below the water beside it, on its way into a tunnel. Its quay is then a dam."""
        wet, dry = self._is_water & ~self._is_hole, ~self._is_water & ~self._is_hole
        ends = np.array(self._border(wet, dry)[:2])
        bed, land = self._water[ends] - WATER_DEPTH, self._land[ends]
        builder.add_walls(self._xy[ends], bed, np.maximum(land, bed), Cover.WALL, Storey.LAND)
        ends = np.array(self._border(wet & ~self._is_over_tunnel, dry)[1::-1])
        land = self._land[ends]
        builder.add_walls(self._xy[ends], land, np.maximum(self._water[ends], land), Cover.WALL, Storey.LAND)

    def _add_kerbs(self, builder: GroundBuilder) -> None:
        starts, ends, beyond = self._border(self._is_street, ~self._is_street & ~self._is_hole)
        raised = self._land > self._street + 0.5 * KERB_HEIGHT
        # Where the land has been held down for a bridge, the street runs on to its deck with no kerb.
        kept = raised[starts] | raised[ends]
        starts, ends, beyond = starts[kept], ends[kept], beyond[kept]
        inward = KERB_WIDTH * leftward_at_vertices(self._xy, starts, ends)
        tops = at_height(self._xy, np.where(raised, self._land, self._street))
        feet = at_height(self._xy + inward, self._street)
        is_paved = np.isin(self._covers[beyond], (Cover.PAVEMENT, Cover.SQUARE, Cover.YARD, Cover.PARKING))
        halves = np.stack(
            [tops[starts], tops[ends], feet[ends], tops[starts], feet[ends], feet[starts]], axis=1
        ).reshape(-1, 3, 3)
        # On the inside of a tight corner, one half may have turned over.
        upright = cross(halves[:, 1] - halves[:, 0], halves[:, 2] - halves[:, 0]) > 0.0
        builder.add(halves[upright], np.where(is_paved, Cover.KERB, Cover.VERGE).repeat(2)[upright], Storey.LAND)
