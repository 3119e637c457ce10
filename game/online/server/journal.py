"""The server's log. It holds no address, since whoever hosts is a player too."""

import logging

from .clock import ServerClock
from .limits import Rate, TokenBucket

LINES = Rate(2, 200)

log = logging.getLogger("tandem.server")


class Journal:
    """For the lines that a stranger can cause, which must not fill the disk. Give users' text as `%r`."""

    def __init__(self, clock: ServerClock) -> None:
        self._lines = TokenBucket(LINES, clock)
        self._left_out = 0

    def note(self, text: str, *values: object) -> None:
        if not self._lines.take():
            self._left_out += 1
            return
        if self._left_out:
            log.warning("%d lines were left out of the log, as they came too fast", self._left_out)
            self._left_out = 0
        log.info(text, *values)
