"""Lists of what is saved: replays and records."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from game.race.laps import clock_text
from game.replay.file import SUFFIX
from game.saves.championship import Season
from game.saves.medals import Medals, medal_won
from game.saves.records import Record, Records
from game.shell.screen import Ui
from models.formats.files import FileError

from .menu import Menu, Row


class ReplaysScreen(Menu):
    title, width = "Replays", 620.0

    def __init__(self, ui: Ui, folder: Path, watch: Callable[[Path], None]) -> None:
        super().__init__(ui)
        self._folder, self._watch = folder, watch
        self._files = sorted(folder.glob(f"*{SUFFIX}"), reverse=True)

    def rows(self) -> list[Row]:
        note = f"They are in {self._folder}"
        rows = [Row(path.stem, partial(self._watch, path), note=note) for path in self._files]
        return rows or [Row("None yet", self.back, note="Save one from the pause menu or the results.")]


class RecordsScreen(Menu):
    title, width = "Records", 700.0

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
        self._records, self._medals, self._watch_file = records, medals, watch
        self._seasons = [_season_row(season, show_season) for season in seasons]

    def rows(self) -> list[Row]:
        records = sorted(self._records.all.items(), key=lambda item: (item[1].track, item[1].lap_ms))
        return [*self._seasons, *(self._row(*item) for item in records)] or [
            Row("None yet", self.back, note="Finish a lap, or score in a free drive.")
        ]

    def _row(self, key: str, record: Record) -> Row:
        medal = medal_won(self._medals.known(key), record.lap_ms / 1000)
        figures = (
            f"{record.score:,} points" * bool(record.score),
            (medal or "").title(),
            clock_text(record.lap_ms / 1000) * bool(record.lap_ms),
        )
        note = f"Set on {record.lap_date}. Select it to watch the lap." if record.lap_date else ""
        return Row(
            f"{record.track}, {record.car}"[:40],
            partial(self._watch, key),
            "    ".join(filter(None, figures)),
            note=note,
        )

    def _watch(self, key: str) -> None:
        if ghosts := self._records.ghost_files(key):
            self._watch_file(ghosts[0])


def _season_row(season: Season, show: Callable[[Season], None]) -> Row:
    try:
        label = f"Championship, {season.player_car().name}"
    except FileError:
        label = "Championship"
    when = f"Finished on {season.finished_on}" if season.finished_on else "Finished"
    note = f"{when} against {season.level} rivals. Select it to see the final standings."
    return Row(label, partial(show, season), "Champion" if season.place == 1 else f"Place {season.place}", note=note)
