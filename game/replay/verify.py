"""Checks a replay by driving its controls again: exactly if this computer can, and otherwise window by window."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import closing
from typing import NamedTuple

from game.checks.faults import CheckFailedError
from game.checks.witness import SLOT
from game.drivers.driver import Timeline
from game.drivers.version import DRIVERS_VERSION
from game.race.config import RaceConfig
from game.race.field import SlotChange
from game.race.headless import run
from input.controls import Controls
from physics.settings import DT, TICK_RATE

from .contents import PHYSICS_VERSION, Replay, ReplayEntrant
from .fingerprint import this_platform
from .making import make_replay, pack_poses
from .recording import CONTROL_STEPS, RecordedRace, Recording
from .replay_check import ReplayCheck

Progress = Callable[[float], object]


class Verdict(NamedTuple):
    holds: bool
    reason: str
    exact: bool = True
    """If not, it speaks only of the first car, from `first_lap` on."""
    first_lap: int = 0
    unchecked: Sequence[str] = ()


def verify(replay: Replay, config: RaceConfig, progress: Progress = lambda share: None) -> Verdict:
    if replay.online:
        return Verdict(
            False,
            "it was driven online, with a part played by other machines, so its controls cannot be driven again; "
            "it can still be watched",
        )
    if replay.physics != PHYSICS_VERSION:
        return Verdict(
            False,
            f"it was driven with physics version {replay.physics}, not {PHYSICS_VERSION}, and cars handle differently "
            "in the two, so its controls cannot be driven again; it can still be watched",
        )
    if not all(driver.setup.in_range for driver in replay.everyone):
        return Verdict(False, "a car's set-up is beyond what the garage allows, so it has been edited")
    recording = Recording(config, replay.cameras)
    is_foreign = replay.platform != this_platform()
    first_part = 0.5 if is_foreign else 1.0  # of the work
    with closing(_Rerun(recording, replay, lambda share: progress(first_part * share))) as race:
        run(race, replay.last_tick * DT, every=TICK_RATE, watch=race.report_progress)

    again = make_replay(recording)
    own_is_same = _own_results(again) == _own_results(replay)
    all_are_same = _times(again) == _times(replay) and again.damage_changes == replay.damage_changes
    same_evidence = recording.evidence.packed(replay.first_tick, replay.last_tick) == (
        replay.windows,
        replay.window_changes,
    )
    other_drivers = replay.drivers_version != DRIVERS_VERSION and race.computer_has_driven
    same_poses = pack_poses(recording, replay.first_tick, replay.last_tick) == replay.poses
    # A short run on another platform can round to the same poses, but not to the same evidence, which is exact.
    if all_are_same and same_poses and (same_evidence or is_foreign or not replay.windows):
        return Verdict(True, "its controls give exactly its times and poses")
    # Whatever it says of its platform, a car that moves just as it does here must have the results that it has here.
    if not (is_foreign or other_drivers) or (replay.windows and same_evidence and not own_is_same):
        return Verdict(False, "its controls do not give its times and poses, so it has been edited")
    causes = []
    if is_foreign:
        causes.append(f"it comes from another platform ({replay.platform}; this is {this_platform()})")
    if other_drivers:
        causes.append(f"it has version {replay.drivers_version} of the computer's drivers, not {DRIVERS_VERSION}")
    return _verify_by_windows(
        replay, config, " and ".join(causes), lambda share: progress(first_part + (1.0 - first_part) * share)
    )


def _verify_by_windows(replay: Replay, config: RaceConfig, cause: str, progress: Progress) -> Verdict:
    if not replay.windows:
        return Verdict(
            False, f"{cause}, and only a timed drive can be checked in spite of that; it can still be watched"
        )
    method = f"{cause}, so it was driven again a fifth of a second at a time"
    try:
        with closing(ReplayCheck(replay, config, trust_other_cars=True)) as check:
            first_lap = check.check_all(progress)
    except CheckFailedError as error:
        return Verdict(False, f"{method}, and {error}")
    unchecked = [
        *(["the other cars"] if replay.slots > 1 else []),
        *([f"the driving before lap {first_lap + 1}"] if first_lap else []),
        *(["the driving after the finish"] if check.stops_early else []),
        *(["dents"] if replay.damage_changes else []),
        *(["where the props went"] if replay.props else []),
        "sound and smoke",
    ]
    return Verdict(
        True,
        f"{method}, and its controls give its times and poses",
        exact=False,
        first_lap=first_lap,
        unchecked=unchecked,
    )


def _times(replay: Replay) -> list[object]:
    return [(driver.splits, driver.offences) for driver in replay.everyone]


def _own_results(replay: Replay) -> object:
    """Those of the car that the evidence is of."""
    return _times(replay)[SLOT], [change for change in replay.damage_changes if change.slot == SLOT]


class _Rerun(RecordedRace):
    """People's controls, the rewinds, and the cars that come and go, are all the replay's."""

    def __init__(self, recording: Recording, replay: Replay, progress: Progress) -> None:
        super().__init__(recording)
        self._replay = replay
        self._progress = progress
        self._everyone = replay.everyone
        self._rewinds = set(replay.rewinds)
        self._slot_changes: defaultdict[int, list[SlotChange]] = defaultdict(list)
        for change in replay.all_slot_changes():
            self._slot_changes[change.tick].append(change)
        for slot in self.config.people:
            self.set_driver(slot, self._timeline(replay.drivers[slot]))

    @property
    def computer_has_driven(self) -> bool:
        """As a rival, in a rolling start, or after a person's finish."""
        finished = any(racer.finish for racer in self.racers.values())
        return finished or bool(self.config.run_up) or any(driver.skill for driver in self._everyone)

    def tick(self) -> None:
        tick = self.simulation.ticks
        if tick in self._rewinds:
            # Saving and restoring gives the same future as the rewind did, without driving what it undid.
            self.restore(self.save())
        if tick in self._slot_changes:
            self._field.requests += self._slot_changes[tick]
        super().tick()

    def _change_slot(self, change: SlotChange) -> None:
        super()._change_slot(change)
        if change.entrant and not change.entrant.skill:
            self.set_driver(change.slot, self._timeline(self._everyone[self.racers[change.slot].number]))

    def _timeline(self, driver: ReplayEntrant) -> Timeline:
        rows = driver.control_changes()
        ticks = rows[:, 0] - self.config.countdown
        return Timeline(ticks, lambda index: Controls._make((rows[index, 1:] / CONTROL_STEPS).tolist()))

    def report_progress(self) -> None:
        self._progress(self.simulation.ticks / self._replay.last_tick)
