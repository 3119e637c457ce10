"""Rain and, at speed, specks in the air. They are drawn out as they pass the camera, which is how speed is seen."""

import numpy as np
from panda3d.core import BitMask32, NodePath, Vec3, Vec4

from game.view.cameras.camera import Shot
from game.view.rendering.geometry import make_node
from game.view.rendering.layers import EVERY_CAMERA, Layer, add_layer
from game.view.rendering.lighting import on_level_ground, vectors
from models.scenery.themes import Theme

STREAK = np.dtype([("vertex", "f4", 3), ("corner", "f4", 2)])
DROPS, SPECKS = 2600, 260  # at the full amount
RAINFALL, DRIFT = (1.5, 0.8, -12.0, 24.0), (0.4, 0.2, -0.1, 26.0)  # m/s, and m across the box that repeats


class Streaks:
    """For one camera."""

    def __init__(self, parent: NodePath, camera: BitMask32, theme: Theme, amount: float) -> None:
        self._raining = theme.raining
        count = round(DROPS * amount if theme.raining else SPECKS * amount**0.5)
        vertices = np.zeros((count, 3), STREAK)
        vertices["vertex"], vertices["corner"] = (
            np.random.default_rng(0).random((count, 1, 3)),
            [(-1, 0), (1, 0), (0, 1)],
        )
        self._layer = add_layer(parent, Layer.PARTICLES, "streaks")
        self._layer.attach_new_node(make_node(vertices, changing=True)).set_two_sided(True)
        self._layer.hide(EVERY_CAMERA & ~camera)
        self._camera, self._travel = camera, vectors(np.zeros((1, 4)))
        tint = Vec4(Vec3(*np.minimum(0.35 + on_level_ground(theme), 1.0)), 0.42)
        self._layer.set_shader_inputs(tint=tint, fall=RAINFALL if theme.raining else DRIFT, travel=self._travel)

    def update(self, shot: Shot, sheltered: bool) -> None:
        strength = float(not sheltered) if self._raining else shot.blur
        self._travel[0] = Vec4(shot.travel or Vec3.zero(), strength)
        (self._layer.show if strength else self._layer.hide)(self._camera)
