"""Meets walls one tick before Bullet would.

A wall is a mesh, and Bullet pushes a body out of each triangle by the shortest way. Deep in, at speed, that way
is up or along the wall, so cars snag on its joints or vault it. Rays find the wall's true face beforehand, and the
car takes the blow of a smooth wall: a little bounce, and friction in proportion to the blow.
Bullet still deals with trees, props and other cars.
"""

from math import atan2, copysign, cos, sin, sqrt
from typing import NamedTuple

from panda3d.bullet import BulletWorld
from panda3d.core import LVecBase3, Point3, Vec3

from .chassis import CHAMFER, inertia, side_reach
from .saving import Saveable, Saved, plain_vector
from .settings import DT, UPDATE_TICKS, VehicleSettings
from .world import FIXED

MIN_SPEED = 0.02  # m/s; a slower car looks for no new walls
# The cosine and sine of each ray's angle from the direction of travel. They are cast in turn, one for each tick.
RAYS = [(cos(angle), sin(angle)) for angle in (0.0, 0.6, -0.6)]
NOSE_MARGIN = 0.9  # m that the rays reach beyond the car's nose
MAX_WALL_LEAN = 0.35  # the most that a wall's normal may point up or down
# A face that a side ray finds, and that faces the car more squarely than this, is being passed rather than hit.
MAX_SIDE_WALL_FACING = 0.6  # cosine
CLOSE_GAP = 0.15  # m from a wall at which it is watched on every tick, however slowly the car is closing
TOUCH_SECONDS = 0.2  # after a blow, for which the car still counts as touching the wall
NOSE_GAP = 0.5  # m within which a wall is in the way of the nose
TOUCHED = len(RAYS)  # the index of the wall that was touched last, after those that the rays found

Wall = tuple[Point3, Vec3]  # a point and the normal


class Deflection(NamedTuple):
    velocity_change: Vec3
    yaw_rate_change: float  # rad/s
    normal: Vec3  # the wall's


