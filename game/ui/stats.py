"""The F3 panel: how the two threads are keeping up."""

from collections import deque
from collections.abc import Sequence
from time import perf_counter

import numpy as np

from physics import bullet_step
from physics.thread import TickTiming

from .canvas import Pen
from .palette import ACCENT, COOL, FAINT, MUTED, PANEL

HISTORY_SECONDS = 3.0
GRAPH_BINS = 30
REFRESH_SECONDS = 0.25
ROW_NAMES = ("Frame time", "Tick rate", "Tick cost", "Tick lateness", "Input to tick")


class Stats:
    def __init__(self) -> None:
        self.shown = False
        self._frames: deque[tuple[float, float]] = deque(maxlen=3000)
        self._refresh_at = 0.0

    def build(self, pen: Pen) -> None:
        self._pen = pen = pen.group(pen.width - 396, 196)
        pen.box(0, 0, 370, 262, PANEL)
        self._values = []
        for row, name in enumerate(ROW_NAMES):
            pen.text(name, 14, 24 + 44 * row, 13, MUTED)
            pen.box(206, 12 + 44 * row, 150, 34, FAINT, 4)
            self._values.append(pen.text("", 14, 42 + 44 * row, 15))
        step = "GIL released (ctypes)" if bullet_step.RELEASES_GIL else "do_physics, holding the GIL"
        pen.text(f"Bullet step: {step}", 14, 246, 14, COOL)
        self._graphs = pen.group()
        pen.show(self.shown)

    def toggle(self) -> None:
        self.shown = not self.shown
        self._pen.show(self.shown)

    def update(self, dt: float, timings: "deque[TickTiming]") -> None:
        now = perf_counter()
        self._frames.append((now, dt))
        if not self.shown or now < self._refresh_at:
            return
        self._refresh_at = now + REFRESH_SECONDS
        ticks = [tick for tick in timings.copy() if tick.started > now - HISTORY_SECONDS]
        self._graphs.clear()
        self._plot(0, now, [frame for frame in self._frames if frame[0] > now - HISTORY_SECONDS])
        self._plot(2, now, [(tick.started, tick.cost) for tick in ticks])
        self._plot(3, now, [(tick.started, tick.lateness) for tick in ticks])
        self._plot(4, now, [(tick.started, tick.input_delay) for tick in ticks if tick.input_delay is not None])
        rate = (len(ticks) - 1) / (ticks[-1].started - ticks[0].started) if len(ticks) > 1 else 0.0
        self._values[1].set(f"{rate:.1f} Hz")
        self._draw(1, np.histogram([tick.started for tick in ticks], GRAPH_BINS, (now - HISTORY_SECONDS, now))[0])

    def _plot(self, row: int, now: float, samples: Sequence[tuple[float, float]]) -> None:
        """Plot the worst of the (time, value) samples in each bin, since spikes are what matter."""
        if not samples:
            self._values[row].set("\N{EN DASH}")
            return
        times, values = np.transpose(samples)
        worst = np.zeros(GRAPH_BINS)
        bins = np.clip(((times - now + HISTORY_SECONDS) * GRAPH_BINS / HISTORY_SECONDS).astype(int), 0, GRAPH_BINS - 1)
        np.maximum.at(worst, bins, values)
        self._values[row].set(f"{1000 * np.median(values):.2f} ms, p99 {1000 * np.percentile(values, 99):.2f}")
        self._draw(row, worst)

    def _draw(self, row: int, values: np.ndarray) -> None:
        heights = 43 + 44 * row - 27 * values / max(values.max(), 1e-9)
        self._graphs.line(np.column_stack([np.linspace(210, 352, GRAPH_BINS), heights]), 1.6, ACCENT)
