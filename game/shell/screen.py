"""Screens, the stack that they sit on, and the input and output that every screen is given."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from game.audio.mixer import Mixer
from game.audio.music.score import Mood
from game.ui.canvas import Canvas, Pen
from game.ui.prompts import control_name
from input.bindings import Binding
from input.devices import Devices

from .frame_clock import FrameClock
from .window import Window

Status = dict[str, Any]


class Screen:
    """Only the top of the stack is drawn and given input, but every screen in it is animated."""

    uses_pointer = True
    music: Mood = "menu"  # The screen at the bottom of the stack chooses the music.
    interruptible = False  # by the set-up screen for a new pad, or by a pasted share code
    reads_the_clipboard = False  # whether it has a use of its own for what is pasted

    @property
    def is_driving(self) -> bool:
        """Whether its frame times are typical of a race, so that the automatic quality can go by them."""
        return False

    @property
    def credits(self) -> Sequence[str]:
        """For a map that it shows. Those of a town in the scene behind it are shown without its asking."""
        return ()

    def build(self, pen: Pen) -> None:
        """Draw afresh: on coming to the top, on a resize, and after `ScreenStack.redraw`."""

    def handle(self, dt: float) -> None:
        """Act on this frame's input."""

    def animate(self, dt: float) -> None:
        """Move whatever moves."""

    def ease(self, dt: float) -> None:
        """Move what `build` drew, while it is on top."""

    def close(self) -> None:
        """Called when it leaves the stack."""

    def status(self) -> Status:
        """Its part of `App.status`."""
        return {}


class ScreenStack:
    def __init__(self, devices: Devices) -> None:
        self.stack: list[Screen] = []
        self.running = True
        self.stale = True
        """Whether the top screen must be built again."""
        self._devices = devices

    @property
    def top(self) -> Screen:
        return self.stack[-1]

    def push(self, screen: Screen) -> None:
        self.stack.append(screen)
        self._changed()

    def pop(self) -> None:
        self.stack.pop().close()
        self._changed()

    def switch(self, make: Callable[[], Screen]) -> None:
        """Close every screen, and only then make the next, which may reuse their track."""
        self.close()
        self.push(make())

    def redraw(self) -> None:
        self.stale = True

    def quit(self) -> None:
        self.running = False

    def close(self) -> None:
        while self.stack:
            self.pop()

    def _changed(self) -> None:
        self._devices.stop_repeating()
        self._devices.pads.stop_rumble()
        self.redraw()


class Ui(NamedTuple):
    screens: ScreenStack
    devices: Devices
    window: Window
    clock: FrameClock
    canvas: Canvas
    mixer: Mixer
    notify: Callable[[str], None]

    def name_of(self, binding: Binding) -> str:
        return control_name(binding, self.window.key_label, self.devices.prompt_pad)
