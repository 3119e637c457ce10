"""Tells the shaders about the light: the theme's, and that of the cars' lamps."""

from collections.abc import Mapping, Sequence
from heapq import nsmallest

import numpy as np
from panda3d.core import NodePath, PTA_float, PTA_LVecBase4f, Vec3, Vec4

from game.view.cameras.camera import Shot, rotation
from models.cars.damage import HEADLAMPS, TAIL_LAMPS, UNDAMAGED, Damage
from models.geometry.mesh import Array, rgb
from models.scenery.themes import Theme
from physics.settings import VehicleSettings
from physics.snapshot import CarState

from .finishes import finish_tables

MAX_HEADLIGHT_CARS = 6
UNUSED_BEAM_HEIGHT = -1e5  # m; so far under the world that the beam lights nothing
# The shaders' clock wraps round, since after many hours a 32-bit float could not tell one frame from the next.
CLOCK_PERIOD = 3600.0  # s
NO_FADE_IN = (0.0, 0.001)  # the `fade_in` of a decal that shows at any distance; smoothstep's edges must differ


def uniform_array(rows: Array) -> PTA_LVecBase4f:
    """An array of vec4 for a shader input. Shaders see any later change to it, with no change to the scene graph."""
    table = PTA_LVecBase4f.empty_array(len(rows))
    for index, row in enumerate(rows.tolist()):
        table[index] = Vec4(*row)
    return table


def haze_of(theme: Theme, extra_visibility: float = 0.0) -> Vec4:
    """The shaders' `haze` input. `extra_visibility` is in m."""
    return Vec4(Vec3(*rgb(theme.haze)[:3]), 1.0 / (theme.visibility + extra_visibility))


def ground_light(theme: Theme) -> Array:
    """The colour of the light that falls on level ground."""
    return np.asarray(theme.skylight + np.array(theme.sunlight) * theme.to_sun[2])


class Lighting:
    def __init__(self, root: NodePath, theme: Theme) -> None:
        finishes, patterns, specials = map(uniform_array, finish_tables(theme))
        self._clock = PTA_float.empty_array(1)
        self._beams = uniform_array(np.zeros((2 * MAX_HEADLIGHT_CARS, 4)))
        self._lamps = uniform_array(np.ones((MAX_HEADLIGHT_CARS, 4)))
        self._broken = [0] * MAX_HEADLIGHT_CARS  # the `Damage.broken` that each row of `_lamps` is for
        root.set_shader_inputs(
            to_sun=Vec3(*theme.to_sun),
            sunlight=Vec3(*theme.sunlight),
            skylight=Vec3(*theme.skylight),
            bounce=Vec3(*(0.3 * rgb(theme.land[0])[:3] + 0.08) * ground_light(theme)),
            zenith=Vec3(*rgb(theme.sky)[:3]),
            high_cloud=Vec4(Vec3(*rgb(theme.cloud)[:3]), 1.0 if theme.raining else 0.0),
            haze=haze_of(theme),
            grade=Vec4(*theme.shadow_tint, theme.saturation),
            finishes=finishes,
            patterns=patterns,
            specials=specials,
            beams=self._beams,
            lamps=self._lamps,
            clock=self._clock,
            fade_in=NO_FADE_IN,
        )

    @property
    def clock(self) -> float:
        return float(self._clock[0])

    def advance(self, dt: float) -> None:
        self._clock[0] = (self._clock[0] + dt) % CLOCK_PERIOD

    def aim_headlights(
        self,
        count: int,
        cars: Sequence[CarState],
        car_settings: Mapping[int, VehicleSettings],
        shots: Sequence[Shot],
        damage: Sequence[Damage] = (),
    ) -> None:
        """Lights the world with the lamps of the `count` cars that are nearest to what the cameras look at.

        `car_settings` has only the slots in use.
        """
        spots = [shot.subject or shot.position for shot in shots]

        def squared_distance(index: int) -> float:
            car = cars[index]
            return float(min((car.x - x) ** 2 + (car.y - y) ** 2 for x, y, _ in spots))

        for beam in range(len(car_settings), count):
            self._beams[2 * beam] = Vec4(0.0, 0.0, UNUSED_BEAM_HEIGHT, 0.0)
            self._beams[2 * beam + 1] = Vec4.zero()
        for beam, index in enumerate(nsmallest(count, car_settings, squared_distance)):
            car = cars[index]
            length = car_settings[index].size[1]
            forward = rotation(car).get_forward()
            nose = Vec3(car.x, car.y, car.z + 0.2) + forward * (car_settings[index].body_centre + 0.5 * length)
            self._beams[2 * beam] = Vec4(nose, car.brake)
            self._beams[2 * beam + 1] = Vec4(forward, length)
            hurt = damage[index] if damage else UNDAMAGED
            if hurt.broken != self._broken[beam]:
                self._broken[beam] = hurt.broken
                self._lamps[beam] = Vec4(hurt.share_whole(HEADLAMPS), hurt.share_whole(TAIL_LAMPS), 0.0, 0.0)
