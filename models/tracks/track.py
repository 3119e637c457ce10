"""What the game needs of any place to drive."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from models.formats.files import Source
from models.geometry.mesh import Array
from models.scenery.terrain import Terrain
from models.scenery.themes import Theme
from models.scenery.visuals import TrackVisuals
from physics.settings import Place, Prop, StaticMesh
from physics.tyres import Surface

from .racing_line import RacingLine, find_apexes, find_line, half_room, usual_room
from .road import LEFT, RIGHT, Road


@dataclass(frozen=True, eq=False)
class Route:
    """A road to follow. Timing, computer drivers, the minimap and trackside cameras all need one."""

    road: Road
    verge: Surface

    @cached_property
    def line(self) -> RacingLine:
        return find_line(self.road, usual_room(self.road))

    @cached_property
    def half_lines(self) -> list[RacingLine]:
        """For two cars side by side: the left one's, and the right one's."""
        return [find_line(self.road, half_room(self.road, side)) for side in (LEFT, RIGHT)]

    @cached_property
    def apexes(self) -> Array:
        return find_apexes(self.road)


class Track(ABC):
    """Once built it never changes, so both threads read it freely."""

    source: Source
    digest: str  # of what decides lap times
    name: str
    description: str
    theme: Theme
    length: float  # m
    route: Route | None = None
    props: Sequence[Prop] = ()
    ground_plane = False  # an endless floor at Z = 0
    endless = False  # the view must lay that floor under the camera, since `visuals` has none
    stunts = False  # cars can jump, and a driver can get out
    radius = float("inf")  # m from the origin to a wall that runs right round it
    relief = 0.0  # m from the lowest ground that is driven on to the highest

    @property
    @abstractmethod
    def terrain(self) -> Terrain: ...

    @property
    @abstractmethod
    def meshes(self) -> list[StaticMesh]:
        """What collides."""

    @abstractmethod
    def start(self, slot: int) -> Place: ...

    @abstractmethod
    def visuals(self, density: float, sectors: int) -> TrackVisuals:
        """What is drawn. A timed road gets an arch where each of its `sectors` begins."""

    def order_met(self, xy: Array) -> Array:
        """For each point, a number that rises in the order that a driver comes to them."""
        return 0.0 * xy[:, 0]
