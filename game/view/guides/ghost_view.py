"""Draws the ghost of a lap."""

from math import hypot

from game.view.rendering.layers import CASTS_SHADOW, Layer, make_transparent, place_in
from game.view.rendering.shaders import use_program
from game.view.scene_view import SceneView
from models.cars.spec import Car
from physics.snapshot import CarState

PAINT = "#9fe4ff"
OPACITY = 0.6
# The ghost fades as it nears the player, so that it does not fill the view.
FADE_DISTANCE = 7.0  # m


class GhostView:
    def __init__(self, scene: SceneView, car: Car) -> None:
        self._car = scene.add_car(car, PAINT)
        self._car.shadow.hide()
        make_transparent(self._car.root)
        self._car.root.hide(CASTS_SHADOW)
        use_program(self._car.root, "surface MOVING GHOST")
        place_in(self._car.root, Layer.GHOST)
        scene.apply_shaders()

    def update(self, ghost: CarState, player: CarState) -> None:
        self._car.root.show()
        self._car.update(ghost)
        self._car.root.set_alpha_scale(
            OPACITY * min(1.0, hypot(ghost.x - player.x, ghost.y - player.y) / FADE_DISTANCE)
        )

    def hide(self) -> None:
        self._car.root.hide()
