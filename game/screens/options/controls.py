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
ACTION_LABEL_WIDTH = 200.0  # canvas units
CELL_WIDTH = 134.0  # canvas units
# Every key can be bound, so the way to cancel a rebinding is to wait.
CAPTURE_TIMEOUT = 6.0  # s


class SteeringPreview:
    """Shows the front wheels of a car at rest, steered by the same code as in a race."""

    def __init__(self, devices: Devices, settings: SettingsFile) -> None:
        self._settings = settings
        self._input = PlayerInput(devices)
        self._angle = 0.0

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
    title = "Controls"
    width = ACTION_LABEL_WIDTH + 3 * CELL_WIDTH
    row_height = 33.0
    # A player on this screen is binding a new pad by hand, so the guided set-up must not open over it.
    interruptible = False

    def __init__(self, ui: Ui, settings: SettingsFile) -> None:
        super().__init__(ui)
        self._settings = settings
        self._preview = SteeringPreview(ui.devices, settings)
        self._column = 2 if ui.devices.last_pad else 0
        self._capture: BindingCapture | None = None
        self._waited = 0.0

    def rows(self) -> list[Row]:
        self._conflicts = conflicts(self._settings.value.bindings)
        rows = [Row(label, self._start_capture, note=self._note(action)) for action, label in ACTIONS.items()]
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

    def highlights_whole_row(self) -> bool:
        return self.focus == len(ACTIONS)

    def draw_row(self, pen: Pen, index: int, row: Row, y: float) -> None:
        if index == len(ACTIONS):
            super().draw_row(pen, index, row, y)
            return
        action = list(ACTIONS)[index]
        pen.text(row.label, LEFT + 14, y + 21, 17, ACCENT if index == self.focus else WHITE)
        for column, binding in enumerate(self._settings.value.bindings[action]):
            x = LEFT + ACTION_LABEL_WIDTH + column * CELL_WIDTH
            focused = (index, column) == (self.focus, self._column)
            pen.box(x, y, CELL_WIDTH - 6, self.row_height - 4, ACCENT if focused else FAINT, 6)
            text = self.ui.name_of(binding) if binding else ""
            if focused and self._capture:
                text = "Press or move"
            colour = WHITE
            if (action, column) in self._conflicts:
                text = f"! {text}"
                colour = COOL
            pen.text(
                text, x + 0.5 * CELL_WIDTH - 3, y + 20, 15, INK if focused else colour, "centre", fit=CELL_WIDTH - 14
            )
            self.hotspot(
                x, y, CELL_WIDTH, self.row_height, self._start_capture, partial(self._focus_on_cell, index, column)
            )

    def _focus_on(self, index: int) -> None:
        # A rebinding is for the focused cell, and a key or the pointer may move in the very frame that began it.
        if not self._capture:
            super()._focus_on(index)

    def _focus_on_cell(self, index: int, column: int) -> None:
        if not self._capture and (index, column) != (self.focus, self._column):
            self.focus = index
            self._column = column
            self.ui.screens.redraw()

    def decorate(self, pen: Pen) -> None:
        for column, name in enumerate(COLUMNS):
            pen.text(
                name, LEFT + ACTION_LABEL_WIDTH + (column + 0.5) * CELL_WIDTH - 3, self.top - 10, 12, MUTED, "centre"
            )
        self._preview.build(pen)
        self._preview.draw()

    def move(self, move: str) -> None:
        if move in ("left", "right"):
            self._focus_on_cell(self.focus, (self._column + (1 if move == "right" else -1)) % len(COLUMNS))
        elif move == "clear" and self.focus < len(ACTIONS):
            self._bind(None)
        else:
            super().move(move)

    def _start_capture(self) -> None:
        self._capture = BindingCapture(rests_now(self.ui.devices.pads.connected))
        self._waited = 0.0
        self.ui.screens.redraw()

    def _bind(self, binding: Binding | None) -> None:
        action = list(ACTIONS)[self.focus]
        column = self._column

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
        if not measuring:
            self._waited += dt
        devices = self.ui.devices
        keys = devices.keyboard.pressed
        found = self._capture.update(devices.pads.connected, dt)
        binding = None
        if keys:
            binding = Binding("key", keys[0])
        elif found:
            binding = found[1]
        if self._capture.measuring != measuring:
            self.ui.screens.redraw()
        if binding:
            self._bind(binding)
        if binding or self._waited > CAPTURE_TIMEOUT or self.ui.window.clicks:
            self._capture = None
            self.ui.devices.stop_repeating()
            self.ui.screens.redraw()
