"""Draws the cars that others pass through so that they look it, and fades any that would block the view."""

from math import dist

from panda3d.core import Vec3

from game.session.session import Snapshot
from game.view.cars.car_view import CarView
from game.view.rendering.layers import Layer, add_layer
from game.view.scene_view import SceneView

OPACITY = 0.55
MIN_OPACITY = 0.03  # below which a car is not drawn
# A car fades as it nears the one that is followed, or the camera. Each pair is where it is gone, and where it is whole.
FOLLOWED_FADE = (1.0, 7.0)  # m
CAMERA_FADE = (6.0, 12.0)  # m
WARM_UP_SCALE = 1e-4


def _share(distance: float, gone: float, whole: float) -> float:
    return min(1.0, max(0.0, (distance - gone) / (whole - gone)))


class SeeThroughCars:
    def __init__(self, scene: SceneView) -> None:
        self._scene = scene
        self._layer = add_layer(scene.root, Layer.GHOST, "surface MOVING SEE_THROUGH")
        self._layer.set_depth_write(True)  # or a car's far side would show through its near one
        # An empty layer is not warmed up, and its shader would be compiled in the middle of a race.
        scene.car_layer.find("**/+GeomNode").copy_to(self._layer).set_scale(WARM_UP_SCALE)
        scene.apply_shaders()
        self._faded: set[CarView] = set()

    def update(self, snapshot: Snapshot, followed: int, camera: Vec3) -> None:
        """The `followed` car is always solid."""
        faded = set()
        for slot, car in self._scene.cars.items():
            if snapshot.racers[slot].passable and slot != followed:
                faded.add(car)
                if car not in self._faded:
                    car.root.reparent_to(self._layer)
                    car.shadow.hide()
                place = snapshot.cars[slot][:3]
                clear_of_followed = _share(dist(place, snapshot.cars[followed][:3]), *FOLLOWED_FADE)
                opacity = OPACITY * min(clear_of_followed, _share(dist(place, camera), *CAMERA_FADE))
                car.root.set_alpha_scale(opacity)
                (car.root.show if opacity > MIN_OPACITY else car.root.hide)()
            elif car in self._faded:
                car.root.reparent_to(self._scene.car_layer)
                car.root.clear_color_scale()
                car.root.show()
                car.shadow.show()
        self._faded = faded
