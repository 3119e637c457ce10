"""Does jobs in other processes, and shows how far they have got."""

from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from typing import NamedTuple, TypeVar

from tqdm import tqdm

Task = TypeVar("Task")
Result = TypeVar("Result")


class Workers(NamedTuple):
    processes: int = 1  # with 1, the work is done in this process
    show_progress: bool = False

    def map(self, label: str, work: Callable[[Task], Result], tasks: Sequence[Task]) -> list[Result]:
        """The results are in the order of the tasks."""
        hidden = not (self.show_progress and tasks)
        processes = min(self.processes, len(tasks))
        if processes <= 1:
            return list(tqdm(map(work, tasks), label, len(tasks), disable=hidden))
        # Windows and macOS can only spawn, so every platform does, and they all behave alike.
        pool = ProcessPoolExecutor(processes, get_context("spawn"))
        try:
            return list(tqdm(pool.map(work, tasks), label, len(tasks), disable=hidden))
        finally:
            pool.shutdown(cancel_futures=True)
