"""Players join a split-screen race on a pad or on half of the keyboard."""

from game.race.config import MAX_PLAYERS
from game.shell.app import App
from game.ui.canvas import Pen
from game.ui.palette import ACCENT, MUTED, PANEL, WHITE
from input.player_input import PlayerInput

from .demo import Demo
from .menu import Menu, Row
from .setup import SetupScreen


class JoinScreen(Menu):
    title, width = "Split screen", 330.0

    def __init__(self, app: App, demo: Demo) -> None:
        super().__init__(app)
        self._demo = demo
        self._inputs: list[PlayerInput] = []

    def rows(self) -> list[Row]:
        if len(self._inputs) < 2:
            return [
                Row(
                    "Waiting for players",
                    note="Each player presses their accelerator to join, and their brake to leave.",
                )
            ]
        return [Row("Continue", lambda: self.app.push(SetupScreen(self.app, self._demo, "race", self._inputs.copy())))]

    def _free_inputs(self) -> list[PlayerInput]:
        devices, taken = self.app.devices, {(player_input.half, player_input.pad) for player_input in self._inputs}
        offered = [(0, None), (1, None), *((None, pad) for pad in devices.pads.connected)]
        return [PlayerInput(devices, half, pad) for half, pad in offered if (half, pad) not in taken]

    def handle(self, dt: float) -> None:
        app, before, free = self.app, self._inputs.copy(), self._free_inputs()
        for player_input in (*self._inputs, *free):
            player_input.read(app.bindings, app.settings.response)
        self._inputs = [
            player_input
            for player_input in self._inputs
            if player_input.level("brake") < 0.5 and (player_input.pad is None or player_input.pads)
        ]
        joining = [
            player_input
            for player_input in free
            if player_input.level("throttle") > 0.5 or (player_input.pad and "face_a" in player_input.pad.pressed)
        ]
        self._inputs = (self._inputs + joining)[:MAX_PLAYERS]
        if self._inputs != before:
            app.mixer.play("accept")
            app.redraw()
        else:
            super().handle(dt)

    def decorate(self, pen: Pen) -> None:
        app = self.app
        keys = [
            app.name_of(binding)
            for player_input in self._free_inputs()
            for binding in player_input.bound(app.bindings, "throttle")
            if not player_input.pad
        ]
        invitation = "Press " + ", ".join(keys) + ", or A on a pad" if keys else "Press A on a pad"
        for index in range(MAX_PLAYERS):
            card, player_input = (
                pen.group(pen.width - 420, 150 + 104 * index),
                self._inputs[index] if index < len(self._inputs) else None,
            )
            card.box(0, 0, 380, 90, PANEL, 14)
            card.text(f"Player {index + 1}", 22, 38, 22, ACCENT if player_input else MUTED, weight="BlackItalic")
            if player_input is None:
                where = invitation
            elif player_input.pad:
                where = player_input.pad.device.name
            else:
                where = "  ".join(
                    app.name_of(binding)
                    for action in ("throttle", "left", "brake", "right")
                    for binding in player_input.bound(app.bindings, action)
                )
            card.text(where, 22, 68, 17, WHITE if player_input else MUTED, weight="Medium", fit=336)
