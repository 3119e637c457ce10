"""Frame rates of an eight-car race under software rendering, beside SuperTuxKart's. Mesa counts the frames of both."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from typing import get_args

import numpy as np
from panda3d.core import GeomNode, NodePath

from game.saves.choices import QualityName
from game.screens.drive.driving import DrivingScreen
from game.session.config import SessionConfig
from models.catalogue import load_track

from .harness import ROOT, Game, Report, autopilot_race, begin, in_fresh_process, milliseconds, run_drive, undisturbed

SECONDS = 20  # from the grid, where the cars are closest and cost most
STK_OPTIONS = (
    "--screensize=1280x720 --windowed --no-start-screen --track=lighthouse --numkarts=8 --profile-time=60 "
    "--no-sound --disable-polling"
)
# SuperTuxKart's race runs slow below 20 frames a second, and with effects on it would take 20 minutes to finish.
STK_SECONDS = 150  # of real time, after which it is stopped
STK_EFFECTS = {
    "off": "--disable-dynamic-lights --shadows=0",
    "on": "--enable-dynamic-lights --shadows=1024 --enable-bloom --enable-glow --enable-mlaa --enable-ibl",
}
BESIDE = {"low": "off", "medium": "off", "high": "on"}
TRACKS = ("coast", "harbour", "alpine", "skyway")  # with the two busiest circuits


def _mesa(folder: str) -> dict[str, str]:
    hud = {"GALLIUM_HUD": "simple,fps", "GALLIUM_HUD_VISIBLE": "false", "GALLIUM_HUD_DUMP_DIR": folder}
    return hud | {"LIBGL_ALWAYS_SOFTWARE": "1"}


def _mesa_rate(folder: str, seconds: float) -> float | None:
    """The mean over the last `seconds`, less the last two samples, which may hold the shutdown."""
    log = Path(folder, "fps")
    samples = np.array(log.read_text("ascii").split() if log.exists() else [], float)
    # A sample covers half a second or, where a frame takes longer, one frame.
    recent = samples[:-2][np.cumsum(np.maximum(0.5, 1.0 / samples[:-2].clip(0.1))[::-1])[::-1] < seconds]
    return round(float(recent.mean()), 2) if len(recent) else None


def supertuxkart(effects: str) -> Report:
    program = shutil.which("supertuxkart", path=os.environ["PATH"] + os.pathsep + "/usr/games")
    if not program:
        return {"fps": None}
    with tempfile.TemporaryDirectory() as folder:
        homes = dict.fromkeys(("HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME"), folder)
        with suppress(subprocess.TimeoutExpired):
            subprocess.run(
                [program, *STK_OPTIONS.split(), *STK_EFFECTS[effects].split()],
                env=os.environ | homes | _mesa(folder),
                capture_output=True,
                check=True,
                timeout=STK_SECONDS,
            )
        return {"fps": _mesa_rate(folder, 50)}


def tandem(circuit: str, quality: str, seconds: float = SECONDS) -> Report:
    with tempfile.TemporaryDirectory() as folder:
        report = in_fresh_process(__name__, circuit, quality, str(seconds), folder=ROOT, **_mesa(folder))
        return {"fps": _mesa_rate(folder, seconds - 2), **report}


def run() -> Report:
    report: Report = {"supertuxkart": {effects: undisturbed(partial(supertuxkart, effects)) for effects in STK_EFFECTS}}
    for quality, effects in BESIDE.items():
        report[quality] = {track: undisturbed(partial(tandem, track, quality)) for track in TRACKS}
        rival = report["supertuxkart"][effects]["fps"]
        for figures in report[quality].values():
            figures["vs_supertuxkart"] = round(figures["fps"] / rival, 2) if rival and figures["fps"] else None
    return report


def measure(circuit: str, quality: QualityName, seconds: float) -> Report:
    with closing(Game((1280, 720), quality)) as app:
        screen = begin(app, SessionConfig(autopilot_race(load_track(circuit), 8)))
        on_the_grid = draw_calls(app, screen)
        frames, tick_rate = run_drive(app, screen.session, seconds)
        report = {"counted_fps": round(frames.rate, 1), "python_ms": milliseconds(frames.python), "tick_hz": tick_rate}
        return report | {"draw_calls": max(on_the_grid, draw_calls(app, screen))}


def draw_calls(app: Game, screen: DrivingScreen) -> int:
    """In the next frame: the HUD, the shadow maps and all."""
    callbacks = screen.scene.root.find_all_matches("+CallbackNode")
    callbacks.stash()  # Panda3D crashes when it lists one, since it has no geometry
    app.step()
    callbacks.unstash()
    outputs = app.ui.window.base.graphicsEngine.get_windows()
    graphs = (region.make_cull_result_graph() for output in outputs for region in output.get_active_display_regions())
    nodes = (path.node() for graph in graphs if graph for path in NodePath(graph).find_all_matches("**/+GeomNode"))
    return sum(node.get_num_geoms() for node in nodes if isinstance(node, GeomNode))


if __name__ == "__main__":
    quality = next(name for name in get_args(QualityName) if name == sys.argv[2])
    print(json.dumps(measure(sys.argv[1], quality, float(sys.argv[3]))))
