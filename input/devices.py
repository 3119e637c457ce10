"""The keyboard and the pads together: which was used last, and what they ask of a menu."""

from typing import Literal

from .bindings import Bindings
from .gamepad import Pad, Pads
from .keyboard import Keyboard

Move = Literal["up", "down", "left", "right", "accept", "back", "start", "clear"]

_KEYS: dict[str, Move] = {
    "arrow_up": "up", "arrow_down": "down", "arrow_left": "left", "arrow_right": "right",
    "w": "up", "s": "down", "a": "left", "d": "right",
    "enter": "accept", "space": "accept", "escape": "back", "delete": "clear", "backspace": "clear",
}  # fmt: skip
_BUTTONS: dict[str, Move] = {
    "dpad_up": "up", "dpad_down": "down", "dpad_left": "left", "dpad_right": "right",
    "stick_up": "up", "stick_down": "down", "stick_left": "left", "stick_right": "right",
    "face_a": "accept", "face_b": "back", "start": "start", "face_x": "clear",
}  # fmt: skip
DIRECTIONS = ("up", "down", "left", "right")
REPEAT_DELAY_SECONDS = 0.4
REPEAT_INTERVAL_SECONDS = 0.09
# When a menu opens by itself, the driving controls work it only after they have been left alone for this long.
IGNORE_DRIVING_SECONDS = 1.0


class Devices:
    def __init__(self, keyboard: Keyboard, pads: Pads) -> None:
        self.keyboard = keyboard
        self.pads = pads
        self.last_pad: Pad | None = None
        """None while the keyboard was used last. Prompts and rumble follow it."""
        self.lost_pad = False
        """Whether the pad that was used last was unplugged during this frame."""
        self.moves: list[Move] = []
        """This frame's menu input. Menus are not rebindable, so they can never be locked out."""
        self._repeat_in: dict[Move, float] = {}
        self._ignored: set[str] = set()
        self._ignored_for = 0.0

    def next_frame(self, dt: float, focused: bool = True) -> None:
        self.keyboard.next_frame()
        self.pads.next_frame(dt)
        self.lost_pad = self.last_pad in self.pads.unplugged
        if self.keyboard.pressed or self.lost_pad:
            self.last_pad = None
        pads = self.pads.connected if focused else []  # pads report to background windows too
        self.last_pad = next((pad for pad in pads if pad.just_used), self.last_pad)
        newcomer = self.pads.pad_needing_setup  # its first press asks for the set-up, and for nothing else
        self._read_moves([pad for pad in pads if pad is not newcomer], dt)

    def _read_moves(self, pads: list[Pad], dt: float) -> None:
        pressed = [(key, _KEYS[key]) for key in self.keyboard.pressed if key in _KEYS]
        pressed += [(button, _BUTTONS[button]) for pad in pads for button in pad.pressed if button in _BUTTONS]
        self._ignored_for -= dt
        if self._ignored_for < 0.0:
            self._ignored = set()
        elif any(name in self._ignored and move not in DIRECTIONS for name, move in pressed):
            self._ignored_for = IGNORE_DRIVING_SECONDS  # The player is still tapping a control such as the handbrake.
        self.moves = [move for name, move in pressed if name not in self._ignored]
        held = {_KEYS.get(key) for key in self.keyboard.held}
        held |= {_BUTTONS.get(name) for pad in pads for name in pad.held}
        self._repeat_in = {move: wait - dt for move, wait in self._repeat_in.items() if move in held}
        self._repeat_in |= {move: REPEAT_DELAY_SECONDS for move in self.moves if move in DIRECTIONS}
        for move, wait in self._repeat_in.items():
            if wait <= 0.0:
                self.moves.append(move)
                self._repeat_in[move] = REPEAT_INTERVAL_SECONDS

    @property
    def prompt_pad(self) -> Pad | None:
        """The pad whose button names are shown for pad controls, even while the keyboard is in use."""
        return self.last_pad or next(iter(self.pads.connected), None)

    def stop_repeating(self) -> None:
        """Keep a key that is still held from driving from scrolling through the menu that opens."""
        self._repeat_in.clear()

    def ignore_driving(self, bindings: Bindings) -> None:
        """Keep whatever drives the car from acting on a menu, until the player has stopped driving."""
        driving = [slots for action, slots in bindings.items() if action != "pause"]
        self._ignored = {binding.name for slots in driving for binding in slots if binding}
        self._ignored_for = IGNORE_DRIVING_SECONDS

    @property
    def ignoring_driving(self) -> bool:
        return bool(self._ignored)
