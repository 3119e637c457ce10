"""The table at the end of a race."""

from collections.abc import Callable, Sequence

from game.race.laps import clock_text
from game.saves.championship import POINTS
from game.session.config import SessionConfig
from game.session.result import Placing
from game.shell.screen import Ui
from game.ui.canvas import Pen

from .menu import Menu, Row, draw_table

TABLE_ROWS = 15


class ResultsScreen(Menu):
    width, can_go_back = 330.0, False

    def __init__(
        self, ui: Ui, plan: SessionConfig, result: Sequence[Placing], choices: Callable[[], list[Row]]
    ) -> None:
        super().__init__(ui)
        self._plan, self._result, self._choices = plan, result, choices
        self._own = [place for place, placing in enumerate(result) if placing.car in plan.cameras]
        if len(result) == 1:
            self.title = "Finished"
        elif len(self._own) > 1:
            self.title = f"{plan.race.entrants[result[0].car].name} wins"
        else:
            self.title = "You win!" if self._own == [0] else f"Place {self._own[0] + 1}"

    def rows(self) -> list[Row]:
        return self._choices()

    def decorate(self, pen: Pen) -> None:
        # In a big field: the leaders, and each player wherever they came.
        leaders = TABLE_ROWS - sum(place >= TABLE_ROWS - len(self._own) for place in self._own)
        places = sorted({*range(min(len(self._result), leaders)), *self._own})
        columns = [
            ("CAR", 240.0),
            ("TIME", 335.0),
            *[("BEST LAP", 425.0)] * self._plan.race.track.closed,
            *[("POINTS", 488.0)] * bool(self._plan.on_result),
        ]
        rows, own = [self._cells(place) for place in places], [places.index(place) for place in self._own]
        draw_table(pen, self._plan.race.track.name, columns, rows, own)

    def _cells(self, place: int) -> list[str]:
        placing = self._result[place]
        entrant = self._plan.race.entrants[placing.car]
        best = [clock_text(placing.best_lap) if placing.best_lap else ""] * self._plan.race.track.closed
        points = [str(POINTS[place])] if self._plan.on_result else []
        return [str(place + 1), entrant.name, entrant.car.name[:10], self._time(place), *best, *points]

    def _time(self, place: int) -> str:
        placing, winning = self._result[place], self._result[0].time
        if placing.time is None:
            return "no finish"
        if place and winning:
            return f"est. +{placing.time - winning:.1f}" if placing.estimated else f"+{placing.time - winning:.3f}"
        return f"est. {clock_text(placing.time)[:-2]}" if placing.estimated else clock_text(placing.time)
