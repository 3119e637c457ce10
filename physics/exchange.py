"""The double-buffered exchange between the main task and the physics thread."""

import threading
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray


class Stamp(NamedTuple):
    sequence: int  # publications so far; 0 means the buffer is still blank
    time: float  # the writer's `perf_counter` time for this content


class DoubleBuffer:
    """One direction, with one writer. Readers always get the latest whole publication."""

    def __init__(self, blank: NDArray[Any], lock: threading.Lock) -> None:
        self.back = blank.copy()
        """The writer's to fill, with no lock. It holds stale data: overwrite all of it."""
        self._front = blank.copy()
        self._stamp = Stamp(0, 0.0)
        self._lock = lock

    def publish(self, time: float) -> None:
        stamp = Stamp(self._stamp.sequence + 1, time)
        with self._lock:
            self.back, self._front, self._stamp = self._front, self.back, stamp

    def new_copy(self) -> NDArray[Any]:
        """An array for a reader to pass to `read`."""
        return np.zeros_like(self.back)

    def read(self, into: NDArray[Any]) -> Stamp:
        # numpy gives up the GIL for large copies, which would stretch the time under the lock
        # from microseconds to a whole switch interval. A memoryview copy keeps it.
        target = raw_bytes(into)
        with self._lock:
            target[:] = raw_bytes(self._front)
            return self._stamp


class Exchange:
    """Controls go in and state comes out. The lock covers only swaps and readers' copies."""

    def __init__(self, controls: NDArray[Any], state: NDArray[Any]) -> None:
        lock = threading.Lock()
        self.controls = DoubleBuffer(controls, lock)
        self.state = DoubleBuffer(state, lock)


def raw_bytes(array: NDArray[Any]) -> memoryview:
    """A contiguous array's memory, flat."""
    return np.frombuffer(array, np.uint8).data
