"""The menu that opens over a paused drive."""

from collections.abc import Callable, Sequence

from game.shell.screen import Ui
from input.player_input import PlayerInput

from .menu import Menu, Row


class PauseScreen(Menu):
    title, width = "Paused", 330.0

    def __init__(self, ui: Ui, inputs: Sequence[PlayerInput], reason: str, choices: Callable[[], list[Row]]) -> None:
        super().__init__(ui)
        self._inputs, self._reason, self._choices = inputs, reason, choices

    def rows(self) -> list[Row]:
        return [Row("Resume", self.back, note=self._reason), *self._choices()]

    def handle(self, dt: float) -> None:
        # A pad plugged back in is a new device, so it goes to whoever lost theirs.
        spare = [pad for pad in self.ui.devices.pads.connected if all(pad is not each.pad for each in self._inputs)]
        for each in self._inputs:
            if each.pad and not each.pads and spare:
                each.pad = spare.pop()
        super().handle(dt)

    def move(self, move: str) -> None:
        super().move("back" if move == "start" else move)
