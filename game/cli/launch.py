"""Opens the window on the right screen, runs it, and shuts everything down whichever way it ends."""

import signal
import sys
from contextlib import ExitStack, closing
from dataclasses import replace
from math import inf
from time import perf_counter
from typing import TYPE_CHECKING, NamedTuple

from game.race.config import DamageMode
from game.race.race import AfterTick
from game.replay.playback import Playback
from game.saves.choices import QualityName
from game.screens.flow import Flow
from game.session.config import SessionConfig
from game.shell.app import App
from game.shell.log import logged

if TYPE_CHECKING:
    from game.screens.online.flow import JoinRequest


class Editing(NamedTuple):
    """A request to start in the track editor."""

    track: str | None  # None for a new track


def launch(
    size: tuple[int, int] | None,
    quality: QualityName | None,
    quit_after: float | None,
    after_tick: AfterTick | None,
    plan: SessionConfig | None,
    playback: Playback | None,
    editing: Editing | None = None,
    damage: DamageMode | None = None,
    joining: "JoinRequest | None" = None,
) -> int:
    signalled = []
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda number, _: signalled.append(number))
    with logged(), closing(App(size, quality)) as app, ExitStack() as stack:
        for notice in app.profile.storage.notices:
            print(f"tandem-drive: {notice}", file=sys.stderr)
        if size:  # full screen would ignore the size that was asked for
            app.profile.settings.set(full_screen=False)
        flow = stack.enter_context(closing(Flow(app.ui, app.profile, app.graphics, after_tick, damage)))
        if playback:
            flow.watch(playback)
        elif plan:
            with_setup = app.profile.settings.value.with_setup_and_livery
            entrants = [entrant if entrant.skill else with_setup(entrant) for entrant in plan.race.entrants]
            flow.drive(replace(plan, race=replace(plan.race, entrants=entrants)))
        elif editing:
            flow.edit_track(editing.track)
        elif joining:
            flow.online().join(joining)
        else:
            flow.title()
        deadline = perf_counter() + (inf if quit_after is None else quit_after)
        while app.screens.running and not signalled and perf_counter() < deadline:
            app.step()
            flow.update()
    return 0
