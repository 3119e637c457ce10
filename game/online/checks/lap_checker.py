"""Takes in one run's evidence and the times that it claims, and says how much of it holds."""

from collections import deque
from collections.abc import Sequence
from itertools import islice
from math import inf

from game.checks.checked_drive import RUN_UP, CheckedDrive
from game.checks.claims import Claims
from game.checks.evidence import PackedWindow, split_windows, unpack_window
from game.checks.faults import CheckFailedError
from game.race.config import RaceConfig
from game.race.laps import SECTORS
from game.race.penalties import Offence
from physics.settings import DT, TICK_RATE

from .surroundings import RoundSurroundings, RunSurroundings

MAX_TICKS_AHEAD = TICK_RATE // 2  # of the shared clock
MAX_TICKS_BEHIND = 30 * TICK_RATE  # A game that stalls catches up, or gives up, before this.
# A game that stays behind is being played in slow motion.
LAGGING_TICKS = 3 * TICK_RATE  # behind the shared clock
MAX_LAGGING_TICKS = 15 * TICK_RATE  # for which it may be
MAX_WAITING_BYTES = 2_000_000  # of evidence, which is at least a quarter of an hour's worth
BACKED_UP_BYTES = MAX_WAITING_BYTES // 4
WAITING_OVERHEAD = 150  # bytes of memory for each window that waits
MAX_CLAIMS = 10_000  # splits, and likewise offences
MAX_PASSED_OVER = 15  # windows in one piece of work


class LapChecker:
    """It builds its world in the first `work`. Always `close` it. Ticks are on the shared clock."""

    def __init__(self, config: RaceConfig, member: int, start: int, surroundings: RoundSurroundings) -> None:
        """`config` is the player's, with their car alone. `start` is the tick of the green light."""
        self._config = config
        self.member = member
        self._first_tick = start - config.countdown
        self._surroundings = surroundings
        self.drive: CheckedDrive | None = None
        self._waiting: deque[PackedWindow] = deque()
        self._waiting_bytes = 0
        self._received = 0  # ticks of the run
        self._lagging_since = inf
        self._claims = Claims(config.offences_add_seconds)
        self.closed = False
        self.fault = ""
        """Why nothing after the confirmed splits can hold."""

    @property
    def has_work(self) -> bool:
        return bool(self._waiting)

    @property
    def is_backed_up(self) -> bool:
        return self._waiting_bytes > BACKED_UP_BYTES

    @property
    def splits_confirmed(self) -> int:
        return self._claims.splits_confirmed

    @property
    def laps_confirmed(self) -> int:
        return self.splits_confirmed // SECTORS

    @property
    def owes_a_verdict(self) -> bool:
        """On a whole lap."""
        return (
            not self.fault
            and max(self.laps_confirmed, self._claims.unwanted_laps) < len(self._claims.splits) // SECTORS
        )

    def add_evidence(self, data: bytes, now: int) -> None:
        if self.closed:
            return
        try:
            for window in split_windows(data):
                if window.end - window.ticks != self._received:
                    raise CheckFailedError("some evidence is missing")
                self._received = window.end
                self._waiting.append(window)
                self._waiting_bytes += len(window.data) + WAITING_OVERHEAD
            self._check_the_clock(now)
            if self._waiting_bytes > MAX_WAITING_BYTES:
                raise CheckFailedError("evidence came faster than the server could check it")
        except CheckFailedError as error:
            self._refuse(str(error))

    def add_times(self, splits: Sequence[int], offences: Sequence[Offence]) -> None:
        """A lap's offences are claimed before its last split, and that before the evidence that ends it."""
        if self.closed:
            return
        self._claims.splits += splits
        self._claims.offences += offences
        if max(len(self._claims.splits), len(self._claims.offences)) > MAX_CLAIMS:
            self._refuse("it claims too many times")

    def forget_laps(self) -> None:
        """No verdict is wanted on the laps so far, so what has yet to be checked of them may be passed over."""
        self._claims.unwanted_laps = len(self._claims.splits) // SECTORS

    def work(self) -> None:
        """Build the world, or else check one window. It must have work."""
        if not self.drive:
            self.drive = CheckedDrive(self._config, RunSurroundings(self._surroundings, self.member, self._first_tick))
            return
        try:
            if self._pass_over(self.drive):
                return
            self.drive.check(unpack_window(self._take_window().data))
            self._claims.check(self.drive)
        except CheckFailedError as error:
            self._refuse(str(error), self.drive.milliseconds)

    def expect_evidence(self, now: int) -> None:
        """Call it now and then, for as long as the car is being driven."""
        if not self.fault and now - self._first_tick - self._received > MAX_TICKS_BEHIND:
            self._refuse("some evidence is missing")

    def close(self) -> None:
        """Safe to repeat."""
        self.closed = True
        self._waiting.clear()
        if self.drive:
            self.drive.close()

    def _take_window(self) -> PackedWindow:
        window = self._waiting.popleft()
        self._waiting_bytes -= len(window.data) + WAITING_OVERHEAD
        return window

    def _pass_over(self, drive: CheckedDrive) -> bool:
        """Returns whether it did."""
        if self.laps_confirmed >= self._claims.unwanted_laps:
            return False
        unwanted_splits = self._claims.splits[: self._claims.unwanted_laps * SECTORS]
        until = self._config.countdown + (unwanted_splits[-1] - RUN_UP) * TICK_RATE // 1000
        unwanted = [window for window in islice(self._waiting, MAX_PASSED_OVER) if window.end < until]
        if not unwanted or unwanted[-1].end <= self._config.countdown:
            return False
        time = (unwanted[-1].end - self._config.countdown) * 1000 * DT
        splits = [split for split in unwanted_splits if split <= time]
        if not drive.can_resume_from(unpack_window(unwanted[-1].data), len(splits)):
            return False
        drive.pass_over([unpack_window(self._take_window().data) for _ in unwanted], splits)
        self._claims.splits_confirmed = max(self.splits_confirmed, len(splits))
        return True

    def _refuse(self, reason: str, milliseconds: float | None = None) -> None:
        seconds = (self._received - self._config.countdown) * DT if milliseconds is None else milliseconds / 1000
        self.fault = f"{reason}, at {seconds:.1f} s"
        self.close()

    def _check_the_clock(self, now: int) -> None:
        behind = now - self._first_tick - self._received
        if behind < -MAX_TICKS_AHEAD:
            raise CheckFailedError("its evidence is ahead of the clock")
        self._lagging_since = min(self._lagging_since, now) if behind > LAGGING_TICKS else inf
        if behind > MAX_TICKS_BEHIND or now - self._lagging_since > MAX_LAGGING_TICKS:
            raise CheckFailedError("its evidence is far behind the clock")
