"""Checks a replay by driving its controls again."""

from collections.abc import Callable
from contextlib import closing
from typing import NamedTuple

from game.race.config import RaceConfig
from input.controls import NEUTRAL, Controls
from physics.settings import TICK_RATE

from .file import PHYSICS_VERSION, Replay, make_replay, pack_poses
from .fingerprint import this_platform
from .recording import CONTROL_STEPS, RecordedRace, Recording


class Verdict(NamedTuple):
    holds: bool
    reason: str


def verify(replay: Replay, config: RaceConfig, progress: Callable[[float], object] = lambda share: None) -> Verdict:
    if replay.physics != PHYSICS_VERSION:
        return Verdict(
            False,
            f"it was driven with physics version {replay.physics}, not {PHYSICS_VERSION}; it can still be watched",
        )
    if not all(driver.setup.in_range for driver in replay.drivers):
        return Verdict(False, "a car's set-up is beyond what the garage allows, so it has been edited")
    recording, rewinds = Recording(config, replay.cameras), set(replay.rewinds)
    changes = [iter(replay.control_changes(car)) for car in config.people]
    coming = [next(rows, None) for rows in changes]
    controls = [NEUTRAL] * len(changes)
    with closing(RecordedRace(recording)) as race:
        for tick in range(replay.last_tick):
            for player, row in enumerate(coming):
                if row is not None and row[0] <= tick:
                    controls[player] = Controls._make((row[1:] / CONTROL_STEPS).tolist())
                    coming[player] = next(changes[player], None)
            if tick in rewinds:
                race.restore(race.save())
            race.tick(controls)
            if tick % TICK_RATE == 0:
                progress(tick / replay.last_tick)

    again = make_replay(recording)
    same_times = [driver.splits for driver in again.drivers] == [driver.splits for driver in replay.drivers]
    if same_times and pack_poses(recording, replay.first_tick, replay.last_tick) == replay.poses:
        return Verdict(True, "its controls give exactly its times and poses")
    if replay.platform != this_platform():
        return Verdict(
            False,
            f"it comes from another platform ({replay.platform}; this is {this_platform()}), "
            "where arithmetic rounds differently; it can still be watched",
        )
    return Verdict(False, "its controls do not give its times and poses, so it has been edited")
