"""The line through a circuit, and how fast a given car can take it."""

from math import sqrt
from typing import NamedTuple

import numpy as np

from models.geometry import curves
from models.geometry.mesh import Array
from physics.drivetrain import best_force
from physics.settings import GRAVITY, VehicleSettings
from physics.tyres import SURFACES, peak_friction

from .centre_line import SAMPLE_BLOCK
from .road import LEFT, RIGHT, Road

EDGE_MARGIN = 1.7  # m from the road's edge to the car's centre
BARRIER_MARGIN = 3.2  # m
USABLE_GRIP = 0.92  # of the tyres' peak, after load transfer
BRAKING_SHARE = 0.85  # of that, leaving some to steer with
JUMP_SPEED = 36.0  # m/s
FLIGHT = 70.0  # m after a kicker in which nothing can be asked of the tyres
TOP_SPEED = 150.0  # m/s


class RacingLine(NamedTuple):
    lateral: Array  # m left of the centre line, for each sample
    points: Array
    curvature: Array


def find_line(road: Road) -> RacingLine:
    """The least-bent path within the road: gradient descent with momentum, coarse to fine."""
    limits = np.maximum(np.minimum(road.edge - EDGE_MARGIN, road.barrier - BARRIER_MARGIN), 0.1)
    centre, left = road.centre[:, 0] + 1j * road.centre[:, 1], road.left[:, 0] + 1j * road.left[:, 1]
    lateral = np.zeros(len(road))
    for stride in (SAMPLE_BLOCK, 4, 2, 1):
        base, across, offset = centre[::stride], left[::stride], lateral[::stride]
        low, high, momentum = -limits[RIGHT, ::stride], limits[LEFT, ::stride], 0.0
        for _ in range(200):
            path = base + across * offset
            after = curves.following(path) - path
            before = curves.following(after, -1)
            span = 0.5 * (np.abs(after) + np.abs(before))
            bend = np.angle(after / before) / span
            unevenness = (curves.following(bend) + curves.following(bend, -1) - 2.0 * bend) * span**2
            moved = np.clip(offset + momentum - 0.05 * unevenness, low, high)
            momentum, offset = 0.95 * (moved - offset), moved
        lateral = np.interp(np.arange(len(road)), np.arange(0, len(road), stride), offset, period=len(road))
        lateral = curves.blur(lateral, 0.6 * stride)
    points = road.points(lateral)
    return RacingLine(lateral, points, curves.blur(curves.curvature(points[:, :2]), 1.0))


def speed_profile(road: Road, line: RacingLine, car: VehicleSettings, pace: float = 1.0) -> Array:
    """The most m/s at each sample from which every corner ahead can be made, using `pace` of the grip."""
    grips = np.array([peak_friction(car, surface) for surface in SURFACES])
    grip = curves.lowest_within(grips[road.surface], 2) * USABLE_GRIP * pace
    step = curves.chords(line.points[:, :2])
    height = road.centre[:, 2] - road.kicker
    grade = (curves.following(height) - height) / road.spacing
    bend, lean = np.abs(line.curvature), -road.tilt * np.sign(line.curvature)
    # Load for each (m/s)^2: wings, dips and banking add to it, crests take from it.
    pressing = car.downforce / car.mass + (grade - curves.following(grade, -1)) / road.spacing + bend * lean
    squared = GRAVITY * np.maximum(grip + lean, 0.1) / np.maximum(bend - grip * pressing, 1e-6)
    limit = np.minimum(np.sqrt(squared), TOP_SPEED)
    flying = np.any([curves.following(road.kicker, -back) > 0 for back in range(round(FLIGHT / road.spacing))], axis=0)
    limit[road.kicker > 0] = np.minimum(limit, JUMP_SPEED)[road.kicker > 0]

    speeds: list[float] = limit.tolist()
    rows = list(zip(*(column.tolist() for column in (limit, grip, pressing, grade, step, flying)), strict=True))
    slowest = int(limit.argmin())
    for index in range(slowest - 1, slowest - len(road), -1):
        most, friction, press, slope, metres, airborne = rows[index]
        speed = speeds[index + 1]
        unused = sqrt(max(0.05, 1.0 - (speed / most) ** 4)) if most < TOP_SPEED else 1.0
        tyres = 0.0 if airborne else BRAKING_SHARE * friction * max(GRAVITY + press * speed**2, 0.0) * unused
        slowing = min(tyres, pace * car.brake_force / car.mass) + GRAVITY * slope + car.drag * speed**2 / car.mass
        speeds[index] = min(most, sqrt(speed**2 + 2.0 * max(slowing, 0.1) * metres))
    return np.array(speeds)


def expected_speeds(road: Road, profile: Array, car: VehicleSettings) -> Array:
    """`profile`, lowered to what the engine can reach on a flying lap."""
    table = np.arange(TOP_SPEED + 1)
    pull = (np.minimum(best_force(car, table) / car.mass, 0.6 * GRAVITY) - car.drag * table**2 / car.mass).tolist()
    speeds: list[float] = profile.tolist()
    slowest = int(profile.argmin())
    for index in range(slowest + 1 - len(road), slowest):
        speed = speeds[index - 1]
        speeds[index] = min(speeds[index], sqrt(max(1.0, speed**2 + 2.0 * pull[int(speed)] * road.spacing)))
    return np.array(speeds)
