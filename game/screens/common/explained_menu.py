"""A menu whose rows come below a paragraph, however long that is."""

from game.shell.screen import Status, Ui
from game.ui.canvas import Pen
from game.ui.palette import MUTED

from .menu import LEFT, TOP, Menu


class ExplainedMenu(Menu):
    text_colour = MUTED

    def __init__(self, ui: Ui, text: str) -> None:
        super().__init__(ui)
        self._text = text

    def build(self, pen: Pen) -> None:
        words = pen.group()
        label = words.text(self._text, LEFT + 14, TOP + 14, 19, self.text_colour, weight="Medium", wrap=self.width - 20)
        self.top = TOP + label.size[1] + 36
        super().build(pen)
        words.path.reparent_to(pen.path)  # on top of the backdrop

    def status(self) -> Status:
        return super().status() | {"text": self._text}
