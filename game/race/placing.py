"""One line of a race's result."""

from typing import NamedTuple


class Placing(NamedTuple):
    car: int  # its slot
    time: float | None  # s, with any penalty; None for a car that did not finish
    estimated: bool  # it was still on its way, and `time` is when its pace would bring it in
    best_lap: float  # s; 0 for none
    score: int = 0
    rewound: bool = False
    penalty: int = 0  # s for short cuts and wall rides
