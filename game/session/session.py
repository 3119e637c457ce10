"""What every kind of session offers to those who draw it and play its sound."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from game.race.config import RaceConfig
from game.race.entrant import Entrant
from game.race.racer import RacerState
from models.cars.damage import Damage
from models.geometry.mesh import Array
from physics.snapshot import CarState, WalkerState


class Snapshot(NamedTuple):
    """One moment, blended to the frame's own time."""

    time: float  # s since the start; negative in the countdown
    entrants: Sequence[Entrant | None]  # by slot, like `cars` and `racers`; None for an empty one
    cars: Sequence[CarState]
    racers: Sequence[RacerState]
    order: Sequence[int]  # the slots that hold a car, the leader's first
    walker: WalkerState = WalkerState()
    props: Array | None = None  # their matrices; None if none has moved since the last snapshot
    rewinding: bool = False
    rewinds: int = 0  # so far
    # These two are the very objects of the last snapshot, unless they have changed.
    damage: Sequence[Damage] = ()  # by slot
    debris: Array | None = None  # the parts that have come off, as `debris.pose_rows`


class Session(Protocol):
    """A source of snapshots. Always `close` it."""

    config: RaceConfig

    @property
    def pace(self) -> float:
        """Its seconds for each real one: 0 while time stands still."""

    def poll(self, dt: float) -> Snapshot | None:
        """Call once a frame. None until there is something to show."""

    def close(self) -> None: ...
