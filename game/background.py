"""Runs a module in another process, at a low priority, so that its work never costs a frame."""

import json
import logging
import os
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

IDLE_NICENESS = 19  # the niceness of the lowest priority
# A failed process's error is at the end of its stderr, so only the end is logged.
MAX_LOGGED_CHARACTERS = 4000

log = logging.getLogger("tandem.background")


def start_module(module: str, windows_flags: int, new_session: bool = False) -> subprocess.Popen[str]:
    """With a pipe for each standard stream. It works in a stand-alone build too. Raises OSError."""
    return subprocess.Popen(
        [sys.executable, "-m", module],
        cwd=Path(__file__).parents[1],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        errors="backslashreplace",
        env=os.environ | {"PYTHONIOENCODING": "utf-8"},
        creationflags=windows_flags,
        start_new_session=new_session,
    )


class BackgroundProcess:
    """Works on one request at a time, and a new request cancels the one before. Always `close` it."""

    def __init__(self, module: str, niceness: int = IDLE_NICENESS) -> None:
        """At the default `niceness`, the process makes almost no progress while every core is busy."""
        self._niceness = niceness
        self._module = module
        self._worker = ThreadPoolExecutor(1, "background")
        self._latest_request: object = None
        self._process: subprocess.Popen[str] | None = None

    def ask(self, request: object, then: Callable[[str], None]) -> None:
        """The module reads `request` as JSON. `then` gets what it prints, on another thread.

        If the module fails, that is logged and `then` is not called.
        """
        if request != self._latest_request:
            self.abandon()
            self._latest_request = request
            self._worker.submit(self._run, request, then)

    def abandon(self) -> None:
        self._latest_request = None
        if self._process:
            self._process.kill()

    def close(self) -> None:
        self.abandon()
        self._worker.shutdown()

    def _run(self, request: object, then: Callable[[str], None]) -> None:
        if request is not self._latest_request:
            return
        try:
            if (answer := self._answer(request)) is not None:
                then(answer)
        except Exception:  # nothing waits on this thread, so the error would be lost
            log.exception("%s could not be run, or its answer could not be used.", self._module)

    def _answer(self, request: object) -> str | None:
        with start_module(self._module, getattr(subprocess, "IDLE_PRIORITY_CLASS", 0)) as process:
            self._process = process
            if sys.platform != "win32":
                with suppress(OSError):  # it may have ended already
                    os.setpriority(os.PRIO_PROCESS, process.pid, self._niceness)
                    # Even at the greatest niceness, a busy process delays the game's threads when they wake.
                    if sys.platform == "linux" and self._niceness == IDLE_NICENESS:
                        os.sched_setscheduler(process.pid, os.SCHED_IDLE, os.sched_param(0))
            if request is not self._latest_request:
                process.kill()
            answer, errors = process.communicate(json.dumps(request))
        if process.returncode == 0:
            return answer
        if request is self._latest_request:  # an abandoned request's process was killed on purpose
            errors = errors.strip()[-MAX_LOGGED_CHARACTERS:]
            log.error("%s failed with status %d:\n%s", self._module, process.returncode, errors)
        return None
