"""The system's clipboard. On Linux that is the X server's, which needs no other program installed."""

import json
import subprocess
import threading
from contextlib import suppress
from pathlib import Path

from game.background import start_module
from game.saves.storage import write_atomically

MAX_PASTE_LENGTH = 10_000  # characters, unless the caller asks for more
MAX_READ_LENGTH = 10_000_000  # characters
PASTE_TIMEOUT = 5.0  # s


def copy(text: str) -> bool:
    """Returns False if there is no clipboard to copy to."""
    import copykitten  # Importing it connects to the clipboard.

    try:
        copykitten.copy(text)
    except copykitten.CopykittenError:
        return False
    return True


def copy_or_save(text: str, what: str, file: Path) -> str:
    """With no clipboard, it writes `file` instead. Returns a sentence for the player, about `what`: "The invite"."""
    if copy(text):
        return f"{what} is copied. Paste it into a message."
    try:
        write_atomically(file, f"{text}\n".encode(), private=True)
    except OSError as error:
        return f"{what} cannot be copied or saved ({error.strerror}). Take a picture of the screen instead."
    return f"There is no clipboard here. {what} is saved in {file}"


class Paste:
    """One reading of the clipboard, which starts at once and never blocks.

    The program that holds the text may have hung, and the library would then keep the GIL for many seconds, stopping
    the physics and the network too. So another process does the reading.
    """

    def __init__(self, max_length: int = MAX_PASTE_LENGTH) -> None:
        self._max_length = max_length
        self.text: str | None = None
        """None until the answer comes. It is empty if the clipboard holds no text, or there is no clipboard."""
        threading.Thread(target=self._read, name="clipboard").start()

    def _read(self) -> None:
        text = ""
        no_console = getattr(subprocess, "CREATE_NO_WINDOW", 0)
        with suppress(OSError, json.JSONDecodeError), start_module(__name__, no_console) as process:
            try:
                text = json.loads(process.communicate(timeout=PASTE_TIMEOUT)[0])
            except subprocess.TimeoutExpired:
                process.kill()
        self.text = text[: self._max_length]


def _print_clipboard() -> None:
    """As JSON, which is ASCII, so that the pipe's encoding does not matter."""
    import copykitten

    with suppress(copykitten.CopykittenError):
        print(json.dumps(copykitten.paste()[:MAX_READ_LENGTH]), flush=True)


if __name__ == "__main__":
    _print_clipboard()
