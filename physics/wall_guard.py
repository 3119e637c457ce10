"""Meets walls one tick before Bullet would.

A wall is a mesh, and Bullet pushes a body out of each triangle by the shortest way. Deep in, at speed, that way
is up or along the wall, so cars snag on its joints or vault it. A ray finds the wall's true face beforehand, and
the car loses the speed that would carry it in, and more along the wall the harder it leans.
Bullet still deals with everything slower, and with other cars.
"""

from math import cos, sin
from typing import NamedTuple

from panda3d.bullet import BulletWorld
from panda3d.core import LVecBase3, Point3, Vec3

from .chassis import side_reach
from .saving import Saveable, Saved, plain_vector
from .settings import DT, UPDATE_TICKS, VehicleSettings
from .world import FIXED

MIN_SPEED = 5.0  # m/s
# The cosine and sine of each ray's angle from the direction of travel. They are cast in turn, one for each tick.
RAYS = [(cos(angle), sin(angle)) for angle in (0.0, 0.6, -0.6)]
NOSE_MARGIN = 0.9  # m that the rays reach beyond the car's nose
MAX_WALL_LEAN = 0.35  # the most that a wall's normal may point up or down
# A face that a side ray finds, and that faces the car more squarely than this, is being passed rather than hit.
MAX_SIDE_WALL_FACING = 0.6  # cosine
CLOSE_GAP = 0.15  # m from a wall at which it is watched on every tick, however slowly the car is closing


class Deflection(NamedTuple):
    velocity_change: Vec3
    yaw_rate: float  # rad/s: the least at which the car turns away from the wall
    normal: Vec3  # the wall's


class WallGuard(Saveable):
    VALUES = ("_last_ray", "clearance", "_brush_left", "touching_for", "is_close", "_plain_walls")

    def __init__(self, world: BulletWorld, car: VehicleSettings) -> None:
        self._world = world
        self._car = car
        self._tuning = car.walls
        self._last_ray = 0
        self._nose_reach = 0.6 * car.size[1] + NOSE_MARGIN  # m from the car's centre
        self.reset()

    def reset(self) -> None:
        self._walls: list[tuple[Point3, Vec3] | None] = [None] * len(RAYS)  # a point and the normal, by ray
        self._brush_left = self._tuning.brush_angle  # rad
        self.clearance = 0.0
        """m that the caller knows to be free of walls all round. With enough, no ray is cast."""
        self.touching_for = 0.0
        """s for which the latest touch still counts as going on."""
        self.is_close = False
        """Whether `deflect` must be called on the very next tick. Otherwise every UPDATE_TICKS will do."""

    @property
    def _plain_walls(self) -> Saved:
        return tuple([wall and (plain_vector(wall[0]), plain_vector(wall[1])) for wall in self._walls])

    @_plain_walls.setter
    def _plain_walls(self, walls: Saved) -> None:
        self._walls = [wall and (Point3(*wall[0]), Vec3(*wall[1])) for wall in walls]

    def deflect(
        self, position: LVecBase3, forward: LVecBase3, velocity: Vec3, up: Vec3, ticks: int
    ) -> Deflection | None:
        """What keeps the car out of a wall that it would be in after this tick, if there is one.

        Walls are whatever stands along `up`. `ticks` have passed since the last call.
        """
        tuning = self._tuning
        self.is_close = False
        rising = velocity.dot(up)
        speed = abs(velocity.length_squared() - rising * rising) ** 0.5
        if self.touching_for:
            self.touching_for = max(0.0, self.touching_for - ticks * DT)
        elif self._brush_left < tuning.brush_angle:
            self._brush_left += tuning.brush_recovery * ticks * DT
        if speed < MIN_SPEED:
            if any(self._walls):
                self._walls = [None] * len(RAYS)
            return None
        seconds_ahead = self._nose_reach / speed + (UPDATE_TICKS + 1) * DT
        if seconds_ahead * speed < self.clearance and not any(self._walls):
            return None
        centre = Point3(position)
        for _ in RAYS[:ticks]:
            self._last_ray = ray = (self._last_ray + 1) % len(RAYS)
            along, aside = RAYS[ray]
            direction = velocity * along + up.cross(velocity) * aside + up * (rising * (1.0 - along))
            hit = self._world.ray_test_closest(centre, centre + direction * seconds_ahead, FIXED)
            self._walls[ray] = None
            if hit.has_hit():
                normal = hit.get_hit_normal()
                lean = normal.dot(up)
                if abs(lean) < MAX_WALL_LEAN and (ray == 0 or -normal.dot(velocity) < MAX_SIDE_WALL_FACING * speed):
                    self._walls[ray] = hit.get_hit_pos(), (normal - up * lean).normalized()

        for wall in self._walls:
            if wall:
                point, normal = wall
                towards, lengthwise = -normal.dot(forward), normal.cross(forward).dot(up)
                gap = (centre - point).dot(normal) - side_reach(self._car, lengthwise, towards) - tuning.standoff
                closing = -normal.dot(velocity)
                if gap < CLOSE_GAP + closing * (UPDATE_TICKS + 1) * DT:
                    self.is_close = True
                if (excess := closing - max(gap, 0.0) / DT) > 0.0:
                    turn = max(0.0, min(tuning.straightening * towards, tuning.max_yaw_rate, tuning.max_swerve / speed))
                    change = normal * excess - self._scrape(velocity + normal * closing, excess, speed)
                    return Deflection(change, -lengthwise * turn, normal)
        return None

    def _scrape(self, sliding: Vec3, blow: float, speed: float) -> Vec3:
        """The velocity that is lost along a wall, of that `sliding` along it, when it takes `blow` m/s head on."""
        tuning = self._tuning
        brushed = min(blow, self._brush_left * speed)
        self._brush_left -= brushed / speed
        along = sliding.length() + 1e-6
        lost = tuning.brush_friction * brushed + tuning.friction * (blow - brushed)
        if not self.touching_for:
            lost += tuning.first_touch_loss * along
        self.touching_for = tuning.touch_time
        return sliding * (min(lost, max(0.0, along - tuning.min_scrape_speed)) / along)
