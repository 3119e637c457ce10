"""A computer driver's steering and pedal controllers. They track a given lane and speed, and choose neither."""

from math import copysign

from msgspec import Struct
from panda3d.core import Vec3

from physics.saving import Saveable
from physics.settings import GRAVITY
from physics.tyres import peak_friction

from .plan import Lane, Waypoint
from .view import RacerView

# The lateral error is closed as by a damped spring. LOOSE_ values take the place of the others on loose ground.
NATURAL_FREQUENCY = 1.35  # rad/s
LOOSE_NATURAL_FREQUENCY = 1.15  # rad/s
DAMPING_RATIO = 0.82
MAX_LATERAL_ERROR = 4.0  # m, beyond which it steers back no harder
GAIN_FALLOFF_SPEED = 45.0  # m/s above which it corrects more gently, or it would weave
STEER_PREVIEW_SECONDS = 0.09
LOOSE_STEER_PREVIEW_SECONDS = 0.27
MIN_COURSE_SPEED = 5.0  # m/s below which the car is taken to go where it points
MIN_DYNAMIC_SPEED = 7.0  # m/s below which it steers by geometry alone
WRONG_WAY_COURSE_ERROR = 1.5  # stands in for the sine of the course error, and so turns the car round
TURNING_ROOM_BIAS = 0.08  # of that sine for each m from the centre, so that it turns round where there is room
MAX_TURNING_ROOM_BIAS = 0.45  # of that sine
TIGHT_GAIN = 0.42  # 1/m; while it manoeuvres, this takes the place of the frequency over the speed
MAX_TIGHT_LATERAL_ERROR = 2.7  # m, which limits how steeply it crosses the road
MIN_RADIUS_SHARE = 0.4  # of a lane's radius, for a path inside it

# These terms turn the curvature that it wants into a share of the steering lock.
YAW_DAMPING = 0.9
LOOSE_YAW_DAMPING = 0.65
# The faster a car goes, the less its tyres damp its swing, and braking takes weight off the rear ones too. So the
# driver damps it harder, with the square of the speed, and turns in sooner. Otherwise it fishtails in a fast S-bend.
SWING_SPEED = 20.0  # m/s from which it does so
MAX_SWING_SPEED = 55.0  # m/s from which it does no more, since it thinks too seldom to steer any harder smoothly
SWING_PREVIEW_SECONDS = 0.0012  # more, for each m/s
UNDERSTEER_COMPENSATION = 0.2  # share of the front tyres' peak slip angle, added at the limit of the grip
TRAIL_BRAKING_RELIEF = 0.2  # taken off that share at full brake, which loads the front tyres
SLIDE_GAIN = 4.5  # locks per unit of the grip that only a slide can give, on loose ground
MIN_TYRE_LOAD = 0.5 * GRAVITY  # m/s²

# A PI controller corrects the error in lateral acceleration, which is measured as a share of the grip.
PROPORTIONAL_GAIN = 0.28  # locks per unit of error
INTEGRAL_GAIN = 1.5  # locks/s per unit of error
LOOSE_INTEGRAL_GAIN = 0.6  # locks/s per unit of error
INTEGRAL_DECAY = 1.0  # 1/s
MAX_INTEGRAL = 0.5  # locks

SPEED_PREVIEW_SECONDS = 0.1
CRUISE_THROTTLE = 0.5  # at exactly the speed limit
THROTTLE_GAIN = 0.85  # per m/s under the limit
BRAKE_GAIN = 0.4  # per m/s over the limit
BRAKE_DEADBAND = 0.2  # m/s
STOPPED_SPEED = 0.5  # m/s

# It lifts off when it wants more steering than the car has, since the car is then running wide.
FULL_LIFT_STEERING = 1.5  # locks
LIFT_GAIN = 4.0  # throttle allowed per lock short of a full lift
MIN_LIFT_SPEED = 12.0  # m/s


class Steering(Struct, frozen=True):
    share: float  # of the lock; more than 1 when it wants more than the car has
    lateral: float  # m that the lane is left of the road's centre, where the car is
    backwards: bool  # the car faces the wrong way


def clamp_magnitude(value: float, limit: float) -> float:
    return limit if value > limit else -limit if value < -limit else value


def radius_share(waypoint: Waypoint, offset: float) -> float:
    """The radius of a path `offset` m left of the lane, over the lane's own."""
    share = 1.0 - waypoint.curvature * offset
    return share if share > MIN_RADIUS_SHARE else MIN_RADIUS_SHARE


