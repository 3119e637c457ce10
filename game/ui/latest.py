"""Work for a worker thread, of which only the latest request matters."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Generic, TypeVar

T = TypeVar("T")


class Latest(Generic[T]):
    """One job runs at a time. A request that is still waiting when the next one comes is dropped."""

    def __init__(self, worker: ThreadPoolExecutor) -> None:
        self._worker = worker
        self._running: Future[T] | None = None
        self._waiting: Callable[[], T] | None = None

    @property
    def is_busy(self) -> bool:
        return self._running is not None

    def ask(self, job: Callable[[], T]) -> None:
        if self._running:
            self._waiting = job
        else:
            self._running = self._worker.submit(job)

    def poll(self) -> T | None:
        """A job's result, once. It raises whatever the job did."""
        if not (self._running and self._running.done()):
            return None
        done, self._running = self._running, None
        if self._waiting:
            self.ask(self._waiting)
            self._waiting = None
        return done.result()
