"""Car files: TOML in the units of a road test, turned into the simulation's settings."""

from dataclasses import dataclass
from itertools import pairwise
from math import radians
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec.structs import asdict

from models.formats.files import (
    Colour,
    Share,
    Source,
    Table,
    Title,
    between,
    digest,
    find_file,
    parse_toml,
    read_source,
    toml_value,
    without_minus_zero,
)
from physics.settings import GRAVITY, VehicleSettings

FOLDER = Path(__file__).parent
FORMAT = 1
MAX_CAR_BYTES = 2_000_000
CARS = ("hatchback", "rally", "muscle", "racer", "sports", "buggy", "kart", "pickup")
MIN_TOURING_MASS = 1100.0  # kg
AIR_DENSITY = 1.2  # kg/m^3

Livery = Literal["factory", "stripes", "two-tone", "works", "champion"]

TorquePoint = tuple[Annotated[float, between(300, 20_000)], Annotated[float, between(1, 3000)]]


class BodySpec(Table, frozen=True):
    style: Literal["hatchback", "rally", "muscle", "racer", "sports", "buggy", "kart", "pickup"]
    paint: Colour
    trim: Colour
    length_m: Annotated[float, between(2.5, 6)]
    width_m: Annotated[float, between(1.3, 2.4)]
    height_m: Annotated[float, between(0.9, 2.2)]


class ChassisSpec(Table, frozen=True):
    mass_kg: Annotated[float, between(400, 4000)]
    wheelbase_m: Annotated[float, between(1.6, 4)]
    track_m: Annotated[float, between(1.1, 2.2)]
    centre_of_mass_height_m: Annotated[float, between(0.25, 0.8)]
    front_weight_share: Annotated[float, between(0.35, 0.68)]
    spring_frequency_hz: Annotated[float, between(1.1, 3.5)]
    damping_ratio: Annotated[float, between(0.25, 1)]


class Tyres(Table, frozen=True):
    radius_m: Annotated[float, between(0.22, 0.5)]
    grip: Annotated[float, between(0.5, 2)]
    rear_grip_ratio: Annotated[float, between(0.8, 1.4)]
    loose_grip_ratio: Annotated[float, between(0.6, 1.5)]
    peak_slip_deg: Annotated[float, between(4, 14)]


class Engine(Table, frozen=True):
    torque_rpm_nm: Annotated[tuple[TorquePoint, ...], msgspec.Meta(min_length=2, max_length=100)]
    braking_share: Share
    cylinders: Annotated[int, between(2, 12)]

    def __post_init__(self) -> None:
        if any(lower[0] >= higher[0] for lower, higher in pairwise(self.torque_rpm_nm)):
            raise ValueError("torque_rpm_nm must go from the lowest rpm to the highest")


class Gearbox(Table, frozen=True):
    ratios: Annotated[tuple[Annotated[float, between(0.3, 6)], ...], msgspec.Meta(min_length=1, max_length=10)]
    final_drive: Annotated[float, between(1, 12)]
    shift_time_s: Annotated[float, between(0, 1)]
    front_drive_share: Share

    def __post_init__(self) -> None:
        if any(lower <= higher for lower, higher in pairwise(self.ratios)):
            raise ValueError("ratios must fall from first gear to top gear")


class Brakes(Table, frozen=True):
    strength_g: Annotated[float, between(0.3, 5)]
    front_share: Share


class Aero(Table, frozen=True):
    drag_area_m2: Annotated[float, between(0.2, 4)]
    downforce_area_m2: Annotated[float, between(0, 6)]


class CarFile(Table, frozen=True, kw_only=True):
    format: Annotated[int, between(1, FORMAT)] = FORMAT
    name: Title
    description: Annotated[str, msgspec.Meta(max_length=200)] = ""
    body: BodySpec
    chassis: ChassisSpec
    tyres: Tyres
    engine: Engine
    gearbox: Gearbox
    brakes: Brakes
    aero: Aero

    def __post_init__(self) -> None:
        # The wheels' rays must start inside the hull.
        if self.chassis.wheelbase_m > 0.75 * self.body.length_m:
            raise ValueError("chassis.wheelbase_m must be at most three quarters of body.length_m")
        if self.chassis.track_m > self.body.width_m - 0.15:
            raise ValueError("chassis.track_m must be at least 0.15 less than body.width_m")


@dataclass(frozen=True)
class Car:
    name: str
    description: str
    body: BodySpec
    cylinders: int
    settings: VehicleSettings
    source: Source
    digest: str  # of what decides lap times: not the name, the looks or the sound
    livery: Livery = "factory"

    @property
    def class_name(self) -> str:
        """Cars race those of their own class, so that none is barged aside by one of five times its weight."""
        return "Touring" if self.settings.mass >= MIN_TOURING_MASS else "Lightweight"


def load_car(name: str) -> Car:
    """A built-in name or a path. Raises FileError."""
    return parse_car(read_source(find_file(name, FOLDER, "car"), MAX_CAR_BYTES))


def built_in_name(car: Car) -> str | None:
    """The name of the built-in car that drives as `car` does, whatever `car` calls itself."""
    return next((name for name in CARS if load_car(name).digest == car.digest), None)


def shared_car_text(source: Source) -> str:
    """A file with only the car's figures and name, and no comment or description. Raises FileError."""
    file = parse_toml(source, CarFile, FORMAT)
    lines = [f"format = {FORMAT}", f"name = {toml_value(file.name)}"]
    for name, table in asdict(file).items():
        if isinstance(table, Table):
            lines += ["", f"[{name}]", *(f"{key} = {toml_value(value)}" for key, value in asdict(table).items())]
    return "\n".join(lines) + "\n"


def parse_car(source: Source) -> Car:
    file = parse_toml(source, CarFile, FORMAT)
    body, chassis, tyres, gearbox = file.body, file.chassis, file.tyres, file.gearbox
    settings = VehicleSettings(
        mass=chassis.mass_kg,
        size=(body.width_m, body.length_m, body.height_m),
        wheelbase=chassis.wheelbase_m,
        track=chassis.track_m,
        wheel_radius=tyres.radius_m,
        centre_height=chassis.centre_of_mass_height_m,
        front_weight=chassis.front_weight_share,
        spring_frequency=chassis.spring_frequency_hz,
        damping_ratio=chassis.damping_ratio,
        grip=tyres.grip,
        rear_grip=tyres.rear_grip_ratio,
        loose_grip=tyres.loose_grip_ratio,
        peak_slip=radians(tyres.peak_slip_deg),
        torque_curve=file.engine.torque_rpm_nm,
        gear_ratios=tuple(ratio * gearbox.final_drive for ratio in gearbox.ratios),
        shift_time=gearbox.shift_time_s,
        front_drive=gearbox.front_drive_share,
        engine_braking=file.engine.braking_share,
        brake_force=file.brakes.strength_g * chassis.mass_kg * GRAVITY,
        front_brake=file.brakes.front_share,
        drag=0.5 * AIR_DENSITY * file.aero.drag_area_m2,
        downforce=0.5 * AIR_DENSITY * file.aero.downforce_area_m2,
    )
    engine = file.engine.torque_rpm_nm, file.engine.braking_share
    identity = digest(without_minus_zero([settings.size, chassis, tyres, engine, gearbox, file.brakes, file.aero]))
    return Car(file.name, file.description, body, file.engine.cylinders, settings, source, identity)
