"""What each mode asks of a drive."""

from dataclasses import dataclass
from typing import Literal

from physics.settings import TICK_RATE

ModeName = Literal["time-trial", "race", "free"]
COUNTDOWN, ROLLING_START = 3 * TICK_RATE, 2 * TICK_RATE


@dataclass(frozen=True)
class Mode:
    mode: ModeName  # its name on the command line and in a replay
    title: str
    timed: bool = False  # it needs a route, and its laps are recorded and can be records
    ranked: bool = False  # cars compete for places
    against_the_clock: bool = False  # alone, with splits, medals and the ghost of the best lap
    scored: bool = False  # stunts earn points
    rolling_start: bool = False
    usual_rivals: int = 0
    usual_laps: int | None = None  # None never ends
    countdown: int = 0  # ticks


RACE = Mode("race", "Race", timed=True, ranked=True, usual_rivals=7, usual_laps=3, countdown=COUNTDOWN)
TIME_TRIAL = Mode(
    "time-trial", "Time trial", timed=True, against_the_clock=True, rolling_start=True, countdown=ROLLING_START
)
FREE_DRIVE = Mode("free", "Free drive", scored=True)
MODES: dict[ModeName, Mode] = {mode.mode: mode for mode in (TIME_TRIAL, RACE, FREE_DRIVE)}
