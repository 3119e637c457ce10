"""Watching a replay."""

from collections.abc import Callable
from typing import NamedTuple

from game.audio.soundscape import Soundscape
from game.race.laps import clock_text
from game.race.modes import TIME_ATTACK
from game.replay.playback import Playback
from game.saves.settings import SettingsFile
from game.session.replay import ReplaySession
from game.session.session import Snapshot
from game.shell.graphics import Graphics, freeze_gc
from game.shell.presenter import Presenter
from game.shell.screen import Screen, Status, Ui
from game.ui.canvas import Pen
from game.ui.dial import speed_in_units
from game.ui.palette import ACCENT, FAINT, GLASS, MUTED
from game.ui.penalty_notice import penalty_status
from game.ui.prompts import draw_prompts, pad_name
from game.view.cameras.camera import CAMERAS, Shot
from game.view.cameras.trackside import Trackside
from game.view.follower import Follower
from game.view.world.track_view import TrackView

from .photo import PhotoScreen

VIEWS = ("trackside", *CAMERAS)
SPEEDS = (1.0, 0.5, 0.25, 0.1, 4.0, 2.0)
SCRUB_SECONDS = 2.0  # Each press or repeat moves this far, at normal speed.
PAUSED_SCRUB_SCALE = 0.25


class ViewerControl(NamedTuple):
    meaning: str
    key_name: str = ""  # The label of a key that arrives as a menu move.
    key: str = ""  # A key that the viewer reads itself. Its label comes from the player's keyboard layout.
    button: str = ""  # A pad button that the viewer reads itself.
    menu_button: str = ""  # A pad button that arrives as a menu move.


CONTROLS = {
    "accept": ViewerControl("Pause", "Space", menu_button="face_a"),
    "right": ViewerControl("Scrub", "Left Right"),
    "down": ViewerControl("Car", "Up Down"),
    "speed": ViewerControl("Speed", key="x", button="face_x"),
    "camera": ViewerControl("Camera", key="c", button="face_y"),
    "bar": ViewerControl("Hide", key="h", button="lshoulder"),
    "photo": ViewerControl("Photo", key="p", button="back"),
    "save": ViewerControl("Save", key="v", button="rshoulder"),
    "back": ViewerControl("Leave", "Esc", menu_button="face_b"),
}


