"""What is to be driven: the track, the rules and who takes part."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from game.drivers.practice import PractisedLine
from game.drivers.skill import Skill
from models.cars.setup import STOCK, Setup, tuned
from models.cars.spec import Car
from models.formats.files import FileError
from models.tracks.road import Road
from models.tracks.track import Track
from physics.settings import CarSetup, Place, Scene, VehicleSettings

from .modes import COUNTDOWN, FREE_DRIVE, Mode
from .start import RunUp, run_up_for

MAX_CARS, MAX_PLAYERS, MAX_LAPS = 40, 4, 99


@dataclass(frozen=True)
class Entrant:
    name: str
    car: Car
    paint: str
    grid_slot: int = 0  # on the grid, from the front
    skill: Skill | None = None  # None for a person
    assists_off: int = 0  # a computer driver's; a person's travel with their controls
    line: PractisedLine | None = None  # for a computer driver to try out. No replay holds it.
    setup: Setup = STOCK


@dataclass(frozen=True)
class RaceConfig:
    """All that decides how a drive goes, but for what people press. Who is watching is no part of it."""

    track: Track
    entrants: Sequence[Entrant]
    mode: Mode = FREE_DRIVE
    laps: int | None = None  # None never ends
    countdown: int = 0  # ticks
    start_at: float | None = None  # m along the route, for a lone car that does not start from the grid
    eliminate_every: int = 0  # s between one last car going out and the next

    def __post_init__(self) -> None:
        route, most = self.track.route, self.track.max_cars or MAX_CARS
        if max(entrant.grid_slot for entrant in self.entrants) >= most:
            raise FileError(f"{self.track.name} has room for {most} cars on its grid")
        if route and not route.road.closed and self.mode.timed:  # it is driven once, from rest
            object.__setattr__(self, "laps", 1)
            object.__setattr__(self, "countdown", self.countdown and COUNTDOWN)
        if self.track.challenge:
            object.__setattr__(self, "countdown", COUNTDOWN)

    @cached_property
    def people(self) -> list[int]:
        """The cars that people drive, in the order that their controls are given."""
        return [index for index, entrant in enumerate(self.entrants) if not entrant.skill]

    @cached_property
    def vehicles(self) -> list[VehicleSettings]:
        """Each entrant's car, as it is driven here."""
        return [self.track.car_in_weather(tuned(entrant.car.settings, entrant.setup)) for entrant in self.entrants]

    @property
    def run_up(self) -> RunUp | None:
        """For a lone car whose countdown is spent coming up to the line at speed."""
        route, rolling = self.track.route, self.mode.rolling_start and self.countdown and len(self.entrants) == 1
        return run_up_for(route, self.vehicles[0], self.countdown) if route and route.road.closed and rolling else None

    def start_on(self, road: Road, entrant: Entrant) -> tuple[float, float]:
        """(distance, lateral)"""
        if run_up := self.run_up:
            return run_up.start
        return road.grid_slot(entrant.grid_slot) if self.start_at is None else (self.start_at, 0.0)

    @property
    def scene(self) -> Scene:
        track = self.track
        cars = [CarSetup(car, self._start(entrant)) for car, entrant in zip(self.vehicles, self.entrants, strict=True)]
        return Scene(
            cars, track.meshes, track.props, track.ground_plane, track.stunts,
            reset_to_start=False, props_are_spread_out=track.props_are_spread_out,
        )  # fmt: skip

    def _start(self, entrant: Entrant) -> Place:
        route = self.track.route
        return route.road.place(*self.start_on(route.road, entrant)) if route else self.track.start(entrant.grid_slot)
