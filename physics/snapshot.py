"""The layout of the state that the physics thread publishes, and how a frame blends it."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .prop_field import snapshot_rows
from .settings import DT, Scene

MAX_BLEND = 6.0  # 1 is the current tick; past it, a late tick is covered by extrapolating
KEPT_IMPACTS = 64  # the latest, in each snapshot
IMPACT_COLUMNS = 11


class CarState(NamedTuple):
    """Wheels are ordered front left, front right, rear left, rear right."""

    x: float  # centre of mass
    y: float
    z: float
    qw: float
    qx: float
    qy: float
    qz: float
    lift_fl: float  # m that each hub is above its resting place on the body
    lift_fr: float
    lift_rl: float
    lift_rr: float
    front_turn: float  # rad rolled, never wrapped, so that it blends
    rear_turn: float
    left_angle: float  # rad of each front wheel, with any help
    right_angle: float
    vx: float
    vy: float
    vz: float
    speed: float  # m/s, negative in reverse
    slip: float  # rad that the travel points left of the nose
    altitude: float  # m that it would fall to the ground; 0 unless flying
    steer: float  # rad: the driver's smoothed angle. This and all below are not blended.
    slide: float  # for `steering.advance`
    rpm: float
    gear: float  # from 1; -1 is reverse
    throttle: float  # what reaches the engine and the brakes: in reverse the pedals swap
    brake: float
    handbrake: float
    skid_fl: float  # 0..1
    skid_fr: float
    skid_rl: float
    skid_rr: float
    left_surface: float  # index into tyres.SURFACES
    right_surface: float
    grounded: float
    teleports: float  # events are running counts, so a skipped snapshot loses none
    shifts: float
    impacts: float  # crashes, each of which may be several blows
    impact_speed: float  # m/s lost in the latest crash
    present: float  # 0 in an empty slot, where the rest is as the last car left it

    def hit_since(self, before: "CarState", speed: float) -> bool:
        """Whether a crash has reached `speed` since then. One may begin as a touch, and grow over several frames."""
        already = before.impact_speed if self.impacts == before.impacts else 0.0
        return self.impacts >= before.impacts and already < speed <= self.impact_speed


NO_CAR = CarState._make([0.0] * len(CarState._fields))._replace(qw=1.0)


class Impact(NamedTuple):
    """A blow to a car, in world coordinates. When two cars meet, each has one.

    It is noticed when the car is next updated, which may be three ticks after it fell.
    """

    slot: int
    point: tuple[float, float, float]
    normal: tuple[float, float, float]  # of unit length, pointing into the car
    impulse: float  # N s: the car's whole change of momentum, friction included
    local_point: tuple[float, float, float]  # `point` in the car's own frame, which stays true as the car moves on


class BodyState(NamedTuple):
    x: float
    y: float
    z: float
    qw: float
    qx: float
    qy: float
    qz: float


class WalkerState(NamedTuple):
    x: float = 0.0  # of the feet
    y: float = 0.0
    z: float = 0.0
    vx: float = 0.0
    vy: float = 0.0
    vz: float = 0.0
    on_foot: float = 0.0
    teleports: float = 0.0
    car: float = 0.0  # the slot of the one that the driver got out of

    def left(self, car: int) -> bool:
        """Whether that car's driver is on foot."""
        return bool(self.on_foot) and self.car == car


def state_fields(scene: Scene) -> list[tuple[str, Any, tuple[int, ...]]]:
    """For `np.dtype`. Each moving thing is there twice: previous, then current."""
    return [
        ("tick", np.int64, ()),
        ("apart", np.int64, ()),  # ticks between the two
        ("cars", np.float64, (2, len(scene.cars), len(CarState._fields))),
        ("walker", np.float64, (2, 1 if scene.has_walker else 0, len(WalkerState._fields))),
        ("bodies", np.float64, (2, len(scene.bodies), len(BodyState._fields))),
        ("impact_count", np.int64, ()),  # so far
        ("impacts", np.float64, (KEPT_IMPACTS, IMPACT_COLUMNS)),  # a ring, each row of which is an Impact laid flat
        ("prop_moves", np.int64, ()),  # it rises whenever `props` changes
        ("props", np.float32, (2, snapshot_rows(scene.props), 4, 4)),  # Panda3D matrices
    ]


def blend_share(now: float, scheduled: float) -> float:
    """0 draws the tick before the current one, and 1 the current. The picture runs one tick behind the clock."""
    return min(max((now - scheduled) / DT, 0.0), MAX_BLEND)


def blend_cars(state: NDArray[Any], share: float) -> list[CarState]:
    """The quaternions come out slightly off unit length."""
    pair = _with_matching_quaternions(state["cars"])
    rows = _blend(
        pair, _share_of_pair(state, share), CarState._fields.index("steer"), CarState._fields.index("teleports")
    )
    return [CarState._make(row) for row in rows]


def blend_walker(state: NDArray[Any], share: float) -> WalkerState:
    if not state["walker"].size:
        return WalkerState()
    fields = WalkerState._fields
    share = _share_of_pair(state, share)
    return WalkerState._make(_blend(state["walker"], share, fields.index("on_foot"), fields.index("teleports"))[0])


def blend_props(state: NDArray[Any], share: float) -> NDArray[np.float32]:
    """Matrices a tick apart differ so little that blending them directly keeps their shape."""
    previous, current = state["props"]
    return np.asarray(previous + (current - previous) * np.float32(_share_of_pair(state, share)))


def blend_bodies(state: NDArray[Any], share: float) -> list[BodyState]:
    """In the order of `Scene.bodies`. The quaternions come out slightly off unit length."""
    previous, current = _with_matching_quaternions(state["bodies"])
    rows = previous + (current - previous) * _share_of_pair(state, share)
    return [BodyState._make(row) for row in rows.tolist()]


def impacts_since(state: NDArray[Any], seen: int) -> list[Impact]:
    """The oldest first, and no more than KEPT_IMPACTS. `seen` is `state["impact_count"]` from the last frame."""
    count = int(state["impact_count"])
    rows = [
        state["impacts"][number % KEPT_IMPACTS].tolist() for number in range(max(seen, count - KEPT_IMPACTS), count)
    ]
    return [Impact(int(row[0]), tuple(row[1:4]), tuple(row[4:7]), row[7], tuple(row[8:])) for row in rows]


def _with_matching_quaternions(pair: NDArray[np.float64]) -> NDArray[np.float64]:
    """A copy that can be blended. q and -q are one rotation, and Bullet gives either. Rows begin as BodyState does."""
    pair = pair.copy()
    previous, current = pair[:, :, 3:7]
    previous[(previous * current).sum(axis=1) < 0.0] *= -1.0
    return pair


def _share_of_pair(state: NDArray[Any], share: float) -> float:
    """The previous and the current state may be several ticks apart, and `share` is of the last tick alone."""
    return 1.0 + (share - 1.0) / max(1, int(state["apart"]))


def _blend(pair: NDArray[np.float64], share: float, blended: int, teleports: int) -> list[list[float]]:
    """Only the first `blended` columns are blended, and none in a row whose `teleports` column has changed."""
    previous, current = pair
    continuous = previous[:, teleports] == current[:, teleports]
    rows = current.copy()
    rows[:, :blended] += (current - previous)[:, :blended] * (continuous * (share - 1.0))[:, None]
    return list(rows.tolist())
