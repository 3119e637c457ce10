"""Lines along a road. They are worked out on the road laid flat, so a loop is as good as a straight."""

from typing import NamedTuple

import numpy as np

from models.geometry import curves
from models.geometry.mesh import Array

from .centre_line import SAMPLE_BLOCK
from .road import LEFT, RIGHT, Road, Stunt

EDGE_MARGIN = 1.2  # m from the road's edge to the car's centre
# A cramped road has no strip of kerb to run wide on. The line keeps this much further in, if that leaves two lanes.
NO_KERB_MARGIN = 0.7  # m
BARRIER_MARGIN = 3.0  # m from a barrier
DROP_MARGIN = 3.6  # m from the unguarded edge of a deck
# The line keeps further from the edge where a driver has yet to take hold of the car: on landing, at a rolling start.
STEADYING_MARGIN = 1.2  # m, added to EDGE_MARGIN
HANDOVER_DISTANCE = 24.0  # m either side of the start line, where a rolling start gives a player the car
FLIGHT_DISTANCE = 70.0  # m after a kicker in which a car may be airborne
LANDING_DISTANCE = 36.0  # m after a gap in which a car may be airborne
SETTLING_DISTANCE = 130.0  # m after any stunt, over which the whole road comes back into use
LANE_MARGIN = 1.4  # m from the middle of the road, for a car that keeps to one half
MIN_ROOM = 0.1  # m to each side, however narrow the road
MIN_CORNER_CURVATURE = 1 / 600  # 1/m
DESCENT_STEPS = 200  # of gradient descent, at each level of detail
DESCENT_RATE = 0.05
DESCENT_MOMENTUM = 0.95


class RacingLine(NamedTuple):
    lateral: Array  # m left of the centre line, for each sample
    points: Array
    curvature: Array
    chords: Array  # m from each point to the next
    bearing: Array  # rad left of the road's own direction


def usual_room(road: Road) -> Array:
    """(2, n): how many metres a car's centre may go to the LEFT and to the RIGHT."""
    unsteady = np.maximum(curves.blur(in_flight(road).astype(float), 3.0), in_handover(road))
    margin = EDGE_MARGIN + STEADYING_MARGIN * unsteady
    drop = curves.blur((road.bridge & ~road.walled).astype(float).T, 3.0).T
    room = np.minimum(road.edge - margin, road.barrier - BARRIER_MARGIN - (DROP_MARGIN - BARRIER_MARGIN) * drop)
    if road.cramped:
        room = np.minimum(room, np.maximum(road.edge - margin - NO_KERB_MARGIN, LANE_MARGIN))
        # A barrier may be so near on one side that the line must keep to the other.
        return np.asarray(room + np.maximum(MIN_ROOM - room.mean(axis=0), 0.0))
    return np.asarray(np.maximum(room * (1.0 - in_stunt(road)), MIN_ROOM))


def in_handover(road: Road) -> Array:
    """1 where a rolling start gives a player the car, easing to 0."""
    metres = np.arange(len(road)) * road.spacing
    near_start = np.minimum(metres, road.length - metres) < HANDOVER_DISTANCE
    return curves.blur(near_start.astype(float), 3.0)


def in_stunt(road: Road) -> Array:
    """1 where the only good line is the middle, easing to 0."""
    committed = (road.stunt != Stunt.NONE) & ((road.stunt != Stunt.WALL_RIDE) | road.curling)
    # Swinging out for the next corner, while braking from a stunt's speed, would set the car sliding.
    steps = round(SETTLING_DISTANCE / road.spacing)
    settling = np.max(
        [curves.following(committed, -back) * min(1.0, 1.2 - back / steps) for back in range(-1, steps)], 0
    )
    return curves.blur(settling, 3.0).clip(0.0, 1.0)


