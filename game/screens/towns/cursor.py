"""The mouse, a pad's stick and the arrow keys, as one cursor over a map."""

from game.editor.view.pointer import Pointer, PointerReader
from game.shell.screen import Ui
from game.ui.towns.map_view import Spot

# A held key starts slowly, so that a tap makes a small step.
SLOWEST_KEY_SPEED = 110.0  # canvas units a second
FASTEST_KEY_SPEED = 720.0  # canvas units a second
KEY_ACCELERATION = 900.0  # canvas units a second, each second
KEY_ZOOM_RATE = 7.0  # mouse wheel notches a second
PRESS_KEY = "space"
LEFT = {"arrow_left", "a", "dpad_left"}
RIGHT = {"arrow_right", "d", "dpad_right"}
UP = {"arrow_up", "w", "dpad_up"}
DOWN = {"arrow_down", "s", "dpad_down"}
ZOOM_OUT = {"q", "-", "page_down"}
ZOOM_IN = {"e", "=", "page_up"}


class MapCursor:
    def __init__(self, ui: Ui) -> None:
        self._ui = ui
        self._reader = PointerReader(ui)
        self._key_speed = SLOWEST_KEY_SPEED
        self._mouse = ui.window.pointer
        self.is_mouse = "mouse1" in ui.window.clicks
        """Whether the mouse moved it last. If not, it must be drawn."""
        # What was held as the map opened was for the screen before, and is ignored until it has been let go.
        self._stale = self._held()
        self._reader.read(0.0)

    @property
    def spot(self) -> Spot:
        return self._reader.now.spot

    def move_to(self, spot: Spot) -> None:
        self._reader.now = self._reader.now._replace(spot=spot)

    def read(self, dt: float) -> Pointer:
        window, canvas = self._ui.window, self._ui.canvas
        now = self._reader.read(dt)
        self._stale &= self._held()
        # A tap can be over within a frame.
        held = self._held() - self._stale | set(self._ui.devices.keyboard.pressed)

        def axis(less: set[str], more: set[str]) -> int:
            return bool(held & more) - bool(held & less)

        across, down = axis(LEFT, RIGHT), axis(UP, DOWN)
        step = self._key_speed * dt
        self._key_speed = min(FASTEST_KEY_SPEED, self._key_speed + KEY_ACCELERATION * dt)
        if not (across or down):
            self._key_speed = SLOWEST_KEY_SPEED
        if window.pointer and (window.pointer != self._mouse or window.clicks):
            self._mouse = window.pointer
            self.is_mouse = True
        elif across or down or any(now.push):
            self.is_mouse = False
        x, y = now.spot[0] + across * step, now.spot[1] + down * step
        self.move_to((max(0.0, min(canvas.width, x)), max(0.0, min(canvas.height, y))))
        return Pointer(
            self.spot,
            pressed=now.pressed or PRESS_KEY in self._ui.devices.keyboard.pressed,
            down=now.down or PRESS_KEY in held,
            zoom=now.zoom + KEY_ZOOM_RATE * dt * axis(ZOOM_OUT, ZOOM_IN),
            push=(now.push[0] + across * step, now.push[1] + down * step),
        )

    def _held(self) -> set[str]:
        devices = self._ui.devices
        return {*devices.keyboard.held, *(devices.last_pad.held if devices.last_pad else ())}
