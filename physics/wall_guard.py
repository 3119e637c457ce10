"""Meets walls one tick before Bullet would.

A wall is a mesh, and Bullet pushes a body out of each triangle by the shortest way. Deep in, at speed, that way
is up or along the wall, so cars snag on its joints or vault it. A ray finds the wall's true face beforehand, and
the car loses just the speed that would carry it in. Bullet still deals with everything slower, and with other cars.
"""

from math import cos, sin

from panda3d.bullet import BulletWorld
from panda3d.core import LVecBase3, Point3, Vec3

from .chassis import side_reach
from .settings import DT, VehicleSettings
from .world import FIXED

FROM_SPEED = 10.0  # m/s
FEELERS = [(cos(angle), sin(angle)) for angle in (0.0, 0.42, -0.42)]  # from the direction of travel; one a tick
UPRIGHT = 0.35  # the most Z in a wall's normal
GLANCING = 0.6  # the most that a wall found to the side may face the car: others are being passed, not hit
STANDOFF = 0.04  # m
FRICTION = 0.1
STRAIGHTENING = 0.07  # rad/s of yaw along the wall, for each m/s lost to it
MOST_YAW = 1.4  # rad/s


class WallGuard:
    def __init__(self, world: BulletWorld, car: VehicleSettings) -> None:
        self._world, self._car = world, car
        self._walls: list[tuple[Point3, Vec3] | None] = [None] * len(FEELERS)
        self._turn = 0

    def forget(self) -> None:
        self._walls = [None] * len(FEELERS)

    def deflect(self, position: LVecBase3, forward: LVecBase3, velocity: Vec3) -> tuple[Vec3, float] | None:
        """The change of velocity and of yaw rate, if the car would be in a wall after this tick."""
        x, y, z = velocity
        speed = (x * x + y * y) ** 0.5
        if speed < FROM_SPEED:
            if any(self._walls):
                self.forget()
            return None
        self._turn = turn = (self._turn + 1) % len(FEELERS)
        along, aside = FEELERS[turn]
        reach = (0.6 * self._car.size[1] + 0.5) / speed + (len(FEELERS) + 1) * DT
        start = Point3(position)
        hit = self._world.ray_test_closest(
            start, start + Vec3(x * along - y * aside, y * along + x * aside, z) * reach, FIXED
        )
        self._walls[turn] = None
        if hit.has_hit():
            normal = hit.get_hit_normal()
            if abs(normal.z) < UPRIGHT and (turn == 0 or -normal.dot(velocity) < GLANCING * speed):
                self._walls[turn] = hit.get_hit_pos(), Vec3(normal.x, normal.y, 0.0).normalized()

        for wall in self._walls:
            if wall:
                point, normal = wall
                towards, lengthwise = -normal.dot(forward), normal.x * forward.y - normal.y * forward.x
                gap = (start - point).dot(normal) - side_reach(self._car, lengthwise, towards) - STANDOFF
                closing = -normal.dot(velocity)
                if (excess := closing - max(gap, 0.0) / DT) > 0.0:
                    sliding = velocity + normal * closing
                    change = normal * excess - sliding * min(1.0, FRICTION * excess / (sliding.length() + 1e-6))
                    yaw = min(MOST_YAW, STRAIGHTENING * excess) * -lengthwise if towards > 0.0 else 0.0
                    return change, yaw
        return None
