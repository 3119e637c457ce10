"""Opens the window on the right screen, runs it, and shuts everything down whichever way it ends."""

import signal
import sys
from collections.abc import Callable
from contextlib import closing
from math import inf
from time import perf_counter

from game.race.config import RaceConfig
from game.race.race import Race
from game.replay.playback import Ghost, Playback
from game.screens.driving import start
from game.screens.title import TitleScreen
from game.screens.viewer import watch
from game.session.config import SessionConfig
from game.shell.app import App
from game.view.quality import QualityName


def launch(
    size: tuple[int, int] | None,
    quality: QualityName | None,
    quit_after: float | None,
    after_tick: Callable[[Race], None] | None,
    event: RaceConfig | None,
    ghost: Ghost | None,
    playback: Playback | None,
    track_name: str | None,
) -> int:
    signalled = []
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda number, _: signalled.append(number))
    with closing(App(size, quality, TitleScreen)) as app:
        for notice in app.storage.notices:
            print(f"tandem-drive: {notice}", file=sys.stderr)
        app.after_tick = after_tick
        if playback:
            watch(app, playback)
        elif event:
            start(app, SessionConfig(event, track_name=track_name, ghost=ghost))
        else:
            app.go_home()
        deadline = perf_counter() + (inf if quit_after is None else quit_after)
        while app.running and not signalled and perf_counter() < deadline:
            app.step()
    return 0
