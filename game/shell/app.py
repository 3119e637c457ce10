"""The main task: the window, the devices, the saved data, and a stack of screens."""

import gc
from collections.abc import Callable
from time import perf_counter
from typing import Any

from direct.task.Task import Task
from msgspec.structs import replace
from panda3d.core import SamplerState

from game.audio.mixer import Mixer
from game.race.config import RaceConfig
from game.race.race import Race
from game.saves.championship import Season
from game.saves.medals import Medals
from game.saves.records import Records
from game.saves.settings import Settings
from game.saves.storage import Document, Storage
from game.session.local import Pacer, on_own_thread
from game.ui.canvas import Canvas, Pen
from game.ui.notices import Notices
from game.ui.prompts import control_name
from game.ui.stats import Stats
from game.ui.text import load_font
from game.view.quality import PRESETS, AutoQuality, Quality, QualityName
from game.view.scene_view import SceneView
from game.view.track_view import TrackView
from input.bindings import Binding
from input.devices import Devices
from input.gamepad import Pads
from input.keyboard import Keyboard

from .loader import Loader
from .window import Window

LONGEST_FRAME = 0.5  # s; after a stall, animation moves on by no more than this


class Screen:
    """Only the top of the stack is drawn and given input, but every screen in it is animated."""

    uses_pointer = True

    def __init__(self, app: "App") -> None:
        self.app = app

    def build(self, pen: Pen) -> None:
        """Draw afresh: on coming to the top, on a resize, and after `App.redraw`."""

    def handle(self, dt: float) -> None:
        """Act on this frame's input."""

    def animate(self, dt: float) -> None:
        """Move whatever moves."""

    def close(self) -> None:
        """It has left the stack."""


class App:
    def __init__(
        self, size: tuple[int, int] | None, quality: QualityName | None, home: Callable[["App"], Screen]
    ) -> None:
        """Raises NoWindowError. Always `close` it."""
        self.running = True
        self.pacer: Pacer = on_own_thread
        self.after_tick: Callable[[Race], None] | None = None
        self.storage = storage = Storage()
        self._settings = Document(storage, storage.config / "settings.json", Settings)
        self.season = Document(storage, storage.data / "championship.json", Season)
        self.records, self.medals, self.loader = Records(storage), Medals(storage), Loader()
        keyboard = Keyboard()
        self.window = Window(size, self.settings.vsync, keyboard, self.quit)
        self.devices = Devices(keyboard, Pads(self.window.base.devices))
        self.mixer = Mixer(self.window.base.sfxManagerList[0])
        self.canvas, self.stats = Canvas(self.window.output, self.window.base.cam2d), Stats()
        self.screens: list[Screen] = []
        self.frame_cost = 0.0
        """Seconds of Python in the latest frame's main task."""
        self._home, self._quality = home, quality
        self._auto_quality = AutoQuality(self.window.renderer)
        self._notices = Notices(storage.notices)
        self._sign_font = load_font("Black", 96)
        self._sign_font.set_minfilter(SamplerState.FT_linear_mipmap_linear)
        self._pen, self._overlay = self.canvas.layer(), self.canvas.layer()
        self._stale, self._on_pad, self._last_frame = True, False, perf_counter()
        self._error: Exception | None = None
        self.change_settings()
        self.window.base.taskMgr.add(self._main_task, "main", sort=10)  # after the events, before drawing

    @property
    def settings(self) -> Settings:
        return self._settings.value

    def change_settings(self, **changes: Any) -> None:
        if any(getattr(self.settings, name) != value for name, value in changes.items()):
            self.edit_settings(lambda settings: replace(settings, **changes))
        if "quality" in changes:
            self._quality = None
        settings = self.settings
        self.bindings = settings.bindings
        self.window.configure(settings.full_screen, settings.frame_cap)
        self.mixer.set_volumes(settings.volume, settings.engine_volume, settings.effects_volume)

    def edit_settings(self, edit: Callable[[Settings], Settings]) -> None:
        self._settings.change(edit)
        self.bindings = self.settings.bindings

    @property
    def quality(self) -> Quality:
        return PRESETS.get(self._quality or self.settings.quality, self._auto_quality.quality)

    def name_of(self, binding: Binding) -> str:
        return control_name(binding, self.window.key_label)

    def notify(self, message: str) -> None:
        self.storage.notices.append(message)

    def open_scene(self, track_view: TrackView, event: RaceConfig, viewports: int) -> SceneView:
        track_view.add_lettering(self._sign_font)
        return SceneView(self.window.output, track_view, event.entrants, viewports, self.quality)

    def freeze_gc(self) -> None:
        """Collect garbage now, then exempt all that lives, so that no later collection is long enough to see."""
        gc.unfreeze()
        gc.collect()
        gc.freeze()

    def push(self, screen: Screen) -> None:
        self.screens.append(screen)
        self._changed_screen()

    def pop(self) -> None:
        self.screens.pop().close()
        self._changed_screen()

    def switch(self, make: Callable[[], Screen]) -> None:
        """Close every screen, and only then make the next, which may reuse their track."""
        while self.screens:
            self.pop()
        self.push(make())

    def go_home(self) -> None:
        self.switch(lambda: self._home(self))

    def redraw(self) -> None:
        self._stale = True

    def quit(self) -> None:
        self.running = False

    def step(self) -> None:
        """One frame. Raises whatever a screen did, and PhysicsError."""
        self.window.step()
        if self._error:
            raise self._error

    def close(self) -> None:
        self.devices.pads.stop_rumble()
        while self.screens:
            self.screens.pop().close()
        for part in (self.loader, self.medals, self.storage, self.mixer, self.window):
            part.close()

    def _changed_screen(self) -> None:
        self.devices.stop_repeating()
        self.devices.pads.stop_rumble()
        self.redraw()

    def _main_task(self, task: Task) -> int:
        started = perf_counter()
        dt, self._last_frame = min(started - self._last_frame, LONGEST_FRAME), started
        try:
            self._frame(dt)
        except Exception as error:  # raised by `step` instead, where Panda3D adds nothing to the message
            self._error = error
        self.frame_cost = perf_counter() - started
        return Task.cont

    def _frame(self, dt: float) -> None:
        self.devices.next_frame(dt, self.window.focused)
        if self._on_pad != bool(self.devices.last_pad):
            self._on_pad = not self._on_pad
            self.redraw()
        if self.window.size != self.canvas.pixels:
            self._resize()
        if "f3" in self.devices.keyboard.pressed:
            self.stats.toggle()
        if "f11" in self.devices.keyboard.pressed:
            self.change_settings(full_screen=not self.settings.full_screen)
        if (self._quality or self.settings.quality) == "auto":
            self._auto_quality.note_frame(dt, self.settings.frame_cap)

        self._build_if_stale()
        self.screens[-1].handle(dt)
        self.window.clicks.clear()
        self.window.lost_focus = False
        self._build_if_stale()
        for screen in self.screens.copy():
            if screen in self.screens:
                screen.animate(dt)
        self._notices.update(dt)
        self.mixer.stop_faded()

    def _resize(self) -> None:
        self.canvas.resize(self.window.size)
        for pen in (self._pen, self._overlay):
            pen.path.remove_node()
        self._pen, self._overlay = self.canvas.layer(), self.canvas.layer(1)
        self.stats.build(self._overlay)
        self._notices.build(self._overlay)
        self.redraw()

    def _build_if_stale(self) -> None:
        if self._stale:
            self._stale = False
            self._pen.clear()
            self.screens[-1].build(self._pen)
            self.window.show_pointer(self.screens[-1].uses_pointer)
