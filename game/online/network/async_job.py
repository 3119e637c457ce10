"""Runs a coroutine on a thread of its own, for the libraries that need asyncio."""

import asyncio
import logging
from collections.abc import Coroutine
from contextlib import suppress
from threading import Thread

log = logging.getLogger("tandem.online")


class AsyncJob:
    """It starts at once. A failure is logged, since the game goes on without any of these jobs."""

    def __init__(self, name: str, work: Coroutine[None, None, None]) -> None:
        # Windows' default kind of loop would take over the main thread's signals, and never hand them back.
        self._loop = asyncio.SelectorEventLoop()
        self._task = self._loop.create_task(work)
        self._cancelled = False
        self._thread = Thread(target=self._run, name=name, daemon=True)
        self._thread.start()

    def cancel(self) -> None:
        """Returns at once, while the coroutine tidies up."""
        if not self._cancelled:  # A second cancellation would interrupt the tidying.
            self._cancelled = True
            with suppress(RuntimeError):  # It has already ended.
                self._loop.call_soon_threadsafe(self._task.cancel)

    def join(self, seconds: float) -> None:
        self._thread.join(seconds)

    def _run(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._finish())

    async def _finish(self) -> None:
        try:
            await self._task
        except asyncio.CancelledError:
            pass
        except OSError as error:
            log.warning("%s failed: %s", self._thread.name, error)
        except Exception:
            log.exception("%s failed.", self._thread.name)
