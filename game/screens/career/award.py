"""The standings between the rounds of a career event, and the stars won at its end."""

from collections.abc import Sequence

from game.career.attempt import PLAYER, Attempt, goals
from game.career.events import MAX_STARS
from game.screens.common.menu import Menu, Row, draw_table
from game.shell.screen import Ui
from game.ui.awards import PODIUM_STEP_WIDTH, Confetti, Podium, draw_stars
from game.ui.canvas import Pen
from game.ui.palette import ACCENT, MUTED, PANEL

CARD_WIDTH = 3 * PODIUM_STEP_WIDTH


class AwardScreen(Menu):
    width = 330.0
    can_go_back = False

    def __init__(self, ui: Ui, attempt: Attempt, news: Sequence[str], rows: list[Row]) -> None:
        super().__init__(ui)
        self.title = attempt.event.name
        self._attempt = attempt
        self._news = news
        self._choices = rows
        self._outcome = attempt.outcome()
        self._confetti = Confetti()
        self._podium = None
        if attempt.over and self._outcome.stars:
            if attempt.event.kind == "cup":
                self._podium = Podium([attempt.entrants[car] for car, _ in attempt.standings()[:3]])
            ui.mixer.play("record")

    def rows(self) -> list[Row]:
        return self._choices

    def decorate(self, pen: Pen) -> None:
        attempt = self._attempt
        outcome = self._outcome
        table = attempt.standings()
        if not attempt.over:
            rows = [(str(rank), attempt.entrants[car].name, str(points)) for rank, (car, points) in enumerate(table, 1)]
            heading = f"After {len(attempt.results)} of {len(attempt.event.tracks)}"
            player_row = [car for car, _ in table].index(PLAYER)
            draw_table(pen, heading, [("POINTS", 330)], rows, [player_row])
            return
        if outcome.capped_by_rewind:
            hint = "The third star takes a drive with no rewind."
        elif outcome.capped_by_restart:
            hint = "The third star takes a drive with no restart."
        elif outcome.stars < MAX_STARS:
            hint = f"For the next star: {goals(attempt.event)[outcome.stars]}"
        else:
            hint = "As good as it gets."
        card = pen.group(pen.width - 40 - CARD_WIDTH, 70)
        card.box(0, 0, CARD_WIDTH, 230 + 28 * len(self._news), PANEL, 14)
        draw_stars(card, 0.5 * CARD_WIDTH, 72, 44, outcome.stars)
        card.text(outcome.figure, 0.5 * CARD_WIDTH, 162, 32, align="centre", weight="BlackItalic")
        card.text(hint, 0.5 * CARD_WIDTH, 196, 18, MUTED, "centre", "Medium")
        for index, line in enumerate(self._news):
            card.text(line, 0.5 * CARD_WIDTH, 232 + 28 * index, 19, ACCENT, "centre")
        if self._podium:
            self._podium.build(pen)
        if outcome.stars == MAX_STARS:
            self._confetti.build(pen)

    def ease(self, dt: float) -> None:
        super().ease(dt)
        self._confetti.update(dt)
        if self._podium:
            self._podium.update()
