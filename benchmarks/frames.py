"""Frame rates of an eight-car race under software rendering, beside SuperTuxKart's. Mesa counts the frames of both."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import get_args

import numpy as np

from game.saves.choices import QualityName
from game.session.config import SessionConfig
from models.catalogue import ROADS, load_track

from .harness import Game, Report, autopilot_race, begin, in_fresh_process, milliseconds, run_drive, undisturbed

SECONDS = 40  # from the grid, where the cars are closest and cost most
STK_OPTIONS = (
    "--screensize=1280x720 --windowed --no-start-screen --track=lighthouse --numkarts=8 --profile-time=60 "
    "--no-sound --disable-dynamic-lights --shadows=0 --disable-polling"
)


def _mesa(folder: str) -> dict[str, str]:
    hud = {"GALLIUM_HUD": "simple,fps", "GALLIUM_HUD_VISIBLE": "false", "GALLIUM_HUD_DUMP_DIR": folder}
    return hud | {"LIBGL_ALWAYS_SOFTWARE": "1"}


def _mesa_rate(folder: str, seconds: float) -> float | None:
    """The mean over the last `seconds`, less the last two samples, which may hold the shutdown."""
    log = Path(folder, "fps")
    samples = np.array(log.read_text("ascii").split() if log.exists() else [], float)
    return round(float(samples[-round(2 * seconds) : -2].mean()), 1) if len(samples) > 2 else None


def supertuxkart() -> float | None:
    program = shutil.which("supertuxkart", path=os.environ["PATH"] + os.pathsep + "/usr/games")
    if not program:
        return None
    with tempfile.TemporaryDirectory() as folder:
        homes = dict.fromkeys(("HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME"), folder)
        subprocess.run(
            [program, *STK_OPTIONS.split()], env=os.environ | homes | _mesa(folder), capture_output=True, check=True
        )
        return _mesa_rate(folder, 50)


def tandem(circuit: str, quality: str, seconds: float = SECONDS) -> Report:
    with tempfile.TemporaryDirectory() as folder:
        report = in_fresh_process(__name__, circuit, quality, str(seconds), **_mesa(folder))
        return {"fps": _mesa_rate(folder, seconds - 2), **report}


def run() -> Report:
    rival = undisturbed(lambda: {"fps": supertuxkart()})
    report: Report = {"supertuxkart_fps": rival["fps"], "supertuxkart_stolen_percent": rival["stolen_percent"]}
    for quality in ("low", "medium"):
        circuits = {circuit: undisturbed(partial(tandem, circuit, quality)) for circuit in ROADS}
        for figures in circuits.values():
            figures["vs_supertuxkart"] = (
                round(figures["fps"] / rival["fps"], 2) if rival["fps"] and figures["fps"] else None
            )
        report[quality] = circuits
    return report


def measure(circuit: str, quality: QualityName, seconds: float) -> Report:
    with closing(Game((1280, 720), quality)) as app:
        frames, tick_rate = run_drive(
            app, begin(app, SessionConfig(autopilot_race(load_track(circuit), 8))).session, seconds
        )
        return {"counted_fps": round(frames.rate, 1), "python_ms": milliseconds(frames.python), "tick_hz": tick_rate}


if __name__ == "__main__":
    quality = next(name for name in get_args(QualityName) if name == sys.argv[2])
    print(json.dumps(measure(sys.argv[1], quality, float(sys.argv[3]))))
