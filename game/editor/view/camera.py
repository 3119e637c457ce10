"""The editor's camera, and conversion between the world and the screen. The screen is measured in canvas units."""

from dataclasses import dataclass, replace
from functools import cached_property
from math import cos, pi, sin
from typing import Self

import numpy as np
from panda3d.core import Vec3

from game.view.cameras.camera import Shot
from game.view.rendering.viewports import TELEPHOTO_ANGLE, half_height
from models.geometry.mesh import Array, Point, mix
from models.tracks.schema import MAX_COORDINATE

OVERHEAD_PITCH = 0.5 * pi  # rad below level
SLANTED_PITCH = 0.85  # rad below level
MIN_PITCH = 0.12  # rad below level
MIN_DISTANCE = 25.0  # m
MAX_DISTANCE = 45_000.0  # m
MIN_FRAMING_DISTANCE = 200.0  # m
MAX_GROUND_REACH = 6.0  # times the camera's distance from its focus
# `project` gives this for both coordinates of a place that is behind the camera.
BEHIND_CAMERA = -1e6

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
        """The right, forward and up vectors, one a row."""
        ahead = np.array([-sin(self.heading), cos(self.heading), 0.0])
        vertical = np.array([0.0, 0.0, 1.0])
        right = (cos(self.heading), sin(self.heading), 0)
        forward = ahead * cos(self.pitch) - vertical * sin(self.pitch)
        up = ahead * sin(self.pitch) + vertical * cos(self.pitch)
        return np.array([right, forward, up])

    @cached_property
    def position(self) -> Array:
        return np.asarray(self.focus - self.axes[1] * self.distance)

    @property
    def shot(self) -> Shot:
        return Shot(Vec3(*self.position), Vec3(*self.axes[1]), Vec3(*self.axes[2]), lens=TELEPHOTO_ANGLE)

    @property
    def metres_per_unit(self) -> float:
        """The metres that one canvas unit spans at the focus."""
        return self.distance / self._focal_length

    @cached_property
    def _focal_length(self) -> float:
        return 0.5 * self.screen[1] / half_height(TELEPHOTO_ANGLE, self.screen[0] / self.screen[1])

    @cached_property
    def _middle(self) -> Array:
        return np.multiply(self.screen, (0.5 + self.shift, 0.5))

    def project(self, places: Array) -> Array:
        local = (places - self.position) @ self.axes.T
        right_and_up = local[..., ::2]
        depth = local[..., 1:2]
        spots = self._middle + right_and_up * (1, -1) * self._focal_length / np.maximum(depth, 1.0)
        return np.where(depth > 1.0, spots, BEHIND_CAMERA)

    def ground(self, spot: ScreenPoint, z: float) -> Array:
        """The place at height `z` that is drawn at `spot`. Towards the horizon, its distance is capped."""
        right, down = (np.array(spot) - self._middle) / self._focal_length
        ray = np.array([right, 1.0, -down]) @ self.axes
        reach = min(abs(self.position[2] - z) / max(-ray[2], 1e-6), MAX_GROUND_REACH * self.distance)
        return np.append((self.position + ray * reach)[:2], z)

    def panned(self, metres: Array) -> Self:
        x, y, z = np.clip(self.focus + metres, -MAX_COORDINATE, MAX_COORDINATE).tolist()
        return replace(self, focus=(x, y, z))

    def panned_on_screen(self, right: float, up: float) -> Self:
        """Pans over the ground by distances in canvas units."""
        across = self.axes[0]
        return self.panned((across * right + np.array([-across[1], across[0], 0.0]) * up) * self.metres_per_unit)

    def orbited(self, left: float, down: float) -> Self:
        return replace(self, heading=self.heading + left, pitch=max(MIN_PITCH, min(OVERHEAD_PITCH, self.pitch + down)))

    def zoomed(self, times: float, spot: ScreenPoint) -> Self:
        """Zooms in by a factor, keeping the ground under `spot` in place."""
        near = replace(self, distance=max(MIN_DISTANCE, min(MAX_DISTANCE, self.distance / times)))
        return near.panned(self.ground(spot, self.focus[2]) - near.ground(spot, self.focus[2]))

    def with_pitch_toggled(self) -> Self:
        """Switches between the view from above and a slanted one."""
        return replace(self, pitch=SLANTED_PITCH if self.pitch == OVERHEAD_PITCH else OVERHEAD_PITCH)

    def towards(self, other: Self, share: float) -> Self:
        """Moves that share of the way to the other's focus, distance and pitch."""
        own, others = ((*each.focus, each.distance, each.pitch) for each in (self, other))
        x, y, z, distance, pitch = mix(own, others, share).tolist()
        return replace(self, focus=(x, y, z), distance=distance, pitch=pitch)

    def framing(self, places: Array, room: ScreenPoint) -> Self:
        """Centres on `places`, from far enough away that they fit in the width and height of `room`."""
        if len(places) < 2:
            return replace(self, focus=(0.0, 0.0, 0.0), distance=OrbitCamera.distance)
        x, y, z = (0.5 * (places.min(axis=0) + places.max(axis=0))).tolist()
        local = (places - (x, y, z)) @ self.axes.T
        needed = (2.0 * np.abs(local[:, ::2]) / room).max(axis=1) * self._focal_length - local[:, 1]
        distance = max(MIN_FRAMING_DISTANCE, min(MAX_DISTANCE, float(needed.max())))
        return replace(self, focus=(x, y, z), distance=distance)