def lane_speed(lane: Lane, racer: RacerView) -> float:
    progress = racer.progress
    position = (progress.distance + SPEED_PREVIEW_SECONDS * racer.car.speed) / progress.course.spacing + 0.5
    index = int(position // 1)
    before, after = lane[index % len(lane)].speed, lane[(index + 1) % len(lane)].speed
    return before + (after - before) * (position - index)


class SteeringController(Saveable):
    VALUES = ("_integral",)
    VECTORS = ("_last_course",)

    def __init__(self, racer: RacerView) -> None:
        self._racer = racer
        self._last_course = Vec3.zero()  # the direction of travel at the last update
        self._integral = 0.0  # locks

    def steer(self, lane: Lane, offset: float, offset_rate: float, tight: bool, dt: float) -> Steering:
        """To run `offset` m left of the lane, which is changing by `offset_rate` m/s. `tight` is for manoeuvring."""
        car, progress = self._racer.car, self._racer.progress
        speed = car.speed
        position = progress.distance / progress.course.spacing
        index, fraction = int(position // 1), position % 1.0
        here, following = lane[index % len(lane)], lane[(index + 1) % len(lane)]
        lateral = here.lateral + (following.lateral - here.lateral) * fraction
        left = Vec3(
            here.left_x + (following.left_x - here.left_x) * fraction,
            here.left_y + (following.left_y - here.left_y) * fraction,
            here.left_z + (following.left_z - here.left_z) * fraction,
        )
        floored_speed = speed if speed > MIN_DYNAMIC_SPEED else MIN_DYNAMIC_SPEED
        loose = progress.sample.surface.loose

        course = car.velocity.normalized() if speed > MIN_COURSE_SPEED else Vec3(car.forward)
        course_error = course.dot(left) - offset_rate / floored_speed
        if backwards := self._racer.facing < 0.0:
            bias = clamp_magnitude(TURNING_ROOM_BIAS * progress.lateral, MAX_TURNING_ROOM_BIAS)
            course_error = copysign(WRONG_WAY_COURSE_ERROR, course_error - bias)
        swing_speed = self._swing_speed()
        preview = LOOSE_STEER_PREVIEW_SECONDS if loose else STEER_PREVIEW_SECONDS
        preview += SWING_PREVIEW_SECONDS * (swing_speed - SWING_SPEED)
        upcoming = lane[int(position + 0.5 + speed * preview / progress.course.spacing) % len(lane)]
        frequency = LOOSE_NATURAL_FREQUENCY if loose else NATURAL_FREQUENCY
        gain = frequency / floored_speed * min(1.0, GAIN_FALLOFF_SPEED / floored_speed)
        lateral_error = clamp_magnitude(progress.lateral - lateral - offset, MAX_LATERAL_ERROR)
        if tight:
            gain, lateral_error = TIGHT_GAIN, clamp_magnitude(lateral_error, MAX_TIGHT_LATERAL_ERROR)
        wanted_curvature = upcoming.curvature / radius_share(upcoming, offset) - gain * (
            gain * lateral_error + 2.0 * DAMPING_RATIO * course_error
        )

        curvature = (course - self._last_course).dot(left) / (dt * floored_speed)
        self._last_course = course
        if speed < MIN_DYNAMIC_SPEED or not car.grounded:
            self._integral = 0.0
            return Steering(car.steering.wheelbase * wanted_curvature / car.steering.lock(speed), lateral, backwards)
        if backwards and self._racer.road_speed < -MIN_DYNAMIC_SPEED:
            return Steering(0.0, lateral, backwards)  # It slows down before it turns round.
        return Steering(self._lock_share(wanted_curvature, curvature, upcoming, swing_speed, dt), lateral, backwards)

    def _swing_speed(self) -> float:
        """The speed whose swing it allows for. A slide on loose ground is wanted, and a stunt's twist is no swing."""
        speed, here = self._racer.car.speed, self._racer.progress.sample
        if speed < SWING_SPEED or here.surface.loose or here.curling:
            return SWING_SPEED
        return speed if speed < MAX_SWING_SPEED else MAX_SWING_SPEED

    def _lock_share(
        self, wanted_curvature: float, curvature: float, upcoming: Waypoint, swing_speed: float, dt: float
    ) -> float:
        """The share of the lock that takes the car's path from `curvature` to `wanted_curvature`, both in 1/m."""
        car, surface = self._racer.car, self._racer.progress.sample.surface
        settings, speed, loose = car.settings, car.speed, surface.loose
        speed_squared = speed * speed
        load = upcoming.weight + (settings.downforce / settings.mass + upcoming.vertical_curvature) * speed_squared
        grip = peak_friction(settings, surface) * max(load, MIN_TYRE_LOAD)
        grip_used = (wanted_curvature * speed_squared - upcoming.banking) / grip
        error = clamp_magnitude((wanted_curvature - curvature) * speed_squared / grip, 1.0)

        integral_gain = (LOOSE_INTEGRAL_GAIN if loose else INTEGRAL_GAIN) * min(1.0, GAIN_FALLOFF_SPEED / speed) ** 2
        integral_rate = integral_gain * error - INTEGRAL_DECAY * self._integral
        self._integral = clamp_magnitude(self._integral + integral_rate * dt, MAX_INTEGRAL)

        yaw_damping = LOOSE_YAW_DAMPING if loose else YAW_DAMPING * (swing_speed / SWING_SPEED) ** 2
        yaw_correction = yaw_damping * (wanted_curvature - car.yaw_rate / speed)
        slip_share = UNDERSTEER_COMPENSATION - TRAIL_BRAKING_RELIEF * car.drivetrain.brake
        angle = settings.wheelbase * (wanted_curvature + yaw_correction) + slip_share * settings.peak_slip * grip_used
        share = angle / car.steering.lock(speed) + self._integral
        if loose:
            grip_from_sliding = max(0.0, min(abs(grip_used), 1.0) - (1.0 - settings.tyres.wedge_grip))
            share += copysign(SLIDE_GAIN * grip_from_sliding, grip_used)
        return share + PROPORTIONAL_GAIN * error


def pedals(speed: float, limit: float, steering: float, max_throttle: float) -> tuple[float, float]:
    """(throttle, brake) to keep to `limit` m/s."""
    excess = speed - limit
    throttle = min(max_throttle, CRUISE_THROTTLE - THROTTLE_GAIN * excess) if limit > STOPPED_SPEED else 0.0
    if speed > MIN_LIFT_SPEED:
        throttle = min(throttle, LIFT_GAIN * (FULL_LIFT_STEERING - abs(steering)))
    brake = BRAKE_GAIN * (excess - BRAKE_DEADBAND) if speed > STOPPED_SPEED else 0.0
    return throttle, brake
