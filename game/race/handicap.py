"""What damage does to a car, when it is set to affect it. Each effect only slows the car, and each has a limit."""

from typing import NamedTuple

from models.cars.damage import Damage, Part, Strip
from physics.settings import VehicleSettings
from physics.vehicle import Vehicle

from .blows import FRONT_WHEEL, MAX_DEPTHS, WHOLE

COSMETIC_DEPTH = 0.08  # m; a dent that is no deeper reaches nothing that matters
MAX_POWER_LOSS = 0.2  # share, with the nose and the radiator behind it crushed
MAX_PULL = 0.004  # rad of the front wheels, with a track rod bent; about a metre of drift in two seconds
MAX_EXTRA_DRAG = 0.15  # share, with every panel crumpled
WING_DOWNFORCE = 0.2  # share that goes with the rear wing
BUMPER_DOWNFORCE = 0.1  # share that goes with the front bumper and its splitter


class Handicap(NamedTuple):
    power_loss: float = 0.0  # share
    pull: float = 0.0  # rad, left positive
    extra_drag: float = 0.0  # share
    downforce_loss: float = 0.0  # share

    def apply(self, car: Vehicle) -> None:
        car.drivetrain.power = 1.0 - self.power_loss
        car.rack.pull = self.pull
        car.drag = car.settings.drag * (1.0 + self.extra_drag)
        car.downforce = car.settings.downforce * (1.0 - self.downforce_loss)


def severity(damage: Damage, strip: Strip, points: slice = WHOLE) -> float:
    """From 0, where a dent begins to matter, to 1 for the deepest."""
    return min(max(0.0, damage.depth(strip, points) - COSMETIC_DEPTH) / (MAX_DEPTHS[strip] - COSMETIC_DEPTH), 1.0)


def handicap_of(damage: Damage, car: VehicleSettings) -> Handicap:
    downforce_loss = 0.0
    if car.downforce and damage.is_broken(Part.REAR_WING):
        downforce_loss += WING_DOWNFORCE
    if car.downforce and damage.is_broken(Part.FRONT_BUMPER):
        downforce_loss += BUMPER_DOWNFORCE
    return Handicap(
        power_loss=MAX_POWER_LOSS * severity(damage, Strip.FRONT),
        pull=MAX_PULL * (severity(damage, Strip.LEFT, FRONT_WHEEL) - severity(damage, Strip.RIGHT, FRONT_WHEEL)),
        extra_drag=MAX_EXTRA_DRAG * sum(severity(damage, strip) for strip in Strip) / len(Strip),
        downforce_loss=downforce_loss,
    )
