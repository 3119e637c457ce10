"""Fills the exchange's state buffer, which holds the two latest states of everything that moves."""

from collections.abc import Iterable
from struct import Struct
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .exchange import raw_bytes
from .props import Props, SavedProps
from .snapshot import IMPACT_COLUMNS, KEPT_IMPACTS, CarState, Impact, WalkerState

# After more ticks than this with no `write`, a prop may have moved and fallen asleep again unseen.
MAX_WRITE_GAP = 24

# `struct` turns floats into memory several times faster than numpy does.
_CAR = Struct(f"{len(CarState._fields)}d")
_WALKER = Struct(f"{len(WalkerState._fields)}d")


class PackedStates(NamedTuple):
    """One moment, as the fields of the same names hold it."""

    cars: bytes
    walker: bytes
    bodies: bytes

    def car_states(self) -> list[CarState]:
        return [CarState._make(values) for values in _CAR.iter_unpack(self.cars)]


def pack_states(cars: Iterable[tuple[float, ...]], walker: WalkerState | None, bodies: list[float]) -> PackedStates:
    return PackedStates(
        b"".join([_CAR.pack(*values) for values in cars]),
        _WALKER.pack(*walker) if walker else b"",
        np.array(bodies).tobytes() if bodies else b"",
    )


class Publisher:
    def __init__(self, props: Props | None, first: PackedStates) -> None:
        self._props = props
        self._impact_count = 0
        self._impacts = np.zeros((KEPT_IMPACTS, IMPACT_COLUMNS))
        self.continue_from(first, 0)

    def continue_from(self, states: PackedStates, tick: int) -> None:
        """The next `write` has these as the previous states."""
        self._previous = states
        self._previous_tick = tick

    def add_impacts(self, impacts: Iterable[Impact]) -> None:
        for slot, point, normal, impulse, local_point in impacts:
            self._impacts[self._impact_count % KEPT_IMPACTS] = slot, *point, *normal, impulse, *local_point
            self._impact_count += 1

    def write(self, state: NDArray[Any], current: PackedStates, tick: int) -> None:
        """Needs BULLET_LOCK."""
        apart = tick - self._previous_tick
        if self._props:
            self._props.write(state["props"], int(state["prop_moves"]), after_gap=apart > MAX_WRITE_GAP)
        self.write_pair(state, self._previous, current, tick, apart or 1)
        self.continue_from(current, tick)

    def write_saved_props(self, state: NDArray[Any], earlier: SavedProps, later: SavedProps) -> None:
        if self._props:
            state["props"] = self._props.matrices_between(earlier, later)
            self._props.moves += 1

    def write_pair(
        self, state: NDArray[Any], previous: PackedStates, current: PackedStates, tick: int, apart: int
    ) -> None:
        """All but the props' matrices."""
        for field, before, after in zip(PackedStates._fields, previous, current, strict=True):
            if after:
                raw_bytes(state[field])[:] = before + after
        state["tick"] = tick
        state["apart"] = apart
        if self._props:
            state["prop_moves"] = self._props.moves
        if int(state["impact_count"]) != self._impact_count:
            state["impact_count"] = self._impact_count
            state["impacts"] = self._impacts
