"""The end of a run on a daily road: its time and medal, the gap to the next, and the streak."""

from collections.abc import Callable, Iterator
from datetime import date
from typing import NamedTuple

from game.race.laps import clock_text
from game.race.placing import Placing
from game.replay.contents import PHYSICS_VERSION
from game.saves.daily import DayResult, medal_rank
from game.saves.medals import medal_won
from game.saves.profile import Profile
from game.screens.common.menu import Menu, Row
from game.session.config import RivalTime
from game.shell.screen import Ui
from game.ui.awards import Confetti, draw_trophy
from game.ui.canvas import Pen
from game.ui.cards import MEDAL_COLOURS
from game.ui.palette import ACCENT, COOL, FAINT, MUTED, WHITE, Rgba
from models.tracks.daily.schedule import utc_now

from .cards import MARGIN, PADDING, ROAD_HEIGHT, STREAK_HEIGHT, WIDTH, draw_panel, draw_road, draw_streak
from .preview import DayPreview
from .words import countdown_text, next_medal_text, tomorrow_text

RUN_HEIGHT = 184.0  # canvas units
TOMORROW_HEIGHT = 40.0  # canvas units


class Run(NamedTuple):
    day: date
    placing: Placing
    best_before: DayResult | None

    @property
    def lap_ms(self) -> int:
        """0 if the run sets no time."""
        return 0 if self.placing.rewound else round(1000 * (self.placing.time or 0.0))


class DailyResultScreen(Menu):
    width = 330.0
    can_go_back = False

    def __init__(
        self, ui: Ui, profile: Profile, run: Run, rival: RivalTime | None, choices: Callable[[], list[Row]]
    ) -> None:
        super().__init__(ui)
        self._profile = profile
        self._run = run
        self._rival = rival
        self._choices = choices
        self._preview = DayPreview(profile, run.day)
        self._confetti: Confetti | None = None
        self.title = "Finished"

    @property
    def _medal(self) -> str:
        return medal_won(self._preview.medals, self._run.lap_ms / 1000) or ""

    def rows(self) -> list[Row]:
        return self._choices()

    def decorate(self, pen: Pen) -> None:
        now = utc_now()
        self._draw_run(draw_panel(pen, MARGIN, RUN_HEIGHT))
        card = draw_panel(pen, MARGIN + RUN_HEIGHT + 12, ROAD_HEIGHT + STREAK_HEIGHT + TOMORROW_HEIGHT)
        corner_text = countdown_text(now) if self._run.day == now.date() else ""
        draw_road(card, self._preview, corner_text, self._profile.settings.value.miles)
        draw_streak(card.group(0, ROAD_HEIGHT), self._profile.daily.value, now.date())
        y = ROAD_HEIGHT + STREAK_HEIGHT + 22
        card.text(tomorrow_text(now.date()), PADDING, y, 15, MUTED, weight="Medium", fit=WIDTH - 2 * PADDING)
        if self._confetti:
            self._confetti.build(pen)

    def ease(self, dt: float) -> None:
        super().ease(dt)
        if self._confetti:
            self._confetti.update(dt)

    def animate(self, dt: float) -> None:
        if self.ui.screens.top is self and self._preview.update():
            before = self._run.best_before
            if medal_rank(self._medal) > medal_rank(before.medal if before else ""):
                self.title = f"{self._medal.title()}!"
                self._confetti = Confetti()
                self.ui.mixer.play("record")
            self.ui.screens.redraw()

    def close(self) -> None:
        self._preview.close()

    def _draw_run(self, pen: Pen) -> None:
        run = self._run
        medal = self._medal
        x = 150
        draw_trophy(pen, 78, 126, 92, MEDAL_COLOURS.get(medal, FAINT))
        pen.text(medal.upper(), 78, 153, 15, MEDAL_COLOURS.get(medal, MUTED), "centre", "Black")
        pen.text(clock_text(run.placing.time or 0.0), x, 66, 46, weight="BlackItalic")
        if not run.lap_ms:
            words = "You rewound. That counts as a finish, but sets no time and wins no medal."
            pen.text(words, x, 100, 16, MUTED, weight="Medium", wrap=WIDTH - x - PADDING)
            return
        if medals := self._preview.medals:
            pen.text(next_medal_text(run.lap_ms / 1000, medals), x, 100, 20, WHITE)
        else:
            pen.text("Working out the medals", x, 100, 17, MUTED, weight="Medium")
        for line, (words, colour) in enumerate(self._remarks()):
            pen.text(words, x, 125 + 22 * line, 16, colour, weight="Medium", fit=WIDTH - x - PADDING)

    def _remarks(self) -> Iterator[tuple[str, Rgba]]:
        run = self._run
        if self._rival:
            yield _comparison(run.lap_ms, round(1000 * self._rival.seconds), self._rival.name)
        if (before := run.best_before) and before.lap_ms and before.physics == PHYSICS_VERSION:
            yield _comparison(run.lap_ms, before.lap_ms, "your best")
        if run.placing.penalty:
            yield f"With {run.placing.penalty} s of penalties", ACCENT


def _comparison(lap_ms: int, other_ms: int, whose: str) -> tuple[str, Rgba]:
    gap = f"{abs(lap_ms - other_ms) / 1000:.3f} s"
    if lap_ms == other_ms:
        return f"Level with {whose}", MUTED
    return (f"Beat {whose} by {gap}", COOL) if lap_ms < other_ms else (f"{gap} behind {whose}", MUTED)
