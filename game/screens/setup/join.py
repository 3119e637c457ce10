"""Players join a split-screen race on a pad or on half of the keyboard."""

from collections.abc import Callable

from game.race.config import MAX_PLAYERS
from game.saves.settings import SettingsFile
from game.screens.common.menu import Menu, Row
from game.shell.screen import Ui
from game.ui.canvas import Pen
from game.ui.palette import ACCENT, MUTED, PANEL, WHITE
from game.ui.prompts import pad_name
from input.player_input import PlayerInput


class JoinScreen(Menu):
    title = "Split screen"
    width = 330.0

    def __init__(self, ui: Ui, settings: SettingsFile, then: Callable[[list[PlayerInput]], None]) -> None:
        super().__init__(ui)
        self._settings = settings
        self._then = then
        self._inputs: list[PlayerInput] = []

    def rows(self) -> list[Row]:
        if len(self._inputs) < 2:
            note = "Each player presses their accelerator to join, and their brake to leave."
            return [Row("Waiting for players", note=note)]
        return [Row("Continue", lambda: self._then(self._inputs.copy()))]

    def _free_inputs(self) -> list[PlayerInput]:
        devices = self.ui.devices
        taken = {(player.half, player.pad) for player in self._inputs}
        offered = [(0, None), (1, None), *((None, pad) for pad in devices.pads.connected)]
        return [PlayerInput(devices, half, pad) for half, pad in offered if (half, pad) not in taken]

    def handle(self, dt: float) -> None:
        ui = self.ui
        before = self._inputs.copy()
        free = self._free_inputs()
        for player in (*self._inputs, *free):
            player.read(self._settings.value.bindings, self._settings.value.response)
        self._inputs = [
            player for player in self._inputs if player.level("brake") < 0.5 and (player.pad is None or player.pads)
        ]
        joining = [
            player
            for player in free
            if player.level("throttle") > 0.5 or (player.pad and "face_a" in player.pad.pressed)
        ]
        self._inputs = (self._inputs + joining)[:MAX_PLAYERS]
        if self._inputs != before:
            ui.mixer.play("accept")
            ui.screens.redraw()
        else:
            super().handle(dt)

    def decorate(self, pen: Pen) -> None:
        ui = self.ui
        keys = [
            ui.name_of(binding)
            for player in self._free_inputs()
            for binding in player.bound(self._settings.value.bindings, "throttle")
            if not player.pad
        ]
        free_pad = next((player.pad for player in self._free_inputs() if player.pad), None)
        pad_prompt = f"{pad_name('face_a', free_pad)} on a pad"
        invitation = "Press " + ", ".join([*keys, f"or {pad_prompt}" if keys else pad_prompt])
        for index in range(MAX_PLAYERS):
            card = pen.group(pen.width - 420, 150 + 104 * index)
            player = self._inputs[index] if index < len(self._inputs) else None
            card.box(0, 0, 380, 90, PANEL, 14)
            card.text(f"Player {index + 1}", 22, 38, 22, ACCENT if player else MUTED, weight="BlackItalic")
            if player is None:
                caption = invitation
            elif player.pad:
                caption = player.pad.name
            else:
                caption = "  ".join(
                    ui.name_of(binding)
                    for action in ("throttle", "left", "brake", "right")
                    for binding in player.bound(self._settings.value.bindings, action)
                )
            card.text(caption, 22, 68, 17, WHITE if player else MUTED, weight="Medium", fit=336)
