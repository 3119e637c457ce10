"""The tyre model: a slip-angle curve, with one budget of grip for cornering, drive and braking."""

from math import copysign, cos, hypot, sin, sqrt
from typing import NamedTuple

from .assists import AssistSystem
from .saving import Saveable
from .settings import VehicleSettings


class Surface(NamedTuple):
    name: str
    grip: float  # times the tyre's grip on asphalt
    rolling: float  # resistance, as a share of the load
    loose: bool = False
    bumps: float = 0.0  # m that it rises and falls under a wheel
    ploughing: float = 0.0  # more resistance for each m/s, on soft ground that the tyre has to push aside


ASPHALT = Surface("asphalt", grip=1.0, rolling=0.013)
KERB = Surface("kerb", grip=0.94, rolling=0.02, bumps=0.025)
GRAVEL = Surface("gravel", grip=0.74, rolling=0.03, loose=True, bumps=0.012)
GRASS = Surface("grass", grip=0.56, rolling=0.06, loose=True, bumps=0.04, ploughing=0.0015)
SNOW = Surface("snow", grip=0.58, rolling=0.025, loose=True, bumps=0.008)
SAND = Surface("sand", grip=0.56, rolling=0.065, loose=True, bumps=0.035, ploughing=0.0015)
DEEP_SNOW = Surface("deep snow", grip=0.46, rolling=0.065, loose=True, bumps=0.035, ploughing=0.0015)
COBBLES = Surface("cobbles", grip=0.75, rolling=0.04, bumps=0.03)
GRAVEL_TRAP = Surface("gravel trap", grip=0.56, rolling=0.07, loose=True, bumps=0.035, ploughing=0.035)
SETTS = Surface("setts", grip=0.92, rolling=0.018, bumps=0.012)  # the dressed stones of an old street
# Snapshots and saved states name a surface by its index here, so a new one goes at the end.
SURFACES = (ASPHALT, KERB, GRAVEL, GRASS, SNOW, SAND, DEEP_SNOW, COBBLES, GRAVEL_TRAP, SETTS)

# A slip angle means nothing at rest, so it is always measured against at least this speed.
MIN_SLIP_SPEED = 3.0  # m/s
BRAKE_FADE_SPEED = 0.25  # m/s; below it the brakes fade, so that they stop the car rather than shake it
MAX_SENSITIVE_LOAD = 4.0  # times the resting load; more than this costs no more friction


def peak_friction(car: VehicleSettings, surface: Surface) -> float:
    """Of the front tyres, at their resting load."""
    return car.grip * min(1.0, surface.grip * (car.loose_grip if surface.loose else 1.0))


