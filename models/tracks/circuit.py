"""A circuit: one pipeline from a track file to what collides and what is drawn."""

from functools import cached_property
from math import pi

import numpy as np

from models.formats.files import FileError, Source, digest
from models.geometry.mesh import Array, Mesh, merge
from models.scenery.scattering import add_scenery
from models.scenery.terrain import Terrain
from models.scenery.themes import THEMES
from models.scenery.visuals import TrackVisuals
from physics.settings import Place, StaticMesh

from .centre_line import LayoutError
from .furniture import add_furniture
from .land import land_around_road
from .road import SIGNS, build_road
from .road_mesh import Ribbon, barriers, embankments, surface
from .schema import parse_track
from .track import Route, Track

STRETCH = 16  # samples of road that change detail together
BARRIER_FRICTION = 1.6  # times a car's 0.25, for the slow and sideways contacts that the wall guard leaves to Bullet


class Circuit(Track):
    """Raises FileError."""

    route: Route

    def __init__(self, source: Source) -> None:
        file, labels = parse_track(source)
        try:
            self.road = build_road(file)
        except LayoutError as error:
            where = "points" if error.point is None else labels[error.point]
            raise FileError(f"{source.name}: {where}: {error}") from error
        self.source, self.name, self.description, self.theme = source, file.name, file.description, THEMES[file.theme]
        self.digest = digest([file.points, file.width, file.verge, file.surface, self.theme.verge_surface])
        self.length = self.road.length
        self.route, self.relief = Route(self.road, self.theme.verge_surface), float(np.ptp(self.road.centre[:, 2]))

    def start(self, slot: int) -> Place:
        return self.road.place(*self.road.grid_slot(slot))

    def order_met(self, xy: Array) -> Array:
        return self.road.locate(xy)[0]

    @cached_property
    def terrain(self) -> Terrain:
        return land_around_road(self.road, self.theme)

    @cached_property
    def _solids(self) -> tuple[list[Ribbon], list[Ribbon], Mesh]:
        """The ground, the barriers and the bridges."""
        slopes, bridges = embankments(self.road, self.terrain, self.theme)
        return [surface(self.road, self.theme), *slopes], barriers(self.road, self.theme), bridges

    @cached_property
    def meshes(self) -> list[StaticMesh]:
        ground, walls, bridges = self._solids
        rows = self.road.rows
        return [
            StaticMesh(merge([*(ribbon.mesh(rows) for ribbon in ground), bridges, self.terrain.near_mesh()]).triangles),
            StaticMesh(merge(ribbon.mesh(rows) for ribbon in walls).triangles, BARRIER_FRICTION),
        ]

    def visuals(self, density: float, sectors: int) -> TrackVisuals:
        (road, *slopes), walls, bridges = self._solids
        ribbons = [road, *walls, *slopes]  # each hides part of the next
        visuals = TrackVisuals(land=[self.terrain.mesh(self.theme)], landmarks=[bridges])
        for start in range(0, len(self.road), STRETCH):
            end = min(start + STRETCH, len(self.road))
            rows = self.road.rows[slice(*np.searchsorted(self.road.rows, (start, end + 1)))]
            near = merge(ribbon.mesh(rows) for ribbon in ribbons)
            visuals.road.append((near, merge(ribbon.distant(start, end) for ribbon in ribbons)))
        add_furniture(visuals, self.road, self.route.line, self.theme, self.name, sectors)
        add_scenery(visuals, self, self.terrain, self.theme, density)
        return visuals

    def beside(self, along: Array, outside: Array, side: Array) -> tuple[Array, Array]:
        road = self.road
        sample = (along / road.spacing).astype(int) % len(road)
        points = road.at(along, SIGNS[side, 0] * (road.barrier[side, sample] + outside))
        return points[:, :2], road.heading[sample] + pi * side

    def clearance(self, xy: Array) -> Array:
        return self.road.locate(xy)[1]

    def ground(self, xy: Array) -> Array:
        road = self.road
        sample, outside = road.locate(xy, 0.0)
        offset = xy - road.centre[sample, :2]
        along = sample * road.spacing + (offset * road.ahead[sample]).sum(axis=1)
        on_road = road.at(along, (offset * road.left[sample]).sum(axis=1))[:, 2]
        return np.where(outside < 1.5, on_road, self.terrain.height(xy))
