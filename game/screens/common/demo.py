"""The race that runs behind the menus. It shows the chosen track, car and paint, so it is also their preview."""

from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import replace
from math import atan2
from pathlib import Path
from typing import Protocol

from panda3d.core import Vec3

from game.drivers.skill import AUTOPILOT
from game.race.config import RaceConfig
from game.race.entrant import Entrant
from game.race.line_up import line_up
from game.race.modes import RACE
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
FOLLOWED_CAR = 0  # `line_up` lists this car before its rivals.
FIELD_OF_VIEW = 50.0  # degrees
SHOT_SEQUENCE = ("chase", "trackside", "orbit")
SHOT_SECONDS = 7.0
# On a road that has a finish, the race starts again this long after the followed car gets there.
RESTART_DELAY = 2.0  # s
# A choice is loaded once it has stood for this long, so that stepping through a list does not load every item.
LOAD_DELAY = 0.2  # s


class Preview(Protocol):
    """What a menu that chooses a track or a car needs of whatever is behind it."""

    car: Car
    track: Track | None
    problem: str
    close_up: bool

    @property
    def choice(self) -> TrackChoice: ...

    def show(self, choice: TrackChoice, car: Car, paint: str) -> None: ...


class Demo:
    def __init__(self, settings: SettingsFile, graphics: Graphics, pacer: Pacer, changed: Callable[[], None]) -> None:
        self._settings = settings
        self._graphics = graphics
        self._pacer = pacer
        self._changed = changed
        self.car = load_car(CARS[0])
        self.paint = ""
        self.track: Track | None = None
        """It is None while the chosen track is loading, and if that has a `problem`."""
        self.problem = ""
        self.close_up = False
        self._session: LocalSession | None = None
        self._loading: Future[TrackView] | None = None
        self._entrants: list[Entrant] = []  # of the race that is running
        self._next_entrants: list[Entrant] = []  # The loading thread fills this for the next race.
        self._choice = TrackChoice("")
        self._load_in = 0.0
        self._clock = 0.0
        try:
            self.car = load_car(self._settings.value.car)
        except FileError:
            self._settings.set(car=CARS[0])
        saved = self._settings.value
        self.show(
            TrackChoice(saved.track, False, saved.weather, saved.time),
            replace(self.car, livery=saved.livery),
            saved.paint or self.car.body.paint,
        )
        self._load_in = 1e-9  # The first track is loaded on the first frame, with no delay.

    @property
    def choice(self) -> TrackChoice:
        return self._choice

    @property
    def followed(self) -> Entrant | None:
        """The car on screen, which is the chosen one once that has loaded."""
        return self._entrants[FOLLOWED_CAR] if self._session else None

    def show(self, choice: TrackChoice, car: Car, paint: str) -> None:
        if choice != self._choice:
            self.track = None
            self.problem = ""
        if (choice, car, paint) != (self._choice, self.car, self.paint):
            self._choice = choice
            self.car = car
            self.paint = paint
            self._load_in = LOAD_DELAY
            self._loading = None

    def update(self, dt: float, shift: float) -> None:
        if self._load_in > 0.0:
            self._load_in -= max(dt, 1e-6)
            if self._load_in <= 0.0:
                self._load(self._choice)
        if self._loading and self._loading.done():
            loaded, self._loading = self._loading, None
            try:
                self._on_loaded(loaded.result())
            except FileError as error:
                self.problem = without_folder(str(error), Path(self._choice.name))
                shown = self.followed
                if not shown or (shown.car, shown.paint) != (self.car, self.paint):
                    self._load(TrackChoice(CIRCUITS[0]))
            self._changed()
        if self._session and (snapshot := self._presenter.poll(dt)):
            self._presenter.present(snapshot, [self._shot(snapshot, dt)], dt, FIELD_OF_VIEW, shift=shift)
            self._graphics.stats.update(dt, self._session.physics.timings)
            if 0.0 < snapshot.racers[FOLLOWED_CAR].finish < snapshot.time - RESTART_DELAY:
                self._start_race(self._presenter.scene.track_view)

    def _load(self, choice: TrackChoice) -> None:
        car, paint = self.car, self.paint
        entrants: list[Entrant] = []

        def prepare() -> Track:
            # The rivals' cars are chosen here, on the loading thread, because that is slow on a long road.
            track = choice.load()
            followed = Entrant("Demo", car, paint, skill=AUTOPILOT if track.route else None)
            entrants.extend(line_up(track, [followed], RIVALS if track.route else 0))
            return track

        self._loading = self._graphics.load(prepare)
        self._next_entrants = entrants

    def _on_loaded(self, track_view: TrackView) -> None:
        self.track = None if self.problem else track_view.track
        self._entrants = self._next_entrants
        self._start_race(track_view)

    def _start_race(self, track_view: TrackView) -> None:
        self.close()
        track = track_view.track
        route = track_view.track.route
        config = RaceConfig(
            track, self._entrants, RACE, damage="off"
        )  # The garage shows the player's car from this race.
        self._session = LocalSession(config, self._pacer)
        self._presenter = Presenter(self._session, self._graphics, track_view, 1, None)
        self._presenter.scene.show_lettering(False)
        self._session.physics.resume()
        self._rig = CameraRig(track_view.obstacles, track.overturns)
        self._obstacles = track_view.obstacles
        self._clock = 0.0
        self._trackside = Trackside(route.road) if route else None

    def _shot(self, snapshot: Snapshot, dt: float) -> Shot:
        self._clock += dt
        followed = snapshot.cars[FOLLOWED_CAR]
        chase = self._rig.follow_car(followed, dt, "far", Vec3.zero())
        camera = SHOT_SEQUENCE[int(self._clock / SHOT_SECONDS) % len(SHOT_SEQUENCE)]
        if self.close_up or (self._trackside and camera == "orbit"):
            forward = rotation(followed).get_forward()
            return orbit(followed, atan2(-forward.x, forward.y), self._clock, self._obstacles)
        if self._trackside and camera == "trackside":
            return self._trackside.watch(followed, snapshot.racers[FOLLOWED_CAR].distance)
        return chase

    def close(self) -> None:
        if self._session:
            self._presenter.close()
            self._session = None
