"""The window, and the keyboard and mouse events that come from it."""

import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import pairwise
from statistics import median
from time import perf_counter

from direct.showbase.DirectObject import DirectObject
from direct.showbase.ShowBase import ShowBase
from panda3d.core import (
    ClockObject,
    GraphicsPipeSelection,
    GraphicsWindow,
    MouseButton,
    WindowProperties,
    load_prc_file_data,
)

from game.saves.settings import MIN_WINDOW_SIZE, Settings
from game.ui.text import can_show
from input.keyboard import Keyboard
from input.native_text import native_text

from .icon import set_icon
from .log import log, panda_log
from .scroll import Scroll

Size = tuple[int, int]
DEFAULT_SIZE = (1280, 720)  # pixels
# On a taller screen than this, the default size grows in proportion.
REFERENCE_SCREEN_HEIGHT = 1200  # pixels
BLANK_FRAMES = 8  # frames that are timed to find the display's refresh period
MAX_BLANK_SECONDS = 0.4
EDITING_KEYS = ("backspace", "delete", "arrow_left", "arrow_right", "home", "end")
# Without gl-max-errors, Panda3D stops drawing for good after 20 OpenGL errors.
CONFIG = """
window-title Tandem
depth-bits 24
textures-power-2 none
print-pipe-types false
model-cache-dir
want-render2dp false
default-directnotify-level error
gl-max-errors -1
glx-support-pbuffer false
notify-level error
"""


class NoWindowError(OSError):
    pass


@contextmanager
def _capture_stderr(logged: bool = True) -> Iterator[None]:
    """Hides from the player what C libraries write to standard error."""
    saved = os.dup(2)
    with tempfile.TemporaryFile() as capture:
        os.dup2(capture.fileno(), 2)
        try:
            yield
        finally:
            os.dup2(saved, 2)
            os.close(saved)
            capture.seek(0)
            if logged and (written := capture.read(2000).strip()):
                log.info("%s", written.decode(errors="replace"))


