"""The editor's eye, and the way between the world and the screen."""

from dataclasses import dataclass, replace
from functools import cached_property
from math import cos, pi, sin
from typing import Self

import numpy as np
from panda3d.core import Vec3

from game.view.cameras.camera import Shot
from game.view.rendering.viewports import LONG_LENS, half_height
from models.geometry.mesh import Array, Point
from models.tracks.schema import MAX_COORDINATE

OVERHEAD_PITCH, SLANTED_PITCH, MIN_PITCH = 0.5 * pi, 0.85, 0.12  # rad below level
MIN_DISTANCE, MAX_DISTANCE = 25.0, 45_000.0  # m
BEHIND_CAMERA = -1e6  # where on the screen a thing behind the eye is said to be

ScreenPoint = tuple[float, float]


@dataclass(frozen=True)
class OrbitCamera:
    focus: Point = (0.0, 0.0, 0.0)
    distance: float = 1000.0
    heading: float = 0.0  # rad left of +Y
    pitch: float = OVERHEAD_PITCH
    screen: ScreenPoint = (1280.0, 720.0)
    shift: float = 0.0  # share of the screen's width that the focus is right of its middle

    @cached_property
    def axes(self) -> Array:
        """Right, forward and up."""
        level, across = (
            np.array([-sin(self.heading), cos(self.heading), 0.0]),
            (cos(self.heading), sin(self.heading), 0),
        )
        up = np.array([0.0, 0.0, 1.0])
        return np.array(
            [across, level * cos(self.pitch) - up * sin(self.pitch), level * sin(self.pitch) + up * cos(self.pitch)]
        )

    @cached_property
    def position(self) -> Array:
        return np.asarray(self.focus - self.axes[1] * self.distance)

    @property
    def shot(self) -> Shot:
        return Shot(Vec3(*self.position), Vec3(*self.axes[1]), Vec3(*self.axes[2]), lens=LONG_LENS)

    @property
    def metres_a_unit(self) -> float:
        """At the focus."""
        return self.distance / self._focal_length

    @cached_property
    def _focal_length(self) -> float:
        return 0.5 * self.screen[1] / half_height(LONG_LENS, self.screen[0] / self.screen[1])

    @cached_property
    def _middle(self) -> Array:
        return np.multiply(self.screen, (0.5 + self.shift, 0.5))

    def project(self, places: Array) -> Array:
        seen = (places - self.position) @ self.axes.T
        spots = self._middle + seen[..., ::2] * (1, -1) * self._focal_length / np.maximum(seen[..., 1:2], 1.0)
        return np.where(seen[..., 1:2] > 1.0, spots, BEHIND_CAMERA)

    def ground(self, spot: ScreenPoint, z: float) -> Array:
        """What is under that spot, at that height. Towards the horizon it goes only so far."""
        right, down = (np.array(spot) - self._middle) / self._focal_length
        ray = np.array([right, 1.0, -down]) @ self.axes
        reach = min(abs(self.position[2] - z) / max(-ray[2], 1e-6), 6.0 * self.distance)
        return np.append((self.position + ray * reach)[:2], z)

    def panned(self, metres: Array) -> Self:
        x, y, z = np.clip(self.focus + metres, -MAX_COORDINATE, MAX_COORDINATE).tolist()
        return replace(self, focus=(x, y, z))

    def panned_on_screen(self, right: float, up: float) -> Self:
        """By units of the screen."""
        across = self.axes[0]
        return self.panned((across * right + np.array([-across[1], across[0], 0.0]) * up) * self.metres_a_unit)

    def orbited(self, left: float, down: float) -> Self:
        return replace(self, heading=self.heading + left, pitch=max(MIN_PITCH, min(OVERHEAD_PITCH, self.pitch + down)))

    def zoomed(self, times: float, spot: ScreenPoint) -> Self:
        """What is under `spot` stays there."""
        near = replace(self, distance=max(MIN_DISTANCE, min(MAX_DISTANCE, self.distance / times)))
        return near.panned(self.ground(spot, self.focus[2]) - near.ground(spot, self.focus[2]))

    def with_pitch_toggled(self) -> Self:
        """Between the view from above and a slanted one."""
        return replace(self, pitch=SLANTED_PITCH if self.pitch == OVERHEAD_PITCH else OVERHEAD_PITCH)

    def framing(self, places: Array, room: ScreenPoint) -> Self:
        """All of them, within that much of the screen."""
        if len(places) < 2:
            return replace(self, focus=(0.0, 0.0, 0.0), distance=OrbitCamera.distance)
        x, y, z = (0.5 * (places.min(axis=0) + places.max(axis=0))).tolist()
        seen = (places - (x, y, z)) @ self.axes.T
        needed = (2.0 * np.abs(seen[:, ::2]) / room).max(axis=1) * self._focal_length - seen[:, 1]
        return replace(self, focus=(x, y, z), distance=max(8 * MIN_DISTANCE, min(MAX_DISTANCE, float(needed.max()))))
