"""Engine and gearbox: turns the pedals and the road speed into force at the wheels."""

from math import pi

import numpy as np

from .saving import Saveable
from .settings import VehicleSettings

REVERSE = -1  # the gear
REST_SPEED = 0.4  # m/s below which a car counts as standing still
RPM_STEP = 25  # between entries of the torque table


def rpm_per_speed(car: VehicleSettings) -> list[float]:
    """Engine rpm for each m/s of road speed, by gear."""
    return [ratio / car.wheel_radius * 30.0 / pi for ratio in car.gear_ratios]


def leverage(car: VehicleSettings) -> list[float]:
    """N at the road for each N m of engine torque, by gear."""
    efficiency, flywheel = car.drivetrain.efficiency, car.drivetrain.flywheel
    return [ratio * efficiency / (1.0 + flywheel * ratio**2) / car.wheel_radius for ratio in car.gear_ratios]


def best_force(car: VehicleSettings, speeds: np.ndarray) -> np.ndarray:
    """N at the wheels at full throttle, in the best gear for each speed."""
    revs, torques = np.transpose(car.torque_curve)
    launch_rpm = revs[0] + car.drivetrain.launch_revs * (revs[-1] - revs[0])
    rpm = np.maximum(np.outer(rpm_per_speed(car), speeds), launch_rpm)
    return np.asarray((np.interp(rpm, revs, torques, right=0.0).T * leverage(car)).max(axis=1))


class Drivetrain(Saveable):
    """`update` sets `force`, `throttle`, `brake`, `rpm` and `gear`."""

    VALUES = ("shifts", "gear", "rpm", "force", "throttle", "brake", "since_shift", "_braked_at_rest", "power")

    def __init__(self, car: VehicleSettings) -> None:
        self._tuning = car.drivetrain
        revs, torques = np.transpose(car.torque_curve)
        self.idle, self.limit = float(revs[0]), float(revs[-1])
        self._torque = np.interp(np.arange(0, self.limit + RPM_STEP, RPM_STEP), revs, torques).tolist()
        self._engine_drag = car.engine_braking * float(torques.max()) / (self.limit - self.idle)
        self._rpm_per_speed = rpm_per_speed(car)
        self._leverage = leverage(car)
        self._shift_time = car.shift_time
        self.shifts = 0  # so far
        self.power = 1.0  # share of its torque that the engine gives
        self.reset()

    def reset(self) -> None:
        self.gear = 1  # from 1, or REVERSE
        self.rpm = self.idle
        self.force = 0.0  # N at the wheels, forward positive
        self.throttle = self.brake = 0.0  # the pedals, which swap jobs in reverse
        self.since_shift = self._tuning.gear_hold_time + self._shift_time  # s
        self._braked_at_rest = 0.0  # s

    def shift(self, by: int, speed: float) -> None:
        """Change gear, unless there is none or it would over-rev the engine."""
        gear = self.gear + by
        if self.gear == REVERSE or not 1 <= gear <= len(self._leverage):
            return
        if by > 0 or speed * self._rpm_per_speed[gear - 1] < self.limit:
            self.gear = gear
            self.shifts += 1
            self.since_shift = 0.0

    def select_gear_for(self, speed: float) -> None:
        """Be in the lowest gear that has revs to spare at `speed`, as if it had been all along."""
        max_rpm = self._tuning.rolling_start_revs * self.limit
        fitting = [gear for gear, rpm in enumerate(self._rpm_per_speed, 1) if speed * rpm < max_rpm]
        self.gear = min(fitting, default=len(self._rpm_per_speed))
        self.rpm = min(max(speed * self._rpm_per_speed[self.gear - 1], self.idle), self.limit)

    def update(self, throttle: float, brake: float, speed: float, wheelspin: float, automatic: bool, dt: float) -> None:
        """`speed` is in m/s, negative backwards. `wheelspin` is the driven treads' extra speed."""
        tuning = self._tuning
        if speed < REST_SPEED or self.gear == REVERSE:
            self._choose_direction(throttle, brake, speed, dt)
        direction = 1.0
        if self.gear == REVERSE:
            throttle, brake, speed, direction = brake, throttle, -speed, -1.0
            if speed > tuning.reverse_top_speed:
                throttle = 0.0
        if brake > 0.0:
            throttle *= max(0.0, 1.0 - 2.0 * brake)  # with both pedals down the brake wins
        self.throttle, self.brake = throttle, brake

        index = self.gear - 1 if self.gear > 0 else 0
        geared_rpm = speed * self._rpm_per_speed[index]
        clutch_rpm = self.idle + throttle * tuning.launch_revs * (self.limit - self.idle) / (1 + index)
        rpm = geared_rpm if geared_rpm > clutch_rpm else clutch_rpm
        self.since_shift += dt
        if self.since_shift < self._shift_time:
            torque = self.throttle = 0.0
        else:
            torque = throttle * self.power * self._torque[int(rpm / RPM_STEP)] if rpm < self.limit else 0.0
            if geared_rpm > self.idle:
                torque -= (1.0 - throttle) * self._engine_drag * (geared_rpm - self.idle)
            if automatic and self.since_shift > tuning.gear_hold_time:
                self._shift_automatically(speed, geared_rpm, wheelspin)
        self.force = direction * torque * self._leverage[index]
        spinning_rpm = rpm + wheelspin * self._rpm_per_speed[index]
        self.rpm += tuning.rev_response * dt * ((spinning_rpm if spinning_rpm < self.limit else self.limit) - self.rpm)

    def _choose_direction(self, throttle: float, brake: float, speed: float, dt: float) -> None:
        if self.gear == REVERSE:
            if (throttle > 0.0 and speed > -REST_SPEED) or speed > 5.0 * REST_SPEED:
                self.gear = 1
        elif brake > 0.0 and throttle == 0.0 and speed > -REST_SPEED:
            self._braked_at_rest += dt
            if self._braked_at_rest > self._tuning.reverse_delay:
                self.gear, self._braked_at_rest = REVERSE, 0.0
        else:
            self._braked_at_rest = 0.0

    def _shift_automatically(self, speed: float, rpm: float, wheelspin: float) -> None:
        downshift_rpm = self._tuning.downshift_revs * self.limit
        # Wheelspin counts towards an upshift once the road speed is near enough, or a drift would sit on the limiter.
        if (rpm if rpm < downshift_rpm else max(rpm, self.rpm)) > self._tuning.upshift_revs * self.limit:
            self.shift(1, speed)
        elif self.gear > 1 and (speed + wheelspin) * self._rpm_per_speed[self.gear - 2] < downshift_rpm:
            self.shift(-1, speed)
            if rpm < self._tuning.skip_gears_revs * self.limit:
                self.select_gear_for(speed)
