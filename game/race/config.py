"""What is to be driven: the track, the mode and who takes part."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from models.formats.files import FileError
from models.towns.site import Site
from models.towns.starts import Whereabouts, places_for
from models.towns.track import roamed_site
from models.tracks.road import Road
from models.tracks.track import Track
from physics.settings import CarSetup, Scene, VehicleSettings

from .entrant import Entrant
from .modes import COUNTDOWN, FREE_DRIVE, Mode
from .run_up import RunUp, run_up_for
from .traffic_cars import traffic_entrants

MAX_CARS = 40
MAX_PLAYERS = 4
MAX_LAPS = 99

DamageMode = Literal["off", "looks", "full"]  # With "full", damage also affects how the cars drive.


@dataclass(frozen=True)
class RaceConfig:
    """All that decides how a drive goes, except what people press and who joins later."""

    track: Track
    entrants: Sequence[Entrant]  # at the start; each has the slot of its index
    mode: Mode = FREE_DRIVE
    laps: int | None = None  # None never ends
    countdown: int = 0  # ticks; negative for someone who comes to watch that long after the start
    start_at: float | None = None  # m along the route, for a lone car that does not start from the grid
    spare_slots: int = 0  # for cars that join later
    damage: DamageMode = "looks"
    props: bool = True  # whether the track has its loose objects
    traffic: bool = False  # It adds a roamed town's own cars to `entrants`, or takes them out. Elsewhere it is ignored.
    start_near: tuple[Whereabouts, ...] = ()  # in a roamed town, for the first grid slots. No replay holds it.

    def __post_init__(self) -> None:
        self._settle_traffic()
        if max(self.slots - 1, *(entrant.grid_slot for entrant in self.entrants)) >= self.max_cars:
            raise FileError(f"{self.track.name} has room for {self.max_cars} cars on its grid")
        mode, route = self.mode.on(self.track), self.track.route
        countdown = mode.countdown_for(self.countdown)
        if route and not route.road.closed and mode.timed:
            # An open road is driven once, from rest.
            object.__setattr__(self, "laps", 1)
            countdown = COUNTDOWN if countdown > 0 else countdown
        object.__setattr__(self, "mode", mode)
        object.__setattr__(self, "countdown", countdown)

    def _settle_traffic(self) -> None:
        site, others = self.roamed_site, [entrant for entrant in self.entrants if not entrant.traffic]
        if not (self.traffic and site):
            object.__setattr__(self, "traffic", False)
            if len(others) < len(self.entrants):
                object.__setattr__(self, "entrants", others)
        elif len(others) == len(self.entrants):
            cars = traffic_entrants(site, others, room=self.max_cars - self.slots)
            object.__setattr__(self, "entrants", [*others, *cars])

    @cached_property
    def roamed_site(self) -> Site | None:
        """The streets and the land, if the track is a town with no route."""
        return roamed_site(self.track)

    @property
    def slots(self) -> int:
        return len(self.entrants) + self.spare_slots

    @property
    def max_cars(self) -> int:
        return self.track.max_cars or MAX_CARS

    @property
    def offences_add_seconds(self) -> bool:
        """In a time trial of several laps, an offence only marks its lap."""
        return self.mode.ranked or self.laps == 1

    def check_joining(self, grid_slot: int) -> None:
        """Raises ValueError unless a car can join the drive, and start from there."""
        if not self.mode.allows_joining:
            raise ValueError("no car can join this kind of drive once it has begun")
        if grid_slot not in range(self.max_cars):
            raise ValueError(f"{self.track.name} has room for {self.max_cars} cars on its grid")

    @cached_property
    def people(self) -> list[int]:
        """The slots of the people at this machine, among `entrants`."""
        return [slot for slot, entrant in enumerate(self.entrants) if entrant.is_local_person]

    @cached_property
    def vehicles(self) -> list[VehicleSettings]:
        return [entrant.vehicle_on(self.track) for entrant in self.entrants]

    @property
    def run_up(self) -> RunUp | None:
        """For a lone car whose countdown is spent coming up to the line at speed."""
        route = self.track.route
        rolling = self.mode.rolling_start and self.countdown and len(self.entrants) == 1
        return run_up_for(route, self.vehicles[0], self.countdown) if route and route.road.closed and rolling else None

    def start_on(self, road: Road, entrant: Entrant) -> tuple[float, float]:
        """(distance, lateral)"""
        if run_up := self.run_up:
            return run_up.start
        return road.grid_slot(entrant.grid_slot) if self.start_at is None else (self.start_at, 0.0)

    def car_setup(self, entrant: Entrant) -> CarSetup:
        if route := self.track.route:
            start = route.road.place(*self.start_on(route.road, entrant))
        elif self.roamed_site and entrant.grid_slot < len(self.start_near):
            start = places_for(self.roamed_site, self.start_near)[entrant.grid_slot]
        else:
            start = self.track.start(entrant.grid_slot)
        return CarSetup(entrant.vehicle_on(self.track), start)

    @property
    def scene(self) -> Scene:
        track = self.track
        return Scene(
            cars=[*map(self.car_setup, self.entrants), *[None] * self.spare_slots],
            meshes=track.meshes,
            props=track.props if self.props else (),
            ground_plane=track.ground_plane,
            stunts=track.stunts,
            reset_to_start=False,
            props_are_spread_out=track.props_are_spread_out,
        )
