"""The bake's command line, and the game's own content."""

import argparse
import os
from collections.abc import Sequence
from pathlib import Path

from game.career.events import TARGETS_FILE, tiers_without_targets
from game.drivers import practice
from game.medals.times import BUILT_IN
from models.cars.spec import CARS
from models.catalogue import ROADS

from .bakery import Content, bake, check
from .job import LINES, MEDALS, TARGETS
from .lap_job import LapJob
from .pins import DRIVER_PINS, PHYSICS_PINS
from .workers import Workers

MAX_PROCESSES = 61  # which is all that Windows allows


def built_in_content() -> Content:
    return Content(
        pairs=[LapJob(road, car) for road in ROADS for car in CARS],
        events=[event for tier in tiers_without_targets() for event in tier.events if event.needs_targets],
        pins=[PHYSICS_PINS, DRIVER_PINS],
        files={LINES: practice.FILE, MEDALS: BUILT_IN, TARGETS: TARGETS_FILE},
        logbook=Path(__file__).with_name("logbook.json"),
    )


def main(arguments: Sequence[str] | None = None) -> int:
    """Returns the exit status."""
    parser = argparse.ArgumentParser(
        prog="python -m tools.bake", description="Makes the practised lines, medal times, career targets and pins."
    )
    how = parser.add_mutually_exclusive_group()
    how.add_argument("--check", action="store_true", help="write nothing; name what is out of date, and fail if any is")
    how.add_argument("--force", action="store_true", help="drive everything again, whether or not it has changed")
    parser.add_argument("--workers", type=int, default=os.cpu_count() or 1, help="processes (default: one a core)")
    options = parser.parse_args(arguments)
    if options.workers < 1:
        parser.error("--workers must be at least 1")

    content, workers = built_in_content(), Workers(min(options.workers, MAX_PROCESSES), show_progress=True)
    report = check(content, workers) if options.check else bake(content, workers, options.force)
    if report.driven:
        print(f"Drove {len(report.driven)} of {len(content.pairs) + len(content.events)} items.")
    for path in report.written:
        print(f"Wrote {path}")
    for problem in report.problems:
        print(problem)
    if not (report.written or report.problems):
        print("Everything is current.")
    return 1 if report.problems else 0
