"""The table at the end of a race or a challenge, with a podium for a win."""

from collections.abc import Callable, Sequence

from game.race.entrant import Entrant
from game.race.laps import clock_text
from game.race.placing import Placing
from game.saves.championship import POINTS
from game.screens.common.menu import Menu, Row, draw_table
from game.session.config import RivalTime, SessionConfig
from game.shell.screen import Ui
from game.ui.awards import Confetti, Podium
from game.ui.canvas import Pen
from game.ui.legible import legible

MAX_ROWS = 15
MAX_ROWS_WITH_PODIUM = 8
NO_SLOT = -1


def _with_rival(rival: RivalTime, own: Placing, player: Entrant) -> tuple[list[Placing], list[Entrant]]:
    """A lone player's result, with a line for the time that they were out to beat. That time keeps a tie."""
    placings = [Placing(NO_SLOT, rival.seconds, estimated=False, best_lap=rival.seconds), own]
    entrants = [Entrant(rival.name, rival.car, rival.car.body.paint), player]
    has_won = own.time is not None and round(own.time, 3) < rival.seconds
    return (placings[::-1], entrants[::-1]) if has_won else (placings, entrants)


class ResultsScreen(Menu):
    width = 330.0
    can_go_back = False

    def __init__(
        self,
        ui: Ui,
        plan: SessionConfig,
        result: Sequence[Placing],
        entrants: Sequence[Entrant],
        choices: Callable[[], list[Row]],
        news: str = "",
    ) -> None:
        """`entrants` has one for each line of `result`."""
        super().__init__(ui)
        rival = plan.rival_time if len(result) == 1 and not result[0].rewound else None
        if rival:
            result, entrants = _with_rival(rival, result[0], entrants[0])
        self._entrants = entrants
        self._plan = plan
        self._result = result
        self._choices = choices
        self._news = news
        self._has_penalties = any(placing.penalty for placing in result)
        self._player_places = [
            place
            for place, placing in enumerate(result)
            if placing.car in plan.cameras and entrants[place] is plan.race.entrants[placing.car]
        ]
        self._confetti = Confetti() if len(result) > 1 and 0 in self._player_places else None
        self._podium = Podium(entrants[:3])
        if len(result) == 1:
            self.title = "Finished"
        elif rival and self._confetti:
            self.title = "You beat it!"
        elif rival and (time := result[1].time):
            gap = round(time - rival.seconds, 3)
            self.title = f"{gap:.3f} s behind" if gap else "A dead heat"
        elif len(self._player_places) != 1:
            self.title = f"{entrants[0].name} wins"
        else:
            self.title = "You win!" if self._player_places == [0] else f"Place {self._player_places[0] + 1}"
        if result[0].rewound:
            self._news = (
                f"You rewound. A {plan.race.mode.record_name} with a rewind in it sets no record and wins no medal."
            )
        elif len(self._player_places) == 1 and (penalty := result[self._player_places[0]].penalty):
            self._news = f"Penalties cost you {penalty} s, which the result includes."
        if self._confetti:
            ui.mixer.play("record")

    def rows(self) -> list[Row]:
        return [row._replace(note=row.note or self._news) for row in self._choices()]

    def decorate(self, pen: Pen) -> None:
        race = self._plan.race
        max_rows = MAX_ROWS_WITH_PODIUM if self._confetti else MAX_ROWS
        # A big field does not fit, so the table has the leaders, and each player wherever they came.
        leaders = max_rows - sum(place >= max_rows - len(self._player_places) for place in self._player_places)
        places = sorted({*range(min(len(self._result), leaders)), *self._player_places})
        columns = [("CAR", 240.0), (race.mode.result_heading, 335.0)]
        if self._has_penalties:
            columns.append(("PENALTY", columns[-1][1] + 75.0))
        if race.track.closed:
            columns.append(("BEST LAP", columns[-1][1] + 90.0))
        if self._plan.for_points:
            columns.append(("POINTS", columns[-1][1] + 63.0))
        rows = [self._cells(place) for place in places]
        player_rows = [places.index(place) for place in self._player_places]
        draw_table(pen, legible(race.track.name), columns, rows, player_rows)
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
        entrant = self._entrants[place]
        result = self._plan.race.mode.result_text(placing, winner=self._result[0])
        cells = [str(place + 1), entrant.name, entrant.car.name[:10], result]
        if self._has_penalties:
            cells.append(f"{placing.penalty} s" if placing.penalty else "")
        if self._plan.race.track.closed:
            cells.append(clock_text(placing.best_lap) if placing.best_lap else "")
        if self._plan.for_points:
            cells.append(str(POINTS[place]))
        return cells
