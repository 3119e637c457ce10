"""Times what a player waits for, and what they would feel as a stutter, in the real window on `low`."""

import gc
import json
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path
from time import perf_counter

import numpy as np

from game.replay.making import make_replay
from game.replay.playback import Playback
from game.screens.common.menu import Menu
from game.screens.drive.driving import DrivingScreen
from game.screens.replays.viewer import ViewerScreen
from game.session.config import Player, SessionConfig
from models.arenas import playground
from models.arenas.arena import Arena
from models.catalogue import CIRCUITS, ROADS, load_track
from models.formats.files import Source
from physics.settings import Prop

from .harness import (
    Game,
    Report,
    autopilot_race,
    begin,
    in_fresh_process,
    is_on,
    milliseconds,
    run_drive,
    run_frames,
    step_until,
    undisturbed,
)
from .layouts import ride_file, ring_file

WINDOW = (1280, 720)


def megabytes() -> float | None:
    status = Path("/proc/self/statm")
    return round(int(status.read_text("ascii").split()[1]) * 4096 / 1e6) if status.exists() else None


def timed(app: Game, action: Callable[[], object], done: Callable[[], object] = lambda: True) -> Report:
    """From the action to the first frame that shows its result, and the longest that the window went undrawn."""
    ends = [perf_counter()]
    action()
    while len(ends) == 1 or not done():
        app.step()
        ends.append(perf_counter())
    return {"ms": round(1000 * (ends[-1] - ends[0])), "longest_frame_ms": round(1000 * np.diff(ends).max())}


def is_driving(app: Game) -> bool:
    top = app.screens.top
    return isinstance(top, DrivingScreen) and not top.session.physics.paused


def load(app: Game, name: str) -> Report:
    def start() -> None:
        app.flow.load_and_drive(lambda: load_track(name), lambda track: SessionConfig(autopilot_race(track, 8)))

    return timed(app, start, partial(is_driving, app))


def menus_and_loading(app: Game) -> Report:
    app.flow.title()
    run_frames(app, 2.0)
    title, report = app.screens.top, {}
    assert isinstance(title, Menu)
    for row in title.rows()[:-1]:
        assert row.accept
        report[f"open {row.label}"] = timed(app, row.accept)["ms"]
        app.screens.pop()
    with tempfile.TemporaryDirectory() as folder:
        names = {name: name for name in (*ROADS[::-1], "playground", "random:1", "stage:1", "stunt:1")}
        names |= {f"{km} km": ring_file(Path(folder), km) for km in (7, 25)}
        names["20 km GPX"] = ride_file(Path(folder), 20)
        return {"menus_ms": report, "loading": {label: load(app, name) for label, name in names.items()}}


def race(app: Game, cars: int, players: int = 1, seconds: float = 20.0) -> Report:
    config = replace(autopilot_race(load_track("coast"), cars, players=players), countdown=0)
    screen = begin(app, SessionConfig(config, [Player(car) for car in range(players)]))
    frames, tick_rate = run_drive(app, screen.session, seconds)
    report = {"fps": round(frames.rate), "python_ms": milliseconds(frames.python), "mb": megabytes()}
    report["tick_hz"] = tick_rate
    recording = screen.session.recording
    assert recording
    app.profile.storage.notices.clear()
    report["save_ms"] = timed(
        app,
        lambda: app.profile.records.save_replay(recording),
        lambda: any(app.profile.records.replay_folder.glob("*.tandem")),
    )["ms"]
    for path in app.profile.records.replay_folder.glob("*.tandem"):
        path.unlink()
    playback = Playback(make_replay(recording), config)
    report["restart_ms"] = timed(app, screen.exits.restart, partial(is_driving, app))["ms"]
    app.flow.watch(playback)
    step_until(app, lambda: is_on(app, ViewerScreen))
    viewer = app.screens.top
    assert isinstance(viewer, ViewerScreen)
    run_frames(app, 0.3)
    report["seek_ms"] = max(timed(app, partial(viewer.seek, share * seconds))["ms"] for share in (0.9, 0.1, 0.5))
    return report


def races(app: Game) -> Report:
    return {f"{cars} cars": race(app, cars) for cars in (1, 8, 40)} | {
        f"{players} players": race(app, 8, players, 8.0) for players in (2, 4)
    }


def hitches(app: Game) -> Report:
    """Three laps of eight cars, saving the whole replay every ten seconds, and each lap as a ghost."""
    pauses: list[float] = []
    screen = begin(app, SessionConfig(autopilot_race(load_track("coast"), 8)))
    recording, ghosts = screen.session.recording, 0
    assert recording
    gc.callbacks.append(lambda phase, _: pauses.append(perf_counter()))
    times: list[float] = []
    for second in count(1):
        times.extend(run_frames(app, 1.0).times)
        if screen.session.finished:
            break
        if second % 10 == 0:
            app.profile.records.save_replay(recording)
        if ghosts < len(recording.whole_laps()):
            app.profile.records.keep_ghost(recording, ghosts, lambda _: None)
            ghosts += 1
    collections = np.diff(pauses)[::2] if pauses else np.zeros(1)
    return {
        "frames": len(times),
        "median_ms": milliseconds(times),
        "worst_ms": milliseconds(times, 100),
        "over_twice_the_median": int((np.array(times) > 2 * np.median(times)).sum()),
        "longest_collection_ms": milliseconds(collections, 100),
        "mb": megabytes(),
    }


def crates(app: Game) -> Report:
    """2,000 at rest; then a heavy ball falls into them, and all of them stay awake."""
    walls = [crate for row in range(20) for crate in playground.crate_wall(0.0, -85.0 + 0.93 * row, 20, 5)]
    report = {}
    for name, extra in (("at rest", []), ("collapsing", [Prop("ball", 6.0, 9000.0, (0.0, -78.0, 7.4))])):
        arena = Arena(Source(name, ""), "", 150.0, playground.structures(), [*walls, *extra])
        app.flow.after_tick = (
            (lambda race: race.simulation.keep_props_awake() if race.simulation.ticks == 1 else None) if extra else None
        )
        drive = begin(app, SessionConfig(autopilot_race(arena, 1))).session
        frames, tick_rate = run_drive(app, drive, 5.0)
        report[name] = {"fps": round(frames.rate, 1), "tick_hz": tick_rate}
    return report


def track_changes(app: Game) -> Report:
    report = {}
    for change in range(1, 101):
        load(app, CIRCUITS[change % len(CIRCUITS)] if change % 2 else f"random:{change}")
        if change in (10, 25, 50, 75, 100):
            report[f"mb_after_{change}"] = megabytes()
    return report


def start_and_stop(app: Game) -> Report:
    app.flow.title()
    app.step()
    app.step()  # A frame reaches the screen only in the step after the one that drew it.
    launched = time.time() - float(sys.argv[2])
    begin(app, SessionConfig(autopilot_race(load_track("coast"), 8)))
    started = perf_counter()
    app.flow.title()
    return {"title_ms": round(1000 * launched), "stop_and_join_ms": round(1000 * (perf_counter() - started))}


PARTS = {part.__name__: part for part in (start_and_stop, menus_and_loading, races, hitches, crates, track_changes)}


def run() -> Report:
    def part(name: str) -> Report:
        return dict(in_fresh_process(__name__, name, str(time.time())))

    return {name: undisturbed(partial(part, name)) for name in PARTS}


if __name__ == "__main__":
    with closing(Game(WINDOW)) as game:
        print(json.dumps(PARTS[sys.argv[1]](game)))
