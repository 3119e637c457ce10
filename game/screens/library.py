"""Lists of what is saved: replays and records."""

from functools import partial
from pathlib import Path

from game.race.laps import clock_text
from game.replay.file import SUFFIX, load_replay
from game.replay.playback import Playback
from game.saves.medals import medal_won
from game.saves.records import Record
from game.shell.app import App
from game.view.track_view import TrackView
from models.catalogue import Track

from .loading import LoadingScreen
from .menu import Menu, Row
from .viewer import ViewerScreen


def _watch_file(app: App, path: Path) -> None:
    opened: list[Playback] = []

    def read() -> Track:
        replay = load_replay(path)
        opened.append(Playback(replay, replay.event()))
        return opened[0].event.track

    def show(track_view: TrackView) -> ViewerScreen:
        return ViewerScreen(app, track_view, opened[0], app.go_home)

    app.switch(lambda: LoadingScreen(app, read, show))


class ReplaysScreen(Menu):
    title, width = "Replays", 620.0

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self._files = sorted(app.records.replay_folder.glob(f"*{SUFFIX}"), reverse=True)

    def rows(self) -> list[Row]:
        note = f"They are in {self.app.records.replay_folder}"
        rows = [Row(path.stem, partial(_watch_file, self.app, path), note=note) for path in self._files]
        return rows or [Row("None yet", self.back, note="Save one from the pause menu or the results.")]


class RecordsScreen(Menu):
    title, width = "Records", 700.0

    def rows(self) -> list[Row]:
        records = sorted(self.app.records.all.items(), key=lambda item: (item[1].track, item[1].lap_ms))
        return [self._row(*item) for item in records] or [
            Row("None yet", self.back, note="Finish a lap, or score in a free drive.")
        ]

    def _row(self, key: str, record: Record) -> Row:
        medal = medal_won(self.app.medals.known(key), record.lap_ms / 1000)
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
        if ghosts := self.app.records.ghost_files(key):
            _watch_file(self.app, ghosts[0])
