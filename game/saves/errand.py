"""Runs a module in another process, at a low priority, so that its work never costs a frame."""

import json
import os
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

IDLE = 19  # the greatest niceness


class Errand:
    """Only the latest request is worked on. Always `close` it."""

    def __init__(self, module: str, niceness: int = IDLE) -> None:
        """At the default `niceness`, it all but stops while every core is busy."""
        self._niceness = niceness
        self._module, self._worker = module, ThreadPoolExecutor(1, "errand")
        self._wanted: object = None
        self._process: subprocess.Popen[str] | None = None

    def ask(self, request: object, then: Callable[[str], None]) -> None:
        """The module reads `request` as JSON. `then` gets what it prints, on another thread."""
        if request != self._wanted:
            self.abandon()
            self._wanted = request
            self._worker.submit(self._run, request, then)

    def abandon(self) -> None:
        self._wanted = None
        if self._process:
            self._process.kill()

    def close(self) -> None:
        self.abandon()
        self._worker.shutdown()

    def _run(self, request: object, then: Callable[[str], None]) -> None:
        if request is not self._wanted:
            return
        with subprocess.Popen(
            [sys.executable, "-m", self._module],
            cwd=Path(__file__).parents[2],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            encoding="utf-8",
            env=os.environ | {"PYTHONIOENCODING": "utf-8"},
            creationflags=getattr(subprocess, "IDLE_PRIORITY_CLASS", 0),
        ) as process:
            self._process = process
            if sys.platform != "win32":
                with suppress(OSError):  # it may have ended already
                    os.setpriority(os.PRIO_PROCESS, process.pid, self._niceness)
                    if sys.platform == "linux" and self._niceness == IDLE:  # or it keeps a core from waking threads
                        os.sched_setscheduler(process.pid, os.SCHED_IDLE, os.sched_param(0))
            if request is not self._wanted:
                process.kill()
            answer = process.communicate(json.dumps(request))[0]
        if process.returncode == 0:
            then(answer)
