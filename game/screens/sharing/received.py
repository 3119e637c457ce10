"""The list of the codes that friends have sent."""

from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from game.race.laps import clock_text
from game.saves.records import Records, key_of_digests
from game.screens.common.menu import LEFT, ListScreen, Menu, Row, choice
from game.sharing.inbox import Received
from game.shell.screen import Ui
from game.ui.canvas import Pen
from game.ui.palette import ACCENT, INK, MUTED, WHITE
from models.formats.files import FileError

DRIVER_X = LEFT + 330  # canvas units
TIME_X = LEFT + 570  # canvas units, its right edge
STANDING_X = LEFT + 590  # canvas units
PASTE_NOTE = "Copy a friend's code first. Ctrl+V does the same in any menu. To send one, finish a lap or draw a track."


class ReceivedActions(NamedTuple):
    paste: Callable[[], None]
    race: Callable[[Received], None]
    pass_on: Callable[[Received], None]
    remove: Callable[[Received], None]


class ReceivedScreen(Menu):
    title = "Share codes"
    width = 920.0

    def __init__(self, ui: Ui, records: Records, listing: Future[list[Received]], actions: ReceivedActions) -> None:
        super().__init__(ui)
        self._records = records
        self._listing: Future[list[Received]] | None = listing
        self._actions = actions
        self._codes: list[Received] = []
        self._gaps: dict[Path, float] = {}
        """By the code's file, the seconds by which the player's record is slower than its time."""
        self._choices = {"Race it": actions.race, "Pass it on": actions.pass_on, "Remove": self._ask_to_remove}
        self._choice = "Race it"

    def rows(self) -> list[Row]:
        return [Row("Paste a code", self._actions.paste, note=PASTE_NOTE), *map(self._row, self._codes)]

    def prompts(self) -> list[tuple[str, str]]:
        prompts = super().prompts()
        return [("accept", self._choice), *prompts] if self._rows[self.focus].adjust else prompts

    def draw_row(self, pen: Pen, index: int, row: Row, y: float) -> None:
        if not index:
            super().draw_row(pen, index, row, y)
            return
        focused = index == self.focus
        plain = row._replace(label="")
        super().draw_row(pen, index, plain if focused else plain._replace(adjust=None, value=""), y)
        code = self._codes[index - 1]
        baseline = y + 0.5 * (self.row_height - 4) + 7
        colour, faint = (INK, INK) if focused else (WHITE, MUTED)
        pen.text(code.name, LEFT + 14, baseline, 20, colour, fit=DRIVER_X - LEFT - 30)
        if code.time:
            pen.text(code.time.driver, DRIVER_X, baseline, 17, faint, weight="Medium", fit=130)
            pen.text(clock_text(code.time.seconds), TIME_X, baseline, 18, colour, "right")
        gap = self._gaps.get(code.path)
        if gap is None:
            pen.text("" if code.track_digest else "New file", STANDING_X, baseline, 16, faint, weight="Medium")
        elif gap < 0.0:
            pen.text("Beaten", STANDING_X, baseline, 16, INK if focused else ACCENT)
        else:
            pen.text(f"+{gap:.3f}", STANDING_X, baseline, 16, faint, weight="Medium")

    def animate(self, dt: float) -> None:
        if self._listing and self._listing.done():
            self._codes, self._listing = self._listing.result(), None
            self._gaps = {code.path: gap for code in self._codes if (gap := self._gap(code)) is not None}
            self.ui.screens.redraw()

    def _gap(self, code: Received) -> float | None:
        with suppress(FileError):
            if code.time:
                record = self._records.all.get(key_of_digests(code.track_digest, code.time.car().digest))
                return (record.lap_ms - code.time.milliseconds) / 1000 if record and record.lap_ms else None
        return None

    def _row(self, code: Received) -> Row:
        if not code.track_digest:  # It is not ours to remove.
            return Row(
                code.name, partial(self._actions.race, code), note=code.problem or f"It is in {code.path.parent}."
            )
        note = code.problem or "It is among the tracks too, under From friends."
        row = choice(
            code.name, list(self._choices), self._choice, partial(setattr, self, "_choice"), self._choice, note
        )
        return row._replace(accept=partial(self._choices[self._choice], code))

    def _ask_to_remove(self, code: Received) -> None:
        def remove() -> None:
            self._actions.remove(code)
            self._codes.remove(code)
            self.ui.screens.pop()

        rows = [Row("Keep it", self.ui.screens.pop), Row("Remove it", remove, note="Your own records stay.")]
        self.ui.screens.push(ListScreen(self.ui, f"Remove {code.name}?", rows))
