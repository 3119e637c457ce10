"""Tells the shaders about the light: the theme's, and that of the cars' lamps."""

from collections.abc import Sequence
from heapq import nsmallest

import numpy as np
from panda3d.core import NodePath, PTA_float, PTA_LVecBase4f, Vec3, Vec4

from game.view.cameras.camera import Shot, rotation
from models.geometry.mesh import Array, rgb
from models.scenery.themes import Theme
from physics.settings import VehicleSettings
from physics.snapshot import CarState

from .finishes import finish_tables

MOST_BEAMS = 6
CLOCK_WRAPS = 3600.0  # s; a shader's numbers cannot tell one frame from the next after many hours


def vectors(rows: Array) -> PTA_LVecBase4f:
    """Shaders see any later change to it, with no change to the scene graph."""
    table = PTA_LVecBase4f.empty_array(len(rows))
    for index, row in enumerate(rows.tolist()):
        table[index] = Vec4(*row)
    return table


def haze_of(theme: Theme, thinned_by: float = 0.0) -> Vec4:
    """`thinned_by` is m more that can be seen."""
    return Vec4(Vec3(*rgb(theme.haze)[:3]), 1.0 / (theme.visibility + thinned_by))


def on_level_ground(theme: Theme) -> Array:
    """The light there."""
    return np.asarray(theme.skylight + np.array(theme.sunlight) * theme.to_sun[2])


class Lighting:
    def __init__(self, root: NodePath, theme: Theme) -> None:
        finishes, patterns, specials = map(vectors, finish_tables(theme))
        self._clock, self._beams = PTA_float.empty_array(1), vectors(np.zeros((2 * MOST_BEAMS, 4)))
        root.set_shader_inputs(
            to_sun=Vec3(*theme.to_sun),
            sunlight=Vec3(*theme.sunlight),
            skylight=Vec3(*theme.skylight),
            bounce=Vec3(*(0.3 * rgb(theme.land[0])[:3] + 0.08) * on_level_ground(theme)),
            zenith=Vec3(*rgb(theme.sky)[:3]),
            high_cloud=Vec4(Vec3(*rgb(theme.cloud)[:3]), 1.0 if theme.raining else 0.0),
            haze=haze_of(theme),
            grade=Vec4(*theme.shadow_tint, theme.saturation),
            finishes=finishes,
            patterns=patterns,
            specials=specials,
            beams=self._beams,
            clock=self._clock,
            fade_in=(0.0, 0.001),
        )

    @property
    def clock(self) -> float:
        return float(self._clock[0])

    def advance(self, dt: float) -> None:
        self._clock[0] = (self._clock[0] + dt) % CLOCK_WRAPS

    def aim_beams(
        self, count: int, cars: Sequence[CarState], builds: Sequence[VehicleSettings], shots: Sequence[Shot]
    ) -> None:
        """Of the `count` cars that are nearest to what the cameras look at."""
        spots = [shot.subject or shot.position for shot in shots]

        def remoteness(index: int) -> float:
            car = cars[index]
            return float(min((car.x - x) ** 2 + (car.y - y) ** 2 for x, y, _ in spots))

        for slot, index in enumerate(nsmallest(count, range(len(cars)), remoteness)):
            car, length = cars[index], builds[index].size[1]
            forward = rotation(car).get_forward()
            nose = Vec3(car.x, car.y, car.z + 0.2) + forward * (builds[index].body_centre + 0.5 * length)
            self._beams[2 * slot], self._beams[2 * slot + 1] = Vec4(nose, car.brake), Vec4(forward, length)
