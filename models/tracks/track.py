"""What the game needs of any place to drive."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from numpy.typing import ArrayLike

from models.formats.files import Source
from models.geometry import curves
from models.geometry.mesh import Array
from models.scenery.terrain import Terrain
from models.scenery.themes import Theme
from models.scenery.visuals import TrackVisuals
from physics.settings import Place, Prop, StaticMesh, VehicleSettings
from physics.tyres import Surface

from .challenge import Challenge
from .checkpoints import find_checkpoints, find_starting_places
from .racing_line import RacingLine, find_apexes, find_line, half_room, usual_room
from .road import LEFT, RIGHT, Road
from .stunt_speeds import minimum_speeds

RISK_MARGIN_SAMPLES = 15  # samples either side of a danger that also count as risky
WET_GRIP = 0.8  # share of the dry grip


@dataclass(frozen=True, eq=False)
class Route:
    """A road to follow. Timing, computer drivers, the minimap and trackside cameras all need one."""

    road: Road
    verge: Surface
    sets_surfaces: bool = True  # If not, each tyre takes its surface from the triangle under it, as in a town.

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

    @cached_property
    def risky(self) -> Array:
        """For each sample, whether a stunt, its run-up or an unguarded drop is near."""
        road = self.road
        danger = road.curling | road.jump_gap | (road.bridge & ~road.walled.all(axis=0))
        return curves.any_within(danger | (minimum_speeds(road, VehicleSettings()) > 0.0), RISK_MARGIN_SAMPLES)

    @cached_property
    def checkpoints(self) -> Array:
        """The samples that a car which has fallen goes back to. With none, it goes back only a few metres."""
        return find_checkpoints(self.road)

    @cached_property
    def starting_places(self) -> Array:
        """For each sample, whether a reset may leave a car there. A file's own checkpoints are the only such places."""
        return find_starting_places(self.road) & ~self.road.checkpoint.any()

    def safe_start_near(self, point: ArrayLike) -> float:
        """The distance round the lap at which to put a car near (x, y, z). Near a stunt, it is the last checkpoint."""
        distance = self.road.nearest(point)
        gates = self.checkpoints * self.road.spacing
        near_a_stunt = len(gates) and self.risky[round(distance / self.road.spacing)]
        return float(gates[gates <= distance].max()) if near_a_stunt else distance


class Track(ABC):
    """Once built it never changes, so both threads read it freely."""

    source: Source
    digest: str  # a hash of all that decides lap times, and of all that is solid
    road_digest = ""  # a hash of the road alone, if there is one
    name: str
    description: str
    theme: Theme
    length: float  # m of a lap, or from the start to the finish
    max_cars: int | None = None  # how many cars the grid holds, if it has a limit of its own
    route: Route | None = None
    challenge: Challenge | None = None
    props: Sequence[Prop] = ()
    props_are_spread_out = False  # they lie along a road, so few are ever near a car
    ground_plane = False  # an endless floor at Z = 0
    endless = False  # the view must lay the ground plane under the camera, since `visuals` has no floor
    stunts = False  # cars can jump, and a driver can get out
    radius = float("inf")  # m from the origin to a wall that runs right round it
    relief = 0.0  # m from the lowest ground that is driven on to the highest

    @property
    def closed(self) -> bool:
        """Whether it is driven in laps."""
        return bool(self.route and self.route.road.closed)

    def car_in_weather(self, car: VehicleSettings) -> VehicleSettings:
        """The car's settings in this track's weather. Whatever plans or simulates a drive must start from these."""
        return replace(car, grip=WET_GRIP * car.grip) if self.theme.raining else car

    @property
    def overturns(self) -> bool:
        """Whether a car is ever meant to be on its side or upside down."""
        return bool(self.route and self.route.road.curling.any())

    @property
    @abstractmethod
    def terrain(self) -> Terrain: ...

    @property
    @abstractmethod
    def meshes(self) -> list[StaticMesh]:
        """The meshes that collide."""

    @abstractmethod
    def start(self, slot: int) -> Place: ...

    @abstractmethod
    def visuals(self, density: float, sectors: int) -> TrackVisuals:
        """What is drawn. A timed road gets an arch where each of its `sectors` begins."""

    def order_met(self, xy: Array) -> Array:
        """For each point, a number that rises in the order that a driver comes to them."""
        return 0.0 * xy[:, 0]
