"""Leads from the editor to its menus and its test drives, and back."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from game.drivers.skill import AUTOPILOT
from game.editor.model.document import TrackDocument
from game.editor.view.workbench import Workbench
from game.editor.view.world import World
from game.race.config import MAX_CARS, RaceConfig
from game.race.modes import PRACTICE, RACE, TIME_TRIAL
from game.saves.profile import Profile
from game.screens.common.menu import Row
from game.session.config import SessionConfig
from game.shell.graphics import Graphics
from game.shell.screen import Screen, Ui
from game.view.world.track_view import TrackView
from models.cars.spec import Car
from models.tracks.track import Track

from .editing import DriveKind, EditorExits, EditorScreen
from .menus import EditorMenu

AUTHORS_GOAL = "Set the time for your friends to beat."
ON_DISK_NOTE = "Your changes are kept, and offered when you come back."
NOT_ON_DISK_NOTE = "Your latest changes are not on the disk yet. They are lost if you quit before they are."


class EditorFlow:
    """Always `close` it."""

    def __init__(
        self,
        ui: Ui,
        profile: Profile,
        graphics: Graphics,
        document: TrackDocument,
        driving: Callable[[TrackView, SessionConfig], Screen],
        leave: Callable[[], None],
        share_as_author: Callable[[Track, Car, Callable[[], None]], None],
    ) -> None:
        self._ui = ui
        self._settings = profile.settings
        self._driving = driving
        self._leave = leave
        self._share_as_author = share_as_author
        self._bench = Workbench(document, World(graphics, profile.settings.value.usual_car()))

    def show(self) -> None:
        exits = EditorExits(self._go, self._open_menu, self._save)
        self._screen = EditorScreen(self._ui, self._bench, self._settings.value.miles, exits)
        self._ui.screens.switch(lambda: self._screen)

    def close(self) -> None:
        self._bench.document.close()
        self._bench.world.close()

    def _go(self, kind: DriveKind) -> None:
        track_view = self._bench.world.track_view
        assert track_view
        plan = replace(self._plan(track_view.track, kind), to_editor=self.show)
        drive = partial(self._ui.screens.switch, lambda: self._driving(track_view, plan))
        if kind == "share":
            self._share_as_author(track_view.track, self._bench.world.car, drive)
        else:
            drive()

    def _plan(self, track: Track, kind: DriveKind) -> SessionConfig:
        settings = self._settings.value
        car = self._bench.world.car
        you = replace(settings.player(car), skill=AUTOPILOT if kind == "autopilot" else None)
        if kind == "race":
            rivals = min(settings.rivals, (track.max_cars or MAX_CARS) - 1)
            field = settings.line_up(track, [you], rivals)
            return SessionConfig(RaceConfig(track, field, RACE, settings.laps, RACE.countdown))
        if kind == "time trial":
            return SessionConfig(RaceConfig(track, [you], TIME_TRIAL, None, TIME_TRIAL.countdown))
        if kind == "share":
            return SessionConfig(RaceConfig(track, [you], TIME_TRIAL, 1, TIME_TRIAL.countdown), goal=AUTHORS_GOAL)
        assert track.route
        # A test drive is not scored, since each version of the road would leave its own score in the records.
        draft = self._bench.draft
        point = draft.selected_point
        start = None if point is None else track.route.safe_start_near(draft.places[point])
        return SessionConfig(RaceConfig(track, [you], PRACTICE, start_at=start))

    def _save(self, as_a_copy: bool = False) -> None:
        self._bench.document.save(as_a_copy, lambda path: self._settings.set(track=str(path)))

    def _open_menu(self) -> None:
        screens, document = self._ui.screens, self._bench.document

        def then(act: Callable[[], object]) -> Callable[[], None]:
            def close_and_act() -> None:
                screens.pop()
                act()

            return close_and_act

        def discard() -> None:
            document.discard()
            self._leave()

        def ask() -> None:
            screens.push(EditorMenu(self._ui, lambda: [Row("Discard them", discard)], "Lose the changes?"))

        def rows() -> list[Row]:
            choices = [
                Row("Race it", then(partial(self._screen.go, "race")), note="With your usual car and rivals."),
                Row("Time trial", then(partial(self._screen.go, "time trial")), note="It gets medals of its own."),
                Row(
                    "Watch the autopilot", then(partial(self._screen.go, "autopilot")), note="From the selected point."
                ),
                Row("Share", then(partial(self._screen.go, "share")), note="As a code that fits in a message."),
                Row("Save", then(self._save), note="It appears in the menus, under Your own."),
            ]
            if document.path:
                choices.append(Row("Save a copy", then(partial(self._save, as_a_copy=True))))
            if document.is_saved:
                return [*choices, Row("Main menu", self._leave)]
            note = ON_DISK_NOTE if document.is_on_disk else NOT_ON_DISK_NOTE
            return [*choices, Row("Main menu", self._leave, note=note), Row("Discard the changes", then(ask))]

        screens.push(EditorMenu(self._ui, rows))
