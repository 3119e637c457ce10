"""The mouse, or a cursor that a pad's stick moves, as one pointer."""

from typing import NamedTuple

from game.shell.screen import Ui
from input.bindings import Control

from .camera import ScreenPoint

CURSOR_SPEED = 620.0  # canvas units a second
DEAD_ZONE = 0.15  # share of a stick's or a trigger's travel
TRIGGER_ZOOM_RATE = 9.0  # mouse wheel notches a second


class Pointer(NamedTuple):
    spot: ScreenPoint = (400.0, 300.0)
    pressed: bool = False  # the button went down in this frame
    down: bool = False
    orbiting: bool = False
    extending: bool = False  # Shift is held, to extend the selection
    zoom: float = 0.0  # mouse wheel notches
    push: ScreenPoint = (0.0, 0.0)  # canvas units of movement from a pad's stick in this frame


class PointerReader:
    def __init__(self, ui: Ui) -> None:
        self._ui = ui
        self._mouse = ui.window.pointer
        self.on_pad = bool(ui.devices.last_pad)
        self.now = Pointer()
        self._is_placed = False  # it waits for the first frame, since the canvas may have no size before that

    def read(self, dt: float) -> Pointer:
        window = self._ui.window
        keys = self._ui.devices.keyboard.held.keys()
        pad = self._ui.devices.last_pad
        spot = self._in_units(self._mouse) if self._mouse and not self._is_placed else self.now.spot
        self._is_placed = True
        mouse = window.pointer
        if mouse and (mouse != self._mouse or window.clicks):
            spot = self._in_units(mouse)
            self._mouse = mouse
            self.on_pad = False
        alt = bool(keys & {"lalt", "ralt"})
        now = Pointer(
            spot,
            pressed="mouse1" in window.clicks and not alt,
            down=window.dragging,
            orbiting=window.right_dragging or (window.dragging and alt),
            extending=bool(keys & {"lshift", "rshift"}),
            zoom=window.clicks.count("wheel_up") - window.clicks.count("wheel_down"),
        )
        if pad and window.focused:

            def axis(less: str, more: str) -> float:
                value = pad.readings.get(Control("pad", more), 0.0) - pad.readings.get(Control("pad", less), 0.0)
                return value * abs(value) * dt if abs(value) > DEAD_ZONE else 0.0

            push = CURSOR_SPEED * axis("stick_left", "stick_right"), CURSOR_SPEED * axis("stick_up", "stick_down")
            if any(push) or pad.pressed:
                self.on_pad = True
            if self.on_pad:
                orbiting = "rstick" in pad.held
                canvas = self._ui.canvas
                x, y = spot if orbiting else (spot[0] + push[0], spot[1] + push[1])
                now = Pointer(
                    (max(0.0, min(canvas.width, x)), max(0.0, min(canvas.height, y))),
                    pressed="face_a" in pad.pressed,
                    down="face_a" in pad.held,
                    orbiting=orbiting,
                    zoom=TRIGGER_ZOOM_RATE * axis("left_trigger", "right_trigger"),
                    push=push,
                )
        self.now = now
        return now

    def _in_units(self, pixels: ScreenPoint) -> ScreenPoint:
        return pixels[0] / self._ui.canvas.scale, pixels[1] / self._ui.canvas.scale
