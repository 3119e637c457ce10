"""`simulate` and `verify` through the command line, beside the bare Bullet step that is their floor."""

import subprocess
import sys
import tempfile
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from time import perf_counter

from panda3d.bullet import BulletWorld

from game.race.race import Race
from models.catalogue import load_track
from physics import bullet_step
from physics.settings import TICK_RATE

from .harness import ROOT, Report, autopilot_race, in_fresh_process
from .layouts import ride_file, ring_file

SECONDS = 40


def bare_step(track: str, cars: int) -> float:
    """Times real time, counting only Bullet."""
    spent = [0.0]

    def timed(world: BulletWorld, dt: float) -> None:
        started = perf_counter()
        bullet_step.step(world, dt)
        spent[0] += perf_counter() - started

    with closing(Race(replace(autopilot_race(load_track(track), cars), countdown=0), step=timed)) as race:
        for _ in range(10 * TICK_RATE):
            race.tick()
    return round(10 / spent[0], 1)


def simulate(track: str, cars: int, *extra: str) -> Report:
    options = [
        "--track",
        track,
        "--autopilot",
        "--opponents",
        str(cars - 1),
        "--seconds",
        str(SECONDS),
        "--json",
        *extra,
    ]
    result = in_fresh_process("game", "simulate", *options)
    return {
        "times_real_time": round(SECONDS / result["wall_s"], 1),
        "us_per_car_tick": round(1e6 * result["wall_s"] / result["ticks"] / cars, 1),
    }


def run() -> Report:
    report: Report = {}
    with tempfile.TemporaryDirectory() as folder:
        tracks = {"coast": "coast", "7 km": ring_file(Path(folder), 7), "25 km": ring_file(Path(folder), 25)}
        tracks |= {"meadow": "meadow", "skyway": "skyway", "20 km GPX": ride_file(Path(folder), 20)}
        for name, cars in (*((name, 1) for name in tracks), ("coast", 8), ("7 km", 8), ("coast", 40)):
            report[f"{cars} on {name}"] = simulate(tracks[name], cars) | {"bare_step": bare_step(tracks[name], cars)}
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
