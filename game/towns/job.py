"""Searches for a place, or fetches or imports a town, in another process, so that the window never waits."""

import logging
import shutil
import subprocess
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from threading import Lock, Thread
from uuid import uuid4

from msgspec.structs import replace

from game.background import MAX_LOGGED_CHARACTERS, start_module
from game.saves.services import Services
from game.saves.storage import Storage

from .library import SavedTown, TownLibrary
from .orders import ImportFile, Order, Place, Report, Request, Search, decode_line, encode_line

CHILD_MODULE = "game.towns.child"
WINDOWS_FLAGS = getattr(subprocess, "CREATE_NO_WINDOW", 0) | getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0)
STOPPED = "Something went wrong. The game's log may say what."

log = logging.getLogger("tandem.towns")


class TownJob:
    """It starts at once, and another thread keeps its attributes up to date. `cancel` it when it is not wanted."""

    def __init__(self, order: Order, storage: Storage, services: Services) -> None:
        self.doing = "Searching" if isinstance(order, Search) else "Starting"
        self.share = 0.0
        self.done = False
        """Once it is set, so is one of the next three, unless the job was cancelled."""
        self.failure = ""
        self.places: list[Place] = []
        self.town: SavedTown | None = None
        self._library = TownLibrary(storage)
        self._lock = Lock()  # a cancel comes wholly before or wholly after the job's start, and its end
        self._cancelled = False
        self._process: subprocess.Popen[str] | None = None
        scratch = Path(tempfile.gettempdir(), f"tandem-town-{uuid4().hex}")
        request = Request(_absolute(order), services, str(storage.cache.absolute()), str(scratch))
        self._thread = Thread(target=self._run, args=(request,), name="town", daemon=True)
        self._thread.start()

    def cancel(self) -> None:
        """It does nothing to a job that is done."""
        with self._lock:
            self._cancelled = True
            if self._process:
                self._process.kill()

    def wait(self, seconds: float | None = None) -> None:
        """Blocks until it is done, or for that long."""
        self._thread.join(seconds)

    def _run(self, request: Request) -> None:
        answer = Report(failure=STOPPED)
        town = None
        try:
            answer = self._ask(request)
            if answer.town_text and not self._cancelled:
                town = self._library.save(answer.town_name, answer.town_text)
        except OSError as error:
            step = "The town could not be saved" if answer.town_text else "The work could not be started"
            answer = Report(failure=f"{step}: {error.strerror or error}.")
        finally:
            shutil.rmtree(request.scratch, ignore_errors=True)
            self._finish(answer, town)

    def _finish(self, answer: Report, town: SavedTown | None) -> None:
        with self._lock:
            if not self._cancelled:
                self.failure, self.places, self.town, self.share = answer.failure, answer.places or [], town, 1.0
            elif town:
                with suppress(OSError):
                    self._library.delete(town)
            self.done = True

    def _ask(self, request: Request) -> Report:
        with start_module(CHILD_MODULE, WINDOWS_FLAGS) as process:
            assert process.stdin and process.stdout and process.stderr
            # They are read as they come, since the process would block on a full pipe.
            errors: list[str] = []
            reader = Thread(target=errors.extend, args=(process.stderr,), name="town errors", daemon=True)
            reader.start()
            with self._lock:
                self._process = process
                if self._cancelled:
                    process.kill()
            with suppress(OSError), process.stdin:  # it may have been killed
                process.stdin.write(encode_line(request))
            answer = self._follow(process.stdout)
            reader.join()
        if not answer and not self._cancelled:
            log.error("%s failed:\n%s", CHILD_MODULE, "".join(errors)[-MAX_LOGGED_CHARACTERS:])
        return answer or Report(failure=STOPPED)

    def _follow(self, lines: Iterable[str]) -> Report | None:
        answer = None
        for line in lines:
            with suppress(ValueError):  # a library may print too
                report = decode_line(line, Report)
                if report.doing:
                    self.doing, self.share = report.doing, max(self.share, report.share)
                else:
                    answer = report
        return answer


def _absolute(order: Order) -> Order:
    """The process has a working folder of its own."""
    if not isinstance(order, ImportFile):
        return order
    heights = order.heights and str(Path(order.heights).absolute())
    return replace(order, path=str(Path(order.path).absolute()), heights=heights)
