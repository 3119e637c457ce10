"""The first page of online play, where the player chooses their name and car, and then hosts or joins."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from game.saves.profile import Profile
from game.screens.common.demo import Demo
from game.screens.common.menu import Row
from game.screens.common.player_name import ask_name, saved_name
from game.screens.setup.race import SetupScreen
from game.shell.screen import Ui

from .remembered import LastGame, LastGameFile


class OnlineExits(NamedTuple):
    host: Callable[[], None]
    join: Callable[[], None]
    host_in_a_town: Callable[[], None]
    rejoin: Callable[[LastGame], None]


class OnlineScreen(SetupScreen):
    title = "Online"

    def __init__(self, ui: Ui, profile: Profile, demo: Demo, last: LastGameFile, exits: OnlineExits) -> None:
        super().__init__(ui, profile, demo, demo.choice)
        self._last = last
        self._exits = exits

    def close_up(self, row: Row) -> bool:
        return self.ui.screens.top is self

    def animate(self, dt: float) -> None:
        """The pages that open over this one cover the car, and show the race instead."""
        if self.ui.screens.top is self:
            super().animate(dt)
        else:
            self._demo.close_up = False

    def first_row(self) -> Row:
        if game := self._last.game:
            note = f"Go back to {game.title}. If it is still running, you keep your points."
            return Row("Rejoin", partial(self._exits.rejoin, game), note=note)
        return self._host_row()

    def choices(self) -> list[Row]:
        rename = partial(ask_name, self.ui, self._settings, lambda: None)
        return [
            *([self._host_row()] if self._last.game else []),
            Row("Join", self._exits.join, note="With a friend's invite, or a game on your network."),
            Row("Host in a town", self._exits.host_in_a_town, note="Roam its streets together, and race there."),
            Row("Name", rename, saved_name(self._settings), note="As the other players see it."),
            *self._car_rows(),
        ]

    def _host_row(self) -> Row:
        return Row("Host", self._exits.host, note="Start a game on this computer, and send your friends the invite.")
