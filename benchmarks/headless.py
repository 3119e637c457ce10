"""`simulate` and `verify` through the command line, beside the last release, and the bare Bullet step."""

import itertools
import shutil
import subprocess
import sys
import tempfile
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from time import perf_counter

import numpy as np
from panda3d.bullet import BulletWorld

from game.race import headless
from game.race.race import Race
from models.catalogue import load_track
from physics import bullet_step

from .harness import ROOT, Report, autopilot_race, in_fresh_process
from .layouts import ride_file, ring_file

SECONDS = 40  # simulated, in each run
ROUNDS = 5
LAST_RELEASE = "5a914b8"  # 0.2.0


def bare_step(track: str, cars: int) -> float:
    """Times real time, counting only Bullet."""
    spent = [0.0]

    def timed(world: BulletWorld, dt: float) -> None:
        started = perf_counter()
        bullet_step.step(world, dt)
        spent[0] += perf_counter() - started

    with closing(Race(replace(autopilot_race(load_track(track), cars), countdown=0), step=timed)) as race:
        headless.run(race, 10.0)
    return round(10 / spent[0], 1)


def simulate(track: str, cars: int, *extra: str, folder: Path = ROOT) -> Report:
    options = ["--track", track, "--autopilot", "--opponents", str(cars - 1), "--seconds", str(SECONDS), "--json"]
    result = in_fresh_process("game", "simulate", *options, *extra, folder=folder)
    return {
        "times_real_time": round(SECONDS / result["wall_s"], 1),
        "us_per_car_tick": round(1e6 * result["wall_s"] / result["ticks"] / cars, 1),
    }


def beside_the_last_release(track: str, cars: int, release: Path) -> Report:
    """Each one's median, of runs taken in turn."""
    rounds = [[simulate(track, cars, folder=folder) for folder in (release, ROOT)] for _ in range(ROUNDS)]
    then, now = np.median([[run["us_per_car_tick"] for run in pair] for pair in rounds], axis=0).tolist()
    return {"us_per_car_tick_then": then, "us_per_car_tick": now, "times_as_fast": round(then / now, 2)}


def unpack_the_last_release(folder: Path) -> bool:
    """False outside a full clone."""
    archive = folder.with_suffix(".zip")
    if not shutil.which("git") or subprocess.run(["git", "archive", "-o", archive, LAST_RELEASE], cwd=ROOT).returncode:
        return False
    shutil.unpack_archive(archive, folder)
    return True


def run() -> Report:
    report: Report = {}
    with tempfile.TemporaryDirectory() as folder:
        tracks = {"coast": "coast", "7 km": ring_file(Path(folder), 7), "25 km": ring_file(Path(folder), 25)}
        tracks |= {"meadow": "meadow", "skyway": "skyway", "20 km GPX": ride_file(Path(folder), 20)}
        for name, cars in (*((name, 1) for name in tracks), ("coast", 8), ("7 km", 8), ("coast", 40)):
            report[f"{cars} on {name}"] = simulate(tracks[name], cars) | {"bare_step": bare_step(tracks[name], cars)}
        if unpack_the_last_release(release := Path(folder, "release")):
            for name, cars in itertools.product(("coast", "7 km"), (1, 8, 40)):
                report[f"{cars} on {name}, beside 0.2.0"] = beside_the_last_release(tracks[name], cars, release)
        report["1 with telemetry"] = simulate("coast", 1, "--telemetry", f"{folder}/telemetry.csv")
        for cars in (1, 8, 40):
            replay = Path(folder, "run.tandem")
            simulate("coast", cars, "--replay", str(replay))
            started = perf_counter()
            subprocess.run([sys.executable, "main.py", "verify", replay], cwd=ROOT, capture_output=True, check=True)
            report[f"verify {cars}"] = {
                "times_real_time": round(SECONDS / (perf_counter() - started), 1),
                "kb_per_car_minute": round(replay.stat().st_size / 1000 / cars * 60 / SECONDS, 1),
            }
    return report
