"""Asks before something is deleted for good."""

from collections.abc import Callable

from game.screens.common.menu import ListScreen, Row
from game.shell.screen import Ui


class QuestionScreen(ListScreen):
    width = 560.0


def ask_before_deleting(ui: Ui, question: str, answer: str, consequence: str, delete: Callable[[], None]) -> None:
    def agree() -> None:
        ui.screens.pop()
        delete()

    rows = [Row("Keep it", ui.screens.pop, note=consequence), Row(answer, agree, note=consequence)]
    ui.screens.push(QuestionScreen(ui, question, rows))
