"""Drives a replay's first car again window by window, as a server does an online drive. Any computer can."""

from bisect import bisect_left, bisect_right
from collections import deque
from collections.abc import Callable, Iterator

from game.checks.checked_drive import RESUME_PACE, RUN_UP, CheckedDrive
from game.checks.claims import Claims
from game.checks.evidence import WINDOW_TICKS, Declared, EvidenceWindow
from game.checks.faults import CheckFailedError
from game.checks.witness import SLOT
from game.race.config import RaceConfig
from game.race.handicap import Handicap, handicap_of
from game.race.laps import SECTORS
from game.race.modes import ROLLING_START
from game.race.race import Race
from models.cars.damage import Damage
from physics.settings import TICK_RATE

from .contents import Replay
from .evidence import LEAD_IN_TICKS, StoredEvidence
from .pose_check import PoseCheck
from .recording import POSE_EVERY
from .surroundings import LoneSurroundings, RaceSurroundings

SLIPSTREAM_PACE = 1.5  # times the best speed of a car alone, at which a check that allows for other cars may begin


class ReplayCheck:
    """For one check, of a replay that has `windows`. Always `close` it. Raises FileError."""

    def __init__(self, replay: Replay, config: RaceConfig, trust_other_cars: bool) -> None:
        """Unless it is to trust the other cars' poses, the drive must be one that the car could have had alone."""
        if not (config.mode.timed and config.track.route):
            raise CheckFailedError("it is not a timed drive on a road")
        self._replay = replay
        self._driver = replay.drivers[SLOT]
        self._evidence = StoredEvidence(replay.windows, replay.window_changes, self._driver.control_changes())
        self._lap_length = config.track.length
        self._rewinds = sorted(replay.rewinds)
        poses = replay.pose_array()
        self.poses = PoseCheck(poses[:, SLOT], replay.first_tick)
        self._claims = Claims(config.offences_add_seconds)
        self._claims.splits += self._driver.splits
        self._claims.offences += self._driver.offences
        # Damage only slows a car, and a player may turn it off, so the replay's word is taken for it.
        damage = [change for change in replay.damage_changes if change.slot == SLOT and config.damage == "full"]
        self._damage = deque(sorted(damage))
        self._handicap = Handicap()
        self.stops_early = False
        """After `check_all`: whether the poses go on after the car's race has ended."""
        self._among_cars = trust_other_cars and replay.slots > 1
        surroundings = RaceSurroundings(replay, config, poses) if self._among_cars else LoneSurroundings(replay, config)
        self.drive = CheckedDrive(config, surroundings, self._after_tick)

    def check_lap(self, lap: int) -> None:
        """With its run-up, and nothing else. Raises CheckFailedError."""
        *_, start, end = [0, *self._driver.splits[SECTORS - 1 : SECTORS * (lap + 1) : SECTORS]]
        self._claims.unwanted_laps = lap
        del self._claims.splits[SECTORS * (lap + 1) :]
        self._check(self._tick_at(start), self._tick_at(end) + WINDOW_TICKS, lambda share: None)
        self.poses.check_not_beyond(self._tick_at(start), lap * self._lap_length)

    def check_all(self, progress: Callable[[float], object]) -> int:
        """All that it has poses of, up to the car's finish. Returns the first whole lap. Raises CheckFailedError."""
        replay = self._replay
        lap_ends = self._driver.splits[SECTORS - 1 :: SECTORS]
        first_lap = bisect_left(list(map(self._tick_at, [0, *lap_ends])), replay.first_tick)
        self._claims.unwanted_laps = min(first_lap, len(lap_ends))
        last = self._check(replay.first_tick, replay.last_tick, progress)
        finished = replay.laps and len(lap_ends) >= replay.laps
        went_out = replay.eliminate_every or any(change.slot == SLOT for change in replay.slot_changes)
        self.stops_early = last.end < replay.last_tick - WINDOW_TICKS
        if self.stops_early and not (finished or went_out):
            raise CheckFailedError("some evidence is missing")
        if any(
            self._tick_at(split.time) < replay.last_tick - POSE_EVERY
            for split in self.drive.splits[len(self._driver.splits) :]
        ):
            raise CheckFailedError("it leaves out a split that it made")
        return first_lap

    def close(self) -> None:
        self.drive.close()

    def _tick_at(self, milliseconds: float) -> int:
        return self._replay.countdown + int(milliseconds * TICK_RATE // 1000)

    def _check(self, first_tick: int, last_tick: int, progress: Callable[[float], object]) -> EvidenceWindow:
        """Returns the last window."""
        last = None
        for window in self._windows(first_tick, min(last_tick, self._replay.last_tick)):
            self._check_rewinds(window)
            self.poses.check(window, self.drive.check(window))
            self._claims.check(self.drive)
            progress(max(0.0, (window.end - first_tick) / (last_tick - first_tick)))
            last = window
        if not last or self._claims.splits_confirmed < len(self._claims.splits):
            raise CheckFailedError("it claims a split time that it did not make")
        self.poses.check_the_pose_after(last)
        return last

    def _windows(self, first_tick: int, last_tick: int) -> Iterator[EvidenceWindow]:
        """Those to drive, so as to check all between those ticks. The drive is first taken to where they begin."""
        evidence, stop = self._evidence, self._evidence.first_after(last_tick)
        for index in self._places_to_resume(first_tick):
            window = evidence[index]
            splits = self._claims.splits[: bisect_right(self._claims.splits, window.end - 1, key=self._tick_at)]
            pace = SLIPSTREAM_PACE if self._among_cars else RESUME_PACE
            if (
                index < stop
                and window.end > self._replay.countdown
                and self.drive.can_resume_from(window, len(splits), pace)
            ):
                windows = evidence.windows(index, stop)
                self.drive.pass_over([next(windows)], splits)
                self._claims.splits_confirmed = len(splits)
                return windows
        from_the_start = first_tick <= self._replay.countdown + LEAD_IN_TICKS
        if not (from_the_start and stop and evidence[0].end == evidence[0].ticks):
            raise CheckFailedError("it does not show the car coming up to the line as a car could")
        return evidence.windows(0, stop)

    def _places_to_resume(self, tick: int) -> range:
        """The indexes of the windows that a check from that tick may begin after, the best first."""
        first_after = self._evidence.first_after
        if self._among_cars and self._replay.first_tick:
            # Nothing is known of the other cars before their first poses.
            return range(first_after(tick), first_after(tick + ROLLING_START - WINDOW_TICKS))
        return range(first_after(tick - RUN_UP * TICK_RATE // 1000) - 1, first_after(tick - LEAD_IN_TICKS) - 1, -1)

    def _check_rewinds(self, window: EvidenceWindow) -> None:
        rewinds = bisect_left(self._rewinds, window.end) - bisect_left(self._rewinds, window.end - window.ticks)
        if Declared.REWOUND in window.declared and not rewinds:
            raise CheckFailedError("it hides a rewind")

    def _after_tick(self, race: Race) -> None:
        self.poses.after_tick(race)
        latest = None
        while self._damage and self._damage[0].tick <= race.simulation.ticks:
            latest = self._damage.popleft()
        if latest:
            car = race.simulation.car(SLOT)
            before, handicap = self._handicap, handicap_of(Damage(*latest[2:]), car.settings)
            if handicap.extra_drag < before.extra_drag or handicap.downforce_loss < before.downforce_loss:
                raise CheckFailedError("its car was mended on the way")
            self._handicap = handicap
            handicap.apply(car)
