"""Where the camera goes. Pure arithmetic on snapshots, so it behaves the same at any frame rate."""

from collections.abc import Sequence
from math import asin, atan2, copysign, cos, exp, hypot, inf, remainder, sin, tau
from typing import NamedTuple

from panda3d.core import Quat, Vec3

from game.saves.choices import CameraName
from physics.settings import VehicleSettings
from physics.snapshot import CarState, WalkerState

from .obstacles import Obstacles

CAMERAS: tuple[CameraName, ...] = ("chase", "far", "bonnet", "cockpit")
UP = Vec3(0.0, 0.0, 1.0)

# The chase cameras.
BOOMS = {"chase": (4.5, 0.82), "far": (8.5, 3.2)}  # m behind the car's tail, and m above its roof
# The camera stands further back from a tall car, so that the car fills no more of the picture.
TYPICAL_CAR_HEIGHT = 1.45  # m
TALL_CAR_PULLBACK = 3.0  # m further back for each metre of extra height
# When another car is close ahead, the camera rises to see it over the roof.
PEEK_RISE = 0.85  # times the car's height
PEEK_DISTANCE = 24.0  # m
# In a slide, the camera swings part of the way from where the car points to where it is going.
SLIDE_SWING = 0.55  # share of the slip angle
MAX_PITCH_SINE = 0.6
# A flying car that turns further than this is in a flip, a roll or a spin, and the camera does not swing round with it.
TUMBLING_COSINE = 0.75  # of its angle from upright, or from its heading at take-off
MAX_HEIGHT_LAG = 0.7  # m by which the camera may trail the car's rise and fall
LOOK_AHEAD = 4.5  # m from the car's centre to the point that the camera looks at
# This must be further than the lens's near plane reaches, or the camera would see through a wall.
CLEARANCE = 0.5  # m from walls and the ground

# The cockpit camera.
MAX_HEAD_TURN = 0.26  # rad, into a corner at full lock
HEAD_TILT = 0.07  # rad, down towards the dials

# The camera that follows a driver on foot.
WALKER_BOOM_LENGTH = 6.0  # m behind the head
WALKER_BOOM_HEIGHT = 1.6  # m above the head

# The effects that give a sense of speed.
FULL_EFFECT_SPEED = 70.0  # m/s
MIN_BLUR_SPEED = 0.4  # share of FULL_EFFECT_SPEED
MAX_WIDENING = 25.0  # degrees added to the field of view
# A wider view makes the car look smaller, so the camera moves closer.
MAX_BOOM_SHORTENING = 0.27  # share of its length

# In a loop or on a wall, the view turns over with the car.
LEVEL_UP_Z = 0.96  # While the Z of the car's up vector is above this, the view stays level.
STEEP_UP_Z = 0.72  # While the Z of the car's up vector is below this, the view's up is the car's.
MIN_OVERTURN_SPEED = 6.0  # m/s; a slower car is not being held to the road by its speed
MAX_OVERTURN_AIR_TIME = 0.3  # s, after which the car is taken to be falling
RIGHTING_SECONDS = 0.5  # the time constant with which the view comes upright after a fall
# In a loop the road ahead is overhead, so the camera rises and looks up.
LOOP_LIFT = 0.6  # m
LOOP_TARGET_LIFT = 0.9  # m


class Shot(NamedTuple):
    position: Vec3
    forward: Vec3
    up: Vec3
    widening: float = 0.0  # degrees added to the player's field of view
    lens: float | None = None  # degrees from top to bottom, for a camera that ignores the player's field of view
    subject: Vec3 | None = None  # the position of the car that it follows
    velocity: Vec3 | None = None  # m/s, for a camera that rides along with a car
    blur: float = 0.0  # motion blur at the picture's edges, from 0 to 1

    def angle(self, field_of_view: float) -> float:
        """Degrees from top to bottom, given the player's setting."""
        return field_of_view + self.widening if self.lens is None else self.lens


