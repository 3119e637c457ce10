"""Lays out a road as a driver would describe it: so far straight on, then so many degrees left."""

from cmath import rect
from math import ceil, radians, tan
from typing import Any, Self

import numpy as np

from .schema import ControlPoint, StuntName
from .stunts import stunt_shape

SHARPEST_VERTEX = 100.0  # degrees; a longer corner is made of several
SPARE = 1.0  # m between arcs, so that rounding cannot make them overlap
TRAIL_STEP = 10.0  # m
STUNT_SPARE = 12.0  # m at each end of a stunt, where a corner has yet to straighten out


class Walk:
    """It starts at the origin, heading along +X. Settings are those of a ControlPoint."""

    def __init__(self, width: float, z: float = 0.0, **held: Any) -> None:
        self.points: list[ControlPoint] = []
        self.trail: list[tuple[float, float, float]] = []
        """Where it has been, about every TRAIL_STEP."""
        self.metres, self.z, self.heading = 0.0, z, 0.0  # heading is in degrees, left positive
        self._place, self._grade, self._width, self._held = 0j, 0.0, width, held
        self.mark()

    def copy(self) -> Self:
        other = object.__new__(type(self))
        other.__dict__ = self.__dict__ | {"points": self.points.copy(), "trail": self.trail.copy()}
        return other

    def climbing(self, percent: float) -> Self:
        """From the last point on."""
        self._grade = percent / 100.0
        return self

    def holding(self, **settings: Any) -> Self:
        """For every point from here on, or until they are set to None."""
        self._held = {name: value for name, value in (self._held | settings).items() if value is not None}
        return self

    def mark(self, **settings: Any) -> Self:
        x, y, z = (round(value, 1) + 0.0 for value in (self._place.real, self._place.imag, self.z))
        self.points.append(ControlPoint(x=x, y=y, z=z, **self._held | settings))
        return self

    def straight(self, metres: float) -> Self:
        step = rect(1.0, radians(self.heading))
        for along in range(0, ceil(metres), round(TRAIL_STEP)):
            at = self._place + step * along
            self.trail.append((at.real, at.imag, self.z + self._grade * along))
        self._place, self.z, self.metres = (
            self._place + step * metres,
            self.z + self._grade * metres,
            self.metres + metres,
        )
        return self

    def corner(self, degrees: float, radius: float, **settings: Any) -> Self:
        pieces = ceil(abs(degrees) / SHARPEST_VERTEX)
        setback = radius * tan(radians(abs(degrees)) / pieces / 2.0) + SPARE
        grade = self._grade
        self._grade *= radians(abs(degrees)) * radius / (2.0 * pieces * setback)  # the arc is the shorter way
        for _ in range(pieces):
            self.straight(setback).mark(radius=round(radius), **settings)
            self.heading += degrees / pieces
            self.straight(setback)
        self._grade = grade
        return self

    def stunt(self, name: StuntName, size: float | None = None, turn: str = "left", drop: float = 0.0) -> Self:
        """On the level, but for a landing that goes down `drop` m."""
        before, after = np.abs(stunt_shape(name, size, 1.0, self._width).points[[0, -1], 1]).round() + STUNT_SPARE
        grade, self._grade = self._grade, 0.0
        self.straight(STUNT_SPARE).mark().straight(before - STUNT_SPARE).mark(stunt=name, size=size, turn=turn)
        if drop:  # well past the lip, or the road would round it off
            self.straight(0.5 * after).mark()
            self._grade, after = -drop / (0.5 * after), 0.5 * after
        self.straight(after - STUNT_SPARE).mark().straight(STUNT_SPARE)
        self._grade = grade
        return self

    def keeps_clear(self, since: int, apart: float) -> bool:
        """Whether its trail from that index stays `apart` m from wherever it was well before."""
        trail, recent = np.array(self.trail), round(2.2 * apart / TRAIL_STEP) + 3
        for index in range(max(since, recent + 1), len(trail)):
            gaps = trail[: index - recent] - trail[index]
            if np.hypot(gaps[:, 0], gaps[:, 1]).min() < apart:
                return False
        return True
