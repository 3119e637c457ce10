"""What a set-up changes in the suspension, beyond Bullet's four springs. A standard car needs neither part."""

from collections.abc import Sequence
from math import tau

from .chassis import roll_influence
from .settings import GRAVITY, VehicleSettings
from .tyres import Surface, Tyre, peak_friction


def barred_loads(loads: Sequence[float], rear_bar: float) -> tuple[float, ...]:
    """N on each tyre, once the anti-roll bars have moved that share of a corner's load transfer to the rear axle.

    One diagonal gains what the other loses. That puts no force or torque on the body, so only the tyres feel it.
    """
    front_left, front_right, rear_left, rear_right = loads
    moved = 0.5 * rear_bar * (front_right + rear_right - front_left - rear_left)
    limit = min(loads)  # so that no wheel is pulled off the road, and none in the air is given a load
    moved = max(-limit, min(limit, moved))
    return front_left + moved, front_right - moved, rear_left - moved, rear_right + moved


def camber_thrust(
    car: VehicleSettings, tyres: Sequence[Tyre], loads: Sequence[float], spring_lengths: Sequence[float]
) -> float:
    """N to the right, from tyres that lean with the body."""
    front_left, front_right, rear_left, rear_right = spring_lengths
    body_lean = 0.5 * (front_left + rear_left - front_right - rear_right) / car.track  # rad to the right
    per_radian = sum(load * _camber_stiffness(car, tyre.surface) for tyre, load in zip(tyres, loads, strict=True))
    return per_radian * car.camber_share * body_lean


def cornering_grip(car: VehicleSettings, surface: Surface) -> float:
    """An estimate to show: the tyres' peak friction, with what their lean adds or takes away in a steady corner."""
    roll_stiffness = (tau * car.spring_frequency * 0.5 * car.track) ** 2  # N m per rad, for each kg
    lean_per_g = GRAVITY * roll_influence(car) * car.centre_height / roll_stiffness
    return peak_friction(car, surface) / (1.0 + _camber_stiffness(car, surface) * car.camber_share * lean_per_g)


def _camber_stiffness(car: VehicleSettings, surface: Surface) -> float:
    return car.tyres.loose_camber_stiffness if surface.loose else car.tyres.camber_stiffness
