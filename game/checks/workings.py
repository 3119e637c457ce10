"""Reads a car's `Workings`, and brings another copy of the car into line with them."""

from math import pi

from input import steering
from physics.drivetrain import REVERSE
from physics.vehicle import Vehicle
from physics.wall_guard import RAYS

from .evidence import Workings

MAX_ODOMETER = 1e7  # m
SHIFT_THRUST = 5.0  # m/s² that a car is taken to lose while it changes gear


def read_workings(car: Vehicle) -> Workings:
    drivetrain, assists = car.drivetrain, car.assists
    return Workings(
        drivetrain.gear,
        drivetrain.since_shift,
        car.rack.angle,
        assists.slide,
        assists.drift_time_left,
        car.bumps.odometer,
        car.wall_guard.last_ray,
    )


def take_phases(car: Vehicle, workings: Workings) -> None:
    """No value of these is better than another, so they are always taken."""
    car.bumps.odometer = _within(workings.odometer, MAX_ODOMETER)
    car.wall_guard.last_ray = workings.last_ray % len(RAYS)


def take_workings(car: Vehicle, workings: Workings) -> float:
    """Each is held to what the car could have. Returns the m/s that a gear change which this spares it is worth."""
    drivetrain, assists, tuning = car.drivetrain, car.assists, car.settings.assists
    shift_time = car.settings.shift_time
    owed = max(0.0, shift_time - drivetrain.since_shift)  # s without drive
    exists = workings.gear == REVERSE or 1 <= workings.gear <= len(car.settings.gear_ratios)
    if exists and workings.gear != drivetrain.gear:
        owed = owed or shift_time
        drivetrain.gear = workings.gear
    drivetrain.since_shift = max(0.0, workings.since_shift)
    car.rack.angle = steering.clamp(workings.steer)
    assists.slide = _within(workings.slide, pi)
    assists.allow_drift(min(workings.drift_time_left, tuning.drift_hold_time + tuning.drift_fade_time))
    return SHIFT_THRUST * max(0.0, owed - max(0.0, shift_time - drivetrain.since_shift))


def _within(value: float, limit: float) -> float:
    return min(max(value, -limit), limit)
