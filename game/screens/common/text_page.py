"""A page that asks for one line of text."""

from collections.abc import Callable

from game.shell.screen import Screen, Status, Ui
from game.ui.canvas import Pen
from game.ui.palette import ACCENT, MUTED
from game.ui.prompts import draw_prompts

from . import screen_keyboard
from .menu import LEFT, TOP, draw_backdrop, draw_title
from .text_entry import FIELD_HEIGHT, KEYBOARD_GAP, TextEntry

WIDTH = 600.0  # canvas units


class TextScreen(Screen):
    """It pops itself, and then gives `on_done` the text. `problem_with` says why a text will not do, or gives ""."""

    def __init__(
        self,
        ui: Ui,
        title: str,
        note: str,
        max_length: int,
        on_done: Callable[[str], object],
        problem_with: Callable[[str], str],
        text: str = "",
        placeholder: str = "",
    ) -> None:
        self._ui = ui
        self._title = title
        self._note = note
        self._on_done = on_done
        self._problem_with = problem_with
        self._problem = ""
        self._entry = TextEntry(ui, max_length, self._finish, self._cancel, text, placeholder)

    def build(self, pen: Pen) -> None:
        draw_backdrop(pen, WIDTH)
        draw_title(pen, self._title, WIDTH)
        self._entry.draw(pen, LEFT, TOP, WIDTH, always_shows_keyboard=True)
        y = TOP + FIELD_HEIGHT + KEYBOARD_GAP + screen_keyboard.HEIGHT + 30
        colour = ACCENT if self._problem else MUTED
        pen.text(self._problem or self._note, LEFT + 14, y, 16, colour, weight="Medium", wrap=WIDTH - 20)
        draw_prompts(pen, LEFT + 14, pen.height - 30, self._entry.prompts())

    def handle(self, dt: float) -> None:
        self._entry.handle(dt)

    def status(self) -> Status:
        return self._entry.status() | {"title": self._title}

    def _finish(self, text: str) -> None:
        self._problem = self._problem_with(text)
        if self._problem:
            self._ui.mixer.play("back")
            self._ui.screens.redraw()
        else:
            self._ui.mixer.play("accept")
            self._ui.screens.pop()
            self._on_done(text)

    def _cancel(self) -> None:
        self._ui.mixer.play("back")
        self._ui.screens.pop()