class WallGuard(Saveable):
    VALUES = ("last_ray", "clearance", "touching_for", "pushed", "is_close", "turn_to_clear", "_plain_walls")

    def __init__(self, world: BulletWorld, car: VehicleSettings) -> None:
        self._world = world
        self._car = car
        self._tuning = car.walls
        self.last_ray = 0
        self.pushed = 0.0
        """m/s by which walls have pushed the car so far."""
        self._nose_reach = 0.6 * car.size[1] + NOSE_MARGIN  # m from the car's centre
        self._corner_reach = 0.5 * CHAMFER * car.size[1]  # m along the car from its centre
        self._swing_per_blow = 0.5 * car.size[1] * car.mass / inertia(car).z  # rad/s for each m/s at the nose
        self.reset()

    def reset(self) -> None:
        self._walls: list[Wall | None] = [None] * (TOUCHED + 1)
        self.clearance = 0.0
        """m that the caller knows to be free of walls all round. With enough, no ray is cast."""
        self.touching_for = 0.0
        """s for which the latest touch still counts as going on."""
        self.is_close = False
        """Whether `deflect` must be called on the very next tick. Otherwise every UPDATE_TICKS will do."""
        self.turn_to_clear = 0.0
        """rad that the car must turn left to lie along a wall that is right at its nose. 0 with no such wall."""

    @property
    def touched_normal(self) -> Vec3 | None:
        """That of the wall which the car is touching, if it is."""
        wall = self._walls[TOUCHED] if self.touching_for else None
        return wall[1] if wall else None

    @property
    def _plain_walls(self) -> Saved:
        return tuple([wall and (plain_vector(wall[0]), plain_vector(wall[1])) for wall in self._walls])

    @_plain_walls.setter
    def _plain_walls(self, walls: Saved) -> None:
        self._walls = [wall and (Point3(*wall[0]), Vec3(*wall[1])) for wall in walls]

    def deflect(
        self, position: LVecBase3, forward: LVecBase3, velocity: Vec3, yaw_rate: float, up: Vec3, ticks: int
    ) -> Deflection | None:
        """What keeps the car out of a wall that it would be in after this tick, if there is one.

        Walls are whatever stands along `up`. `ticks` have passed since the last call.
        """
        self.is_close = False
        self.turn_to_clear = 0.0
        if self.touching_for:
            self.touching_for = max(0.0, self.touching_for - ticks * DT)
        rising = velocity.dot(up)
        speed = abs(velocity.length_squared() - rising * rising) ** 0.5
        reach = self._nose_reach + speed * (UPDATE_TICKS + 1) * DT
        if (reach < self.clearance or speed < MIN_SPEED) and not any(self._walls):
            return None
        centre = Point3(position)
        if speed >= MIN_SPEED:
            self._look_ahead(centre, velocity / speed, up, reach, ticks)
        if touched := self._walls[TOUCHED]:
            # A car that slides along a wall is not travelling towards it, so that wall gets a ray of its own.
            self._walls[TOUCHED] = self._cast(centre, touched[1] * -self._nose_reach, up)

        for ray, wall in enumerate(self._walls):
            if wall:
                point, normal = wall
                towards, lengthwise = -normal.dot(forward), normal.cross(forward).dot(up)
                gap = (centre - point).dot(normal) - side_reach(self._car, lengthwise, towards) - self._tuning.standoff
                closing = -normal.dot(velocity)
                if gap < CLOSE_GAP + closing * (UPDATE_TICKS + 1) * DT and speed >= MIN_SPEED:
                    self.is_close = True
                if gap < NOSE_GAP and towards > 0.0:
                    self.turn_to_clear = copysign(atan2(towards, abs(lengthwise)), -lengthwise)
                if closing * DT > max(gap, 0.0) and (ray == 0 or self._faces_the_corner(wall, centre, forward, up)):
                    self._walls[TOUCHED] = wall
                    self.touching_for = TOUCH_SECONDS
                    return self._bounce_off(normal, velocity, yaw_rate, towards, lengthwise)
                if ray == TOUCHED and gap > NOSE_GAP:
                    self._walls[TOUCHED] = None
        return None

    def _look_ahead(self, centre: Point3, travel: Vec3, up: Vec3, reach: float, ticks: int) -> None:
        for _ in RAYS[:ticks]:
            self.last_ray = ray = (self.last_ray + 1) % len(RAYS)
            along, aside = RAYS[ray]
            direction = travel * along + up.cross(travel) * aside + up * (travel.dot(up) * (1.0 - along))
            wall = self._cast(centre, direction * reach, up)
            passing_it = wall and ray > 0 and -wall[1].dot(travel) > MAX_SIDE_WALL_FACING
            self._walls[ray] = None if passing_it else wall

    def _faces_the_corner(self, wall: Wall, centre: Point3, forward: LVecBase3, up: Vec3) -> bool:
        """Whether the wall reaches as far as the corner of the car that is nearest to it. It may have ended."""
        point, normal = wall
        along = Vec3(forward) - normal * normal.dot(forward)
        corner = centre + along * copysign(self._corner_reach, -normal.dot(forward))
        return self._cast(corner, normal * -((centre - point).dot(normal) + NOSE_GAP), up) is not None

    def _cast(self, centre: Point3, ray: Vec3, up: Vec3) -> Wall | None:
        hit = self._world.ray_test_closest(centre, centre + ray, FIXED)
        if not hit.has_hit():
            return None
        normal = hit.get_hit_normal()
        lean = normal.dot(up)
        return (hit.get_hit_pos(), (normal - up * lean).normalized()) if abs(lean) < MAX_WALL_LEAN else None

    def _bounce_off(
        self, normal: Vec3, velocity: Vec3, yaw_rate: float, towards: float, lengthwise: float
    ) -> Deflection:
        """`towards` and `lengthwise` are the parts of the nose's direction that point at the wall, and along it."""
        tuning = self._tuning
        closing = -normal.dot(velocity)
        push = closing + min(tuning.bounce * closing, tuning.max_rebound)  # m/s
        self.pushed += push
        sliding = velocity + normal * closing
        friction = sliding * min(1.0, tuning.friction * push / (sliding.length() + 1e-6))

        away = copysign(1.0, -lengthwise * towards)  # the way that takes the touching end off the wall
        fastest = sqrt(2.0 * tuning.swing_deceleration * abs(towards))
        swing = max(0.0, min(push * self._swing_per_blow * abs(lengthwise), fastest - away * yaw_rate))
        return Deflection(normal * push - friction, away * swing, normal)
