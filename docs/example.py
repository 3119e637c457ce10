"""Tandem's physics in a Panda3D program of your own. From the project's folder: python -m docs.example [SECONDS]"""

import sys
from time import perf_counter

from direct.showbase.ShowBase import ShowBase
from panda3d.core import CardMaker, KeyboardButton, Point3, Quat

from input.controls import Controls
from physics.settings import TICK_RATE, CarSetup, Scene, VehicleSettings
from physics.simulation import Simulation, make_exchange
from physics.snapshot import blend_cars, blend_share
from physics.thread import PhysicsThread

scene = Scene(cars=[CarSetup(VehicleSettings(mass=1000.0))])  # on an endless floor
exchange = make_exchange(scene)
state = exchange.state.new_copy()

app = ShowBase()
body = app.render.attach_new_node("car")  # a plain node: Bullet's own stay on the physics thread
outline = CardMaker("outline")
outline.set_frame(-0.9, 0.9, -2.0, 2.0)
body.attach_new_node(outline.generate()).set_p(-90)
deadline = perf_counter() + float(sys.argv[1] if len(sys.argv) > 1 else "inf")


def pressed(button):
    return bool(app.win and app.mouseWatcherNode.is_button_down(button))


with PhysicsThread(lambda: Simulation(scene), exchange, TICK_RATE) as physics:  # stops and joins on the way out
    while perf_counter() < deadline:
        physics.check()  # raises here if the thread has failed
        steer = pressed(KeyboardButton.left()) - pressed(KeyboardButton.right())
        exchange.controls.back[0] = Controls(throttle=0.5, brake=pressed(KeyboardButton.down()), steer=steer)
        exchange.controls.publish(perf_counter())

        stamp = exchange.state.read(state)
        if stamp.sequence:  # 0 until the world is built
            car = blend_cars(state, blend_share(perf_counter(), stamp.time))[0]
            body.set_pos_quat(Point3(car.x, car.y, car.z), Quat(car.qw, car.qx, car.qy, car.qz))
        if app.win:
            app.cam.set_pos(0, -25, 12)
            app.cam.look_at(body)
        app.taskMgr.step()
print(f"Drove {body.get_y():.1f} m")
