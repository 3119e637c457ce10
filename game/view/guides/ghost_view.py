"""Draws the ghost of a lap."""

from math import hypot

from game.view.rendering.layers import CASTS_SHADOW, Layer, place_in, see_through
from game.view.rendering.shaders import use_program
from game.view.scene_view import SceneView
from models.cars.spec import Car
from physics.snapshot import CarState

PAINT, OPACITY = "#9fe4ff", 0.6
FADES_WITHIN = 7.0  # m of the player, or it would fill the view


class GhostView:
    def __init__(self, show: SceneView, car: Car) -> None:
        self._car = show.add_car(car, PAINT)
        self._car.shadow.hide()
        see_through(self._car.root)
        self._car.root.hide(CASTS_SHADOW)
        use_program(self._car.root, "surface MOVING GHOST")
        place_in(self._car.root, Layer.GHOST)
        show.reshade()

    def update(self, ghost: CarState, player: CarState) -> None:
        self._car.root.show()
        self._car.update(ghost)
        self._car.root.set_alpha_scale(OPACITY * min(1.0, hypot(ghost.x - player.x, ghost.y - player.y) / FADES_WITHIN))

    def hide(self) -> None:
        self._car.root.hide()
