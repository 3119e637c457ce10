"""Draws one car from its snapshots."""

from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import pairwise
from math import atan2, copysign, degrees, pi

import numpy as np
from panda3d.core import BitMask32, GeomNode, LODNode, NodePath, Vec3

from game.view.cameras.camera import rotation
from game.view.rendering.geometry import make_node, smooth_vertices
from game.view.rendering.ground_shadows import soft_shadow, sun_shadow
from game.view.rendering.layers import CASTS_SHADOW, EVERY_CAMERA
from game.view.rendering.quality import Quality
from models.cars.body import build_model
from models.cars.cockpit import Cockpit, build_cockpit
from models.cars.damage import UNDAMAGED, Damage, Part
from models.cars.shape import PAINT, CarShape
from models.cars.spec import Car
from models.geometry.mesh import Array, rgb
from physics.chassis import wheel_layout
from physics.snapshot import CarState

from .cockpit_view import CockpitView
from .damage_kit import KEPT_MODELS, Body, DamageKit, damage_kit

# The distances at which a car changes to a simpler model, and at which it disappears.
DETAILED_RANGE = 0.105  # times the quality's detail range
MEDIUM_RANGE = 0.3  # times the quality's detail range
VISIBLE_RANGE = 3.5  # times the quality's detail range
# A wheel is drawn within these limits, however far its spring really moves.
MAX_LIFT = 0.09  # m
MIN_LIFT = -0.14  # m
BRAKE_LAMPS_OFF = (0.6, 0.3, 0.3, 1.0)  # colour scale
BRAKE_LAMPS_ON = (1.0, 1.6, 1.6, 1.0)  # colour scale


@lru_cache(maxsize=KEPT_MODELS)
def build_parts(car: Car, fine: bool) -> tuple[list[Array], Cockpit]:
    """The unpainted vertices of each part, with the body's origin at the centre of mass, and the car's cockpit."""
    shape = CarShape(car)
    origin = (0.0, car.settings.body_centre, -car.settings.centre_height)
    model = build_model(shape, fine)
    body = [part.moved(*origin) for part in (model.shell, model.cabin, model.tail_lamps, model.medium, model.distant)]
    return [smooth_vertices(part) for part in (*body, model.wheel.scaled(-1, 1, 1), model.wheel)], build_cockpit(shape)


def _painted(vertices: Array, paint: str) -> Array:
    blank, wanted = (np.rint(255.0 * colour[:4]).astype(np.uint8) for colour in (PAINT, rgb(paint)))
    vertices = vertices.copy()
    vertices["color"][(vertices["color"] == blank).all(axis=-1)] = wanted
    return vertices


