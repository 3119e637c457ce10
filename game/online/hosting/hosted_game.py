"""A game's own server, in a child process, so that neither ever waits for the other."""

import logging
import subprocess
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from threading import Thread, Timer
from typing import IO

import msgspec

from game.background import start_module
from game.online.network.invite import Invite
from game.online.protocol.messages import Rules
from models.catalogue import TrackChoice

from .reach import Access
from .tracks import relative_to

CHILD_MODULE = "game.online.hosting.child"
STOP_SECONDS = 5.0  # that the child gets to stop by itself, before it is killed
MAX_LOGGED_LINES = 300  # of the child's errors
STOPPED = "The game's server has stopped. The game's log may say why."

log = logging.getLogger("tandem.online")


class HostRequest(msgspec.Struct, frozen=True):
    """The one line of the child's standard input. The child stops when that input is closed."""

    name: str
    rules: Rules
    tracks: list[TrackChoice]
    access: Access
    internet: bool


class HostReport(msgspec.Struct, frozen=True):
    """A line of the child's standard output. Secrets travel only here, where other programs cannot see them."""

    own_invite: Invite | None = None
    invite: Invite | None = None
    reach: str = ""
    failure: str = ""


class HostedGame:
    """It starts at once, and nothing here blocks. Always `close` it."""

    def __init__(self, name: str, rules: Rules, tracks: Sequence[TrackChoice], access: Access, internet: bool) -> None:
        self.own_invite: Invite | None = None
        """For the player who hosts. Its secret makes them the host, so it is never shown."""
        self.invite: Invite | None = None
        """For friends. It changes when the router answers."""
        self.reach = ""
        """Who can join, and what to do about it."""
        self.failure = ""
        """Why there is no server, or no longer one."""
        self._reports: deque[HostReport] = deque()
        self._closed = False
        self._process: subprocess.Popen[str] | None = None
        request = HostRequest(name, rules, [relative_to(Path.cwd(), track) for track in tracks], access, internet)
        try:
            # Apart from the terminal, whose Ctrl+C or closing would end it before it had told its players.
            self._process = start_module(CHILD_MODULE, getattr(subprocess, "CREATE_NO_WINDOW", 0), new_session=True)
        except OSError as error:
            self.failure = f"The game's server could not be started: {error.strerror}."
            return
        Thread(target=self._talk, args=(self._process, request), name="hosting", daemon=True).start()
        Thread(target=_log_errors, args=(self._process.stderr,), name="hosting errors", daemon=True).start()

    def poll(self) -> None:
        """Brings the attributes up to date."""
        while self._reports and not (self.failure or self._closed):
            report = self._reports.popleft()
            if report.failure:
                self.failure = report.failure
            else:
                self.own_invite, self.invite, self.reach = report.own_invite, report.invite, report.reach

    def close(self) -> None:
        """The server tells its players and ends, a moment after this returns."""
        if self._process and self._process.stdin and not self._closed:
            self._closed = True
            with suppress(OSError):  # It has already ended.
                self._process.stdin.close()
            killer = Timer(STOP_SECONDS, self._process.kill)
            killer.daemon = True
            killer.start()

    def _talk(self, process: subprocess.Popen[str], request: HostRequest) -> None:
        assert process.stdin and process.stdout
        with suppress(OSError, ValueError):  # It has already ended, or been closed.
            print(encode_line(request), file=process.stdin, flush=True)
        with process.stdout as lines:
            for line in lines:
                with suppress(msgspec.DecodeError):  # A library may print too.
                    self._reports.append(msgspec.json.decode(line, type=HostReport))
        status = process.wait()
        if not self._closed:
            log.error("The hosted server ended with status %d.", status)
            self._reports.append(HostReport(failure=STOPPED))


def encode_line(content: HostRequest | HostReport) -> str:
    return msgspec.json.encode(content).decode()


def _log_errors(errors: IO[str]) -> None:
    """Reads them all, since the child would block on a full pipe."""
    with errors:
        for count, line in enumerate(errors):
            if count < MAX_LOGGED_LINES:
                log.warning("Server: %s", line.rstrip())
