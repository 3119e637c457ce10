"""The page on which the player chooses a server for leaderboards."""

from collections.abc import Callable
from functools import partial

from game.online.network.invite import Invite
from game.screens.common.menu import LEFT, TOP, Menu, Row
from game.screens.common.text_page import TextScreen
from game.screens.online.invite_text import MAX_TYPED_LENGTH, problem_with, problem_with_pasted, read_invite
from game.screens.online.remembered import LastGame
from game.shell import clipboard
from game.shell.screen import Ui
from game.ui.canvas import Pen
from game.ui.palette import WHITE

from .chosen_server import ChosenServerFile

EXPLANATION = "Leaderboards live on a server that you or a friend runs. Choose one by its invite."
PRIVACY = "No lap is sent until you say so."


class BoardServerScreen(Menu):
    """It pops itself, and then gives `choose` the invite, or None to forget the server."""

    title = "Leaderboards"
    top = TOP + 84
    reads_the_clipboard = True

    def __init__(
        self, ui: Ui, current: ChosenServerFile, last: LastGame | None, choose: Callable[[Invite | None], None]
    ) -> None:
        super().__init__(ui)
        self._current = current
        self._last = last
        self._on_choice = choose
        self._paste: clipboard.Paste | None = None
        self._paste_problem = ""

    def rows(self) -> list[Row]:
        paste_note = self._paste_problem or f"Copy the server's invite, and then choose this. {PRIVACY}"
        rows = [
            Row("Paste an invite", self._read_clipboard, note=paste_note),
            Row("Type an invite", self._ask_for_invite, note="Capitals, spaces and hyphens do not matter."),
        ]
        if self._last and (invite := Invite.parse(self._last.invite)) != self._current.invite:
            note = "The game that you last joined. It has boards if it is a dedicated server."
            rows.append(Row(f"Use {self._last.title}", partial(self._choose, invite), note=note))
        if self._current.invite:
            note = f"Your name and your laps stay on {self._current.title}, and are yours if you choose it again."
            rows.append(Row("Forget this server", partial(self._choose, None), note=note))
        return rows

    def decorate(self, pen: Pen) -> None:
        pen.text(EXPLANATION, LEFT + 14, TOP + 14, 19, WHITE, weight="Medium", wrap=self.width - 20)

    def handle(self, dt: float) -> None:
        if self._paste and (text := self._paste.text) is not None:
            self._paste = None
            self._take_pasted(text)
        elif self.ui.window.asks_to_paste:
            self.focus = 0
            self.move("accept")
        else:
            super().handle(dt)

    def _read_clipboard(self) -> None:
        self._paste = self._paste or clipboard.Paste()

    def _take_pasted(self, text: str) -> None:
        self._paste_problem = problem_with_pasted(text)
        if self._paste_problem:
            self.ui.notify(self._paste_problem)
            self.ui.screens.redraw()
        else:
            self._choose(read_invite(text))

    def _ask_for_invite(self) -> None:
        def choose(text: str) -> None:
            self._choose(read_invite(text))

        self._paste = None
        self.ui.screens.push(
            TextScreen(self.ui, "The invite", PRIVACY, MAX_TYPED_LENGTH, choose, problem_with, placeholder="tandem1-")
        )

    def _choose(self, invite: Invite | None) -> None:
        self.ui.screens.pop()
        self._on_choice(invite)
