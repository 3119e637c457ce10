"""A town with a race laid out through it."""

from models.formats.files import FileError, Source, digest
from models.geometry.mesh import Array, merge
from models.scenery.visuals import TrackVisuals
from models.towns.file import TownFile, town_digest
from models.towns.track import TownTrack
from models.tracks.circuit import BARRIER_FRICTION
from models.tracks.road_mesh import barriers, end_walls
from models.tracks.track import Route
from physics.settings import Place, StaticMesh
from physics.tyres import GRASS

from .furniture import add_route_furniture, all_rows
from .road import build_road

ROUTE_VERSION = 1  # Raise it when the same path gives another road, which retires the times set on the old one.


def route_digest(file: TownFile) -> str:
    """Of the town and the route, in any weather."""
    assert file.route
    return digest([town_digest(file), file.route.layout(), ROUTE_VERSION])


class RoutedTown(TownTrack):
    """Raises FileError."""

    route: Route

    def __init__(self, source: Source) -> None:
        super().__init__(source)
        path = self.file.route
        assert path
        solids = [mesh.triangles for mesh in self.meshes if mesh.surfaces is None]
        try:
            self.road = road = build_road(self.town.site, path, solids)
        except FileError as error:
            raise FileError(f"{source.name}: {error}") from error
        self.route = Route(road, GRASS, sets_surfaces=False)
        wet = self.file.weather == "rain"
        self.digest = digest([route_digest(self.file), wet])
        self.road_digest = self.digest
        self.name = ", ".join([self.file.name, path.name, *["reversed"] * path.reverse, *["wet"] * wet])
        self.description = f"A {'circuit' if road.closed else 'sprint'} through the streets of {self.file.name}."
        self.length = road.finish
        self.max_cars = road.grid_slots
        _, solid = barriers(road, self.theme)
        walls = merge([*(ribbon.mesh(all_rows(road)) for ribbon in solid), end_walls(road, self.theme)])
        self.meshes = [*self.meshes, StaticMesh(walls.triangles, BARRIER_FRICTION)]

    def start(self, slot: int) -> Place:
        return self.road.place(*self.road.grid_slot(slot))

    def order_met(self, xy: Array) -> Array:
        return self.road.locate(xy)[0]

    def visuals(self, density: float, sectors: int) -> TrackVisuals:
        visuals = super().visuals(density, sectors)
        add_route_furniture(visuals, self.route, self.theme, self.town.site.probe, self.file.name, sectors)
        return visuals
