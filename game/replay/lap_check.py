"""Whether a saved lap may count, as on a leaderboard."""

from typing import NamedTuple

from game.race.laps import lap_times
from game.race.penalties import OFFENCE_NAMES, counted_laps, marked_laps
from models.formats.files import FileError
from models.tracks.track import Track
from physics.settings import DT

from .contents import PHYSICS_VERSION, Replay
from .recording import rewound_laps
from .verify import verify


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
    if replay.physics != PHYSICS_VERSION:
        raise LapRefusedError("it was driven in a version of the game in which cars handle differently")
    try:
        config = replay.config(track)
    except FileError as error:
        raise LapRefusedError(str(error)) from error
    featured = replay.cameras[0]
    if config.people != [featured]:
        raise LapRefusedError("it was not driven by one person")
    driver = replay.drivers[featured]
    times, marked = lap_times(driver.splits), marked_laps(driver.offences)
    start = (replay.first_tick - replay.countdown) * DT
    whole = [lap for lap in range(len(times)) if sum(times[:lap]) / 1000 >= start]
    if not (whole and config.mode.timed):
        raise LapRefusedError("it holds no whole lap")
    lap = min(whole, key=lambda each: (each in marked, times[each]))
    if lap in rewound_laps(driver.splits, replay.rewinds, replay.countdown):
        raise LapRefusedError("it has a rewind in it")
    counted = counted_laps(driver.splits, driver.offences, config.laps)
    if lap not in counted:
        raise LapRefusedError(f"it has a {OFFENCE_NAMES[marked[lap]]} in it")
    if not (verdict := verify(replay, config)).holds:
        raise LapRefusedError(verdict.reason)
    car = config.entrants[featured].car
    return CheckedLap(config.track.digest, config.track.name, car.digest, car.name, counted[lap])
