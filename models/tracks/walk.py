"""Lays out a road as a driver would describe it: so far straight on, then so many degrees left."""

from cmath import rect
from math import ceil, radians, tan
from typing import Any, Self

import numpy as np

from .schema import ControlPoint, StuntName
from .stunts import stunt_shape

ARC_MARGIN = 1.0  # m of straight at each end of an arc, so that rounding cannot make two arcs overlap
TRAIL_STEP = 10.0  # m
STUNT_MARGIN = 12.0  # m at each end of a stunt, where a corner has yet to straighten out


class Walk:
    """A turtle that leaves control points behind it. It starts at the origin, heading along +X.

    The keyword settings that its methods take are those of a ControlPoint.
    """

    max_vertex_angle = 100.0  # degrees; a longer corner is made of several points

    def __init__(self, width: float, z: float = 0.0, **held: Any) -> None:
        self.points: list[ControlPoint] = []
        self.trail: list[tuple[float, float, float]] = []
        """Where it has been, about every TRAIL_STEP."""
        self.metres = 0.0
        self.z = z
        self.heading = 0.0  # degrees, left positive
        self._place = 0j  # x + iy
        self._grade = 0.0
        self._width = width
        self._held = held
        self.mark()

    def copy(self) -> Self:
        other = object.__new__(type(self))
        other.__dict__ = self.__dict__ | {"points": self.points.copy(), "trail": self.trail.copy()}
        return other

    def climbing(self, percent: float) -> Self:
        """Sets the slope from here on."""
        self._grade = percent / 100.0
        return self

    def holding(self, **settings: Any) -> Self:
        """Gives these settings to every point from here on, until they are set to None."""
        self._held = {name: value for name, value in (self._held | settings).items() if value is not None}
        return self

    def mark(self, **settings: Any) -> Self:
        """Leaves a control point here."""
        # Adding 0.0 turns -0.0 into 0.0.
        x, y, z = (round(value, 1) + 0.0 for value in (self._place.real, self._place.imag, self.z))
        self.points.append(ControlPoint(x=x, y=y, z=z, **self._held | settings))
        return self

    def straight(self, metres: float) -> Self:
        step = self._direction(self.heading)
        for along in range(0, ceil(metres), round(TRAIL_STEP)):
            at = self._place + step * along
            self.trail.append((at.real, at.imag, self.z + self._grade * along))
        self._place += step * metres
        self.z += self._grade * metres
        self.metres += metres
        return self

    def corner(self, degrees: float, radius: float, **settings: Any) -> Self:
        pieces = ceil(abs(degrees) / self.max_vertex_angle)
        setback = radius * self._half_tangent(abs(degrees), pieces) + ARC_MARGIN
        grade = self._grade
        # The road takes the arc, which is shorter than these straights, so they climb less to keep its slope right.
        self._grade *= radians(abs(degrees)) * radius / (2.0 * pieces * setback)
        for _ in range(pieces):
            self.straight(setback).mark(radius=round(radius), **settings)
            self.heading += degrees / pieces
            self.straight(setback)
        self._grade = grade
        return self

    def stunt(self, name: StuntName, size: float | None = None, turn: str = "left", drop: float = 0.0) -> Self:
        """The stunt is level, except that its landing goes down by `drop` m."""
        before, after = np.abs(stunt_shape(name, size, 1.0, self._width).points[[0, -1], 1]).round() + STUNT_MARGIN
        grade = self._grade
        self._grade = 0.0
        self.straight(STUNT_MARGIN).mark().straight(before - STUNT_MARGIN).mark(stunt=name, size=size, turn=turn)
        if drop:
            # The descent starts well past the lip. Otherwise the smoothing of heights would round the lip off.
            after = 0.5 * after
            self.straight(after).mark()
            self._grade = -drop / after
        self.straight(after - STUNT_MARGIN).mark().straight(STUNT_MARGIN)
        self._grade = grade
        return self

    def keeps_clear(self, since: int, clearance: float) -> bool:
        """Whether its trail from the index `since` stays `clearance` m from wherever it was well before."""
        trail = np.array(self.trail)
        recent = round(2.2 * clearance / TRAIL_STEP) + 3  # points just behind, which are near on any road
        for index in range(max(since, recent + 1), len(trail)):
            gaps = trail[: index - recent] - trail[index]
            if np.hypot(gaps[:, 0], gaps[:, 1]).min() < clearance:
                return False
        return True

    def _direction(self, degrees: float) -> complex:
        return rect(1.0, radians(degrees))

    def _half_tangent(self, degrees: float, pieces: int) -> float:
        """The tangent of half the angle that each of a corner's pieces turns by."""
        return tan(radians(degrees) / pieces / 2.0)
