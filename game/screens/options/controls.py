"""Rebinding, with a live preview of the steering."""

from functools import partial
from math import degrees

from msgspec.structs import replace

from game.saves.settings import Settings, SettingsFile
from game.screens.common.menu import LEFT, Menu, Row
from game.shell.screen import Ui
from game.ui.canvas import Pen
from game.ui.palette import ACCENT, COOL, FAINT, INK, MUTED, PANEL, WHITE
from input import steering
from input.binding_capture import BindingCapture, rests_now
from input.bindings import ACTIONS, Binding, conflicts
from input.devices import Devices
from input.player_input import PlayerInput

COLUMNS = ("KEYS, LEFT", "KEYS, RIGHT", "PAD OR WHEEL")
FIRST_CELL, CELL = 200.0, 134.0
PATIENCE = 6.0  # s; every key can be bound, so waiting is the way to cancel


class SteeringPreview:
    """The front wheels at rest, moved by the same code as the car's."""

    def __init__(self, devices: Devices, settings: SettingsFile) -> None:
        self._settings, self._input, self._angle = settings, PlayerInput(devices), 0.0

    @property
    def steering_by_stick(self) -> bool:
        return any(pad.held & {"stick_left", "stick_right"} for pad in self._input.pads)

    def build(self, pen: Pen) -> None:
        pen = pen.group(pen.width - 236, 150)
        pen.box(0, 0, 200, 250, PANEL, 14)
        pen.text("TRY IT", 100, 30, 13, MUTED, "centre")
        pen.box(50, 88, 100, 5, FAINT, 2)
        self._wheels = [pen.group(x, 90) for x in (50, 150)]
        for wheel in self._wheels:
            wheel.box(-12, -30, 24, 60, WHITE, 7)
        self._degrees = pen.text("", 100, 158, 20, align="centre")
        self._pedals = {}
        for action, y in (("throttle", 192), ("brake", 224)):
            pen.text(action.upper(), 18, y, 11, MUTED)
            pen.box(90, y - 9, 92, 8, FAINT, 1)
            self._pedals[action] = pen.group(90, y - 9).box(0, 0, 92, 8, ACCENT, 1)

    def update(self, dt: float) -> None:
        self._input.read(self._settings.value.bindings, self._settings.value.response)
        self._angle = steering.advance(self._angle, self._input.steer, dt)

    def draw(self) -> None:
        for wheel in self._wheels:
            wheel.path.set_r(-degrees(self._angle))
        self._degrees.set(f"{abs(degrees(self._angle)):.0f}\N{DEGREE SIGN}")
        for action, bar in self._pedals.items():
            bar.set_sx(max(1e-3, self._input.level(action)))


class ControlsScreen(Menu):
    title, width, row_height = "Controls", FIRST_CELL + 3 * CELL, 33.0
    interruptible = False  # whoever is here is setting it up their own way

    def __init__(self, ui: Ui, settings: SettingsFile) -> None:
        super().__init__(ui)
        self._settings, self._preview = settings, SteeringPreview(ui.devices, settings)
        self._column = 2 if ui.devices.last_pad else 0
        self._capture: BindingCapture | None = None
        self._waited = 0.0

    def rows(self) -> list[Row]:
        self._conflicts = conflicts(self._settings.value.bindings)
        rows = [Row(label, self._listen, note=self._note(action)) for action, label in ACTIONS.items()]
        return [*rows, Row("Restore the defaults", lambda: self._settings.set(rebound={}))]

    def _note(self, action: str) -> str:
        if self._capture:
            return (
                "Move it all the way, then let go."
                if self._capture.measuring
                else "Press a key or button, or move an axis. Wait to cancel."
            )
        other = self._conflicts.get((action, self._column))
        return f"Conflict: this control is also bound to '{ACTIONS[other]}'." if other else ""

    def prompts(self) -> list[tuple[str, str]]:
        return [("accept", "Rebind"), ("clear", "Clear"), ("back", "Back")]

    def marks_whole_row(self) -> bool:
        return self.focus == len(ACTIONS)

    def draw_row(self, pen: Pen, index: int, row: Row, y: float) -> None:
        if index == len(ACTIONS):
            super().draw_row(pen, index, row, y)
            return
        action = list(ACTIONS)[index]
        pen.text(row.label, LEFT + 14, y + 21, 17, ACCENT if index == self.focus else WHITE)
        for column, binding in enumerate(self._settings.value.bindings[action]):
            x, focused = LEFT + FIRST_CELL + column * CELL, (index, column) == (self.focus, self._column)
            pen.box(x, y, CELL - 6, self.row_height - 4, ACCENT if focused else FAINT, 6)
            text = "Press or move" if focused and self._capture else self.ui.name_of(binding) if binding else ""
            clash = (action, column) in self._conflicts
            pen.text(
                "! " * clash + text,
                x + 0.5 * CELL - 3,
                y + 20,
                15,
                INK if focused else COOL if clash else WHITE,
                "centre",
                fit=CELL - 14,
            )
            self.hotspot(x, y, CELL, self.row_height, self._listen, partial(self._point_at, index, column))

    def _point_at(self, index: int, column: int) -> None:
        if (index, column) != (self.focus, self._column):
            self.focus, self._column = index, column
            self.ui.screens.redraw()

    def decorate(self, pen: Pen) -> None:
        for column, name in enumerate(COLUMNS):
            pen.text(name, LEFT + FIRST_CELL + (column + 0.5) * CELL - 3, self.top - 10, 12, MUTED, "centre")
        self._preview.build(pen)
        self._preview.draw()

    def move(self, move: str) -> None:
        if move in ("left", "right"):
            self._point_at(self.focus, (self._column + (1 if move == "right" else -1)) % len(COLUMNS))
        elif move == "clear" and self.focus < len(ACTIONS):
            self._bind(None)
        else:
            super().move(move)

    def _listen(self) -> None:
        self._capture, self._waited = BindingCapture(rests_now(self.ui.devices.pads.connected)), 0.0
        self.ui.screens.redraw()

    def _bind(self, binding: Binding | None) -> None:
        action, column = list(ACTIONS)[self.focus], self._column

        def rebind(settings: Settings) -> Settings:
            first, second, third = (
                binding if index == column else old for index, old in enumerate(settings.bindings[action])
            )
            return replace(settings, rebound=settings.rebound | {action: (first, second, third)})

        self._settings.change(rebind)
        self.ui.screens.redraw()

    def handle(self, dt: float) -> None:
        self._preview.update(dt)
        self._preview.draw()
        if not self._capture:
            super().handle(dt)
            return
        measuring = self._capture.measuring
        self._waited += dt * (not measuring)
        devices = self.ui.devices
        keys, found = devices.keyboard.pressed, self._capture.update(devices.pads.connected, dt)
        binding = Binding("key", keys[0]) if keys else found[1] if found else None
        if self._capture.measuring != measuring:
            self.ui.screens.redraw()
        if binding:
            self._bind(binding)
        if binding or self._waited > PATIENCE or self.ui.window.clicks:
            self._capture = None
            self.ui.devices.stop_repeating()
            self.ui.screens.redraw()
