"""A town as a place to drive, with no route through it."""

from functools import cached_property

import numpy as np

from models.formats.files import Source
from models.scenery.terrain import TILE, Terrain
from models.scenery.visuals import TrackVisuals
from models.scenery.weather import in_conditions
from models.tracks.circuit import BARRIER_FRICTION
from models.tracks.track import Track
from physics.settings import Place, StaticMesh

from .buildings.solid import solid_triangles
from .file import parse_town, town_digest, town_of
from .graph import graph_of
from .ground import WALLS, Cover
from .site import Site
from .starts import starting_places
from .streetscape.props import street_props
from .streetscape.solid import obstacle_triangles
from .surfaces import surface_indices
from .visuals import town_theme, town_visuals


class TownTrack(Track):
    """Raises FileError."""

    props_are_spread_out = True

    def __init__(self, source: Source) -> None:
        self.source = source
        self.file = file = parse_town(source)
        self.town = town = town_of(file)
        self.town_digest = town_digest(file)
        wet = file.weather == "rain"
        self.digest = f"{self.town_digest}-wet" if wet else self.town_digest
        self.name = f"{file.name}, wet" if wet else file.name
        self.length = float(sum(graph_of(town.site).lengths))
        self.description = f"{self.length / 1000:.0f} km of streets, to drive as you like."
        self.theme = in_conditions(town_theme(town), file.weather, file.time)
        self.max_cars = len(starting_places(town.site))
        self.props = street_props(town.streetscape)
        self.relief = float(np.ptp(town.site.ground.vertices[:, 2]))

    @cached_property
    def terrain(self) -> Terrain:
        """It has no sea level, since a tunnel may be below that. Water is told by the ground's covers."""
        land = self.town.site.land
        heights = np.pad(land.heights, (0, -(len(land.heights) - 1) % TILE), "edge")
        detailed = np.ones(((len(heights) - 1) // TILE,) * 2, bool)
        return Terrain(np.full(2, land.lines[0]), land.cell, heights, detailed, -np.inf)

    @cached_property
    def meshes(self) -> list[StaticMesh]:
        ground = self.town.site.ground
        is_wall = np.isin(ground.covers, WALLS)
        is_floor = ~is_wall & (ground.covers != Cover.WATER)
        meshes = [
            StaticMesh(ground.corners(is_floor), surfaces=surface_indices(ground.covers[is_floor])),
            StaticMesh(ground.corners(is_wall), BARRIER_FRICTION),
            StaticMesh(solid_triangles(self.town.buildings), BARRIER_FRICTION),
            StaticMesh(obstacle_triangles(self.town.streetscape), BARRIER_FRICTION, is_wall=False),
        ]
        return [mesh._replace(compact=True) for mesh in meshes if len(mesh.triangles)]

    def start(self, slot: int) -> Place:
        return starting_places(self.town.site)[slot]

    def visuals(self, density: float, sectors: int) -> TrackVisuals:
        return town_visuals(self.town, self.theme, density)


def roamed_site(track: Track) -> Site | None:
    """The streets and the land, if the track is a town with no route."""
    return track.town.site if isinstance(track, TownTrack) and not track.route else None
