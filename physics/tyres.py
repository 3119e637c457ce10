"""The tyre model: a slip-angle curve, with one budget of grip for cornering, drive and braking."""

from math import cos, hypot, sin, sqrt
from typing import NamedTuple

from input.controls import Assists

from .settings import VehicleSettings


class Surface(NamedTuple):
    name: str
    grip: float  # times the tyre's grip on asphalt
    slip: float  # times the slip angle of peak grip: loose ground is driven more sideways
    rolling: float  # resistance, as a share of the load
    loose: bool


SURFACES = ASPHALT, KERB, GRAVEL, GRASS, SNOW, SAND, DEEP_SNOW = (
    Surface("asphalt", 1.0, 1.0, 0.013, False),
    Surface("kerb", 0.94, 1.0, 0.02, False),
    Surface("gravel", 0.72, 1.35, 0.035, True),
    Surface("grass", 0.6, 1.3, 0.11, True),
    Surface("snow", 0.56, 1.45, 0.03, True),
    Surface("sand", 0.62, 1.4, 0.11, True),
    Surface("deep snow", 0.5, 1.45, 0.11, True),
)

SLIDING_GRIP = 0.93  # share of the peak left far past it; near 1, so slides build slowly
LOCKED_GRIP = 0.72  # share left to a wheel that has stopped turning
REAR_PEAK_SLIP = 0.8  # times the front's: a stiffer rear makes the car straighten itself
LOAD_SENSITIVITY = 0.06  # share of friction lost at double the resting load
CRAWL = 3.0  # m/s; slip angles are taken against at least this speed, as they mean nothing at rest
STOPPING = 0.25  # m/s below which brakes fade, so they stop the car rather than shake it
# How much of a tyre's cornering effort the assists protect from the pedals.
FRONT_RESERVE, REAR_RESERVE = 0.8, 0.97


def peak_friction(car: VehicleSettings, surface: Surface) -> float:
    """Of the front tyres, at their resting load."""
    return car.grip * min(1.0, surface.grip * (car.loose_grip if surface.loose else 1.0))


class Tyre:
    """One contact patch. `update` sets `cornering`, `traction`, `skid` and `rolling_speed`."""

    def __init__(self, car: VehicleSettings, x: float, y: float, resting_load: float) -> None:
        front = y > 0.0
        self.x, self.y = x, y  # m from the centre of mass
        self._brake_share = 0.5 * (car.front_brake if front else 1.0 - car.front_brake)
        self._car, self._grip = car, 1.0 if front else car.rear_grip
        self._peak_slip = car.peak_slip * (1.0 if front else REAR_PEAK_SLIP)
        self._reserve = FRONT_RESERVE if front else REAR_RESERVE
        self._loss_per_newton = LOAD_SENSITIVITY / resting_load
        self._heaviest = 4.0 * resting_load
        self.set_surface(ASPHALT)
        self.steer(0.0)
        self.cornering = 0.0  # sideways force over load
        self.traction = 0.0  # N along the wheel, forward positive
        self.skid = 0.0  # 0 gripping .. 1 sliding, spinning or locked
        self.rolling_speed = 0.0  # m/s of the tread

    def set_surface(self, surface: Surface) -> None:
        self.surface = surface
        self.friction = self._grip * peak_friction(self._car, surface)
        self.peak_slip = self._peak_slip * surface.slip
        self._rolling = surface.rolling

    def steer(self, angle: float) -> None:
        self.sin, self.cos = sin(angle), cos(angle)

    def rest(self) -> None:
        self.cornering = self.traction = self.skid = 0.0

    def update(
        self, load: float, right: float, ahead: float, drive: float, brake: float, handbrake: float, aids: Assists
    ) -> None:
        """Forces are in N, `brake` for the whole car. `right` and `ahead` are the patch's m/s in the car's frame."""
        if load <= 0.0:
            self.rest()
            return
        sideways = right * self.cos + ahead * self.sin
        along = ahead * self.cos - right * self.sin
        pace = abs(along)
        excess = load if load < self._heaviest else self._heaviest
        friction = self.friction * (1.0 + LOAD_SENSITIVITY - excess * self._loss_per_newton)
        grip = friction * load

        # `side` and `push` are shares of the grip. The curve peaks, at 1, where `slip` is 1.
        slip = abs(sideways) / ((pace if pace > CRAWL else CRAWL) * self.peak_slip)
        side = 2.0 * slip / (1.0 + slip * slip)
        if slip > 1.0:
            side = SLIDING_GRIP + (1.0 - SLIDING_GRIP) * side
        against = -along / (pace if pace > STOPPING else STOPPING)
        push = (drive + against * brake * self._brake_share) / grip
        slowing = push * along < 0.0
        if aids.anti_lock if slowing else aids.traction_control:
            spare = sqrt(1.0 - self._reserve * side * side)
            push = spare if push > spare else -spare if push < -spare else push

        effort = hypot(side, push)
        overrun = abs(push) - 1.0
        skid = 0.8 * (slip - 1.1)
        locked = handbrake
        self.rolling_speed = along
        if overrun > 0.0:
            skid = max(skid, 0.3 + 2.0 * overrun)
            if slowing:
                locked = max(locked, min(1.0, 8.0 * overrun))
            else:
                self.rolling_speed += 12.0 * min(1.0, overrun) * (1.0 if push > 0.0 else -1.0)
        if effort > 1.0:
            side, push = side / effort, push / effort
        if locked:
            # A wheel that does not turn has no direction: it only drags against its motion.
            drag = LOCKED_GRIP / max(hypot(sideways, along), STOPPING)
            side += locked * (drag * abs(sideways) - side)
            push += locked * (-drag * along - push)
            skid = max(skid, locked)
            self.rolling_speed *= 1.0 - locked

        self.cornering = side * friction
        self.traction = push * grip + against * self._rolling * load
        self.skid = 0.0 if skid < 0.0 else 1.0 if skid > 1.0 else skid
