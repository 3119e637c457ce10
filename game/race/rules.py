"""What each mode asks of a drive."""

from dataclasses import dataclass
from typing import Literal

from physics.settings import TICK_RATE

Mode = Literal["time-trial", "race", "free"]
COUNTDOWN, RUN_UP = 3 * TICK_RATE, 2 * TICK_RATE


@dataclass(frozen=True)
class Rules:
    mode: Mode  # its name on the command line and in a replay
    title: str
    timed: bool = False  # it needs a route, and its laps are recorded and can be records
    ranked: bool = False  # cars compete for places
    against_the_clock: bool = False  # alone, with splits, medals and the ghost of the best lap
    scored: bool = False  # stunts earn points
    rolling_start: bool = False
    usual_rivals: int = 0
    usual_laps: int | None = None  # None never ends
    countdown: int = 0  # ticks


RACE = Rules("race", "Race", timed=True, ranked=True, usual_rivals=7, usual_laps=3, countdown=COUNTDOWN)
TIME_TRIAL = Rules("time-trial", "Time trial", timed=True, against_the_clock=True, rolling_start=True, countdown=RUN_UP)
FREE_DRIVE = Rules("free", "Free drive", scored=True)
RULES: dict[Mode, Rules] = {rules.mode: rules for rules in (TIME_TRIAL, RACE, FREE_DRIVE)}
