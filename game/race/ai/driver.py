"""A computer driver. It has the same Controls as a player, and nothing else."""

from math import copysign, hypot
from typing import NamedTuple

import numpy as np

from game.race.racer import RoadRacer
from input.controls import Controls
from models.geometry import curves
from models.tracks.racing_line import speed_profile
from models.tracks.track import Route
from physics.settings import GRAVITY, VehicleSettings

from .skill import Skill
from .traffic import find_way

STIFFNESS = 2.3  # rad/s at which it closes on its line, on asphalt
DAMPING = 0.95
YAW_DAMPING = 0.55
STEER_PREVIEW, BRAKE_PREVIEW = 0.17, 0.12  # s
RUNNING_WIDE = 1.15  # times the lock: wanting this much steering, it is off the throttle
LANE_CHANGE = 3.5  # m/s
OFF_LINE_CAUTION = 0.022  # share of its speed given up for each metre off the line
STUCK_AFTER, BACKING_FOR, GIVE_UP_AFTER = 1.2, 1.4, 14.0  # s


class Waypoint(NamedTuple):
    lateral: float
    ahead_x: float
    ahead_y: float
    curvature: float
    road_curvature: float
    banking: float  # m/s^2 to the left from gravity


def waypoints(route: Route) -> list[Waypoint]:
    line = route.line
    table = np.column_stack(
        [
            line.lateral,
            curves.tangents(line.points[:, :2]),
            line.curvature,
            route.road.curvature,
            -GRAVITY * route.road.tilt,
        ]
    )
    return list(map(Waypoint._make, table.tolist()))


def target_speeds(route: Route, car: VehicleSettings, pace: float) -> list[float]:
    return list(speed_profile(route.road, route.line, car, pace).tolist())


class AiDriver:
    def __init__(
        self, racer: RoadRacer, line: list[Waypoint], speeds: list[float], skill: Skill, assists_off: int = 0
    ) -> None:
        self._racer, self._line, self._speeds, self._skill = racer, line, speeds, skill
        self._lane: float | None = racer.progress.lateral  # its own course, while off the racing line
        self._assists_off = assists_off
        self._resets = 0
        self._stuck_for = self._backing_for = self._stalled_for = 0.0
        self._farthest = racer.progress.distance

    def decide(self, dt: float) -> Controls:
        racer, line = self._racer, self._line
        car, progress = racer.car, racer.progress
        speed, spacing = car.speed, progress.course.spacing
        position = progress.distance / spacing
        index, share = int(position // 1) % len(line), position % 1.0
        here, following = line[index], line[(index + 1) % len(line)]
        ideal = here.lateral + (following.lateral - here.lateral) * share
        ahead_x = here.ahead_x + (following.ahead_x - here.ahead_x) * share
        ahead_y = here.ahead_y + (following.ahead_y - here.ahead_y) * share
        limit = self._speeds[int(position + 1.0 + speed * BRAKE_PREVIEW / spacing) % len(line)]

        aim, allowed = find_way(racer, ideal, self._line_at) if racer.neighbours else (ideal, limit)
        if self._lane is None and aim != ideal:
            self._lane = ideal
        if self._lane is not None:
            step = dt * min(LANE_CHANGE, 1.0 + 0.12 * abs(speed))
            self._lane += max(-step, min(step, aim - self._lane))
            if aim == ideal and abs(self._lane - ideal) < 0.3:
                self._lane = None
            else:
                aim = self._lane
                ahead_x, ahead_y = progress.sample.ahead_x, progress.sample.ahead_y
        limit = min(allowed, limit * (1.0 - OFF_LINE_CAUTION * min(8.0, abs(progress.lateral - ideal))))

        facing = car.forward.x * ahead_x + car.forward.y * ahead_y
        going_x, going_y = (car.velocity.x, car.velocity.y) if speed > 5.0 else (car.forward.x, car.forward.y)
        drift = (going_y * ahead_x - going_x * ahead_y) / (hypot(going_x, going_y) + 1e-9)
        if facing < 0.0:
            drift, limit = copysign(1.5, drift), 5.0
        bend = line[int(position + 0.5 + speed * STEER_PREVIEW / spacing) % len(line)]
        steer = self._steer(progress.lateral - aim, drift, bend)
        if self._is_recovering(limit, dt):
            return Controls(brake=0.7, steer=-copysign(1.0, steer), assists_off=self._assists_off, resets=self._resets)
        excess = speed - limit
        throttle = min(self._skill.throttle, 0.3 - 0.7 * excess) if limit > 0.5 else 0.0
        if speed > 12.0:
            throttle = min(throttle, 4.0 * (RUNNING_WIDE - abs(steer)))
        brake = 0.55 * excess - 0.15 if speed > 0.5 else 0.0
        return Controls(throttle, brake, steer, assists_off=self._assists_off, resets=self._resets)

    def _line_at(self, distance: float) -> float:
        return self._line[round(distance / self._racer.progress.course.spacing) % len(self._line)].lateral

    def _steer(self, offset: float, drift: float, bend: Waypoint) -> float:
        """`offset` is in m left of its line; `drift` is the sine of its course to the left of it."""
        car = self._racer.car
        settings, front = car.steering, car.tyres[0]
        pace = car.speed if car.speed > 7.0 else 7.0
        gain = STIFFNESS * (0.35 + 0.65 * front.surface.grip) / pace
        # Off the line it keeps its distance from the edges, so it turns as the road does.
        turn = bend.curvature if self._lane is None else bend.road_curvature
        wanted = turn - gain * (gain * max(-4.0, min(4.0, offset)) + 2.0 * DAMPING * drift)
        if car.speed > 7.0:
            wanted += YAW_DAMPING * (wanted - car.yaw_rate / pace)
        understeer = 0.14 * front.peak_slip * (wanted * pace * pace - bend.banking) / (GRAVITY * front.friction)
        return (settings.wheelbase * wanted + understeer) / settings.lock(car.speed)

    def _is_recovering(self, limit: float, dt: float) -> bool:
        """Backs away from whatever stops it and, as a last resort, presses reset."""
        racer = self._racer
        self._stalled_for += dt
        if racer.progress.distance > self._farthest + 5.0:
            self._farthest, self._stalled_for = racer.progress.distance, 0.0
        elif self._stalled_for > GIVE_UP_AFTER:
            self._resets += 1
            self._stalled_for = self._backing_for = 0.0
        self._backing_for -= dt
        waiting = limit < 0.5  # behind someone, who may yet move
        self._stuck_for = self._stuck_for + dt * (0.4 if waiting else 1.0) if abs(racer.car.speed) < 0.8 else 0.0
        if self._stuck_for > STUCK_AFTER and self._backing_for < 0.0:
            self._stuck_for, self._backing_for = 0.0, BACKING_FOR
        return self._backing_for > 0.0
