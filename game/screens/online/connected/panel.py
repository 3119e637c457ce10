"""The menu over an online drive, with everyone's names and the chat beside it. In the lobby it has the vote too."""

from collections.abc import Callable
from functools import partial

from game.screens.common.menu import LEFT, Menu, Row
from game.shell.screen import Status
from game.ui import board
from game.ui.canvas import Pen
from game.ui.chat_log import draw_chat_log
from game.ui.gallery import CAPTION_HEIGHT, PICTURE_HEIGHT, PICTURE_WIDTH, Thumbnail
from game.ui.palette import ACCENT, ALARM, MUTED, PANEL, WHITE

from . import words
from .boards import FULL_WIDTH, PeopleBoard
from .game import OnlineGame
from .rounds import Rounds
from .track_vote import TrackVote

EDGE = 24.0  # canvas units, from the window's
GAP = 10.0  # canvas units, between two cards
HEADLINE_HEIGHT = 68.0  # canvas units
MIN_CHAT_HEIGHT = 96.0  # canvas units
MIN_BOARD_ROWS = 3


class RoundPanel(Menu):
    width = 340.0
    top = 126.0
    row_height = 34.0
    interruptible = False

    def __init__(
        self, game: OnlineGame, rounds: Rounds, choices: Callable[[], list[Row]], chat: Callable[[], None]
    ) -> None:
        super().__init__(game.ui)
        self._game = game
        self._rounds = rounds
        self._choices = choices
        self._chat = chat
        self._labels: list[str] = []
        self._headline_shown = ""
        self.title = "Race" if game.round.kind == "race" else "Time attack"

    def rows(self) -> list[Row]:
        """Rows come and go as the game goes on, and the focus must not slip on to another."""
        rows = self._choices()
        labels = [row.label for row in rows]
        if len(labels) != len(self._labels) and self._labels and self._labels[self.focus] in labels:
            self.focus = labels.index(self._labels[self.focus])
        self.focus = min(self.focus, len(rows) - 1)
        self._labels = labels
        return rows

    def move(self, move: str) -> None:
        super().move("back" if move == "start" else move)

    def animate(self, dt: float) -> None:
        if self.ui.screens.top is self and self._headline() != self._headline_shown:
            self.ui.screens.redraw()

    def headline(self) -> str:
        drive = self._rounds.drive
        left = drive.session.seconds_to_deadline if drive else None
        return self._game.round.track.title + ("" if left is None else f": {words.minutes_text(left)} left")

    def _headline(self) -> str:
        return "The connection is silent" if self._game.is_silent else self.headline()

    def subtitle(self) -> str:
        return "The game goes on while this menu is open."

    def decorate(self, pen: Pen) -> None:
        self.draw_cards(pen, self.draw_headline(pen), pen.height - EDGE)

    def draw_headline(self, pen: Pen) -> float:
        """Returns the y at which the next card goes."""
        card = pen.group(pen.width - EDGE - FULL_WIDTH, EDGE)
        card.box(0, 0, FULL_WIDTH, HEADLINE_HEIGHT, PANEL)
        self._headline_shown = self._headline()
        colour = ALARM if self._game.is_silent else WHITE
        card.text(self._headline_shown, 14, 30, 21, colour, weight="BlackItalic", fit=FULL_WIDTH - 28)
        card.text(self.subtitle(), 14, 54, 15, MUTED, weight="Medium", fit=FULL_WIDTH - 28)
        return EDGE + HEADLINE_HEIGHT + GAP

    def draw_cards(self, pen: Pen, top: float, bottom: float) -> None:
        """The players take what room they need, and the chat has the rest."""
        x = pen.width - EDGE - FULL_WIDTH
        rows = max(MIN_BOARD_ROWS, int((bottom - top - MIN_CHAT_HEIGHT - board.HEAD_HEIGHT) / board.ROW_HEIGHT))
        room = bottom - top - PeopleBoard(pen.group(x, top), self._game, rows, small=False).height - GAP
        lines = [words.chat_line(line) for line in self._game.view.lines] or [("Nobody has said anything yet.", MUTED)]
        height = draw_chat_log(pen.group(x, bottom), lines, FULL_WIDTH, room, PANEL)
        self.hotspot(x, bottom - height, FULL_WIDTH, height, self._chat)


class LobbyPanel(RoundPanel):
    def __init__(
        self,
        game: OnlineGame,
        rounds: Rounds,
        choices: Callable[[], list[Row]],
        chat: Callable[[], None],
        vote: TrackVote,
    ) -> None:
        super().__init__(game, rounds, choices, chat)
        self._vote = vote
        self.title = "Lobby"

    def prompts(self) -> list[tuple[str, str]]:
        return [super().prompts()[0], ("back", "Drive")]

    def build(self, pen: Pen) -> None:
        if self._rounds.drive:
            self._rounds.drive.build_tags(pen.group())
        super().build(pen)

    def handle(self, dt: float) -> None:
        keyboard = self.ui.devices.keyboard
        if "tab" in keyboard.pressed and not keyboard.chord & {"lalt", "ralt"}:
            self._game.toggle_ready()
            self.ui.screens.redraw()
        super().handle(dt)

    def animate(self, dt: float) -> None:
        super().animate(dt)
        if self.ui.screens.top is self and self._vote.gallery.needs_redraw:
            self.ui.screens.redraw()

    def headline(self) -> str:
        return self._game.lobby_wait

    def subtitle(self) -> str:
        view = self._game.view
        return f"{words.next_round_text(view)}: {words.rules_text(view.settings.rules)}"

    def decorate(self, pen: Pen) -> None:
        height = PICTURE_HEIGHT + CAPTION_HEIGHT
        gallery_top = pen.height - EDGE - height
        self.draw_cards(pen, self._draw_invite(pen, self.draw_headline(pen)), gallery_top - GAP - 4)
        room = pen.width - LEFT - self.width - 2 * EDGE
        for x, thumbnail in self._vote.draw(pen, pen.width - EDGE - 4, gallery_top, room):
            self.hotspot(x, gallery_top, PICTURE_WIDTH, height, partial(self._pick, thumbnail))

    def _pick(self, thumbnail: Thumbnail) -> None:
        self.ui.mixer.play("move")
        thumbnail.choose()
        self.ui.screens.redraw()

    def _draw_invite(self, pen: Pen, top: float) -> float:
        """Returns the y at which the next card goes."""
        hosted = self._game.hosted
        if not (hosted and hosted.invite):
            return top
        x = pen.width - EDGE - FULL_WIDTH
        card = pen.group(x, top)
        behind = card.group()
        width = FULL_WIDTH - 28
        card.text("INVITE: CLICK TO COPY", 14, 22, 12, MUTED)
        height = 30 + card.text(hosted.invite.text, 14, 43, 14, ACCENT, weight="Medium", wrap=width).size[1]
        height += 16 + card.text(hosted.reach, 14, height + 18, 15, weight="Medium", wrap=width).size[1]
        behind.box(0, 0, FULL_WIDTH, height, PANEL)
        self.hotspot(x, top, FULL_WIDTH, height, self._game.copy_invite)
        return top + height + GAP

    def status(self) -> Status:
        invite = self._game.invite
        return super().status() | {"invite": invite.text if invite else None}
