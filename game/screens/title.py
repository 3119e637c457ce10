"""The title menu."""

from collections.abc import Callable
from functools import partial

from game.shell.app import App
from game.ui.canvas import Pen
from game.ui.palette import ACCENT, MUTED

from .demo import Demo
from .join import JoinScreen
from .library import RecordsScreen, ReplaysScreen
from .menu import LEFT, Menu, Row
from .options import OptionsScreen
from .season import SeasonScreen
from .setup import SetupScreen


class TitleScreen(Menu):
    width, top, can_go_back = 330.0, 196.0, False

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self._demo = Demo(app)

    def rows(self) -> list[Row]:
        app, demo = self.app, self._demo
        seasons = app.season.value.unfinished()
        championship = partial(SeasonScreen, app, seasons[0]) if seasons else partial(SetupScreen, app, demo, "season")
        screens = (
            ("Race", partial(SetupScreen, app, demo, "race"), "Against as many as 39 rivals."),
            (
                "Time trial",
                partial(SetupScreen, app, demo, "time-trial"),
                "Chase medals, and the ghost of your best lap.",
            ),
            ("Championship", championship, "Six circuits, for points."),
            ("Free drive", partial(SetupScreen, app, demo, "free"), "Drift, jump and smash for a score."),
            ("Split screen", partial(JoinScreen, app, demo), "Two to four players."),
            ("Replays", partial(ReplaysScreen, app), ""),
            ("Records", partial(RecordsScreen, app), ""),
            ("Settings", partial(OptionsScreen, app), ""),
        )
        return [
            *(Row(label, partial(self._open, make), note=note) for label, make, note in screens),
            Row("Quit", app.quit),
        ]

    def _open(self, make: Callable[[], Menu]) -> None:
        self.app.push(make())

    def decorate(self, pen: Pen) -> None:
        pen.text("TANDEM", LEFT + 10, 128, 78, weight="BlackItalic")
        for x, width, colour in ((LEFT + 14, 220, ACCENT), (LEFT + 246, 80, MUTED)):
            pen.shape([(x + 3, 144), (x + width + 3, 144), (x + width, 153), (x, 153)], colour)

    def animate(self, dt: float) -> None:
        top = self.app.screens[-1]
        self._demo.close_up = isinstance(top, SetupScreen) and top.showing_car
        self._demo.update(dt, 0.2)

    def close(self) -> None:
        self._demo.close()
