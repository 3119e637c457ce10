"""A small log of the system, the graphics driver, Panda3D's errors and any crash, for a player to send in."""

import atexit
import faulthandler
import logging
import platform
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

from panda3d.core import LineStream, Notify, PandaSystem

from game import __version__
from game.saves.storage import log_folder
from models.formats.files import FileError
from physics.bullet_step import RELEASES_GIL

MAX_LOG_SIZE = 200_000  # bytes, past which the log becomes tandem.old.log at the next start
MAX_PANDA_LINES = 300  # distinct lines from Panda3D that are logged in one run

log = logging.getLogger("tandem")
log.setLevel(logging.INFO)
log.addHandler(logging.NullHandler())


class GameFailedError(OSError):
    """The message names the log, if there is one."""


def log_path() -> Path:
    return log_folder() / "tandem.log"


def _open_log() -> logging.FileHandler | None:
    """Adds to the file, since another copy of the game may be writing to it."""
    path = log_path()
    with suppress(OSError):
        if path.stat().st_size > MAX_LOG_SIZE:
            path.replace(path.with_suffix(".old.log"))
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        handler = logging.FileHandler(path, encoding="utf-8", errors="backslashreplace")
    except OSError:  # The game can run without a log.
        return None
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
    return handler


@contextmanager
def logged() -> Iterator[None]:
    """Any exception inside, except a FileError, is logged and becomes a GameFailedError."""
    if handler := _open_log():
        log.addHandler(handler)
        if handler.stream:
            faulthandler.enable(handler.stream)  # This logs a crash in native code, such as a driver.
    system = f"{platform.system()} {platform.release()} {platform.machine()}, Python {platform.python_version()}"
    log.info("Tandem %s on %s, Panda3D %s", __version__, system, PandaSystem.get_version_string())
    log.info("Bullet's step %s the GIL", "releases" if RELEASES_GIL else "holds")
    try:
        yield
    except FileError:
        raise
    except Exception as error:
        log.exception("The game failed.")
        reason = str(error) if isinstance(error, OSError | RuntimeError) else f"{type(error).__name__}: {error}"
        where = f" The details are in {log_path()}" if handler else ""
        raise GameFailedError(f"{reason.rstrip('.')}.{where}") from error
    finally:
        if handler:
            faulthandler.disable()
            log.removeHandler(handler)
            handler.close()


class PandaLog:
    """Takes over Panda3D's messages. Panda3D keeps only a pointer to the stream, so make just one, with `panda_log`."""

    def __init__(self) -> None:
        self._stream = LineStream()
        self._seen: set[str] = set()
        Notify.ptr().set_ostream_ptr(self._stream, False)
        atexit.register(Notify.ptr().set_ostream_ptr, None, False)  # Panda3D must let go before the stream is freed.

    def drain(self) -> str:
        """Log what has come since the last call, and return it. An error that comes every frame is logged once."""
        lines = []
        while self._stream.is_text_available():
            lines.append(line := self._next_line())
            if line not in self._seen and len(self._seen) < MAX_PANDA_LINES:
                self._seen.add(line)
                log.info("%s", line[:500])
        return "\n".join(lines)

    def _next_line(self) -> str:
        try:
            return self._stream.get_line()
        except UnicodeDecodeError as error:  # The line names a file or a device in another encoding.
            return error.object.decode(errors="backslashreplace")


panda_log = cache(PandaLog)
