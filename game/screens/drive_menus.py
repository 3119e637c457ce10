"""What the pause menu and the results offer, which depends on the kind of drive."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from game.race.modes import TIME_TRIAL
from game.replay.recording import Recording
from game.saves.records import Records
from game.screens.common.menu import Row
from game.screens.sharing.flow import SharingFlow
from game.screens.towns.driving import TownDrive
from game.session.config import SessionConfig
from game.session.play import PlaySession
from game.shell.screen import Ui
from models.towns.track import TownTrack
from physics.settings import TICK_RATE

if TYPE_CHECKING:
    from game.screens.boards.flow import BoardsFlow

BOARD_NOTE = "See where your best lap stands, and race anyone's ghost."
REAL_TOWN_NOTE = "The file holds the whole town, so whoever gets it can see where that is."
RESTART_ROUND = "Restart this round"


def _restart_rows(plan: SessionConfig, restart: Callable[[], None]) -> list[Row]:
    if not (later := plan.later_round):
        return [Row("Restart", restart)]
    rows = [Row(RESTART_ROUND, restart, note=later.restart_note)]
    if later.start_over:
        rows.append(Row("Back to round 1", later.start_over, note="Starts afresh, with all three stars to be won."))
    return rows


def _editor_rows(plan: SessionConfig) -> list[Row]:
    return [Row("Back to the editor", plan.to_editor)] if plan.to_editor else []


class DriveMenus:
    def __init__(
        self,
        ui: Ui,
        records: Records,
        sharing: SharingFlow,
        boards: Callable[[], "BoardsFlow"],
        settings_row: Row,
        title: Callable[[], None],
    ) -> None:
        self._screens = ui.screens
        self._records = records
        self._sharing = sharing
        self._boards = boards
        self._settings_row = settings_row
        self._title_row = Row("Main menu", title)

    def pause_rows(self, session: PlaySession, restart: Callable[[], None], town: TownDrive | None) -> list[Row]:
        def end_race() -> None:
            session.end_race()
            self._screens.pop()

        rows = _editor_rows(session.plan) + (town.pause_rows() if town else [])
        if session.can_restart:
            rows += _restart_rows(session.plan, restart)
        if len(session.inputs) > 1 and session.snapshot and session.snapshot.time > 0.0:
            rows.append(Row("End the race", end_race, note="Everyone keeps the place that they have now."))
        return [
            *rows,
            *self._sharing_rows(session),
            *self._board_rows(session.plan),
            *self._saving_rows(session.recording),
            self._settings_row,
            *(town.leaving_rows() if town else ()),
            self._title_row,
            Row("Quit", self._screens.quit),
        ]

    def result_rows(
        self, session: PlaySession, restart: Callable[[], None], watch: Callable[[], None], town: TownDrive | None
    ) -> list[Row]:
        plan, recording = session.plan, session.recording
        if plan.carry_on:
            rows = [Row("Continue", plan.carry_on)]
        else:
            rows = [Row("Race again" if recording else "Go again", restart)]
        if town:
            rows += town.leaving_rows()
        rows += [*self._sharing_rows(session), *self._board_rows(plan), *_editor_rows(plan)]
        if recording:
            rows.append(Row("Watch the replay", watch))
        return [*rows, *self._saving_rows(recording), self._title_row]

    def _sharing_rows(self, session: PlaySession) -> list[Row]:
        config = session.config
        if not config.mode.timed or len(config.people) != 1:
            return []
        track, car = config.track, config.entrants[config.people[0]].car
        if not self._records.get(track, car).lap_ms:
            return []
        if session.plan.to_editor:
            return [Row("Share this track", partial(self._sharing.share, track, car), note="With your best time.")]
        note = "Copies a code with the track and your ghost, for a friend to race."
        return [Row("Share my best lap", partial(self._sharing.share, track, car, with_ghost=True), note=note)]

    def _board_rows(self, plan: SessionConfig) -> list[Row]:
        """For a lone player's time trial. A ghost from the board is then raced in that same drive."""
        race = plan.race
        if race.mode is not TIME_TRIAL or len(race.entrants) > 1 or plan.carry_on or plan.to_editor:
            return []

        def show() -> None:
            self._boards().show(race.track, race.entrants[0].car, lambda _: plan)

        return [Row("Leaderboard", show, note=BOARD_NOTE)]

    def _saving_rows(self, recording: Recording | None) -> list[Row]:
        # There is nothing worth saving until a second after the start.
        if not recording or recording.ticks < recording.config.countdown + TICK_RATE:
            return []
        save = partial(self._records.save_replay, recording)
        track = recording.config.track
        warning = REAL_TOWN_NOTE if isinstance(track, TownTrack) and track.town.centre else ""
        rows = [Row("Save the replay", save, note=warning)]
        if recording.config.track.closed and (laps := recording.unmarked_laps()):
            best = min(laps, key=laps.__getitem__)
            rows.append(
                Row("Save the best lap", partial(save, best), note=warning or "A friend can race it as a ghost.")
            )
        return rows
