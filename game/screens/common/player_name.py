"""The name that other players see."""

from collections.abc import Callable

from game.saves.choices import MAX_NAME_LENGTH
from game.saves.settings import SettingsFile
from game.shell.screen import Ui
from game.ui.text import can_show
from models.formats.files import one_line

from .text_page import TextScreen


def saved_name(settings: SettingsFile) -> str:
    """Empty if none has been chosen."""
    return one_line(settings.value.name, MAX_NAME_LENGTH)


def ask_name(ui: Ui, settings: SettingsFile, then: Callable[[], object]) -> None:
    def save(name: str) -> None:
        settings.set(name=one_line(name))
        then()

    note = "Other players see it, so a nickname is best."
    ui.screens.push(name_screen(ui, "Your name", note, saved_name(settings), save))


def name_screen(ui: Ui, title: str, note: str, name: str, on_done: Callable[[str], object]) -> TextScreen:
    return TextScreen(ui, title, note, MAX_NAME_LENGTH, on_done, _problem_with_name, name)


def _problem_with_name(name: str) -> str:
    if not name:
        return "Type a name first."
    return "" if can_show(name) else "The game cannot draw some of those characters. Please use Latin letters."
