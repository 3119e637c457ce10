"""Where the camera goes. Pure arithmetic on snapshots, so it behaves the same at any frame rate."""

from collections.abc import Sequence
from math import asin, atan2, cos, exp, hypot, inf, remainder, sin, tau
from typing import NamedTuple

from panda3d.core import Quat, Vec3

from game.saves.choices import CameraName
from physics.settings import VehicleSettings
from physics.snapshot import CarState, WalkerState

from .obstacles import Obstacles

CAMERAS: tuple[CameraName, ...] = ("chase", "far", "bonnet", "cockpit")
BOOMS = {"chase": (4.5, 0.82), "far": (8.5, 3.2)}  # m behind the tail, and above the roof
USUAL_HEIGHT, TALL_STRETCH = 1.45, 3.0  # m; and m further back for each that a car is taller
PEEK, PEEK_WITHIN = 0.85, 24.0  # times its height that it rises to see over the roof, for a car those m ahead
INTO_CORNER, DOWN_TO_DIALS = 0.26, 0.07  # rad that a driver's head turns at full lock, and tilts
SWING = 0.55  # how far it leans from the car's heading to its course in a slide
FLAT_OUT, BLUR_FROM = 70.0, 0.4  # m/s; and the share of it
SPEED_WIDENING, SPEED_CLOSING = (
    25.0,
    0.27,
)  # at that speed: degrees, and the share of the boom that keeps the car its size
KEEP_OFF = 0.5  # m from walls and the ground; more than the lens's near plane reaches
FOOT_BOOM = (6.0, 1.6)
UP = Vec3(0.0, 0.0, 1.0)
LEVEL_UP, STEEP_UP = 0.96, 0.72  # Z of the car's up: above one the view is level, and below the other it is the car's
RIDING_SPEED, FALLING_AFTER = 6.0, 0.3  # m/s, and s in the air
LOOK_UP, LOOP_LIFT = 0.9, 0.6  # m higher that it looks, and is, in a loop, where the road ahead is overhead
RIGHTING = 0.5  # s that the view takes to come upright after a fall


class Shot(NamedTuple):
    position: Vec3
    forward: Vec3
    up: Vec3
    widening: float = 0.0  # degrees added to the player's field of view
    lens: float | None = None  # degrees from top to bottom, for a camera that takes no notice of that setting
    subject: Vec3 | None = None  # where the car is that it follows
    travel: Vec3 | None = None  # m/s, for a camera that rides along with it
    blur: float = 0.0  # 0..1, of the picture's edges

    def angle(self, field_of_view: float) -> float:
        """Degrees from top to bottom, given the player's setting."""
        return field_of_view + self.widening if self.lens is None else self.lens


class Lag:
    """Trails a moving value. Exact for a steady rate of change, and it cannot overshoot."""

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
    turned = Quat(car.qw, car.qx, car.qy, car.qz)
    turned.normalize()
    return turned


def keep_clear(obstacles: Obstacles, pivot: Vec3, wanted: Vec3, up: Vec3 = UP) -> Vec3:
    """`wanted`, or as far towards it from `pivot` as is free."""
    boom = wanted - pivot
    length = boom.length()
    boom /= length
    # The lower line keeps it off a slope that the boom would only graze.
    beyond = wanted + boom * KEEP_OFF
    free = min(obstacles.clear_share(pivot, end) for end in (beyond, beyond - up * KEEP_OFF))
    return pivot + boom * max(0.05, free * (length + KEEP_OFF) - KEEP_OFF)


class Horizon:
    """Which way is up for a chase camera. It is only ever turned by the shortest way, so it cannot flip."""

    def __init__(self) -> None:
        self.frame = Quat()
        self._aloft = 0.0

    def follow(self, car: CarState, dt: float, boom: float) -> None:
        """It trails by half the `boom`, which in a loop lays the boom along a chord: inside the road."""
        self._aloft = 0.0 if car.grounded else self._aloft + dt
        wanted, seconds = UP, RIGHTING
        if self._aloft < FALLING_AFTER and abs(car.speed) > RIDING_SPEED:
            own = rotation(car).get_up()
            share = _steepness(own)
            wanted, seconds = (
                (own * share + UP * (1.0 - share)).normalized(),
                min(RIGHTING, 0.5 * boom / abs(car.speed)),
            )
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
    return max(0.0, min(1.0, (LEVEL_UP - up.z) / (LEVEL_UP - STEEP_UP)))


