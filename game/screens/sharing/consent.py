"""The question that is put before a real town leaves this computer."""

from collections.abc import Callable

from game.screens.common.explained_menu import ExplainedMenu
from game.screens.common.menu import Row
from game.shell.screen import Ui
from game.ui.palette import WHITE
from models.towns.privacy import privacy_warning


def ask_before_sending(ui: Ui, real_town: str | None, recipients: str, action: str, send: Callable[[], object]) -> None:
    """`real_town` is its name. With None, as for a made-up town, there is nothing to ask. `action` labels the yes."""
    if real_town:
        ui.screens.push(ConsentScreen(ui, privacy_warning(real_town, recipients), action, send))
    else:
        send()


class ConsentScreen(ExplainedMenu):
    """The safe answer comes first, so that a stray press sends nothing."""

    title = "Show others this place?"
    width = 520.0
    text_colour = WHITE
    interruptible = False

    def __init__(self, ui: Ui, warning: str, action: str, send: Callable[[], object]) -> None:
        super().__init__(ui, warning)
        self._action = action
        self._send = send

    def rows(self) -> list[Row]:
        return [
            Row("Keep it private", self.back, note="Nothing about it has been sent."),
            Row(self._action, self._agree),
        ]

    def _agree(self) -> None:
        self.back()
        self._send()