class Smoother:
    """Follows a moving value with a first-order lag. It is exact for a steady rate of change, and cannot overshoot."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self.jump_to(0.0)

    def jump_to(self, value: float) -> None:
        self.value = self.target = value

    def follow(self, target: float, dt: float) -> float:
        if dt > 0.0:
            trail = (target - self.target) / dt * self._seconds
            self.value = target - trail + (self.value - self.target + trail) * exp(-dt / self._seconds)
            self.target = target
        return self.value

    def follow_angle(self, target: float, dt: float) -> float:
        return self.follow(self.target + remainder(target - self.target, tau), dt)


def rotation(car: CarState) -> Quat:
    orientation = Quat(car.qw, car.qx, car.qy, car.qz)
    orientation.normalize()
    return orientation


def keep_clear(obstacles: Obstacles, pivot: Vec3, wanted: Vec3, up: Vec3 = UP) -> Vec3:
    """`wanted`, or as far towards it from `pivot` as is free."""
    boom = wanted - pivot
    length = boom.length()
    boom /= length
    beyond = wanted + boom * CLEARANCE
    # The second, lower ray keeps the camera off a slope that the boom would only graze.
    free = min(obstacles.clear_share(pivot, end) for end in (beyond, beyond - up * CLEARANCE))
    return pivot + boom * max(0.05, free * (length + CLEARANCE) - CLEARANCE)


class Horizon:
    """Which way is up for a chase camera. It is only ever turned by the shortest way, so it cannot flip."""

    def __init__(self) -> None:
        self.frame = Quat()
        self._air_time = 0.0

    def follow(self, car: CarState, dt: float, boom: float) -> None:
        """Lags by the time to drive half of `boom`. In a loop, that lays the boom along a chord, inside the road."""
        self._air_time = 0.0 if car.grounded else self._air_time + dt
        wanted = UP
        seconds = RIGHTING_SECONDS
        if self._air_time < MAX_OVERTURN_AIR_TIME and abs(car.speed) > MIN_OVERTURN_SPEED:
            car_up = rotation(car).get_up()
            share = _steepness(car_up)
            wanted = (car_up * share + UP * (1.0 - share)).normalized()
            seconds = min(RIGHTING_SECONDS, 0.5 * boom / abs(car.speed))
        up = self.frame.get_up()
        axis = up.cross(wanted)
        angle = atan2(axis.length(), up.dot(wanted))
        if angle > 1e-4:
            turn = Quat()
            turn.set_from_axis_angle_rad(
                angle * (1.0 - exp(-dt / seconds)), axis if axis.normalize() else self.frame.get_right()
            )
            self.frame = self.frame * turn
            self.frame.normalize()


def _steepness(up: Vec3) -> float:
    """From 0 on level ground to 1 in a loop or on a wall."""
    return max(0.0, min(1.0, (LEVEL_UP_Z - up.z) / (LEVEL_UP_Z - STEEP_UP_Z)))


class CameraRig:
    """Follows one driver, in the car or on foot. If the road `overturns`, the view goes over with it."""

    def __init__(self, obstacles: Obstacles, overturns: bool = False) -> None:
        self._obstacles = obstacles
        self._overturns = overturns
        self._horizon = Horizon()
        self._heading = Smoother(0.16)
        self._pitch = Smoother(0.3)
        self._height = Smoother(0.09)
        self._speed = Smoother(0.5)
        self._peek = Smoother(0.45)
        self._glance = Smoother(0.25)
        self.settings = VehicleSettings()
        """The settings of the car that it follows, whose size decides the framing."""
        self.traffic: Sequence[CarState] = ()
        """Every car, so that it can keep the one ahead in sight."""
        self._take_off_heading = 0.0
        self._tumbling = False
        self._teleports = -1.0
        self._impacts = 0.0
        self._jolt = 0.0
        self._clock = 0.0
        self._walker_eye: Vec3 | None = None
        self.heading = 0.0
        """The way that the view faces. A driver on foot takes this as forward."""

    def cut(self) -> None:
        """The next shot jumps to its place, with no smoothing."""
        self._teleports = -1.0

    def follow_car(
        self, car: CarState, dt: float, view: CameraName, eye: Vec3, back: bool = False, shake: float = 0.0
    ) -> Shot:
        """`eye` is where on the car the bonnet and cockpit views are."""
        orientation = rotation(car)
        centre = Vec3(car.x, car.y, car.z)
        behind, above = BOOMS.get(view, BOOMS["chase"])
        _, length, roof = self.settings.size
        behind += 0.5 * length + TALL_CAR_PULLBACK * max(0.0, roof - TYPICAL_CAR_HEIGHT)
        above += roof - self.settings.centre_height
        if self._overturns:
            if cut := car.teleports != self._teleports:
                self._horizon = Horizon()
            self._horizon.follow(car, inf if cut and car.grounded else dt, behind)

        # The heading and the pitch are measured against the horizon, which may itself be upside down.
        frame = self._horizon.frame
        up = frame.get_up()
        forward = frame.conjugate().xform(orientation.get_forward())
        upright = 1.0 - _steepness(up)
        heading = atan2(-forward.x, forward.y)
        pitch = asin(max(-MAX_PITCH_SINE, min(MAX_PITCH_SINE, forward.z))) * upright if car.grounded else 0.0
        if hypot(forward.x, forward.y) < 0.3:  # With its nose straight up or down, a car has no useful heading.
            heading = self._heading.target
        elif car.speed > 0.0:
            heading += SLIDE_SWING * car.slip * min(1.0, car.speed / 10.0) ** 2
        if car.grounded or car.teleports != self._teleports:
            self._take_off_heading, self._tumbling = heading, False
        elif self._is_tumbling(Vec3(forward), orientation.get_up().dot(up)):
            heading = self._take_off_heading
        speed = copysign(hypot(car.vx, car.vy), self._speed.target) if self._tumbling else car.speed
        if car.teleports != self._teleports:
            self._teleports = car.teleports
            self._impacts = car.impacts
            self._jolt = 0.0
            self._heading.jump_to(heading)
            self._pitch.jump_to(pitch)
            self._height.jump_to(car.z)
            self._speed.jump_to(car.speed)
            self._peek.jump_to(self._nearness_of_car_ahead(car))
        self._walker_eye = None
        heading = self._heading.follow_angle(heading, dt)
        pitch = self._pitch.follow(pitch, dt)
        along = Vec3(frame.xform(Vec3(-sin(heading) * cos(pitch), cos(heading) * cos(pitch), sin(pitch))))
        self.heading = atan2(-along.x, along.y)
        height = car.z + upright * max(-MAX_HEIGHT_LAG, min(MAX_HEIGHT_LAG, self._height.follow(car.z, dt) - car.z))

        pace = min(1.0, abs(self._speed.follow(speed, dt)) / FULL_EFFECT_SPEED)
        speed_effect = pace**1.6
        shake_offset = self._shake_offset(car, dt, pace) * shake
        blur = max(0.0, (pace - MIN_BLUR_SPEED) / (1.0 - MIN_BLUR_SPEED)) * min(1.0, 2.0 * shake)
        velocity = Vec3(car.vx, car.vy, car.vz)
        shot = Shot(centre, along, up, MAX_WIDENING * speed_effect, None, centre, velocity, blur)
        if view not in BOOMS and not back:
            steered = car.steer / self.settings.steering.lock(car.speed) * min(1.0, abs(car.speed) / 8.0)
            glance = self._glance.follow(MAX_HEAD_TURN * max(-1.0, min(1.0, steered)) + 0.3 * car.slip * pace, dt)
            head = Vec3(-sin(glance), cos(glance), -HEAD_TILT) if view == "cockpit" else Vec3.forward()
            return shot._replace(
                position=centre + Vec3(orientation.xform(eye)),
                forward=Vec3(orientation.xform(head)) + shake_offset,
                up=orientation.get_up(),
                widening=0.6 * shot.widening,
            )

        along = -along if back else along
        anchor = Vec3(car.x, car.y, height)
        nearness = self._peek.follow(self._nearness_of_car_ahead(car), dt)
        peek = PEEK_RISE * roof * nearness if view == "chase" else 0.0
        above += peek + LOOP_LIFT * (1.0 - upright)
        boom = up * (above * (1.0 - 0.1 * speed_effect)) - along * (behind * (1.0 - MAX_BOOM_SHORTENING * speed_effect))
        position = keep_clear(self._obstacles, centre + up * 0.6, anchor + boom, up)
        target = anchor + along * LOOK_AHEAD + up * (0.3 * roof + LOOP_TARGET_LIFT * (1.0 - upright))
        looking = (target - position).normalized()
        leaning = orientation.get_up() * (0.25 * max(0.0, orientation.get_up().dot(up)))
        return shot._replace(position=position, forward=looking + shake_offset, up=up + leaning + shake_offset * 1.5)

    def _is_tumbling(self, nose: Vec3, upright_cosine: float) -> bool:
        """Of a car in the air. Once it is, it counts as tumbling until it lands."""
        heading = self._take_off_heading
        ahead_cosine = nose.y * cos(heading) - nose.x * sin(heading)
        self._tumbling = self._tumbling or min(ahead_cosine, upright_cosine) < TUMBLING_COSINE
        return self._tumbling

    def _nearness_of_car_ahead(self, car: CarState) -> float:
        """From 0 to 1, where 1 means that another car is close by and straight ahead."""
        ahead_x, ahead_y = -sin(self.heading), cos(self.heading)
        nearness = 0.0
        for other in self.traffic:
            x, y = other.x - car.x, other.y - car.y
            if 2.0 < (ahead := x * ahead_x + y * ahead_y) < PEEK_DISTANCE:
                in_line = min(1.0, 2.0 - 0.6 * abs(x * ahead_y - y * ahead_x))
                nearness = max(nearness, in_line * min(1.0, 2.0 - 2.0 * ahead / PEEK_DISTANCE))
        return nearness

    def follow_walker(self, walker: WalkerState) -> Shot:
        """The camera is towed behind the walker, so it turns only when they move across its view."""
        head = Vec3(walker.x, walker.y, walker.z + 1.5)
        if self._walker_eye is not None and (pull := head - self._walker_eye).length() < 3.0 * WALKER_BOOM_LENGTH:
            self.heading = atan2(-pull.x, pull.y)
        boom = Vec3(sin(self.heading) * WALKER_BOOM_LENGTH, -cos(self.heading) * WALKER_BOOM_LENGTH, WALKER_BOOM_HEIGHT)
        self._walker_eye = head + boom
        self._heading.jump_to(self.heading)
        position = keep_clear(self._obstacles, head, self._walker_eye)
        return Shot(position, head - position, Vec3.up())

    def _shake_offset(self, car: CarState, dt: float, pace: float) -> Vec3:
        """The camera shakes only for impacts, rough ground and very high speed."""
        self._clock += dt
        self._jolt *= exp(-dt / 0.22)
        if car.impacts != self._impacts:
            self._impacts = car.impacts
            self._jolt = min(0.11, 0.012 * car.impact_speed)
        off_asphalt = car.grounded and (car.left_surface or car.right_surface)
        rough = min(1.0, abs(car.speed) / 30.0) if off_asphalt else 0.0
        wobble = Vec3(sin(53.0 * self._clock), sin(47.0 * self._clock), sin(71.0 * self._clock))
        return wobble * (self._jolt + 0.0022 * rough + 0.007 * max(0.0, pace - 0.65))
