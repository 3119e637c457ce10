"""Writes one car to a CSV file, a row for each tick."""

from pathlib import Path

from game.race.laps import SECTORS
from game.race.race import Race
from models.formats.files import FileError
from physics.settings import DT

HEADER = (
    "tick,time_s,x,y,z,speed_mps,heading_rad,up_z,slip_rad,steer_rad,throttle,brake,lap,"
    "handbrake,yaw_rate_radps,left_wheel_rad,right_wheel_rad,gear,rpm,on_foot,walker_x,walker_y,walker_z"
)
ROW = "%d,%.6f,%.4f,%.4f,%.4f,%.4f,%.6f,%.6f,%.6f,%.6f,%g,%g,%d,%g,%.5f,%.6f,%.6f,%d,%.0f,%s\n"


class Telemetry:
    def __init__(self, path: Path, car: int) -> None:
        """Raises FileError."""
        self._car = car
        try:
            self._file = path.open("w", encoding="utf-8", newline="")
        except OSError as error:
            raise FileError(f"{path}: {error.strerror}") from error
        self._file.write(HEADER + "\n")

    def __call__(self, race: Race) -> None:
        simulation, racer = race.simulation, race.racers[self._car]
        car, asked = racer.car, simulation.controls[self._car]
        lap = 1 + len(racer.splits) // SECTORS if race.config.track.route else 0
        on_foot = simulation.walker.car == self._car
        walker = "1,{:.4f},{:.4f},{:.4f}".format(*simulation.walker_state()) if on_foot else "0,0,0,0"
        self._file.write(ROW % (
            simulation.ticks, simulation.ticks * DT, *car.position, car.speed, car.heading, car.up.z, car.slip,
            car.steer, asked.throttle, asked.brake, lap, asked.handbrake, car.yaw_rate, *car.wheel_angles,
            car.drivetrain.gear, car.drivetrain.rpm, walker,
        ))  # fmt: skip

    def close(self) -> None:
        self._file.close()
