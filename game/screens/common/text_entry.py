"""A field to type a line of text into, by keyboard, pad or mouse."""

from bisect import bisect_left
from collections.abc import Callable

from game.shell import clipboard
from game.shell.screen import Status, Ui
from game.ui.canvas import Pen
from game.ui.edited_line import EditedLine
from game.ui.palette import ACCENT, INK, MUTED
from game.ui.prompts import menu_key, pad_name
from input.devices import DIRECTIONS

from . import screen_keyboard
from .screen_keyboard import ScreenKeyboard, key_area

FIELD_HEIGHT = 46.0  # canvas units
FIELD_PADDING = 14.0  # canvas units
KEYBOARD_GAP = 10.0  # canvas units
TEXT_SIZE = 20.0  # canvas units
BLINK_PERIOD = 1.0  # s
# The key of the screen's keyboard that each of these stands for.
_PAD_SHORTCUTS = {"face_b": "Cancel", "start": "Done", "face_x": "Delete", "face_y": "Space", "lstick": "Shift"}
_PAD_CARET_KEYS = {"lshoulder": "arrow_left", "rshoulder": "arrow_right"}


class TextEntry:
    """While a screen has one open, it calls `handle` in place of its own, so that no key also drives or selects.

    Begin with the frame after the one that opened it, or the key that opened it would be typed too. Call `draw` from
    the screen's `build`; after that, it draws its own changes. `on_done` gets the text, trimmed, and it may be empty.
    """

    def __init__(
        self,
        ui: Ui,
        max_length: int,
        on_done: Callable[[str], object],
        on_cancel: Callable[[], object],
        text: str = "",
        placeholder: str = "",
    ) -> None:
        self._ui = ui
        self._line = EditedLine(text, max_length)
        self._on_done = on_done
        self._on_cancel = on_cancel
        self._placeholder = placeholder
        self._keyboard = ScreenKeyboard()
        self.uses_screen_keyboard = bool(ui.devices.last_pad) or "mouse1" in ui.window.clicks
        """Whether the pad or the mouse was used last."""
        self._paste: clipboard.Paste | None = None
        self._pointer = ui.window.pointer
        self._first_shown = 0  # A long text scrolls, to keep the caret in view.
        self._blink = 0.0
        self._width = 0.0
        self._keyboard_corner = (0.0, 0.0)
        self._always_shows_keyboard = False
        self._field_pen: Pen | None = None
        self._caret_pen: Pen | None = None
        self._keyboard_pen: Pen | None = None

    @property
    def text(self) -> str:
        return self._line.text

    def prompts(self) -> list[tuple[str, str]]:
        """For `draw_prompts`."""
        if pad := self._ui.devices.last_pad:
            meanings = {"face_a": "Type", "face_x": "Delete", "face_y": "Space", "start": "Done", "face_b": "Cancel"}
            return [(pad_name(button, pad), meaning) for button, meaning in meanings.items()]
        return [(menu_key("accept", None), "Done"), (menu_key("back", None), "Cancel")]

    def draw(self, pen: Pen, x: float, y: float, width: float, always_shows_keyboard: bool = False) -> None:
        """`x` and `y` are the field's top left corner on the canvas. The keyboard needs a `width` of 520 or more.

        The keyboard goes below the field if there is room, and otherwise above it.
        """
        below = y + FIELD_HEIGHT + KEYBOARD_GAP
        fits_below = below + screen_keyboard.HEIGHT <= pen.height
        self._keyboard_corner = x, (below if fits_below else y - KEYBOARD_GAP - screen_keyboard.HEIGHT)
        self._width = width
        self._always_shows_keyboard = always_shows_keyboard
        self._field_pen = pen.group(x, y)
        self._keyboard_pen = pen.group(*self._keyboard_corner)
        self._draw_field()
        self._draw_keyboard()

    def handle(self, dt: float) -> None:
        line_before = self._line.text, self._line.caret
        keyboard_before = self._keyboard_look
        self._take_paste()
        keys = [*self._keys_from_keyboard(), *self._keys_from_pad(), *self._keys_from_mouse()]
        for key in keys:
            if key in ("Done", "Cancel"):
                break
            self._press(key)
        self._blink += dt
        if (self._line.text, self._line.caret) != line_before:
            self._blink = 0.0
            self._draw_field()
        if self._keyboard_look != keyboard_before:
            self._draw_keyboard()
        if self._caret_pen:
            self._caret_pen.show(self._blink % BLINK_PERIOD < 0.6 * BLINK_PERIOD)
        if "Cancel" in keys:
            self._on_cancel()
        elif "Done" in keys:
            self._on_done(self.text.strip())

    def status(self) -> Status:
        """`keys` has the middle of each key on the screen, in pixels."""
        keys = {}
        for key in self._keyboard.keys if self._shows_keyboard else ():
            x, y, width, height = key_area(key, self._width)
            middle = self._keyboard_corner[0] + x + width / 2, self._keyboard_corner[1] + y + height / 2
            keys[key.label] = [value * self._ui.canvas.scale for value in middle]
        return {"typed": self.text, "caret": self._line.caret, "keys": keys, "key": self._keyboard.focus.label}

    @property
    def _shows_keyboard(self) -> bool:
        return self.uses_screen_keyboard or self._always_shows_keyboard

    @property
    def _keyboard_look(self) -> object:
        return self.uses_screen_keyboard, self._keyboard.shifted, self._keyboard.focus

    def _keys_from_keyboard(self) -> list[str]:
        keyboard = self._ui.devices.keyboard
        window = self._ui.window
        if keyboard.pressed:
            self.uses_screen_keyboard = False
        if window.asks_to_paste:
            return ["Paste"]
        if keyboard.commanding:  # On some systems a shortcut types its letter too.
            return []
        endings = {"enter": "Done", "escape": "Cancel"}
        return [*window.typed, *(endings[key] for key in keyboard.pressed if key in endings)]

    def _keys_from_pad(self) -> list[str]:
        if not (pad := self._ui.devices.last_pad):
            return []
        if pad.just_used:
            self.uses_screen_keyboard = True
        keys = []
        for move in self._ui.devices.moves:
            if move in DIRECTIONS:
                self._keyboard.move(move)
                self._ui.mixer.play("move", 0.6)
            elif move == "accept":
                keys.append(self._keyboard.focus.label)
        shortcuts = _PAD_SHORTCUTS | _PAD_CARET_KEYS
        return keys + [shortcuts[button] for button in pad.pressed if button in shortcuts and self._ui.window.focused]

    def _keys_from_mouse(self) -> list[str]:
        window = self._ui.window
        pointer = window.pointer
        moved = pointer != self._pointer
        self._pointer = pointer
        clicks = window.clicks.count("mouse1")
        if "mouse3" in window.clicks:
            return ["Cancel"]
        if not pointer or not (clicks or moved):
            return []
        x, y = (value / self._ui.canvas.scale for value in pointer)
        left, top = self._keyboard_corner
        on_a_key = self._shows_keyboard and self._keyboard.point_at(x - left, y - top, self._width)
        if on_a_key or clicks:
            self.uses_screen_keyboard = True
        return [self._keyboard.focus.label] * clicks if on_a_key else []

    def _press(self, key: str) -> None:
        if key == "Shift":
            self._keyboard.shifted = not self._keyboard.shifted
        elif key == "Paste":
            self._paste = self._paste or clipboard.Paste()
        else:
            self._line.press({"Space": " ", "Delete": "backspace"}.get(key, key))
            self._keyboard.shifted = False

    def _take_paste(self) -> None:
        if self._paste and (text := self._paste.text) is not None:
            self._paste = None
            self._line.insert(text.strip())
            if not text:
                self._ui.notify("There is no text on the clipboard.")

    def _draw_field(self) -> None:
        if not (pen := self._field_pen):
            return
        pen.clear()
        pen.box(0, 0, self._width, FIELD_HEIGHT, ACCENT, 10)
        pen.box(2, 2, self._width - 4, FIELD_HEIGHT - 4, INK, 8)
        room = self._width - 2 * FIELD_PADDING
        baseline = FIELD_HEIGHT / 2 + 7
        text = self._line.text
        caret = self._line.caret
        if not text:
            pen.text(self._placeholder, FIELD_PADDING + 6, baseline, TEXT_SIZE - 2, MUTED, weight="Medium", fit=room)
        label = pen.text("", FIELD_PADDING, baseline, TEXT_SIZE)

        def width_of(start: int, end: int) -> float:
            label.set(text[start:end])
            return label.size[0]

        first = min(self._first_shown, max(0, caret - 1))
        while first and width_of(first - 1, len(text)) <= room:
            first -= 1
        first += bisect_left(range(first, caret), True, key=lambda start: width_of(start, caret) <= room)
        last = caret + bisect_left(range(caret, len(text)), True, key=lambda end: width_of(first, end + 1) > room)
        self._first_shown = first
        self._caret_pen = pen.group()
        self._caret_pen.box(FIELD_PADDING + width_of(first, caret), 11, 2, FIELD_HEIGHT - 22, ACCENT, 1)
        label.set(text[first:last])

    def _draw_keyboard(self) -> None:
        if pen := self._keyboard_pen:
            pen.clear()
            if self._shows_keyboard:
                self._keyboard.draw(pen, self._width, self.uses_screen_keyboard)