class CarView:
    def __init__(self, bodies: NodePath, shadows: NodePath, car: Car, paint: str, quality: Quality) -> None:
        parts, self._cockpit = build_parts(car, quality.per_pixel)
        painted = [_painted(part, paint) for part in parts]
        shell, cabin, lamps, medium_body, distant, left_wheel, right_wheel = map(make_node, painted)
        self._whole = Body._make(painted[: len(Body._fields)])
        self._body_nodes = shell, cabin, lamps, medium_body, distant
        self._fine = quality.per_pixel
        self.damage = UNDAMAGED
        """What it shows."""
        self._settings = car.settings
        self._paint = paint
        self._origin = Vec3(0.0, car.settings.body_centre, -car.settings.centre_height)
        ranges = LODNode(car.name)
        for nearest, farthest in pairwise((0.0, DETAILED_RANGE, MEDIUM_RANGE, VISIBLE_RANGE)):
            ranges.add_switch(farthest * quality.detail_range, nearest * quality.detail_range)
        self.root = bodies.attach_new_node(ranges)
        self._detailed = self.root.attach_new_node("detailed")
        medium = self.root.attach_new_node(medium_body)
        self.root.attach_new_node(distant)
        _, self._cabin, self._lamps = (self._detailed.attach_new_node(node) for node in (shell, cabin, lamps))
        self._lamps.instance_to(medium)
        wheel_x = CarShape(car).wheel_x
        self._wheels = [
            (
                self._detailed.attach_new_node((right_wheel if x > 0 else left_wheel).make_copy()),
                copysign(wheel_x, x),
                y,
            )
            for x, y, _ in wheel_layout(car.settings)
        ]
        self._straight_wheels = self._wheels
        for wheel, _, _ in self._wheels:
            wheel.name = "wheel"
        self._hub_height = car.settings.wheel_radius - car.settings.centre_height
        self.shadow = soft_shadow(0.5 * car.body.width_m, 0.5 * car.body.length_m)
        self.shadow.reparent_to(shadows)
        self._car = car
        self._sun_shadow = self.shadow.attach_new_node("none")
        self.inside: CockpitView | None = None
        self._braking: bool | None = None
        self.eyes = {
            "cockpit": self._origin + Vec3(*self._cockpit.eye),
            "bonnet": self._origin + Vec3(*self._cockpit.bonnet_eye),
        }

    def remove(self) -> None:
        self.root.remove_node()
        self.shadow.remove_node()

    def choose_shadow(self, mapped: bool, flat: float) -> None:
        """`mapped` draws the car into the shadow maps. `flat` is the opacity of a projected shadow, or 0 for none.

        The dark patch underneath the car is always drawn.
        """
        (self.root.show if mapped else self.root.hide)(CASTS_SHADOW)
        self._sun_shadow.remove_node()
        if flat:
            self._sun_shadow = sun_shadow(CarShape(self._car), flat)
            self._sun_shadow.reparent_to(self.shadow)

    def set_view(self, camera: BitMask32, view: str) -> None:
        """Shows `camera` the inside of the car if `view` is from on board, and otherwise the outside."""
        if view in self.eyes and not self.inside:
            self.inside = CockpitView(self._detailed, self._cockpit, self._settings, self._paint)
            self.inside.root.hide(EVERY_CAMERA)
            self._crack_windscreen()
        if self.inside:
            (self.inside.root.show if view in self.eyes else self.inside.root.hide)(camera)
            (self.inside.windscreen.show if view == "cockpit" else self.inside.windscreen.hide)(camera)
        (self._cabin.hide if view in self.eyes else self._cabin.show)(camera)

    @cached_property
    def _kit(self) -> DamageKit:
        return damage_kit(self._car, self._fine)

    def prepare_for_damage(self) -> None:
        """So that its first dent takes no longer than any other."""
        self._kit = damage_kit(self._car, self._fine)

    def dent(self, damage: Damage) -> Iterator[None]:
        """Builds its body afresh, in short steps. Nothing changes until the last."""
        nodes = []
        for node in self._kit.dent(self._whole, damage, self._paint):
            if node:
                nodes.append(node)
            yield
        for shown, new in zip(self._body_nodes, nodes, strict=True):
            shown.remove_all_geoms()
            shown.add_geoms_from(new)
        pairs = zip(self._straight_wheels, self._kit.wheel_shifts(damage), strict=True)
        self._wheels = [(wheel, x + aside, y + ahead) for (wheel, x, y), (aside, ahead) in pairs]
        self.damage = damage
        self._crack_windscreen()

    def _crack_windscreen(self) -> None:
        if self.inside:
            cracked = self.damage.is_broken(Part.WINDSCREEN)
            self.inside.show_cracks(self._kit.windscreen_cracks if cracked else None)

    def lost_part(self, part: Part) -> GeomNode | None:
        """A model of that part alone, if it is one that comes off this car."""
        vertices = self._kit.pieces.get(part)
        return None if vertices is None else make_node(_painted(vertices, self._paint))

    def update(self, car: CarState, close: bool = True) -> None:
        """Wheels and lamps are left alone unless a camera is `close`."""
        orientation = rotation(car)
        position = Vec3(car.x, car.y, car.z)
        self.root.set_pos_quat(position, orientation)
        if car.grounded:
            sag = 0.25 * (car.lift_fl + car.lift_fr + car.lift_rl + car.lift_rr)
            self.shadow.set_pos_quat(
                position + orientation.xform(self._origin + Vec3(0.0, 0.0, sag + 0.02)), orientation
            )
        else:
            forward = orientation.get_forward()
            drop = Vec3(0.0, 0.0, car.altitude + self._settings.centre_height - 0.05)
            self.shadow.set_pos_hpr(position - drop, Vec3(degrees(atan2(-forward.x, forward.y)), 0.0, 0.0))
        if not close:
            return
        front, rear = -degrees(car.front_turn % (2 * pi)), -degrees(car.rear_turn % (2 * pi))
        for (wheel, x, y), lift, steer, turn in zip(
            self._wheels,
            (car.lift_fl, car.lift_fr, car.lift_rl, car.lift_rr),
            (car.left_angle, car.right_angle, 0.0, 0.0),
            (front, front, rear, rear),
            strict=True,
        ):
            lift = MAX_LIFT if lift > MAX_LIFT else MIN_LIFT if lift < MIN_LIFT else lift
            wheel.set_pos_hpr(x, y, self._hub_height + lift, degrees(steer), turn, 0.0)
        if (braking := car.brake > 0.05) != self._braking:
            self._braking = braking
            self._lamps.set_color_scale(BRAKE_LAMPS_ON if braking else BRAKE_LAMPS_OFF)
