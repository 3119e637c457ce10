"""Draws the ghost of a lap."""

from math import hypot

from panda3d.core import TransparencyAttrib

from models.cars.spec import Car
from physics.snapshot import CarState

from .materials import CASTS_SHADOW, Layer, place_in, shader
from .scene_view import SceneView

PAINT, OPACITY = "#9fe4ff", 0.6
FADES_WITHIN = 7.0  # m of the player, or it would fill the view


class GhostView:
    def __init__(self, show: SceneView, car: Car) -> None:
        self._car = show.add_car(car, PAINT)
        self._car.shadow.hide()
        self._car.root.set_transparency(TransparencyAttrib.M_alpha)
        self._car.root.hide(CASTS_SHADOW)
        self._car.root.set_shader(shader("LIT GHOST"))
        place_in(self._car.root, Layer.GHOST)

    def update(self, ghost: CarState, player: CarState) -> None:
        self._car.root.show()
        self._car.update(ghost)
        self._car.root.set_alpha_scale(OPACITY * min(1.0, hypot(ghost.x - player.x, ghost.y - player.y) / FADES_WITHIN))

    def hide(self) -> None:
        self._car.root.hide()
