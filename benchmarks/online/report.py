"""All the figures of online play."""

from benchmarks.harness import Report

from . import clocks, collisions, following, lap_checks, load


def run() -> Report:
    return {
        "others' cars": following.run(),
        "collisions at 100 ms": collisions.run(),
        "clocks": clocks.run(),
        "lap checks": lap_checks.table(),
        "load": load.run(),
    }
