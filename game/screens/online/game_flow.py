"""Which screen leads to which, from being let into an online game until leaving it."""

from collections.abc import Callable
from functools import partial

from game.online.client import endings
from game.online.client.connection import Connection
from game.online.client.endings import Parting
from game.online.hosting.hosted_game import HostedGame
from game.online.protocol.messages import Results, Round
from game.saves.profile import Profile
from game.screens.common.menu import Row
from game.shell.graphics import Graphics
from game.shell.screen import Screen, Ui

from .connected.chat import ChatScreen
from .connected.choices import Choices
from .connected.driving import OnlineDrivingScreen, RoundExits
from .connected.game import OnlineGame
from .connected.panel import LobbyPanel, RoundPanel
from .connected.players import PlayerScreen, PlayersScreen
from .connected.results import OnlineResultsScreen
from .connected.rounds import Rounds
from .connected.track_vote import TrackVote

LIVE_SCREENS = (RoundPanel, ChatScreen, PlayersScreen, PlayerScreen, OnlineResultsScreen)  # They show the game's state.


class OnlineGameFlow:
    """The client must have a `view`. `on_end` is called once, and must switch to another screen.

    It is not called if the screens are closed first, as when the window is. The connection and the hosted game stay
    the caller's to close. With `autopilot` the computer drives, and is always ready.
    """

    def __init__(
        self,
        ui: Ui,
        profile: Profile,
        graphics: Graphics,
        connection: Connection,
        hosted: HostedGame | None,
        on_end: Callable[[Parting], None],
        autopilot: bool = False,
    ) -> None:
        self._screens = ui.screens
        self._on_end = on_end
        self._autopilot = autopilot
        self._game = game = OnlineGame(ui, profile, connection.client, connection.invite, hosted)
        self._rounds = Rounds(game, graphics, autopilot)
        self._vote = TrackVote(game)
        self._choices = Choices(game, graphics, self._rounds, self._vote)
        exits = RoundExits(self._follow, self._open_menu, self._choices.chat, self._choices.show_map, self._close)
        self._driving = OnlineDrivingScreen(game, graphics, self._rounds, exits)
        self._shown: object = None  # all that the menus show of the game
        self._round: Round | None = None
        self._results: Results | None = None  # the latest that have been shown
        self._make_results_screen: Callable[[bool], Screen] | None = None
        self._has_parted = False

    def start(self) -> None:
        self._screens.switch(lambda: self._driving)

    def _follow(self, dt: float) -> None:
        """Every frame, whichever screen is on top."""
        game = self._game
        if game.hosted:
            game.hosted.poll()
            if game.hosted.failure:
                game.client.end(Parting(game.hosted.failure))
        parting = game.client.parting  # It is read first, so that the view has all that came before it.
        game.update(dt)
        if isinstance(self._screens.top, LIVE_SCREENS):
            self._redraw_if_changed()
        self._rounds.update(dt)
        if game.view.results is not self._results:
            self._take_results()
        if game.round is not self._round:
            self._enter_round()
        if parting and not self._has_parted:
            self._part(parting)

    def _redraw_if_changed(self) -> None:
        game = self._game
        shown = game.view, game.lobby_wait, game.hosted and (game.hosted.invite, game.hosted.reach)
        if shown != self._shown:
            self._shown = shown
            self._screens.redraw()

    def _enter_round(self) -> None:
        game = self._game
        self._round = game.round
        if game.in_lobby and self._autopilot:
            game.toggle_ready()
        if game.in_lobby and isinstance(self._screens.top, OnlineResultsScreen | ChatScreen):
            return  # The player is still reading, or writing.
        if not game.view.round_is_over:
            self._choices.close_menus()
        if game.in_lobby:
            self._open_menu()
        else:
            game.ui.mixer.play("lap")  # for someone who is waiting in another window

    def _open_menu(self) -> None:
        game, choices = self._game, self._choices
        if game.in_lobby:
            is_alone = bool(game.hosted) and len(game.view.people) <= 1
            rows = partial(choices.in_the_lobby, is_alone, self._show_results)
            self._screens.push(LobbyPanel(game, self._rounds, rows, choices.chat, self._vote))
        else:
            self._screens.push(RoundPanel(game, self._rounds, choices.in_a_round, choices.chat))

    def _take_results(self) -> None:
        game, view = self._game, self._game.view
        self._results = view.results
        assert view.results
        # After a long stall, the lobby may have come in the same frame as the results.
        round_ = game.round if view.round_is_over else self._round or game.round
        self._make_results_screen = partial(
            OnlineResultsScreen, game.ui, view, view.results, round_, self._results_rows
        )
        if view.round_is_over and view.track:
            self._vote.remember(round_.track.title, view.track)
        self._show_results_alone()

    def _show_results(self) -> None:
        if self._make_results_screen:
            self._screens.push(self._make_results_screen(self._has_parted))

    def _show_results_alone(self) -> None:
        self._choices.close_menus()
        self._game.ui.devices.ignore_driving(self._game.profile.settings.value.bindings)
        self._show_results()

    def _results_rows(self) -> list[Row]:
        game, choices = self._game, self._choices
        if parting := game.client.parting:
            rows = [Row("Continue", partial(self._on_end, parting)), *choices.saving_rows()]
            return [row._replace(note=parting.text) for row in rows]
        note = game.lobby_wait if game.in_lobby else "The lobby opens in a moment."
        rows = [Row("Continue", self._leave_results, note=note), *choices.saving_rows()]
        return [*rows, Row("Chat", choices.chat), choices.leaving_row()]

    def _leave_results(self) -> None:
        self._choices.close_menus()
        if self._game.in_lobby:
            self._open_menu()

    def _part(self, parting: Parting) -> None:
        self._has_parted = True
        # An earlier round's results must not stand between a player who has dropped and their way back in.
        dropped_while_playing = parting.can_rejoin and not isinstance(self._screens.top, OnlineResultsScreen)
        if parting is endings.LEFT or dropped_while_playing or not self._results:
            self._on_end(parting)
        elif isinstance(self._screens.top, OnlineResultsScreen):
            self._screens.redraw()
        else:
            self._show_results_alone()

    def _close(self) -> None:
        self._rounds.close()
        self._vote.close()
