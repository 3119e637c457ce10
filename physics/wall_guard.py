"""Meets walls one tick before Bullet would.

A wall is a mesh, and Bullet pushes a body out of each triangle by the shortest way. Deep in, at speed, that way
is up or along the wall, so cars snag on its joints or vault it. A ray finds the wall's true face beforehand, and
the car loses the speed that would carry it in, and more along the wall the harder it leans.
Bullet still deals with everything slower, and with other cars.
"""

from math import cos, sin

from panda3d.bullet import BulletWorld
from panda3d.core import LVecBase3, Point3, Vec3

from .chassis import side_reach
from .saving import Saveable
from .settings import BEAT, DT, VehicleSettings
from .world import FIXED

FROM_SPEED = 5.0  # m/s
FEELERS = [(cos(angle), sin(angle)) for angle in (0.0, 0.6, -0.6)]  # from the direction of travel; at most one a tick
UPRIGHT = 0.35  # the most that a wall's normal may point up or down
GLANCING = 0.6  # the most that a wall found to the side may face the car: others are being passed, not hit
CLOSE = 0.15  # m from a wall at which it is watched on every tick, however slowly the car is closing
STANDOFF = 0.08  # m; more than a mesh's own margin, or a car running along a wall still catches on its joints

# m/s lost along a wall for each m/s lost into it. A brush only scrapes; pressed any harder, the bodywork digs in.
BRUSH_FRICTION, FRICTION = 0.4, 1.9
FIRST_TOUCH = 0.03  # share of its speed that any touch costs, so that the wall is no part of the road
TOUCH_LASTS = 0.2  # s; contacts closer together than this are one touch
BRUSH = 0.1  # rad of its course that a wall can turn a car through as a brush
BRUSH_RECOVERY = 0.07  # rad/s at which that allowance comes back, once it is clear
SLOWEST_SCRAPE = 4.0  # m/s that a wall's friction leaves, so that nothing sticks to one
STRAIGHTENING = 9.0  # rad/s of yaw, for each rad that the nose points at the wall and is knocked aside
MOST_YAW, MOST_SWERVE = 1.5, 28.0  # rad/s; and that times the speed, or a fast car would be thrown across the road


class WallGuard(Saveable):
    VALUES = "_turn clearance _brush touching_for close"
    LISTS = "_walls"

    def __init__(self, world: BulletWorld, car: VehicleSettings) -> None:
        self._world, self._car = world, car
        self._turn, self._nose = 0, 0.6 * car.size[1] + 0.9  # the second is m from its centre, with some to spare
        self.clearance = 0.0
        """m that the caller knows to be free of walls all round. With enough, no ray is cast."""
        self.forget()

    def forget(self) -> None:
        self._walls: list[tuple[Point3, Vec3] | None] = [None] * len(FEELERS)
        self._brush, self.clearance = BRUSH, 0.0
        self.touching_for = 0.0
        """s for which the latest touch still counts as going on."""
        self.close = False
        """Whether `deflect` must be called on the very next tick. Otherwise once in a BEAT will do."""

    def deflect(
        self, position: LVecBase3, forward: LVecBase3, velocity: Vec3, up: Vec3, ticks: int
    ) -> tuple[Vec3, float] | None:
        """If the car would be in a wall after this tick: its change of velocity, and the least yaw rate away.

        Walls are whatever stands along `up`. `ticks` have passed since the last call.
        """
        rising, self.close = velocity.dot(up), False
        speed = abs(velocity.length_squared() - rising * rising) ** 0.5
        if self.touching_for:
            self.touching_for = max(0.0, self.touching_for - ticks * DT)
        elif self._brush < BRUSH:
            self._brush += BRUSH_RECOVERY * ticks * DT
        if speed < FROM_SPEED:
            if any(self._walls):
                self._walls = [None] * len(FEELERS)
            return None
        reach = self._nose / speed + (BEAT + 1) * DT
        if reach * speed < self.clearance and not any(self._walls):
            return None
        start = Point3(position)
        for _ in FEELERS[:ticks]:
            self._turn = turn = (self._turn + 1) % len(FEELERS)
            along, aside = FEELERS[turn]
            way = velocity * along + up.cross(velocity) * aside + up * (rising * (1.0 - along))
            hit = self._world.ray_test_closest(start, start + way * reach, FIXED)
            self._walls[turn] = None
            if hit.has_hit():
                normal = hit.get_hit_normal()
                leaning = normal.dot(up)
                if abs(leaning) < UPRIGHT and (turn == 0 or -normal.dot(velocity) < GLANCING * speed):
                    self._walls[turn] = hit.get_hit_pos(), (normal - up * leaning).normalized()

        for wall in self._walls:
            if wall:
                point, normal = wall
                towards, lengthwise = -normal.dot(forward), normal.cross(forward).dot(up)
                gap = (start - point).dot(normal) - side_reach(self._car, lengthwise, towards) - STANDOFF
                closing = -normal.dot(velocity)
                self.close |= gap < CLOSE + closing * (BEAT + 1) * DT
                if (excess := closing - max(gap, 0.0) / DT) > 0.0:
                    yaw = -lengthwise * max(0.0, min(STRAIGHTENING * towards, MOST_YAW, MOST_SWERVE / speed))
                    return normal * excess - self._scrape(velocity + normal * closing, excess, speed), yaw
        return None

    def _scrape(self, sliding: Vec3, blow: float, speed: float) -> Vec3:
        """The velocity lost along a wall that takes `blow` m/s head on."""
        brushed = min(blow, self._brush * speed)
        self._brush -= brushed / speed
        along = sliding.length() + 1e-6
        lost = BRUSH_FRICTION * brushed + FRICTION * (blow - brushed) + FIRST_TOUCH * along * (not self.touching_for)
        self.touching_for = TOUCH_LASTS
        return sliding * (min(lost, max(0.0, along - SLOWEST_SCRAPE)) / along)
