"""Rain and, at speed, specks in the air. They stretch into streaks as they pass the camera, for a sense of speed."""

import numpy as np
from panda3d.core import BitMask32, NodePath, Vec3, Vec4

from game.view.cameras.camera import Shot
from game.view.rendering.geometry import make_node
from game.view.rendering.layers import EVERY_CAMERA, Layer, add_layer
from game.view.rendering.lighting import ground_light, uniform_array
from models.scenery.themes import Theme

STREAK = np.dtype([("vertex", "f4", 3), ("corner", "f4", 2)])
MAX_DROPS = 2600
MAX_SPECKS = 260
RAIN_VELOCITY = (1.5, 0.8, -12.0)  # m/s
SPECK_VELOCITY = (0.4, 0.2, -0.1)  # m/s
# The streaks fill a box round the camera, which repeats in every direction.
RAIN_BOX_SIZE = 24.0  # m
SPECK_BOX_SIZE = 26.0  # m


class Streaks:
    """For one camera."""

    def __init__(self, parent: NodePath, camera: BitMask32, theme: Theme, amount: float) -> None:
        self._raining = theme.raining
        count = round(MAX_DROPS * amount if theme.raining else MAX_SPECKS * amount**0.5)
        vertices = np.zeros((count, 3), STREAK)
        vertices["vertex"] = np.random.default_rng(0).random((count, 1, 3))
        vertices["corner"] = [(-1, 0), (1, 0), (0, 1)]
        self._layer = add_layer(parent, Layer.PARTICLES, "streaks")
        self._layer.attach_new_node(make_node(vertices, changing=True)).set_two_sided(True)
        self._layer.hide(EVERY_CAMERA & ~camera)
        self._camera = camera
        self._velocity = uniform_array(np.zeros((1, 4)))
        tint = Vec4(Vec3(*np.minimum(0.35 + ground_light(theme), 1.0)), 0.42)
        fall = (*RAIN_VELOCITY, RAIN_BOX_SIZE) if theme.raining else (*SPECK_VELOCITY, SPECK_BOX_SIZE)
        self._layer.set_shader_inputs(tint=tint, fall=fall, camera_motion=self._velocity)

    def update(self, shot: Shot, sheltered: bool) -> None:
        rain = 0.0 if sheltered else 1.0
        strength = rain if self._raining else shot.blur
        self._velocity[0] = Vec4(shot.velocity or Vec3.zero(), strength)
        (self._layer.show if strength else self._layer.hide)(self._camera)
