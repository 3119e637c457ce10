"""Shares one measure of progress out among the steps of a job."""

from collections.abc import Callable

from ..map import Progress

Report = Callable[[float], None]
"""It is told the share that is done."""


def part_of(report: Report, start: float, end: float) -> Report:
    return lambda share: report(start + share * (end - start))


def stage_of(progress: Progress, start: float, end: float) -> Progress:
    return lambda doing, share: progress(doing, start + share * (end - start))
