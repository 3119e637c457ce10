"""The inside of a car, for the cameras that sit in it: a wheel that turns, and dials that work."""

from math import degrees

from panda3d.core import NodePath, Vec3

from game.view.rendering.geometry import make_node, smooth_vertices
from models.cars.body import painted
from models.cars.cockpit import DIAL_SWEEP, Cockpit
from models.geometry.mesh import Mesh
from physics.settings import VehicleSettings
from physics.snapshot import CarState

STEERING_RATIO, MOST_TURN = 4.5, 80.0  # turns of the steering wheel for each of the road wheels; and degrees
FASTEST = 300 / 3.6  # m/s at the end of the speedometer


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
        self._most_revs = car.torque_curve[-1][0] / 0.94

    def update(self, car: CarState) -> None:
        self._wheel.set_hpr(0.0, -16.0, -max(-MOST_TURN, min(MOST_TURN, degrees(car.steer) * STEERING_RATIO)))
        for needle, share in zip(self.needles, (car.rpm / self._most_revs, abs(car.speed) / FASTEST), strict=True):
            needle.set_r(degrees(DIAL_SWEEP) * (min(share, 1.0) - 0.5))
