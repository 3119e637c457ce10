"""The rows of the menus over an online drive, and where each leads."""

from collections.abc import Callable
from functools import partial

from game.online.client import endings
from game.online.protocol.messages import Retire, Rules, SetRules
from game.screens.common.menu import Row
from game.screens.online.rules import RulesScreen
from game.screens.options.pages import OptionsScreen
from game.screens.towns.big_map import BigMapScreen, MapExits
from game.shell.graphics import Graphics
from game.shell.screen import Screen
from models.formats.files import Source
from models.towns.track import TownTrack

from .chat import ChatScreen
from .drive import OnlineDrive
from .game import OnlineGame
from .planner import LobbyPlannerScreen
from .players import PlayersScreen, ask_first
from .rounds import Rounds
from .setup import AddTrackScreen, OnlineGarageScreen
from .track_vote import TrackVote


class Choices:
    def __init__(self, game: OnlineGame, graphics: Graphics, rounds: Rounds, vote: TrackVote) -> None:
        self._game = game
        self._ui = game.ui
        self._graphics = graphics
        self._rounds = rounds
        self._vote = vote

    def chat(self) -> None:
        self._ui.screens.push(ChatScreen(self._game))

    def show_map(self) -> None:
        """It does nothing outside a town."""
        if drive := self._town_drive:
            exits = MapExits(plan_race=self._plan_race if self._may_plan else None)
            settings = self._game.profile.settings.value
            self._ui.screens.push(BigMapScreen(self._ui, settings, drive.session, drive.session.followed, exits))

    def in_the_lobby(self, invite_first: bool, show_results: Callable[[], None]) -> list[Row]:
        game = self._game
        place = game.round.track.title if game.is_roaming else "The playground"
        ready = "Ready" if game.is_ready else "Not yet"
        rows = [
            Row("I am ready", game.toggle_ready, ready, note="The round starts when everyone is ready."),
            self._vote.row(),
            Row("Drive about", self._ui.screens.pop, note=f"{place} is open while you wait."),
            *self._common_rows(),
        ]
        if game.is_host:
            rules = partial(RulesScreen, self._ui, game.view.settings.rules, self._set_rules)
            add_track = partial(AddTrackScreen, game, self._vote.remember)
            rows += [
                Row("Start now", game.move_on, note="Without waiting for anyone."),
                self._opening_row("Rules", rules, "The mode, laps, contact, rivals and series."),
                self._opening_row("Add a track", add_track, "Your own, a random one, reversed, or in the rain."),
            ]
        if self._may_plan:
            rows.append(Row("Plan a race", self._plan_race, note="Click on the map to lay out a route, for the vote."))
        if game.invite:
            rows.insert(0 if invite_first else len(rows), self._invite_row())
        if game.view.results:
            rows.append(Row("Last results", show_results))
        return [*rows, *self.saving_rows(), self._settings_row(), self.leaving_row()]

    def in_a_round(self) -> list[Row]:
        game, drive = self._game, self._rounds.drive
        rows = [Row("Back to the race" if game.round.kind == "race" else "Back to the track", self._ui.screens.pop)]
        under_way = drive and not game.view.round_is_over
        if under_way and game.round.kind == "time-attack":
            rows.append(Row("Restart", self._restart, note="Your best lap stands."))
        rows += self._common_rows()
        if game.invite:
            rows.append(self._invite_row())
        if drive and under_way and game.round.kind == "race" and game.view.drives and not drive.session.finish:
            rows.append(Row("Retire", self._ask_to_retire, note="Give up this race, and watch the rest of it."))
        if game.is_host and not game.view.round_is_over:
            rows.append(Row("End the round", self._ask_to_end_round, note="For everyone, as things stand."))
        return [*rows, self._settings_row(), self.leaving_row()]

    def saving_rows(self) -> list[Row]:
        if not (recording := self._rounds.replay):
            return []
        return [Row("Save the replay", partial(self._game.profile.records.save_replay, recording))]

    def leaving_row(self) -> Row:
        return Row("Leave", self._ask_to_leave)

    @property
    def _town_drive(self) -> OnlineDrive | None:
        drive = self._rounds.drive
        return drive if drive and isinstance(drive.session.config.track, TownTrack) else None

    @property
    def _may_plan(self) -> bool:
        return self._game.is_host and self._game.is_roaming

    def _plan_race(self) -> None:
        def added(title: str, source: Source) -> None:
            self._vote.remember(title, source)
            self._ui.notify(f"{title} is on the vote.")
            self._ui.screens.pop()

        if drive := self._town_drive:
            self._ui.screens.push(LobbyPlannerScreen(self._game, drive.session, added))

    def _common_rows(self) -> list[Row]:
        return [
            Row("Chat", self.chat),
            self._opening_row("Change car", partial(OnlineGarageScreen, self._game), "And its paint and set-up."),
            self._opening_row("Players", partial(PlayersScreen, self._game), "Mute someone, or have them removed."),
        ]

    def _invite_row(self) -> Row:
        return Row("Copy the invite", self._game.copy_invite, note="Send it to a friend, who pastes it under Online.")

    def _settings_row(self) -> Row:
        settings = self._game.profile.settings
        return self._opening_row("Settings", partial(OptionsScreen, self._ui, settings, self._graphics))

    def _opening_row(self, label: str, make: Callable[[], Screen], note: str = "") -> Row:
        return Row(label, lambda: self._ui.screens.push(make()), note=note)

    def _set_rules(self, rules: Rules) -> None:
        self._game.client.send(SetRules(rules))

    def _restart(self) -> None:
        self._rounds.restart()
        self._ui.screens.pop()

    def _ask_to_retire(self) -> None:
        def retire() -> None:
            self._game.client.send(Retire(self._game.round.number))
            self.close_menus()

        note = "You are placed behind everyone who drives on, and are back for the next race."
        ask_first(self._ui, "Retire?", note, "Keep racing", Row("Retire", retire))

    def _ask_to_end_round(self) -> None:
        def end() -> None:
            self._game.move_on()
            self.close_menus()

        note = "The results are taken as things stand, for everyone."
        ask_first(self._ui, "End the round?", note, "Let it go on", Row("End it", end))

    def _ask_to_leave(self) -> None:
        leave = partial(self._game.client.end, endings.LEFT)
        if self._game.hosted:
            note = "You are the host, so leaving ends the game for everyone."
            ask_first(self._ui, "End the game?", note, "Stay", Row("Leave, and end it", leave))
        else:
            ask_first(self._ui, "Leave?", "If you join again, you keep your points.", "Stay", Row("Leave", leave))

    def close_menus(self) -> None:
        while len(self._ui.screens.stack) > 1:
            self._ui.screens.pop()
