"""Leads from the career's screen through an event's rounds to its stars, and saves them."""

from collections.abc import Callable
from functools import partial

from game.career.attempt import Attempt, goals
from game.career.events import AGAINST_THE_CLOCK, MAX_STARS, Event
from game.career.rewards import next_event, rewards, total_stars
from game.race.placing import Placing
from game.replay.pacemaker import pacemaker
from game.saves.career import BestResult
from game.saves.profile import Profile
from game.screens.common.menu import Row
from game.screens.setup.race import StartDrive
from game.session.config import LaterRound, SessionConfig
from game.shell.screen import Ui
from models.cars.spec import load_car
from models.tracks.track import Track

from .award import AwardScreen
from .overview import CareerScreen, next_reward_text

STAR_NAMES = ("1 star", "2 stars", "3 stars")
RESTART_NOTE = "Your earlier rounds are kept, and you can still win two stars, but not the third."


class CareerFlow:
    def __init__(self, ui: Ui, profile: Profile, drive: StartDrive, title: Callable[[], None]) -> None:
        self._ui = ui
        self._drive = drive
        self._title = title
        self._settings = profile.settings
        self._progress = profile.career
        self._news: list[str] = []

    def show(self) -> None:
        self._ui.screens.push(CareerScreen(self._ui, self._progress.value, self._begin))

    def _back_to_overview(self) -> None:
        self._title()
        self.show()

    def _begin(self, event: Event) -> None:
        self._start_round(Attempt(event, self._settings.value.player(load_car(event.car))), 0)

    def _start_round(self, attempt: Attempt, metres: int) -> None:
        """`metres` is the distance driven in the attempt's earlier rounds."""
        event = attempt.event
        index = len(attempt.results)
        star = min(self._progress.value.stars(event.key), MAX_STARS - 1)
        # A lesson's ghost always drives at the top pace, because a slowed one would teach the wrong speeds.
        ghost_star = MAX_STARS - 1 if event.kind == "lesson" else star
        one_run = event.kind in AGAINST_THE_CLOCK and len(event.tracks) == 1
        goal = f"{STAR_NAMES[star]}: {goals(event)[star]}"
        if event.kind == "rally" and not one_run:
            goal += " in all"
        later_round = LaterRound(RESTART_NOTE, attempt.restart_round, partial(self._begin, event)) if index else None

        def plan(track: Track) -> SessionConfig:
            race = attempt.next_race(track)
            race_metres = round(track.length * (race.laps or 1)) if track.route else 0
            total_metres = metres + race_metres
            return SessionConfig(
                race,
                ghost=pacemaker(track, attempt.player.car, event.targets[ghost_star]) if one_run else None,
                on_result=partial(self._record_result, attempt, index, total_metres),
                for_points=event.kind == "cup",
                goal=f"{race.mode.goal} {goal}." if race.mode.goal else goal,
                tips=event.tips,
                target=(STAR_NAMES[star], event.targets[star]) if one_run else None,
                score_targets=list(zip(STAR_NAMES, event.targets, strict=True)) if race.mode.scored else (),
                carry_on=partial(self._carry_on, attempt, total_metres),
                later_round=later_round,
            )

        self._drive(event.track(index).load, plan)

    def _record_result(self, attempt: Attempt, index: int, metres: int, result: list[Placing]) -> None:
        attempt.results[index:] = [result]
        if attempt.over:
            outcome = attempt.outcome()
            before = total_stars(self._progress.value)
            best = BestResult(outcome.stars, outcome.figure, outcome.merit, metres=metres)
            self._progress.change(lambda progress: progress.after(attempt.event.key, best))
            after = total_stars(self._progress.value)
            won = [f"You have opened {reward.name}!" for reward in rewards() if before < reward.stars <= after]
            self._news = won or [next_reward_text(self._progress.value)]

    def _carry_on(self, attempt: Attempt, metres: int) -> None:
        event = attempt.event
        next_round = partial(self._start_round, attempt, metres)
        if not attempt.over and event.kind != "cup":
            next_round()
            return
        if attempt.over:
            following = next_event(self._progress.value)
            rows = [Row("Try again", partial(self._begin, event))]
            if following is not event:
                next_row = Row(f"Next: {following.name}", partial(self._begin, following), note=following.about)
                rows = [next_row, *rows] if attempt.outcome().stars else [*rows, next_row]
        else:
            rows = [Row("Next round", next_round)]
        leave = Row("Career", self._back_to_overview, note="" if attempt.over else "A cup that is left starts again.")
        self._ui.screens.pop()
        self._ui.screens.push(AwardScreen(self._ui, attempt, self._news, [*rows, leave, Row("Main menu", self._title)]))
