"""From a real key press, through the X server, to the first frame in which the front wheels have turned. Linux only."""

import ctypes
import json
import random
import sys
import threading
import time
from contextlib import closing
from time import perf_counter

from game.session.config import SessionConfig
from models.catalogue import load_track

from .harness import Game, Report, autopilot_race, begin, in_fresh_process, milliseconds, run_frames

PRESSES = 40
TURNED = 0.002  # rad at which a front wheel counts as having turned
KEY_A = 38  # its place on the keyboard, as X numbers them


class Key:
    def __init__(self) -> None:
        self._x, self._test = ctypes.CDLL("libX11.so.6"), ctypes.CDLL("libXtst.so.6")
        self._x.XOpenDisplay.restype = ctypes.c_void_p
        self._display = ctypes.c_void_p(self._x.XOpenDisplay(None))
        self._test.XTestFakeMotionEvent(self._display, -1, 640, 360, 0)  # Keys go to the window under the pointer.
        self.changed_at = 0.0

    def set(self, down: bool, after: float = 0.0) -> None:
        time.sleep(after)
        self.changed_at = perf_counter()
        self._test.XTestFakeKeyEvent(self._display, KEY_A, down, 0)
        self._x.XFlush(self._display)


def measure(app: Game) -> Report:
    # Each step then ends with its frame on the screen, as it does under vsync, which is the default.
    app.ui.window.base.graphicsEngine.set_auto_flip(True)
    session, key = begin(app, SessionConfig(autopilot_race(load_track("skidpad"), 1))).session, Key()
    frame = milliseconds(run_frames(app, 1.0).times)
    put_together, shown = [], []
    for _ in range(PRESSES):
        threading.Thread(target=key.set, args=(True, random.uniform(0.02, 0.1))).start()
        while session.snapshot and session.snapshot.cars[0].left_angle < TURNED:
            started = perf_counter()
            app.step()
        put_together.append(started + app.frame_cost - key.changed_at)
        shown.append(perf_counter() - key.changed_at)
        key.set(False)
        run_frames(app, 0.3)
    report: Report = {"frame_ms": frame}
    for name, delays in (("put_together", put_together), ("on_screen", shown)):
        report |= {f"{name}_median_ms": milliseconds(delays), f"{name}_worst_ms": milliseconds(delays, 100)}
    return report


def run() -> Report:
    sizes = ("1280x720", "640x360") if sys.platform == "linux" else ()
    return {size: in_fresh_process(__name__, size) for size in sizes}


if __name__ == "__main__":
    width, height = map(int, sys.argv[1].split("x"))
    with closing(Game((width, height))) as game:
        print(json.dumps(measure(game)))
