"""Each car's road test. `python -m benchmarks.handling` also redraws the plot in the docs, with matplotlib."""

from importlib import import_module

import numpy as np

from models.cars.spec import CARS, load_car

from . import manoeuvres as drive
from .harness import ROOT, Report
from .manoeuvres import KMH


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
    figure, (grip, slide, drift) = import_module("matplotlib.pyplot").subplots(
        1, 3, figsize=(13, 3.6), layout="constrained"
    )
    shares = np.linspace(0, 1, 11)
    for name, style in zip(CARS, ("-", "--", "-.", ":"), strict=True):
        car = load_car(name).settings
        grip.plot(shares, [drive.cornering(car, 90 * KMH, share) for share in shares], style, label=name)
        for axes, run in ((slide, drive.handbrake_turn(car)), (drift, drive.drift(car))):
            axes.plot(run.time, -np.degrees(run.slip), style)
    grip.set(title="Steady cornering at 90 km/h", xlabel="share of the lock", ylabel="g")
    slide.set(title="Handbrake for 0.5 s at 70 km/h, then hands off", xlabel="s", ylabel="slide, degrees", xlim=(0, 3))
    drift.set(title="Handbrake, then throttle and steering held", xlabel="s", ylabel="slide, degrees")
    grip.legend()
    figure.savefig(ROOT / "docs" / "images" / "handling.png", dpi=80)


if __name__ == "__main__":
    plot()
