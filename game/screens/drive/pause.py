"""The menu that opens over a paused drive."""

from collections.abc import Callable, Sequence

from game.screens.common.menu import Menu, Row
from game.shell.screen import Ui
from game.ui.prompts import pad_name
from input.player_input import PlayerInput
from input.seating import reseat, without_pads


class PauseScreen(Menu):
    title = "Paused"
    width = 330.0

    def __init__(
        self, ui: Ui, inputs: Sequence[PlayerInput], reason: str, choices: Callable[[], list[Row]], focus_on: str = ""
    ) -> None:
        """It opens on the row whose label is `focus_on`, or else on Resume."""
        super().__init__(ui)
        self._inputs = inputs
        self._reason = reason
        self._choices = choices
        self.focus = next((index for index, row in enumerate(self.rows()) if row.label == focus_on), 0)

    def rows(self) -> list[Row]:
        return [Row("Resume", self.back, note=self._waiting_for() or self._reason), *self._choices()]

    def handle(self, dt: float) -> None:
        waiting = without_pads(self._inputs)
        reseat(self._inputs, self.ui.devices.pads.connected)
        if (still_waiting := without_pads(self._inputs)) != waiting:
            self._reason = ""
            self.ui.screens.redraw()
            if still_waiting:
                return  # The press that reconnects one player must not resume without the others.
        super().handle(dt)

    def _waiting_for(self) -> str:
        if not (waiting := without_pads(self._inputs)):
            return ""
        number = self._inputs.index(waiting[0]) + 1
        button = pad_name("face_a", waiting[0].pad)
        return f"Player {number}: plug your pad back in, and press {button} on it."

    def move(self, move: str) -> None:
        super().move("back" if move == "start" else move)
