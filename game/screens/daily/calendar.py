"""A month of daily roads, each with the medal that it won. Any day up to today can be driven."""

from calendar import Calendar, day_abbr, monthrange
from collections.abc import Callable
from dataclasses import replace
from datetime import date
from functools import partial

from game.saves.daily import ONE_DAY
from game.saves.profile import Profile
from game.screens.common.demo import Preview
from game.screens.common.menu import LEFT, Menu, Row
from game.shell.screen import Status, Ui
from game.ui.canvas import Pen
from game.ui.palette import ACCENT, FAINT, INK, MUTED, PANEL, WHITE
from models.catalogue import TrackChoice
from models.tracks.daily.schedule import track_name, utc_now

from .cards import MARGIN, NO_MEDAL_COLOUR, PADDING, ROAD_HEIGHT, WEEK, WIDTH, draw_panel, draw_road, result_colour
from .preview import DayPreview
from .words import countdown_text, date_text, streak_text, tomorrow_text

CALENDAR_TOP = MARGIN + ROAD_HEIGHT + 12.0  # canvas units
HEADING_HEIGHT = 74.0  # canvas units
CELL_WIDTH = (WIDTH - 2 * PADDING) / WEEK  # canvas units
CELL_HEIGHT = 42.0  # canvas units
LEGEND_HEIGHT = 36.0  # canvas units
FUTURE_COLOUR = (*MUTED[:3], 0.3)


def months_on(day: date, months: int) -> date:
    """The same day of another month, or that month's last if it is too short."""
    year, month = divmod(12 * day.year + day.month - 1 + months, 12)
    return date(year, month + 1, min(day.day, monthrange(year, month + 1)[1]))


