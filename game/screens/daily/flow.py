"""Leads from the title's card or the calendar through a run on a daily road to its result, and saves that."""

from collections.abc import Callable
from dataclasses import replace
from datetime import date, datetime
from functools import partial

from game.race.config import RaceConfig
from game.race.modes import TIME_TRIAL
from game.race.placing import Placing
from game.saves.daily import DayResult
from game.saves.profile import Profile
from game.saves.records import record_key
from game.screens.common.demo import Preview
from game.screens.common.menu import Row
from game.screens.setup.race import StartDrive
from game.session.config import RivalTime, SessionConfig
from game.shell import clipboard
from game.shell.screen import Screen, Ui
from models.cars.spec import Car, load_car
from models.catalogue import load_track
from models.tracks.daily.schedule import plan_day, track_name, utc_now
from models.tracks.track import Track

from .calendar import CalendarScreen
from .preview import award_medal
from .result import DailyResultScreen, Run
from .runs import day_driven, is_on_the_day
from .title_card import TitleCard
from .words import result_line

RESULT_FILE = "daily-result.txt"  # for a computer with no clipboard


class DailyFlow:
    def __init__(
        self,
        ui: Ui,
        profile: Profile,
        drive: StartDrive,
        title: Callable[[], None],
        demo: Callable[[], Preview],
        show_board: Callable[[Track, Car], None],
    ) -> None:
        """`demo` gives whatever runs behind the title just now."""
        self._ui = ui
        self._profile = profile
        self._drive = drive
        self._title = title
        self._demo = demo
        self._show_board = show_board
        self._last_run: Run | None = None

    def title_card(self) -> TitleCard:
        return TitleCard(self._profile, self.drive, self.show)

    def show(self, day: date | None = None) -> None:
        """Open the calendar over the title, at `day` or else at today."""
        day = day or utc_now().date()
        self._ui.screens.push(
            CalendarScreen(self._ui, self._profile, self._demo(), day, self.drive, self._sharing_rows)
        )

    def drive(self, day: date) -> None:
        plan = plan_day(day)
        you = self._profile.settings.value.player(load_car(plan.car))

        def time_trial(track: Track) -> SessionConfig:
            race = RaceConfig(track, [you], TIME_TRIAL, 1, TIME_TRIAL.countdown)
            return SessionConfig(race, goal=f"{plan.name}. {plan.character.about}")

        self._drive(partial(load_track, track_name(day)), time_trial)

    def counted(self, plan: SessionConfig) -> SessionConfig:
        """If the drive is a run on a daily road, however it was set up, it becomes one lap whose result is kept.

        Any thread may call it.
        """
        begun = utc_now()
        if plan.is_daily or not (day := day_driven(plan.race, begun.date())):
            return plan

        def on_result(result: list[Placing]) -> None:
            self._keep(day, begun, plan.race, result[0])
            if plan.on_result:
                plan.on_result(result)

        # It cannot be reloaded, because after midnight `daily` names another road.
        return replace(plan, race=replace(plan.race, laps=1), track_choice=None, on_result=on_result, is_daily=True)

    def result_screen(self, choices: Callable[[], list[Row]], rival: RivalTime | None) -> Screen:
        """For the run that has just ended. `choices` are the rows of any result, from retrying to the main menu."""
        run = self._last_run
        assert run

        def rows() -> list[Row]:
            retry, *others, main_menu = choices()
            calendar = Row("Calendar", partial(self._back_to_calendar, run.day))
            return [retry._replace(label="Try again"), self._copy_row(run.day), *others, calendar, main_menu]

        return DailyResultScreen(self._ui, self._profile, run, rival, rows)

    def _keep(self, day: date, begun: datetime, race: RaceConfig, placing: Placing) -> None:
        profile = self._profile
        self._last_run = run = Run(day, placing, profile.daily.value.on(day))
        result = DayResult(run.lap_ms, on_the_day=is_on_the_day(day, begun, utc_now()))
        profile.daily.change(lambda results: results.after(day, result))
        award_medal(profile, day, profile.medals.known(record_key(race.track, race.entrants[0].car)))

    def _back_to_calendar(self, day: date) -> None:
        self._title()
        self.show(day)

    def _sharing_rows(self, day: date) -> list[Row]:
        board = Row("Leaderboard", partial(self._open_board, day), note="See how others did, and race their ghosts.")
        return [self._copy_row(day), board]

    def _copy_row(self, day: date) -> Row:
        return Row(
            "Copy my result", partial(self._copy, day), note="One line to post, with your best time of this day."
        )

    def _copy(self, day: date) -> None:
        results = self._profile.daily.value
        if not (result := results.on(day)) or not result.lap_ms:
            self._ui.notify("You have not set a time on this road yet.")
            return
        line = result_line(day, results, utc_now().date())
        self._ui.notify(clipboard.copy_or_save(line, "Your result", self._profile.storage.data / RESULT_FILE))

    def _open_board(self, day: date) -> None:
        self._show_board(load_track(track_name(day)), load_car(plan_day(day).car))
