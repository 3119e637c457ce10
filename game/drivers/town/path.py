"""The line that a car of the traffic follows along a few streets, and how fast it may go at each point."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from models.geometry.mesh import Array
from models.towns.graph import Leg
from models.towns.lanes import lane_offset

from .network import TrafficNetwork

SPACING = 1.5  # m between a path's points
JUNCTION_MARGIN = 2.5  # m before the edge of a crossing street, at which a turn begins
JOIN_MARGIN = 4.0  # m before a place where one street only goes on as another
END_MARGIN = 6.0  # m short of a dead end, at which a car stops
CURVE_HANDLE = 0.39  # share of a curve's chord, for which a Bézier curve is nearly a quarter circle
CURVE_SHARES = np.linspace(0.0, 1.0, 10)[1:-1]
CORNERING = 2.2  # m/s², sideways
BRAKING = 2.0  # m/s²
MIN_CORNER_SPEED = 2.8  # m/s
MAX_SPEED = 20.0  # m/s
PAVEMENT_USED = 1.0  # m, at most, to get round something
CROSSING_TURN = 0.6  # rad away from the kerb, from which a turn crosses the oncoming lane
ROUNDABOUT_RANK = -2

# The columns of a stretch of path.
PLACE, HEIGHT, LIMIT, RANK, LEG, IN_JUNCTION, OFFSET, ROOM = range(8)


class Path:
    """Each array has a value for every point. The same legs always give the same path."""

    def __init__(self, network: TrafficNetwork, legs: Sequence[Leg]) -> None:
        lanes = [_Lane(network, leg, number) for number, leg in enumerate(legs)]
        stretches = [lanes[0].rows]
        for before, after in pairwise(lanes):
            stretches += [_curve(before, after, network), after.rows]
        rows = np.concatenate(stretches)
        driven = np.concatenate([[0.0], np.abs(np.diff(rows[:, PLACE])).cumsum()])
        wanted = np.arange(0.0, driven[-1] + SPACING, SPACING)
        self.points: Array = np.interp(wanted, driven, rows[:, PLACE])
        self.heights: Array = np.interp(wanted, driven, rows[:, HEIGHT].real)
        held = rows[np.searchsorted(driven, wanted, "right") - 1].real
        self.ranks: list[float] = held[:, RANK].tolist()
        """A lower one has priority."""
        self.legs: Array = held[:, LEG].astype(int)  # indices into `legs`
        self.in_junction: list[float] = held[:, IN_JUNCTION].tolist()
        self.offsets: Array = held[:, OFFSET]  # m left of the street's middle
        self.room: Array = held[:, ROOM]  # m from the street's middle that a car's side may reach
        self.directions: Array = directions_along(self.points, lanes[0].entry_direction)
        self.speeds: list[float] = speeds_along(self.directions, held[:, LIMIT], CORNERING, BRAKING).tolist()

    def __len__(self) -> int:
        return len(self.points)

    def nearest(self, place: complex, first: int, last: int) -> int:
        """The index of the nearest point, from `first` up to `last`."""
        first = max(0, first)
        return first + int(np.abs(self.points[first : last + 1] - place).argmin())


class _Lane:
    """A leg's lane, without the ends that lie in junctions. Of a short leg, only one point is left."""

    def __init__(self, network: TrafficNetwork, leg: Leg, number: int) -> None:
        graph = network.graph
        street, length, points = graph.streets[leg.street], graph.lengths[leg.street], graph.points(leg)
        middle = points[:, 0] + 1j * points[:, 1]
        directions, offset = directions_along(middle, 1.0), lane_offset(street, network.drives_on_left)
        first, last = _setback(network, leg.reversed()), _setback(network, leg)
        along = np.linspace(0.0, length, len(points))
        if first + last < length:
            kept = np.array([first, *along[(along > first) & (along < length - last)], length - last])
        else:
            kept = np.array([length * first / (first + last)])
        self.leg = leg
        self.rows = rows = np.empty((len(kept), ROOM + 1), complex)
        rows[:, PLACE] = np.interp(kept, along, middle + 1j * directions * offset)
        rows[:, HEIGHT] = np.interp(kept, along, points[:, 2])
        rank = ROUNDABOUT_RANK if street.roundabout else 2 * street.kind
        room = 0.5 * street.width + min(street.pavement, PAVEMENT_USED)
        rows[:, LIMIT:] = min(street.speed_limit, MAX_SPEED), rank, number, False, offset, room
        self.entry_direction, self.exit_direction = np.interp(kept[[0, -1]], along, directions).tolist()


def _setback(network: TrafficNetwork, leg: Leg) -> float:
    """m before the end of a leg at which its lane ends."""
    streets, onward = network.graph.streets, network.graph.onward(leg)
    if not onward:
        return END_MARGIN
    if len(onward) == 1 and abs(network.turn(leg, onward[0])) < CROSSING_TURN:
        return JOIN_MARGIN
    return 0.5 * max(streets[each.street].width for each in onward) + JUNCTION_MARGIN


def _curve(before: _Lane, after: _Lane, network: TrafficNetwork) -> Array:
    """Through a junction. It has the rank of the street that it comes from, or one worse if it crosses a lane."""
    start, end = before.rows[-1], after.rows[0]
    handle, ahead, behind = CURVE_HANDLE * abs(end[PLACE] - start[PLACE]), CURVE_SHARES, 1.0 - CURVE_SHARES
    rows = np.tile(start, (len(ahead), 1))
    rows[:, PLACE] = (
        behind**3 * start[PLACE]
        + 3.0 * behind**2 * ahead * (start[PLACE] + handle * before.exit_direction)
        + 3.0 * behind * ahead**2 * (end[PLACE] - handle * after.entry_direction)
        + ahead**3 * end[PLACE]
    )
    rows[:, HEIGHT] += ahead * (end[HEIGHT] - start[HEIGHT])
    rows[:, IN_JUNCTION] = len(network.graph.onward(before.leg)) > 1
    turn = network.turn(before.leg, after.leg)
    if (-turn if network.drives_on_left else turn) > CROSSING_TURN:
        rows[:, RANK] += 1
    return rows


def directions_along(points: Array, otherwise: complex) -> Array:
    """Of unit length."""
    steps = np.gradient(points) if len(points) > 1 else np.zeros(1, complex)
    steps[steps == 0.0] = otherwise
    return np.asarray(steps / np.abs(steps))


def speeds_along(directions: Array, limits: Array, cornering: float, braking: float) -> Array:
    """For points SPACING apart: slow enough for each corner, to brake for the next, and to stop at the end."""
    turns = np.abs(np.angle(directions[2:] / directions[:-2]))
    curvatures = np.zeros(len(directions))
    curvatures[1:-1] = turns / (2.0 * SPACING)
    squared = np.minimum(limits**2, np.maximum(cornering / np.maximum(curvatures, 1e-6), MIN_CORNER_SPEED**2))
    squared[-1] = 0.0
    braked = 2.0 * braking * SPACING * np.arange(len(squared))
    return np.asarray(np.sqrt(np.maximum(0.0, np.minimum.accumulate((squared + braked)[::-1])[::-1] - braked)))
