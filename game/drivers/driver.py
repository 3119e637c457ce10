"""The one way in which anything drives a car: a person, a rival, a script, a replay or a test."""

from collections.abc import Callable
from math import inf
from typing import Protocol

import numpy as np

from input.controls import NEUTRAL, Controls
from models.geometry.mesh import Array
from physics.saving import Saveable, Saved
from physics.settings import DT

from .view import RacerView


class Driver(Protocol):
    """A subclass need only write `controls`. What it inherits suits a driver with no memory."""

    def controls(self, tick: int) -> Controls:
        """Called before every tick. `tick` counts from the start, so it is negative in the countdown."""

    def think(self, dt: float) -> None:
        """Called 30 times a second from the start, just after the car has been located. Slow work belongs here."""
        return

    def save(self) -> Saved:
        """All that it remembers, as plain data."""
        return ()

    def restore(self, saved: Saved) -> None:
        return


MakeDriver = Callable[[RacerView], Driver]
"""For a caller that wants a driver in a race that has not been built yet."""


class ThinkingDriver(Saveable, Driver):
    """It sets `_controls` in `think`, and holds them until it next thinks. List "_plain_controls" in its `VALUES`."""

    _controls: Controls

    def controls(self, tick: int) -> Controls:
        return self._controls

    @property
    def _plain_controls(self) -> Saved:
        return tuple(self._controls)

    @_plain_controls.setter
    def _plain_controls(self, values: Saved) -> None:
        self._controls = Controls._make(values)


class HeldControls(Driver):
    """A person: whatever they are pressing, until they press something else."""

    def __init__(self, held: Controls = NEUTRAL) -> None:
        self.held = held

    def controls(self, tick: int) -> Controls:
        return self.held


class Scripted(Driver):
    """A function of the seconds since the start."""

    def __init__(self, script: Callable[[float], Controls]) -> None:
        self._script = script

    def controls(self, tick: int) -> Controls:
        return self._script(tick * DT)


class Timeline(Driver):
    """Rows of controls, each of which holds from its tick until the next row's. Of rows that share one, the last does.

    There may be millions, so `row_at` makes each only when it is reached, and `before` holds until the first.
    """

    def __init__(self, ticks: Array, row_at: Callable[[int], Controls], before: Controls = NEUTRAL) -> None:
        self._ticks = ticks
        self._row_at = row_at
        self._before = self._current = before
        self._current_from = self._current_until = -inf

    def controls(self, tick: int) -> Controls:
        if not self._current_from <= tick < self._current_until:
            begun = int(np.searchsorted(self._ticks, tick, side="right"))
            self._current = self._row_at(begun - 1) if begun else self._before
            self._current_from = tick
            self._current_until = int(self._ticks[begun]) if begun < len(self._ticks) else inf
        return self._current