class CalendarScreen(Menu):
    title = "Daily road"

    def __init__(
        self,
        ui: Ui,
        profile: Profile,
        demo: Preview,
        day: date,
        drive: Callable[[date], None],
        sharing_rows: Callable[[date], list[Row]],
    ) -> None:
        super().__init__(ui)
        self._profile = profile
        self._demo = demo
        self._drive = drive
        self._sharing_rows = sharing_rows
        self._preview = DayPreview(profile, day)
        self._countdown = countdown_text(utc_now())
        self._demo_before = (demo.choice, demo.car)
        self._show_in_the_demo()

    @property
    def _day(self) -> date:
        return self._preview.plan.day

    def rows(self) -> list[Row]:
        day = self._day
        about = self._preview.plan.character.about
        is_today = day == utc_now().date()
        late = "" if is_today else " A past day wins medals, but adds nothing to a streak."
        return [
            Row("Drive", partial(self._drive, day), note=about + late),
            Row("Day", None, "Today" if is_today else date_text(day), self._step_day, about),
            Row("Month", None, f"{day:%B %Y}", self._step_month, about),
            *self._sharing_rows(day),
        ]

    def move(self, move: str) -> None:
        """Left and right change the day from every row that has no other use for them."""
        if move in ("left", "right") and not self.rows()[self.focus].adjust:
            self._pick(partial(self._step_day, -1 if move == "left" else 1))
        else:
            super().move(move)

    def decorate(self, pen: Pen) -> None:
        today = utc_now().date()
        results = self._profile.daily.value
        corner_text = self._countdown if self._day == today else ""
        draw_road(draw_panel(pen, MARGIN, ROAD_HEIGHT), self._preview, corner_text, self._profile.settings.value.miles)
        self._draw_month(pen, today)
        colour = ACCENT if results.streak(today) else WHITE
        pen.text(streak_text(results, today), LEFT + 14, pen.height - 124, 20, colour)
        pen.text(tomorrow_text(today), LEFT + 14, pen.height - 96, 16, MUTED, weight="Medium", fit=self.width)

    def ease(self, dt: float) -> None:
        super().ease(dt)
        shown, self._countdown = self._countdown, countdown_text(utc_now())
        if self._preview.update() or shown != self._countdown:
            self.ui.screens.redraw()

    def status(self) -> Status:
        return super().status() | {"day": self._day.isoformat()}

    def close(self) -> None:
        self._preview.close()
        choice, car = self._demo_before
        self._demo.show(choice, car, self._profile.settings.value.paint or car.body.paint)

    def _draw_month(self, pen: Pen, today: date) -> None:
        chosen = self._day
        left = pen.width - MARGIN - WIDTH
        weeks = Calendar().monthdatescalendar(chosen.year, chosen.month)
        height = HEADING_HEIGHT + CELL_HEIGHT * len(weeks) + LEGEND_HEIGHT
        panel = draw_panel(pen, CALENDAR_TOP, height)
        panel.text(f"{chosen:%B %Y}", WIDTH / 2, 36, 22, align="centre", weight="BlackItalic")
        for x, step in ((PADDING + CELL_WIDTH / 2, -1), (WIDTH - PADDING - CELL_WIDTH / 2, 1)):
            can_step = months_on(chosen.replace(day=1), step) <= today
            arrow = [(x + 5 * step, 28), (x - 5 * step, 28 + 9 * step), (x - 5 * step, 28 - 9 * step)]
            panel.shape(arrow, WHITE if can_step else FAINT)
            self.hotspot(left + x - 30, CALENDAR_TOP + 4, 60, 48, partial(self._pick, partial(self._step_month, step)))
        for column, name in enumerate(day_abbr):
            panel.text(name.upper(), PADDING + (column + 0.5) * CELL_WIDTH, 66, 12, MUTED, "centre")
        for row, week in enumerate(weeks):
            for column, day in enumerate(week):
                if day.month == chosen.month:
                    x = PADDING + column * CELL_WIDTH
                    y = HEADING_HEIGHT + row * CELL_HEIGHT
                    self._draw_day(panel.group(x + CELL_WIDTH / 2, y + CELL_HEIGHT / 2), day, today)
                    if day <= today:
                        choose = partial(self._pick, partial(self._choose, day))
                        self.hotspot(left + x, CALENDAR_TOP + y, CELL_WIDTH, CELL_HEIGHT, choose)
        panel.box(PADDING + 8, height - 24, 22, 6, ACCENT, 3)
        panel.text("Finished on the day", PADDING + 38, height - 16, 13, MUTED, weight="Medium")
        panel.disc(WIDTH / 2 + 24, height - 21, 7, NO_MEDAL_COLOUR)
        panel.text("Finished, no medal", WIDTH / 2 + 38, height - 16, 13, MUTED, weight="Medium")

    def _draw_day(self, pen: Pen, day: date, today: date) -> None:
        results = self._profile.daily.value
        result = results.on(day)
        if results.counts(day):  # The bands of days in a row join up.
            pen.box(-CELL_WIDTH / 2 - 1, -3, CELL_WIDTH + 2, 6, ACCENT, 1)
        if day == self._day:
            pen.disc(0, 0, 21, WHITE)
            pen.disc(0, 0, 18.5, PANEL)
        if day <= today:
            pen.disc(0, 0, 16, PANEL)
            pen.disc(0, 0, 16, result_colour(result))
        unfinished_colour = WHITE if day <= today else FUTURE_COLOUR
        pen.text(str(day.day), 0, 5.5, 15, INK if result else unfinished_colour, "centre")

    def _pick(self, change: Callable[[], None]) -> None:
        self.ui.mixer.play("move")
        change()
        self.ui.screens.redraw()

    def _step_day(self, step: int) -> None:
        self._choose(self._day + step * ONE_DAY)

    def _step_month(self, step: int) -> None:
        self._choose(months_on(self._day, step))

    def _choose(self, day: date) -> None:
        day = min(day, utc_now().date())
        if day != self._day:
            self._preview.show(day)
            self._show_in_the_demo()

    def _show_in_the_demo(self) -> None:
        settings = self._profile.settings.value
        car = replace(self._preview.car, livery=settings.livery)
        self._demo.show(TrackChoice(track_name(self._day)), car, settings.paint or car.body.paint)
