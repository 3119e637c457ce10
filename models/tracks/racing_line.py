"""Lines through a circuit."""

from typing import NamedTuple

import numpy as np

from models.geometry import curves
from models.geometry.mesh import Array

from .centre_line import SAMPLE_BLOCK
from .road import LEFT, RIGHT, Road

EDGE_MARGIN = 1.2  # m from the road's edge to the car's centre
BARRIER_MARGIN = 3.0  # m
STEADYING_MARGIN = 1.2  # m more where a driver has yet to take hold of the car: on landing, and at a rolling start
HANDOVER = 24.0  # m either side of the start line
FLIGHT = 70.0  # m after a kicker in which nothing can be asked of the tyres
LANE_MARGIN = 1.4  # m from the middle of the road, for a car that keeps to one half
GENTLEST_CORNER = 1 / 600  # 1/m


class RacingLine(NamedTuple):
    lateral: Array  # m left of the centre line, for each sample
    points: Array
    curvature: Array


def usual_room(road: Road) -> Array:
    """(2, n) m that a car's centre may go to the LEFT and to the RIGHT."""
    margin = EDGE_MARGIN + STEADYING_MARGIN * np.maximum(curves.blur(1.0 * in_flight(road), 3.0), in_handover(road))
    return np.asarray(np.maximum(np.minimum(road.edge - margin, road.barrier - BARRIER_MARGIN), 0.1))


def in_handover(road: Road) -> Array:
    """1 where a rolling start gives a player the car, easing to 0."""
    metres = np.arange(len(road)) * road.spacing
    return curves.blur(1.0 * (np.minimum(metres, road.length - metres) < HANDOVER), 3.0)


def in_flight(road: Road) -> Array:
    """For each sample, whether a car may be in the air there, or still bouncing."""
    behind = [curves.following(road.kicker, -back) for back in range(round(FLIGHT / road.spacing))]
    return np.asarray(np.max(behind, 0) > 0)


def half_room(road: Road, side: int) -> Array:
    """Like `usual_room`, leaving the other half of the road for another car."""
    room = usual_room(road)
    room[1 - side] = -np.minimum(LANE_MARGIN, room[side])
    return room


def find_line(road: Road, room: Array) -> RacingLine:
    """The least-bent path within `room`: gradient descent with momentum, coarse to fine."""
    centre, left = road.centre[:, 0] + 1j * road.centre[:, 1], road.left[:, 0] + 1j * road.left[:, 1]
    lateral = np.zeros(len(road))
    for stride in (SAMPLE_BLOCK, 4, 2, 1):
        base, across, offset = centre[::stride], left[::stride], lateral[::stride]
        low, high, momentum = -room[RIGHT, ::stride], room[LEFT, ::stride], 0.0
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
    return line_through(road, lateral)


def line_through(road: Road, lateral: Array) -> RacingLine:
    points = road.points(lateral)
    return RacingLine(lateral, points, curves.blur(curves.curvature(points[:, :2]), 1.0))


def find_apexes(road: Road) -> Array:
    """The sample in the middle of each corner. A closed road has at least one."""
    bend = curves.blur(road.curvature, 2.0)
    turning = np.sign(bend) * (np.abs(bend) > min(GENTLEST_CORNER, 0.5 * np.abs(bend).max()))
    starts = np.flatnonzero(turning != curves.following(turning, -1))
    if not len(starts):
        return np.array([len(road) // 2])
    apexes = []
    for start, end in zip(starts, [*starts[1:], starts[0] + len(road)], strict=True):
        if turning[start]:
            samples = np.arange(start, end)
            apexes.append(round(np.average(samples, weights=bend[samples % len(road)] ** 2)) % len(road))
    return np.array(sorted(apexes))
