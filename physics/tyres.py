"""The tyre model: a slip-angle curve, with one budget of grip for cornering, drive and braking."""

from math import copysign, cos, hypot, sin, sqrt
from typing import NamedTuple

from input.controls import Assists

from .saving import Saveable
from .settings import VehicleSettings


class Surface(NamedTuple):
    name: str
    grip: float  # times the tyre's grip on asphalt
    rolling: float  # resistance, as a share of the load
    loose: bool = False
    bumps: float = 0.0  # m that it rises and falls under a wheel
    drag: float = 0.0  # m/s^2 for each m/s: soft ground holds a fast car back


SURFACES = ASPHALT, KERB, GRAVEL, GRASS, SNOW, SAND, DEEP_SNOW, COBBLES = (
    Surface("asphalt", grip=1.0, rolling=0.013),
    Surface("kerb", grip=0.94, rolling=0.02, bumps=0.025),
    Surface("gravel", grip=0.74, rolling=0.03, loose=True, bumps=0.012),
    Surface("grass", grip=0.56, rolling=0.06, loose=True, bumps=0.04, drag=0.22),
    Surface("snow", grip=0.58, rolling=0.025, loose=True, bumps=0.008),
    Surface("sand", grip=0.56, rolling=0.06, loose=True, bumps=0.035, drag=0.24),
    Surface("deep snow", grip=0.46, rolling=0.06, loose=True, bumps=0.035, drag=0.26),
    Surface("cobbles", grip=0.75, rolling=0.04, bumps=0.03, drag=0.22),
)

# On loose ground a sliding tyre piles up a wedge to push against, so part of its grip comes only with a slide.
WEDGE_GRIP = 0.24  # that part
FRONT_WEDGE_SLIP, REAR_WEDGE_SLIP = 1.8, 3.3  # times the peak slip angle, to have all of it
LOOSE_REAR_GRIP = 1.03  # times the front's, at most
# A spinning tyre spends its grip on drive first. The further sideways it goes, the more swings back to cornering.
SPIN_SHARE, SIDEWAYS_SPIN_SHARE = 0.95, 0.6  # the most that drive takes: going straight, and at SIDEWAYS
SIDEWAYS = 1.3  # the tangent of a slip angle
WHEELSPIN = 9.0  # m/s of tread speed for each whole grip's worth of effort too much
SLIDING_GRIP = 0.93  # share of the peak left far past it; near 1, so slides build slowly
LOCKED_GRIP = 0.72  # share left to a wheel that has stopped turning
REAR_PEAK_SLIP = 0.8  # times the front's: a stiffer rear makes the car straighten itself
LOAD_SENSITIVITY = 0.06  # share of friction lost at double the resting load
CRAWL = 3.0  # m/s; slip angles are taken against at least this speed, as they mean nothing at rest
STOPPING = 0.25  # m/s below which brakes fade, so they stop the car rather than shake it
# How much of a tyre's cornering effort the assists protect from the pedals.
FRONT_RESERVE, REAR_RESERVE, LOOSE_RESERVE = 0.8, 0.97, 0.75


def peak_friction(car: VehicleSettings, surface: Surface) -> float:
    """Of the front tyres, at their resting load."""
    return car.grip * min(1.0, surface.grip * (car.loose_grip if surface.loose else 1.0))


class Tyre(Saveable):
    """One contact patch. `update` sets `cornering`, `traction`, `skid` and `rolling_speed`."""

    VALUES = "surface friction _rolling _loose _driving_reserve sin cos cornering traction skid rolling_speed"

    def __init__(self, car: VehicleSettings, x: float, y: float, resting_load: float) -> None:
        front = y > 0.0
        self.x, self.y = x, y  # m from the centre of mass
        self._brake_share = 0.5 * (car.front_brake if front else 1.0 - car.front_brake)
        self._car, self._grip = car, 1.0 if front else car.rear_grip
        self.peak_slip = car.peak_slip * (1.0 if front else REAR_PEAK_SLIP)
        self._wedge_slip = car.peak_slip * (FRONT_WEDGE_SLIP if front else REAR_WEDGE_SLIP)
        self._braking_reserve = FRONT_RESERVE if front else REAR_RESERVE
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
        # Loose ground gives way before any tyre does, so better rear tyres count for little there.
        self.friction = (min(self._grip, LOOSE_REAR_GRIP) if surface.loose else self._grip) * peak_friction(
            self._car, surface
        )
        self._rolling, self._loose = surface.rolling, surface.loose
        self._driving_reserve = LOOSE_RESERVE if surface.loose else self._braking_reserve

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
        angle = abs(sideways) / (pace if pace > CRAWL else CRAWL)
        slip = angle / self.peak_slip
        side = 2.0 * slip / (1.0 + slip * slip) if slip < 1.0 else 1.0
        if self._loose:
            if angle < self._wedge_slip:
                side *= 1.0 - WEDGE_GRIP * (1.0 - angle / self._wedge_slip)
        elif slip > 1.0:
            side = SLIDING_GRIP + (1.0 - SLIDING_GRIP) * 2.0 * slip / (1.0 + slip * slip)
        against = -along / (pace if pace > STOPPING else STOPPING)
        push = (drive + against * brake * self._brake_share) / grip
        slowing = push * along < 0.0
        if aids.anti_lock if slowing else aids.traction_control:
            spare = sqrt(1.0 - (self._braking_reserve if slowing else self._driving_reserve) * side * side)
            push = spare if push > spare else -spare if push < -spare else push

        effort = hypot(side, push)
        skid = 0.8 * (slip - 1.1)
        locked = handbrake
        self.rolling_speed = along
        if effort > 1.0:
            if (overrun := abs(push) - 1.0) > 0.0:
                skid = max(skid, 0.3 + 2.0 * overrun)
            if slowing:
                locked = max(locked, min(1.0, 8.0 * overrun))
                side, push = side / effort, push / effort
            else:
                self.rolling_speed += copysign(WHEELSPIN * min(1.0, effort - 1.0), push)
                share = SPIN_SHARE + (SIDEWAYS_SPIN_SHARE - SPIN_SHARE) * min(1.0, angle / SIDEWAYS)
                push = copysign(share * min(1.0, abs(push)), push)
                side = min(side, sqrt(1.0 - push * push))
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
