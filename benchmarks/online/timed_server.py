"""`main.py server` itself, which also answers each line on its input with what it has used so far."""

import json
import os
import sys
import time
from pathlib import Path
from threading import Thread
from typing import Any, NamedTuple

from game.cli.commands import main
from game.online.checks.lap_checker import LapChecker


class Usage(NamedTuple):
    seconds: float  # of real time
    processor: float  # s, of the whole process
    checks: float  # s of that which went on driving laps again
    megabytes: float | None  # resident. Only Linux tells.


def resident_megabytes() -> float | None:
    if sys.platform != "linux":
        return None
    return int(Path("/proc/self/statm").read_text("ascii").split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6


def serve() -> int:
    checks = 0.0
    work = LapChecker.work

    def timed_work(checker: LapChecker) -> Any:
        nonlocal checks
        started = time.thread_time()
        result = work(checker)
        checks += time.thread_time() - started
        return result

    def answer() -> None:
        for _ in sys.stdin:
            usage = Usage(time.perf_counter(), time.process_time(), checks, resident_megabytes())
            print(json.dumps({"usage": usage}), flush=True)

    LapChecker.work = timed_work  # type: ignore[method-assign, assignment]
    Thread(target=answer, daemon=True).start()
    return main(["server", "--bind", "127.0.0.1", "--port", "0", "--json", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(serve())
