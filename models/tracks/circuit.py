"""A circuit, a stage or a stunt course: one pipeline from a track file to what collides and what is drawn."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from models.formats.files import FileError, Source, digest
from models.geometry.mesh import Array, Mesh, merge
from models.scenery.ground_cover import ground_cover
from models.scenery.scattering import Planting, add_scenery, plant, solid_parts
from models.scenery.terrain import Terrain
from models.scenery.themes import THEMES
from models.scenery.visuals import TrackVisuals
from models.scenery.weather import in_conditions
from physics.settings import Place, StaticMesh

from .centre_line import LayoutError
from .furniture import add_furniture
from .land import land_around_road
from .landmarks import in_the_way, planted_landmarks
from .reading import parse_track
from .ribbon import Ribbon
from .road import OPEN_GRID, Edge
from .road_builder import build_road
from .road_mesh import barriers, embankments, end_walls, surface, tunnels
from .roadside import MOST_FENCE, placed_props, roadside_props
from .schema import TrackFile
from .site import RoadSite
from .stretches import near_and_far
from .track import Route, Track
from .wear import road_wear

BARRIER_FRICTION = 1.6  # times a car's 0.25, for the slow and sideways contacts that the wall guard leaves to Bullet


class RoadError(FileError):
    """`points` are the indices of those to blame."""

    def __init__(self, where: str, problem: str, points: tuple[int, ...]) -> None:
        super().__init__(f"{where}: {problem}")
        self.problem, self.points = problem, points


def road_name(file: TrackFile) -> str:
    return file.name + ", reversed" * file.reverse + ", wet" * (file.weather == "rain")


def road_digest(file: TrackFile) -> str:
    return digest([*file.layout(), THEMES[file.theme].verge_surface])


class Works(NamedTuple):
    """All that is built for the road."""

    ground: list[Ribbon]  # the road itself first
    barriers: list[Ribbon]
    solid_barriers: list[Ribbon]
    tunnels: list[Ribbon]
    supports: Mesh
    walls: Mesh  # portals, and across the ends


class Circuit(Track):
    """Raises FileError."""

    route: Route
    props_are_spread_out = True

    def __init__(self, source: Source) -> None:
        file, labels = parse_track(source)
        try:
            self.road = road = build_road(file)
            if (road.sides == Edge.FENCE).sum() > MOST_FENCE:
                raise LayoutError(
                    f"there is over {MOST_FENCE * road.spacing / 1000:.0f} km of fence, which is the limit"
                )
        except LayoutError as error:
            where = labels[error.points[0]] if error.points else "points"
            raise RoadError(f"{source.name}: {where}", str(error), error.points) from error
        self.source, self.description = source, file.description
        self.theme = in_conditions(THEMES[file.theme], file.weather, file.time)
        self.name, self.digest = road_name(file), road_digest(file)
        self.length, self.most_cars = road.finish, None if road.closed else OPEN_GRID
        self.route, self.relief = Route(road, self.theme.verge_surface), float(np.ptp(road.centre[:, 2]))
        self.props = roadside_props(road)
        if file.props:
            self.props += placed_props(file.props, lambda xy: self._site.ground(xy, or_deck=True))
        self._landmarks = file.landmarks

    @property
    def landmarks_on_the_road(self) -> list[tuple[float, float]]:
        """They are left out."""
        return [(mark.x, mark.y) for mark in in_the_way(self._landmarks, self.road)]

    def ground_at(self, x: float, y: float) -> float:
        return float(self._site.ground(np.array([(x, y)]))[0])

    def start(self, slot: int) -> Place:
        return self.road.place(*self.road.grid_slot(slot))

    def order_met(self, xy: Array) -> Array:
        return self.road.locate(xy)[0]

    @cached_property
    def terrain(self) -> Terrain:
        return land_around_road(self.road, self.theme)

    @cached_property
    def _site(self) -> RoadSite:
        return RoadSite(self.road, self.terrain)

    @cached_property
    def _planted(self) -> list[Planting]:
        return plant(
            self._site, self.terrain, self.theme, planted_landmarks(self._landmarks, self.road, self._site, self.theme)
        )

    @cached_property
    def _works(self) -> Works:
        road, theme = self.road, self.theme
        slopes, supports = embankments(road, self.terrain, theme)
        drawn, solid = barriers(road, theme)
        vaults, portals = tunnels(road, theme)
        walls = merge([portals, end_walls(road, theme)])
        return Works([surface(road, theme), *slopes], drawn, solid, vaults, supports, walls)

    @cached_property
    def meshes(self) -> list[StaticMesh]:
        works, rows = self._works, self.road.rows
        ground = [*(ribbon.mesh(rows) for ribbon in works.ground), works.supports, self.terrain.near_mesh()]
        walls = [ribbon.mesh(rows) for ribbon in (*works.solid_barriers, *works.tunnels)]
        walls += [works.walls, *(ribbon.caps() for ribbon in works.solid_barriers)]
        meshes = [StaticMesh(merge(ground).triangles), StaticMesh(merge(walls).triangles, BARRIER_FRICTION)]
        if (self.road.limit > self.road.barrier).any():
            scenery = solid_parts(self._planted, self._site)
            meshes.append(StaticMesh(scenery.triangles, BARRIER_FRICTION, is_wall=False))
        return [mesh for mesh in meshes if len(mesh.triangles)]

    def visuals(self, density: float, sectors: int) -> TrackVisuals:
        road, works = self.road, self._works
        ribbons = [works.ground[0], *works.barriers, *works.tunnels, *works.ground[1:]]  # each hides part of the next
        landmarks = [works.supports, works.walls, *(ribbon.caps() for ribbon in works.barriers)]
        visuals = TrackVisuals(*near_and_far(road, ribbons), land=[self.terrain.mesh(self.theme)], landmarks=landmarks)
        if density > 1.0:
            visuals.stains += road_wear(self.route)
            visuals.ground_cover += ground_cover(visuals.road.mesh, self.theme, density)
        add_furniture(visuals, self.route, self.theme, self.name, sectors)
        add_scenery(visuals, self._planted, self._site, self.terrain, self.theme, density)
        return visuals
