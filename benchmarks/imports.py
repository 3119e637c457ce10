"""Files at the stated limits: through the command line, and through the menus. It needs Linux, to read the memory."""

import json
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from time import perf_counter

from game.screens.common.menu import Menu
from game.screens.drive.driving import DrivingScreen

from .harness import Game, Report, in_fresh_process, is_on
from .limit_files import FILES, write_limit_file

# A process's own peak is in /proc. The one that `getrusage` gives starts from its parent's.
COMMAND = """
import json, re, sys
from game.cli.commands import main
status = main(sys.argv[1:])
print(json.dumps([status, int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]) // 1024]))
"""


def through_the_command_line(path: Path) -> Report:
    """The whole of `simulate`, which reads the file, builds the road and its land, and drives off."""
    script = path.with_name("measured.py")
    script.write_text(COMMAND, "utf-8")
    started = perf_counter()
    options = ["simulate", "--track", str(path), "--autopilot", "--seconds", "1"]
    status, megabytes = in_fresh_process(script.stem, *options, PYTHONPATH=str(path.parent))
    return {"seconds": round(perf_counter() - started, 1), "mb": megabytes, "status": status}


def through_the_menus(path: Path) -> Report:
    """From the list of files to the start line, with the longest frame on the way."""
    app, frames = Game((640, 360)), []

    def until(done: Callable[[], object]) -> float:
        started = perf_counter()
        while not done():
            before = perf_counter()
            app.step()
            frames.append(perf_counter() - before)
        return round(perf_counter() - started, 1)

    def choose(label: str) -> None:
        until(lambda: label in app.status().get("rows", ()))
        screen = app.screens.top
        assert isinstance(screen, Menu)
        screen.focus = app.status()["rows"].index(label)
        screen.move("accept")

    try:
        app.flow.title()
        until(lambda: len(frames) > 200)
        frames.clear()
        choose("Import a ride")
        choose(path.name)
        report: Report = {"preview_s": until(lambda: not app.status()["reading"])}
        choose("Drive it")
        report["behind_the_menu_s"] = until(lambda: "YOUR BEST" in app.status()["texts"])
        choose("Start")
        report["start_line_s"] = until(lambda: is_on(app, DrivingScreen))
        return report | {"longest_frame_ms": round(1000 * max(frames))}
    finally:
        app.close()


def run() -> Report:
    report: Report = {}
    for name in FILES:
        with tempfile.TemporaryDirectory() as home:
            (downloads := Path(home, "Downloads")).mkdir()
            path = write_limit_file(downloads, name)
            report[name] = through_the_command_line(path)
            report[name] |= in_fresh_process(__name__, str(path), HOME=home, XDG_CONFIG_HOME=home)
    return report


if __name__ == "__main__":
    print(json.dumps(through_the_menus(Path(sys.argv[1]))))
