"""Watching a replay."""

from collections.abc import Callable

from game.audio.soundscape import Soundscape
from game.race.laps import clock_text
from game.replay.playback import Playback
from game.shell.app import App, Screen
from game.ui.canvas import Pen
from game.ui.dial import speed_in_units
from game.ui.palette import ACCENT, FAINT, GLASS, MUTED
from game.ui.prompts import draw_prompts
from game.view.camera import CAMERAS, CameraRig
from game.view.track_view import TrackView
from game.view.trackside import Trackside
from models.tracks.circuit import Circuit

from .loading import LoadingScreen

VIEWS = ("trackside", *CAMERAS)
SPEEDS = (1.0, 0.5, 0.25, 0.1, 4.0, 2.0)
SCRUB = 2.0  # s for each press or repeat
# action: key, pad button, what they are called, and what it does
CONTROLS = {
    "accept": ("", "", "Space", "A", "Pause"),
    "right": ("", "", "Left / Right", "Left / Right", "Scrub"),
    "down": ("", "", "Up / Down", "Up / Down", "Car"),
    "speed": ("x", "face_x", "", "X", "Speed"),
    "camera": ("c", "face_y", "", "Y", "Camera"),
    "back": ("", "", "Esc", "B", "Leave"),
}


def watch(app: App, playback: Playback, then: Callable[[], None] | None = None) -> None:
    app.switch(
        lambda: LoadingScreen(
            app,
            lambda: playback.event.track,
            lambda track_view: ViewerScreen(app, track_view, playback, then or app.go_home),
        )
    )


class ViewerScreen(Screen):
    def __init__(self, app: App, track_view: TrackView, playback: Playback, leave: Callable[[], None]) -> None:
        super().__init__(app)
        assert isinstance(track_view.track, Circuit)
        self._playback, self._leave = playback, leave
        self._show = app.open_scene(track_view, playback.event, 1)
        self._sound = Soundscape(app.mixer, playback.event.entrants, 1)
        self._rig, self._posts = CameraRig(track_view.obstacles), Trackside(track_view.track.road)
        self.time, self.car, self.view, self.speed, self.playing = playback.start, 0, VIEWS[0], SPEEDS[0], True
        self._buttons: list[tuple[float, float, str]] = []
        app.freeze_gc()

    def build(self, pen: Pen) -> None:
        self._bar = (50.0, pen.height - 84, pen.width - 100)
        left, y, width = self._bar
        pen.box(26, pen.height - 132, pen.width - 52, 112, GLASS, 14)
        self._who = pen.text("", left, y - 18, 20, weight="BlackItalic")
        self._status = pen.text("", left + width, y - 18, 17, MUTED, "right")
        pen.box(left, y - 3, width, 6, FAINT, 3)
        self._knob = pen.group()
        self._knob.disc(0, 0, 8, ACCENT)
        self._buttons, x = [], left
        for action, (key, _, key_name, pad_name, meaning) in CONTROLS.items():
            name = pad_name if self.app.devices.last_pad else key_name or self.app.window.key_label(key).upper()
            end = draw_prompts(pen, x, y + 42, [(name, meaning)])
            self._buttons.append((x, end, action))
            x = end + 18

    def handle(self, dt: float) -> None:
        app = self.app
        pressed = {*app.devices.keyboard.pressed, *(name for pad in app.devices.pads.connected for name in pad.pressed)}
        actions = [*app.devices.moves, *(action for action, names in CONTROLS.items() if pressed & {*names[:2]})]
        if pointer := app.window.pointer:
            (x, y), (left, bar_y, width) = (value / app.canvas.scale for value in pointer), self._bar
            if abs(y - bar_y) < 16 and ("mouse1" in app.window.clicks or app.window.dragging):
                self.seek(self._playback.start + (x - left) / width * (self._playback.end - self._playback.start))
            elif "mouse1" in app.window.clicks and y > bar_y:
                actions += [action for start, end, action in self._buttons if start < x < end]
        for action in actions:
            if action == "back":
                self._leave()
                return
            self._act(action)

    def _act(self, action: str) -> None:
        self._show.cars[self.car].seat(self._show.viewports.masks[0], "chase")
        if action in ("accept", "start"):
            self.playing = not self.playing
            if self.time >= self._playback.end:
                self.seek(self._playback.start)
        elif action in ("left", "right"):
            self.seek(self.time + SCRUB * (1 if action == "right" else -1) * (self.speed if self.playing else 0.25))
        elif action in ("up", "down"):
            self.car = (self.car + (1 if action == "down" else -1)) % len(self._show.cars)
            self._rig.cut()
        elif action == "speed":
            self.speed = SPEEDS[(SPEEDS.index(self.speed) + 1) % len(SPEEDS)]
        elif action == "camera":
            self.view = VIEWS[(VIEWS.index(self.view) + 1) % len(VIEWS)]
        self._show.cars[self.car].seat(self._show.viewports.masks[0], self.view)

    def seek(self, time: float) -> None:
        self.time = min(max(time, self._playback.start), self._playback.end)
        self._rig.cut()

    def animate(self, dt: float) -> None:
        app, playback, show = self.app, self._playback, self._show
        step = min(dt * self.speed * self.playing, playback.end - self.time)
        self.time += step
        self.playing &= self.time < playback.end
        cars, distances = playback.at(self.time)
        car, body = cars[self.car], show.cars[self.car]
        if self.view in CAMERAS:
            shot = self._rig.follow_car(car, step, self.view, body.eyes.get(self.view, body.eyes["bonnet"]))
        else:
            shot = self._posts.watch(car, distances[self.car])
        body.turn_wheel(0.5 * (car.left_angle + car.right_angle))
        clear = [0.0] * len(cars)
        show.set_quality(app.quality)
        show.draw(cars, clear, [shot], step, app.settings.field_of_view)
        self._sound.update(
            cars, [self.car], clear, show.viewports.cameras[0], dt, min(1.0, self.speed**0.5) * self.playing
        )

        place = f"{playback.order(self.time, distances).index(self.car) + 1}.  " * (len(cars) > 1)
        speed, units = speed_in_units(abs(car.speed), app.settings.miles)
        lap = min(playback.laps_done(self.car, self.time) + 1, playback.event.laps or 10**6)
        self._who.set(f"{place}{playback.event.entrants[self.car].name}    Lap {lap}    {speed:.0f} {units}")
        pace = f"\N{MULTIPLICATION SIGN}{self.speed:g}" if self.playing else "Paused"
        self._status.set(f"{self.view.title()}    {pace}    {clock_text(self.time)[:-2]}")
        left, y, width = self._bar
        self._knob.move(left + width * (self.time - playback.start) / (playback.end - playback.start), y)

    def close(self) -> None:
        self._show.close()
        self._sound.close()
