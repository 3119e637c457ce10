"""Works the panel of settings: which row has the focus, stepping its value, and typing into it."""

import sys

from game.editor.model import edits
from game.editor.model.document import BLANK_TRACK
from game.editor.model.fields import SettingField
from game.editor.model.pieces import Piece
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
        self.key = ""
        """The setting that has the focus. Rows change places, so it is not kept as a row's number."""
        self.typing: str | None = None
        self._piece: Piece | None = None

    @property
    def focus(self) -> int:
        return next((row for row, field in enumerate(self._bench.fields) if field.key == self.key), 0)

    @property
    def field(self) -> SettingField:
        return self._bench.fields[self.focus]

    def focus_on(self, row: int) -> None:
        fields = self._bench.fields
        self.key = fields[row % len(fields)].key

    def follow_the_selection(self) -> None:
        """Starts from the first row when a stunt is selected or left, unless a row of the panel did that."""
        bench = self._bench
        piece = bench.feature.piece if bench.feature else None
        if piece != self._piece and not (bench.shows_all_settings or bench.draft.stepping or self.typing is not None):
            self.focus_on(0)
        self._piece = piece

    def move_focus(self, rows: int) -> None:
        self.focus_on(self.focus + rows)

    def adjust(self, row: int, step: int, can_type: bool) -> None:
        self.focus_on(row)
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
