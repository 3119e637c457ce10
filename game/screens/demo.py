"""The race that runs behind the menus. It shows the chosen track, car and paint, so it is also their preview."""

from concurrent.futures import Future
from math import atan2

from panda3d.core import Vec3

from game.race.config import AUTOPILOT, Entrant, RaceConfig, line_up
from game.session.local import LocalSession
from game.shell.app import App
from game.view.camera import CameraRig, rotation
from game.view.track_view import TrackView
from game.view.trackside import Trackside, orbit
from models.cars.spec import CARS, Car, load_car
from models.catalogue import CIRCUITS, Track, load_track
from models.formats.files import FileError
from models.tracks.circuit import Circuit

RIVALS = 5
SHOT_SECONDS = 7.0
SETTLE = 0.2  # s that a choice must stand before it is loaded


class Demo:
    def __init__(self, app: App) -> None:
        self._app = app
        self.car, self.paint = load_car(CARS[0]), ""
        self.track: Track | None = None
        """None while the one asked for is loading, or if it has a `problem`."""
        self.problem = ""
        self.close_up = False
        self._drive: LocalSession | None = None
        self._loading: Future[TrackView] | None = None
        self._track_name, self._restart_in, self._clock = "", 0.0, 0.0
        try:
            self.car = load_car(app.settings.car)
        except FileError:
            app.change_settings(car=CARS[0])
        self.show(app.settings.track, self.car, app.settings.paint or self.car.body.paint)
        self._restart_in = 1e-9

    def show(self, track_name: str, car: Car, paint: str) -> None:
        if track_name != self._track_name:
            self.track, self.problem = None, ""
        if (track_name, car, paint) != (self._track_name, self.car, self.paint):
            self._track_name, self.car, self.paint = track_name, car, paint
            self._restart_in, self._loading = SETTLE, None

    def update(self, dt: float, shift: float) -> None:
        if self._restart_in > 0.0:
            self._restart_in -= max(dt, 1e-6)
            if self._restart_in <= 0.0:
                self._load(self._track_name)
        if self._loading and self._loading.done():
            loaded, self._loading = self._loading, None
            try:
                self._begin(loaded.result())
            except FileError as error:
                self.problem = str(error)
                if not self._drive:
                    self._load(CIRCUITS[0])
            self._app.redraw()
        if self._drive and self._drive.receive(dt):
            self._draw(self._drive, dt, shift)

    def _load(self, name: str) -> None:
        self._loading = self._app.loader.load(lambda: load_track(name), self._app.quality)

    def _begin(self, track_view: TrackView) -> None:
        self.close()
        track, app = track_view.track, self._app
        self.track = None if self.problem else track
        racing = isinstance(track, Circuit)
        star = Entrant("Demo", self.car, self.paint, skill=AUTOPILOT if racing else None)
        event = RaceConfig(track, line_up([star], RIVALS * racing, "medium"), "race")
        self._drive = LocalSession(event, app.open_scene(track_view, event, 1), app.pacer)
        self._drive.physics.resume()
        self._rig, self._clock = CameraRig(track_view.obstacles), 0.0
        self._posts = Trackside(track.road) if isinstance(track, Circuit) else None

    def _draw(self, drive: LocalSession, dt: float, shift: float) -> None:
        self._clock += dt
        star = drive.cars[0]
        shot = self._rig.follow_car(star, dt, "far", Vec3.zero())
        turn = int(self._clock / SHOT_SECONDS) % 3
        if self.close_up or (self._posts and turn == 2):
            forward = rotation(star).get_forward()
            shot = orbit(star, atan2(-forward.x, forward.y), self._clock, drive.show.track_view.obstacles)
        elif self._posts and turn == 1:
            shot = self._posts.watch(star, drive.racers[0].distance)
        drive.show.set_quality(self._app.quality)
        drive.show.draw(drive.cars, [racer.scraping for racer in drive.racers], [shot], dt, 50.0, shift)
        self._app.stats.update(dt, drive.physics.timings)

    def close(self) -> None:
        if self._drive:
            self._drive.close()
            self._drive = None
