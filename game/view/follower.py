"""One viewport's camera, on one car or its driver."""

from panda3d.core import Vec3

from game.saves.choices import CameraName, MirrorChoice
from game.session.session import Snapshot
from game.view.cameras.camera import BOOMS, CAMERAS, CameraRig, Shot
from game.view.cars.car_view import CarView

from .scene_view import SceneView


class Follower:
    """It follows whichever car is in its slot. While that is empty, it stays where the last one left."""

    def __init__(self, scene: SceneView, viewport: int, car: int, view: CameraName) -> None:
        self._scene = scene
        self._viewport = viewport
        self.car = car
        self.view = view
        self.rig = CameraRig(scene.track_view.obstacles, scene.track_view.track.overturns)
        self._body: CarView | None = None
        self._shown_view = ""

    def next_view(self) -> None:
        self.view = CAMERAS[(CAMERAS.index(self.view) + 1) % len(CAMERAS)]

    def move_to(self, car: int) -> None:
        self.release_viewport()
        self.car = car
        self.rig.cut()

    def release_viewport(self) -> None:
        """Leave the viewport showing the car from outside, for another camera to use."""
        self._show_view("chase")

    def shot(self, snapshot: Snapshot, dt: float, back: bool = False, shake: float = 0.0) -> Shot:
        body = self._scene.cars.get(self.car)
        on_foot = snapshot.walker.left(self.car)
        self.rig.traffic = [snapshot.cars[slot] for slot in self._scene.cars if not snapshot.racers[slot].passable]
        if not body:
            self._show_view("chase")
            at_rest = snapshot.cars[self.car]._replace(speed=0.0, vx=0.0, vy=0.0, vz=0.0)
            return self.rig.follow_car(at_rest, dt, self.view if self.view in BOOMS else "chase", Vec3.zero(), back)
        view = "chase" if on_foot or back else self.view
        self._show_view(view)
        if on_foot:
            return self.rig.follow_walker(snapshot.walker)
        car = snapshot.cars[self.car]
        if view == "cockpit" and body.inside:
            body.inside.update(car)
        self.rig.settings = self._scene.car_settings[self.car]
        return self.rig.follow_car(car, dt, view, body.eyes.get(view, body.eyes["bonnet"]), back, shake)

    def show_mirror(self, snapshot: Snapshot, choice: MirrorChoice) -> bool:
        """Call after `shot`. Returns whether the mirror is shown."""
        wanted = choice == "always" or (choice == "inside" and self._shown_view not in BOOMS)
        shown = wanted and self.car in self._scene.cars and not snapshot.walker.left(self.car)
        self._scene.show_mirror(self._viewport, self.car, snapshot.cars[self.car] if shown else None)
        return shown

    def _show_view(self, view: str) -> None:
        body = self._scene.cars.get(self.car)
        if body and body is not self._body:
            self.rig.cut()
        if body and (body is not self._body or view != self._shown_view):
            body.set_view(self._scene.viewports.masks[self._viewport], view)
        self._body = body
        self._shown_view = view
