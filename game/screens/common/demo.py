"""The race that runs behind the menus. It shows the chosen track, car and paint, so it is also their preview."""

from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import replace
from math import atan2
from pathlib import Path

from panda3d.core import Vec3

from game.drivers.skill import AUTOPILOT
from game.race.config import Entrant, RaceConfig
from game.race.field import Match, line_up, similar_cars
from game.race.rules import RACE
from game.saves.settings import SettingsFile
from game.session.local import LocalSession, Pacer
from game.session.session import Snapshot
from game.shell.graphics import Graphics
from game.shell.presenter import Presenter
from game.ui.ride_card import without_folder
from game.view.cameras.camera import CameraRig, Shot, rotation
from game.view.cameras.trackside import Trackside, orbit
from game.view.world.track_view import TrackView
from models.cars.spec import CARS, Car, load_car
from models.catalogue import CIRCUITS, TrackChoice
from models.formats.files import FileError
from models.tracks.track import Track

RIVALS = 5
STAR = 0  # the car that is followed: `line_up` lists it before its rivals
FIELD_OF_VIEW = 50.0
SHOT_SECONDS = 7.0
ENCORE_AFTER = 2.0  # s past the finish of a road that has one
SETTLE = 0.2  # s that a choice must stand before it is loaded


class Demo:
    def __init__(self, settings: SettingsFile, graphics: Graphics, pacer: Pacer, changed: Callable[[], None]) -> None:
        self._settings, self._graphics, self._pacer, self._changed = settings, graphics, pacer, changed
        self.car, self.paint = load_car(CARS[0]), ""
        self.track: Track | None = None
        """None while the one asked for is loading, or if it has a `problem`."""
        self.problem = ""
        self.close_up = False
        self._session: LocalSession | None = None
        self._loading: Future[TrackView] | None = None
        self._cars: list[Match] = []  # of the race that is running
        self._next_cars: list[Match] = []  # of the one that is loading; the loading thread fills it
        self._choice, self._restart_in, self._clock = TrackChoice(""), 0.0, 0.0
        try:
            self.car = load_car(self._settings.value.car)
        except FileError:
            self._settings.set(car=CARS[0])
        now = self._settings.value
        self.show(
            TrackChoice(now.track, False, "rain" if now.rain else None, now.time),
            replace(self.car, livery=now.livery),
            now.paint or self.car.body.paint,
        )
        self._restart_in = 1e-9

    @property
    def choice(self) -> TrackChoice:
        return self._choice

    def show(self, choice: TrackChoice, car: Car, paint: str) -> None:
        if choice != self._choice:
            self.track, self.problem = None, ""
        if (choice, car, paint) != (self._choice, self.car, self.paint):
            self._choice, self.car, self.paint = choice, car, paint
            self._restart_in, self._loading = SETTLE, None

    def update(self, dt: float, shift: float) -> None:
        if self._restart_in > 0.0:
            self._restart_in -= max(dt, 1e-6)
            if self._restart_in <= 0.0:
                self._load(self._choice)
        if self._loading and self._loading.done():
            loaded, self._loading = self._loading, None
            try:
                self._begin(loaded.result())
            except FileError as error:
                self.problem = without_folder(str(error), Path(self._choice.name))
                if not self._session:
                    self._load(TrackChoice(CIRCUITS[0]))
            self._changed()
        if self._session and (snapshot := self._session.poll(dt)):
            self._presenter.present(snapshot, [self._shot(snapshot, dt)], dt, FIELD_OF_VIEW, shift=shift)
            self._graphics.stats.update(dt, self._session.physics.timings)
            if 0.0 < snapshot.racers[STAR].finish < snapshot.time - ENCORE_AFTER:
                self._start(self._presenter.scene.track_view)

    def _load(self, choice: TrackChoice) -> None:
        car, cars = self.car, list[Match]()

        def prepare() -> Track:
            cars.extend(similar_cars(track := choice.load(), car, "medium"))  # here, since it is slow on a long road
            return track

        self._loading, self._next_cars = self._graphics.load(prepare), cars

    def _begin(self, track_view: TrackView) -> None:
        self.track = None if self.problem else track_view.track
        self._cars = self._next_cars
        self._start(track_view)

    def _start(self, track_view: TrackView) -> None:
        self.close()
        track, route = track_view.track, track_view.track.route
        star = Entrant("Demo", self.car, self.paint, skill=AUTOPILOT if route else None)
        config = RaceConfig(track, line_up([star], RIVALS if route else 0, "medium", cars=self._cars), RACE)
        self._session = LocalSession(config, self._pacer)
        self._presenter = Presenter(self._session, self._graphics, track_view, 1, None)
        self._presenter.scene.show_lettering(False)
        self._session.physics.resume()
        self._rig, self._obstacles, self._clock = (
            CameraRig(track_view.obstacles, track.overturns),
            track_view.obstacles,
            0.0,
        )
        self._posts = Trackside(route.road) if route else None

    def _shot(self, snapshot: Snapshot, dt: float) -> Shot:
        self._clock += dt
        star = snapshot.cars[STAR]
        chase = self._rig.follow_car(star, dt, "far", Vec3.zero())
        turn = int(self._clock / SHOT_SECONDS) % 3
        if self.close_up or (self._posts and turn == 2):
            forward = rotation(star).get_forward()
            return orbit(star, atan2(-forward.x, forward.y), self._clock, self._obstacles)
        return self._posts.watch(star, snapshot.racers[STAR].distance) if self._posts and turn == 1 else chase

    def close(self) -> None:
        if self._session:
            self._presenter.close()
            self._session = None
