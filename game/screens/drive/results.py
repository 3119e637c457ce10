"""The table at the end of a race or a challenge, with a podium for a win."""

from collections.abc import Callable, Sequence

from game.race.laps import clock_text
from game.saves.championship import POINTS
from game.screens.common.menu import Menu, Row, draw_table
from game.session.config import SessionConfig
from game.session.result import Placing
from game.shell.screen import Ui
from game.ui.awards import Confetti, Podium
from game.ui.canvas import Pen

TABLE_ROWS, ROWS_OVER_A_PODIUM = 15, 8


class ResultsScreen(Menu):
    width, can_go_back = 330.0, False

    def __init__(
        self, ui: Ui, plan: SessionConfig, result: Sequence[Placing], choices: Callable[[], list[Row]], news: str = ""
    ) -> None:
        super().__init__(ui)
        self._plan, self._result, self._choices, self._news = plan, result, choices, news
        self._own = [place for place, placing in enumerate(result) if placing.car in plan.cameras]
        self._confetti = Confetti() if len(result) > 1 and self._own[0] == 0 else None
        self._podium = Podium([plan.race.entrants[placing.car] for placing in result[:3]])
        if len(result) == 1:
            self.title = "Finished"
        elif len(self._own) > 1:
            self.title = f"{plan.race.entrants[result[0].car].name} wins"
        else:
            self.title = "You win!" if self._own == [0] else f"Place {self._own[0] + 1}"
        if result[0].rewound:
            what = "A score" if plan.race.track.challenge else "A lap"
            self._news = f"You rewound. {what} with a rewind in it sets no record and wins no medal."
        if self._confetti:
            ui.mixer.play("record")

    def rows(self) -> list[Row]:
        return [row._replace(note=row.note or self._news) for row in self._choices()]

    def decorate(self, pen: Pen) -> None:
        race, most = self._plan.race, ROWS_OVER_A_PODIUM if self._confetti else TABLE_ROWS
        # In a big field: the leaders, and each player wherever they came.
        leaders = most - sum(place >= most - len(self._own) for place in self._own)
        places = sorted({*range(min(len(self._result), leaders)), *self._own})
        columns = [
            ("CAR", 240.0),
            ("SCORE" if race.track.challenge else "TIME", 335.0),
            *[("BEST LAP", 425.0)] * race.track.closed,
            *[("POINTS", 488.0)] * self._plan.for_points,
        ]
        rows, own = [self._cells(place) for place in places], [places.index(place) for place in self._own]
        draw_table(pen, race.track.name, columns, rows, own)
        if self._confetti:
            self._podium.build(pen)
            self._confetti.build(pen)

    def ease(self, dt: float) -> None:
        super().ease(dt)
        if self._confetti:
            self._podium.update()
            self._confetti.update(dt)

    def _cells(self, place: int) -> list[str]:
        placing = self._result[place]
        entrant = self._plan.race.entrants[placing.car]
        best = [clock_text(placing.best_lap) if placing.best_lap else ""] * self._plan.race.track.closed
        points = [str(POINTS[place])] if self._plan.for_points else []
        return [str(place + 1), entrant.name, entrant.car.name[:10], self._figure(place), *best, *points]

    def _figure(self, place: int) -> str:
        placing, winning = self._result[place], self._result[0].time
        if self._plan.race.track.challenge:
            return f"{placing.score:,}"
        if self._plan.race.eliminate_every:
            return f"out {clock_text(placing.time)[:-4]}" if place and placing.time else "still in"
        if placing.time is None:
            return "no finish"
        if place and winning:
            return f"est. +{placing.time - winning:.1f}" if placing.estimated else f"+{placing.time - winning:.3f}"
        return f"est. {clock_text(placing.time)[:-2]}" if placing.estimated else clock_text(placing.time)
