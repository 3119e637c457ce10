"""Leads from any menu to a leaderboard, and from there into a time trial. Nothing is sent before a board is opened."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from game.online.client.board_connection import BoardConnection
from game.online.network.invite import Invite
from game.online.protocol.boards import BoardEntry
from game.online.protocol.content import built_in_like
from game.race.config import RaceConfig
from game.race.modes import TIME_TRIAL
from game.replay.contents import Replay
from game.replay.playback import Playback, ghost_in
from game.saves.profile import Profile
from game.saves.records import record_key
from game.screens.online.remembered import LastGameFile
from game.screens.setup.race import StartDrive
from game.session.config import RivalTime, SessionConfig
from game.shell.screen import Ui
from models.cars.spec import Car
from models.tracks.track import Track

from .board import BoardExits, BoardScreen
from .browser import BoardBrowser
from .chosen_server import ChosenServerFile
from .server_page import BoardServerScreen

MakePlan = Callable[[Track], SessionConfig]


class _Subject(NamedTuple):
    """What a board is of."""

    track: Track
    car: Car
    time_trial: MakePlan


class BoardsFlow:
    """Each screen closes its own connection, so the flow needs neither an `update` nor a `close`."""

    def __init__(self, ui: Ui, profile: Profile, load_and_drive: StartDrive) -> None:
        self._ui = ui
        self._profile = profile
        self._load_and_drive = load_and_drive
        self._server = ChosenServerFile(profile.storage)

    def show(self, track: Track, car: Car, time_trial: MakePlan | None = None) -> None:
        """Over whatever is showing. A ghost is raced in the drive that `time_trial` plans, or else in a plain one."""
        if not built_in_like(car):
            self._ui.notify("Only the built-in cars have leaderboards.")
            return
        subject = _Subject(track, car, time_trial or partial(self._plain_time_trial, car))
        if self._server.invite:
            self._show_board(subject, self._server.invite)
        else:
            self._choose_server(subject, over_a_board=False)

    def _show_board(self, subject: _Subject, invite: Invite) -> None:
        track, car, time_trial = subject
        storage = self._profile.storage
        browser = BoardBrowser(BoardConnection(invite, storage.data), record_key(track, car), storage.notices.append)
        exits = BoardExits(
            race=partial(self._race, subject),
            drive=partial(self._load_and_drive, lambda: track, time_trial),
            choose_server=partial(self._choose_server, subject, over_a_board=True),
            # A server is remembered only once it has answered, so a wrong invite never replaces a good one.
            on_answer=partial(self._server.choose, invite),
        )
        self._ui.screens.push(BoardScreen(self._ui, self._profile, track, car, browser, exits))

    def _choose_server(self, subject: _Subject, over_a_board: bool) -> None:
        def choose(invite: Invite | None) -> None:
            if over_a_board:
                self._ui.screens.pop()
            if invite:
                self._show_board(subject, invite)
            else:
                self._server.choose(None)

        last = LastGameFile(self._profile.storage).game
        self._ui.screens.push(BoardServerScreen(self._ui, self._server, last, choose))

    def _plain_time_trial(self, car: Car, track: Track) -> SessionConfig:
        you = self._profile.settings.value.player(car)
        return SessionConfig(RaceConfig(track, [you], TIME_TRIAL, None, TIME_TRIAL.countdown))

    def _race(self, subject: _Subject, entry: BoardEntry, replay: Replay) -> None:
        def plan(track: Track) -> SessionConfig:
            # The track is the player's own copy, so nothing of the server's is built.
            ghost = ghost_in(Playback(replay, replay.config(track)), "That ghost")
            usual = subject.time_trial(track)
            one_lap = replace(usual, race=replace(usual.race, laps=1))
            return one_lap.against(RivalTime(entry.name, subject.car, entry.time / 1000), ghost)

        self._load_and_drive(lambda: subject.track, plan)
