"""How good a computer driver is."""

from typing import Literal, NamedTuple

Level = Literal["easy", "medium", "hard"]


class Skill(NamedTuple):
    """How hard a computer driver tries. Its car is the same as anyone's."""

    pace: float  # share of the grip it dares to use
    throttle: float  # the most it presses


AUTOPILOT = Skill(0.95, 1.0)
COOL_DOWN = Skill(0.7, 0.85)  # takes over a person's car at the finish
LEVELS: dict[Level, tuple[Skill, Skill]] = {  # the slowest and the fastest of the field
    "easy": (Skill(0.48, 0.55), Skill(0.58, 0.68)),
    "medium": (Skill(0.66, 0.76), Skill(0.79, 0.92)),
    "hard": (Skill(0.86, 0.92), Skill(0.98, 1.0)),
}
