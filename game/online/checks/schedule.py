"""Shares the server's spare time between the runs that are being checked."""

from math import inf

from physics.settings import TICK_RATE

from .lap_checker import LapChecker

WINDOW_WORK_SECONDS = 0.004  # that must be free to check a window, which takes 2 to 3 ms
BUILD_SECONDS = 0.016  # that must be free to build a world, as they are only just after the states have been passed on
# Up to this many runs are checked as they go, so that verdicts come at once. With more, a lap is checked only when it
# has turned out to count, which most in time attack do not.
MAX_FOLLOWED_RUNS = 16
REBUILD_TICKS = 10 * TICK_RATE  # between two worlds for one player, however often they restart


class CheckSchedule:
    """One for a round. Runs take turns, but one whose verdict is waited for goes first, and is seen through."""

    def __init__(self) -> None:
        self._checkers: list[LapChecker] = []  # the one that has waited longest first
        self._built_at: dict[int, int] = {}  # by member: the tick
        self.is_urgent = False
        """The results are waiting, so the verdicts that are owed are worked on even with no time to spare."""

    def add(self, checker: LapChecker) -> None:
        """It is forgotten once it has been closed."""
        self._checkers = [*(each for each in self._checkers if not each.closed), checker]

    def work(self, now: int, free_seconds: float) -> bool:
        """Do one piece, if there is one that fits. Returns whether there was."""
        wanted = self._checkers
        if self.is_urgent:
            wanted = [checker for checker in wanted if checker.owes_a_verdict]
        elif free_seconds < WINDOW_WORK_SECONDS:
            return False
        elif len(wanted) > MAX_FOLLOWED_RUNS:
            wanted = [checker for checker in wanted if checker.owes_a_verdict or checker.is_backed_up]
        ready = [
            checker
            for checker in wanted
            if checker.has_work and (checker.drive or self.is_urgent or self._may_build(checker, now, free_seconds))
        ]
        if not ready:
            return False
        checker = next((each for each in ready if each.owes_a_verdict), ready[0])
        if not checker.drive:
            self._built_at[checker.member] = now
        if not checker.owes_a_verdict:
            self._checkers.remove(checker)
            self._checkers.append(checker)
        checker.work()
        return True

    def _may_build(self, checker: LapChecker, now: int, free_seconds: float) -> bool:
        return free_seconds > BUILD_SECONDS and now >= self._built_at.get(checker.member, -inf) + REBUILD_TICKS
