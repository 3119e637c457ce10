"""Times the editor in the real window on `low`: dragging, dropping a loop, and the way to the road and back."""

import json
import sys
import tempfile
from contextlib import closing
from functools import partial
from itertools import chain, repeat
from pathlib import Path
from random import Random
from unittest.mock import patch

import numpy as np

from game.editor.model import edits
from game.editor.model.document import TrackDocument
from game.editor.model.pieces import LOOP
from game.editor.view.pointer import Pointer, PointerReader
from game.screens.drive.driving import DrivingScreen
from game.screens.editor.editing import EditorScreen

from .features import WINDOW, is_driving, megabytes, timed
from .harness import Game, Report, in_fresh_process, milliseconds, run_frames, step_until, undisturbed
from .layouts import ride_file

MOVES = 60  # of the pointer, in one drag
EDITS = 720  # in an hour


def drag(app: Game, screen: EditorScreen) -> Report:
    bench = screen.bench
    x, y = bench.camera.project(bench.draft.places[len(bench.draft.places) // 2]).tolist()
    reach = min(30.0, 40.0 / bench.camera.metres_per_unit) + 5.0
    with patch.object(PointerReader, "read") as read:
        read.return_value = Pointer((x, y), pressed=True, down=True)
        app.step()
        frames = []
        for step in np.linspace(5.0, reach, MOVES):
            read.return_value = Pointer((x, y + step), down=True)
            frames.append(run_frames(app, 1e-9).times[0])
        read.return_value = Pointer((x, y + reach))
        caught_up = timed(app, app.step, lambda: bench.world.checked == bench.draft.file)
    assert bench.history.can_undo and bench.drivable, bench.world.mistakes
    after = timed(app, lambda: None)["ms"]  # the new world's first frame
    return {
        "frame_ms": round(milliseconds(frames)),
        "frame_p95_ms": round(milliseconds(frames, 95)),
        "catch_up_ms": caught_up["ms"] + after,
        "longest_frame_ms": max(after, caught_up["longest_frame_ms"]),
    }


def drop_a_loop(app: Game, screen: EditorScreen) -> Report:
    """Carries a loop along the road, with its preview, and puts it down. The loop is then undone."""
    bench = screen.bench
    centre = bench.outline.centre
    samples = np.linspace(0.15 * len(centre), 0.4 * len(centre), MOVES).astype(int)
    bench.pick_up(LOOP)
    before = bench.draft
    with patch.object(PointerReader, "read") as read:
        frames = []
        for x, y in bench.camera.project(centre[samples]).tolist():
            read.return_value = Pointer((x, y))
            frames.append(run_frames(app, 1e-9).times[0])
        read.side_effect = chain([Pointer((x, y), pressed=True)], repeat(Pointer((x, y))))
        dropped = timed(app, app.step, lambda: bench.draft != before and bench.drivable)
    bench.history.undo()
    step_until(app, lambda: bench.drivable)
    return {
        "frame_ms": round(milliseconds(frames)),
        "frame_p95_ms": round(milliseconds(frames, 95)),
        "catch_up_ms": dropped["ms"],
        "longest_frame_ms": dropped["longest_frame_ms"],
    }


def measure(app: Game, name: str) -> Report:
    app.flow.edit(TrackDocument.open(app.profile.storage, name))
    screen = app.screens.top
    assert isinstance(screen, EditorScreen)
    bench = screen.bench
    step_until(app, lambda: bench.drivable)
    run_frames(app, 0.5)
    report = {"km": round(bench.outline.along[-1] / 1000, 1), "whole road": drag(app, screen)}
    report["a loop"] = drop_a_loop(app, screen)
    x, y = bench.camera.project(bench.draft.places[len(bench.draft.places) // 2]).tolist()
    bench.camera = bench.camera.zoomed(bench.camera.distance / 300.0, (x, y))
    run_frames(app, 0.5)
    report["from 300 m"] = drag(app, screen)
    return report | there_and_back(app, screen)


def there_and_back(app: Game, screen: EditorScreen) -> Report:
    report = {"to_the_road_ms": timed(app, partial(screen.go, "drive"), partial(is_driving, app))["ms"]}
    driving = app.screens.top
    assert isinstance(driving, DrivingScreen) and driving.session.plan.to_editor
    report["and_back_ms"] = timed(app, driving.session.plan.to_editor)["ms"]
    return report


def an_hour(app: Game) -> Report:
    """An edit for every five seconds of an hour, each built whole, with a test drive now and then."""
    app.flow.edit(TrackDocument.open(app.profile.storage, "coast"))
    report, chance = {}, Random(0)
    for edit in range(1, EDITS + 1):
        screen = app.screens.top
        assert isinstance(screen, EditorScreen)
        bench = screen.bench
        chosen = bench.draft.selecting("points", [chance.randrange(len(bench.draft.places))])
        bench.history.commit(edits.raised(chosen, chance.uniform(-0.2, 0.2)))
        app.step()
        step_until(app, lambda: bench.world.checked == bench.draft.file)  # noqa: B023 (it is called at once)
        if edit % 60 == 0:
            there_and_back(app, screen)
        if edit in (60, EDITS // 2, EDITS):
            report[f"mb_after_{edit}"] = megabytes()
    return report


def run() -> Report:
    with tempfile.TemporaryDirectory() as folder:
        names = {f"{km} km": ride_file(Path(folder), km) for km in (3, 20)} | {"speedway": "speedway", "an hour": ""}
        return {label: undisturbed(partial(in_fresh_process, __name__, name)) for label, name in names.items()}


if __name__ == "__main__":
    with closing(Game(WINDOW)) as game, closing(game.flow):
        print(json.dumps(measure(game, sys.argv[1]) if sys.argv[1] else an_hour(game)))
