"""A car's top speed, worked out from its figures in far less time than it takes to drive there."""

from functools import cache

import numpy as np

from models.geometry.mesh import Array
from physics.drivetrain import RPM_STEP, leverage, rpm_per_speed
from physics.settings import GRAVITY, VehicleSettings
from physics.tyres import ASPHALT, peak_friction

SPEED_STEP = 0.01  # m/s between the speeds that are tried


@cache
def top_speed(car: VehicleSettings) -> float:
    """m/s at full throttle on flat asphalt, with the default assists.

    The gearbox changes up only near the rev limit, so the car stays in the first gear that cannot pull that far.
    """
    revs, torques = np.transpose(car.torque_curve)
    speed = 0.0
    for gear, (gearing, force_per_torque) in enumerate(zip(rpm_per_speed(car), leverage(car), strict=True), 1):
        highest_revs = revs[-1] * (1.0 if gear == len(car.gear_ratios) else car.drivetrain.upshift_revs)
        speeds = np.arange(speed, highest_revs / gearing, SPEED_STEP)
        slipping_revs = revs[0] + car.drivetrain.launch_revs * (revs[-1] - revs[0]) / gear
        rpm = np.maximum(speeds * gearing, slipping_revs) // RPM_STEP * RPM_STEP  # as the engine looks it up
        drive = force_per_torque * np.interp(rpm, revs, torques)
        no_force_left = _spare_force(car, speeds, drive) <= 0.0
        if no_force_left.any():
            return float(speeds[no_force_left.argmax()])
        speed = float(highest_revs / gearing)
    return speed


def _spare_force(car: VehicleSettings, speeds: Array, drive: Array) -> Array:
    """N left to accelerate with. Wings add to the tyres' rolling resistance, as well as to their grip."""
    weight = car.mass * GRAVITY
    load = weight + car.downforce * speeds**2
    drag = car.drag * speeds**2
    friction = peak_friction(car, ASPHALT) * (1.0 - car.tyres.load_sensitivity * (np.minimum(load / weight, 4.0) - 1.0))
    to_rear = drag * car.centre_height / car.wheelbase
    front = np.minimum(drive * car.front_drive, friction * (load * car.front_weight - to_rear))
    rear_load = load * (1.0 - car.front_weight) + to_rear
    rear = np.minimum(drive * (1.0 - car.front_drive), friction * car.rear_grip * rear_load)
    return np.asarray(front + rear - drag - ASPHALT.rolling * load)