class Tyre(Saveable):
    """One contact patch. `update` sets `cornering`, `traction`, `skid` and `rolling_speed`."""

    VALUES = ("_surface_index", "sin", "cos", "cornering", "traction", "skid", "rolling_speed")

    def __init__(self, car: VehicleSettings, x: float, y: float, resting_load: float) -> None:
        """`x` and `y` are in m from the centre of mass."""
        self.x, self.y = x, y
        self.is_front = front = y > 0.0
        self._car = car
        self._tuning = tuning = car.tyres
        self._brake_share = 0.5 * (car.front_brake if front else 1.0 - car.front_brake)
        self._grip = 1.0 if front else car.rear_grip
        self.peak_slip = car.peak_slip * (1.0 if front else tuning.rear_peak_slip)
        self._wedge_slip = car.peak_slip * (tuning.front_wedge_slip if front else tuning.rear_wedge_slip)
        self._loss_per_newton = tuning.load_sensitivity / resting_load
        self._max_sensitive_load = MAX_SENSITIVE_LOAD * resting_load
        self.set_surface(ASPHALT)
        self.steer(0.0)
        self.cornering = 0.0  # sideways force over load
        self.traction = 0.0  # N along the wheel, forward positive
        self.skid = 0.0  # 0 when it grips; 1 when it slides, spins or is locked
        self.rolling_speed = 0.0  # m/s of the tread

    def set_surface(self, surface: Surface) -> None:
        """One of SURFACES."""
        self.surface = surface
        # Loose ground gives way before any tyre does, so better rear tyres count for little there.
        grip = min(self._grip, self._tuning.max_loose_rear_grip) if surface.loose else self._grip
        self.friction = grip * peak_friction(self._car, surface)
        self._rolling_resistance = surface.rolling
        self._ploughing = surface.ploughing
        self._loose = surface.loose

    @property
    def _surface_index(self) -> int:
        return SURFACES.index(self.surface)

    @_surface_index.setter
    def _surface_index(self, index: int) -> None:
        self.set_surface(SURFACES[index])

    def steer(self, angle: float) -> None:
        self.sin, self.cos = sin(angle), cos(angle)

    def unload(self) -> None:
        self.cornering = self.traction = self.skid = 0.0

    def update(
        self, load: float, right: float, ahead: float, drive: float, brake: float, locked: float, assists: AssistSystem
    ) -> None:
        """Forces are in N, and `brake` is the whole car's. `right` and `ahead` are the patch's m/s in the car's frame.

        `locked` is how far the handbrake has stopped the wheel, from 0 to 1.
        """
        if load <= 0.0:
            self.unload()
            return
        tuning = self._tuning
        sideways = right * self.cos + ahead * self.sin
        along = ahead * self.cos - right * self.sin
        speed = abs(along)
        sensitive_load = load if load < self._max_sensitive_load else self._max_sensitive_load
        friction = self.friction * (1.0 + tuning.load_sensitivity - sensitive_load * self._loss_per_newton)
        grip = friction * load

        # `lateral` and `longitudinal` are shares of the grip. The curve peaks, at 1, where `slip` is 1.
        angle = abs(sideways) / (speed if speed > MIN_SLIP_SPEED else MIN_SLIP_SPEED)
        slip = angle / self.peak_slip
        lateral = 2.0 * slip / (1.0 + slip * slip) if slip < 1.0 else 1.0
        if self._loose:
            if angle < self._wedge_slip:
                lateral *= 1.0 - tuning.wedge_grip * (1.0 - angle / self._wedge_slip)
        elif slip > 1.0:
            lateral = tuning.sliding_grip + (1.0 - tuning.sliding_grip) * 2.0 * slip / (1.0 + slip * slip)
        against_motion = -along / (speed if speed > BRAKE_FADE_SPEED else BRAKE_FADE_SPEED)
        longitudinal = (drive + against_motion * brake * self._brake_share) / grip
        slowing = longitudinal * along < 0.0
        longitudinal = assists.limit_slip(longitudinal, lateral, slowing, self.is_front, self._loose)

        effort = hypot(lateral, longitudinal)
        skid = 0.8 * (slip - 1.1)
        self.rolling_speed = along
        if effort > 1.0:
            if (overrun := abs(longitudinal) - 1.0) > 0.0:
                skid = max(skid, 0.3 + 2.0 * overrun)
            if slowing:
                locked = max(locked, min(1.0, 8.0 * overrun))
                lateral, longitudinal = lateral / effort, longitudinal / effort
            else:
                self.rolling_speed += copysign(tuning.wheelspin_speed * min(1.0, effort - 1.0), longitudinal)
                straight, turned = tuning.spin_drive_share, tuning.sideways_spin_drive_share
                drive_share = straight + (turned - straight) * min(1.0, angle / tuning.sideways_slip)
                longitudinal = copysign(drive_share * min(1.0, abs(longitudinal)), longitudinal)
                lateral = min(lateral, sqrt(1.0 - longitudinal * longitudinal))
        if locked:
            # A wheel that does not turn has no direction: it only drags against its motion.
            drag = tuning.locked_grip / max(hypot(sideways, along), BRAKE_FADE_SPEED)
            lateral += locked * (drag * abs(sideways) - lateral)
            longitudinal += locked * (-drag * along - longitudinal)
            skid = max(skid, locked)
            self.rolling_speed *= 1.0 - locked

        self.cornering = lateral * friction
        resistance = self._rolling_resistance + self._ploughing * speed
        self.traction = longitudinal * grip + against_motion * resistance * load
        self.skid = 0.0 if skid < 0.0 else 1.0 if skid > 1.0 else skid
