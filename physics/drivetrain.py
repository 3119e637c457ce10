"""Engine and gearbox: turns the pedals and the road speed into force at the wheels."""

from math import pi

import numpy as np

from .saving import Saveable
from .settings import VehicleSettings

REVERSE = -1
EFFICIENCY = 0.88
FLYWHEEL = 0.0015  # times a ratio squared: what spinning up the engine adds to the car's mass
AT_REST = 0.4  # m/s
REVERSE_DELAY = 0.25  # s on the brake at rest before it backs up, so that a stop is a stop
REVERSE_TOP_SPEED = 10.0  # m/s
LAUNCH_REVS = 0.5  # share of the rev range at which the clutch slips, at full throttle
UPSHIFT_REVS = 0.97  # share of the rev limit
DOWNSHIFT_REVS = 0.82  # share of the limit that the lower gear must stay under
SPARE_REVS = 0.9  # share of the limit
CRASHED_REVS = 0.3  # share of the limit; under it, one gear down is not enough
GEAR_HOLD = 0.5  # s between automatic shifts
REVVING = 19.0  # 1/s at which the engine follows the wheels
RPM_STEP = 25  # between entries of the torque table


def rpm_per_speed(car: VehicleSettings) -> list[float]:
    """Engine rpm for each m/s of road speed, by gear."""
    return [ratio / car.wheel_radius * 30.0 / pi for ratio in car.gear_ratios]


def leverage(car: VehicleSettings) -> list[float]:
    """N at the road for each N m of engine torque, by gear."""
    return [ratio * EFFICIENCY / (1.0 + FLYWHEEL * ratio**2) / car.wheel_radius for ratio in car.gear_ratios]


def best_force(car: VehicleSettings, speeds: np.ndarray) -> np.ndarray:
    """N at the wheels at full throttle, in the best gear for each speed."""
    revs, torques = np.transpose(car.torque_curve)
    rpm = np.maximum(np.outer(rpm_per_speed(car), speeds), revs[0] + LAUNCH_REVS * (revs[-1] - revs[0]))
    return np.asarray((np.interp(rpm, revs, torques, right=0.0).T * leverage(car)).max(axis=1))


class Drivetrain(Saveable):
    """`update` sets `force`, `throttle`, `brake`, `rpm` and `gear`."""

    VALUES = "shifts gear rpm force throttle brake _since_shift _braked_at_rest"

    def __init__(self, car: VehicleSettings) -> None:
        revs, torques = np.transpose(car.torque_curve)
        self.idle, self.limit = float(revs[0]), float(revs[-1])
        self._torque = np.interp(np.arange(0, self.limit + RPM_STEP, RPM_STEP), revs, torques).tolist()
        self._engine_drag = car.engine_braking * float(torques.max()) / (self.limit - self.idle)
        self._rpm_per_speed = rpm_per_speed(car)
        self._leverage = leverage(car)
        self._shift_time = car.shift_time
        self.shifts = 0
        self.restart()

    def restart(self) -> None:
        self.gear = 1  # from 1, or REVERSE
        self.rpm = self.idle
        self.force = 0.0  # N at the wheels, forward positive
        self.throttle = self.brake = 0.0  # the pedals, which swap jobs in reverse
        self._since_shift = GEAR_HOLD + self._shift_time
        self._braked_at_rest = 0.0

    def shift(self, by: int, speed: float) -> None:
        """Change gear, unless there is none or it would over-rev the engine."""
        gear = self.gear + by
        if self.gear == REVERSE or not 1 <= gear <= len(self._leverage):
            return
        if by > 0 or speed * self._rpm_per_speed[gear - 1] < self.limit:
            self.gear = gear
            self.shifts += 1
            self._since_shift = 0.0

    def select_for(self, speed: float) -> None:
        """Be in the lowest gear that has revs to spare at `speed`, as if it had been all along."""
        fitting = [gear for gear, rpm in enumerate(self._rpm_per_speed, 1) if speed * rpm < SPARE_REVS * self.limit]
        self.gear = min(fitting, default=len(self._rpm_per_speed))
        self.rpm = min(max(speed * self._rpm_per_speed[self.gear - 1], self.idle), self.limit)

    def update(self, throttle: float, brake: float, speed: float, wheelspin: float, automatic: bool, dt: float) -> None:
        """`speed` is in m/s, negative backwards. `wheelspin` is the driven treads' extra speed."""
        if speed < AT_REST or self.gear == REVERSE:
            self._choose_direction(throttle, brake, speed, dt)
        direction = 1.0
        if self.gear == REVERSE:
            throttle, brake, speed, direction = brake, throttle, -speed, -1.0
            if speed > REVERSE_TOP_SPEED:
                throttle = 0.0
        if brake > 0.0:
            throttle *= max(0.0, 1.0 - 2.0 * brake)  # with both pedals down the brake wins
        self.throttle, self.brake = throttle, brake

        index = self.gear - 1 if self.gear > 0 else 0
        geared = speed * self._rpm_per_speed[index]
        slipping = self.idle + throttle * LAUNCH_REVS * (self.limit - self.idle) / (1 + index)
        rpm = geared if geared > slipping else slipping
        self._since_shift += dt
        if self._since_shift < self._shift_time:
            torque = self.throttle = 0.0
        else:
            torque = throttle * self._torque[int(rpm / RPM_STEP)] if rpm < self.limit else 0.0
            if geared > self.idle:
                torque -= (1.0 - throttle) * self._engine_drag * (geared - self.idle)
            if automatic and self._since_shift > GEAR_HOLD:
                self._shift_automatically(speed, geared, wheelspin)
        self.force = direction * torque * self._leverage[index]
        heard = rpm + wheelspin * self._rpm_per_speed[index]
        self.rpm += REVVING * dt * ((heard if heard < self.limit else self.limit) - self.rpm)

    def _choose_direction(self, throttle: float, brake: float, speed: float, dt: float) -> None:
        if self.gear == REVERSE:
            if (throttle > 0.0 and speed > -AT_REST) or speed > 5.0 * AT_REST:
                self.gear = 1
        elif brake > 0.0 and throttle == 0.0 and speed > -AT_REST:
            self._braked_at_rest += dt
            if self._braked_at_rest > REVERSE_DELAY:
                self.gear, self._braked_at_rest = REVERSE, 0.0
        else:
            self._braked_at_rest = 0.0

    def _shift_automatically(self, speed: float, rpm: float, wheelspin: float) -> None:
        # Wheelspin counts once the road speed is near enough, or a drift would sit on the limiter.
        if (rpm if rpm < DOWNSHIFT_REVS * self.limit else max(rpm, self.rpm)) > UPSHIFT_REVS * self.limit:
            self.shift(1, speed)
        elif self.gear > 1 and (speed + wheelspin) * self._rpm_per_speed[self.gear - 2] < DOWNSHIFT_REVS * self.limit:
            self.shift(-1, speed)
            if rpm < CRASHED_REVS * self.limit:
                self.select_for(speed)