def in_flight(road: Road) -> Array:
    """For each sample, whether a car may be in the air there, or still bouncing."""
    behind = [curves.following(road.kicker > 0, -back) for back in range(round(FLIGHT_DISTANCE / road.spacing))]
    behind += [curves.following(road.jump_gap, -back) for back in range(-2, round(LANDING_DISTANCE / road.spacing))]
    return np.asarray(np.max(behind, 0))


def half_room(road: Road, side: int) -> Array:
    """Like `usual_room`, leaving the other half of the road for another car."""
    room = usual_room(road)
    in_a_stunt = np.minimum(LANE_MARGIN, road.edge[side] - EDGE_MARGIN) * in_stunt(road)
    room[side] = np.where(in_a_stunt > 0.0, np.maximum(room[side], in_a_stunt), room[side])
    room[1 - side] = np.minimum(room[1 - side], -np.minimum(LANE_MARGIN, room[side]))
    return room


def find_line(road: Road, room: Array) -> RacingLine:
    """The least-bent path within `room`: gradient descent with momentum, coarse to fine."""
    lateral = np.zeros(len(road))
    for stride in (SAMPLE_BLOCK, 4, 2, 1):
        steps = _Steps.of(road, stride)
        offset = lateral[::stride]
        low, high = -room[RIGHT, ::stride], room[LEFT, ::stride]
        momentum = 0.0
        for _ in range(DESCENT_STEPS):
            before, after = steps.through(offset)
            span = 0.5 * (np.abs(after) + np.abs(before))
            bend = np.angle(after / before) / span
            unevenness = (curves.following(bend) + curves.following(bend, -1) - 2.0 * bend) * span**2
            moved = np.clip(offset + momentum - DESCENT_RATE * unevenness, low, high)
            momentum = DESCENT_MOMENTUM * (moved - offset)
            offset = moved
        lateral = np.interp(np.arange(len(road)), np.arange(0, len(road), stride), offset, period=len(road))
        lateral = curves.blur(lateral, 0.6 * stride)
    return line_through(road, lateral)


def line_through(road: Road, lateral: Array) -> RacingLine:
    before, after = _Steps.of(road, 1).through(lateral)
    curvature = 2.0 * np.angle(after / before) / (np.abs(after) + np.abs(before))
    return RacingLine(
        lateral, road.points(lateral), curves.blur(curvature, 1.0), np.abs(after), np.angle(before + after)
    )


class _Steps(NamedTuple):
    """The centre line's step from each sample to the next, as complex numbers in that sample's own frame."""

    along: Array  # the displacement
    turn: Array  # the rotation, of length 1

    @classmethod
    def of(cls, road: Road, stride: int) -> "_Steps":
        places, directions = (column[: len(road) + 1 : stride] for column in road.unrolled)
        return cls(np.diff(places) / directions[:-1], directions[1:] / directions[:-1])

    def through(self, lateral: Array) -> tuple[Array, Array]:
        """For a line at these lateral offsets, the step into each of its points and the step out of it."""
        after = self.along + 1j * (curves.following(lateral) * self.turn - lateral)
        return curves.following(after / self.turn, -1), after


def find_apexes(road: Road) -> Array:
    """The sample in the middle of each corner. Even a straight road is given one."""
    bend = curves.blur(road.curvature, 2.0)
    threshold = min(MIN_CORNER_CURVATURE, 0.5 * np.abs(bend).max() + 1e-6)
    turning = np.where((np.abs(bend) > threshold) & road.timed, np.sign(bend), 0.0)
    starts = np.flatnonzero(turning != curves.following(turning, -1))
    if not len(starts):
        return np.array([round(0.5 * road.finish / road.spacing)])
    apexes = []
    for start, end in zip(starts, [*starts[1:], starts[0] + len(road)], strict=True):
        if turning[start]:
            samples = np.arange(start, end)
            apexes.append(round(np.average(samples, weights=bend[samples % len(road)] ** 2)) % len(road))
    return np.array(sorted(apexes))
