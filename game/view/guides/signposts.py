"""What floats in the world to guide players: the next gate or delivery, and names over other players' cars."""

from collections.abc import Sequence
from math import sin

from panda3d.core import NodePath, TextFont, TextNode

from game.race.config import RaceConfig
from game.race.modes import DeliveriesMode
from game.session.session import Snapshot
from game.view.rendering.geometry import make_node, surface_vertices
from game.view.rendering.layers import CASTS_SHADOW, EVERY_CAMERA, Layer, make_transparent, place_in
from game.view.scene_view import SceneView
from models.geometry.material import Material
from models.geometry.mesh import lathe, rgb

from .delivery_guide import DeliveryGuide

MARKER = lathe([(0.0, 0.0), (0.55, 1.1), (0.0, 1.1)], 6, rgb("#ffb627", Material.LAMP))


class Signposts:
    def __init__(self, scene: SceneView, config: RaceConfig, cars: Sequence[int], font: TextFont) -> None:
        """`cars` has the car that each viewport follows."""
        self._cars = cars
        self._entrants = config.entrants
        self._gates = config.mode.gates
        self._size = max(1.0, 0.3 * config.mode.gate_radius)
        self._markers: list[NodePath] = []
        self._names: list[NodePath] = []
        self._mode = config.mode
        self._deliveries: list[DeliveryGuide] = []
        for car, mask in zip(cars, scene.viewports.masks, strict=False):
            if config.roamed_site and isinstance(config.mode, DeliveriesMode):
                self._deliveries.append(DeliveryGuide(scene, config.roamed_site, mask))
            if self._gates:
                self._markers.append(marker := scene.bodies.attach_new_node(make_node(surface_vertices(MARKER))))
                marker.set_scale(self._size)
                marker.hide(EVERY_CAMERA & ~mask)
            if len(cars) > 1:
                text = TextNode("name")
                text.font = font
                text.text = config.entrants[car].name
                text.align = TextNode.A_center
                self._names.append(name := scene.root.attach_new_node(text.generate()))
                name.set_billboard_point_eye()
                name.set_scale(0.7)
                name.set_light_off()
                name.set_depth_write(False)
                name.hide(mask | CASTS_SHADOW)
                place_in(name, Layer.PARTICLES)
                make_transparent(name)

    def update(self, snapshot: Snapshot) -> None:
        for marker, car in zip(self._markers, self._cars, strict=False):
            x, y, z = self._gates[int(snapshot.racers[car].gates) % len(self._gates)]
            marker.set_pos(x, y, z + 2.0 + 0.25 * self._size * sin(4.0 * snapshot.time))
        for guide, car in zip(self._deliveries, self._cars, strict=False):
            guide.update(self._mode.target(snapshot.racers[car]), snapshot.cars[car], snapshot.time)
        for name, car in zip(self._names, self._cars, strict=False):
            shown = snapshot.entrants[car] is self._entrants[car]
            if shown == name.is_stashed():
                (name.unstash if shown else name.stash)()
            state = snapshot.cars[car]
            name.set_pos(state.x, state.y, state.z + 1.6)
