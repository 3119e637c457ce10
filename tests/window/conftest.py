"""The real window, on a private X server, with real key presses and a virtual pad."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import suppress

import pytest

from benchmarks.display import virtual_display
from tests.helpers import ROOT, TINY, wait_for
from tests.towns.conftest import stand_ins  # noqa: F401 (a fixture)

from .virtual_pad import PadBus

UNDER_MORE = ("Time trial", "Championship", "Challenges", "Split screen", "Replays", "Records", "Trophies")


def require(*programs):
    if sys.platform != "linux" or not all(map(shutil.which, programs)):
        pytest.skip(f"needs Linux with {', '.join(programs)}")


class Game:
    def __init__(self, folder, display, arguments, env, probed, size):
        self._status, self._errors = folder / "status.json", folder / "stderr.txt"
        self._status.unlink(missing_ok=True)
        self.env = os.environ | {
            "DISPLAY": display,
            "PROBE_FILE": str(self._status),
            "ALSOFT_DRIVERS": "null",
            "LP_NUM_THREADS": "0",
        }
        program = ["-m", "tests.window.probe"] if probed else ["main.py"]
        with self._errors.open("w") as errors:
            command = [sys.executable, *program, *map(str, arguments)]
            if size:
                command += ["--window", size]
            self.process = subprocess.Popen(command, cwd=ROOT, env=self.env | env, stderr=errors)

    @property
    def errors(self):
        lines = self._errors.read_text().splitlines(True)
        return "".join(line for line in lines if not line.startswith(("Xlib:", "Warning: extension")))

    def run(self, *command):
        return subprocess.run(
            list(map(str, command)), env=self.env, capture_output=True, text=True, timeout=30
        ).stdout.strip()

    def xdotool(self, *arguments):
        return self.run("xdotool", *arguments)

    def focus(self):
        self.window = wait_for(lambda: self.alive() and self.xdotool("search", "--onlyvisible", "--name", "^Tandem$"))
        self.xdotool("mousemove", 1270, 710, "windowfocus", "--sync", self.window)
        return self

    def alive(self):
        assert self.process.poll() is None, self.errors
        return True

    def until(self, condition, seconds=30):
        """The first status that meets `condition`."""

        def met():
            with suppress(FileNotFoundError, KeyError):
                self.last = json.loads(self._status.read_text())
                return self.last if condition(self.last) else None

        try:
            return wait_for(lambda: self.alive() and met(), seconds)
        except AssertionError as error:
            raise AssertionError(f"{error}; last seen: {getattr(self, 'last', None)}") from None

    def settled(self):
        frame = self.until(bool)["frame"]
        return self.until(lambda now: now["frame"] > frame + 2)

    def on(self, screen, seconds=30):
        return self.until(
            lambda now: now["screen"] == screen and not (screen == "DrivingScreen" and now["paused"]), seconds
        )

    def showing(self, text, seconds=30):
        return self.until(lambda now: any(text in shown for shown in now["texts"]), seconds)

    def press(self, *keys):
        for key in keys:
            self.xdotool("key", key)
            self.settled()

    def choose(self, label, key="Return"):
        if label in UNDER_MORE and self.until(lambda now: "rows" in now)["screen"] == "TitleScreen":
            self.choose("More")
        now = self.until(lambda now: now["ready"] and any(row.startswith(label) for row in now["rows"]))
        steps = next(index for index, row in enumerate(now["rows"]) if row.startswith(label)) - now["focus"]
        self.xdotool("key", *["Down" if steps > 0 else "Up"] * abs(steps), key)
        if label != "Quit":
            self.settled()

    def stop(self):
        self.process.terminate()
        assert (self.process.wait(10), self.errors) == (0, "")


@pytest.fixture
def display():
    require("Xvfb", "xdotool")
    with virtual_display() as name:
        yield name


@pytest.fixture
def play(tmp_path, display):
    games = []

    def start(*arguments, probed=True, size="400x300", **env):
        games.append(Game(tmp_path, display, arguments, env, probed, size))
        return games[-1].focus()

    yield start
    for game in games:
        game.process.kill()
        game.process.wait()


@pytest.fixture
def bus(tmp_path):
    require("cc")
    return PadBus(tmp_path / "pads")


@pytest.fixture
def tiny(home):
    """A short circuit among the player's own tracks, and chosen in their settings."""
    path = home / "tracks" / "tiny.toml"
    path.parent.mkdir(parents=True)
    path.write_text(TINY)
    (home / "settings.json").write_text(json.dumps({"track": str(path), "laps": 1, "rivals": 2}))
    return path
