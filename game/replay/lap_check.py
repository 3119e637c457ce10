"""Whether a saved lap may count, as on a leaderboard. Any computer can tell."""

from contextlib import closing
from typing import NamedTuple

from game.checks.faults import CheckFailedError
from game.checks.witness import SLOT
from game.drivers.version import DRIVERS_VERSION
from game.race.config import RaceConfig
from game.race.laps import lap_times
from game.race.penalties import OFFENCE_NAMES, counted_laps, marked_laps
from models.formats.files import FileError
from models.tracks.track import Track

from .contents import PHYSICS_VERSION, Replay
from .recording import rewound_laps
from .replay_check import ReplayCheck

MAX_LAP_MINUTES = 30  # which bounds the time that a check can take


class LapRefusedError(Exception):
    """Its text is the reason, in a player's words, such as "it has a rewind in it"."""


class CheckedLap(NamedTuple):
    track_digest: str
    track_name: str
    car_digest: str
    car_name: str
    milliseconds: int  # as a record counts them, with any penalty


def check_lap(replay: Replay, track: Track | None = None) -> CheckedLap:
    """The lap that its ghost drives, on its own track, or on `track` if the caller has it. Raises LapRefusedError."""
    lap = _lap_to_check(replay)
    driver = replay.drivers[SLOT]
    try:
        config = replay.config(track)
        counted = counted_laps(driver.splits, driver.offences, config.laps)
        if lap not in counted:
            raise LapRefusedError(f"it has a {OFFENCE_NAMES[marked_laps(driver.offences)[lap]]} in it")
        with closing(ReplayCheck(replay, config, trust_other_cars=False)) as check:
            check.check_lap(lap)
    except FileError as error:
        raise LapRefusedError(str(error)) from error
    except CheckFailedError as error:
        raise LapRefusedError(
            _likely_cause(replay, config, lap) or f"it does not hold when it is driven again: {error}"
        ) from error
    car = config.entrants[SLOT].car
    return CheckedLap(config.track.digest, config.track.name, car.digest, car.name, counted[lap])


def _lap_to_check(replay: Replay) -> int:
    """It applies the rules that need neither the track nor any driving."""
    driver = replay.drivers[SLOT]
    if replay.physics != PHYSICS_VERSION:
        raise LapRefusedError("it was driven in a version of the game in which cars handle differently")
    if replay.online:
        raise LapRefusedError("it was driven in an online game")
    if replay.cameras[0] != SLOT or driver.skill:
        raise LapRefusedError("the computer drove it")
    if not all(other.skill for other in replay.drivers[SLOT + 1 :]):
        raise LapRefusedError("it was driven in split screen")
    if not driver.setup.in_range:
        raise LapRefusedError("its car's set-up is beyond what the garage allows")
    if (lap := replay.ghost_lap()) is None:
        raise LapRefusedError("it holds no whole lap")
    if lap in rewound_laps(driver.splits, replay.rewinds, replay.countdown):
        raise LapRefusedError("it has a rewind in it")
    if lap_times(driver.splits)[lap] > MAX_LAP_MINUTES * 60_000:
        raise LapRefusedError(f"it takes longer than {MAX_LAP_MINUTES} minutes")
    if not replay.windows:
        raise LapRefusedError("it is a ghost alone, without the driving that a check needs")
    return lap


def _likely_cause(replay: Replay, config: RaceConfig, lap: int) -> str:
    """Of an honest lap's failure, if there can be one."""
    if replay.slots > 1:
        return (
            "it was set in a race, and the other cars' slipstream and knocks cannot be checked; set it in a time trial"
        )
    if config.run_up and not lap and replay.drivers_version != DRIVERS_VERSION:
        return "its rolling start is that of another version of the game"
    return ""
