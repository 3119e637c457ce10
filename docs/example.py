"""Tandem's physics in a Panda3D program of your own: a car that tows a sled. Steer with the arrow keys.

From the project's folder: python -m docs.example [SECONDS]
"""

import sys
from time import perf_counter

from direct.showbase.ShowBase import ShowBase
from panda3d.bullet import BulletBoxShape, BulletRigidBodyNode, BulletSphericalConstraint
from panda3d.core import CardMaker, KeyboardButton, Point3, Quat, Vec3

from input.controls import Controls
from physics.settings import TICK_RATE, Body, CarSetup, Joint, Scene, VehicleSettings
from physics.simulation import Simulation, make_exchange
from physics.snapshot import blend_bodies, blend_cars, blend_share, impacts_since
from physics.thread import PhysicsThread

CAR = VehicleSettings(mass=1000.0)
SLED_SIZE = Vec3(1.4, 2.0, 0.6)  # m
BOULDER_SIZE = Vec3(2.0, 2.0, 1.5)  # m


def make_box(size, mass):
    node = BulletRigidBodyNode("box")
    node.add_shape(BulletBoxShape(size * 0.5))
    node.set_mass(mass)
    node.set_friction(0.2)
    return node


def make_tow_bar(chassis, sled):
    return BulletSphericalConstraint(chassis, sled, Point3(0, -2.6, -0.2), Point3(0, 1.9, 0))


SCENE = Scene(
    cars=[CarSetup(CAR)],
    bodies=[
        Body("sled", lambda: make_box(SLED_SIZE, 80.0), position=(0.0, -4.5, 0.3)),
        Body("boulder", lambda: make_box(BOULDER_SIZE, 900.0), position=(0.0, 25.0, 0.75)),
    ],
    joints=[Joint((0, "sled"), make_tow_bar, ends_collide=True)],  # from the car in slot 0
)


class TowingGame(ShowBase):
    def __init__(self):
        super().__init__()
        self.disable_mouse()
        # These are plain nodes. Bullet's own stay on the physics thread.
        self.car = self.add_box(Vec3(*CAR.size), (0.9, 0.3, 0.2, 1))
        self.bodies = [self.add_box(SLED_SIZE, (0.9, 0.7, 0.2, 1)), self.add_box(BOULDER_SIZE, (0.3, 0.3, 0.35, 1))]
        self.add_ground()

        self.exchange = make_exchange(SCENE)
        self.state = self.exchange.state.new_copy()
        self.physics = PhysicsThread(lambda: Simulation(SCENE), self.exchange, TICK_RATE)
        self.impacts_seen = 0
        self.task_mgr.add(self.send_controls, "send controls")
        self.task_mgr.add(self.show_physics, "show physics")
        self.accept("escape", self.task_mgr.stop)

    def send_controls(self, task):
        brake = self.key(KeyboardButton.down())
        throttle = 0.0 if brake else 0.5 + 0.5 * self.key(KeyboardButton.up())
        steer = self.key(KeyboardButton.left()) - self.key(KeyboardButton.right())
        self.exchange.controls.back[0] = Controls(throttle, brake, steer)
        self.exchange.controls.publish(perf_counter())
        return task.cont

    def show_physics(self, task):
        self.physics.check()  # raises here if the thread has failed
        stamp = self.exchange.state.read(self.state)
        if not stamp.sequence:  # 0 until the world is built
            return task.cont
        share = blend_share(perf_counter(), stamp.time)
        poses = blend_cars(self.state, share) + blend_bodies(self.state, share)
        for node, pose in zip([self.car, *self.bodies], poses, strict=True):
            node.set_pos_quat(Point3(pose.x, pose.y, pose.z), Quat(pose.qw, pose.qx, pose.qy, pose.qz))
        for impact in impacts_since(self.state, self.impacts_seen):
            print(f"A blow of {impact.impulse:.0f} N s")
        self.impacts_seen = int(self.state["impact_count"])
        if self.win:
            self.camera.set_pos(self.car.get_pos() + Vec3(9, -22, 11))
            self.camera.look_at(self.car)
        return task.cont

    def key(self, button):
        return 1.0 if self.win and self.mouseWatcherNode.is_button_down(button) else 0.0

    def add_box(self, size, colour):
        """Six cards, each shaded a little differently, so that the example needs no model and no light."""
        node = self.render.attach_new_node("box")
        box = node.attach_new_node("faces")
        box.set_scale(size)
        box.set_color(colour)
        card = CardMaker("face")
        card.set_frame(-0.5, 0.5, -0.5, 0.5)
        for index, (heading, pitch) in enumerate([(0, -90), (0, 0), (90, 0), (180, 0), (270, 0), (0, 90)]):
            face = box.attach_new_node(card.generate())
            face.set_hpr(heading, pitch, 0)
            face.set_y(face, -0.5)
            face.set_color_scale(*[1.0 - 0.13 * index] * 3, 1.0)
        return node

    def add_ground(self):
        """A chequered patch of the scene's endless floor."""
        ground = self.render.attach_new_node("ground")
        ground.set_p(-90)
        card = CardMaker("tile")
        for x in range(-200, 200, 10):
            for y in range(-200, 200, 10):
                card.set_frame(x, x + 10, y, y + 10)
                card.set_color(0.3, 0.55 if (x + y) % 20 else 0.5, 0.3, 1)
                ground.attach_new_node(card.generate())
        ground.flatten_strong()


if __name__ == "__main__":
    game = TowingGame()
    if len(sys.argv) > 1:
        game.task_mgr.do_method_later(float(sys.argv[1]), lambda task: game.task_mgr.stop(), "stop")
    with game.physics:  # This starts the thread, and stops it however the program ends.
        game.run()
    print(f"The sled is {game.bodies[0].get_distance(game.car):.1f} m from the car")
    print(f"Drove {game.car.get_y():.1f} m")
