"""Finding a game to join: by its invite, or among those on this network."""

from collections.abc import Callable
from functools import partial

from game.online.network.discovery import LocalGame, LocalGames
from game.online.network.invite import Invite
from game.screens.common import tiles
from game.screens.common.menu import Menu, Row
from game.screens.common.text_page import TextScreen
from game.screens.common.tiles import Tile, draw_panel, draw_tiles
from game.shell import clipboard
from game.shell.screen import Ui
from game.ui import icons
from game.ui.canvas import Pen
from game.ui.palette import MUTED
from models.formats.files import FileError

from .invite_text import MAX_TYPED_LENGTH, problem_with, problem_with_pasted, read_invite

# Each stands for one of the rows that come before the games.
INVITE_TILES = (Tile(0, "Paste", icons.clipboard), Tile(1, "Type", icons.keyboard))
INVITE_ROWS = len(INVITE_TILES)


class FindGameScreen(Menu):
    """It looks for games from the moment that it opens until it closes."""

    title = "Join a game"
    reads_the_clipboard = True

    def __init__(self, ui: Ui, join: Callable[[Invite], None]) -> None:
        super().__init__(ui)
        self._join = join
        self._browser = LocalGames()
        self._games: list[LocalGame] = []
        self._paste: clipboard.Paste | None = clipboard.Paste()
        self._on_paste: Callable[[str], None] = self._note_copied
        self._has_copied_invite = False
        self._paste_problem = ""

    def rows(self) -> list[Row]:
        if self._has_copied_invite:
            paste = Row("Use the copied invite", self._join_by_paste, note="There is an invite on your clipboard.")
        else:
            note = self._paste_problem or "Copy the invite from your friend's message, and then choose this."
            paste = Row("Paste an invite", self._join_by_paste, note=note)
        type_ = Row("Type an invite", self._ask_for_invite, note="Capitals, spaces and hyphens do not matter.")
        return [paste, type_, *map(self._game_row, self._games)]

    def decorate(self, pen: Pen) -> None:
        for row, area in enumerate(draw_tiles(pen, 0, "With an invite", INVITE_TILES, self.focus)):
            self.hotspot(*area, partial(self.move, "accept"), partial(self._focus_on, row))
        panel = draw_panel(pen, 1, "On your network")
        icons.house(panel.group(60, 100), MUTED)
        heading, words = self._about_the_network()
        panel.text(heading, 116, 84, 18, fit=tiles.WIDTH - 136)
        panel.text(words, 116, 110, 15, MUTED, weight="Medium", wrap=tiles.WIDTH - 136)

    def handle(self, dt: float) -> None:
        self._list_games(self._browser.games)
        if self.ui.window.asks_to_paste:
            self.focus = 0
            self.move("accept")
        elif self._paste and (text := self._paste.text) is not None:
            self._paste = None
            self.ui.screens.redraw()
            self._on_paste(text)
        if self.ui.screens.top is self:
            super().handle(dt)
        if self.ui.screens.top is not self:
            self._paste = None  # A late answer must not join a game after the player has moved on.

    def close(self) -> None:
        self._browser.close()

    def _about_the_network(self) -> tuple[str, str]:
        if self.focus >= INVITE_ROWS:
            game = self._games[self.focus - INVITE_ROWS]
            return game.name, _players(game)
        if not self._games:
            return "No games yet", "Each one is listed by itself, as soon as its host starts it."
        count = len(self._games)
        return "1 game" if count == 1 else f"{count} games", "Choose from the list."

    def _list_games(self, games: list[LocalGame]) -> None:
        """The focus stays on its game as others come and go, and never slips onto another."""
        if games != self._games:
            if self.focus >= INVITE_ROWS:
                focused = self._games[self.focus - INVITE_ROWS].invite.fingerprint
                places = {game.invite.fingerprint: INVITE_ROWS + index for index, game in enumerate(games)}
                self.focus = places.get(focused, INVITE_ROWS - 1)
            self._games = games
            self.ui.screens.redraw()

    def _game_row(self, game: LocalGame) -> Row:
        if not game.can_play and game.is_newer:
            return Row(game.name, None, "Newer", note="It has a newer version of Tandem. Update your game to join.")
        if not game.can_play:
            return Row(game.name, None, "Older", note="It has an older version of Tandem. Its host must update.")
        if game.needs_invite:
            join = partial(self._read_clipboard, partial(self._join_if_invited, game))
            return Row(game.name, join, "By invite", note="Ask its host for the invite, and copy it or type it.")
        return Row(game.name, partial(self._join, game.invite), _players(game), note="You need no invite.")

    def _read_clipboard(self, then: Callable[[str], None]) -> None:
        """The reading made on opening may be from before the invite was copied, so it is never waited for."""
        if not self._paste or self._on_paste == self._note_copied:
            self._paste = clipboard.Paste()
        self._on_paste = then

    def _note_copied(self, text: str) -> None:
        self._has_copied_invite = not problem_with(text)

    def _join_by_paste(self) -> None:
        self._read_clipboard(self._join_pasted)

    def _join_pasted(self, text: str) -> None:
        self._note_copied(text)
        self._paste_problem = problem_with_pasted(text)
        if self._paste_problem:
            self.ui.notify(self._paste_problem)
        else:
            self._join(read_invite(text))

    def _join_if_invited(self, game: LocalGame, text: str) -> None:
        try:
            invite = read_invite(text)
        except FileError:
            invite = None
        if invite and invite.fingerprint == game.invite.fingerprint:
            self._join(invite)
        else:
            self._ask_for_invite(f"{game.name} needs an invite. Its host has it in the lobby.")

    def _ask_for_invite(self, note: str = "If the host gave you an address too, put it after the invite.") -> None:
        def join(text: str) -> None:
            self._join(read_invite(text))

        self.ui.screens.push(
            TextScreen(self.ui, "The invite", note, MAX_TYPED_LENGTH, join, problem_with, placeholder="tandem1-")
        )


def _players(game: LocalGame) -> str:
    return "1 player" if game.players == 1 else f"{game.players} players"
