"""The few choices that must be made before hosting. The rest of the rules are set in the lobby."""

from collections.abc import Callable
from typing import Any

from game.online.hosting.reach import Access
from game.screens.common.menu import Menu, Row
from game.screens.common.tiles import Tile, TileChoice
from game.shell.screen import Ui
from game.ui import icons
from game.ui.canvas import Pen

from .remembered import HostChoicesFile
from .rules import MODE_TILES, in_mode

ACCESS_TILES: tuple[Tile[Access], ...] = (
    Tile("invite", "By invite", icons.envelope, "Only those who have the invite can join."),
    Tile("network", "My network", icons.house, "People on your network can join from their list, with no invite."),
    Tile("anyone", "Anyone", icons.people, "Anyone who can reach this computer can join, with no invite."),
)
INTERNET_TILES = (
    Tile(True, "Anywhere", icons.globe, "The game asks your router to open a port, and closes it when you leave."),
    Tile(False, "On my network", icons.house, "Your router is not asked, and the invite works only on your network."),
)


class HostScreen(Menu):
    title = "Host a game"

    def __init__(self, ui: Ui, choices: HostChoicesFile, start: Callable[[], None], in_a_town: bool = False) -> None:
        super().__init__(ui)
        self._choices = choices
        self._start = start
        self._in_a_town = in_a_town

    def rows(self) -> list[Row]:
        note = "Next you get the invite to send. You can drive about, vote on a track and set the rules while you wait."
        if self._in_a_town:
            note = "Next you get the invite to send. You roam the town together, and race there whenever you like."
        return [Row("Start", self._start, note=note), *(each.row for each in self._tile_choices())]

    def decorate(self, pen: Pen) -> None:
        for index, each in enumerate(self._tile_choices()):
            each.draw(self, pen, index)

    def _tile_choices(self) -> list[TileChoice[Any]]:
        file = self._choices
        rules = file.value.chosen_rules
        return [
            TileChoice("Mode", MODE_TILES, rules.mode, lambda mode: file.set_rules(in_mode(rules, mode))),
            TileChoice("Who may join", ACCESS_TILES, file.value.access, lambda access: file.set(access=access)),
            TileChoice("Friends are", INTERNET_TILES, file.value.internet, lambda on: file.set(internet=on)),
        ]
