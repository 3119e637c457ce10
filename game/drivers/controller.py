"""A computer driver's hands and feet: they follow a lane at a speed, and choose neither."""

from math import copysign

from msgspec import Struct
from panda3d.core import Vec3

from physics.saving import Saveable
from physics.settings import GRAVITY
from physics.tyres import peak_friction

from .plan import Lane, Waypoint
from .view import RacerView

STIFFNESS = 1.35  # rad/s at which it closes on its line, on asphalt
LOOSE_STIFFNESS = 1.15
FAST = 45.0  # m/s above which it corrects more gently, or it would weave
DAMPING = 0.82
YAW_DAMPING = 0.9
LOOSE_YAW_DAMPING = 0.65
WORST_MISS = 4.0  # m off its line beyond which it steers back no harder
UNDERSTEER = 0.2  # of the front tyres' peak slip, steered extra at the limit
TRAIL_BRAKING = 0.2  # less of that at full brake, which puts weight on the front
SHORTFALL = 0.28  # locks more for each whole grip's worth by which it is turning too little
TRIM_RATE = 1.5  # and locks a second, for as long as it is
LOOSE_TRIM_RATE = 0.6
TRIM_FADE = 1.0  # 1/s
MOST_TRIM = 0.5  # locks
SLIDE_STEER = 4.5  # locks more for each whole grip's worth that only a slide can give, on loose ground
STEER_PREVIEW = 0.09  # s
LOOSE_PREVIEW = 0.27
LEAST_LOAD = 0.5 * GRAVITY  # m/s^2 that it takes to be on the tyres, at least
WALKING, MANOEUVRING = 5.0, 7.0  # m/s: below these it goes where it points, and steers as if no slower
TURNING_ROUND = 1.5  # what it takes its course to be off by, when it faces the wrong way

BRAKE_PREVIEW = 0.1  # s
CRUISE, THROTTLE_GAIN = 0.5, 0.85  # the throttle at its speed, and more for each m/s under
BRAKE_GAIN = 0.4  # for each m/s over
BRAKE_SLACK = 0.2  # m/s
RUNNING_WIDE, LIFT = 1.5, 4.0  # wanting this many locks it is off the throttle; and how sharply it comes off
LIFT_FROM = 12.0  # m/s
STOPPED = 0.5  # m/s


class Steering(Struct, frozen=True):
    share: float  # of the lock; more than 1 when it cannot get what it wants
    lateral: float  # of the lane, where the car is
    backwards: bool  # the car faces the wrong way


def within(value: float, most: float) -> float:
    return most if value > most else -most if value < -most else value


def lane_speed(lane: Lane, racer: RacerView) -> float:
    progress = racer.progress
    position = (progress.distance + BRAKE_PREVIEW * racer.car.speed) / progress.course.spacing + 0.5
    index = int(position // 1)
    before, after = lane[index % len(lane)].speed, lane[(index + 1) % len(lane)].speed
    return before + (after - before) * (position - index)


class SteeringController(Saveable):
    VALUES = ("_trim",)
    VECTORS = ("_going",)

    def __init__(self, racer: RacerView) -> None:
        self._racer = racer
        self._going, self._trim = Vec3.zero(), 0.0  # the way that it was going; locks

    def steer(self, lane: Lane, offset: float, offset_rate: float, dt: float) -> Steering:
        """To run `offset` m left of the lane, which is changing by `offset_rate` m/s."""
        car, progress = self._racer.car, self._racer.progress
        speed, position = car.speed, progress.distance / progress.course.spacing
        index, share = int(position // 1), position % 1.0
        here, following = lane[index % len(lane)], lane[(index + 1) % len(lane)]
        lateral = here.lateral + (following.lateral - here.lateral) * share
        left = Vec3(
            here.left_x + (following.left_x - here.left_x) * share,
            here.left_y + (following.left_y - here.left_y) * share,
            here.left_z + (following.left_z - here.left_z) * share,
        )
        pace, loose = speed if speed > MANOEUVRING else MANOEUVRING, progress.sample.surface.loose

        going = car.velocity.normalized() if speed > WALKING else Vec3(car.forward)
        astray = going.dot(left) - offset_rate / pace
        if backwards := self._racer.facing < 0.0:
            astray = copysign(TURNING_ROUND, astray)
        preview = speed * (LOOSE_PREVIEW if loose else STEER_PREVIEW) / progress.course.spacing
        bend = lane[int(position + 0.5 + preview) % len(lane)]
        gain = (LOOSE_STIFFNESS if loose else STIFFNESS) / pace * min(1.0, FAST / pace)
        miss = within(progress.lateral - lateral - offset, WORST_MISS)
        wanted = bend.curvature - gain * (gain * miss + 2.0 * DAMPING * astray)

        turning, self._going = (going - self._going).dot(left) / (dt * pace), going
        if speed < MANOEUVRING or not car.grounded:
            self._trim = 0.0
            return Steering(car.steering.wheelbase * wanted / car.steering.lock(speed), lateral, backwards)
        return Steering(self._share_for(wanted, turning, bend, dt), lateral, backwards)

    def _share_for(self, wanted: float, turning: float, bend: Waypoint, dt: float) -> float:
        """The share of the lock that bends its path by `wanted` 1/m, which it now bends by `turning`."""
        car, surface = self._racer.car, self._racer.progress.sample.surface
        settings, speed, loose = car.settings, car.speed, surface.loose
        squared = speed * speed
        load = bend.weight + (settings.downforce / settings.mass + bend.curl) * squared
        grip = peak_friction(settings, surface) * max(load, LEAST_LOAD)
        effort, short = (wanted * squared - bend.banking) / grip, within((wanted - turning) * squared / grip, 1.0)
        rate = (LOOSE_TRIM_RATE if loose else TRIM_RATE) * min(1.0, FAST / speed) ** 2
        self._trim = within(self._trim + (rate * short - TRIM_FADE * self._trim) * dt, MOST_TRIM)
        yaw = (LOOSE_YAW_DAMPING if loose else YAW_DAMPING) * (wanted - car.yaw_rate / speed)
        understeer = (UNDERSTEER - TRAIL_BRAKING * car.drivetrain.brake) * settings.peak_slip * effort
        share = (settings.wheelbase * (wanted + yaw) + understeer) / car.steering.lock(speed) + self._trim
        if loose:
            share += copysign(SLIDE_STEER * max(0.0, min(abs(effort), 1.0) - (1.0 - settings.tyres.wedge_grip)), effort)
        return share + SHORTFALL * short


def pedals(speed: float, limit: float, steering: float, most_throttle: float) -> tuple[float, float]:
    """(throttle, brake) to keep to `limit` m/s."""
    excess = speed - limit
    throttle = min(most_throttle, CRUISE - THROTTLE_GAIN * excess) if limit > STOPPED else 0.0
    if speed > LIFT_FROM:
        throttle = min(throttle, LIFT * (RUNNING_WIDE - abs(steering)))
    return throttle, BRAKE_GAIN * (excess - BRAKE_SLACK) if speed > STOPPED else 0.0
