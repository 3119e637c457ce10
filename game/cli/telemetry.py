"""Writes one car to a CSV file, a row for each tick."""

from pathlib import Path
from typing import Self, TextIO

from game.race.laps import SECTORS
from game.race.race import Race
from models.formats.files import FileError
from physics.settings import DT

FIRST_COLUMNS = "tick,time_s,x,y,z,speed_mps,"  # by which a file is known as telemetry
HEADER = (
    f"{FIRST_COLUMNS}heading_rad,up_z,slip_rad,steer_rad,throttle,brake,lap,"
    "handbrake,yaw_rate_radps,left_wheel_rad,right_wheel_rad,gear,rpm,on_foot,walker_x,walker_y,walker_z"
)
ROW = "%d,%.6f,%.4f,%.4f,%.4f,%.4f,%.6f,%.6f,%.6f,%.6f,%g,%g,%d,%g,%.5f,%.6f,%.6f,%d,%.0f,%s\n"


class Telemetry:
    """A context manager. A file that is already there stays as it is until there is a row to write."""

    def __init__(self, path: Path, car: int) -> None:
        self._path, self._car = path, car
        self._file: TextIO | None = None

    def __call__(self, race: Race) -> None:
        simulation, racer = race.simulation, race.racers[self._car]
        car, asked = simulation.car_now(self._car), simulation.controls(self._car)
        lap = 1 + len(racer.splits) // SECTORS if race.config.track.route else 0
        on_foot = simulation.on_foot == self._car
        walker = "1,{:.4f},{:.4f},{:.4f}".format(*simulation.walker_state()) if on_foot else "0,0,0,0"
        (self._file or self._open()).write(ROW % (
            simulation.ticks, simulation.ticks * DT, *car.position, car.speed, car.heading, car.up.z, car.slip,
            car.steer, asked.throttle, asked.brake, lap, asked.handbrake, car.yaw_rate, *car.wheel_angles,
            car.drivetrain.gear, car.drivetrain.rpm, walker,
        ))  # fmt: skip

    def __enter__(self) -> Self:
        """Raises FileError."""
        if not self._path.exists():
            self._open()  # at once, for a program that reads it as it grows
        return self

    def __exit__(self, *_: object) -> None:
        if self._file:
            self._file.close()

    def _open(self) -> TextIO:
        try:
            self._file = self._path.open("w", encoding="utf-8", newline="")
        except OSError as error:
            raise FileError(f"{self._path}: {error.strerror}") from error
        self._file.write(HEADER + "\n")
        return self._file
