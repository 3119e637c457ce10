"""The pedals, wheel and gear lever of someone who is in no hurry."""

from cmath import phase
from math import atan, copysign, pi, sin

from input.controls import Assists, Controls
from physics.drivetrain import REST_SPEED, leverage, rpm_per_speed
from physics.saving import Saveable
from physics.settings import GRAVITY
from physics.vehicle import Vehicle

from .right_of_way import flat

SPEED_RESPONSE = 1.6  # m/s² for each m/s that the car is off its speed
MAX_ACCELERATION = 2.0  # m/s²
ROLLING_LOSS = 0.25  # m/s²
USUAL_TORQUE = 0.7  # share of the engine's peak, at low revs
# The automatic gearbox holds each gear to the limiter, which would make a street sound like a race.
MANUAL_GEARS = Assists(automatic_gears=False).off_bits
UPSHIFT_REVS = 0.45  # share of the rev limit
DOWNSHIFT_REVS = 0.24
HOLDING_BRAKE = 0.5
MIN_THROTTLE = 0.001  # With none at all, braking at rest would select reverse.
REVERSING_SPEED = 2.0  # m/s
REVERSING_PEDAL = 0.4


class TownController(Saveable):
    VALUES = ("_shifts_up", "_shifts_down")

    def __init__(self, car: Vehicle) -> None:
        self._car = car
        settings = car.settings
        peak_torque = max(torque for _, torque in settings.torque_curve)
        self._pull = [USUAL_TORQUE * peak_torque * each / settings.mass for each in leverage(settings)]  # m/s², by gear
        self._revs = [each / settings.torque_curve[-1][0] for each in rpm_per_speed(settings)]  # for each m/s, by gear
        self._shifts_up = self._shifts_down = 0

    def bearing(self, aim: complex) -> float:
        """rad to the left of the car's nose."""
        return phase((aim - flat(self._car.position)) * flat(self._car.forward).conjugate())

    def drive(self, aim: complex, speed: float) -> Controls:
        """Along the arc that leads to `aim`, at that speed."""
        car = self._car
        steer = self.steering_for(aim)
        if speed < REST_SPEED and car.speed < 2.0 * REST_SPEED:
            return self._controls(MIN_THROTTLE, HOLDING_BRAKE, steer if speed else 0.0)
        wanted = min(SPEED_RESPONSE * (speed - car.speed), MAX_ACCELERATION) + GRAVITY * car.ahead[2] + ROLLING_LOSS
        self._choose_gear()
        if wanted > 0.0:
            return self._controls(wanted / self._pull[max(car.drivetrain.gear, 1) - 1], 0.0, steer)
        return self._controls(MIN_THROTTLE, -wanted * car.settings.mass / car.settings.brake_force, steer)

    def back_up(self, aim: complex) -> Controls:
        """So that the nose swings towards `aim`."""
        pedal = REVERSING_PEDAL if self._car.speed > -REVERSING_SPEED else 0.0
        return self._controls(0.0, pedal, -self.steering_for(aim))

    def steering_for(self, aim: complex) -> float:
        """As a share of the lock."""
        car, bearing = self._car, self.bearing(aim)
        if abs(bearing) > 0.5 * pi:
            return copysign(1.0, bearing)
        # It is the rear axle that goes where the nose points, so the arc starts there.
        facing = flat(car.forward)
        offset = (aim - flat(car.position) - facing * car.settings.axles[1]) * facing.conjugate()
        angle = atan(2.0 * car.settings.wheelbase * sin(phase(offset)) / (abs(offset) or 1.0))
        return angle / car.steering.lock(car.speed)

    def _choose_gear(self) -> None:
        car = self._car
        gear = max(car.drivetrain.gear, 1)
        revs = car.speed * self._revs[gear - 1]
        if revs > UPSHIFT_REVS and gear < len(self._revs):
            self._shifts_up += 1
        elif revs < DOWNSHIFT_REVS and gear > 1:
            self._shifts_down += 1

    def _controls(self, throttle: float, brake: float, steer: float) -> Controls:
        return Controls(
            throttle, brake, steer, assists_off=MANUAL_GEARS, shifts_up=self._shifts_up, shifts_down=self._shifts_down
        )
