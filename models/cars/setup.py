"""The garage's sliders, and what they do to a car."""

from dataclasses import replace

from msgspec import Struct
from msgspec.structs import astuple

from physics.settings import VehicleSettings

MAX_SLIDER_STEPS = 3  # steps that a slider can move either way from the stock setting

# What one step of a slider changes. Each is a share of the car's own value, unless it gives another unit.
GEARING_PER_STEP = 0.05
BRAKE_BALANCE_PER_STEP = 0.045  # share of all the braking, moved to the front
STIFFER_FREQUENCY_PER_STEP = 0.15
SOFTER_FREQUENCY_PER_STEP = 0.08  # less, since softer springs soon use up their travel
DOWNFORCE_PER_STEP = 0.00009  # N per (m/s)^2, for each kg of the car
DRAG_PER_STEP = 0.07
REAR_BAR_PER_STEP = 0.15  # share of a corner's load transfer, moved to the rear axle

MIN_SPRING_FREQUENCY = 1.1  # Hz


class Setup(Struct, frozen=True):
    """Each slider's steps from the stock setting."""

    gearing: int = 0  # positive is shorter
    brake_balance: int = 0  # positive is further forward
    springs: int = 0  # positive is stiffer
    downforce: int = 0
    grip_balance: int = 0  # positive is further forward

    @property
    def in_range(self) -> bool:
        return all(abs(steps) <= MAX_SLIDER_STEPS for steps in astuple(self))


STOCK = Setup()


def tuned(car: VehicleSettings, setup: Setup) -> VehicleSettings:
    """A slider that is out of range counts as at its end."""
    if setup == STOCK:
        return car
    gearing, brakes, springs, wings, balance = (
        max(-MAX_SLIDER_STEPS, min(MAX_SLIDER_STEPS, steps)) for steps in astuple(setup)
    )
    per_step = STIFFER_FREQUENCY_PER_STEP if springs > 0 else SOFTER_FREQUENCY_PER_STEP
    frequency = max(MIN_SPRING_FREQUENCY, car.spring_frequency * (1.0 + per_step * springs))
    return replace(
        car,
        gear_ratios=tuple(ratio * (1.0 + GEARING_PER_STEP * gearing) for ratio in car.gear_ratios),
        front_brake=max(0.0, min(1.0, car.front_brake + BRAKE_BALANCE_PER_STEP * brakes)),
        spring_frequency=frequency,
        # The suspension's links keep the tyres upright against the lean that the standard springs allow, and no other.
        camber_share=1.0 - (frequency / car.spring_frequency) ** 2,
        rear_bar=REAR_BAR_PER_STEP * balance,
        downforce=car.downforce + DOWNFORCE_PER_STEP * car.mass * wings,
        drag=car.drag * (1.0 + DRAG_PER_STEP * wings),
    )
