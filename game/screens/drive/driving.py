"""The screen for a drive. It passes the players' input to the session, and leaves to pause, restart or show results."""

from collections.abc import Callable
from typing import NamedTuple

from game.saves.settings import SettingsFile
from game.session.play import PlaySession
from game.shell.graphics import Graphics, freeze_gc
from game.shell.reloader import Reloader
from game.shell.screen import Screen, Status, Ui
from game.ui.canvas import Pen
from game.view.world.track_view import TrackView
from input.player_input import PlayerInput
from input.seating import reseat

from .overlay import DriveOverlay
from .view import WARM_UP_FRAMES, DriveView


def asks_for_the_map(player_input: PlayerInput) -> bool:
    """The map gives way to another action on the same control, which a player may have bound before towns came."""
    return +player_input.presses == {"map": 1}


class DriveExits(NamedTuple):
    pause: Callable[[str], None]  # It is given the reason, which is empty if none needs showing.
    results: Callable[[], None]
    restart: Callable[[], None]
    reloaded: Callable[[TrackView], None]
    show_map: Callable[[int], None] | None = None  # in a town; it is given the car of the player who asked


class DrivingScreen(Screen):
    uses_pointer = False
    music = "driving"

    def __init__(
        self,
        ui: Ui,
        settings: SettingsFile,
        graphics: Graphics,
        track_view: TrackView,
        session: PlaySession,
        exits: DriveExits,
    ) -> None:
        self.session = session
        self.exits = exits
        self._ui = ui
        self._settings = settings
        self._stats = graphics.stats
        self._view = DriveView(session, graphics, ui.mixer, track_view, settings.value.camera)
        self.scene = self._view.scene
        self._overlay = DriveOverlay(ui, settings, session)
        self._reloader = Reloader(graphics, session.plan.track_choice, ui.notify)
        freeze_gc()

    @property
    def is_driving(self) -> bool:
        return not self.session.physics.paused

    def build(self, pen: Pen) -> None:
        self._overlay.build(pen, self.scene.viewports.areas)

    def handle(self, dt: float) -> None:
        session = self.session
        settings = self._settings.value
        inputs = list(self.session.inputs.values())
        alone = len(inputs) == 1
        bindings = settings.bindings
        reseat(inputs, self._ui.devices.pads.connected)
        for player_input, follower in zip(inputs, self._view.followers, strict=True):
            player_input.read(bindings, settings.response)
            if player_input.presses["camera"]:
                follower.next_view()
                if alone:
                    self._settings.set(camera=follower.view)
        if session.plan.to_editor and self._asks_for_the_editor():
            session.plan.to_editor()
        elif (reason := self._reason_to_pause()) is not None:
            session.pause(settings.assists)
            if reason:
                self._ui.devices.ignore_driving(bindings)
            if self._ui.clock.stalled:
                # The release of a key may have been lost while the title bar was held.
                self._ui.devices.keyboard.release_all()
            self.exits.pause(reason)
        elif self.exits.show_map and (
            askers := [car for car, each in session.inputs.items() if asks_for_the_map(each)]
        ):
            session.pause(settings.assists)
            self.exits.show_map(askers[0])
        elif alone and inputs[0].presses["restart"] and session.can_restart:
            session.pause(settings.assists)
            self.exits.restart()
        else:
            session.drive(settings.assists, self._view_headings())
            if self._view.frames >= WARM_UP_FRAMES and session.physics.paused:
                session.physics.resume()
                self._ui.clock.expect_long_frames()  # The graphics driver may still be compiling shaders.
            if "f5" in self._ui.devices.keyboard.pressed:
                self._reloader.start()
            if track_view := self._reloader.poll():
                self.exits.reloaded(track_view)

    def animate(self, dt: float) -> None:
        if not (snapshot := self._view.poll(dt)):
            return
        self._view.draw(snapshot, dt, self._settings.value)
        self.scene.show_lettering(self._ui.screens.top is self)
        self._stats.update(dt, self.session.physics.timings)
        if self._ui.screens.top is self and not self._ui.screens.stale:
            self._overlay.update(snapshot, dt, self._view_headings(), self._view.mirrors)
            if self.session.result:
                self._ui.devices.ignore_driving(self._settings.value.bindings)
                self.exits.results()

    def close(self) -> None:
        self._view.close()

    def status(self) -> Status:
        session = self.session
        snapshot = self.session.snapshot
        if not snapshot:
            return {}
        return {
            "time": snapshot.time,
            "paused": session.physics.paused,
            "length": session.config.track.length,
            "cars": [car._asdict() for car in snapshot.cars],
            "racers": [racer._asdict() for racer in snapshot.racers],
            "walker": snapshot.walker._asdict(),
            "asked": [controls._asdict() for controls in session.sent.values()],
            "rewinding": snapshot.rewinding,
            "mirrors": self._view.mirrors,
            "ghost": self._view.ghost_shown,
        }

    def _asks_for_the_editor(self) -> bool:
        keyboard = self._ui.devices.keyboard
        pad = self._ui.devices.last_pad
        switching_windows = keyboard.chord & {"lalt", "ralt"}
        return ("tab" in keyboard.pressed and not switching_windows) or bool(pad and "face_y" in pad.pressed)

    def _view_headings(self) -> list[float]:
        return [follower.rig.heading for follower in self._view.followers]

    def _reason_to_pause(self) -> str | None:
        """The message to pause with, which may be empty, or None to keep driving."""
        devices = self._ui.devices
        window = self._ui.window
        inputs = self.session.inputs.values()
        for each in inputs:
            uses_every_device = each.pad is None and each.half is None
            if each.pad in devices.pads.unplugged or (devices.lost_pad and uses_every_device):
                return "A controller was unplugged."
        if self._ui.clock.stalled and self.is_driving:
            return "The picture froze, so the race waited."
        if window.focused and devices.pads.pad_needing_setup and len(inputs) == 1:
            return "Ready when you are."
        # Esc always works unless it is bound, so clearing the pause keys cannot trap anyone.
        escape = "escape" in devices.keyboard.pressed and not any(any(each.presses.values()) for each in inputs)
        left_while_loading = self._view.frames == WARM_UP_FRAMES and not window.focused
        asked = escape or any(each.presses["pause"] for each in inputs)
        return "" if asked or window.lost_focus or left_while_loading else None
