"""Each car's road test. `python -m benchmarks.handling` also redraws the plot in the docs, with matplotlib."""

from importlib import import_module
from typing import Any

import numpy as np

from input.controls import PRESETS
from models.cars.spec import CARS, load_car
from physics.tyres import GRAVEL

from . import manoeuvres as drive
from .harness import ROOT, Report
from .manoeuvres import KMH

STYLES = ("-", "--", "-.", ":") * 2


def run() -> Report:
    report: Report = {}
    for name in CARS:
        car = load_car(name).settings
        to_100, top = drive.acceleration(car)
        slide = drive.handbrake_turn(car)
        report[name] = {
            "0_to_100_s": round(to_100, 1),
            "top_kmh": round(top / KMH),
            "100_to_0_m": round(float(drive.braking(car).y[-1]), 1),
            "skidpad_g": round(drive.cornering(car, 72 * KMH), 2),
            "handbrake_slide_deg": round(drive.peak_slip_degrees(slide)),
            "slide_gone_s": round(float(slide.time[np.abs(slide.slip) > np.radians(1)][-1]) - 0.5, 1),
        }
    return report


def plot() -> None:
    figure, axes = import_module("matplotlib.pyplot").subplots(2, 3, figsize=(13, 7), layout="constrained")
    grip, power, loose, drift, held, wall = axes.flat
    pro, muscle = PRESETS["pro"], load_car("muscle").settings

    def slide(on: Any, run: np.recarray, style: str, label: str) -> None:
        on.plot(run.time, -np.degrees(run.slip), style, label=label)

    speeds, angles = np.arange(50, 201, 25), np.array([1, 3, 5, 8, 12, 15, 20, 30, 45, 60])
    for name, style in zip(CARS, STYLES, strict=True):
        car = load_car(name).settings
        grip.plot(speeds, [drive.cornering(car, speed * KMH) for speed in speeds], style, label=name)
        slide(
            power,
            drive.drive(drive.flat(car), drive.hold(throttle=1, steer=1), 2.5, 72 * KMH, assists=pro),
            style,
            name,
        )
        slide(loose, drive.bend(car, 60 * KMH, GRAVEL), style, name)
        slide(held, drive.drift(car), style, name)
        wall.plot(angles, [100 * drive.kept_after_wall(car, angle, 120 * KMH) for angle in angles], style)
    aims = {"17°": lambda _: 17.0, "30°": lambda _: 30.0, "side to side": lambda time: 30.0 if time % 8 < 4 else -30.0}
    for (label, angle), style in zip(aims.items(), STYLES, strict=False):
        slide(drift, drive.held_drift(muscle, angle, PRESETS["sport"], keys=True), style, label)
    grip.set(title="Cornering at full lock", xlabel="km/h", ylabel="g")
    wall.set(title="Speed kept after a wall at 120 km/h", xlabel="angle, degrees", ylabel="%")
    for on, title in (
        (power, "Pro: floored at full lock from 72 km/h"),
        (loose, "Assisted, on gravel: full lock for 4 s at 60 km/h"),
        (drift, "Sport: the muscle car drifted on keys"),
        (held, "Assisted: handbrake, then two keys only held"),
    ):
        on.set(title=title, xlabel="s", ylabel="slide, degrees")
    grip.legend()
    drift.legend()
    figure.savefig(ROOT / "docs" / "images" / "handling.png", dpi=80)


if __name__ == "__main__":
    plot()
