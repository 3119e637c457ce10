"""The longest frame as each thing happens for the first time, in a fresh process, at 1280x720 on `low`."""

import json
import sys
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from functools import partial

import numpy as np

from game.race.line_up import line_up
from game.screens.drive.results import ResultsScreen
from game.session.config import SessionConfig
from game.session.play import PlaySession
from models.catalogue import TrackChoice

from .features import WINDOW
from .harness import Game, Report, autopilot_race, begin, in_fresh_process, is_on, milliseconds, run_frames, undisturbed

Times = list[float]
COAST = TrackChoice("coast")
RUNS = 3


def race(app: Game, choice: TrackChoice = COAST) -> PlaySession:
    return begin(app, SessionConfig(autopilot_race(choice.load(), 8))).session


def through(app: Game, happened: Callable[[], object] = lambda: True, then: float = 3.0) -> Times:
    """Every frame until it has happened, and for a while after."""
    times: Times = []
    while not happened():
        times.extend(run_frames(app, 1e-9).times)
    return [*times, *run_frames(app, then).times]


def rain(app: Game) -> Times:
    race(app, COAST._replace(weather="rain"))
    return through(app, then=10.0)


def night(app: Game) -> Times:
    race(app, COAST._replace(time="night"))
    return through(app, then=10.0)


def music(app: Game) -> Times:
    """From asking for it, through the rendering of its score, to its first seconds."""
    race(app)
    app.profile.settings.set(music_volume=0.7)
    return through(app, lambda: app.jukebox.playing)


def rewind(app: Game) -> Times:
    config = autopilot_race(COAST.load(), 8)
    entrants = [replace(config.entrants[0], skill=None), *config.entrants[1:]]
    session, keyboard = begin(app, SessionConfig(replace(config, entrants=entrants))).session, app.ui.devices.keyboard
    keyboard.press("w")
    times = through(app, then=7.0)
    keyboard.press("g")
    times += through(app, lambda: session.snapshot and session.snapshot.rewinding, 1.0)
    keyboard.release("g")
    return times + through(app, then=2.0)


def smash(app: Game) -> Times:
    config = autopilot_race(TrackChoice("playground").load(), 1)
    session = begin(app, SessionConfig(config)).session
    app.ui.devices.keyboard.press("w")
    return through(app, lambda: session.snapshot and session.snapshot.racers[0].score)


def podium(app: Game) -> Times:
    """The last seconds of a race that is won, and its results."""
    config = autopilot_race(COAST.load(), 1, laps=1)
    entrants = line_up(config.track, config.entrants, 7, "easy", grid="front")
    session = begin(app, SessionConfig(replace(config, entrants=entrants))).session
    through(app, lambda: session.snapshot and session.snapshot.racers[0].distance > 0.9 * config.track.length, 0.1)
    times = through(app, partial(is_on, app, ResultsScreen))
    assert session.result and session.result[0].car == 0
    return times


FIRSTS = {first.__name__: first for first in (rain, night, music, rewind, smash, podium)}


def measure(name: str) -> Report:
    """The middle one of a few runs."""
    runs = [in_fresh_process(__name__, name) for _ in range(RUNS)]
    return dict(sorted(runs, key=lambda each: each["worst_over_median"])[RUNS // 2])


def run() -> Report:
    return {name: undisturbed(partial(measure, name)) for name in FIRSTS}


if __name__ == "__main__":
    with closing(Game(WINDOW)) as game:
        frames = FIRSTS[sys.argv[1]](game)
    median, worst = milliseconds(frames), milliseconds(frames, 100)
    report = {"median_ms": median, "worst_ms": worst, "worst_over_median": round(worst / median, 2)}
    print(json.dumps(report | {"worst_at_s": round(sum(frames[: np.argmax(frames)]), 1)}))
