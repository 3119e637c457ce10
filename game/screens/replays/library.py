"""Lists of what is saved: replays and records."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from game.race.laps import clock_text
from game.replay.contents import PHYSICS_VERSION
from game.replay.file import SUFFIX
from game.saves.championship import Season
from game.saves.medals import Medals
from game.saves.records import Record, Records, ghost_ms, physics_of
from game.screens.common.menu import LEFT, Menu, Row, choice
from game.shell.screen import Ui
from game.ui.canvas import Pen
from game.ui.cards import MEDAL_COLOURS
from game.ui.legible import legible
from game.ui.palette import INK, MUTED, WHITE
from models.formats.files import FileError

PHYSICS_NOTE_X = LEFT + 410  # canvas units
MEDAL_X = LEFT + 545  # canvas units

Action = Callable[[], None]


class ReplaysScreen(Menu):
    title = "Replays"
    width = 700.0

    def __init__(self, ui: Ui, folder: Path, actions: Mapping[str, Callable[[Path], None]]) -> None:
        """`actions` has what can be done with a replay, by name."""
        super().__init__(ui)
        self._folder = folder
        self._actions = actions
        self._action = next(iter(actions))
        self._files = sorted(folder.glob(f"*{SUFFIX}"), reverse=True)

    def rows(self) -> list[Row]:
        note = f"They are in {self._folder}. Put a friend's there to race it."
        template = choice("", list(self._actions), self._action, self._choose_action, self._action, note)
        rows = [
            template._replace(label=path.stem, accept=partial(self._actions[self._action], path))
            for path in self._files
        ]
        return rows or [Row("None yet", self.back, note="Save one from the pause menu or the results.")]

    def prompts(self) -> list[tuple[str, str]]:
        return [("accept", self._action), *super().prompts()] if self._files else super().prompts()

    def _choose_action(self, action: str) -> None:
        self._action = action


class RecordRow(NamedTuple):
    """A row of the Records screen."""

    subject: str | Season  # a record's key, or a finished season
    name: str
    figure: str
    medal: str = ""
    physics_note: str = ""  # It is empty for a record set with the current physics.


class RecordsScreen(Menu):
    title = "Records"
    width = 840.0

    def __init__(
        self,
        ui: Ui,
        records: Records,
        medals: Medals,
        seasons: Sequence[Season],
        watch: Callable[[Path], None],
        show_season: Callable[[Season], None],
    ) -> None:
        super().__init__(ui)
        self._records = records
        self._watch = watch
        self._show_season = show_season
        self._find_ghost = cache(records.watchable_ghost)
        listed = sorted(records.all.items(), key=lambda item: (-physics_of(item[0]), item[1].track, item[1].lap_ms))
        self._entries = [*map(_season_entry, seasons), *(_record_entry(*item, medals) for item in listed)]

    def rows(self) -> list[Row]:
        rows = [Row(entry.name, value=entry.figure) for entry in self._entries]
        if not rows:
            return [Row("None yet", self.back, note="Finish a lap, or score in a free drive.")]
        # Only the row in focus can be selected or shows its note, so only its files are looked at.
        subject = self._entries[self.focus].subject
        accept, note = self._about_record(subject) if isinstance(subject, str) else self._about_season(subject)
        rows[self.focus] = rows[self.focus]._replace(accept=accept, note=note)
        return rows

    def prompts(self) -> list[tuple[str, str]]:
        return super().prompts() if self._rows[self.focus].accept else [("back", "Back")]

    def draw_row(self, pen: Pen, index: int, row: Row, y: float) -> None:
        if not self._entries:
            super().draw_row(pen, index, row, y)
            return
        super().draw_row(pen, index, row._replace(label=""), y)
        entry = self._entries[index]
        focused = index == self.focus
        middle = y + 0.5 * (self.row_height - 4)
        detail_colour = INK if focused else MUTED
        pen.text(entry.name, LEFT + 14, middle + 7, 20, INK if focused else WHITE, fit=PHYSICS_NOTE_X - LEFT - 30)
        pen.text(entry.physics_note, PHYSICS_NOTE_X, middle + 6, 15, detail_colour, weight="Medium")
        if entry.medal:
            pen.disc(MEDAL_X, middle, 9, INK)  # Without an outline, gold would vanish on the highlighted row.
            pen.disc(MEDAL_X, middle, 7, MEDAL_COLOURS.get(entry.medal, WHITE))
            pen.text(entry.medal.title(), MEDAL_X + 16, middle + 6, 15, detail_colour, weight="Medium", fit=80)

    def _about_season(self, season: Season) -> tuple[Action, str]:
        when = f"Finished on {season.finished_on}" if season.finished_on else "Finished"
        note = f"{when} against {season.level} rivals. Select it to see the final standings."
        return partial(self._show_season, season), note

    def _about_record(self, key: str) -> tuple[Action | None, str]:
        record = self._records.all[key]
        ghost = self._find_ghost(key)
        sentences = [f"Set on {record.lap_date}."] if record.lap_date else []
        if physics_of(key) != PHYSICS_VERSION:
            sentences.append("Cars handled differently in the version that it comes from, so it stands apart.")
        if ghost and ghost_ms(ghost) == record.lap_ms:
            sentences.append("Select it to watch the lap.")
        elif ghost:
            sentences.append(f"Select it to watch the best lap that has a ghost, {clock_text(ghost_ms(ghost) / 1000)}.")
        elif record.lap_ms:
            sentences.append("It has no ghost to watch.")
        return partial(self._watch, ghost) if ghost else None, " ".join(sentences)


def _record_entry(key: str, record: Record, medals: Medals) -> RecordRow:
    name = legible(f"{record.track}, {record.car}")
    lap = record.lap_ms / 1000
    physics = physics_of(key)
    figures = []
    if record.score:
        figures.append(f"{record.score:,} points")
    if record.delivery_score:
        figures.append(f"{record.delivery_score:,} delivering")
    if lap:
        figures.append(clock_text(lap))
    figure = "   ".join(figures)
    row = RecordRow(key, name, figure, medals.won(key, record))
    if physics == PHYSICS_VERSION:
        return row
    return row._replace(physics_note="Earlier physics" if physics < PHYSICS_VERSION else "Later physics")


def _season_entry(season: Season) -> RecordRow:
    try:
        name = f"Championship, {season.player_car().name}"
    except FileError:
        name = "Championship"
    return RecordRow(season, name, "Champion" if season.place == 1 else f"Place {season.place}")
