"""The thread that paces a clock-free simulation against real time."""

import ctypes
import math
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from numpy.typing import NDArray

if TYPE_CHECKING:  # only then, so that this file also works when copied out of its package
    from .exchange import Exchange

MAX_BACKLOG = 0.1  # s of lateness that is caught up; beyond it, simulated time slows instead
# When the thread is this late and a tick costs twice its period, time runs slow whatever it does. It then rests
# after each tick, so that on a machine with few cores the picture stays smooth.
OVERLOAD_LATENESS = 0.01  # s
OVERLOAD_REST = 0.3  # share of the tick's cost
# A frame reads one state in several, so a state that takes long to write is written less often.
WRITE_COST_PER_SKIP = 0.0001  # s that a write must take for each tick's write that is then skipped
MAX_SKIPPED_WRITES = 2  # in a row
# A waking tick waits this long for the GIL; Python's default, 5 ms, is more than a whole tick.
# Windows rounds a shorter wait than 1 ms down to none.
SWITCH_INTERVAL = 0.001 if sys.platform == "win32" else 0.0003


class Core(Protocol):
    """What the thread runs. It is built, stepped and closed on that thread alone."""

    def advance(self, controls: NDArray[Any]) -> None: ...
    def write(self, state: NDArray[Any]) -> None: ...
    def close(self) -> None: ...


class TickTiming(NamedTuple):
    started: float  # `perf_counter` time
    lateness: float  # s after its scheduled time
    cost: float  # s
    input_delay: float | None  # s since its controls were published, if no earlier tick saw them


class PhysicsError(RuntimeError):
    """The physics thread failed. `__cause__` is what it raised."""


@contextmanager
def fine_timer() -> Iterator[None]:
    """On Windows the wait for the GIL follows the system's timer, which ticks every 15.6 ms unless asked for 1."""
    if sys.platform == "win32":
        ctypes.windll.winmm.timeBeginPeriod(1)
    try:
        yield
    finally:
        if sys.platform == "win32":
            ctypes.windll.winmm.timeEndPeriod(1)


class PhysicsThread:
    """Steps `build()` at `rate` Hz. As a context manager it starts, then always stops and joins."""

    def __init__(
        self, build: Callable[[], Core], exchange: "Exchange", rate: float, schedule: Callable[[], float] | None = None
    ) -> None:
        """A `schedule` gives the `perf_counter` time at which the next tick is due, for a clock that others share.

        Time then never slows: however late the thread is, it catches up. It is called on the thread, after `build`.
        """
        self._schedule = schedule
        self.exchange = exchange
        self.timings: deque[TickTiming] = deque(maxlen=round(10 * rate))
        """The latest ticks. Other threads must iterate over a `copy()`."""
        self._build = build
        self._period = 1.0 / rate
        self._running = threading.Event()
        self._running.set()
        self._deadline = math.inf
        self._stopping = False
        self._error: BaseException | None = None
        self._thread = threading.Thread(target=self._run, name="physics", daemon=True)

    def start(self) -> None:
        """Returns at once. The first state is published when the core is built, even if paused."""
        sys.setswitchinterval(min(sys.getswitchinterval(), SWITCH_INTERVAL))
        self._thread.start()

    def pause(self) -> None:
        """A tick already under way still finishes."""
        if not self._stopping:
            self._running.clear()

    def resume(self) -> None:
        self._running.set()

    def run_for(self, seconds: float) -> None:
        """Hold time still after that long, until this is called again. Without it, ticks never wait for a frame."""
        self._deadline = time.perf_counter() + seconds

    @property
    def paused(self) -> bool:
        return not self._running.is_set()

    def stop(self) -> None:
        """Close the core and join the thread. Safe to repeat, and before `start`."""
        self._stopping = True
        self._running.set()
        if self._thread.is_alive():
            self._thread.join()

    def check(self) -> None:
        """Raise PhysicsError if the thread has failed. Call it every frame."""
        if self._error is not None:
            reason = f"{type(self._error).__name__}: {self._error}"
            raise PhysicsError(f"the physics thread failed ({reason})") from self._error

    def __enter__(self) -> "PhysicsThread":
        self.start()
        return self

    def __exit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        self.stop()
        if error_type is None:
            self.check()

    def _run(self) -> None:
        try:
            with fine_timer(), closing(self._build()) as core:
                self._pace(core)
        except BaseException as error:
            self._error = error

    def _pace(self, core: Core) -> None:
        inbox = self.exchange.controls
        controls = inbox.new_copy()
        last_sequence = 0
        core.write(self.exchange.state.back)
        due = time.perf_counter()
        self.exchange.state.publish(due)
        unwritten_ticks = 0
        writes_to_skip = 0
        while not self._stopping:
            if self.paused or (due > self._deadline and not self._schedule):
                if unwritten_ticks:
                    writes_to_skip = self._publish(core, due)
                    unwritten_ticks = 0
                self._wait_until_allowed()
                due = time.perf_counter()
                continue
            # Deadlines are absolute, so oversleeping one tick does not delay the next.
            due = self._schedule() if self._schedule else due + self._period
            if self._schedule and due > time.perf_counter() + 2.0 * self._period:
                time.sleep(self._period)  # The schedule may change, or the thread be stopped, in a longer wait.
                continue
            if (spare := due - time.perf_counter()) > 0.0:
                time.sleep(spare)
            if self.paused:
                continue
            sent = inbox.read(controls)
            started = time.perf_counter()
            lateness = started - due
            if lateness > MAX_BACKLOG and not self._schedule:
                due = started
            core.advance(controls)
            unwritten_ticks += 1
            if unwritten_ticks > writes_to_skip:
                writes_to_skip = self._publish(core, due)
                unwritten_ticks = 0
            delay = started - sent.time if sent.sequence != last_sequence else None
            last_sequence = sent.sequence
            cost = time.perf_counter() - started
            self.timings.append(TickTiming(started, lateness, cost, delay))
            if lateness > OVERLOAD_LATENESS and cost > 2.0 * self._period:
                time.sleep(min(OVERLOAD_REST * cost, MAX_BACKLOG))

    def _wait_until_allowed(self) -> None:
        self._running.wait()
        while time.perf_counter() > self._deadline and not (self._stopping or self.paused):
            time.sleep(self._period)

    def _publish(self, core: Core, due: float) -> int:
        """Write and publish the state. Returns how many of the next ticks should skip doing so."""
        started = time.perf_counter()
        core.write(self.exchange.state.back)
        self.exchange.state.publish(due)
        return min(MAX_SKIPPED_WRITES, int((time.perf_counter() - started) / WRITE_COST_PER_SKIP))
