"""Draws one car from its snapshots."""

from functools import lru_cache
from itertools import pairwise
from math import atan2, degrees, pi

from panda3d.core import BitMask32, LODNode, NodePath, Vec3

from models.cars.body import CarModel, build_model, painted
from models.cars.cockpit import Cockpit, build_cockpit
from models.cars.shape import CarShape
from models.cars.spec import Car
from models.geometry.mesh import Mesh
from physics.chassis import wheel_layout
from physics.snapshot import CarState

from .camera import rotation
from .geometry import make_node, smooth_vertices
from .ground_shadows import soft_shadow, sun_shadow
from .layers import CASTS_SHADOW, EVERY_CAMERA

DETAILED, MIDDLING, VISIBLE = 0.105, 0.3, 3.5  # times the quality's detail range
MOST_LIFT, MOST_DROOP = 0.09, -0.14  # m that a wheel is shown to move
STEERING_RATIO = 4.5  # turns of the steering wheel for each of the road wheels
LAMPS_OFF = (0.5, 0.35, 0.35, 1.0)


@lru_cache(maxsize=8)
def build_parts(car: Car) -> tuple[CarModel, Cockpit]:
    shape = CarShape(car)
    return build_model(shape), build_cockpit(shape)


class CarView:
    def __init__(self, bodies: NodePath, shadows: NodePath, car: Car, paint: str, detail_range: float) -> None:
        model, self._cockpit = build_parts(car)
        self._settings, self._paint = car.settings, paint
        self._origin = Vec3(0.0, car.settings.body_centre, -car.settings.centre_height)
        ranges = LODNode(car.name)
        for nearest, farthest in pairwise((0.0, DETAILED, MIDDLING, VISIBLE)):
            ranges.add_switch(farthest * detail_range, nearest * detail_range)
        self.root = bodies.attach_new_node(ranges)
        self._detailed = self.root.attach_new_node("detailed")
        middling = self.root.attach_new_node("middling")
        self._add(middling, model.middling)
        self._add(self.root, model.distant)
        self._add(self._detailed, model.shell)
        self._cabin, self._lamps = self._add(self._detailed, model.cabin), self._add(self._detailed, model.tail_lamps)
        self._lamps.instance_to(middling)
        sides = [make_node(smooth_vertices(mesh)) for mesh in (model.wheel.scaled(-1, 1, 1), model.wheel)]
        self._wheels = [
            (self._detailed.attach_new_node(sides[x > 0].make_copy()), x, y) for x, y, _ in wheel_layout(car.settings)
        ]
        for wheel, _, _ in self._wheels:
            wheel.name = "wheel"
        self._hub_height = car.settings.wheel_radius - car.settings.centre_height
        self.shadow = soft_shadow(0.5 * car.body.width_m, 0.5 * car.body.length_m)
        self.shadow.reparent_to(shadows)
        self._car, self._sun_shadow = car, self.shadow.attach_new_node("none")
        self._steering_wheel: NodePath | None = None
        self._braking: bool | None = None
        self.eyes = {
            "cockpit": self._origin + Vec3(*self._cockpit.eye),
            "bonnet": self._origin + Vec3(*self._cockpit.bonnet_eye),
        }

    def _add(self, parent: NodePath, mesh: Mesh) -> NodePath:
        return parent.attach_new_node(make_node(smooth_vertices(painted(mesh, self._paint).moved(*self._origin))))

    def choose_shadow(self, mapped: bool, flat: float) -> None:
        """Beside the patch under it: whether it is drawn into the shadow maps, and the opacity of any flat shadow."""
        (self.root.show if mapped else self.root.hide)(CASTS_SHADOW)
        self._sun_shadow.remove_node()
        if flat:
            self._sun_shadow = sun_shadow(CarShape(self._car), flat)
            self._sun_shadow.reparent_to(self.shadow)

    def seat(self, camera: BitMask32, view: str) -> None:
        """Show `camera` the inside of the car if that is where it is."""
        if self._steering_wheel is None:
            self._inside = self._add(self._detailed, self._cockpit.interior)
            self._steering_wheel = self._inside.attach_new_node(
                make_node(smooth_vertices(painted(self._cockpit.wheel, self._paint)))
            )
            self._steering_wheel.set_pos(self._origin + Vec3(*self._cockpit.wheel_at))
            self._inside.hide(EVERY_CAMERA)
        (self._inside.show if view in self.eyes else self._inside.hide)(camera)
        (self._cabin.hide if view in self.eyes else self._cabin.show)(camera)

    def turn_wheel(self, angle: float) -> None:
        if self._steering_wheel is not None:
            self._steering_wheel.set_hpr(0.0, -16.0, -degrees(angle) * STEERING_RATIO)

    def update(self, car: CarState, close: bool = True) -> None:
        """Wheels and lamps are left alone unless a camera is `close`."""
        turned, position = rotation(car), Vec3(car.x, car.y, car.z)
        self.root.set_pos_quat(position, turned)
        if car.grounded:
            sag = 0.25 * (car.lift_fl + car.lift_fr + car.lift_rl + car.lift_rr)
            self.shadow.set_pos_quat(position + turned.xform(self._origin + Vec3(0.0, 0.0, sag + 0.02)), turned)
        else:
            forward = turned.get_forward()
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
            lift = MOST_LIFT if lift > MOST_LIFT else MOST_DROOP if lift < MOST_DROOP else lift
            wheel.set_pos_hpr(x, y, self._hub_height + lift, degrees(steer), turn, 0.0)
        if (braking := car.brake > 0.05) != self._braking:
            self._braking = braking
            self._lamps.set_color_scale((1.0, 1.6, 1.6, 1.0) if braking else LAMPS_OFF)