def opening_size(screen: Size, zoom: float = 1.0, remembered: Size | None = None) -> Size:
    """The size wanted, if it fits, or else one with room for a frame and a task bar. An unknown screen is 0x0."""
    screen_width, screen_height = screen
    scale = max(zoom, screen_height / REFERENCE_SCREEN_HEIGHT, 1.0)
    width, height = remembered or (round(scale * DEFAULT_SIZE[0]), round(scale * DEFAULT_SIZE[1]))
    if not all(screen) or (width <= screen_width and height <= screen_height):
        return width, height
    return min(width, screen_width * 9 // 10), min(height, screen_height * 8 // 10)


class Window(DirectObject):
    def __init__(self, size: Size | None, settings: Settings, keyboard: Keyboard, on_close: Callable[[], None]) -> None:
        """Raises NoWindowError."""
        # Without auto-flip, Panda3D shows a frame only as it begins the next, so under vsync the input for that next
        # frame waits a whole refresh. With no vsync the wait is short, and lets drawing finish while Python runs.
        load_prc_file_data("tandem", CONFIG + f"sync-video {int(settings.vsync)}\nauto-flip {int(settings.vsync)}\n")
        self._panda_log = panda_log()
        with _capture_stderr():
            pipe = GraphicsPipeSelection.get_global_ptr().make_module_pipe("pandagl")
        # On an X server with no GLX, Panda3D only complains, and then Mesa crashes opening the window.
        if "GLX extension not supported" in self._panda_log.drain() or not pipe or not pipe.is_valid():
            raise NoWindowError("no display or no OpenGL was found, so only simulate, verify and list will work here.")
        with _capture_stderr(logged=False):  # With no sound card, ALSA prints a page of harmless errors.
            self.base = base = ShowBase(windowType="none")
        self._screen = pipe.get_display_width(), pipe.get_display_height()
        self._windowed_size = self._opened_at = size or opening_size(
            self._screen, pipe.get_display_zoom(), settings.window_size
        )
        with _capture_stderr():
            base.openMainWindow(
                pipe=pipe, size=self._windowed_size, type="onscreen", makeCamera=False, requireWindow=False
            )
        self._panda_log.drain()
        if base.win:
            driver = base.win.get_gsg()
            facts = driver.get_driver_version, driver.get_driver_renderer, driver.get_driver_vendor
            log.info("OpenGL %s on %s, by %s", *map(native_text, facts))
        if not isinstance(base.win, GraphicsWindow) or not base.win.get_gsg().get_supports_glsl():
            base.destroy()
            raise NoWindowError(
                "this display has no OpenGL 2.1, which the game needs; try updating the graphics driver."
            )
        self.output: GraphicsWindow = base.win
        set_icon(self.output)
        self.renderer = native_text(self.output.get_gsg().get_driver_renderer)
        self.focused = True  # With no window manager, focus never arrives, so only its loss counts.
        self.lost_focus = False
        self.clicks: list[str] = []
        self.typed: list[str] = []
        """This frame's letters and EDITING_KEYS, in order, with the repeats of a key that is held."""
        self._had_focus = False
        self._full_screen = False
        self._keyboard = keyboard
        self._scroll = Scroll()
        self._scroll_events: list[str] = []

        base.disableMouse()
        for unused in ("collisionLoop", "ivalLoop", "resetPrevTransform"):
            base.taskMgr.remove(unused)
        thrower = base.buttonThrowers[0].node()  # type: ignore[attr-defined]
        thrower.set_raw_button_down_event("key-down")
        thrower.set_raw_button_up_event("key-up")
        thrower.set_button_down_event("button-down")
        thrower.set_button_repeat_event("button-repeat")
        thrower.set_keystroke_event("keystroke")
        self.output.set_close_request_event("close-request")
        self.accept("key-down", keyboard.press)
        self.accept("key-up", keyboard.release)
        self.accept("button-down", self._note_button)
        self.accept("button-repeat", self._note_button)
        self.accept("keystroke", lambda letter: self.typed.extend(filter(str.isprintable, letter)))
        self.accept("close-request", on_close)
        self.accept("window-event", self._note_focus)

    @property
    def size(self) -> Size:
        return max(1, self.output.get_x_size()), max(1, self.output.get_y_size())

    @property
    def chosen_size(self) -> Size | None:
        """The size that the player has dragged the window to, or None if they have not."""
        properties = self.output.get_properties()
        not_windowed = self._full_screen or properties.fullscreen or properties.minimized or self.size == self._screen
        size = self._windowed_size if not_windowed else self.size
        return size if size != self._opened_at and min(size) >= MIN_WINDOW_SIZE else None

    @property
    def pointer(self) -> tuple[float, float] | None:
        """In pixels from the top left."""
        pointer = self.output.get_pointer(0)
        return (pointer.x, pointer.y) if pointer.in_window else None

    @property
    def dragging(self) -> bool:
        return bool(self.base.mouseWatcherNode.is_button_down(MouseButton.one()))

    @property
    def right_dragging(self) -> bool:
        return bool(self.base.mouseWatcherNode.is_button_down(MouseButton.three()))

    @property
    def asks_to_paste(self) -> bool:
        """Whether a shortcut for pasting was pressed in this frame. It follows the letter on the key, as is usual."""
        keyboard = self._keyboard
        if keyboard.commanding:
            return any(self.key_label(key).lower() == "v" for key in keyboard.pressed)
        return "insert" in keyboard.pressed and bool(keyboard.chord & {"lshift", "rshift"})

    def key_label(self, position: str) -> str:
        """What is printed on that key in the player's layout or, if the typeface cannot show that, on a US one."""
        keys = self.output.get_keyboard_map()
        button = keys.get_mapped_button(position)
        label = native_text(lambda: keys.get_mapped_button_label(position)) or (button.name if button else "")
        legible = label.strip() and "\N{REPLACEMENT CHARACTER}" not in label and can_show(label.title())
        return label if legible else position

    def configure(self, full_screen: bool, frame_cap: int) -> None:
        clock = ClockObject.get_global_clock()
        clock.set_mode(ClockObject.M_limited if frame_cap else ClockObject.M_normal)
        if frame_cap:
            clock.set_frame_rate(frame_cap)
        if full_screen != self._full_screen:
            self._full_screen = full_screen
            # After two quick presses it may not have left the screen's size yet.
            if full_screen and self.size != self._screen:
                self._windowed_size = self.size
            self.output.request_properties(
                WindowProperties(fullscreen=full_screen, size=self._screen if full_screen else self._windowed_size)
            )

    def time_blank_frames(self) -> float:
        """Returns the seconds that an empty frame takes. Under vsync, that is the display's refresh period."""
        times = [perf_counter()]
        while len(times) <= BLANK_FRAMES and times[-1] < times[0] + MAX_BLANK_SECONDS:
            self.base.graphicsEngine.render_frame()
            times.append(perf_counter())
        periods = [after - before for before, after in pairwise(times)]
        return median(periods[len(periods) // 2 :])  # A driver queues the first few frames without waiting.

    def step(self) -> None:
        """Run every task once. `taskMgr.step` would also take over Ctrl-C, and print about it."""
        self.base.taskMgr.mgr.poll()
        self._panda_log.drain()

    def next_frame(self, dt: float) -> None:
        """Add this frame's notches of the wheel to `clicks`."""
        self.clicks += self._scroll.notches(self._scroll_events, dt)
        self._scroll_events = []

    def show_pointer(self, shown: bool) -> None:
        self.output.request_properties(WindowProperties(cursor_hidden=not shown))

    def close(self) -> None:
        self.ignore_all()
        self.base.destroy()
        self._panda_log.drain()

    def _note_button(self, name: str) -> None:
        name = name.rpartition("-")[2]  # without its modifiers
        if name in ("mouse1", "mouse3"):
            self.clicks.append(name)
        elif name in ("wheel_up", "wheel_down"):
            self._scroll_events.append(name)
        elif name in EDITING_KEYS:
            self.typed.append(name)

    def _note_focus(self, window: GraphicsWindow) -> None:
        properties = window.get_properties()
        in_front = bool(properties.foreground and not properties.minimized)
        if self._had_focus and not in_front:
            self._keyboard.release_all()
            self.focused = False
            self.lost_focus = True
        if in_front:
            self.focused = True
        self._had_focus = in_front
