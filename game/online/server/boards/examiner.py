"""Checks each lap in a process of its own, so that a stranger's file can neither hold up nor crash the server."""

import logging
import subprocess
from base64 import b64encode

import msgspec

from game.background import MAX_LOGGED_CHARACTERS, start_module
from game.online.protocol.boards import DeclinedError

from .store import AcceptedLap

CHILD_MODULE = "game.online.server.boards.examination"
CHECK_SECONDS = 180.0  # for one lap, with the building of its track

log = logging.getLogger("tandem.server")


class Finding(msgspec.Struct, frozen=True):
    """What the process prints."""

    lap: AcceptedLap | None = None
    refusal: str = ""  # why there is no lap


class ProcessExaminer:
    """It checks one lap at a time."""

    def __init__(self, seconds: float = CHECK_SECONDS) -> None:
        self._seconds = seconds
        self._process: subprocess.Popen[str] | None = None
        self._is_closed = False

    def examine(self, replay_file: bytes) -> AcceptedLap:
        """It blocks. Raises DeclinedError."""
        priority = getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0)
        # In a session of its own, it is out of reach of the Ctrl+C that is meant for the server.
        with start_module(CHILD_MODULE, priority, new_session=True) as process:
            self._process = process
            if self._is_closed:
                process.kill()
            try:
                printed, errors = process.communicate(b64encode(replay_file).decode(), self._seconds)
            except subprocess.TimeoutExpired:
                process.kill()
                raise DeclinedError("lap refused", "it takes too long to check") from None
        if process.returncode:
            if not self._is_closed:
                log.error(
                    "A lap's check failed with status %d: %r", process.returncode, errors[-MAX_LOGGED_CHARACTERS:]
                )
            raise DeclinedError("fault")
        finding = msgspec.json.decode(printed, type=Finding)
        if not finding.lap:
            raise DeclinedError("lap refused", finding.refusal)
        return finding.lap

    def close(self) -> None:
        self._is_closed = True
        if self._process:
            self._process.kill()
