"""The main task: opens the window and the saved data, and gives the screens a frame at a time."""

from time import perf_counter

from direct.task.Task import Task

from game.audio.mixer import Mixer
from game.audio.music.jukebox import Jukebox
from game.audio.speakers import Speakers
from game.saves.choices import QualityName
from game.saves.profile import Profile
from game.saves.settings import Settings
from game.ui.canvas import Canvas
from game.ui.credits import Credits
from game.ui.notices import Notices
from input.devices import Devices
from input.gamepad import Pad, Pads
from input.keyboard import ALT_ENTER, Keyboard

from .frame_clock import FrameClock
from .graphics import Graphics
from .screen import ScreenStack, Status, Ui
from .window import Window


class App:
    def __init__(self, size: tuple[int, int] | None, quality: QualityName | None) -> None:
        """Raises NoWindowError. Always `close` it."""
        self.profile = profile = Profile()
        keyboard = Keyboard()
        window = Window(size, profile.settings.value, keyboard, lambda: self.screens.quit())
        devices = Devices(keyboard, Pads(window.base.devices))
        canvas = Canvas(window.output, window.base.cam2d)
        mixer = Mixer(window.base.sfxManagerList[0])
        self.screens: ScreenStack = ScreenStack(devices)
        clock = FrameClock(perf_counter())
        self.ui = Ui(self.screens, devices, window, clock, canvas, mixer, profile.storage.notices.append)
        self.graphics = Graphics(window, clock, profile.settings, quality, self.ui.notify)
        self.jukebox = Jukebox(
            window.base.musicManager,
            profile.settings.music_folder,
            profile.storage.cache / "rendered-music",
            self.ui.notify,
        )
        self.frame_cost = 0.0
        """Seconds of Python in the latest frame's main task."""
        self._speakers = Speakers(window.base, mixer, self.jukebox)
        self._notices = Notices(profile.storage.notices)
        self._pen = canvas.layer()
        self._overlay = canvas.layer()
        self._credits = Credits(canvas)
        self._frames = 0
        self._pads_shown: list[Pad | None] = []
        self._applied: Settings | None = None
        self._error: Exception | None = None
        self._apply_settings()
        window.base.taskMgr.add(self._main_task, "main", sort=10)  # after the events, before drawing

    def step(self) -> None:
        """Runs one frame. Raises PhysicsError, and any exception that a screen raised."""
        self.ui.window.step()
        if self._error:
            raise self._error

    def status(self) -> Status:
        """What it is showing, as plain data, for tests and tools."""
        status = {
            "frame": self._frames,
            "screen": type(self.screens.top).__name__,
            "texts": self.ui.canvas.visible_texts(),
            "pads": len(self.ui.devices.pads.connected),
            "quality": self.graphics.quality.name,
            "music": self.jukebox.playing,
            "size": self.ui.window.size,
        }
        for screen in self.screens.stack:
            status |= screen.status()
        return status

    def close(self) -> None:
        self.ui.devices.pads.stop_rumble()
        if size := self.ui.window.chosen_size:
            self.profile.settings.set(window_size=size)
        for part in (self.screens, self.graphics, self.profile, self.jukebox, self.ui.mixer, self.ui.window):
            part.close()

    def _main_task(self, task: Task) -> int:
        started = perf_counter()
        dt = self.ui.clock.tick(started)
        try:
            self._frame(dt)
        except Exception as error:  # `step` raises it instead, where Panda3D adds nothing to the message.
            self._error = error
        self.frame_cost = perf_counter() - started
        return Task.cont

    def _frame(self, dt: float) -> None:
        screens = self.screens
        devices = self.ui.devices
        window = self.ui.window
        settings = self.profile.settings
        self._frames += 1
        window.next_frame(dt)
        devices.next_frame(dt, window.focused)
        if (pads := [devices.last_pad, *devices.pads.connected]) != self._pads_shown:
            self._pads_shown = pads
            screens.redraw()  # Prompts name the pads' buttons, so they may have changed.
        if window.size != self.ui.canvas.pixels:
            self._resize()
        if "f3" in devices.keyboard.pressed:
            self.graphics.stats.toggle()
        if {"f11", ALT_ENTER}.intersection(devices.keyboard.pressed):
            settings.set(full_screen=not settings.value.full_screen)
        self.graphics.note_frame(dt, screens.top.is_driving)

        self._build_if_stale()
        screens.top.handle(dt)
        window.clicks.clear()
        window.typed.clear()
        window.lost_focus = False
        self._apply_settings()
        self._build_if_stale()
        for screen in screens.stack.copy():
            if screen in screens.stack:
                screen.animate(dt)
        screens.top.ease(dt)
        self._notices.update(dt)
        self._credits.show(screens.top.credits or self.graphics.credits)
        self._speakers.update(dt)
        self.ui.mixer.stop_faded()
        self.jukebox.update(screens.stack[0].music, dt)

    def _apply_settings(self) -> None:
        if (settings := self.profile.settings.value) is not self._applied:
            self._applied = settings
            self.ui.window.configure(settings.full_screen, settings.frame_cap)
            self.ui.devices.pads.configure(settings.pads, settings.bindings)
            self.ui.mixer.set_volumes(settings.volume, settings.engine_volume, settings.effects_volume)
            self.jukebox.volume = settings.volume * settings.music_volume

    def _resize(self) -> None:
        canvas = self.ui.canvas
        canvas.resize(self.ui.window.size)
        for pen in (self._pen, self._overlay):
            pen.path.remove_node()
        self._pen = canvas.layer()
        self._overlay = canvas.layer(1)
        self.graphics.stats.build(self._overlay)
        self._notices.build(self._overlay)
        self._credits.resize()
        self.screens.redraw()

    def _build_if_stale(self) -> None:
        if self.screens.stale:
            self.screens.stale = False
            self._pen.clear()
            self.screens.top.build(self._pen)
            self.ui.window.show_pointer(self.screens.top.uses_pointer)
