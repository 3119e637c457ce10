"""Someone who takes part: their name, their car, and their skill if the computer drives."""

from dataclasses import dataclass, replace

from msgspec.structs import astuple

from game.drivers.practice import CornerTuning, PractisedLine
from game.drivers.skill import Skill
from models.cars.setup import STOCK, Setup, tuned
from models.cars.spec import Car, parse_car
from models.formats.files import Source
from models.tracks.track import Track
from physics.saving import Saved
from physics.settings import VehicleSettings


@dataclass(frozen=True)
class Entrant:
    name: str
    car: Car
    paint: str
    grid_slot: int = 0  # from the front
    skill: Skill | None = None  # None for a person
    assists_off: int = 0  # a computer driver's; a person's travel with their controls
    line: PractisedLine | None = None  # for a computer driver to try out. No replay holds it.
    setup: Setup = STOCK
    remote: bool = False  # It is driven on another machine, by a person or by the computer.
    traffic: bool = False  # It is one of a town's own cars, and no rival. Its skill's pace is of the speed limit.

    @property
    def is_local_person(self) -> bool:
        return not (self.skill or self.remote)

    def vehicle_on(self, track: Track) -> VehicleSettings:
        """Its car with its set-up, in that track's weather."""
        return track.car_in_weather(tuned(self.car.settings, self.setup))

    def to_plain(self) -> Saved:
        car = self.car.source.name, self.car.source.text, self.car.livery
        skill = tuple(self.skill) if self.skill else None
        line = tuple([tuple(corner) for corner in self.line]) if self.line else None
        setup = astuple(self.setup)
        return (
            self.name,
            car,
            self.paint,
            self.grid_slot,
            skill,
            self.assists_off,
            line,
            setup,
            self.remote,
            self.traffic,
        )

    @staticmethod
    def from_plain(saved: Saved) -> "Entrant":
        name, (file_name, text, livery), paint, grid_slot, skill, assists_off, line, setup, remote, traffic = saved
        car = replace(parse_car(Source(file_name, text)), livery=livery)
        skill = skill and Skill._make(skill)
        line = line and tuple(map(CornerTuning._make, line))
        return Entrant(name, car, paint, grid_slot, skill, assists_off, line, Setup(*setup), remote, traffic)
