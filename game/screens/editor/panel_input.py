"""Works the panel of settings: which row has the focus, stepping its value, and typing into it."""

import sys

from game.editor.model import edits
from game.editor.model.document import BLANK_TRACK
from game.editor.model.fields import SettingField, fields_of
from game.editor.model.stepping import stepped
from game.editor.view.workbench import Workbench
from game.shell.screen import Ui
from game.shell.window import EDITING_KEYS
from input.keyboard import COMMAND_KEYS
from models.tracks.schema import MAX_TEXT_LENGTH

# With one of these held, a shortcut's letter also arrives as typed text, which must be ignored.
COMMAND_KEYS_THAT_TYPE = COMMAND_KEYS if sys.platform == "darwin" else {"lmeta", "rmeta"}


def shortcuts(ui: Ui) -> list[str]:
    """The pressed keys as shortcuts. Shortcuts follow the letter on a key and not its position, as is usual."""
    return [f"command {ui.window.key_label(key).lower()}" for key in ui.devices.keyboard.pressed]


class PanelInput:
    def __init__(self, ui: Ui, bench: Workbench) -> None:
        self._ui = ui
        self._bench = bench
        self._row = 0
        self.typing: str | None = None

    @property
    def focus(self) -> int:
        return min(self._row, len(fields_of(self._bench.draft)) - 1)

    @property
    def field(self) -> SettingField:
        return fields_of(self._bench.draft)[self.focus]

    def move_focus(self, rows: int) -> None:
        self._row = (self.focus + rows) % len(fields_of(self._bench.draft))

    def adjust(self, row: int, step: int, can_type: bool) -> None:
        self._row = row
        draft, field = self._bench.draft, self.field
        if step and field.options:
            self._bench.commit(stepped(draft, field, step))
        elif step and can_type:
            text = field.value(draft)
            self.typing = "" if text == BLANK_TRACK.name else text

    def type(self) -> set[str]:
        """Edits the text field, and returns the keys and shortcuts that were pressed."""
        assert self.typing is not None
        keyboard = self._ui.devices.keyboard
        if not {*keyboard.held, *keyboard.chord} & COMMAND_KEYS_THAT_TYPE:
            for letter in self._ui.window.typed:
                if letter == "backspace":
                    self.typing = self.typing[:-1]
                elif letter not in EDITING_KEYS:
                    self.typing = (self.typing + letter)[: MAX_TEXT_LENGTH[self.field.key]]
        return {*keyboard.pressed, *(shortcuts(self._ui) if keyboard.commanding else ())}

    def finish_typing(self) -> None:
        if self.typing is not None:
            key = self.field.key
            text = self.typing.strip()
            self.typing = None
            if text or key != "name":
                self._bench.commit(edits.changed(self._bench.draft, **{key: text}))
