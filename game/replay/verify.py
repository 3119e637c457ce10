"""Checks a replay by driving its controls again."""

from collections import defaultdict
from collections.abc import Callable
from contextlib import closing
from typing import NamedTuple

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


class Verdict(NamedTuple):
    holds: bool
    reason: str


def verify(replay: Replay, config: RaceConfig, progress: Callable[[float], object] = lambda share: None) -> Verdict:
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
    with closing(_Rerun(recording, replay, progress)) as race:
        run(race, replay.last_tick * DT, every=TICK_RATE, watch=race.report_progress)

    again = make_replay(recording)
    same_times = _times(again) == _times(replay)
    same_damage = again.damage_changes == replay.damage_changes
    if same_times and same_damage and pack_poses(recording, replay.first_tick, replay.last_tick) == replay.poses:
        return Verdict(True, "its controls give exactly its times and poses")
    if replay.drivers_version != DRIVERS_VERSION and race.computer_has_driven:
        return Verdict(
            False,
            f"its rivals or its rolling start were driven by version {replay.drivers_version} of the computer's "
            f"drivers, not {DRIVERS_VERSION}; it can still be watched",
        )
    if replay.platform != this_platform():
        return Verdict(
            False,
            f"it comes from another platform ({replay.platform}; this is {this_platform()}), "
            "where arithmetic rounds differently; it can still be watched",
        )
    return Verdict(False, "its controls do not give its times and poses, so it has been edited")


def _times(replay: Replay) -> list[object]:
    return [(driver.splits, driver.offences) for driver in replay.everyone]


class _Rerun(RecordedRace):
    """People's controls, the rewinds, and the cars that come and go, are all the replay's."""

    def __init__(self, recording: Recording, replay: Replay, progress: Callable[[float], object]) -> None:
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
