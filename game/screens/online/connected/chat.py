"""Typing a line of chat, over whatever else is going on."""

from game.online.protocol.messages import MAX_CHAT_LENGTH, Say
from game.screens.common import screen_keyboard
from game.screens.common.text_entry import FIELD_HEIGHT, KEYBOARD_GAP, TextEntry
from game.shell.screen import Screen, Status
from game.ui.canvas import Pen
from game.ui.chat_log import draw_chat_log
from game.ui.hud import MARGIN
from game.ui.palette import PANEL
from game.ui.prompts import draw_prompts
from models.formats.files import one_line

from . import words
from .banner import BANNER_TOP, Banner
from .game import OnlineGame

WIDTH = 600.0  # canvas units
PROMPTS_HEIGHT = 40.0  # canvas units
LOG_HEIGHT = 240.0  # canvas units


class ChatScreen(Screen):
    def __init__(self, game: OnlineGame) -> None:
        self._game = game
        self._entry = TextEntry(game.ui, MAX_CHAT_LENGTH, self._say, game.ui.screens.pop, placeholder="Say something")
        self._had_screen_keyboard = False

    def build(self, pen: Pen) -> None:
        self._had_screen_keyboard = self._entry.uses_screen_keyboard
        prompts_y = pen.height - MARGIN - PROMPTS_HEIGHT
        field_y = prompts_y - FIELD_HEIGHT - 6
        pen.box(MARGIN, prompts_y, WIDTH, PROMPTS_HEIGHT, PANEL)
        draw_prompts(pen, MARGIN + 12, prompts_y + 26, self._entry.prompts())
        # The screen's keyboard goes above the field, and the lines above that.
        log_bottom = field_y - 6 - (screen_keyboard.HEIGHT + KEYBOARD_GAP if self._had_screen_keyboard else 0.0)
        lines = [words.chat_line(line) for line in self._game.view.lines]
        draw_chat_log(pen.group(MARGIN, log_bottom), lines, WIDTH, LOG_HEIGHT, PANEL)
        self._entry.draw(pen, MARGIN, field_y, WIDTH)
        self._banner = Banner(pen)

    def handle(self, dt: float) -> None:
        self._entry.handle(dt)
        if self._entry.uses_screen_keyboard != self._had_screen_keyboard:
            self._game.ui.screens.redraw()

    def ease(self, dt: float) -> None:
        """A round that starts closes the chat, so the player must see it coming."""
        if not self._game.ui.screens.stale:
            self._banner.show(self._game.lobby_wait if self._game.in_lobby else "", [], BANNER_TOP)

    def _say(self, text: str) -> None:
        if text := one_line(text, MAX_CHAT_LENGTH):
            self._game.client.send(Say(text))
        self._game.ui.screens.pop()

    def status(self) -> Status:
        return self._entry.status()