class CameraRig:
    """Follows one driver, in the car or on foot. If the road `overturns`, the view goes over with it."""

    def __init__(self, obstacles: Obstacles, overturns: bool = False) -> None:
        self._obstacles, self._overturns, self._horizon = obstacles, overturns, Horizon()
        self._heading, self._pitch, self._height, self._speed = Lag(0.16), Lag(0.3), Lag(0.09), Lag(0.5)
        self._peek, self._glance = Lag(0.45), Lag(0.25)
        self.build = VehicleSettings()
        """Of the car, which it frames."""
        self.traffic: Sequence[CarState] = ()
        """Every car, so that it can keep the one ahead in sight."""
        self._teleports = -1.0
        self._impacts = self._jolt = self._clock = 0.0
        self._foot_eye: Vec3 | None = None
        self.heading = 0.0
        """Of the view; on foot, this is forward."""

    def cut(self) -> None:
        """Start the next shot afresh."""
        self._teleports = -1.0

    def follow_car(
        self, car: CarState, dt: float, view: CameraName, eye: Vec3, back: bool = False, shake: float = 0.0
    ) -> Shot:
        """`eye` is where on the car the bonnet and cockpit views are."""
        turned, centre = rotation(car), Vec3(car.x, car.y, car.z)
        (behind, above), (_, length, roof) = BOOMS.get(view, BOOMS["chase"]), self.build.size
        behind += 0.5 * length + TALL_STRETCH * max(0.0, roof - USUAL_HEIGHT)
        above += roof - self.build.centre_height
        if self._overturns:
            if cut := car.teleports != self._teleports:
                self._horizon = Horizon()
            self._horizon.follow(car, inf if cut and car.grounded else dt, behind)
        frame = self._horizon.frame
        up, forward = frame.get_up(), frame.conjugate().xform(turned.get_forward())
        upright = 1.0 - _steepness(up)
        heading, pitch = atan2(-forward.x, forward.y), asin(max(-0.6, min(0.6, forward.z))) * car.grounded * upright
        if hypot(forward.x, forward.y) < 0.3:
            heading = self._heading.target  # nose up a wall, the heading means nothing
        elif car.speed > 0.0:
            heading += SWING * car.slip * min(1.0, car.speed / 10.0) ** 2
        if car.teleports != self._teleports:
            self._teleports, self._impacts, self._jolt = car.teleports, car.impacts, 0.0
            for lag, value in (
                (self._heading, heading),
                (self._pitch, pitch),
                (self._height, car.z),
                (self._speed, car.speed),
                (self._peek, self._hidden_ahead(car)),
            ):
                lag.jump_to(value)
        self._foot_eye = None
        heading, pitch = self._heading.follow_angle(heading, dt), self._pitch.follow(pitch, dt)
        along = Vec3(frame.xform(Vec3(-sin(heading) * cos(pitch), cos(heading) * cos(pitch), sin(pitch))))
        self.heading = atan2(-along.x, along.y)
        height = car.z + upright * max(-0.7, min(0.7, self._height.follow(car.z, dt) - car.z))
        pace = min(1.0, abs(self._speed.follow(car.speed, dt)) / FLAT_OUT)
        rush, tremble = pace**1.6, self._tremble(car, dt, pace) * shake
        blur = max(0.0, (pace - BLUR_FROM) / (1.0 - BLUR_FROM)) * min(1.0, 2.0 * shake)
        riding = Shot(centre, along, up, SPEED_WIDENING * rush, None, centre, Vec3(car.vx, car.vy, car.vz), blur)
        if view not in BOOMS and not back:
            steered = car.steer / self.build.steering.lock(car.speed) * min(1.0, abs(car.speed) / 8.0)
            glance = self._glance.follow(INTO_CORNER * max(-1.0, min(1.0, steered)) + 0.3 * car.slip * pace, dt)
            head = Vec3(-sin(glance), cos(glance), -DOWN_TO_DIALS) if view == "cockpit" else Vec3.forward()
            return riding._replace(
                position=centre + Vec3(turned.xform(eye)),
                forward=Vec3(turned.xform(head)) + tremble,
                up=turned.get_up(),
                widening=0.6 * riding.widening,
            )

        along = -along if back else along
        level, peek = Vec3(car.x, car.y, height), self._peek.follow(self._hidden_ahead(car), dt) * (view == "chase")
        above += PEEK * roof * peek + LOOP_LIFT * (1.0 - upright)
        boom = up * (above * (1.0 - 0.1 * rush)) - along * (behind * (1.0 - SPEED_CLOSING * rush))
        position = keep_clear(self._obstacles, centre + up * 0.6, level + boom, up)
        looking = (level + along * 4.5 + up * (0.3 * roof + LOOK_UP * (1.0 - upright)) - position).normalized()
        leaning = turned.get_up() * (0.25 * max(0.0, turned.get_up().dot(up)))
        return riding._replace(position=position, forward=looking + tremble, up=up + leaning + tremble * 1.5)

    def _hidden_ahead(self, car: CarState) -> float:
        """From 0 to 1: how nearly another car is right in front."""
        ahead_x, ahead_y, most = -sin(self.heading), cos(self.heading), 0.0
        for other in self.traffic:
            x, y = other.x - car.x, other.y - car.y
            if 2.0 < (ahead := x * ahead_x + y * ahead_y) < PEEK_WITHIN:
                in_line = min(1.0, 2.0 - 0.6 * abs(x * ahead_y - y * ahead_x))
                most = max(most, in_line * min(1.0, 2.0 - 2.0 * ahead / PEEK_WITHIN))
        return most

    def follow_walker(self, walker: WalkerState) -> Shot:
        """On a leash: it turns only as the walker runs past it."""
        head = Vec3(walker.x, walker.y, walker.z + 1.5)
        if self._foot_eye is not None and (pull := head - self._foot_eye).length() < 3.0 * FOOT_BOOM[0]:
            self.heading = atan2(-pull.x, pull.y)
        self._foot_eye = head + Vec3(sin(self.heading) * FOOT_BOOM[0], -cos(self.heading) * FOOT_BOOM[0], FOOT_BOOM[1])
        self._heading.jump_to(self.heading)
        position = keep_clear(self._obstacles, head, self._foot_eye)
        return Shot(position, head - position, Vec3.up())

    def _tremble(self, car: CarState, dt: float, pace: float) -> Vec3:
        """From impacts, rough ground and the air at great speed. Otherwise the picture is still."""
        self._clock += dt
        self._jolt *= exp(-dt / 0.22)
        if car.impacts != self._impacts:
            self._impacts, self._jolt = car.impacts, min(0.11, 0.012 * car.impact_speed)
        rough = car.grounded * bool(car.left_surface or car.right_surface) * min(1.0, abs(car.speed) / 30.0)
        wobble = Vec3(sin(53.0 * self._clock), sin(47.0 * self._clock), sin(71.0 * self._clock))
        return wobble * (self._jolt + 0.0022 * rough + 0.007 * max(0.0, pace - 0.65))
