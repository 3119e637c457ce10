"""Runs the real game inside a benchmark's own process, a frame at a time."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np

from game.drivers.skill import AUTOPILOT
from game.race.config import RaceConfig
from game.race.entrant import Entrant
from game.race.line_up import line_up
from game.race.modes import COUNTDOWN, RACE
from game.saves.choices import QualityName
from game.screens.drive.driving import DrivingScreen
from game.screens.flow import Flow
from game.session.config import SessionConfig
from game.session.local import LocalSession
from game.shell.app import App
from game.shell.screen import Screen
from models.cars.spec import load_car
from models.tracks.track import Track
from physics.settings import TICK_RATE

ROOT = Path(__file__).parent.parent
ATTEMPTS = 3
MAX_STOLEN = 0.005  # share of the processors' time that a virtual machine's host may take from a measurement
Report = dict[str, Any]


def in_fresh_process(module: str, *arguments: str, folder: Path = ROOT, **environment: str) -> Any:
    """The JSON that `python -m module` prints last. It gets empty saved data, no vsync, and no music to render."""
    with tempfile.TemporaryDirectory() as home:
        Path(home, "settings.json").write_text('{"vsync": false, "has_driven": true, "music_volume": 0}', "utf-8")
        env = os.environ | {"TANDEM_HOME": home, "ALSOFT_DRIVERS": "null"} | environment
        result = subprocess.run(
            [sys.executable, "-m", module, *arguments], cwd=folder, env=env, stdout=subprocess.PIPE, check=True
        )
    return json.loads(result.stdout.splitlines()[-1])


class Game(App):
    """The application, with the flow that leads through its screens."""

    def __init__(self, size: tuple[int, int], quality: QualityName = "low") -> None:
        super().__init__(size, quality)
        self.flow = Flow(self.ui, self.profile, self.graphics)


def autopilot_race(track: Track, cars: int, laps: int = 3, players: int = 1) -> RaceConfig:
    car, racing = load_car("hatchback"), bool(track.route)
    stars = [Entrant("Autopilot", car, car.body.paint, skill=AUTOPILOT if racing else None)] * players
    if not racing:
        return RaceConfig(track, stars)
    return RaceConfig(track, line_up(track, stars, cars - players, "hard", one_make=True), RACE, laps, COUNTDOWN)


def step_until(app: Game, done: Callable[[], object]) -> float:
    """Returns the seconds taken."""
    started = perf_counter()
    while not done():
        app.step()
    return perf_counter() - started


def is_on(app: Game, kind: type[Screen]) -> bool:
    return isinstance(app.screens.top, kind)


def begin(app: Game, plan: SessionConfig) -> DrivingScreen:
    """Load it, and return once the physics is running."""
    app.flow.drive(plan)
    step_until(app, lambda: is_on(app, DrivingScreen))
    screen = app.screens.top
    assert isinstance(screen, DrivingScreen)
    step_until(app, lambda: not screen.session.physics.paused)
    return screen


class Frames(NamedTuple):
    times: np.ndarray  # s that each took
    python: np.ndarray  # s of that in the main task

    @property
    def rate(self) -> float:
        return float(len(self.times) / self.times.sum())


def run_frames(app: Game, seconds: float) -> Frames:
    ends, costs = [perf_counter()], []
    while ends[-1] - ends[0] < seconds:
        app.step()
        ends.append(perf_counter())
        costs.append(app.frame_cost)
    return Frames(np.diff(ends), np.array(costs))


def run_drive(app: Game, session: LocalSession, seconds: float) -> tuple[Frames, float]:
    """The frames, and the tick rate meanwhile."""

    def clocks() -> np.ndarray:
        snapshot = session.poll(0.0)
        assert snapshot
        return np.array([snapshot.time, perf_counter()])

    before, frames = clocks(), run_frames(app, seconds)
    simulated, real = clocks() - before
    return frames, round(TICK_RATE * float(simulated / real), 1)


def stolen_seconds() -> float:
    """For how long, so far, a virtual machine's host has kept its processors waiting. Linux alone tells."""
    if sys.platform != "linux":
        return 0.0
    return int(Path("/proc/stat").read_text("ascii").split()[8]) / os.sysconf("SC_CLK_TCK")


def undisturbed(measure: Callable[[], Report]) -> Report:
    """Tried again if the host of a virtual machine took its processors away, whichever program that slowed."""
    for _ in range(ATTEMPTS):
        stolen, started = stolen_seconds(), perf_counter()
        report = measure()
        share = (stolen_seconds() - stolen) / (perf_counter() - started) / (os.cpu_count() or 1)
        if share < MAX_STOLEN:
            break
    return report | {"stolen_percent": round(100 * share, 1)}


def milliseconds(seconds: Any, percentile: float = 50) -> float:
    return round(1000 * float(np.percentile(seconds, percentile)), 3)
