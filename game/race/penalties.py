"""Offences against the rules, and what they do to a car's laps and its result."""

from collections.abc import Sequence
from typing import Annotated, NamedTuple

from models.formats.files import between

from .laps import lap_times

SHORT_CUT = 1
WALL_RIDE = 2
OFFENCE_NAMES = {SHORT_CUT: "short cut", WALL_RIDE: "wall ride"}


class Offence(NamedTuple):
    kind: Annotated[int, between(SHORT_CUT, WALL_RIDE)]
    time: Annotated[int, between(0, 10**8)]  # ms since the start
    lap: Annotated[int, between(0, 10**4)]  # from 0
    penalty: Annotated[int, between(0, 10**5)]  # s added to the result; 0 if it only marks the lap
    setback: Annotated[int, between(0, 10**7)]  # m of road that the penalty is worth, for the order during a race


def marked_laps(offences: Sequence[Offence]) -> dict[int, int]:
    """The kind of the latest offence in each lap that has one, by the lap's number."""
    return {offence.lap: offence.kind for offence in offences}


def total_penalty(offences: Sequence[Offence]) -> int:
    """In seconds."""
    return sum(offence.penalty for offence in offences)


def counted_laps(splits: list[int], offences: Sequence[Offence], laps: int | None) -> dict[int, int]:
    """The ms of each lap that can be a best lap or a record, by its number, in a drive of `laps`.

    A lap with an offence is left out. A single run has no next lap to try again on, so it counts, with its penalty.
    """
    times = dict(enumerate(lap_times(splits)))
    if laps == 1:
        return {lap: time + 1000 * total_penalty(offences) for lap, time in times.items()}
    marked = marked_laps(offences)
    return {lap: time for lap, time in times.items() if lap not in marked}
