"""A piece of the bake that one worker can do alone."""

from typing import Any, Protocol

from .logbook import Logbook

COMPUTER = "computer driver"

LINES = "lines"
MEDALS = "medals"
TARGETS = "targets"

Tables = dict[str, dict[str, Any]]
"""Entries for the LINES, the MEDALS or the TARGETS, each by its key in that file."""


class BakeError(Exception):
    """Something cannot be made. The message says why."""


class Job(Protocol):
    @property
    def name(self) -> str: ...

    def make(self, log: Logbook) -> Tables:
        """Every drive goes through `log`. Raises BakeError."""
