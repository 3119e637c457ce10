"""The layout of the state that the physics thread publishes, and how a frame blends it."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .settings import DT, Scene

MAX_BLEND = 6.0  # 1 is the current tick; past it, a late tick is covered by extrapolating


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

    def hit_since(self, before: "CarState", speed: float) -> bool:
        """Whether a crash has reached `speed` since then. One may begin as a touch, and grow over several frames."""
        already = before.impact_speed if self.impacts == before.impacts else 0.0
        return self.impacts >= before.impacts and already < speed <= self.impact_speed


class WalkerState(NamedTuple):
    x: float = 0.0  # of the feet
    y: float = 0.0
    z: float = 0.0
    vx: float = 0.0
    vy: float = 0.0
    vz: float = 0.0
    on_foot: float = 0.0
    teleports: float = 0.0
    car: float = 0.0  # the index of the one that it got out of

    def left(self, car: int) -> bool:
        """Whether that car's driver is on foot."""
        return bool(self.on_foot) and self.car == car


def state_fields(scene: Scene) -> list[tuple[str, Any, tuple[int, ...]]]:
    """For `np.dtype`. Each moving thing is there twice: previous, then current."""
    return [
        ("tick", np.int64, ()),
        ("apart", np.int64, ()),  # ticks between the two
        ("cars", np.float64, (2, len(scene.cars), len(CarState._fields))),
        ("walker", np.float64, (2, 1, len(WalkerState._fields))),
        ("prop_moves", np.int64, ()),  # it rises whenever `props` changes
        ("props", np.float32, (2, len(scene.props), 4, 4)),  # Panda3D matrices
    ]


def blend_share(now: float, scheduled: float) -> float:
    """0 draws the tick before the current one, and 1 the current. The picture runs one tick behind the clock."""
    return min(max((now - scheduled) / DT, 0.0), MAX_BLEND)


def blend_cars(state: NDArray[Any], share: float) -> list[CarState]:
    """The quaternions come out slightly off unit length."""
    pair = state["cars"].copy()
    previous, current = pair[:, :, CarState._fields.index("qw") :][:, :, :4]
    previous[(previous * current).sum(axis=1) < 0.0] *= -1.0  # q and -q are one rotation, and Bullet gives either
    rows = _blend(
        pair, _share_of_pair(state, share), CarState._fields.index("steer"), CarState._fields.index("teleports")
    )
    return [CarState._make(row) for row in rows]


def blend_walker(state: NDArray[Any], share: float) -> WalkerState:
    fields = WalkerState._fields
    share = _share_of_pair(state, share)
    return WalkerState._make(_blend(state["walker"], share, fields.index("on_foot"), fields.index("teleports"))[0])


def blend_props(state: NDArray[Any], share: float) -> NDArray[np.float32]:
    """Matrices a tick apart differ so little that blending them directly keeps their shape."""
    previous, current = state["props"]
    return np.asarray(previous + (current - previous) * np.float32(_share_of_pair(state, share)))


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
