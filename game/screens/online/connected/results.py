"""The server's results of a round, and the series so far."""

from collections.abc import Callable
from math import ceil

from game.online.client.view import GameView
from game.online.protocol.content import entrant_of
from game.online.protocol.messages import Result, Results, Round
from game.race.laps import clock_text
from game.race.modes import RACE
from game.race.placing import Placing
from game.screens.common.menu import Menu, Row, choice, draw_table
from game.screens.drive.results import MAX_ROWS, MAX_ROWS_WITH_PODIUM
from game.shell.screen import Ui
from game.ui.awards import Confetti, Podium
from game.ui.canvas import Pen
from game.ui.palette import ACCENT, INK

from . import words

OUTCOMES = {"no finish": "no finish", "dropped": "dropped out", "refused": "refused"}
OWN_OUTCOMES = {
    "estimated": "You had not finished when the round ended, so your time is an estimate.",
    "refused": "Your drive failed the server's checks, so it has no time.",
}
WIDTH_FOR_PENALTIES = 1040.0  # canvas units that the window needs, to have a column for them too


def _sat_out(view: GameView, results: Results) -> list[Result]:
    """Those with points from earlier rounds alone, who may yet lead the series."""
    took_part = {result.member for result in results.results}
    return [
        Result(member.id, member.name, "no finish", None, 0, 0, 0, status.points)
        for member, status in view.everyone
        if status.points and member.id not in took_part
    ]


def time_text(result: Result, winner: Result) -> str:
    if result.time is None or result.outcome in OUTCOMES:
        return OUTCOMES.get(result.outcome, "no time")
    placing = Placing(0, result.time / 1000, result.outcome == "estimated", 0.0)
    return RACE.result_text(placing, placing if result is winner else Placing(0, (winner.time or 0) / 1000, False, 0.0))


class OnlineResultsScreen(Menu):
    width = 330.0
    can_go_back = False
    interruptible = False

    def __init__(
        self,
        ui: Ui,
        view: GameView,
        results: Results,
        round_: Round,
        choices: Callable[[], list[Row]],
        game_is_over: bool = False,
    ) -> None:
        """If the `game_is_over`, these results are old news, and are shown only for the standings."""
        super().__init__(ui)
        self._results = results
        self._round = round_
        self._choices = choices
        self._series_is_over = results.rounds_done >= results.series > 1
        # The sort is stable, so this round's order breaks a tie.
        self._standings = sorted([*results.results, *_sat_out(view, results)], key=lambda result: -result.total)
        self._shows_series = False
        self._own = next((result for result in results.results if result.member == view.me), None)
        best = self._standings if self._series_is_over else [each for each in results.results if each.time is not None]
        self.title = "Game over" if game_is_over else self._title(best[0] if best else None)
        self._confetti: Confetti | None = None
        has_a_winner = len(results.results) > 1 and best and not game_is_over
        if has_a_winner and (self._series_is_over or best[0] is self._own):
            self._confetti = Confetti()
            ui.mixer.play("record")
        cars = [(each.name, view.members[each.member].car) for each in best[:3] if each.member in view.members]
        self._podium = Podium([entrant_of(name, car) for name, car in cars])
        self._page_rows = MAX_ROWS_WITH_PODIUM if self._confetti else MAX_ROWS
        self._show_series(game_is_over and results.series > 1)

    def _title(self, winner: Result | None) -> str:
        results = self._results.results
        if not winner:
            return "Results"
        if self._series_is_over:
            return "Series over"
        if len(results) == 1:
            return "Finished"
        if winner is self._own:
            return "You win!"
        return f"Place {results.index(self._own) + 1}" if self._own and self._own.time else f"{winner.name} wins"

    @property
    def _table(self) -> list[Result]:
        return self._standings if self._shows_series else list(self._results.results)

    def _show_series(self, shown: bool) -> None:
        """It opens at the player's own page."""
        self._shows_series = shown
        self._page = self._table.index(self._own) // self._page_rows if self._own else 0

    def rows(self) -> list[Row]:
        first, *others = self._choices()
        rows = [first]
        if self._results.series > 1:
            shown = "The series" if self._shows_series else "This round"
            rows.append(choice("Table", (False, True), self._shows_series, self._show_series, shown))
        if (pages := ceil(len(self._table) / self._page_rows)) > 1:
            rows.append(choice("Page", range(pages), self._page, self._turn_to, f"{self._page + 1} of {pages}"))
        return [row._replace(note=" ".join(filter(None, (self._news(), row.note)))) for row in (*rows, *others)]

    def _turn_to(self, page: int) -> None:
        self._page = page

    def _news(self) -> str:
        if not self._own:
            return ""
        penalty = f"Penalties cost you {self._own.penalty} s, which the result includes." if self._own.penalty else ""
        return OWN_OUTCOMES.get(self._own.outcome, penalty)

    def decorate(self, pen: Pen) -> None:
        results = self._results
        first = self._page * self._page_rows
        shown = self._table[first : first + self._page_rows]
        columns = {"TIME": 300.0}
        edge = 300.0
        has_penalties = pen.width >= WIDTH_FOR_PENALTIES and any(result.penalty for result in results.results)
        has_laps = self._round.kind == "race" and any(result.best_lap for result in results.results)
        for name, width, wanted in (
            ("PENALTY", 75.0, has_penalties),
            ("BEST LAP", 88.0, has_laps),
            ("POINTS", 62.0, True),
            ("TOTAL", 56.0, results.series > 1),
        ):
            if wanted:
                columns[name] = edge = edge + width
        rows = []
        for place, result in enumerate(shown, first + 1):
            cells = self._cells(result)
            rows.append([str(place), result.name, *(cells[name] for name in columns)])
        own_rows = [index for index, result in enumerate(shown) if result is self._own]
        draw_table(pen, self._heading(), list(columns.items()), rows, own_rows)
        if self._confetti:
            self._podium.build(pen)
            self._confetti.build(pen)
        if self._series_is_over and self._standings:
            self._draw_champion(pen, self._standings[0])

    def _draw_champion(self, pen: Pen, champion: Result) -> None:
        who = "You win" if champion is self._own else f"{champion.name} wins"
        behind = pen.group()
        text = f"{who} the series, with {words.counted(champion.total, 'point')}"
        width = pen.text(text, pen.width - 58, 78, 24, INK, "right", "BlackItalic", fit=470).size[0]
        behind.box(pen.width - 76 - width, 46, width + 36, 48, ACCENT, 12)

    def _heading(self) -> str:
        results = self._results
        if self._shows_series:
            return f"The series, after {words.counted(results.rounds_done, 'round')} of {results.series}"
        which = f", round {results.rounds_done} of {results.series}" if results.series > 1 else ""
        return self._round.track.title + which

    def _cells(self, result: Result) -> dict[str, str]:
        took_part = self._results.results
        return {
            "TIME": time_text(result, took_part[0]) if result in took_part else "sat out",
            "PENALTY": f"{result.penalty} s" if result.penalty else "",
            "BEST LAP": clock_text(result.best_lap / 1000) if result.best_lap else "",
            "POINTS": f"+{result.points}" if result.points else "",
            "TOTAL": str(result.total),
        }

    def ease(self, dt: float) -> None:
        super().ease(dt)
        if self._confetti:
            self._podium.update()
            self._confetti.update(dt)
