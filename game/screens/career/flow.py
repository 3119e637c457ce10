"""Leads from the career's screen through an event's rounds to its stars, and saves them."""

from collections.abc import Callable
from functools import partial

from game.career.attempt import Attempt, goals
from game.career.events import AGAINST_THE_CLOCK, MOST_STARS, Event
from game.career.rewards import next_event, rewards, total_stars
from game.replay.pacemaker import pacemaker
from game.saves.career import Best
from game.saves.profile import Profile
from game.screens.common.menu import Row
from game.screens.setup.race import StartDrive
from game.session.config import SessionConfig
from game.session.result import Placing
from game.shell.screen import Ui
from models.cars.spec import load_car
from models.tracks.track import Track

from .award import AwardScreen
from .overview import CareerScreen, next_reward_text

STAR_NAMES = ("1 star", "2 stars", "3 stars")


class CareerFlow:
    def __init__(self, ui: Ui, profile: Profile, drive: StartDrive, title: Callable[[], None]) -> None:
        self._ui, self._drive, self._title = ui, drive, title
        self._settings, self._saved = profile.settings, profile.career
        self._news: list[str] = []

    def show(self) -> None:
        self._ui.screens.push(CareerScreen(self._ui, self._saved.value, self._begin))

    def _return(self) -> None:
        self._title()
        self.show()

    def _begin(self, event: Event) -> None:
        self._start_round(Attempt(event, self._settings.value.player(load_car(event.car))), 0)

    def _start_round(self, attempt: Attempt, metres: int) -> None:
        """`metres` is how far its earlier rounds were."""
        event, index = attempt.event, len(attempt.results)
        star = min(self._saved.value.stars(event.key), MOST_STARS - 1)
        ghost_star = MOST_STARS - 1 if event.kind == "lesson" else star  # a slowed ghost teaches the wrong speeds
        one_run = event.kind in AGAINST_THE_CLOCK and len(event.tracks) == 1
        goal = f"{STAR_NAMES[star]}: {goals(event)[star]}" + " in all" * (event.kind == "rally" and not one_run)

        def plan(track: Track) -> SessionConfig:
            race = attempt.next_race(track)
            so_far = metres + round(track.length * (race.laps or 1) * bool(track.route))
            return SessionConfig(
                race,
                ghost=pacemaker(track, attempt.player.car, event.targets[ghost_star]) if one_run else None,
                on_result=partial(self._keep, attempt, index, so_far),
                for_points=event.kind == "cup",
                goal=f"{track.description} {goal}." if track.challenge else goal,
                tips=event.tips,
                target=(STAR_NAMES[star], event.targets[star]) if one_run else None,
                score_targets=list(zip(STAR_NAMES, event.targets, strict=True)) if track.challenge else (),
                carry_on=partial(self._carry_on, attempt, so_far),
            )

        self._drive(event.track(index).load, plan)

    def _keep(self, attempt: Attempt, index: int, metres: int, result: list[Placing]) -> None:
        attempt.results[index:] = [result]
        if attempt.over:
            outcome, before = attempt.outcome(), total_stars(self._saved.value)
            best = Best(outcome.stars, outcome.figure, outcome.merit, metres=metres)
            self._saved.change(lambda progress: progress.after(attempt.event.key, best))
            after = total_stars(self._saved.value)
            won = [f"You have opened {reward.name}!" for reward in rewards() if before < reward.stars <= after]
            self._news = won or [next_reward_text(self._saved.value)]

    def _carry_on(self, attempt: Attempt, metres: int) -> None:
        event, onward = attempt.event, partial(self._start_round, attempt, metres)
        if not attempt.over and event.kind != "cup":
            onward()
            return
        rows = [Row("Next round", onward)]
        if attempt.over:
            following, again = next_event(self._saved.value), Row("Try again", partial(self._begin, event))
            ahead = [Row(f"Next: {following.name}", partial(self._begin, following), note=following.about)]
            ahead *= following is not event
            rows = [*ahead, again] if attempt.outcome().stars else [again, *ahead]
        leave = Row("Career", self._return, note="A cup that is left starts again." * (not attempt.over))
        self._ui.screens.pop()
        self._ui.screens.push(AwardScreen(self._ui, attempt, self._news, [*rows, leave, Row("Main menu", self._title)]))
