"""The inside of a car, for the cameras that sit in it: a wheel that turns, and dials that work."""

from math import degrees

from panda3d.core import NodePath, Vec3

from game.view.rendering.geometry import make_node, smooth_vertices
from models.cars.body import painted
from models.cars.cockpit import DIAL_SWEEP, Cockpit
from models.geometry.mesh import Array, Mesh
from physics.settings import VehicleSettings
from physics.snapshot import CarState

STEERING_RATIO = 4.5  # degrees of the steering wheel for each degree of the road wheels
MAX_WHEEL_ANGLE = 80.0  # degrees
WHEEL_TILT = -16.0  # degrees
MAX_DIAL_SPEED = 300 / 3.6  # m/s
REV_LIMIT_ON_DIAL = 0.94  # share of the rev counter's sweep


class CockpitView:
    def __init__(self, parent: NodePath, cockpit: Cockpit, car: VehicleSettings, paint: str) -> None:
        self.root = parent.attach_new_node("cockpit")
        self.root.set_pos(0.0, car.body_centre, -car.centre_height)
        self.root.set_shader_input("dirt", (0.0, 0.0, 0.0, 0.0))

        def add(mesh: Mesh, at: tuple[float, float, float]) -> NodePath:
            path = self.root.attach_new_node(make_node(smooth_vertices(painted(mesh, paint))))
            path.set_pos(Vec3(*at))
            return path

        self.needles = [add(cockpit.needle, at) for at in cockpit.needles_at]
        self._wheel = add(cockpit.wheel, cockpit.wheel_at)
        add(cockpit.interior, (0.0, 0.0, 0.0))
        self._max_dial_rpm = car.torque_curve[-1][0] / REV_LIMIT_ON_DIAL
        self.windscreen = self.root.attach_new_node("windscreen")
        """It holds any cracks, which only the camera at the driver's eye should see."""

    def show_cracks(self, vertices: Array | None) -> None:
        """With None, the windscreen is whole."""
        self.windscreen.get_children().detach()
        if vertices is not None:
            self.windscreen.attach_new_node(make_node(vertices))

    def update(self, car: CarState) -> None:
        angle = max(-MAX_WHEEL_ANGLE, min(MAX_WHEEL_ANGLE, degrees(car.steer) * STEERING_RATIO))
        self._wheel.set_hpr(0.0, WHEEL_TILT, -angle)
        for needle, share in zip(
            self.needles, (car.rpm / self._max_dial_rpm, abs(car.speed) / MAX_DIAL_SPEED), strict=True
        ):
            needle.set_r(degrees(DIAL_SWEEP) * (min(share, 1.0) - 0.5))