class ViewerScreen(Screen):
    """`save` is None for a replay that is already a file."""

    music = "driving"

    def __init__(
        self,
        ui: Ui,
        settings: SettingsFile,
        graphics: Graphics,
        track_view: TrackView,
        playback: Playback,
        leave: Callable[[], None],
        save: Callable[[], None] | None,
        save_photo: Callable[[bytes], None],
    ) -> None:
        config = playback.config
        car = playback.replay.cameras[0]
        self._ui = ui
        self._settings = settings
        self._leave = leave
        self._save = save
        self.session = ReplaySession(playback)
        route = config.track.route
        self._views = VIEWS if route else CAMERAS
        self._view: str = self._views[0]
        self._presenter = Presenter(self.session, graphics, track_view, 1, Soundscape(ui.mixer, config, 1))
        self._follower = Follower(self._presenter.scene, 0, car, "chase")
        self._trackside = Trackside(route.road) if route else None
        self._controls = {action: control for action, control in CONTROLS.items() if save or action != "save"}
        self._buttons: list[tuple[float, float, str]] = []
        self._save_photo = save_photo
        self._bar_shown = True
        self._shot: Shot | None = None
        freeze_gc()

    def build(self, pen: Pen) -> None:
        pen = pen.group()
        pen.show(self._bar_shown)
        self._timeline = (50.0, pen.height - 84, pen.width - 100)
        left, y, width = self._timeline
        pen.box(26, pen.height - 132, pen.width - 52, 112, GLASS, 14)
        self._car_label = pen.text("", left, y - 18, 20, weight="BlackItalic")
        self._playback_label = pen.text("", left + width, y - 18, 17, MUTED, "right")
        pen.box(left, y - 3, width, 6, FAINT, 3)
        self._knob = pen.group()
        self._knob.disc(0, 0, 8, ACCENT)
        self._buttons = []
        x = left
        for action, control in self._controls.items():
            key_name = control.key_name or self._ui.window.key_label(control.key).upper()
            pad = self._ui.devices.last_pad
            button = control.button or control.menu_button
            name = pad_name(button, pad) if pad and button else key_name
            end = draw_prompts(pen, x, y + 42, [(name, control.meaning)])
            self._buttons.append((x, end, action))
            x = end + 10

    def handle(self, dt: float) -> None:
        devices = self._ui.devices
        window = self._ui.window
        playback = self.session.playback
        pressed = {*devices.keyboard.pressed, *(name for pad in devices.pads.connected for name in pad.pressed)}
        direct = [action for action, control in self._controls.items() if pressed & {control.key, control.button}]
        actions = [*devices.moves, *direct]
        if not self._bar_shown and "mouse1" in window.clicks:
            actions.append("bar")
        elif self._bar_shown and (pointer := window.pointer):
            x, y = (value / self._ui.canvas.scale for value in pointer)
            left, bar_y, width = self._timeline
            if abs(y - bar_y) < 16 and ("mouse1" in window.clicks or window.dragging):
                self.seek(playback.start + (x - left) / width * (playback.end - playback.start))
            elif "mouse1" in window.clicks and y > bar_y:
                actions += [action for start, end, action in self._buttons if start < x < end]
        for action in actions:
            if action == "back":
                self._leave()
                return
            self._act(action)

    def seek(self, time: float) -> None:
        self.session.seek(time)
        self._follower.rig.cut()

    def animate(self, dt: float) -> None:
        session = self.session
        follower = self._follower
        snapshot = self._presenter.poll(dt)
        assert snapshot
        if not snapshot.entrants[follower.car]:
            self._follow_next_car(1)
        car = follower.car
        if self._view in CAMERAS:
            follower.view = self._view
            shot = follower.shot(snapshot, dt * session.pace)
        else:
            assert self._trackside
            follower.release_viewport()
            shot = self._trackside.watch(snapshot.cars[car], snapshot.racers[car].distance)
        if isinstance(top := self._ui.screens.top, PhotoScreen):
            follower.release_viewport()
            shot = top.shot
        self._shot = shot
        self._presenter.present(snapshot, [shot], dt, self._settings.value.field_of_view, [car])
        if self._ui.screens.top is self:
            self._update_bar(snapshot)

    def close(self) -> None:
        self._presenter.close()

    def status(self) -> Status:
        return {"time": self.session.time, "car": self._follower.car, "view": self._view, "speed": self.session.speed}

    def _act(self, action: str) -> None:
        session = self.session
        if action in ("accept", "start"):
            session.playing = not session.playing
            if session.time >= session.playback.end:
                self.seek(session.playback.start)
        elif action in ("left", "right"):
            self.seek(
                session.time + SCRUB_SECONDS * (1 if action == "right" else -1) * (session.pace or PAUSED_SCRUB_SCALE)
            )
        elif action in ("up", "down"):
            self._follow_next_car(1 if action == "down" else -1)
        elif action == "speed":
            session.speed = SPEEDS[(SPEEDS.index(session.speed) + 1) % len(SPEEDS)]
        elif action == "camera":
            self._view = self._views[(self._views.index(self._view) + 1) % len(self._views)]
        elif action == "bar":
            self._bar_shown = not self._bar_shown
            self._ui.screens.redraw()
        elif action == "photo" and self._shot and self._ui.screens.top is self:
            session.playing = False
            field_of_view = self._shot.angle(self._settings.value.field_of_view)
            self._ui.screens.push(PhotoScreen(self._ui, self._shot, field_of_view, self._save_photo))
        elif action == "save" and self._save:
            self._save()

    def _follow_next_car(self, step: int) -> None:
        """Empty slots are passed over. With no other car, the camera stays."""
        slots = self.session.config.slots
        for steps in range(1, slots):
            if (slot := (self._follower.car + step * steps) % slots) in self._presenter.scene.cars:
                self._follower.move_to(slot)
                return

    def _describe_car(self, snapshot: Snapshot) -> str:
        car = self._follower.car
        if not (entrant := snapshot.entrants[car]):
            return ""
        config = self.session.config
        # In time attack the cars have no order, and only a player's own laps are known.
        time_attack = config.mode is TIME_ATTACK
        is_placed = config.track.route and len(snapshot.order) > 1 and not time_attack
        place = f"{snapshot.order.index(car) + 1}.  " if is_placed else ""
        speed, units = speed_in_units(abs(snapshot.cars[car].speed), self._settings.value.miles)
        racer = snapshot.racers[car]
        lap_number = racer.laps if racer.finish else racer.laps + 1
        lap = f"Lap {lap_number}    " if config.track.closed and not (time_attack and entrant.remote) else ""
        penalty = " ".join(penalty_status(racer))
        return f"{place}{entrant.name}    {lap}{speed:.0f} {units}    {penalty}".rstrip()

    def _update_bar(self, snapshot: Snapshot) -> None:
        session = self.session
        playback = self.session.playback
        self._car_label.set(self._describe_car(snapshot))
        pace = f"\N{MULTIPLICATION SIGN}{session.speed:g}" if session.playing else "Paused"
        self._playback_label.set(f"{self._view.title()}    {pace}    {clock_text(session.time)[:-2]}")
        left, y, width = self._timeline
        self._knob.move(left + width * (session.time - playback.start) / (playback.end - playback.start), y)
