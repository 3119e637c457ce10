"""A circuit, a stage or a stunt course: one pipeline from a track file to what collides and what is drawn."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from models.formats.files import FileError, Source, digest
from models.geometry.mesh import Array, Mesh, merge
from models.scenery.ground_cover import ground_cover
from models.scenery.scattering import add_scenery, solid_parts
from models.scenery.terrain import Terrain
from models.scenery.themes import THEMES
from models.scenery.visuals import TrackVisuals
from models.scenery.weather import in_conditions
from physics.settings import Place, StaticMesh

from .centre_line import LayoutError
from .furniture import add_furniture
from .landmarks import in_the_way
from .landscape import landscape_of
from .reading import parse_track
from .ribbon import Ribbon
from .road import LEAD_IN_GRID_SLOTS, Edge
from .road_builder import build_road
from .road_mesh import barriers, embankments, end_walls, surface, tunnels
from .roadside import MAX_FENCE_PANELS, placed_props, roadside_props
from .schema import TrackFile
from .stretches import near_and_far
from .track import Route, Track
from .wear import road_wear

# Bullet multiplies this by a car's 0.25, which gives the wall guard's friction in the contacts that the guard leaves.
BARRIER_FRICTION = 2.2


class RoadError(FileError):
    """A track file makes no drivable road. `points` are the indices of the control points at fault."""

    def __init__(self, where: str, problem: str, points: tuple[int, ...]) -> None:
        super().__init__(f"{where}: {problem}")
        self.problem = problem
        self.points = points


def road_name(file: TrackFile) -> str:
    name = file.name
    if file.reverse:
        name += ", reversed"
    if file.weather == "rain":
        name += ", wet"
    return name


def road_digest(file: TrackFile) -> str:
    """Of the road and its verges alone, which is all that a racing line depends on.

    The verge counts by its name. How it grips belongs to the physics, which has a version of its own.
    """
    return digest([*file.layout(), THEMES[file.theme].verge_surface.name])


def track_digest(file: TrackFile) -> str:
    """Of all that a car can touch. The theme shapes the land, and stands trees, rocks and buildings on it."""
    if file.original:
        return digest([road_digest(file), file.theme, file.original.as_a_track().layout()])
    return digest([road_digest(file), file.theme])


class RoadStructures(NamedTuple):
    """The geometry that is built along the road, from which both the collision meshes and the visuals are made."""

    ground: list[Ribbon]  # the road itself first
    barriers: list[Ribbon]
    solid_barriers: list[Ribbon]
    tunnels: list[Ribbon]
    supports: Mesh
    walls: Mesh  # tunnel portals, and the walls across an open road's ends


class Circuit(Track):
    """Raises FileError."""

    route: Route
    props_are_spread_out = True

    def __init__(self, source: Source) -> None:
        file, labels = parse_track(source)
        try:
            self.road = road = build_road(file)
            if (road.sides == Edge.FENCE).sum() > MAX_FENCE_PANELS:
                raise LayoutError(
                    f"there is over {MAX_FENCE_PANELS * road.spacing / 1000:.0f} km of fence, which is the limit"
                )
        except LayoutError as error:
            where = labels[error.points[0]] if error.points else "points"
            raise RoadError(f"{source.name}: {where}", str(error), error.points) from error
        self.source = source
        self.description = file.description
        self.theme = in_conditions(THEMES[file.theme], file.weather, file.time)
        self.name = road_name(file)
        self.digest = track_digest(file)
        self.road_digest = road_digest(file)
        self.length = road.finish
        self.max_cars = None if road.closed else LEAD_IN_GRID_SLOTS
        self.route = Route(road, self.theme.verge_surface)
        self.relief = float(np.ptp(road.centre[:, 2]))
        self.landscape = landscape_of(file, road)
        self.props = roadside_props(road, self.landscape.stations)
        if file.props:
            self.props += placed_props(file.props, lambda xy: self.landscape.site.ground(xy, or_deck=True))
        self._landmarks = file.landmarks

    @property
    def landmarks_on_the_road(self) -> list[tuple[float, float]]:
        """The (x, y) of each of the file's landmarks that is left out because it would stand on the road."""
        return [(mark.x, mark.y) for mark in in_the_way(self._landmarks, self.road)]

    def ground_at(self, x: float, y: float) -> float:
        return float(self.landscape.site.ground(np.array([(x, y)]))[0])

    def start(self, slot: int) -> Place:
        return self.road.place(*self.road.grid_slot(slot))

    def order_met(self, xy: Array) -> Array:
        return self.road.locate(xy)[0]

    @property
    def terrain(self) -> Terrain:
        return self.landscape.terrain

    @cached_property
    def _structures(self) -> RoadStructures:
        road, theme = self.road, self.theme
        slopes, supports = embankments(road, self.terrain, theme)
        drawn, solid = barriers(road, theme)
        vaults, portals = tunnels(road, theme)
        walls = merge([portals, end_walls(road, theme)])
        return RoadStructures([surface(road, theme), *slopes], drawn, solid, vaults, supports, walls)

    @cached_property
    def meshes(self) -> list[StaticMesh]:
        structures = self._structures
        rows = self.road.rows
        ground = [*(ribbon.mesh(rows) for ribbon in structures.ground), structures.supports, self.terrain.near_mesh()]
        walls = [ribbon.mesh(rows) for ribbon in (*structures.solid_barriers, *structures.tunnels)]
        walls += [structures.walls, *(ribbon.caps() for ribbon in structures.solid_barriers)]
        meshes = [StaticMesh(merge(ground).triangles), StaticMesh(merge(walls).triangles, BARRIER_FRICTION)]
        if (self.road.limit > self.road.barrier).any():
            scenery = solid_parts(self.landscape.planted, self.landscape.site)
            meshes.append(StaticMesh(scenery.triangles, BARRIER_FRICTION, is_wall=False))
        return [mesh for mesh in meshes if len(mesh.triangles)]

    def visuals(self, density: float, sectors: int) -> TrackVisuals:
        road = self.road
        structures = self._structures
        # Each hides part of the next, so drawing them in this order shades the fewest pixels.
        ribbons = [structures.ground[0], *structures.barriers, *structures.tunnels, *structures.ground[1:]]
        landmarks = [structures.supports, structures.walls, *(ribbon.caps() for ribbon in structures.barriers)]
        visuals = TrackVisuals(
            *near_and_far(road, ribbons, road.rows), land=[self.terrain.mesh(self.theme)], landmarks=landmarks
        )
        if density > 1.0:
            visuals.stains += road_wear(self.route)
            visuals.ground_cover += ground_cover(visuals.road.mesh, self.theme, density)
        add_furniture(visuals, self.route, self.theme, self.name, sectors, self.landscape.stations)
        add_scenery(visuals, self.landscape.dressed(density), self.landscape.site, self.terrain, self.theme, density)
        return visuals
